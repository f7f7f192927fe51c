//! One run's dealings with its oracle: the cache, the budget and the counts.

use std::borrow::Cow;

use cfg_core::run::{Interrupt, Meter};
use cfg_core::{RangeSet, Terminal, Terminals};

use crate::oracle::Cached;
use crate::statistics::Statistics;
use crate::word::spell;
use crate::{Error, Event, Membership, OracleError};

/// The most words in one batch, so that a run notices its limits and shows its progress.
const BATCH: usize = 256;

type Rewriting = Box<dyn Fn(&[Terminal]) -> Vec<Terminal>>;
type Observer<'a> = Box<dyn FnMut(&Event) + 'a>;

/// The oracle as learners and teachers see it. Each new word costs one step of the meter.
///
/// Each time the queries have grown by half, one earlier word is asked again, so that an oracle
/// that answers at random or changes its mind ends the run with [`OracleError::Inconsistent`].
pub struct Session<'a> {
    oracle: Cached<&'a mut dyn Membership>,
    meter: Meter,
    pub(crate) statistics: Statistics,
    phase: &'static str,
    size: usize,
    terminals: Terminals,
    /// The count of queries at which to recheck next, unless the oracle is trusted.
    next_recheck: Option<u64>,
    observer: Option<Observer<'a>>,
    /// A count of queries, below the run's limit, that the work at hand must stay within.
    pub(crate) ceiling: u64,
    /// What is done to each word on its way to the cache and the oracle.
    pub(crate) rewriting: Option<Rewriting>,
    /// A word with any other letter is rejected without a query.
    pub(crate) alphabet: Option<RangeSet>,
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
            terminals: Terminals::default(),
            next_recheck: Some(8),
            observer: None,
            ceiling: u64::MAX,
            rewriting: None,
            alphabet: None,
        }
    }

    /// Sets how words are spelled in errors. The default suits characters and bytes.
    #[must_use]
    pub fn with_terminals(mut self, terminals: Terminals) -> Self {
        self.terminals = terminals;
        self
    }

    /// Never asks a word twice. For an oracle that cannot be inconsistent, such as a grammar.
    #[must_use]
    pub fn trusting(mut self) -> Self {
        self.next_recheck = None;
        self
    }

    /// Calls `observer` on every query, verdict and diagnosis.
    #[must_use]
    pub fn on_event(mut self, observer: impl FnMut(&Event) + 'a) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    /// Whether `word` is in the language.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    pub fn ask(&mut self, word: &[Terminal]) -> Result<bool, Error> {
        if let Some(answer) = self.known(word) {
            self.statistics.cache_hits += 1;
            self.emit(|| Event::Membership { word: word.into(), answer, cached: true });
            return Ok(answer);
        }
        Ok(self.ask_all(&[word])?[0])
    }

    /// Whether each of `words` is in the language. The oracle may work on them side by side.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    pub fn ask_all(&mut self, words: &[impl AsRef<[Terminal]>]) -> Result<Vec<bool>, Error> {
        let queries: Vec<_> = words.iter().map(|word| self.rewrite(word.as_ref())).collect();
        let asked: Vec<&[Terminal]> = queries.iter().flatten().map(AsRef::as_ref).collect();
        let mut answers = self.ask_verbatim(&asked)?.into_iter();
        Ok(queries.iter().map(|query| query.is_some() && answers.next() == Some(true)).collect())
    }

    fn ask_verbatim(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, Error> {
        let mut answers = Vec::with_capacity(words.len());
        while answers.len() < words.len() {
            // What is affordable is asked, or a caller that tries again would never get further.
            let most = self.meter.limits().steps.unwrap_or(u64::MAX).min(self.ceiling);
            let size = most.saturating_sub(self.meter.steps()).clamp(1, BATCH as u64) as usize;
            let batch = &words[answers.len()..words.len().min(answers.len() + size)];
            let unknown = self.oracle.unknown(batch);
            let new = unknown.len() as u64;
            if new > 0 && self.meter.steps() + new > self.ceiling {
                return Err(Interrupt::Steps(self.ceiling).into());
            }
            self.meter.spend(new)?;
            answers.extend(self.oracle.ask(batch)?);
            self.statistics.queries += new;
            self.statistics.cache_hits += batch.len() as u64 - new;
            let mut unknown = unknown.into_iter().peekable();
            for (&word, &answer) in batch.iter().zip(&answers[answers.len() - batch.len()..]) {
                let cached = unknown.next_if_eq(&word).is_none();
                self.emit(|| Event::Membership { word: word.into(), answer, cached });
            }
            self.recheck_when_due()?;
            self.meter.report(self.phase, self.size);
        }
        Ok(answers)
    }

    /// Like [`ask`](Self::ask), but a known answer is put to the oracle again. It is worth that
    /// for a counterexample, which is how a wrong answer usually shows.
    ///
    /// # Errors
    /// If the oracle fails or changes its answer, or the session must stop.
    pub fn confirm(&mut self, word: &[Terminal]) -> Result<bool, Error> {
        let (Some(first), Some(query), Some(_)) =
            (self.known(word), self.rewrite(word), self.next_recheck)
        else {
            return self.ask(word);
        };
        self.meter.spend(1)?;
        let answer = self.oracle.ask_again(&query)?;
        self.statistics.queries += 1;
        self.statistics.rechecks += 1;
        self.emit(|| Event::Membership { word: word.into(), answer, cached: false });
        if answer != first {
            return Err(OracleError::Inconsistent { input: self.spell(word), first }.into());
        }
        Ok(answer)
    }

    /// Takes accepted and rejected words in turn, though most answers are rejections.
    fn recheck_when_due(&mut self) -> Result<(), Error> {
        let Statistics { queries, rechecks, .. } = self.statistics;
        let is_affordable = self.meter.limits().steps.is_none_or(|most| self.meter.steps() < most);
        if !is_affordable || self.next_recheck.is_none_or(|due| queries < due) {
            return Ok(());
        }
        self.next_recheck = Some(queries + queries / 2);
        let mut older = self.answers().skip(self.answers().len() / 2).chain(self.answers());
        let word = older.find(|&(_, answer)| answer == rechecks.is_multiple_of(2));
        let word = word.or_else(|| self.answers().next()).map(|(word, _)| word.to_vec());
        drop(older);
        word.map_or(Ok(()), |word| self.confirm(&word).map(drop))
    }

    /// The answer for `word`, if it costs nothing.
    pub fn known(&self, word: &[Terminal]) -> Option<bool> {
        self.rewrite(word).map_or(Some(false), |query| self.oracle.known(&query))
    }

    /// What the oracle is asked for `word`, unless it is no word over the alphabet.
    fn rewrite<'w>(&self, word: &'w [Terminal]) -> Option<Cow<'w, [Terminal]>> {
        let query: Cow<_> =
            self.rewriting.as_ref().map_or(word.into(), |rewrite| rewrite(word).into());
        self.alphabet
            .as_ref()
            .is_none_or(|all| query.iter().all(|&letter| all.contains(letter)))
            .then_some(query)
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

    /// Tells the observer, if there is one. Only then is the event made.
    pub fn emit(&mut self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &mut self.observer {
            observer(&event());
        }
    }

    /// A word as text.
    pub(crate) fn spell(&self, word: &[Terminal]) -> String {
        spell(word, &self.terminals)
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    /// Charges queries other than those of membership.
    pub(crate) fn spend(&mut self, steps: u64) -> Result<(), Error> {
        self.meter.spend(steps)?;
        self.meter.report(self.phase, self.size);
        Ok(())
    }
}
