//! Parsing over tokens: soft keywords, layout, immediate tokens and the contextual lexer.

use cfg_core::lexer::{Lexer, LexerBuilder, Spacing};
use cfg_core::parse::ParseError;
use cfg_core::{GrammarBuilder, Parser, RangeSet, Symbol, Terminal};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::lexers::{LONGEST, ebnf, python, spellings, texts};
use crate::{brute, random};

/// Rules are `head: words`. A word is a token, `!` and a token for its immediate form, or a head.
pub(crate) fn parser(mut lexer: LexerBuilder, rules: &[&str]) -> Parser {
    let plain = lexer.clone().build().unwrap();
    let mut token = |word: &str| {
        let bare = word.strip_prefix('!').unwrap_or(word);
        let terminal = plain.literal(bare).or_else(|| plain.token(bare))?;
        Some(if bare == word { terminal } else { lexer.immediate(terminal) })
    };
    let rules = Vec::from_iter(rules.iter().map(|rule| {
        let (head, body) = rule.split_once(':').unwrap();
        (head, Vec::from_iter(body.split_whitespace().map(|word| token(word).ok_or(word))))
    }));
    let mut builder = GrammarBuilder::new(lexer.build().unwrap());
    let start = builder.nonterminal(rules[0].0);
    for (head, body) in rules {
        let body = Vec::from_iter(body.into_iter().map(|part| match part {
            Ok(terminal) => builder.class(RangeSet::single(terminal)),
            Err(name) => Symbol::from(builder.nonterminal(name)),
        }));
        let head = builder.nonterminal(head);
        builder.add(head, body);
    }
    Parser::new(&builder.build(start).unwrap())
}

fn fault(parser: &Parser, text: &str) -> String {
    match parser.check(text) {
        Err(ParseError::Rejected(rejection)) => rejection.explain(text),
        other => panic!("{text:?} gave {other:?}"),
    }
}

#[track_caller]
fn assert_language(parser: &Parser, accepted: &[&str], rejected: &[&str]) {
    for text in rejected {
        assert_eq!(parser.accepts(text), Ok(false), "{text:?}");
    }
    for text in accepted {
        assert_eq!(parser.check(text), Ok(()), "{text:?}");
        let read = |text: &str| {
            let tokens = parser.tokens(text).unwrap().into_iter();
            Vec::from_iter(tokens.map(|token| (token.terminal, text[token.span].trim().to_owned())))
        };
        let tokens = parser.tokens(text).unwrap();
        let tokens = Vec::from_iter(tokens.into_iter().map(|t| (t.terminal, &text[t.span])));
        for spacing in [Spacing::Tight, Spacing::Spaced] {
            assert_eq!(read(&parser.print(&tokens, spacing).expect(text)), read(text));
        }
    }
}

const BLOCKS: [&str; 8] = [
    "block: statement",
    "block: block statement",
    "statement: value NEWLINE",
    "statement: if value : NEWLINE INDENT block DEDENT",
    "statement: match value : NEWLINE INDENT block DEDENT",
    "value: NAME",
    "value: ( value )",
    "value: value ( value )",
];

#[test]
fn soft_keywords_and_layout_parse_with_either_kind_of_lexer() {
    for lexer in [python(), python().contextual().clone()] {
        let parser = parser(lexer, &BLOCKS);
        let accepted = ["match (match)", "match (x):\n  if y:\n    matches\n  z\n", "f(\nx) # y"];
        assert_language(&parser, &accepted, &["if", "f(if)", "ifx:\n y", "x\n y", "if x:\ny"]);
        assert_eq!(fault(&parser, "a\nf(if)"), "line 2, column 3: expected value, found \"if\"");
        assert_eq!(fault(&parser, "f(é"), "line 1, column 3: expected value, found \"é\"");
        assert!(fault(&parser, "if a:\n  b\n c").starts_with("line 3, column 2: this line's ind"));
    }
}

#[test]
fn a_contextual_lexer_reads_free_text_between_tags() {
    let mut lexer = Lexer::builder();
    ["<", "</", ">", "=", "end"].into_iter().for_each(|text| _ = lexer.literal(text));
    lexer.token("NAME", &ebnf("s ::= [a-z]+"));
    lexer.token("TEXT", &ebnf("s ::= [^<]+"));
    lexer.skip("SPACE", &ebnf("s ::= ' '+ | '<!' [a-z]* '>'")).contextual();
    let rules = [
        "element: < !NAME attributes > content </ !NAME >",
        "attributes:",
        "attributes: NAME = NAME attributes",
        "content:",
        "content: element content",
        "content: TEXT content",
    ];
    let parser = parser(lexer, &rules);
    let accepted = ["<a b = c>x = y <i>end</i><!c>=</a >", " <end> </end>", "<a><b></b></a>"];
    assert_language(&parser, &accepted, &["< a></a>", "<a end=b></a>", "<a></a>x", "<a b></a>"]);
    let tokens = parser.tokens("<a>  </a>").unwrap();
    assert_eq!((tokens.len(), tokens[3].span.clone()), (7, 3..5));
}

