//! Exploration: the letters that a state has no rule for, among them those that no seed shows.
//!
//! A conformance suite knows only the hypothesis's letters, and could not afford more. Here a
//! *sweep* puts each of some letters into one place of a sentence: before the rest, in place of its
//! first letter, or between two of a kind. There are far too many sweeps, so each has a rank. It
//! rises for an unlikely kind of edit, and for a place that looks like an earlier one: a simple
//! grammar has many copies of a token, and substitution carries a find to the others.
//!
//! **Guarantee.** Every sign has been tried between each two kinds of letter that the states'
//! shortest sentences have side by side. Every letter that shares a small class with one of a
//! rule's has been tried in that rule.

use std::hash::BuildHasher;

use cfg_core::Terminal;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::alphabet::Alphabet;
use super::automaton::{Automaton, SMALL_CLASS};
use super::suite::TestSuite;
use super::sweeps::{self, Starts, Sweep};
use crate::letters::{self, plainest};
use crate::protocol::Hypothesis;
use crate::word::Word;

impl Sweep<'_> {
    fn words(&self) -> impl Iterator<Item = Word> {
        self.letters.iter().map(|&letter| [&self.from.prefix[..], &[letter], &self.rest].concat())
    }

    /// A hash that a wide sweep shares with those that only have other digits around them.
    fn shape(&self) -> u64 {
        let is_wide = self.letters.len() as u64 > SMALL_CLASS;
        let plain =
            |&letter: &Terminal| match letters::is_digit(letter) && letter != Terminal::from('0') {
                true if is_wide => plainest(letter),
                _ => letter,
            };
        let sides =
            [&self.from.prefix, &self.rest].map(|side| Word::from_iter(side.iter().map(plain)));
        FxBuildHasher.hash_one((sides, &self.letters))
    }
}

/// The first sweep of each shape. The plainest number changes as its bounds are learned, which is
/// no reason to sweep around it again.
#[derive(Default)]
pub(super) struct SweepHistory(FxHashMap<u64, u64>);

impl SweepHistory {
    /// Whether `sweep` is the first of its `shape`.
    fn claim(&mut self, shape: u64, sweep: &Sweep) -> bool {
        let place = FxBuildHasher.hash_one((&sweep.from.prefix, &sweep.rest));
        *self.0.entry(shape).or_insert(place) == place
    }
}

/// The likely words, and then up to `more` of the others.
pub(super) fn suite(
    automaton: &Automaton,
    alphabet: &Alphabet,
    history: &mut SweepHistory,
    more: usize,
) -> TestSuite {
    let starts = if more > 0 { Starts::of(automaton) } else { Starts::default() };
    let sweeps = sweeps::plan(automaton, alphabet, &starts, more > 0);

    let mut words = IndexSet::<Word, FxBuildHasher>::default();
    let (mut shapes, mut left) = (FxHashSet::default(), more);
    for sweep in sweeps {
        if sweep.rank > 0 && left == 0 {
            break;
        }
        let (shape, before) = (sweep.shape(), words.len());
        if !shapes.insert(shape) {
            continue;
        }
        let cost = if history.claim(shape, &sweep) {
            words.extend(
                sweep
                    .words()
                    .filter(|word| alphabet.contains_all(word) && !automaton.accepts(word)),
            );
            words.len() - before
        } else {
            sweep.letters.len()
        };
        left = left.saturating_sub(if sweep.rank > 0 { cost } else { 0 });
    }
    let mut suite = TestSuite::default();
    words.into_iter().for_each(|word| suite.guess(word));
    // What one sweep finds makes the others no less likely.
    suite.patience = usize::MAX;
    suite
}
