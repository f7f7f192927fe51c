//! What parsing costs, counted in steps and bytes, and what happens at the limits.

use cfg_core::parse::{Earley, EarleyChart, ParseError, ParseLimits, TreeCount};
use cfg_core::{Grammar, Parser};
use num_bigint::BigUint;

use crate::random;

fn grammar(text: &str) -> Grammar {
    text.parse().unwrap()
}

#[test]
fn deterministic_grammars_take_linear_time() {
    let limits =
        ParseLimits::default().max_steps(100).max_steps_per_terminal(30).max_memory(20 << 20);
    for (rules, end) in [
        ("s ::= 'a' s | 'a'", ""),
        ("s ::= s 'a' | 'a'", ""),
        // One terminal of lookahead does not stop these from completing at every position.
        ("s ::= r 'a' 'b'  r ::= 'a' r | ''", "b"),
        ("s ::= r 'a' 'b'  r ::= 'a' t | 'a'  t ::= u  u ::= r", "b"),
        ("s ::= r 'a' 'b'  r ::= 'a' r e e | 'a'  e ::= ''", "b"),
    ] {
        let earley = Earley::new(&grammar(rules)).with_limits(limits);
        let forest = earley.forest(&("a".repeat(20_000) + end), &mut EarleyChart::default());
        assert_eq!(forest.expect(rules).count(), Ok(1.into()), "{rules}");
    }
}

#[test]
fn memory_follows_depth_rather_than_length() {
    let rules = "v ::= w ( 'x' | '[' v ( ',' v )* ']' ) w  w ::= ' '* ' '*";
    let text = format!("[{}x]", "[  x, [x  ]  ],  ".repeat(20_000));
    let limits = ParseLimits::default().max_memory(16 * text.len());
    let earley = Earley::new(&grammar(rules)).with_limits(limits);
    assert_eq!(earley.accepts(&text, &mut EarleyChart::default()), Ok(true));
}

#[test]
fn ambiguity_is_handled_a_word_of_origins_at_a_time() {
    let limits = ParseLimits::default()
        .max_steps(400_u64.pow(3) / 100)
        .max_steps_per_terminal(0)
        .max_memory(1 << 20);
    let earley = Earley::new(&grammar("s ::= s s | 'a'")).with_limits(limits);
    assert_eq!(earley.accepts(&"a".repeat(400), &mut EarleyChart::default()), Ok(true));
}

#[test]
fn counts_are_exact_beyond_machine_integers() {
    let catalan = (0..139_u32).fold(BigUint::from(1_u32), |c, n| c * (4 * n + 2) / (n + 2));
    let forest = Parser::new(&grammar("s ::= s s | 'a'")).forest(&"a".repeat(140)).unwrap();
    assert_eq!(forest.count(), Ok(TreeCount::Finite(catalan)));
}

/// Here the trace holds its links in bundles, and some of those are returned to by shortcuts.
#[test]
fn crowded_charts_lose_no_trees() {
    let catalan = (0..199_u32).fold(BigUint::from(1_u32), |c, n| c * (4 * n + 2) / (n + 2));
    for rules in ["s ::= s t | 'a'  t ::= u  u ::= s", "s ::= s s e | 'a'  e ::= ''"] {
        let forest = Parser::new(&grammar(rules)).forest(&"a".repeat(200)).unwrap();
        assert_eq!(forest.count(), Ok(TreeCount::Finite(catalan.clone())), "{rules}");
    }
}

#[test]
fn input_nested_a_million_deep_needs_no_stack() {
    let parser = Parser::new(&grammar("s ::= '(' s ')' | ''"));
    let text = "(".repeat(1_000_000) + &")".repeat(1_000_000);
    let forest = parser.forest(&text).unwrap();
    assert_eq!(forest.count(), Ok(1.into()));
    let tree = forest.tree().unwrap();
    assert_eq!((tree.nodes().len(), tree.root().span()), (3_000_001, 0..2_000_000));
    assert!(tree.to_text(parser.grammar()).starts_with(r#"(s "(" (s "(" "#));
    assert_eq!((parser.accepts(&text), parser.accepts(&text[1..])), (Ok(true), Ok(false)));
}

#[test]
fn a_limit_is_an_error_and_leaves_the_parser_usable() {
    let what = |error: ParseError| match error {
        ParseError::Limit(limit) => limit.what,
        other => panic!("{other}"),
    };
    let (parser, text) =
        (Parser::new(&grammar("s ::= s s | 'a' | 'x' s 'x' | 'y' s 'y'")), "a".repeat(200));
    let small = parser.clone().with_limits(ParseLimits::default().max_memory(1000));
    assert_eq!(what(small.check(&text).unwrap_err()), "bytes in a chart");
    assert_eq!(small.accepts("aaa"), Ok(true));

    let medium = parser.clone().with_limits(ParseLimits::default().max_memory(4 << 20));
    assert_eq!(what(medium.forest(&text).unwrap_err()), "bytes in a forest");
    assert_eq!(medium.tree(&text).unwrap().sentence().len(), 200);

    let hasty = parser.with_limits(
        ParseLimits::default().max_steps(1000).max_steps_per_terminal(0).max_memory(1 << 20),
    );
    assert_eq!(hasty.accepts(&text).unwrap_err().what, "parsing steps");
}

#[test]
fn empty_rules_cannot_blow_up_a_tree_or_a_count() {
    let limits = ParseLimits::default().max_memory(1 << 20).max_steps(1_000_000);
    let parser = Parser::new(&random::doubling(80, "e | ''  e ::= ''")).with_limits(limits);
    let forest = parser.forest("").unwrap();
    assert_eq!(forest.tree().unwrap_err().what, "bytes in a tree");
    assert_eq!(forest.trees().count(), 1);
    assert_eq!(forest.count().unwrap_err().what, "parsing steps");
}

#[test]
fn a_parser_at_its_limit_finds_the_simple_grammar_behind_an_ambiguous_one() {
    let limits = ParseLimits::default().max_steps(0).max_steps_per_terminal(50);
    let parser = Parser::new(&grammar("s ::= s '+' s | '(' s ')' | [0-9]+")).with_limits(limits);
    let text = "(1+23)+".repeat(1000);
    assert!(matches!(parser.clone().check(&text), Err(ParseError::Rejected(_))));
    assert_eq!((parser.accepts(&text), parser.accepts(&(text + "4"))), (Ok(false), Ok(true)));
}

#[test]
fn an_early_fault_is_found_without_splitting_the_rest() {
    let (limits, text) = (ParseLimits::default().max_memory(1 << 16), "x".repeat(1 << 20));
    for rules in ["s ::= 'a' s | 'b'", "s ::= 'a' s 'a' | 'b' s 'b' | ''"] {
        let parser = Parser::new(&grammar(rules)).with_limits(limits);
        assert!(matches!(parser.check(&text), Err(ParseError::Rejected(_))));
        assert!(matches!(parser.tree(&text), Err(ParseError::Rejected(_))));
    }
}

#[test]
fn the_simple_recognisers_stack_has_a_limit_too() {
    let limits = ParseLimits::default().max_memory(1 << 16);
    let parser = Parser::new(&grammar("s ::= '(' s t | 'x'  t ::= ')'")).with_limits(limits);
    assert_eq!(parser.accepts(&"(".repeat(100_000)).unwrap_err().what, "bytes in a stack");
    assert_eq!((parser.accepts("(x)"), parser.accepts("(x")), (Ok(true), Ok(false)));
}
