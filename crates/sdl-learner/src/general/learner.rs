//! The general learner's state, and what it does with a counterexample.

use std::cell::RefCell;

use cfg_core::{Grammar, RangeSet, Terminal, TerminalKind, Terminals, Tokenizer};
use indexmap::{IndexMap, IndexSet};
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use super::binding::Binding;
use super::chart::Chart;
use super::conditions::Conditions;
use super::derivation::{Derivation, SlotChoice};
use super::ngrams::NGrams;
use super::novelty::Novelty;
use super::rules::SlotGrammar;
use super::seed_contexts::SeedContexts;
use super::vocabulary::Vocabulary;
use crate::error::Error;
use crate::good_turing::coverage;
use crate::protocol::{Hypothesis, Learner};
use crate::session::Session;
use crate::verdict::Counterexample;
use crate::word::Word;

/// After this many repairs for one word were retracted, it gets a rule at the start.
const MOST_REPAIRS: u32 = 4;

/// A new choice is tried in this many random sentences, and in as many again after each fault.
const TRIALS: usize = 24;
const MOST_TRIAL_ROUNDS: usize = 8;

/// The search finds most rules that have up to this many literals, unless one is a soft keyword.
const GUESSED_LITERALS: usize = 1;

/// How many rules are made between two prunings.
const PRUNING_INTERVAL: usize = 10;

/// Learns any context-free language from counterexamples. See the [module](super).
pub(crate) struct GeneralLearner {
    pub(super) rules: SlotGrammar,
    pub(super) chart: RefCell<Chart>,
    pub(super) seeds: IndexSet<Word>,
    pub(super) grams: NGrams,
    pub(super) seed_contexts: SeedContexts,
    /// By rule.
    pub(super) bindings: Vec<Binding>,
    /// Words that the oracle accepted along the way, and that the rules may not derive.
    pub(super) pending: Vec<Word>,
    pub(super) rng: ChaCha8Rng,
    /// The minimal counterexamples so far, each with the number of repairs that were made for it.
    pub(super) counterexamples: IndexMap<Word, u32>,
    /// The number of rules when they were last pruned.
    pruned: usize,
    /// Whether the rules are those of a given grammar, which change only where they must.
    pub(super) is_revising: bool,
    /// Whether a fault may yet be put down to a far ancestor.
    pub(super) seeks_barriers: bool,
}

/// All that a repair changes.
pub(super) struct Snapshot {
    rules: SlotGrammar,
    bindings: Vec<Binding>,
    pending: Vec<Word>,
}

impl Snapshot {
    pub(super) fn lacks(&self, SlotChoice { slot, member }: SlotChoice) -> bool {
        slot.index() >= self.rules.slot_ids().len() || !self.rules[slot].takes(member)
    }
}

impl GeneralLearner {
    /// A learner of the empty language, which takes the n-grams of `seeds` as familiar.
    pub(crate) fn new(vocabulary: Vocabulary, seeds: &[Word], random_seed: u64) -> Self {
        let mut grams = NGrams::new(&vocabulary);
        seeds.iter().for_each(|seed| grams.add(seed));
        Self {
            seed_contexts: SeedContexts::new(&vocabulary, seeds),
            bindings: Vec::new(),
            rules: SlotGrammar::new(vocabulary),
            chart: RefCell::default(),
            seeds: seeds.iter().cloned().collect(),
            grams,
            pending: Vec::new(),
            rng: ChaCha8Rng::seed_from_u64(random_seed),
            counterexamples: IndexMap::new(),
            pruned: 0,
            is_revising: false,
            seeks_barriers: true,
        }
    }

    /// The pending words, shortest first, which leaves none.
    pub(super) fn take_pending(&mut self) -> Vec<Word> {
        let mut pending = IndexSet::<Word>::from_iter(std::mem::take(&mut self.pending));
        pending.sort_by_key(Vec::len);
        pending.into_iter().collect()
    }

    pub(crate) fn derives(&self, word: &[Terminal]) -> bool {
        self.chart.borrow_mut().parse(&self.rules, word)
    }

    pub(super) fn derivation(&self, word: &[Terminal]) -> Option<Derivation> {
        Derivation::parse(&self.rules, &mut self.chart.borrow_mut(), word)
    }

    /// The estimated share of valid inputs that need nothing which the seeds fail to show.
    pub(crate) fn coverage(&self) -> f64 {
        coverage(self.seeds.iter().map(|seed| self.unguessable_parts(seed)))
    }

    /// The rules in the derivation of `seed` that no search is likely to find unless a seed shows
    /// them, or `None` if there is no derivation.
    fn unguessable_parts(&self, seed: &[Terminal]) -> Option<Vec<Word>> {
        let rules = &self.rules;
        let literals = |choice: &SlotChoice| {
            let slots = rules.slots_of(choice.member).iter().filter(|&&slot| !rules[slot].is_open);
            Word::from_iter(slots.filter_map(|&slot| rules.as_token(rules[slot].default)))
        };
        let is_soft = |&terminal: &Terminal| rules.vocabulary.entry(terminal).fallback.is_some();
        let is_unguessable =
            |literals: &Word| literals.len() > GUESSED_LITERALS || literals.iter().any(is_soft);
        Some(self.derivation(seed)?.0.iter().map(literals).filter(is_unguessable).collect())
    }

