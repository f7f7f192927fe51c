//! Writing ANTLR 4, for ANTLR itself and for Grammarinator.
//!
//! ANTLR's lexer picks tokens without asking the parser. A lexer that does the same, and has no
//! state, is written rule for rule. In any other grammar each token is one character, no two
//! overlap, and a class is a choice of tokens.

use super::prepare::{
    identifier, is_stateless, require_nonempty, token_identifier, top_down, with_plain_tokens,
};
use crate::grammar::{Grammar, Nonterminal};
use crate::lexer::{Action, Lexer};
use crate::notation::classes::{bracketed, shorter_side};
use crate::notation::error::WriteError;
use crate::notation::infix::{Dialect, definitions, lay_out};
use crate::notation::lexicon::{LexerRuleText, NamedLexer, is_plain_literal, used_tokens};
use crate::notation::loss::{Loss, Losses};
use crate::notation::names::Names;
use crate::notation::spell::Patterns;
use crate::partition::Partition;
use crate::ranges::{RangeSet, Terminal};

const KEYWORDS: [&str; 13] = [
    "catch", "finally", "fragment", "grammar", "import", "lexer", "locals", "mode", "parser",
    "private", "public", "returns", "throws",
];

/// Names that ANTLR keeps for itself, and two of ours. Go's target renames `start` to `start_`.
const RESERVED: [&str; 10] = [
    "DEFAULT_MODE",
    "DEFAULT_TOKEN_CHANNEL",
    "EOF",
    "HIDDEN",
    "MAX_CHAR_VALUE",
    "MIN_CHAR_VALUE",
    "MORE",
    "SKIP",
    "UNEXPECTED",
    "start",
];

/// Python nests at most 20 blocks. Grammarinator takes three for a rule and four for an operator.
const MAX_DEPTH: usize = 3;

pub(in crate::notation) fn write(
    grammar: &Grammar,
    title: &str,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let is_legal = title.starts_with(|c: char| c.is_ascii_alphabetic())
        && title.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_legal || KEYWORDS.contains(&title) {
        return Err(WriteError::Title(title.to_owned()));
    }
    let rules = match grammar.terminals().lexer() {
        Some(lexer) if can_lex(grammar, lexer) => with_tokens(grammar, lexer, losses)?,
        lexer => {
            losses.extend(lexer.map(|_| Loss::Tokens));
            with_characters(&top_down(grammar, losses)?)
        }
    };
    // Without this token, the lexer would skip a stray character and the parser would accept.
    Ok(format!("grammar {title};\n\n{rules}UNEXPECTED : . ;\n"))
}

fn can_lex(grammar: &Grammar, lexer: &Lexer) -> bool {
    let needs_context = || Patterns::new(grammar, lexer).map_or(true, |all| all.need_context());
    is_stateless(lexer)
        && !lexer.fragments().is_left_recursive()
        && !(lexer.is_contextual() && needs_context())
}

fn with_characters(grammar: &Grammar) -> String {
    let mut antlr = Characters(Partition::new(grammar.classes()));
    let mut text = parser_rules(grammar, names(grammar), &mut antlr);
    for (index, block) in antlr.0.blocks().iter().enumerate().filter(|(_, block)| block.len() > 1) {
        text += &format!("{} : {} ;\n", antlr.token(index), set("", block));
    }
    text
}

fn with_tokens(
    grammar: &Grammar,
    lexer: &Lexer,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let grammar = grammar.map_classes(|class| lexer.with_soft_keywords(class));
    let grammar =
        require_nonempty(with_plain_tokens(&grammar, lexer, losses).without_left_recursion()?)?;
    let (mut names, used) = (names(&grammar), used_tokens(&grammar, lexer));
    let is_inline = |token| {
        let is_cased = lexer.is_caseless() && lexer.name(token).contains(char::is_alphabetic);
        is_plain_literal(lexer, token)
            && used.contains(token)
            && !is_cased
            && !lexer.name(token).contains(is_astral)
    };
    let named = NamedLexer::new(lexer, &mut names, token_identifier, is_inline);
    let token = |(token, name): (Terminal, &Option<String>)| {
        name.clone().unwrap_or_else(|| quoted(lexer.name(token).chars()))
    };
    let tokens = Vec::from_iter((0..).zip(&named.tokens).map(token));
    let mut text =
        parser_rules(&grammar, names, &mut TokenDialect { tokens: &tokens, spells: None });
    for LexerRuleText { name, mut alternatives, rule } in
        named.spell(&mut TokenDialect { tokens: &[], spells: Some(lexer) })
    {
        let command = match rule.map(|rule| rule.action) {
            Some(Action::Emit(token)) if tokens[token as usize] != name => {
                format!(" -> type({})", tokens[token as usize])
            }
            Some(Action::Skip) => " -> skip".to_owned(),
            _ => String::new(),
        };
        // A command belongs to one alternative.
        if !command.is_empty() && alternatives.len() > 1 {
            alternatives[0].insert_str(0, "( ");
            alternatives.last_mut().into_iter().for_each(|last| *last += " )");
        }
        let head = format!("{}{name} :", if rule.is_none() { "fragment " } else { "" });
        text += &lay_out(&head, &alternatives, &format!("{command} ;"));
    }
    Ok(text)
}

