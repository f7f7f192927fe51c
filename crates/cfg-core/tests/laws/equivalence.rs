use cfg_core::equivalence::{Comparison, Side, Witness, compare, compare_bounded};
use cfg_core::run::{Control, StopReason};
use cfg_core::{Grammar, Lead, NotSimple, SimpleGrammar};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::{brute, random, random_simple};

const LONGEST: usize = 6;

/// Checks a claimed shortest difference, or the lack of one, against enumeration.
fn check(
    first: &Grammar,
    second: &Grammar,
    witness: Option<&Witness>,
) -> Result<(), TestCaseError> {
    let (a, b) = (brute::language(first, LONGEST), brute::language(second, LONGEST));
    let shortest = a.symmetric_difference(&b).map(Vec::len).min();
    let word = witness.and_then(|witness| witness.word(LONGEST));
    prop_assert_eq!(word.as_ref().map(Vec::len), shortest, "{}\n{}", first, second);
    if let (Some(witness), Some(word)) = (witness, word) {
        let expected = (witness.side() == Side::First, witness.side() == Side::Second);
        prop_assert_eq!((a.contains(&word), b.contains(&word)), expected);
    }
    Ok(())
}

fn check_simple(first: &SimpleGrammar, second: &SimpleGrammar) -> Result<(), TestCaseError> {
    let witness = first.difference(second).unwrap();
    if let Some(word) = witness.as_ref().and_then(|witness| witness.word(10_000)) {
        prop_assert_ne!(
            random_simple::accepts(first, &word),
            random_simple::accepts(second, &word)
        );
    }
    check(&first.to_grammar(), &second.to_grammar(), witness.as_ref())
}

proptest! {
    #![proptest_config(random::config(500))]

    #[test]
    fn the_witness_is_a_shortest_difference(
        first in random_simple::grammar(4),
        second in random_simple::grammar(4),
    ) {
        check_simple(&first, &second)?;
    }

    #[test]
    fn disguised_grammars_are_equivalent_until_one_rule_changes(
        grammar in random_simple::grammar(6),
        seed: u64,
    ) {
        let disguised = random_simple::disguise(&grammar, seed);
        prop_assert!(grammar.difference(&disguised).unwrap().is_none());
        check_simple(&grammar, &random_simple::mutate(&disguised, seed))?;
    }

    #[test]
    fn merging_leaves_no_two_nonterminals_equivalent(grammar in random_simple::grammar(5), seed: u64) {
        let merged = random_simple::disguise(&grammar, seed).merged();
        check(&grammar.to_grammar(), &merged.to_grammar(), None)?;
        let parts: Vec<_> =
            merged.nonterminals().map(|n| random_simple::starting_at(&merged, n)).collect();
        for (i, a) in parts.iter().enumerate() {
            for b in parts[..i].iter().filter(|b| b.has_end_marker() == a.has_end_marker()) {
                prop_assert!(a.difference(b).unwrap().is_some());
            }
        }
    }

    #[test]
    fn an_end_marker_stays_only_where_it_is_needed(grammar in random_simple::grammar(4)) {
        let reduced = grammar.without_needless_end_marker();
        check(&grammar.to_grammar(), &reduced.to_grammar(), None)?;
        let words = brute::language(&grammar.to_grammar(), LONGEST);
        if words.iter().any(|w| w.is_empty() || (0..w.len()).any(|i| words.contains(&w[..i]))) {
            prop_assert!(reduced.has_end_marker());
        }
    }

    #[test]
    fn a_written_simple_grammar_reads_back(grammar in random_simple::grammar(5)) {
        let grammar = grammar.trimmed();
        let again = SimpleGrammar::try_from(&grammar.to_grammar()).unwrap();
        prop_assert_eq!(again.to_grammar().to_string(), grammar.to_grammar().to_string());
    }

    #[test]
    fn determinising_keeps_the_language(grammar in random::grammar()) {
        if let Ok(simple) = grammar.determinise_with(&Control::new().max_steps(50_000)) {
            prop_assert_eq!(brute::language(&simple.to_grammar(), 5), brute::language(&grammar, 5));
        }
    }
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn bounded_comparison_agrees_with_enumeration(first in random::grammar(), seed: u64) {
        // Leaving a rule out gives a language that is close, and often the same.
        let mut builder = Grammar::builder();
        first.nonterminals().for_each(|n| _ = builder.nonterminal(first.name(n)));
        first.classes().for_each(|class| _ = builder.class(class.clone()));
        let mut rules = first.rules().to_vec();
        rules.remove(seed as usize % rules.len());
        rules.into_iter().for_each(|rule| _ = builder.add(rule.head, rule.body));
        let second = builder.build(first.start()).unwrap();
        match compare_bounded(&second, &first, LONGEST, &Control::new()).unwrap() {
            Comparison::Different(witness) => check(&second, &first, Some(&witness))?,
            Comparison::Undecided { agree_below: 7, stop: StopReason::Completed } => {
                check(&second, &first, None)?;
            }
            other => prop_assert!(false, "{:?}", other),
        }
    }
}

