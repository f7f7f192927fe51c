use std::collections::BTreeSet;

use cfg_core::{Grammar, RangeSet, Symbol};
use proptest::prelude::*;

use crate::{brute, random};

/// The image of each nonterminal's language in a finite monoid.
fn fixed_point<T: Ord + Clone>(
    grammar: &Grammar,
    empty: T,
    of_class: impl Fn(&RangeSet) -> BTreeSet<T>,
    join: impl Fn(&T, &T) -> T,
) -> Vec<BTreeSet<T>> {
    let mut values = vec![BTreeSet::new(); grammar.nonterminals().len()];
    loop {
        let before = values.clone();
        for rule in grammar.rules() {
            let new = rule.body.iter().fold(BTreeSet::from([empty.clone()]), |left, symbol| {
                let right = match symbol {
                    Symbol::Class(class) => of_class(grammar.class(*class)),
                    Symbol::Nonterminal(n) => values[n.index()].clone(),
                };
                left.iter().flat_map(|l| right.iter().map(|r| join(l, r))).collect()
            });
            values[rule.head.index()].extend(new);
        }
        if values == before {
            return values;
        }
    }
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn a_shortest_context_makes_the_shortest_sentence_through_its_nonterminal(
        grammar in random::grammar(),
    ) {
        let shortest = grammar.shortest();
        let contexts = shortest.contexts();
        let language = brute::language(&grammar, 5);
        for target in grammar.nonterminals() {
            // A sentence uses `target` if it can have a marker in the place of one.
            let mut marked = cfg_core::GrammarBuilder::new(grammar.terminals().clone());
            grammar.nonterminals().for_each(|n| _ = marked.nonterminal(grammar.name(n)));
            grammar.classes().for_each(|set| _ = marked.class(set.clone()));
            grammar.rules().iter().for_each(|rule| _ = marked.add(rule.head, rule.body.clone()));
            let Some(word) = shortest.word(target, 1000).unwrap() else { continue };
            marked.rule(target, &[&'#']);
            let least = (brute::language(&marked.build(grammar.start()).unwrap(), 4).iter())
                .filter(|word| word.iter().filter(|&&t| t == '#' as u32).count() == 1)
                .map(|word| word.len() - 1)
                .min();
            let around = contexts.around(target, 1000).unwrap();
            let length = around.as_ref().map(|[before, after]| before.len() + after.len());
            prop_assert_eq!(length.filter(|&length| length < 4), least);
            if let Some([before, after]) = around {
                let sentence = [before, word, after].concat();
                prop_assert!(sentence.len() > 5 || language.contains(&sentence));
            }
        }
    }

    #[test]
    fn lengths_agree_with_brute_force(grammar in random::grammar()) {
        const CAP: u64 = 70;
        let lengths = fixed_point(&grammar, 0, |_| [1].into(), |a, b| CAP.min(a + b));
        let (shortest, nullable) = (grammar.shortest(), grammar.nullable());
        let languages = brute::languages(&grammar, 4);
        for n in grammar.nonterminals() {
            prop_assert_eq!(shortest.length(n).map(|l| l.min(CAP)), lengths[n.index()].first().copied());
            prop_assert_eq!(nullable[n.index()], lengths[n.index()].contains(&0));
            if let Ok(Some(word)) = shortest.word(n, 4) {
                prop_assert_eq!(Some(word.len() as u64), shortest.length(n));
                prop_assert!(languages[n.index()].contains(&word));
            }
        }
        let longest = lengths[grammar.start().index()].last().copied();
        prop_assert_eq!(grammar.is_empty(), longest.is_none());
        prop_assert_eq!(grammar.longest().map_or(CAP, |l| l.min(CAP)), longest.unwrap_or(0));
    }

    #[test]
    fn first_agrees_with_brute_force(grammar in random::grammar()) {
        let firsts = fixed_point(&grammar, None, |set| set.iter().map(Some).collect(), |a, b| a.or(*b));
        let expected: Vec<RangeSet> = firsts.iter().map(|set| set.iter().flatten().copied().collect()).collect();
        prop_assert_eq!(grammar.first(), expected);
    }

    #[test]
    fn trimming_keeps_the_language_and_leaves_nothing_useless(grammar in random::grammar()) {
        let trimmed = grammar.trim();
        prop_assert_eq!(brute::language(&trimmed, 4), brute::language(&grammar, 4));
        let productive = fixed_point(&trimmed, (), |_| [()].into(), |(), ()| ());
        for n in trimmed.nonterminals().filter(|&n| n != trimmed.start()) {
            prop_assert!(!productive[n.index()].is_empty());
            prop_assert!(trimmed.rules().iter().any(|r| r.head != n && r.body.contains(&n.into())));
        }
    }

    #[test]
    fn narrowing_keeps_the_words_over_the_alphabet(grammar in random::grammar()) {
        let mut expected = brute::texts(&grammar, 4);
        expected.retain(|text| !text.contains('b'));
        let printed: Grammar = grammar.narrow("ac").to_string().parse().unwrap();
        prop_assert_eq!(brute::texts(&printed, 4), expected);
    }
}

#[test]
fn exponential_words_are_measured_and_not_spelled() {
    let grammar = random::doubling(100, "'a'");
    assert_eq!(grammar.shortest().length(grammar.start()), Some(u64::MAX));
    assert!(grammar.shortest().word(grammar.start(), 1 << 20).is_err());
    assert!(grammar.is_finite());
    let grammar = random::doubling(100, "''");
    assert_eq!(grammar.shortest().word(grammar.start(), 0), Ok(Some(vec![])));
}

#[test]
fn left_recursion_is_found_behind_empty_symbols() {
    for (text, expected) in [
        ("s ::= 'a'? s 'b' | 'c'", true),
        ("s ::= t 'a' | 'b' t ::= s 'c'", true),
        ("s ::= ( 'a'? )*", true),
        ("s ::= 'a'+ s | 'c'*", false),
    ] {
        assert_eq!(text.parse::<Grammar>().unwrap().is_left_recursive(), expected, "{text}");
    }
}

#[test]
fn one_terminal_of_lookahead_sees_through_empty_rules() {
    for (text, expected) in [
        ("s ::= '(' s ')' s | ''", true),
        ("s ::= [a-z]+ ( ',' [a-z]+ )*", true),
        ("s ::= 'a' | 'a' never  never ::= []", true),
        ("s ::= [a-m] | [m-z]", false),
        ("s ::= t 'a'  t ::= 'b' u  u ::= 'a'*", false),
        ("s ::= 'a'? | 'b'?", false),
        ("s ::= s 'a' | 'b'", false),
    ] {
        assert_eq!(text.parse::<Grammar>().unwrap().is_ll1(), expected, "{text}");
    }
}

#[test]
fn trimming_keeps_the_conditions_that_a_tree_can_break() {
    use cfg_core::Condition::{Declared, Same, Within};
    let mut builder = Grammar::builder();
    let [lost, start, first, second] =
        ["lost", "start", "first", "second"].map(|name| builder.nonterminal(name));
    builder.rule(start, &[&first, &second]).rule(first, &[&'a']).rule(second, &[&'a']);
    builder.condition(Same { first, second }).condition(Same { first, second: lost });
    builder.condition(Declared { usage: first, declaration: lost });
    let trimmed = builder.build(start).unwrap().trim();
    let [first, second] = ["first", "second"].map(|name| trimmed.nonterminal(name).unwrap());
    let nowhere = Within { subject: first, allowed: vec![], forbidden: vec![] };
    assert_eq!(trimmed.conditions(), [Same { first, second }, nowhere]);
}