#[test]
fn a_contextual_lexer_tells_keys_from_numbers() {
    let mut lexer = Lexer::builder();
    [".", "=", "in"].into_iter().for_each(|text| _ = lexer.literal(text));
    lexer.token("KEY", &ebnf("s ::= [a-z0-9]+"));
    lexer.token("NUMBER", &ebnf("s ::= [0-9]+ ( '.' [0-9]+ )?"));
    lexer.skip("SPACE", &ebnf("s ::= ' '+")).contextual();
    let parser = parser(lexer, &["s: KEY . s", "s: KEY = NUMBER", "s: KEY in NUMBER"]);
    assert_language(&parser, &["1.5 = 1.5", "a in 1"], &["1.5 = 1 .5", "a in1", "in = 1"]);
}

proptest! {
    #![proptest_config(random::config(150))]

    /// The grammar's letters `a`, `b` and `c` become three tokens. What can come next is asked of
    /// a parser for the letters, and each spelling is tried on every prefix.
    #[test]
    fn a_contextual_lexer_takes_the_longest_token_that_can_come(
        letters in random::grammar(),
        spellings in vec(spellings(), 3),
        texts in vec(texts(), 40),
    ) {
        let mut lexer = Lexer::builder();
        ["A", "B", "C"].iter().zip(&spellings).for_each(|(name, s)| _ = lexer.token(name, s));
        let Ok(lexer) = lexer.skip("SPACE", &ebnf("s ::= ' '")).contextual().clone().build() else {
            return Ok(());
        };
        let mut builder = GrammarBuilder::new(lexer);
        letters.nonterminals().for_each(|n| _ = builder.nonterminal(letters.name(n)));
        letters.classes().for_each(|set| _ = builder.class(set.iter().map(|t| t - 0x61).collect()));
        letters.rules().iter().for_each(|rule| _ = builder.add(rule.head, rule.body.clone()));
        let (parser, of_letters) = (Parser::new(&builder.build(letters.start())?), Parser::new(&letters));
        let languages = Vec::from_iter(spellings.iter().map(|s| brute::texts(s, LONGEST)));

        for text in &texts {
            let (mut word, mut tokens, mut rest) = (Vec::new(), Vec::new(), text.trim_start());
            loop {
                let stuck = [&word[..], &[0x7A]].concat();
                let Err(ParseError::Rejected(next)) = of_letters.check(&stuck) else { panic!() };
                let fits = |&(end, token): &(usize, Terminal)| {
                    next.expected().contains(0x61 + token)
                        && rest.get(..end).is_some_and(|s| languages[token as usize].contains(s))
                };
                let mut pairs = (1..=rest.len()).rev().flat_map(|end| [0, 1, 2].map(|t| (end, t)));
                let Some((end, token)) = pairs.find(fits) else { break };
                word.push(0x61 + token);
                tokens.push((token, &rest[..end]));
                rest = rest[end..].trim_start();
            }
            let expected = (rest.is_empty() && of_letters.accepts(&word)?).then_some(tokens);
            let read = |text: &str| {
                let tokens = parser.tokens(text).ok()?.into_iter();
                Some(Vec::from_iter(tokens.map(|t| (t.terminal, text[t.span].to_owned()))))
            };
            let owned = |tokens: &Vec<(Terminal, &str)>| {
                Vec::from_iter(tokens.iter().map(|&(token, text)| (token, text.to_owned())))
            };
            prop_assert_eq!(read(text), expected.as_ref().map(owned), "{:?}", text);
            prop_assert_eq!(parser.tree(text).is_ok(), expected.is_some());
            if let Some(tokens) = expected {
                prop_assert_eq!(read(&parser.print(&tokens, Spacing::Tight).unwrap()), read(text));
            }
        }
    }
}

#[test]
fn an_immediate_token_wins_ties_whatever_the_order_of_rules() {
    let mut lexer = Lexer::builder();
    [":", "is"].into_iter().for_each(|text| _ = lexer.literal(text));
    lexer.soft_keyword("a");
    lexer.token("NAME", &ebnf("s ::= [a-z]+"));
    lexer.token("LOCAL", &ebnf("s ::= [a-z0-9]+"));
    lexer.skip("SPACE", &ebnf("s ::= ' '+")).contextual();
    let parser = parser(lexer, &["s: : !LOCAL :", "s: : a", "s: : is", "s: : NAME NAME"]);
    let accepted = [":a:", ":is:", ":b:", ": a", ": is", ": b c"];
    assert_language(&parser, &accepted, &[":a", ":is", ":b c", ": a:"]);
}

#[test]
fn a_start_symbol_can_be_part_of_a_line() {
    for lexer in [python(), python().contextual().clone()] {
        let parser = parser(lexer, &BLOCKS[5..]);
        assert_language(&parser, &["f(x)", "(x) # y"], &["f(", "x\n", "x\ny", ""]);
        assert_eq!(parser.tree("(x)").unwrap().sentence().len(), 3);
        assert_eq!(parser.forest("(x)").unwrap().count(), Ok(1.into()));
    }
}
