//! Asks the NLI system for a clash on an open branch: lazily, in batches, and nothing twice.

use cfg_core::run::{Interrupt, Meter};
use indexmap::IndexSet;
use model_theory::sentence::{Entry, Ground, Relation};
use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Doubt, candidates};
use super::search::Branch;
use super::store::{Clash, Store};
use crate::answer::Statistics;
use crate::closure::{Closure, Question};
use crate::language::Language;
use crate::nli::{Nli, NliError, Table, judge_all};
use crate::proof::Evidence;

/// The steps that one pair costs when it is put to the NLI system.
const STEPS_PER_PAIR: u64 = 20;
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

pub(super) struct Inquiry<'a, N> {
    nli: &'a N,
    closure: Closure,
    cache: Table,
    tried: FxHashSet<Candidate>,
    pub(super) statistics: Statistics,
}

impl<'a, N: Nli> Inquiry<'a, N> {
    pub(super) fn new(nli: &'a N, closure: Closure) -> Self {
        let (cache, tried, statistics) = Default::default();
        Self { nli, closure, cache, tried, statistics }
    }

    /// Starts on another tableau. The answers stay in the cache, but are weighed afresh: what
    /// sufficed against the hypothesis may not suffice between premises.
    pub(super) fn reset<L: Language>(&mut self, store: &mut Store<'_, L>) {
        self.tried.clear();
        store.forget_judgements();
    }

    /// Whether a clash was found on `branch` and added to the store.
    pub(super) fn find_clash<L: Language>(
        &mut self,
        store: &mut Store<'_, L>,
        branch: &Branch,
        hypothesis: usize,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let mut untried = candidates(store, branch, hypothesis, self.closure, meter)?;
        untried.retain(|candidate| !self.tried.contains(candidate));
        let (mut rest, mut size) = (&untried[..], BATCH_SIZES.0);
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(size.min(rest.len()));
            let clashes = self.test(store, batch, meter)?;
            self.tried.extend(batch);
            if !clashes.is_empty() {
                clashes.into_iter().for_each(|clash| store.learn(clash));
                return Ok(true);
            }
            size = BATCH_SIZES.1.min(2 * size);
        }
        Ok(false)
    }

    /// The candidates that clash. Each is asked its next question only if it passed the last.
    fn test<L: Language>(
        &mut self,
        store: &Store<'_, L>,
        batch: &[Candidate],
        meter: &mut Meter,
    ) -> Result<Vec<Clash>, Halt> {
        let mut trials: Vec<_> =
            batch.iter().map(|&pair| (pair, self.questions(store, pair))).collect();
        let rounds = trials.iter().map(|(_, questions)| questions.len()).max().unwrap_or(0);
        for round in 0..rounds {
            self.ask(trials.iter().filter_map(|(_, questions)| questions.get(round)), meter)?;
            trials.retain(|(candidate, questions)| {
                let passes =
                    |evidence: Evidence| evidence.probability >= candidate.doubt.threshold();
                questions
                    .get(round)
                    .is_none_or(|question| self.evidence(question).is_some_and(passes))
            });
        }
        Ok(trials.into_iter().filter_map(|(candidate, _)| self.clash(store, candidate)).collect())
    }

    /// The policy's questions, and under doubt some more.
    fn questions<L: Language>(&self, store: &Store<'_, L>, candidate: Candidate) -> Vec<Question> {
        let ([first, second], language) =
            (candidate.entries.map(|id| store.entry(id)), store.language());
        // A system that does not see a negation says that it entails the sentence itself.
        let sees_negation = |entry: &Entry| Question {
            premise: entry.sentence.clone(),
            hypothesis: language.negate(&entry.sentence),
            relation: Relation::Contradiction,
        };
        let strictly = |first, second| Closure::Strict.questions(first, second, language);
        match Ground::for_signs(first.sign, second.sign) {
            Ground::Contradiction if candidate.doubt != Doubt::None => {
                [strictly(first, second), strictly(second, first)].concat()
            }
            Ground::Exhaustion => {
                [strictly(first, second), vec![sees_negation(first), sees_negation(second)]]
                    .concat()
            }
            _ => self.closure.questions(first, second, language),
        }
    }

    /// The clash, with the evidence that the policy demands.
    fn clash<L: Language>(&self, store: &Store<'_, L>, candidate: Candidate) -> Option<Clash> {
        let [first, second] = candidate.entries.map(|id| store.entry(id));
        let questions = self.closure.questions(first, second, store.language());
        let evidence =
            questions.iter().map(|question| self.evidence(question)).collect::<Option<_>>()?;
        let ground = Ground::for_signs(first.sign, second.sign);
        Some(Clash { entries: candidate.entries, ground, evidence })
    }

    /// Brings the answers to `questions` into the cache.
    fn ask<'q>(
        &mut self,
        questions: impl Iterator<Item = &'q Question>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let pairs = questions.map(|question| (&*question.premise, &*question.hypothesis));
        let new =
            pairs.filter(|(premise, hypothesis)| self.cache.get(premise, hypothesis).is_none());
        let new = Vec::from_iter(new.collect::<IndexSet<_>>());
        meter.spend(STEPS_PER_PAIR * new.len() as u64)?;
        let judgements = judge_all(self.nli, &new).map_err(Halt::Failed)?;
        for (&(premise, hypothesis), judgement) in new.iter().zip(judgements) {
            self.cache.insert(premise, hypothesis, judgement);
        }
        self.statistics.pairs += new.len() as u64;
        self.statistics.batches += u64::from(!new.is_empty());
        meter.report("proving", self.statistics.pairs as usize);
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
