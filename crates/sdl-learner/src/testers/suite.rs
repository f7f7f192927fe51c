//! A list of tests as an equivalence oracle. It is worked through while the hypothesis changes.
//!
//! A suite is derived from one hypothesis, so it goes stale once that is refuted, and is then given
//! up for a new one. The general learner's lists never go stale, and have an oracle of their own.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::guarantee::Guarantee;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

/// How many tests go to the oracle at once. Those after a counterexample may be wasted.
const BATCH: usize = 16;

/// A suite that has had a counterexample was written for a hypothesis that is gone. It is given up
/// after this many queries without another, for one that fits.
const STALE_QUERIES: usize = 64;

struct Test {
    word: Word,
    /// What the hypothesis must still say for the word to be worth a query; either, if `None`.
    predicted: Option<bool>,
}

/// The tests that are still to be asked, in order.
#[derive(Default)]
pub(super) struct TestSuite {
    tests: VecDeque<Test>,
    /// What holds if every test passes.
    pub(super) guarantee: Option<Guarantee>,
    /// More queries than [`STALE_QUERIES`] to go on for, if a new suite would be slow to write.
    pub(super) patience: usize,
    /// The queries since the last counterexample, if there was one.
    stale: Option<usize>,
}

impl TestSuite {
    /// Adds a word to ask about, whatever the hypothesis says.
    pub(super) fn push(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: None });
    }

    /// Adds a word that the hypothesis may be wrong to accept.
    pub(super) fn sample(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: Some(true) });
    }

    /// Adds a word that the hypothesis may be wrong to reject.
    pub(super) fn guess(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: Some(false) });
    }

    /// Keeps about `most` tests. The choice depends on the word alone, so that the next suite
    /// mostly keeps the same ones and the cache answers them.
    pub(super) fn thin(&mut self, most: usize) {
        let share = self.tests.len().div_ceil(most).next_power_of_two() as u64;
        self.tests.retain(|test| (FxBuildHasher.hash_one(&test.word) >> 8).is_multiple_of(share));
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &Word> {
        self.tests.iter().map(|test| &test.word)
    }

    /// Goes on as if the last counterexample had passed, since nothing was learned from it.
    pub(super) fn ignore_failure(&mut self) {
        self.stale = None;
    }

    /// The next tests that are still worth asking, each with the hypothesis's answer.
    fn next_batch(&mut self, hypothesis: &dyn Hypothesis, session: &Session) -> Vec<(Word, bool)> {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(Test { word, predicted: wanted }) = self.tests.pop_front()
        {
            let predicted = hypothesis.accepts(&word);
            match session.known(&word) {
                Some(answer) if answer == predicted => {}
                // What costs nothing comes first, as it may change the hypothesis.
                Some(_) if batch.is_empty() => return vec![(word, predicted)],
                None if wanted == Some(!predicted) => {}
                _ => batch.push((word, predicted)),
            }
        }
        batch
    }
}

impl FromIterator<Word> for TestSuite {
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Self {
        let tests = words.into_iter().map(|word| Test { word, predicted: None }).collect();
        Self { tests, ..Self::default() }
    }
}

impl Equivalence for TestSuite {
    /// Each query goes on where the last one stopped.
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let patience = STALE_QUERIES.max(self.patience);
        while !self.tests.is_empty() && self.stale.is_none_or(|queries| queries < patience) {
            let batch = self.next_batch(hypothesis, session);
            let answers = session.ask_all(&Vec::from_iter(batch.iter().map(|(word, _)| word)))?;
            self.stale = self.stale.map(|queries| queries + batch.len());
            let mut failed = batch
                .into_iter()
                .zip(answers)
                .filter(|((_, predicted), answer)| predicted != answer);
            if let Some(((word, _), positive)) = failed.next() {
                for ((word, _), _) in failed.rev() {
                    self.tests.push_front(Test { word, predicted: None });
                }
                (self.stale, self.guarantee) = (Some(0), None);
                return Ok(Verdict::Counterexample(Counterexample { word, positive }));
            }
        }
        Ok(self.guarantee.map_or(Verdict::NoCounterexampleFound, Verdict::Conforms))
    }
}
