//! Lexers against brute force, and printing as the inverse of reading.

use std::collections::BTreeSet;

use cfg_core::lexer::{
    Action, Layout, LexErrorKind, Lexer, LexerBuilder, LexerError, Mode, ModeChange, Pattern,
    Spacing, TokenRule,
};
use cfg_core::{Format, Grammar, Terminal};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{brute, random};

pub(crate) fn ebnf(text: &str) -> Grammar {
    Format::Ebnf.read(text).unwrap()
}

/// The tokens by name, with the text of those that have a name of their own.
fn show(lexer: &Lexer, text: &str) -> String {
    let tokens = match lexer.tokens(text) {
        Ok(tokens) => tokens,
        Err(error) => return error.to_string(),
    };
    let shown = tokens.iter().map(|token| match lexer.kind(token.terminal) {
        kind if kind.is_literal() || kind.is_supplied() => lexer.name(token.terminal).to_owned(),
        _ => format!("{}({})", lexer.name(token.terminal), &text[token.span.clone()]),
    });
    Vec::from_iter(shown).join(" ")
}

fn reprint(lexer: &Lexer, text: &str) -> Option<String> {
    let mut printer = lexer.printer();
    for token in lexer.tokens(text).unwrap() {
        printer.push(token.terminal, &text[token.span]);
    }
    printer.finish_checked()
}

pub(crate) const LONGEST: usize = 6;

pub(crate) fn texts() -> impl Strategy<Value = String> {
    vec(select(vec!['a', 'a', 'b', 'é', ' ']), 0..=LONGEST).prop_map(String::from_iter)
}

/// A grammar over `a`, `b` and `é`, which may be recursive in any way.
pub(crate) fn spellings() -> impl Strategy<Value = Grammar> {
    let leaf = select(vec!["'a'", "'b'", "'é'", "[ab]", "[aé]", "'ab'", "''", "s", "t"]);
    let expression = leaf.prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(x, y)| format!("{x} {y}")),
            (inner.clone(), inner.clone()).prop_map(|(x, y)| format!("({x} | {y})")),
            (inner, select(vec!["*", "+", "?"])).prop_map(|(x, mark)| format!("({x}){mark}")),
        ]
    });
    (expression.clone(), expression).prop_map(|(s, t)| ebnf(&format!("s ::= {s}\nt ::= {t} | 'b'")))
}

#[derive(Clone, Debug)]
struct RandomRule {
    literal: Option<&'static str>,
    spelling: Grammar,
    /// Tokens 0 to 2, a skip, or more.
    action: u32,
    modes: Vec<usize>,
    /// A push, a pop, a set, or mostly none.
    change: u32,
}

fn rules() -> impl Strategy<Value = Vec<RandomRule>> {
    let literal = prop::option::weighted(0.3, select(vec!["a", "b", "ab", "aa", "aaa", "éb"]));
    let modes = select(vec![vec![0], vec![1], vec![0, 1], vec![0, 1]]);
    let rule = (literal, spellings(), 0..5_u32, modes, 0..9_u32).prop_map(
        |(literal, spelling, action, modes, change)| {
            let is_nullable = spelling.nullable()[spelling.start().index()];
            let change = if is_nullable { u32::MAX } else { change };
            RandomRule { literal, spelling, action, modes, change }
        },
    );
    vec(rule, 1..6)
}

fn build(rules: &[RandomRule]) -> Option<Lexer> {
    let mut builder = Lexer::builder();
    let modes = [Mode::DEFAULT, builder.mode("OTHER")];
    let mut actions = Vec::from(["X", "Y", "Z"].map(|name| Action::Emit(builder.declare(name))));
    actions.extend([Action::Skip, Action::More]);
    let changes = [ModeChange::Push(modes[1]), ModeChange::Pop, ModeChange::Set(modes[0])];
    for rule in rules {
        let pattern = match rule.literal {
            Some(text) => Pattern::Literal(text.to_owned()),
            None => Pattern::Fragment(builder.fragment("R", &rule.spelling)),
        };
        let mut built = TokenRule::new("R", pattern, actions[rule.action as usize])
            .in_modes(rule.modes.iter().map(|&mode| modes[mode]));
        built.mode_changes.extend(changes.get(rule.change as usize));
        builder.rule(built);
    }
    let space = TokenRule::new("SPACE", Pattern::Literal(" ".to_owned()), Action::Skip);
    builder.rule(space.in_modes(modes));
    match builder.build() {
        Err(LexerError::LeftRecursion(_)) => None,
        lexer => Some(lexer.unwrap()),
    }
}

