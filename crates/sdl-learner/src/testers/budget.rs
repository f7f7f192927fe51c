//! How many queries each tester may spend on tests that are each unlikely to fail.
//!
//! A tester's likely tests are always asked, and cost nothing of this. The tests of mutation and
//! conformance are called *blind*, since they aim at no particular fault.

use super::alphabet::{Alphabet, FREE_TEXT};
use super::automaton::Automaton;
use super::seed_tester::Tester;
use crate::letters;

/// The most that a budget grows to.
const MOST: usize = 6_400;
/// Up to this many seeds, blind tests get their whole budget, and with any number this share.
const FEW_SEEDS: usize = 8;
const LEAST_SHARE: usize = 3;

/// The queries for one suite of each tester.
#[derive(Clone, Copy)]
pub(crate) struct TestBudget {
    pub(super) substitution: usize,
    pub(super) exploration: usize,
    pub(super) mutation: usize,
    pub(super) conformance: usize,
    /// For a conformance suite that proves a regular hypothesis right.
    pub(super) proof: usize,
    /// The least for each tester on a small alphabet, where blind tests are likely to hit.
    blind: usize,
    /// Whether an unlikely test has failed.
    is_escalated: bool,
}

impl TestBudget {
    /// In proportion to `queries` for conformance. On 70 small formats, half as much exploration
    /// missed more, and twice as much exploration or proof found next to nothing more.
    pub(super) fn new(queries: usize) -> Self {
        Self {
            exploration: queries.saturating_mul(4),
            proof: queries.saturating_mul(4),
            blind: queries.saturating_mul(5),
            ..Self::frugal(queries)
        }
    }

    /// The same with nothing for unlikely letters or stronger guarantees.
    pub(super) fn frugal(queries: usize) -> Self {
        let fewer = queries / 5 * 2;
        Self {
            substitution: fewer,
            exploration: 0,
            mutation: fewer,
            conformance: queries,
            proof: 0,
            blind: 0,
            is_escalated: false,
        }
    }

    /// The budgets for one hypothesis, which was learned from so many `seeds`.
    ///
    /// By Laplace's rule of succession, the chance that n seeds miss something falls as
    /// 1 / (n + 1). They vouch for nothing once they are seen to have missed something.
    pub(super) fn for_hypothesis(
        mut self,
        automaton: &Automaton,
        alphabet: &Alphabet,
        seeds: usize,
    ) -> Self {
        let is_unseen = |&letter: &_| letters::is_sign(letter) && !alphabet.seen.contains(letter);
        let mut narrow = automaton.rules().filter(|rule| rule.ascii_letters() < FREE_TEXT);
        let has_unseen_sign = narrow.any(|rule| rule.letters.iter().any(is_unseen));
        if !has_unseen_sign {
            self.exploration = self.exploration / (seeds.max(1) + 1) * 2;
        }
        for budget in [&mut self.substitution, &mut self.mutation, &mut self.conformance] {
            if automaton.has_small_alphabet {
                *budget = self.blind.max(*budget);
            } else if !has_unseen_sign && !self.is_escalated && seeds > FEW_SEEDS {
                *budget = (*budget / LEAST_SHARE).max(*budget / (seeds + 1) * (FEW_SEEDS + 1));
            }
        }
        self
    }

    /// Raises budgets, since an unlikely test of `tester` has failed. A blind one shows that
    /// the language is irregular, which concerns all that are blind.
    pub(crate) fn escalate(&mut self, tester: Tester) {
        let raise = |budget: &mut usize, by: usize| {
            *budget = MOST.min(budget.saturating_add(by)).max(*budget);
        };
        let double = |budget: &mut usize| raise(budget, *budget);
        let Self { substitution, exploration, mutation, conformance, blind, .. } = self;
        match tester {
            Tester::Pairwise => return,
            Tester::Exploration => raise(exploration, *exploration / 4),
            Tester::Substitution => [substitution, blind].into_iter().for_each(double),
            _ => [substitution, blind, mutation, conformance].into_iter().for_each(double),
        }
        self.is_escalated = true;
    }
}
