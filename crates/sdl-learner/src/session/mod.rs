//! One run's dealings with its oracle: the cache, the budget and the counts.

mod budget;
mod memory;
mod outliers;
mod reliability;
mod sequential_test;

use std::borrow::Cow;
use std::time::Instant;

use cfg_core::run::{Interrupt, Meter};
use cfg_core::{RangeSet, Terminal, Terminals};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use self::budget::Budgeted;
use self::memory::{Answer, Memory};
use self::reliability::Reliability;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::oracle::{CachePolicy, Crash, Incidents, Membership, Outcome, outcomes};
use crate::statistics::Statistics;
use crate::trace::Event;
use crate::word::{END, to_text};

/// The most words in one batch, so that a run notices its limits and shows its progress.
const BATCH: usize = 256;

type Rewriting = Box<dyn Fn(&[Terminal]) -> Vec<Terminal>>;
type Observer<'a> = Box<dyn FnMut(&Event) + 'a>;

/// The oracle as learners and teachers see it. Each new word costs one step of the meter.
///
/// Each time the queries have grown by half, the most surprising answers are sought again, up to
/// one in a hundred. An oracle that then contradicts itself fails the query with
/// [`OracleError::Inconsistent`](crate::OracleError::Inconsistent).
pub struct Session<'a> {
    oracle: &'a mut dyn Membership,
    memory: Memory,
    reliability: Reliability,
    incidents: Incidents,
    meter: Meter,
    pub(crate) statistics: Statistics,
    phase: &'static str,
    size: usize,
    terminals: Terminals,
    observer: Option<Observer<'a>>,
    /// A count of queries, below the run's limit, that the work at hand must stay within.
    ceiling: u64,
    /// What is done to each word on its way to the cache and the oracle.
    pub(crate) rewriting: Option<Rewriting>,
    /// A word with any other letter is rejected without a query.
    pub(crate) alphabet: Option<RangeSet>,
}

