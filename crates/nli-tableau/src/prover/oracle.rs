//! Asks the NLI system for a clash on an open branch: lazily, in batches, and nothing twice.

use cfg_core::run::Interrupt;
use indexmap::IndexSet;

use super::budget::{Budget, STEPS_PER_PAIR};
use super::graph::Clash;
use super::ids::EntryId;
use crate::answer::Statistics;
use crate::nli::{Nli, NliError, Question, Table, judge_all};
use crate::proof::Evidence;

/// Batches grow between these sizes, since the first few candidates usually hold the clash.
const BATCH_SIZES: (usize, usize) = (4, 64);

/// Why a search ended without a tableau.
pub(super) enum Halt {
    Interrupted(Interrupt),
    Failed(NliError),
}

impl From<Interrupt> for Halt {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupted(interrupt)
    }
}

/// Two entries that may clash, and what it takes to believe so.
pub(super) struct Candidate {
    pub(super) entries: [EntryId; 2],
    /// What the policy demands. The answers are the proof's evidence.
    pub(super) questions: Vec<Question>,
    /// What is asked first, to catch the system out where a clash is unlikely.
    pub(super) checks: Vec<Question>,
    /// The least probability of every answer.
    pub(super) threshold: f32,
}

impl Candidate {
    /// The question that it is asked in a round, if it has that many.
    fn round(&self, round: usize) -> Option<&Question> {
        self.checks.iter().chain(&self.questions).nth(round)
    }
}

pub(super) struct Oracle<'a, N> {
    nli: &'a N,
    cache: Table,
    pub(super) statistics: Statistics,
}

impl<'a, N: Nli> Oracle<'a, N> {
    pub(super) fn new(nli: &'a N) -> Self {
        Self { nli, cache: Table::new(), statistics: Statistics::default() }
    }

    /// The clashes in the first batch of `candidates` that has any.
    pub(super) fn clashes(
        &mut self,
        mut candidates: impl Iterator<Item = Candidate>,
        budget: &mut Budget,
    ) -> Result<Vec<Clash>, Halt> {
        let mut size = BATCH_SIZES.0;
        loop {
            let batch: Vec<Candidate> = candidates.by_ref().take(size).collect();
            let is_last = batch.len() < size;
            let clashes = self.test(batch, budget)?;
            if is_last || !clashes.is_empty() {
                return Ok(clashes);
            }
            size = BATCH_SIZES.1.min(2 * size);
        }
    }

    /// The candidates that clash. Each is asked its next question only if it passed the last.
    fn test(&mut self, mut batch: Vec<Candidate>, budget: &mut Budget) -> Result<Vec<Clash>, Halt> {
        budget.tick(batch.len())?;
        let mut round = 0;
        while batch.iter().any(|candidate| candidate.round(round).is_some()) {
            self.ask(batch.iter().filter_map(|candidate| candidate.round(round)), budget)?;
            batch.retain(|candidate| {
                let passes = |evidence: Evidence| evidence.probability >= candidate.threshold;
                candidate
                    .round(round)
                    .is_none_or(|question| self.evidence(question).is_some_and(passes))
            });
            round += 1;
        }
        let clash = |Candidate { entries, questions, .. }| {
            let evidence = questions.iter().map(|question| self.evidence(question));
            Some(Clash { entries, evidence: evidence.collect::<Option<_>>()? })
        };
        Ok(batch.into_iter().filter_map(clash).collect())
    }

    /// Brings the answers to `questions` into the cache.
    fn ask<'q>(
        &mut self,
        questions: impl Iterator<Item = &'q Question>,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let pairs = questions.map(|question| (&*question.premise, &*question.hypothesis));
        let new =
            pairs.filter(|(premise, hypothesis)| self.cache.get(premise, hypothesis).is_none());
        let new = Vec::from_iter(new.collect::<IndexSet<_>>());
        budget.spend(STEPS_PER_PAIR * new.len() as u64)?;
        let judgements = judge_all(self.nli, &new).map_err(Halt::Failed)?;
        for (&(premise, hypothesis), judgement) in new.iter().zip(judgements) {
            self.cache.insert(premise, hypothesis, judgement);
        }
        self.statistics.pairs += new.len() as u64;
        self.statistics.batches += u64::from(!new.is_empty());
        budget.meter.report("proving", self.statistics.pairs as usize);
        Ok(())
    }

    /// The cached answer, if it is the one that `question` needs.
    fn evidence(&self, question: &Question) -> Option<Evidence> {
        let judgement = self.cache.get(&question.premise, &question.hypothesis)?;
        let probability = judgement.probability(question.relation);
        (judgement.relation() == question.relation)
            .then(|| Evidence { question: question.clone(), probability })
    }
}
