//! Answers from an oracle that sometimes errs, by asking until one answer is far enough ahead.
//!
//! This is Wald's sequential test. If a single answer is wrong with chance `p`, a wrong one gets
//! `m` votes ahead first with chance about `pᵐ`. Each answer has its own `p`, estimated from the
//! votes so far, since a loaded machine makes a program fail and seldom makes it succeed.

use rustc_hash::FxHashMap;

use super::memory::{Digest, Memory};

/// The accepted chance of a wrong verdict: about one run in ten of 100,000 queries has one.
const RISK: f64 = 1e-6;
/// Before any vote, one error in this many is assumed.
const PRIOR: u64 = 50;
/// An oracle that errs more often than this, or has not made up its mind about one word after so
/// many votes, has no language to learn.
const WORST_RATE: f64 = 0.2;
const MOST_VOTES: u64 = 30;

#[derive(Debug, Default)]
pub(super) struct SequentialTest {
    /// The votes against and for each word that has no verdict yet.
    open: FxHashMap<Digest, [u64; 2]>,
    /// The votes against and for, summed over the words that were rejected, and accepted.
    closed: [[u64; 2]; 2],
}

impl SequentialTest {
    /// A test in which each of the `earlier` answers is a first vote.
    pub(super) fn after(earlier: Memory) -> Self {
        let mut test = Self::default();
        earlier.into_digests().for_each(|(word, answer)| test.vote(word, answer.is_accepted));
        test
    }

    pub(super) fn vote(&mut self, word: Digest, answer: bool) {
        self.open.entry(word).or_default()[usize::from(answer)] += 1;
    }

    /// The verdict on `word` if its votes suffice, and then they are cleared.
    pub(super) fn close(&mut self, word: Digest) -> Option<bool> {
        let votes @ [no, yes] = *self.open.get(&word)?;
        let verdict = yes > no;
        let margin = (RISK.ln() / self.error_rate(verdict).min(WORST_RATE).ln()).ceil().max(2.0);
        if (yes.abs_diff(no) as f64) < margin {
            return None;
        }
        self.open.remove(&word);
        let closed = &mut self.closed[usize::from(verdict)];
        *closed = [closed[0] + votes[0], closed[1] + votes[1]];
        Some(verdict)
    }

    /// Whether `word` has split the votes, and asking on is of no use.
    pub(super) fn is_undecidable(&self, word: Digest) -> bool {
        let [no, yes] = self.open.get(&word).copied().unwrap_or_default();
        let is_erratic = self.error_rate(true).max(self.error_rate(false)) > WORST_RATE;
        no.min(yes) > 0 && (is_erratic || no + yes > MOST_VOTES)
    }

    /// How many votes were overruled.
    pub(super) fn errors(&self) -> u64 {
        self.closed[0][1] + self.closed[1][0]
    }

    /// The chance that the oracle gives `answer` when the other is right.
    fn error_rate(&self, answer: bool) -> f64 {
        let votes = self.closed[usize::from(!answer)];
        (votes[usize::from(answer)] + 1) as f64 / (votes[0] + votes[1] + PRIOR) as f64
    }
}
