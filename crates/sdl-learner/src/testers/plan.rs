//! A list of tests, worked through while the hypothesis changes under it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Counterexample, Error, Hypothesis, Session, Word};

/// How many tests go to the oracle at once.
const BATCH: usize = 16;
/// How many tests of one family may fail to find anything before the rest are dropped.
const STRIKES: u8 = 2;
/// The most tests of one family that are kept.
const FAMILY_SIZE: u8 = 64;

struct Test {
    word: Word,
    /// What the hypothesis must say for the test to be worth a query; either, if `None`.
    predicted: Option<bool>,
    family: Option<u64>,
}

#[derive(Default)]
pub(crate) struct Plan {
    tests: VecDeque<Test>,
    sizes: FxHashMap<u64, u8>,
    strikes: FxHashMap<u64, u8>,
}

impl Plan {
    /// Adds a word to ask about whatever the hypothesis says.
    pub(crate) fn check(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: None, family: None });
    }

    /// Adds a word that the hypothesis accepts, and might be wrong to.
    pub(crate) fn doubt(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: Some(true), family: None });
    }

    /// Adds a word that the hypothesis might be wrong to reject.
    pub(crate) fn hope(&mut self, word: Word) {
        self.tests.push_back(Test { word, predicted: Some(false), family: None });
    }

    /// Adds a hope that most likely stands or falls with the others of its `family`.
    pub(crate) fn hope_among(&mut self, family: impl Hash, word: impl FnOnce() -> Word) {
        let family = FxBuildHasher.hash_one(family);
        let size = self.sizes.entry(family).or_default();
        if *size < FAMILY_SIZE {
            *size += 1;
            self.tests.push_back(Test {
                word: word(),
                predicted: Some(false),
                family: Some(family),
            });
        }
    }

    /// Keeps about as many tests as `most` queries can ask. The choice depends on the word or its
    /// family alone, so that the next plan mostly keeps the same ones and the cache answers them.
    pub(crate) fn thin(&mut self, most: usize) {
        let single = self.tests.iter().filter(|test| test.family.is_none()).count();
        let in_families: usize =
            self.sizes.values().map(|&size| usize::from(size.min(STRIKES))).sum();
        let share = (single + in_families).div_ceil(most).next_power_of_two() as u64;
        let hash = |test: &Test| test.family.unwrap_or_else(|| FxBuildHasher.hash_one(&test.word));
        self.tests.retain(|test| share == 1 || (hash(test) >> 8).is_multiple_of(share));
    }

    /// Puts a hope back at the front.
    pub(crate) fn retry(&mut self, word: Word) {
        self.tests.push_front(Test { word, predicted: Some(false), family: None });
    }

    /// Works on until a test shows `hypothesis` wrong.
    pub(crate) fn search(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Option<Counterexample>, Error> {
        while !self.tests.is_empty() {
            let batch = self.next_batch(hypothesis, session);
            let answers =
                session.ask_all(&batch.iter().map(|(test, _)| &test.word).collect::<Vec<_>>())?;
            let mut found = None;
            for ((test, predicted), positive) in batch.into_iter().zip(answers).rev() {
                if predicted != positive {
                    if let Some(strikes) =
                        test.family.and_then(|family| self.strikes.get_mut(&family))
                    {
                        *strikes -= 1;
                    }
                    // It stays in the plan, since only one counterexample is returned.
                    found = Some(Counterexample { word: test.word.clone(), positive });
                    self.tests.push_front(Test { family: None, ..test });
                }
            }
            if found.is_some() {
                self.tests.pop_front();
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The next tests that are still worth asking, each with the hypothesis's answer.
    fn next_batch(&mut self, hypothesis: &dyn Hypothesis, session: &Session) -> Vec<(Test, bool)> {
        let mut batch = Vec::new();
        while batch.len() < BATCH
            && let Some(test) = self.tests.pop_front()
        {
            let strikes = test.family.map(|family| self.strikes.entry(family).or_default());
            if strikes.as_ref().is_some_and(|strikes| **strikes >= STRIKES) {
                continue;
            }
            let predicted = hypothesis.accepts(&test.word);
            if test.predicted.is_some_and(|wanted| wanted != predicted) {
                continue;
            }
            if let Some(strikes) = strikes {
                *strikes += 1;
            }
            match session.known(&test.word) {
                Some(answer) if answer == predicted => {}
                // What costs nothing comes first, as it may change the hypothesis.
                Some(_) if batch.is_empty() => return vec![(test, predicted)],
                _ => batch.push((test, predicted)),
            }
        }
        batch
    }
}
