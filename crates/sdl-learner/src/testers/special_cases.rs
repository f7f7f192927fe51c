//! The tests of the coverage suite that aim at faults which no short path of rules shows.

use std::ops::{Range, RangeInclusive};

use cfg_core::Terminal;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::automaton::Automaton;
use super::suite::TestSuite;
use crate::letters;
use crate::protocol::Hypothesis;
use crate::word::Word;

/// Longer seeds are not searched for literals.
const LONGEST_SEED: usize = 256;
/// How many of the latest faults are tried elsewhere, and how many letters before the refused one.
const MOST_FAULTS: usize = 16;
const FAULT_LETTERS: usize = 3;
/// A literal is tried elsewhere if its length is in this range.
const LITERAL: RangeInclusive<usize> = 2..=16;

/// Adds all of them to `suite`. `faults` are words that earlier hypotheses wrongly accepted.
pub(super) fn add(automaton: &Automaton, seeds: &[Word], faults: &[Word], suite: &mut TestSuite) {
    reserved_words(automaton, seeds, suite);
    loops_from_each_place(automaton, suite);
    pairs_in_loops(automaton, suite);
    faults_elsewhere(automaton, faults, suite);
}

/// Each literal of the seeds wherever the hypothesis reads it by other rules, as it may be
/// reserved.
fn reserved_words(automaton: &Automaton, seeds: &[Word], suite: &mut TestSuite) {
    let mut literals = IndexSet::new();
    for seed in seeds.iter().filter(|seed| seed.len() <= LONGEST_SEED && automaton.accepts(seed)) {
        let mut stack = Automaton::start();
        let is_fixed = |&letter: &Terminal| {
            automaton.step(&mut stack, letter).is_some_and(|rule| rule.size == 1)
        };
        let fixed: Vec<bool> = seed.iter().map(is_fixed).collect();
        let tokens = letters::tokens(seed).into_iter();
        let is_literal =
            |token: &Range<usize>| LITERAL.contains(&token.len()) && fixed[token.start];
        literals.extend(tokens.filter(is_literal).map(|token| &seed[token]));
    }
    for state in &automaton.states {
        for &literal in &literals {
            let Some(rule) = automaton.transition(&state.stack, literal[0]) else { continue };
            if let Some(stack) =
                automaton.after(&state.stack, literal).filter(|_| !rule.is_loop(state.top()))
            {
                suite.sample([&state.prefix, literal, &automaton.completion(&stack)].concat());
            }
        }
    }
}

/// Each loop with all of its boundary letters, after each rule that leads to it. The digits of a
/// binary number and of a decimal one look alike for as long as they are `1`.
fn loops_from_each_place(automaton: &Automaton, suite: &mut TestSuite) {
    for place in &automaton.places {
        let loops =
            automaton.transitions(place.top()).iter().filter(|rule| rule.is_loop(place.top()));
        for rule in loops.filter(|rule| rule.size > 1) {
            suite.sample(
                [&place.prefix[..], &rule.boundary_letters, &automaton.completion(&place.stack)]
                    .concat(),
            );
        }
    }
}

/// For each loop, one word with every two of its signs side by side, as in a de Bruijn sequence.
/// A sign that may stand anywhere in a text can still be special twice, or before another: `--`,
/// `*/`.
fn pairs_in_loops(automaton: &Automaton, suite: &mut TestSuite) {
    for state in &automaton.states {
        let loops =
            automaton.transitions(state.top()).iter().filter(|rule| rule.is_loop(state.top()));
        for rule in loops.filter(|rule| rule.letters.len() > 1) {
            let is_sign = |&letter: &Terminal| letter == rule.letter() || letters::is_sign(letter);
            let signs = Word::from_iter(rule.letters.iter().copied().filter(is_sign));
            let pairs = (0..signs.len())
                .flat_map(|first| (first..signs.len()).map(move |second| [first, second]));
            let mut word = state.prefix.clone();
            word.extend(pairs.flatten().chain([0]).map(|at| signs[at]));
            suite.sample([word, automaton.completion(&state.stack)].concat());
        }
    }
}

/// The last letters that the hypothesis reads of each of `faults`, and the one that it has learned
/// to refuse, from each state that still reads them. Copies of a token tend to share a fault.
fn faults_elsewhere(automaton: &Automaton, faults: &[Word], suite: &mut TestSuite) {
    let mut grams = IndexSet::<_, FxBuildHasher>::default();
    for fault in faults.iter().rev().take(MOST_FAULTS) {
        let read = automaton.read(&mut Automaton::start(), fault);
        let starts = read.saturating_sub(FAULT_LETTERS)..read;
        grams.extend(starts.map(|start| &fault[start..fault.len().min(read + 1)]));
    }
    for state in &automaton.states {
        for &gram in &grams {
            if let Some(stack) = automaton.after(&state.stack, gram) {
                suite.sample([&state.prefix, gram, &automaton.completion(&stack)].concat());
            }
        }
    }
}