impl<'a> Session<'a> {
    /// A session with an empty cache.
    pub fn new(oracle: &'a mut dyn Membership, meter: Meter) -> Self {
        Self {
            oracle,
            memory: Memory::default(),
            reliability: Reliability::default(),
            incidents: Incidents::default(),
            meter,
            statistics: Statistics::default(),
            phase: "learning",
            size: 0,
            terminals: Terminals::default(),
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
        self.reliability.next_audit = None;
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
        self.ask_in_batches(words, CachePolicy::Any)
    }

    /// Like [`ask_all`](Self::ask_all), but every distinct word of a batch reaches the oracle's
    /// source, past any cache. That is how a grammar is measured.
    ///
    /// # Errors
    /// If the oracle fails or changes an answer, or the session must stop.
    pub fn ask_fresh(&mut self, words: &[impl AsRef<[Terminal]>]) -> Result<Vec<bool>, Error> {
        self.ask_in_batches(words, CachePolicy::Bypass)
    }

    /// Like [`ask`](Self::ask), but the oracle must give its answer twice. It is worth that for
    /// an answer that shapes the grammar, such as a counterexample or a hole in a class.
    ///
    /// # Errors
    /// If the oracle fails or changes its answer, or the session must stop.
    pub fn confirm(&mut self, word: &[Terminal]) -> Result<bool, Error> {
        if self.reliability.next_audit.is_none() {
            return self.ask(word);
        }
        if self.known(word).is_none() {
            self.ask(word)?;
        }
        Ok(self.ask_in_batches(&[word], CachePolicy::Confirmed)?[0])
    }

    fn ask_in_batches(
        &mut self,
        words: &[impl AsRef<[Terminal]>],
        policy: CachePolicy,
    ) -> Result<Vec<bool>, Error> {
        let mut answers = Vec::with_capacity(words.len());
        while answers.len() < words.len() {
            // What is affordable is asked, or a caller that tries again would never get further.
            let size = self.affordable().clamp(1, BATCH as u64) as usize;
            let batch = &words[answers.len()..words.len().min(answers.len() + size)];
            let queries: Vec<_> = batch.iter().map(|word| self.rewrite(word.as_ref())).collect();
            let (mut new, mut places) =
                (IndexSet::<&[Terminal], FxBuildHasher>::default(), Vec::new());
            for query in &queries {
                let known = query.as_ref().map_or(Some(false), |query| self.recall(query, policy));
                if let (None, Some(query)) = (known, query) {
                    let (place, is_new) = new.insert_full(query);
                    self.statistics.cache_hits += u64::from(!is_new);
                    places.push((answers.len(), place));
                }
                answers.push(known == Some(true));
            }
            let obtained = self.obtain(&Vec::from_iter(new), policy)?;
            places.into_iter().for_each(|(index, place)| answers[index] = obtained[place]);
            self.audit_when_due()?;
            self.meter.report(self.phase, self.size);
        }
        Ok(answers)
    }

    /// The remembered answer for `word`, if it will do.
    fn recall(&mut self, word: &[Terminal], policy: CachePolicy) -> Option<bool> {
        let known = self.memory.get(word).filter(|known| match policy {
            CachePolicy::Any => true,
            CachePolicy::Confirmed => known.is_confirmed,
            CachePolicy::Bypass => false,
        });
        let answer = known?.is_accepted;
        self.statistics.cache_hits += 1;
        self.emit(|| Event::Membership { word: word.into(), answer, cached: true });
        Some(answer)
    }

    /// Gets and remembers the answers for distinct `words`. The first answer for a word stands,
    /// so that the learners always see one language.
    fn obtain(&mut self, words: &[&[Terminal]], policy: CachePolicy) -> Result<Vec<bool>, Error> {
        debug_assert_eq!(IndexSet::<_, FxBuildHasher>::from_iter(words).len(), words.len());
        let is_voting = self.is_voting();
        let mut answers = if is_voting { self.vote(words)? } else { self.query(words, policy)? };
        for (&word, answer) in words.iter().zip(&mut answers) {
            let first = (policy != CachePolicy::Any).then(|| self.memory.get(word)).flatten();
            if let Some(Answer { is_accepted, .. }) = first {
                self.statistics.rechecks += 1;
                if std::mem::replace(answer, is_accepted) != is_accepted {
                    self.contradicted(word, is_accepted)?;
                }
            }
            self.memory.insert(
                word,
                Answer { is_accepted: *answer, is_confirmed: is_voting || first.is_some() },
            );
        }
        Ok(answers)
    }

    /// Puts `words` to the oracle. Every query is paid for here.
    fn query(&mut self, words: &[&[Terminal]], policy: CachePolicy) -> Result<Vec<bool>, Error> {
        let count = words.len() as u64;
        if count > 0 && self.meter.steps() + count > self.ceiling {
            return Err(Interrupt::Steps(self.ceiling).into());
        }
        self.meter.spend(count)?;
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let began = Instant::now();
        let outcomes = outcomes(self.oracle, words, policy);
        self.statistics.oracle_time += began.elapsed();
        let outcomes = outcomes?;
        self.statistics.queries += count;
        for (&word, outcome) in words.iter().zip(&outcomes) {
            self.incidents.record(outcome, word.len(), || self.terminals.join_bytes(word));
            let answer = outcome.is_accepted();
            self.emit(|| Event::Membership { word: word.into(), answer, cached: false });
        }
        Ok(outcomes.iter().map(Outcome::is_accepted).collect())
    }

    /// How many more queries the work at hand may make.
    fn affordable(&self) -> u64 {
        let most = self.meter.limits().steps.unwrap_or(u64::MAX).min(self.ceiling);
        most.saturating_sub(self.meter.steps())
    }

    /// The answer for `word`, if it costs nothing.
    pub fn known(&self, word: &[Terminal]) -> Option<bool> {
        self.rewrite(word).map_or(Some(false), |query| Some(self.memory.get(&query)?.is_accepted))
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

    /// Every answer so far for a word of up to 4,096 letters, oldest first.
    pub fn answers(&self) -> impl ExactSizeIterator<Item = (&[Terminal], bool)> {
        self.memory.words.iter().map(|(word, answer)| (&**word, answer.is_accepted))
    }

    /// Does `work` on words that `spell` turns into the oracle's letters. A word that it cannot
    /// spell is rejected without a query.
    pub(crate) fn with_spelling<T>(
        &mut self,
        spell: impl Fn(&[Terminal]) -> Option<Vec<Terminal>> + 'static,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let rewriting =
            self.rewriting.replace(Box::new(move |word| spell(word).unwrap_or_else(|| vec![END])));
        let alphabet = self.alphabet.replace(RangeSet::from_ranges([0..=END - 1]));
        let result = work(self);
        (self.rewriting, self.alphabet) = (rewriting, alphabet);
        result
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
        let learner_time = self.meter.elapsed().saturating_sub(self.statistics.oracle_time);
        Statistics { learner_time, ..self.statistics }
    }

    /// Does `search` for a faulty rule, and counts it and its queries.
    pub(crate) fn diagnosing<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.meter.steps();
        let found = search(self);
        self.statistics.diagnoses += 1;
        self.statistics.diagnosis_queries += self.meter.steps() - before;
        found
    }

    /// The inputs on which the oracle has crashed. They count as rejected.
    pub fn crashes(&self) -> impl ExactSizeIterator<Item = &Crash> + Clone {
        self.incidents.crashes().into_iter()
    }

    /// The caveats about the oracle's own behaviour.
    pub(crate) fn caveats(&self) -> Vec<Caveat> {
        let text = |input: &[u8]| self.text(&self.terminals.split_bytes(input).unwrap_or_default());
        let shortest = self.crashes().min_by_key(|crash| (crash.input.len(), &crash.input));
        let crashes = shortest.map(|crash| Caveat::Crashes {
            count: self.crashes().len(),
            input: text(&crash.input),
            cause: crash.cause.clone(),
        });
        let statuses = self.incidents.unusual_statuses().into_iter().map(|odd| {
            Caveat::UnusualStatus { status: odd.status, count: odd.count, input: text(&odd.input) }
        });
        crashes.into_iter().chain(statuses).chain(self.unreliability()).collect()
    }

    /// Tells the observer, if there is one. Only then is the event made.
    pub fn emit(&mut self, event: impl FnOnce() -> Event) {
        if let Some(observer) = &mut self.observer {
            observer(&event());
        }
    }

    /// A word as text.
    pub(crate) fn text(&self, word: &[Terminal]) -> String {
        to_text(word, &self.terminals)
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
