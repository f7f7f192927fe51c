//! Rejections that no small grammar should explain: a name is repeated, or a limit is passed.
//!
//! A learner that is shown one memorises names or unrolls a counter without end. So a wrongly
//! accepted word is first *normalised*, by making its names unique and its numbers short. It is a
//! counterexample only if the oracle still rejects it.

use cfg_core::Terminal;

use super::automaton::Automaton;
use super::pumping::{FiniteLimit, LEARNED_DIGITS};
use crate::error::Error;
use crate::letters;
use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::word::{self, Word};

/// The most limits that are reported. One on the input's length shows in every loop.
const MOST_LIMITS: usize = 4;

/// One limit shows in many forms, as when an object counts as two levels. So once there is one, a
/// shortened word that is still this long or this deep is put down to it.
const SUSPECT_LENGTH: usize = 64;
const SUSPECT_DEPTH: usize = 16;

/// The longest word whose names are lengthened one at a time.
const LONGEST_LENGTHENED: usize = 96;

/// What the oracle is known to demand beyond the grammar.
#[derive(Default)]
pub(crate) struct KnownConstraints {
    /// A letter that makes the name it is put in unique, if names must be.
    pub(crate) wildcard: Option<Terminal>,
    pub(super) limits: Vec<FiniteLimit>,
}

impl KnownConstraints {
    pub(crate) fn exist(&self) -> bool {
        self.wildcard.is_some() || !self.limits.is_empty()
    }

    /// Keeps `limit`, unless it is a known one in another form.
    pub(super) fn note(&mut self, limit: FiniteLimit) {
        let is_same = |known: &FiniteLimit| {
            let is_loop = limit.closing.is_empty() && !limit.is_overflow;
            (known.closing.is_empty(), known.is_overflow)
                == (limit.closing.is_empty(), limit.is_overflow)
                && (!is_loop || known.most.abs_diff(limit.most) <= 2)
        };
        if self.limits.len() < MOST_LIMITS && !self.limits.iter().any(is_same) {
            self.limits.push(limit);
        }
    }

    /// `word` with no number that could overflow, and with every name made unique.
    pub(super) fn normalise(&self, automaton: &Automaton, word: &[Terminal]) -> Word {
        let overflows = self.limits.iter().any(|limit| limit.is_overflow);
        let (mut stack, mut normalised, mut digits) = (Automaton::start(), Word::new(), 0);
        for &letter in word {
            let before = stack.clone();
            automaton.step(&mut stack, letter);
            digits = if letters::is_digit(letter) { digits + 1 } else { 0 };
            if stack != before {
                let is_in_name = |&wildcard: &Terminal| {
                    automaton.after(&before, &[wildcard]).as_ref() == Some(&before)
                };
                normalised.extend(self.wildcard.filter(is_in_name));
            } else if overflows && digits > LEARNED_DIGITS {
                continue;
            }
            normalised.push(letter);
        }
        normalised
    }

    /// Whether they explain why the oracle rejects `word`, which is normalised and short.
    pub(super) fn explain(
        &self,
        automaton: &Automaton,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        Ok(self.may_exceed(automaton, word) || self.has_clashing_names(automaton, word, session)?)
    }

    /// Whether either of two names can be lengthened to make the oracle accept `word`. Then they
    /// clash, even if they hold no letter or digit.
    fn has_clashing_names(
        &self,
        automaton: &Automaton,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let Some(wildcard) = self.wildcard.filter(|_| word.len() <= LONGEST_LENGTHENED) else {
            return Ok(false);
        };
        let lengthened = (0..=word.len()).map(|at| (at, word::replace(word, at..at, &[wildcard])));
        let (places, words): (Vec<usize>, Vec<Word>) =
            lengthened.filter(|(_, word)| automaton.accepts(word)).unzip();
        let cures =
            places.into_iter().zip(session.ask_all(&words)?).filter(|&(_, accepted)| accepted);
        Ok(Vec::from_iter(cures.map(|(at, _)| at)).windows(2).any(|pair| pair[1] > pair[0] + 1))
    }

    /// Whether `word` is long or deep enough for one of the limits to be why it is rejected.
    fn may_exceed(&self, automaton: &Automaton, word: &[Terminal]) -> bool {
        let mut stack = Automaton::start();
        let depths = word.iter().map(|&letter| {
            automaton.step(&mut stack, letter);
            stack.len()
        });
        let depth = depths.max().unwrap_or(0);
        self.limits.iter().filter(|limit| !limit.is_overflow).any(|limit| {
            match limit.closing.is_empty() {
                true => word.len() > limit.most.min(SUSPECT_LENGTH),
                false => depth >= limit.most.min(SUSPECT_DEPTH),
            }
        })
    }
}