    /// The rules as a grammar whose terminals are named by their numbers.
    pub(super) fn numbered_grammar(&self, conditions: &Conditions) -> Grammar {
        let mut terminals = Terminals::new(TerminalKind::Words(Tokenizer::Spaces));
        let numbers = self.rules.vocabulary.terminals().map(|terminal| terminal.to_string());
        let classes =
            Vec::from_iter(numbers.map(|number| RangeSet::single(terminals.intern(&number))));
        self.to_grammar(terminals, &classes, conditions)
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            rules: self.rules.clone(),
            bindings: self.bindings.clone(),
            pending: self.pending.clone(),
        }
    }

    /// Goes back to `snapshot`, and returns the state that is left.
    pub(super) fn restore(&mut self, mut snapshot: Snapshot) -> Snapshot {
        std::mem::swap(&mut self.rules, &mut snapshot.rules);
        std::mem::swap(&mut self.bindings, &mut snapshot.bindings);
        std::mem::swap(&mut self.pending, &mut snapshot.pending);
        snapshot
    }

    /// Repairs the rules until they derive `word`, which the oracle accepts.
    pub(super) fn cover(&mut self, word: &[Terminal], session: &mut Session) -> Result<(), Error> {
        self.grams.add(word);
        // After a repair, shrinking goes on from the smallest word that is still a counterexample.
        let (mut trail, is_seed) = (vec![word.to_vec()], self.seeds.contains(word));
        loop {
            while trail.pop_if(|word| self.derives(word)).is_some() {}
            self.shrink(&mut trail, session)?;
            let Some(minimal) = trail.last_mut() else { return Ok(()) };
            *minimal = self.rules.vocabulary.collapse(minimal, |word| session.ask(word))?;
            debug_assert!(!self.derives(minimal), "shrinking keeps a counterexample");
            let repairs = self.counterexamples.entry(minimal.clone()).or_default();
            *repairs += 1;
            let (is_last_resort, is_given_up) =
                (*repairs > MOST_REPAIRS, *repairs > MOST_REPAIRS * (1 + 2 * u32::from(is_seed)));
            let novelty = if is_seed { Novelty::Seed } else { Novelty::of(&self.rules, minimal) };
            if is_given_up || !self.repair(minimal, is_last_resort, novelty, session)? {
                return Ok(());
            }
            let count = self.rules.rule_ids().len();
            if !self.is_revising && count >= self.pruned + PRUNING_INTERVAL {
                self.pruned = count;
                self.prune(session)?;
            }
        }
    }

    /// Fills the slots after a repair has made `choice`, and tests all that is new since `before`.
    /// Returns how many times that made older choices be retracted, at a loss.
    pub(super) fn try_out(
        &mut self,
        choice: SlotChoice,
        before: &Snapshot,
        session: &mut Session,
    ) -> Result<u32, Error> {
        let is_new = |&choice: &SlotChoice| before.lacks(choice);
        let mut harmful = 0;
        for _ in 0..MOST_TRIAL_ROUNDS {
            self.fill(session)?;
            let new = Vec::from_iter(self.choices().filter(is_new));
            let mut tried = new.into_iter().choose_multiple(&mut self.rng, TRIALS);
            tried.extend(
                [choice; TRIALS / 3].into_iter().filter(|c| self.rules[c.slot].takes(c.member)),
            );
            let samples = Vec::from_iter(tried.into_iter().map(|choice| self.sample(choice)));
            let mut has_changed = false;
            for (sample, _) in
                samples.iter().zip(session.ask_all(&samples)?).filter(|&(_, passes)| !passes)
            {
                for fault in self.refute(sample, session)? {
                    harmful += u32::from(
                        (fault.loses_sentences || self.is_revising)
                            && fault.choices.iter().any(is_new)
                            && !fault.refuted.iter().all(is_new),
                    );
                    has_changed = true;
                }
            }
            if !has_changed {
                break;
            }
        }
        self.fill(session)?;
        Ok(harmful)
    }
}

impl Hypothesis for GeneralLearner {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.derives(word)
    }

    fn grammar(&self) -> Grammar {
        self.numbered_grammar(&self.name_conditions(&[]))
    }

    fn size(&self) -> usize {
        self.rules.rule_ids().len()
    }
}

impl Learner for GeneralLearner {
    fn hypothesis(&self) -> &dyn Hypothesis {
        self
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        if counterexample.positive {
            return self.cover(&counterexample.word, session);
        }
        self.refute(&counterexample.word, session)?;
        self.fill(session)
    }
}
