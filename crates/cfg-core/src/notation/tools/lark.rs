//! Lark, for its default Earley parser, whose lexer tries every terminal that could come next.
//!
//! That lexer knows nothing of the longest match or of reserved words, so each token is a regular
//! expression whose lookahead says both.

use super::prepare::{
    identifier, is_stateless, require_nonempty, token_identifier, with_plain_tokens,
};
use crate::grammar::{Grammar, Operator, Symbol};
use crate::lexer::Lexer;
use crate::notation::automaton::Automaton;
use crate::notation::classes::{bracketed, shorter_side};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions, lay_out};
use crate::notation::lexicon::used_tokens;
use crate::notation::loss::{Loss, Losses};
use crate::notation::names::Names;
use crate::notation::spell::{PatternBranch, Patterns, ToolKind, spelled};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// A regular expression cannot name its parts, so it can be exponentially longer than its rules.
const TOO_LONG: LimitExceeded =
    LimitExceeded { what: "bytes in a regular expression", limit: 1 << 20 };

pub(in crate::notation) fn write(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    match grammar.terminals().lexer() {
        Some(lexer) if is_stateless(lexer) => return with_tokens(grammar, lexer, losses),
        lexer => losses.extend(lexer.map(|_| Loss::Tokens)),
    }
    let grammar = require_nonempty(spelled(grammar, ToolKind::General, losses)?)?;
    Ok(rules(&grammar, &names(&grammar), &[]))
}

fn names(grammar: &Grammar) -> Names {
    Names::with_start(grammar, "start", &[], |name| identifier(name, "_"))
}

fn rules(grammar: &Grammar, names: &Names, tokens: &[String]) -> String {
    let rules = definitions(grammar, names, &mut Lark { tokens }).into_iter();
    rules.map(|rule| lay_out(&format!("{}:", names[rule.head]), &rule.alternatives, "")).collect()
}

fn with_tokens(
    grammar: &Grammar,
    lexer: &Lexer,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let grammar = require_nonempty(with_plain_tokens(grammar, lexer, losses))?;
    let (mut names, mut patterns) = (names(&grammar), Patterns::new(&grammar, lexer)?);
    losses.extend(patterns.losses());
    let (mut tokens, mut terminals) = (vec![String::new(); lexer.token_count()], "\n".to_owned());
    for token in used_tokens(&grammar, lexer).iter() {
        let (name, branches) = (lexer.name(token), patterns.of(Some(token)));
        let pattern = pattern(&branches, patterns.blocks())?;
        tokens[token as usize] = if lexer.kind(token).is_literal() && pattern == regex_text(name) {
            quoted(name.chars())
        } else {
            let name = names.fresh(&token_identifier(name));
            terminals += &format!("{name}: /{pattern}/\n");
            name
        };
    }
    let skipped = patterns.of(None);
    if !skipped.is_empty() {
        terminals += &format!("%ignore /{}/\n", pattern(&skipped, patterns.blocks())?);
    }
    Ok(rules(&grammar, &names, &tokens) + &terminals)
}

fn pattern(branches: &[PatternBranch], blocks: &[RangeSet]) -> Result<String, LimitExceeded> {
    let mut alternatives = Vec::new();
    for PatternBranch { matched, beaten, guard } in branches {
        let not =
            |regex: Option<String>| regex.map(|regex| format!("(?!{regex})")).unwrap_or_default();
        let guard = not(regex(guard, blocks)?);
        let beaten = not(regex(beaten, blocks)?.map(|texts| texts + &guard));
        alternatives.extend(regex(matched, blocks)?.map(|texts| format!("{beaten}{texts}{guard}")));
    }
    // Lark takes no pattern that could be empty, and this one matches nothing.
    Ok(if alternatives.is_empty() { "(?!a)a".to_owned() } else { alternatives.join("|") })
}

/// A sequence in Python's syntax, unless `automaton` has no words.
fn regex(automaton: &Automaton, blocks: &[RangeSet]) -> Result<Option<String>, LimitExceeded> {
    let mut builder = Grammar::builder();
    let bodies = automaton.expression(blocks, &mut builder)?;
    if bodies.is_empty() {
        return Ok(None);
    }
    let (body, whole) = (builder.any_of(bodies), builder.fresh("whole"));
    builder.add(whole, body);
    let grammar = builder.finish(whole);
    // An operator's number is above those of the operators inside it.
    let mut texts: Vec<String> = Vec::new();
    for head in grammar.nonterminals() {
        let atom = |symbol: &Symbol| match *symbol {
            Symbol::Nonterminal(inner) => texts[inner.index()].clone(),
            Symbol::Class(class) => match grammar.class(class).as_single().and_then(char::from_u32)
            {
                Some(c) => regex_text(&c.to_string()),
                None => regex_class(grammar.class(class)),
            },
        };
        let operand = Vec::from_iter(grammar.operand(head));
        let inside =
            Vec::from_iter(operand.iter().map(|body| String::from_iter(body.iter().map(atom))))
                .join("|");
        let text = match (grammar.operator(head).map(Operator::postfix), &operand[..]) {
            (None, _) => inside,
            (Some(postfix), [[Symbol::Class(_)]]) => inside + postfix,
            (Some(postfix), _) => format!("(?:{inside}){postfix}"),
        };
        if text.len() as u64 > TOO_LONG.limit {
            return Err(TOO_LONG);
        }
        texts.push(text);
    }
    Ok(texts.pop())
}

fn regex_text(text: &str) -> String {
    text.chars().map(|c| escape(c, "$()*+./?[\\]^{|}")).collect()
}

fn regex_class(set: &RangeSet) -> String {
    let (caret, listed) = shorter_side(set, &RangeSet::all_chars());
    bracketed(caret, &listed, |c| escape(c, "-/[\\]^"))
}

fn quoted(text: impl Iterator<Item = char>) -> String {
    format!("\"{}\"", String::from_iter(text.map(|c| escape(c, "\"\\"))))
}

struct Lark<'t> {
    /// How each token is written, if the terminals are tokens.
    tokens: &'t [String],
}

impl Dialect for Lark<'_> {
    const EMPTY: &'static str = "()";
    // Lark writes out every way through the optional parts of a rule, which is exponential.
    const MAX_EXPANSIONS: u64 = 64;

    fn tokens(&self) -> &[String] {
        self.tokens
    }

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        vec![quoted(run.iter().filter_map(|&terminal| char::from_u32(terminal)))]
    }

    fn class(&mut self, set: &RangeSet) -> String {
        format!("/{}/", regex_class(set))
    }
}

/// Lark decodes `\x5D` before it compiles a pattern, so what is `special` needs a backslash.
/// Its `use_bytes` takes only ASCII grammars.
fn escape(c: char, special: &str) -> String {
    match c {
        _ if special.contains(c) => format!("\\{c}"),
        ' '..='~' => c.into(),
        '\t' | '\n' | '\r' => c.escape_default().collect(),
        ..='\u{FF}' => format!("\\x{:02X}", u32::from(c)),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
        _ => format!("\\U{:08X}", u32::from(c)),
    }
}