/// Tries every rule on every prefix. An error is the offset of the fault.
fn brute_tokens(
    rules: &[RandomRule],
    languages: &[BTreeSet<String>],
    text: &str,
) -> Result<Vec<(Terminal, usize, usize)>, usize> {
    let (mut tokens, mut start, mut at, mut modes) = (Vec::new(), 0, 0, vec![0]);
    while start < text.len() {
        if text[at..].starts_with(' ') {
            (start, at) = (at + 1, at + 1);
            continue;
        }
        let matches = rules.iter().enumerate().flat_map(|(index, rule)| {
            let is_match = move |word: &str| match rule.literal {
                Some(literal) => literal == word,
                None => languages[index].contains(word),
            };
            (at + 1..=text.len())
                .filter(move |&end| text.get(at..end).is_some_and(is_match))
                .map(move |end| (end, rule.literal.is_some(), std::cmp::Reverse(index)))
        });
        let best = matches.filter(|m| rules[m.2.0].modes.contains(modes.last().unwrap())).max();
        let (end, _, index) = best.ok_or(start)?;
        match rules[index.0].change {
            0 => modes.push(1),
            1 if modes.len() == 1 => return Err(start),
            1 => _ = modes.pop(),
            2 => *modes.last_mut().unwrap() = 0,
            _ => {}
        }
        at = end;
        match rules[index.0].action {
            4 => continue,
            3 => {}
            terminal => tokens.push((terminal, start, end)),
        }
        start = end;
    }
    Ok(tokens)
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn tokens_are_those_of_brute_force(rules in rules(), texts in vec(texts(), 30)) {
        let Some(lexer) = build(&rules) else { return Ok(()) };
        let languages = Vec::from_iter(rules.iter().map(|r| brute::texts(&r.spelling, LONGEST)));
        for text in &texts {
            let found = lexer.tokens(text).map_err(|error| error.offset).map(|tokens| {
                Vec::from_iter(tokens.into_iter().map(|t| (t.terminal, t.span.start, t.span.end)))
            });
            prop_assert_eq!(found, brute_tokens(&rules, &languages, text), "{:?}", text);
        }
    }

    #[test]
    fn printed_tokens_read_back(mut rules in rules(), texts in vec(texts(), 30)) {
        // Otherwise the tokens alone need not say what happened between them.
        rules.retain(|rule| rule.action < 3 || (rule.action == 3 && rule.change > 2));
        let Some(lexer) = build(&rules) else { return Ok(()) };
        let read = |text: &str| {
            let tokens = lexer.tokens(text).ok()?.into_iter();
            Some(Vec::from_iter(tokens.map(|t| (t.terminal, text[t.span].to_owned()))))
        };
        for tokens in texts.iter().filter_map(|text| read(text)) {
            let printed = lexer.print(tokens.iter().map(|(t, text)| (*t, text.as_str())));
            prop_assert_eq!(read(&printed), Some(tokens.clone()), "{:?}", printed);
            for (space, _) in printed.match_indices(' ') {
                let tighter = format!("{}{}", &printed[..space], &printed[space + 1..]);
                prop_assert_ne!(read(&tighter), Some(tokens.clone()), "{:?}", printed);
            }
            for (terminal, text) in &tokens {
                prop_assert!(brute::texts(&lexer.spelling(*terminal), text.len()).contains(text));
            }
        }
    }
}

pub(crate) fn python() -> LexerBuilder {
    let mut builder = Lexer::builder();
    let [open, close, ..] = ["(", ")", ":", "if", ".", "..."].map(|text| builder.literal(text));
    builder.soft_keyword("match");
    builder.token("NAME", &ebnf("s ::= [a-z]+"));
    builder.skip("SPACE", &ebnf("s ::= [ #x9#xA]+ | '#' [^#xA]* | '\\' #xA"));
    builder.layout(Layout::indented().with_brackets([(open, close)]));
    builder
}