fn read(text: &str) -> Grammar {
    text.parse().unwrap()
}

fn difference(first: &str, second: &str) -> Option<Witness> {
    match compare(&read(first), &read(second)).unwrap() {
        Comparison::Equivalent => None,
        Comparison::Different(witness) => Some(witness),
        undecided => panic!("{undecided:?} on\n{first}\n{second}"),
    }
}

/// Rules by which `{name}{i}` derives `unit` repeated `base` to the power `i` times.
fn powers(name: &str, unit: &str, base: usize, top: usize) -> String {
    let rule = |i| format!("{name}{i} ::= {}\n", format!("{name}{} ", i - 1).repeat(base));
    format!("\n{name}0 ::= '{unit}'\n") + &(1..=top).map(rule).collect::<String>()
}

/// Symbols from [`powers`] that repeat the unit `times` times.
fn repeated(name: &str, base: u32, times: &BigUint) -> String {
    let digits = times.to_radix_le(base).into_iter().enumerate();
    digits.map(|(i, digit)| format!("{name}{i} ").repeat(digit.into())).collect()
}

#[test]
fn a_difference_at_length_two_to_the_twenty_is_found() {
    let tower = powers("x", "a", 2, 20);
    let body = repeated("x", 2, &BigUint::from((1u32 << 20) - 1));
    let witness = difference(&format!("s ::= x20{tower}"), &format!("s ::= {body} [ab]{tower}"));
    let witness = witness.unwrap();
    assert_eq!(witness.side(), Side::Second);
    assert_eq!(witness.text(1 << 20), Some("a".repeat((1 << 20) - 1) + "b"));
    assert_eq!(witness.word(1000), None);
    let compressed = witness.to_grammar();
    assert!(compressed.rules().len() < 100);
    assert_eq!(compressed.longest(), Some(1 << 20));
}

#[test]
fn huge_words_are_compared_even_if_no_two_cuts_line_up() {
    let half = BigUint::from(1u8) << 33;
    let twos = format!("s ::= x33 'c' x33 s? '.'{}", powers("x", "ab", 2, 33));
    let threes = |middle: &str| {
        let run = repeated("y", 3, &(&half - 1u8));
        format!("s ::= 'a' {run} 'b' {middle} 'a' {run} 'b' s? '.'{}", powers("y", "ba", 3, 21))
    };
    assert!(difference(&twos, &threes("'c'")).is_none());
    for (middle, side) in [("[cd]", Side::Second), ("'cc'", Side::First)] {
        let witness = difference(&twos, &threes(middle)).unwrap();
        assert_eq!((witness.side(), witness.length()), (side, &(&half * 4u8 + 2u8)));
    }
}

#[test]
fn norms_may_pass_every_machine_word() {
    let tower = powers("x", "a", 2, 200);
    let witness =
        difference(&format!("s ::= x200 x200{tower}"), &format!("s ::= x200 x199{tower}"));
    assert_eq!(*witness.unwrap().length(), BigUint::from(3u8) << 199);
}

#[test]
fn a_witness_from_deep_inside_a_long_word_is_right() {
    let twos = format!("s ::= x17 'c' x3 [de] x16{}", powers("x", "a", 2, 17));
    let run = |times: u32| repeated("y", 3, &times.into());
    let threes = format!(
        "s ::= {} 'c' {} 'd' {}{}",
        run(1 << 17),
        run(8),
        run(1 << 16),
        powers("y", "a", 3, 11)
    );
    let expected = "a".repeat(1 << 17) + "caaaaaaaae" + &"a".repeat(1 << 16);
    assert_eq!(difference(&twos, &threes).unwrap().text(1 << 20), Some(expected));
}

