//! Oracles that add a cache or a count to another.

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::error::OracleError;
use super::membership::Membership;

/// Passes each word on at most once.
#[derive(Debug)]
pub struct Cached<M> {
    oracle: M,
    answers: IndexMap<Box<[Terminal]>, bool, FxBuildHasher>,
}

impl<M: Membership> Cached<M> {
    /// An empty cache in front of `oracle`.
    pub fn new(oracle: M) -> Self {
        Self { oracle, answers: IndexMap::default() }
    }

    /// The answer for `word`, if it has been asked.
    pub fn known(&self, word: &[Terminal]) -> Option<bool> {
        self.answers.get(word).copied()
    }

    /// Every answer, oldest first.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = (&[Terminal], bool)> {
        self.answers.iter().map(|(word, &answer)| (&**word, answer))
    }

    /// Those of `words` that have not been asked, without repeats.
    pub(crate) fn unknown<'w>(&self, words: &[&'w [Terminal]]) -> Vec<&'w [Terminal]> {
        let new = words.iter().copied().filter(|&word| !self.answers.contains_key(word));
        new.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }
}

impl<M: Membership> Membership for Cached<M> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        let new = self.unknown(words);
        if !new.is_empty() {
            let answers = self.oracle.ask(&new)?;
            if answers.len() != new.len() {
                return Err(OracleError::Miscount { questions: new.len(), answers: answers.len() });
            }
            self.answers.extend(new.into_iter().map(Box::from).zip(answers));
        }
        Ok(words.iter().map(|&word| self.answers[word]).collect())
    }

    fn ask_again(&mut self, word: &[Terminal]) -> Result<bool, OracleError> {
        self.oracle.ask_again(word)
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
        self.count += words.len() as u64;
        self.oracle.ask(words)
    }

    fn ask_again(&mut self, word: &[Terminal]) -> Result<bool, OracleError> {
        self.count += 1;
        self.oracle.ask_again(word)
    }
}