#[test]
fn layout_follows_python() {
    let lexer = python().build().unwrap();
    let text = "if a: \r\n  # note\n\n\tb(\nc\n)\n\tif d:\\\n e\n\t  f\ng";
    let tokens = "if NAME(a) : NEWLINE INDENT NAME(b) ( NAME(c) ) NEWLINE if NAME(d) : NAME(e) \
                  NEWLINE INDENT NAME(f) NEWLINE DEDENT DEDENT NAME(g) NEWLINE";
    assert_eq!(show(&lexer, text), tokens);
    assert_eq!(reprint(&lexer, text).unwrap(), "if a:\n  b(c)\n  if d:e\n    f\ng\n");
    assert_eq!(show(&lexer, "a\n b"), "NAME(a) NEWLINE INDENT NAME(b) NEWLINE DEDENT");
    assert_eq!(lexer.tokens("a\n  b\n c").unwrap_err().kind, LexErrorKind::Indentation);
    assert_eq!(reprint(&lexer, ". . . .").unwrap(), ".. ..\n");
}

#[test]
fn a_bullet_opens_a_block_at_the_next_token() {
    let mut builder = python();
    let dash = builder.literal("-");
    builder.layout(Layout::indented().with_bullets([dash]));
    let lexer = builder.build().unwrap();
    let text = "-   - a - b\n        c\n      d\n    e\n- # note\n f";
    let tokens = "- INDENT - INDENT NAME(a) - NAME(b) NEWLINE INDENT NAME(c) NEWLINE DEDENT NAME(d) \
                  NEWLINE DEDENT NAME(e) NEWLINE DEDENT - NEWLINE INDENT NAME(f) NEWLINE DEDENT";
    assert_eq!(show(&lexer, text), tokens);
    assert_eq!(reprint(&lexer, text).unwrap(), "- - a-b\n      c\n    d\n  e\n-\n  f\n");
}

#[test]
fn a_soft_keyword_is_also_a_name() {
    let lexer = python().build().unwrap();
    let (soft, name) = (lexer.literal("match").unwrap(), lexer.token("NAME").unwrap());
    assert_eq!(lexer.other_readings(soft), [name]);
    assert!(lexer.printer().fits(name, "match") && !lexer.printer().fits(name, "if"));
}

#[test]
fn caseless_literals_match_either_case() {
    let mut builder = Lexer::builder();
    assert_eq!(builder.caseless().literal("été"), builder.literal("ÉTÉ"));
    builder.token("NAME", &ebnf("s ::= [a-z]+"));
    assert_eq!(show(&builder.build().unwrap(), "ÉtÉab"), "été NAME(ab)");
}

