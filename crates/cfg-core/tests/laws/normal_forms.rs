use cfg_core::{Grammar, Symbol};
use proptest::prelude::*;

use crate::{brute, random, random_simple};

/// Whether each body, with `t` for a class and `N` for a nonterminal, `fits`.
fn has_shape(grammar: &Grammar, fits: impl Fn(&str) -> bool) -> bool {
    let start = grammar.start();
    let is_mentioned = grammar.rules().iter().any(|rule| rule.body.contains(&start.into()));
    grammar.rules().iter().all(|rule| {
        let shape: String =
            rule.body.iter().map(|s| s.as_nonterminal().map_or('t', |_| 'N')).collect();
        if shape.is_empty() { rule.head == start && !is_mentioned } else { fits(&shape) }
    })
}

fn is_simple(grammar: &Grammar) -> bool {
    grammar.nonterminals().all(|n| {
        let mut seen = std::collections::BTreeSet::new();
        grammar.rules_of(n).iter().all(|rule| match rule.body.first() {
            Some(&Symbol::Class(class)) => grammar.class(class).iter().all(|t| seen.insert(t)),
            _ => false,
        })
    })
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn left_recursion_goes_and_the_language_stays(grammar in random::grammar()) {
        // Printing and reading show whether the marks of operators are still true.
        let rewritten: Grammar = grammar.without_left_recursion().unwrap().to_string().parse().unwrap();
        prop_assert!(!rewritten.is_left_recursive(), "{}", rewritten);
        prop_assert_eq!(brute::texts(&rewritten, 4), brute::texts(&grammar, 4), "{}", rewritten);
    }

    #[test]
    fn each_form_keeps_the_language(grammar in random::awkward_grammar()) {
        let chomsky = grammar.to_chomsky().unwrap();
        prop_assert!(has_shape(&chomsky, |shape| matches!(shape, "t" | "NN")));
        let greibach = grammar.to_greibach().unwrap();
        prop_assert!(has_shape(&greibach, |shape| shape.trim_end_matches('N') == "t"));
        let standard = grammar.to_two_standard().unwrap();
        prop_assert!(has_shape(&standard, |shape| matches!(shape, "t" | "tN" | "tNN")));
        for (normal, longest) in [(chomsky, 4), (greibach, 3), (standard, 3)] {
            prop_assert_eq!(brute::texts(&normal, longest), brute::texts(&grammar, longest));
        }
    }

    #[test]
    fn a_simple_grammar_stays_simple(simple in random_simple::grammar(5)) {
        let grammar = simple.to_grammar();
        let language = brute::language(&grammar, 5);
        let standard = simple.to_two_standard().unwrap();
        prop_assert!(standard.nonterminals().flat_map(|n| standard.rules_of(n)).all(|r| r.tail.len() <= 2));
        prop_assert_eq!(&brute::language(&standard.to_grammar(), 5), &language);
        // Chomsky form hides the leads, so that the general construction runs too.
        for source in [grammar.to_chomsky().unwrap(), grammar] {
            for normal in [source.to_greibach().unwrap(), source.to_two_standard().unwrap()] {
                prop_assert!(simple.has_end_marker() || is_simple(&normal), "{}", normal);
                prop_assert_eq!(&brute::language(&normal, 5), &language);
            }
        }
    }
}

#[test]
fn the_textbook_blow_ups_stay_small() {
    let optional: Grammar = format!("s ::= {}", "[ab]? 'c'? ".repeat(20)).parse().unwrap();
    assert!(optional.to_chomsky().unwrap().rules().len() < 1_000);
    let forks: String = (0..40).map(|i| format!("n{i} ::= n{0} 'a' | n{0} 'b'\n", i + 1)).collect();
    let forks: Grammar = format!("{forks}n40 ::= 'c'").parse().unwrap();
    assert!(forks.to_two_standard().unwrap().rules().len() < 100);
}

#[test]
fn a_conversion_past_the_limit_is_refused() {
    let grammar: Grammar = format!("s ::= {}", "'a'? ".repeat(3_000)).parse().unwrap();
    assert_eq!(grammar.to_chomsky().unwrap_err().what, "rules in a normal form");
}

#[test]
fn only_left_recursive_rules_are_rewritten() {
    let grammar: Grammar = "e ::= e '+' e | '-' e | prefix  prefix ::= var | call | '(' e ')'
        var ::= [a-z] | prefix '.'  call ::= prefix '()'"
        .parse()
        .unwrap();
    let expected = r#"e ::= e_operand ( "+" e_operand )*
prefix ::= ( "(" e ")" | [a-z] ) ( "()" | "." )*
e_operand ::= "-" e_operand | prefix
"#;
    assert_eq!(grammar.without_left_recursion().unwrap().to_string(), expected);
}

#[test]
fn a_long_cycle_of_left_recursion_is_removed() {
    let rule = |i: usize| format!("n{i} ::= n{} 'a' | 'b'\n", (i + 1) % 1000);
    let grammar: Grammar = String::from_iter((0..1000).map(rule)).parse().unwrap();
    let rewritten = grammar.without_left_recursion().unwrap();
    assert!(!rewritten.is_left_recursive());
    let parser = cfg_core::Parser::new(&rewritten);
    for count in [0, 1, 999, 1000, 2345] {
        assert_eq!(parser.accepts(&format!("b{}", "a".repeat(count))), Ok(true));
    }
    assert_eq!((parser.accepts("aa"), parser.accepts("bab")), (Ok(false), Ok(false)));
}
