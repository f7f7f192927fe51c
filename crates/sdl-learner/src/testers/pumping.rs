//! Pumping: every loop and recursion, repeated far past the seeds.
//!
//! **Guarantee.** The oracle bounds no cycle of the hypothesis below 300 turns, or the bound is
//! known. A small one becomes a counterexample, and is learned. A large one would cost a
//! nonterminal for each turn, and is reported as a [`FiniteLimit`].

use std::collections::VecDeque;
use std::fmt;

use cfg_core::{Nonterminal, Terminal};
use indexmap::IndexSet;

use super::automaton::{Automaton, Configuration};
use crate::error::Error;
use crate::letters;
use crate::session::Session;
use crate::word::{self, Word};

/// How often each cycle is repeated: past the usual limits of 64, 128 and 256.
const REPEATS: usize = 300;
/// Up to this many turns, a bounded loop is learned exactly, with a nonterminal for each.
const LEARNED_LOOP: usize = 16;
/// The same for nesting, where each level costs a copy of the whole grammar.
const LEARNED_NESTING: usize = 3;
/// The same for a bound on a number's value, where each digit costs several nonterminals.
pub(super) const LEARNED_DIGITS: usize = 5;

/// A bound that the oracle enforces and the grammar does not.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct FiniteLimit {
    /// The text that was repeated.
    pub opening: String,
    /// The text that was repeated as often after it. It is empty for a loop.
    pub closing: String,
    /// The most occurrences in a row that the oracle accepted.
    pub most: usize,
    /// Whether the bound is on the value of a number, and so depends on its digits.
    pub is_overflow: bool,
}

impl fmt::Display for FiniteLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opening, closing, most, is_overflow } = self;
        if *is_overflow {
            write!(f, "numbers overflow, one of them at about {most} digits")
        } else if closing.is_empty() {
            write!(f, "{opening:?} repeats at most {most} times")
        } else {
            write!(f, "{opening:?} … {closing:?} nests at most {most} deep")
        }
    }
}

/// The words `left · opening^n · core · closing^n · right`.
pub(super) struct Cycle {
    left: Word,
    opening: Word,
    core: Word,
    closing: Word,
    right: Word,
}

/// What pumping a cycle showed.
pub(super) enum Finding {
    /// A short word that the hypothesis wrongly accepts.
    Counterexample(Word),
    /// A bound, and the shortest word that passes it.
    Limit(FiniteLimit, Word),
}

impl Cycle {
    pub(super) fn pumped(&self) -> Word {
        self.word(REPEATS)
    }

    fn word(&self, turns: usize) -> Word {
        [
            &self.left,
            &self.opening.repeat(turns),
            &self.core,
            &self.closing.repeat(turns),
            &self.right,
        ]
        .map(Vec::as_slice)
        .concat()
    }

    /// Finds the fewest turns that the oracle rejects, given that it rejects [`REPEATS`].
    pub(super) fn bisect(&self, session: &mut Session) -> Result<Finding, Error> {
        let (mut accepted, mut rejected) = (0, REPEATS);
        while accepted + 1 < rejected {
            let turns = (2 * accepted + 1).min(accepted.midpoint(rejected));
            *if session.ask(&self.word(turns))? { &mut accepted } else { &mut rejected } = turns;
        }
        debug_assert_eq!(accepted + 1, rejected);
        let is_overflow = self.overflows(accepted, session)?;
        let learned = if self.closing.is_empty() { LEARNED_LOOP } else { LEARNED_NESTING };
        if rejected <= learned && !is_overflow {
            return Ok(Finding::Counterexample(self.word(rejected)));
        }
        // The way to the cycle and the core may already have taken some turns.
        let head =
            [&self.left, &self.opening.repeat(accepted), &self.core].map(Vec::as_slice).concat();
        let (mut from, mut to) = (self.left.len(), head.len() - self.core.len());
        while head[..from].ends_with(&self.opening) {
            from -= self.opening.len();
        }
        while head[to..].starts_with(&self.opening) {
            to += self.opening.len();
        }
        let limit = FiniteLimit {
            opening: session.text(&self.opening),
            closing: session.text(&self.closing),
            most: (to - from) / self.opening.len(),
            is_overflow,
        };
        Ok(Finding::Limit(limit, self.word(rejected)))
    }

    /// Whether the cycle is a digit in a long number, and other digits have another bound.
    fn overflows(&self, most_turns: usize, session: &mut Session) -> Result<bool, Error> {
        let is_digit = |letter: &&Terminal| letters::is_digit(**letter);
        let before = self.left.iter().rev().take_while(is_digit).count();
        let is_number = matches!(self.opening[..], [digit] if letters::is_digit(digit))
            && self.closing.is_empty();
        let width = before + most_turns + self.core.iter().take_while(is_digit).count();
        if !is_number || width <= LEARNED_DIGITS {
            return Ok(false);
        }
        let (word, start) = (self.word(most_turns), self.left.len() - before);
        let with = |digit: char, count| {
            word::replace(&word, start..start + width, &vec![digit.into(); count])
        };
        let answers =
            session.ask_all(&[with('7', width / 2), with('9', width), with('0', width + 1)])?;
        Ok(answers[0] && answers[1..] != [true, false])
    }
}

/// For each nonterminal, the shortest cycle through each of its rules; the shortest first.
///
/// A longer loop is kept only at the first nonterminal that it passes.
pub(super) fn cycles(automaton: &Automaton) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    let mut is_done = vec![false; automaton.states.len()];
    for state in &automaton.states {
        let head = state.top();
        let mut turns: IndexSet<(Word, Word)> = IndexSet::new();
        let from = Configuration { prefix: Word::new(), stack: [head][..].into() };
        for rule in automaton.transitions(head) {
            for nests in [false, true] {
                let back =
                    way_back(automaton, head, automaton.places_in(&from, rule), nests, &is_done);
                turns.extend(
                    back.map(|place| (place.prefix.clone(), automaton.completion(place.below()))),
                );
            }
        }
        is_done[head.index()] = true;
        cycles.extend(turns.into_iter().map(|(opening, closing)| Cycle {
            left: state.prefix.clone(),
            opening,
            core: automaton.completion(&[head]),
            closing,
            right: automaton.completion(state.below()),
        }));
    }
    cycles.sort_by_key(|cycle| cycle.opening.len() + cycle.closing.len());
    cycles
}

/// The nearest place after `starts` with `head` on top, and something under it if it `nests`.
fn way_back(
    automaton: &Automaton,
    head: Nonterminal,
    starts: impl Iterator<Item = Configuration>,
    nests: bool,
    is_done: &[bool],
) -> Option<Configuration> {
    let mut queue: VecDeque<Configuration> = starts.collect();
    let mut seen = vec![[false; 2]; automaton.states.len()];
    while let Some(place) = queue.pop_front() {
        let is_nested = place.stack.len() > 1;
        if place.top() == head && is_nested == nests {
            return Some(place);
        }
        let is_new =
            !std::mem::replace(&mut seen[place.top().index()][usize::from(is_nested)], true);
        if is_new && place.top() != head && !is_done[place.top().index()] && (nests || !is_nested) {
            queue.extend(
                automaton
                    .transitions(place.top())
                    .iter()
                    .flat_map(|rule| automaton.places_in(&place, rule)),
            );
        }
    }
    None
}