#[test]
fn non_greedy_loops_stop_as_in_antlr() {
    let grammar = ebnf(
        r#"STRING ::= '"' text '"'  text ::= ( '\"' | any )*  any ::= [#x0-#x10FFFF]
           NESTED ::= '/*' inside '*/'  inside ::= ( NESTED | any )*
           LINE ::= '--' [^#xA]* ( #xA | end )  end ::= ''
           TAG ::= '<' some '>' [a-z]*  some ::= any+"#,
    );
    let mut builder = Lexer::builder();
    let copies = builder.fragments(&grammar);
    let copy = |name| copies[grammar.nonterminal(name).unwrap().index()];
    for name in ["STRING", "NESTED", "LINE", "TAG"] {
        let action = Action::Emit(builder.declare(name));
        builder.rule(TokenRule::new(name, Pattern::Fragment(copy(name)), action));
    }
    builder.non_greedy(copy("text")).non_greedy(copy("inside")).non_greedy(copy("some"));
    builder.only_at_end(copy("end")).end();
    let lexer = builder.build().unwrap();
    assert_eq!(show(&lexer, r#""a\"b""c""#), r#"STRING("a\"b") STRING("c") EOF"#);
    assert_eq!(show(&lexer, "/*a/*b*/c*//**/"), "NESTED(/*a/*b*/c*/) NESTED(/**/) EOF");
    assert_eq!(show(&lexer, "<>>ab<c>--x\n--y"), "TAG(<>>ab) TAG(<c>) LINE(--x\n) LINE(--y) EOF");
}

#[test]
fn plain_spellings_follow_modes_and_more() {
    let mut builder = Lexer::builder();
    let (inside, target) = (builder.mode("INSIDE"), builder.declare("PI"));
    let any = Pattern::Fragment(builder.fragment("any", &ebnf("s ::= [a-z?]")));
    let literal = |text: &str, action| TokenRule::new(text, Pattern::Literal(text.into()), action);
    builder.rule(literal("<?", Action::More).then(ModeChange::Push(inside)));
    builder.rule(TokenRule::new("any", any, Action::More).in_modes([inside]));
    builder.rule(literal("?>", Action::Emit(target)).in_modes([inside]).then(ModeChange::Pop));
    let lexer = builder.build().unwrap();
    assert_eq!(show(&lexer, "<?a??><??>"), "PI(<?a??>) PI(<??>)");
    let mut printer = lexer.printer().spacing(Spacing::Spaced);
    [target, target].into_iter().for_each(|terminal| printer.push_plain(terminal));
    assert_eq!(printer.finish_checked().unwrap(), "<??><??>");
    assert!(brute::texts(&lexer.spelling(target), 5).contains("<?a?>"));
}

/// Each `/*` would be followed to the end of the input: a million million steps in all.
#[test]
fn unclosed_comments_take_linear_time() {
    let mut builder = Lexer::builder();
    ["/", "*", " "].into_iter().for_each(|text| _ = builder.literal(text));
    builder.skip("COMMENT", &ebnf("s ::= '/*' [^!]* '!'"));
    assert_eq!(builder.build().unwrap().tokens(&"/* ".repeat(500_000)).unwrap().len(), 1_500_000);
}

#[test]
fn a_spelling_with_an_exponential_automaton_is_read() {
    let mut builder = Lexer::builder();
    builder.token("T", &ebnf(&format!("s ::= [ab]* 'a' {}", "[ab] ".repeat(30))));
    let bit = |n: u64| if (n * n * n / 7).count_ones().is_multiple_of(2) { 'a' } else { 'b' };
    let text = String::from_iter((0..80_000).map(bit)) + &"a".repeat(31);
    assert_eq!(builder.build().unwrap().tokens(&text).unwrap().len(), 1);
}

/// Measuring each block's column from the start of the line would take a million million steps.
#[test]
fn a_line_of_bullets_takes_linear_time() {
    let mut builder = python();
    let dash = builder.literal("-");
    builder.layout(Layout::indented().with_bullets([dash]));
    let tokens = builder.build().unwrap().tokens(&("- ".repeat(1_000_000) + "a\n")).unwrap();
    // Each bullet has an `INDENT` and a `DEDENT`, and the line a name and a `NEWLINE`.
    assert_eq!(tokens.len(), 3_000_002);
}

/// The skip rule matches to the end of the run from each line, and is cut short at the break.
/// Reading the run again each time would take a million million steps.
#[test]
fn a_run_of_blank_lines_takes_linear_time() {
    let blank = " \t \n".repeat(500_000);
    let mut builder = python();
    let text = format!("a{blank}b({blank}c){blank}");
    let tokens = "NAME(a) NEWLINE NAME(b) ( NAME(c) ) NEWLINE";
    assert_eq!(show(&builder.clone().build().unwrap(), &text), tokens);
    builder.layout(Layout::lines());
    let tokens = "NAME(a) NEWLINE NAME(b) ( NEWLINE NAME(c) ) NEWLINE";
    assert_eq!(show(&builder.build().unwrap(), &text), tokens);

    let grammar =
        ebnf("s ::= BREAK* @terminals @contextual BREAK ::= #xA  S ::= [ #x9#xA]+ -> skip");
    assert_eq!(cfg_core::Parser::new(&grammar).tokens(&blank).unwrap().len(), 500_000);
}

/// What a scan learns of a long run holds only for later scans that are in the same state.
#[test]
fn a_run_of_blank_lines_can_end_in_a_token_that_begins_within_it() {
    let mut builder = Lexer::builder();
    builder.token("T", &ebnf("s ::= #x9 [ #xA]* '!'"));
    builder.skip("SPACE", &ebnf("s ::= [ #x9#xA]+"));
    builder.layout(Layout::lines());
    let blank = " \n".repeat(200);
    let tokens = builder.build().unwrap().tokens(&format!("{blank}\t{blank}!\n")).unwrap();
    assert_eq!(Vec::from_iter(tokens.into_iter().map(|token| token.span)), [400..802, 802..803]);
}
