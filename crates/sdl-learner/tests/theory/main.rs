//! The papers' lemmas and bounds, the teachers, and what happens when a teacher is wrong.

mod angluin;
mod bad_teachers;
mod derivative;
mod ishizaka;
mod practical;
mod targets;
mod teachers;

use cfg_core::run::Control;
use cfg_core::{Grammar, Nonterminal, Parser, SimpleGrammar, Terminal};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdl_learner::teacher::{Choice, RandomTarget};
use sdl_learner::{Session, Word};

const AB: [Terminal; 2] = ['a' as Terminal, 'b' as Terminal];

/// `PROPTEST_CASES` overrides the number of cases.
fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

/// Grammars in 2-standard form over `a` and `b`, with up to four nonterminals.
fn small_targets() -> impl Strategy<Value = SimpleGrammar> {
    (1..=4_usize, any::<u64>()).prop_map(|(nonterminals, seed)| {
        RandomTarget { nonterminals, terminals: 2, max_rules: 2, max_tail: 2 }.draw(seed).unwrap()
    })
}

fn choices() -> impl Strategy<Value = Choice> {
    any::<u64>().prop_flat_map(|seed| {
        prop::sample::select(vec![Choice::Shortest, Choice::Random { seed }, Choice::Long { seed }])
    })
}

fn session(oracle: &mut Parser) -> Session<'_> {
    Session::new(oracle, Control::new().start()).trusting()
}

fn grammar(text: &str) -> Grammar {
    text.parse().unwrap()
}

fn word(text: &str) -> Word {
    text.chars().map(Into::into).collect()
}

/// Every word over `a` and `b` up to a length, shortest first.
fn all_words(max_length: usize) -> Vec<Word> {
    let of_length =
        |n: usize| (0..1 << n).map(move |bits| (0..n).map(|i| AB[bits >> i & 1]).collect());
    (0..=max_length).flat_map(of_length).collect()
}

/// Whether `start` derives `word`, straight from the definition of a simple grammar.
fn derives(grammar: &SimpleGrammar, start: Nonterminal, word: &[Terminal]) -> bool {
    let mut stack = vec![start];
    for &letter in word {
        let rules = stack.pop().map_or(&[][..], |top| grammar.rules_of(top));
        let reads = |lead: &_| matches!(lead, cfg_core::Lead::Class(set) if set.contains(letter));
        match rules.iter().find(|rule| reads(&rule.lead)) {
            Some(rule) => stack.extend(rule.tail.iter().rev()),
            None => return false,
        }
    }
    stack.is_empty()
}