#[test]
fn everyday_grammars_are_decided_exactly() {
    for (first, second) in [
        ("s ::= s s | '(' s ')' | ''", "s ::= ( '(' s ')' )*"),
        (
            "e ::= e '+' e | e '*' e | '-' e | '(' e ')' | [0-9]+",
            "e ::= t ( [+*] t )*\nt ::= '-'* ( [0-9]+ | '(' e ')' )",
        ),
        ("e ::= sum | 'n' | '(' e ')'\nsum ::= e '+' e", "e ::= ( e '+' )? ( 'n' | '(' e ')' )"),
        ("s ::= '(' s ')' | '(' s ',' s ')' | [a-z]+", "s ::= '(' s ( ',' s )? ')' | [a-z] [a-z]*"),
        ("s ::= ( 'a' | 'b' )* 'a' [ab] [ab]", "s ::= [ab] s | 'a' ( 'aa' | 'ab' | 'b' [ab] )"),
        (
            "s ::= '<a>' ( s | 'x' )* '</a>' | '<a/>'",
            "s ::= '<a' ( '/' | '>' 'x'* ( s 'x'* )* '</a' ) '>'",
        ),
        (random_simple::JSON, random_simple::JSON_WITH_TOKENS),
    ] {
        assert!(difference(first, second).is_none(), "{first}");
    }
    let lax = random_simple::JSON.replace("( '0' | [1-9] [0-9]* )", "[0-9]+");
    assert_eq!(difference(random_simple::JSON, &lax).unwrap().text(9).unwrap(), "00");
}

#[test]
fn a_language_that_is_not_simple_is_compared_up_to_a_length() {
    let palindromes = read("p ::= 'a' p 'a' | 'b' p 'b' | [ab] | ''");
    let mut options = cfg_core::equivalence::Options::default();
    (options.max_length, options.control) = (12, Control::new().max_steps(500_000));
    let compare = |other| cfg_core::equivalence::compare_with(&palindromes, &read(other), &options);
    assert!(matches!(
        compare("p ::= ( 'a' p 'a' | 'b' p 'b' | 'a' | 'b' )?").unwrap(),
        Comparison::Undecided { agree_below: 13, stop: StopReason::Completed }
    ));
    let Ok(Comparison::Different(witness)) = compare("p ::= [ab]*") else { panic!() };
    assert_eq!((witness.side(), witness.text(9).unwrap().as_str()), (Side::Second, "ab"));
}

#[test]
fn words_are_matched_by_spelling() {
    let words = |rules: &str| format!("/* terminals: spaces */\n{rules}");
    let first = words("s ::= 'the' ( 'cat' | 'dog' )");
    assert!(difference(&first, &words("s ::= t 'dog' | t 'cat'\nt ::= 'the'")).is_none());
    let witness = difference(&first, &words("s ::= t ( 'fox' | 'dog' | 'cat' )\nt ::= 'the'"));
    assert_eq!(witness.unwrap().text(9).unwrap(), "the fox");
    let error = compare(&read(&first), &read("s ::= 'a'")).unwrap_err();
    assert_eq!(error.to_string(), "the first grammar reads words and the second reads characters");
}

#[test]
fn a_prefix_free_language_loses_its_end_marker() {
    let marked = SimpleGrammar::try_from(&read("s ::= 'a' t e\nt ::= 'a' t 'b' | 'b'\ne ::= ''"));
    let marked = marked.unwrap();
    let plain = marked.without_needless_end_marker();
    assert!(marked.has_end_marker());
    assert!(plain.nonterminals().flat_map(|n| plain.rules_of(n)).all(|r| r.lead != Lead::End));
    assert!(marked.difference(&plain).unwrap().is_none());
}

#[test]
fn a_grammar_that_is_not_simple_as_written_is_refused_at_its_own_nonterminal() {
    let grammar = read("s ::= 'a' t\nunused ::= s\nt ::= 'b' | 'bc'");
    let t = grammar.nonterminal("t").unwrap();
    assert_eq!(SimpleGrammar::try_from(&grammar).unwrap_err(), NotSimple::Conflict(t));
}