fn names(grammar: &Grammar) -> Names {
    Names::new(grammar, &RESERVED, |name| identifier(name, "_"))
}

fn parser_rules(grammar: &Grammar, names: Names, dialect: &mut impl Dialect) -> String {
    // Rules become methods, and the underscore keeps them clear of every language's keywords.
    let names = names.map(|name| name + "_");
    let mut text = format!("start : {} EOF ;\n", names[grammar.start()]);
    for rule in definitions(grammar, &names, dialect) {
        text += &lay_out(&format!("{} :", names[rule.head]), &rule.alternatives, " ;");
    }
    text + "\n"
}

/// Parser rules over characters, with a token for each block.
struct Characters(Partition);

impl Characters {
    fn token(&self, block: usize) -> String {
        match self.0.blocks()[block].as_single().and_then(char::from_u32) {
            Some(c) => quoted([c]),
            None => format!("CLASS_{block}"),
        }
    }
}

impl Dialect for Characters {
    const EMPTY: &'static str = "()";
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        run.iter().filter_map(|&t| self.0.block_of(t)).map(|block| self.token(block)).collect()
    }

    fn class(&mut self, set: &RangeSet) -> String {
        match &Vec::from_iter(self.0.blocks_in(set).into_iter().map(|block| self.token(block)))[..]
        {
            [only] => only.clone(),
            several => format!("( {} )", several.join(" | ")),
        }
    }
}

/// Parser rules over `tokens`, or the rules of the lexer that it `spells`.
struct TokenDialect<'a> {
    tokens: &'a [String],
    spells: Option<&'a Lexer>,
}

impl Dialect for TokenDialect<'_> {
    const EMPTY: &'static str = "()";
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn tokens(&self) -> &[String] {
        self.tokens
    }

    fn is_lazy(&self, head: Nonterminal) -> bool {
        self.spells.is_some_and(|lexer| lexer.is_non_greedy(head))
    }

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        let text = Vec::from_iter(run.iter().filter_map(|&terminal| char::from_u32(terminal)));
        text.chunk_by(|_, &next| !is_astral(next))
            .map(|piece| quoted(piece.iter().copied()))
            .collect()
    }

    fn class(&mut self, class: &RangeSet) -> String {
        match shorter_side(class, &RangeSet::all_chars()) {
            // ANTLR has no empty set, and no text has a lone surrogate.
            _ if class.is_empty() => "'\\uD800'".to_owned(),
            _ if *class == RangeSet::all_chars() => ".".to_owned(),
            (caret, listed) => set(if caret.is_empty() { "" } else { "~" }, &listed),
        }
    }
}

/// ANTLR reads the escape of such a character only at the start of a literal.
fn is_astral(c: char) -> bool {
    c > '\u{FFFF}'
}

fn set(tilde: &str, listed: &RangeSet) -> String {
    format!("{tilde}{}", bracketed("", listed, |c| escape(c, "-\\]")))
}

fn quoted(text: impl IntoIterator<Item = char>) -> String {
    format!("'{}'", String::from_iter(text.into_iter().map(|c| escape(c, "'\\"))))
}

fn escape(c: char, special: &str) -> String {
    match c {
        _ if special.contains(c) => format!("\\{c}"),
        ' '..='~' => c.into(),
        '\t' | '\n' | '\r' => c.escape_default().collect(),
        ..='\u{FFFF}' => format!("\\u{:04X}", u32::from(c)),
        _ => format!("\\u{{{:X}}}", u32::from(c)),
    }
}
