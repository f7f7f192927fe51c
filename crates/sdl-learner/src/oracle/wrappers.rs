//! Oracles that add a memory or a count to another.

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::error::OracleError;
use super::membership::{CachePolicy, Membership, Sink, answers, outcomes};
use super::outcome::Outcome;

/// Passes each word on at most once. The answers last as long as it does; for a cache on disk,
/// see [`Stored`](super::Stored).
#[derive(Debug)]
pub struct Cached<M> {
    oracle: M,
    outcomes: IndexMap<Box<[Terminal]>, Outcome, FxBuildHasher>,
}

impl<M: Membership> Cached<M> {
    /// An empty cache in front of `oracle`.
    pub fn new(oracle: M) -> Self {
        Self { oracle, outcomes: IndexMap::default() }
    }

    /// The answer for `word`, if it has been asked.
    pub fn known(&self, word: &[Terminal]) -> Option<bool> {
        self.outcomes.get(word).map(Outcome::is_accepted)
    }

    /// Every answer, oldest first.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = (&[Terminal], bool)> {
        self.outcomes.iter().map(|(word, outcome)| (&**word, outcome.is_accepted()))
    }
}

impl<M: Membership> Membership for Cached<M> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        if policy != CachePolicy::Any {
            return self.oracle.consult(words, policy, sink);
        }
        let new = words.iter().copied().filter(|&word| !self.outcomes.contains_key(word));
        let new = Vec::from_iter(new.collect::<IndexSet<_, FxBuildHasher>>());
        if !new.is_empty() {
            let outcomes = outcomes(&mut self.oracle, &new, policy)?;
            self.outcomes.extend(new.into_iter().map(Box::from).zip(outcomes));
        }
        words
            .iter()
            .enumerate()
            .for_each(|(index, &word)| sink(index, self.outcomes[word].clone()));
        Ok(())
    }

    fn distrust(&mut self) -> Result<(), OracleError> {
        self.outcomes.clear();
        self.oracle.distrust()
    }
}

/// Counts the words that reach an oracle.
#[derive(Debug)]
pub struct Counted<M> {
    oracle: M,
    count: u64,
}

impl<M: Membership> Counted<M> {
    /// A count of zero in front of `oracle`.
    pub fn new(oracle: M) -> Self {
        Self { oracle, count: 0 }
    }

    /// How many words have been passed on.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl<M: Membership> Membership for Counted<M> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        self.count += words.len() as u64;
        self.oracle.consult(words, policy, sink)
    }

    fn distrust(&mut self) -> Result<(), OracleError> {
        self.oracle.distrust()
    }
}
