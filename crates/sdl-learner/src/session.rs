//! One run's dealings with its oracle: the cache, the budget and the counts.

use cfg_core::Terminal;
use cfg_core::run::Meter;

use crate::oracle::Cached;
use crate::{Error, Membership};

/// The most words in one batch, so that a run notices its limits and shows its progress.
const BATCH: usize = 256;

/// What a run has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Membership queries that reached the oracle, those of equivalence testing included.
    pub queries: u64,
    /// Membership queries that the cache answered.
    pub cache_hits: u64,
    /// Equivalence queries.
    pub rounds: u64,
}

/// The oracle as learners and teachers see it. Each new word costs one step of the meter.
pub struct Session<'a> {
    oracle: Cached<&'a mut dyn Membership>,
    meter: Meter,
    pub(crate) statistics: Statistics,
    phase: &'static str,
    size: usize,
}

impl<'a> Session<'a> {
    /// A session with an empty cache.
    pub fn new(oracle: &'a mut dyn Membership, meter: Meter) -> Self {
        Self {
            oracle: Cached::new(oracle),
            meter,
            statistics: Statistics::default(),
            phase: "learning",
            size: 0,
        }
    }

    /// Whether `word` is in the language.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    pub fn ask(&mut self, word: &[Terminal]) -> Result<bool, Error> {
        if let Some(answer) = self.known(word) {
            self.statistics.cache_hits += 1;
            return Ok(answer);
        }
        Ok(self.ask_all(&[word])?[0])
    }

    /// Whether each of `words` is in the language. The oracle may work on them side by side.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    pub fn ask_all(&mut self, words: &[impl AsRef<[Terminal]>]) -> Result<Vec<bool>, Error> {
        let words: Vec<&[Terminal]> = words.iter().map(AsRef::as_ref).collect();
        let mut answers = Vec::with_capacity(words.len());
        for batch in words.chunks(BATCH) {
            let new = self.oracle.unknown(batch).len() as u64;
            self.meter.spend(new)?;
            answers.extend(self.oracle.ask(batch)?);
            self.statistics.queries += new;
            self.statistics.cache_hits += batch.len() as u64 - new;
            self.meter.report(self.phase, self.size);
        }
        Ok(answers)
    }

    /// The answer for `word`, if it costs nothing.
    pub fn known(&self, word: &[Terminal]) -> Option<bool> {
        self.oracle.known(word)
    }

    /// Every answer so far, oldest first.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = (&[Terminal], bool)> {
        self.oracle.answers()
    }

    /// Sets what progress reports say: the work at hand, and the nonterminals so far.
    pub fn announce(&mut self, phase: &'static str, size: usize) {
        (self.phase, self.size) = (phase, size);
    }

    /// The run's limits and clock.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// What the run has cost so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}
