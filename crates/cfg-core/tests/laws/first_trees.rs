//! Every engine gives the same first tree, and it is the least of all in the order of the rules.

use cfg_core::parse::{Earley, EarleyChart, Label, Node, ParseLimits, Tree, TreeCount};
use cfg_core::{Grammar, Nonterminal, Parser, Rule, Symbol, Terminal};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::lexers::ebnf;
use crate::{brute, random};

/// Whether `head` is left-recursive only as `head → head x`, with no empty `x` and no rule that
/// ends in `head`.
fn is_list(grammar: &Grammar, head: Nonterminal) -> bool {
    let nullable = grammar.nullable();
    let vanishes = |symbols: &[Symbol]| {
        symbols.iter().all(|symbol| symbol.as_nonterminal().is_some_and(|n| nullable[n.index()]))
    };
    let is_loop = |rule: &Rule| rule.body.first() == Some(&rule.head.into());
    let (mut corners, mut agenda) = (Vec::new(), vec![head]);
    while let Some(next) = agenda.pop() {
        for rule in grammar.rules_of(next) {
            let dots = usize::from(is_loop(rule))..rule.body.len();
            for dot in dots.filter(|&dot| vanishes(&rule.body[..dot])) {
                let new = rule.body[dot].as_nonterminal().filter(|n| !corners.contains(n));
                corners.extend(new);
                agenda.extend(new);
            }
        }
    }
    let rules = grammar.rules_of(head);
    let is_plain = |rule: &Rule| {
        rule.body.last() != Some(&head.into()) && !(is_loop(rule) && vanishes(&rule.body[1..]))
    };
    rules.iter().any(is_loop) && rules.iter().all(is_plain) && !corners.contains(&head)
}

/// The choices that a top-down parser makes for `node`. Ending a list is the last choice.
fn choices(grammar: &Grammar, node: Node<'_>, is_whole: bool, made: &mut Vec<usize>) {
    let (Some(head), Some(rule)) = (node.nonterminal(), node.rule()) else { return };
    let (is_list, mut children) = (is_list(grammar, head), node.children().peekable());
    if let Some(front) = children.next_if(|first| is_list && first.nonterminal() == Some(head)) {
        choices(grammar, front, false, made);
    }
    made.push(rule);
    children.for_each(|child| choices(grammar, child, true, made));
    made.extend((is_list && is_whole).then_some(usize::MAX));
}

/// The nodes that are not an operator's, each with its leaves.
fn visible(tree: &Tree, grammar: &Grammar) -> Vec<(Label, std::ops::Range<usize>)> {
    let is_shown = |n| grammar.operator(n).is_none();
    let nodes = tree.nodes().filter(|node| node.nonterminal().is_none_or(is_shown));
    nodes.map(|node| (node.label(), node.positions())).collect()
}

fn check_first_trees(grammar: &Grammar, longest: usize) -> Result<(), TestCaseError> {
    let (parser, earley) = (Parser::new(grammar), Earley::new(grammar));
    let language: Vec<Vec<Terminal>> = brute::language(grammar, longest).into_iter().collect();
    for word in language.iter().step_by(1 + language.len() / 20) {
        let (first, forest) = (parser.derivation(word)?, parser.forest(word)?);
        prop_assert_eq!(&first, &earley.derivation(word, &mut EarleyChart::default())?);
        prop_assert_eq!(&first, &forest.derivations().next().unwrap()?);

        let tree = parser.tree(word)?;
        prop_assert_eq!(&tree, &forest.tree()?);
        prop_assert_eq!(visible(&tree, grammar), visible(&first, grammar));
        prop_assert_eq!(tree.nodes().len(), visible(&first, grammar).len());

        if forest.count()? <= TreeCount::from(100) {
            let key = |tree: &Tree| {
                let mut made = Vec::new();
                choices(grammar, tree.root(), true, &mut made);
                made
            };
            prop_assert_eq!(Some(first), forest.derivations().flatten().min_by_key(key));
        }
    }
    Ok(())
}

/// Alternatives that often begin alike, with brackets, lists and other left recursion.
fn bracketed_grammar() -> impl Strategy<Value = Grammar> {
    let parts = ["'a'", "'b'", "'a'?", "t", "u", "t*", "'(' s ')'", "'(' t ')'", "'(' u 'a'* ')'"];
    let alternative = vec(select(parts.to_vec()), 1..=3).prop_map(|parts| parts.join(" "));
    vec(vec(alternative, 1..=3).prop_map(|list| list.join(" | ")), 3).prop_map(|bodies| {
        ebnf(&format!("s ::= {}  t ::= {} | 'a'  u ::= 'b' | {}", bodies[0], bodies[1], bodies[2]))
    })
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn the_first_tree_is_the_least(grammar in random::grammar()) {
        check_first_trees(&grammar, 5)?;
    }

    #[test]
    fn cutting_at_brackets_changes_no_tree(grammar in bracketed_grammar()) {
        check_first_trees(&grammar, 6)?;
    }
}

