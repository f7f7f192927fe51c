//! Noticing that an oracle contradicts itself, and going on in spite of it.
//!
//! A learner cannot take back what it has built on a wrong answer. So after the first
//! contradiction the work starts afresh, and every answer is then the verdict of a
//! [`SequentialTest`].

use cfg_core::Terminal;

use super::Session;
use super::memory::Digest;
use super::outliers::Outliers;
use super::sequential_test::SequentialTest;
use crate::caveat::Caveat;
use crate::ending::unless_stopped;
use crate::error::Error;
use crate::oracle::{CachePolicy, OracleError};
use crate::word::Word;

/// One query in this many may go to a surprising answer, and this many more at the end.
const AUDIT_SHARE: u64 = 100;
const FINAL_AUDIT: u64 = 24;
/// Starting afresh asks every earlier word at least once more, so it needs the larger part of the
/// budget. This is the most that may have been spent.
const LATEST_RESTART: f64 = 0.4;

/// A session's checks on its oracle, and the voting that follows a failed one.
#[derive(Debug)]
pub(super) struct Reliability {
    /// The count of queries at which to audit next, unless the oracle is trusted.
    pub(super) next_audit: Option<u64>,
    audits: u64,
    /// How many surprising answers have been sought again.
    audited: u64,
    outliers: Outliers,
    /// Whether a contradiction leads to voting, and not to an error.
    is_tolerant: bool,
    pub(super) voting: Option<SequentialTest>,
    /// The input of the first contradiction, and whether the work then started afresh.
    contradiction: Option<(String, bool)>,
}

impl Default for Reliability {
    fn default() -> Self {
        let outliers = Outliers::default();
        Self {
            next_audit: Some(8),
            audits: 0,
            audited: 0,
            outliers,
            is_tolerant: false,
            voting: None,
            contradiction: None,
        }
    }
}

impl Session<'_> {
    /// Does `work`, and does it again by voting if the oracle contradicts itself.
    pub(crate) fn reliably<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.reliability.is_tolerant = true;
        let result =
            work(self).and_then(|value| unless_stopped(self.audit(FINAL_AUDIT)).map(|_| value));
        match result {
            Err(Error::Oracle(OracleError::Inconsistent { input, first })) if !self.is_voting() => {
                self.reliability.voting =
                    Some(SequentialTest::after(std::mem::take(&mut self.memory)));
                self.reliability.contradiction = Some((input.clone(), true));
                (self.ceiling, self.rewriting, self.alphabet) = (u64::MAX, None, None);
                work(self).map_err(|error| match error {
                    // The oracle has not slipped but changed.
                    Error::RejectedSeed { .. } => OracleError::Inconsistent { input, first }.into(),
                    error => error,
                })
            }
            result => result,
        }
    }

    pub(super) fn unreliability(&self) -> Option<Caveat> {
        let (input, restarted) = self.reliability.contradiction.clone()?;
        let errors = self.reliability.voting.as_ref().map_or(0, SequentialTest::errors).max(1);
        Some(Caveat::UnreliableOracle { input, errors, restarted })
    }

    pub(super) fn is_voting(&self) -> bool {
        self.reliability.voting.is_some()
    }

    /// The oracle gave the answer `first` for `word`, and has now given the other.
    pub(super) fn contradicted(&mut self, word: &[Terminal], first: bool) -> Result<(), Error> {
        if self.is_voting() {
            return Ok(());
        }
        self.oracle.distrust()?;
        let (input, limits) = (self.text(word), self.meter.limits());
        let steps = limits.steps.map(|most| self.meter.steps() as f64 / most as f64);
        let time = limits.time.map(|most| self.meter.elapsed().div_duration_f64(most));
        let is_late = steps.into_iter().chain(time).any(|spent| spent > LATEST_RESTART);
        if !(self.reliability.is_tolerant && is_late) {
            return Err(OracleError::Inconsistent { input, first }.into());
        }
        // A grammar that may have a flaw is worth more than the stub that the rest would buy.
        self.reliability.voting = Some(SequentialTest::default());
        self.reliability.contradiction = Some((input, false));
        Ok(())
    }

    /// The verdict on each of `words`, which are distinct.
    pub(super) fn vote(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, Error> {
        let digests: Vec<Digest> = words.iter().map(|word| Digest::of(word)).collect();
        let mut verdicts = vec![false; words.len()];
        let mut open: Vec<usize> = (0..words.len()).collect();
        for round in 0.. {
            if open.is_empty() {
                break;
            }
            let ballot: Vec<&[Terminal]> = open.iter().map(|&index| words[index]).collect();
            let votes = self.query(&ballot, CachePolicy::Bypass)?;
            self.statistics.rechecks += if round > 0 { votes.len() as u64 } else { 0 };
            let voting = self.reliability.voting.get_or_insert_default();
            let mut undecidable = None;
            let mut votes = votes.into_iter();
            open.retain(|&index| {
                let vote = votes.next() == Some(true);
                voting.vote(digests[index], vote);
                undecidable =
                    undecidable.or(voting.is_undecidable(digests[index]).then_some((index, vote)));
                voting.close(digests[index]).inspect(|&verdict| verdicts[index] = verdict).is_none()
            });
            if let Some((index, last)) = undecidable {
                return Err(OracleError::Inconsistent {
                    input: self.text(words[index]),
                    first: !last,
                }
                .into());
            }
        }
        Ok(verdicts)
    }

    pub(super) fn audit_when_due(&mut self) -> Result<(), Error> {
        let queries = self.statistics.queries;
        if self.reliability.next_audit.is_none_or(|due| queries < due) {
            return Ok(());
        }
        self.reliability.next_audit = Some(queries + queries / 2);
        self.audit(0)
    }

    /// Asks again for the most surprising answers, and for a plain one: an oracle that has broken
    /// down since, or that changes its mind on every input, shows there.
    fn audit(&mut self, extra: u64) -> Result<(), Error> {
        let affordable = self.affordable();
        if self.is_voting() || self.reliability.next_audit.is_none() || affordable == 0 {
            return Ok(());
        }
        let Reliability { audits, audited, outliers, .. } = &mut self.reliability;
        let most = (self.statistics.queries / AUDIT_SHARE + extra).saturating_sub(*audited);
        let mut places = outliers.find(&self.memory, most.min(affordable - 1) as usize);
        *audited += places.len() as u64;

        // Accepted and rejected words take turns, though most answers are rejections.
        let wanted = extra > 0 || *audits % 2 == 0;
        *audits += 1;
        let words = &self.memory.words;
        let older = (words.len() / 2..words.len()).chain(0..words.len() / 2);
        let open = older.filter(|place| !words[*place].is_confirmed && !places.contains(place));
        let plain =
            open.clone().find(|&place| words[place].is_accepted == wanted).or(open.clone().next());
        places.extend(plain);

        let chosen: Vec<Word> =
            places.iter().filter_map(|&place| Some(words.get_index(place)?.0.to_vec())).collect();
        self.obtain(&Vec::from_iter(chosen.iter().map(Vec::as_slice)), CachePolicy::Confirmed)
            .map(drop)
    }
}