#[test]
fn the_first_tree_follows_alternatives_and_is_greedy() {
    for (rules, text, tree) in [
        ("s ::= w+  w ::= [a-z]+", "abc", r#"(s (w "abc"))"#),
        ("s ::= s w | w  w ::= [a-z]+", "abc", r#"(s (w "abc"))"#),
        ("s ::= x x  x ::= 'a' | 'aa'", "aaa", r#"(s (x "a") (x "aa"))"#),
        ("s ::= ( x? )*  x ::= 'a'*", "aa", r#"(s (x "aa"))"#),
        ("s ::= 'i' s ( 'e' s )? | 'x'", "iixex", r#"(s "i" (s "i" (s "x") "e" (s "x")))"#),
        ("s ::= s '+' s | s '*' s | 'x'", "x*x+x", r#"(s (s (s "x") "*" (s "x")) "+" (s "x"))"#),
        ("s ::= s '+' s | s '*' s | 'x'", "x+x*x", r#"(s (s "x") "+" (s (s "x") "*" (s "x")))"#),
    ] {
        assert_eq!(Parser::new(&ebnf(rules)).tree(text).unwrap().to_string(), tree, "{rules}");
    }
}

/// Earley's parser alone needs hundreds of bytes for each terminal.
#[test]
fn trees_need_little_more_memory_than_they_take() {
    let calls = "(".repeat(40) + "x" + &")!".repeat(40) + ";";
    for (rules, item) in [
        ("s ::= ( w v w ';' )*  v ::= w 'x' w | '[' v ']'  w ::= ' '*", "[ x  ] ;"),
        ("s ::= s e ';' | ''  e ::= e '+' t | t  t ::= 'x' | '(' e ')'", "x+(x+x)+x;"),
        ("s ::= ( e ';' )*  e ::= p '?' | p '!' | p  p ::= 'x' | '(' e ')'", &calls),
        ("s ::= ( e ';' )*  e ::= e '+' e | 'x'", "x+x+x;"),
        ("s ::= ( w+ '=' | w+ ';' )*  w ::= [a-z]+", "abcdefghijklmnopqrstuvwxyz;"),
    ] {
        let text = item.repeat(50_000 / item.len());
        let limits = ParseLimits::default().max_memory(40 * text.len());
        let tree = Parser::new(&ebnf(rules)).with_limits(limits).tree(&text).expect(rules);
        assert_eq!(tree.root().text(), text);
    }
}

#[test]
fn old_choices_are_forgotten_in_the_middle_of_open_calls() {
    let grammar = ebnf("s ::= w+ | '<' s ',' s '.' | '<' s ',' s '!'  w ::= [a-z]+");
    let text = format!("<a,<{0},<{0},<b,c!...", "x".repeat(100_000));
    let limits = ParseLimits::default().max_memory(4 << 20);
    let tree = Parser::new(&grammar).with_limits(limits).tree(&text).unwrap();
    let words = tree.nodes().filter(|node| node.name() == "w").map(|word| word.span().len());
    assert_eq!(Vec::from_iter(words), [1, 100_000, 100_000, 1, 1]);
}

#[test]
fn a_long_sum_groups_to_the_left_within_modest_limits() {
    let limits = ParseLimits::default().max_memory(16 << 20);
    let parser = Parser::new(&ebnf("s ::= s '+' s | 'x'")).with_limits(limits);
    let tree = parser.tree(&("x+".repeat(300) + "x")).unwrap();
    assert!(tree.to_string().starts_with(&"(s ".repeat(301)));
}

#[test]
fn very_ambiguous_chains_keep_their_first_trees_in_quadratic_space() {
    let (length, limits) = (700, ParseLimits::default().max_memory(48 << 20));
    let (leaf, text) = (r#"(s "a")"#, "a".repeat(length));
    let to_the_left = "(s ".repeat(length - 1) + leaf + &format!(" {leaf})").repeat(length - 1);
    let to_the_right = format!("(s {leaf} ").repeat(length - 1) + leaf + &")".repeat(length - 1);
    for (rules, tree) in [("s ::= s s | 'a'", to_the_left), ("s ::= 'a' | s s", to_the_right)] {
        let found = Parser::new(&ebnf(rules)).with_limits(limits).tree(&text).unwrap();
        assert!(found.to_string() == tree, "{rules}");
    }
}
