//! Forgetting some rules and learning them again, among others that have since matured.
//!
//! While the hypothesis is small, accidents look like constructs: `local a = b` seems to be `local`
//! before an assignment. The evidence against them then narrows the wrong rule, and copies make up
//! for it. This is large neighbourhood search (Shaw, 1998) for a shorter description: all rules
//! with one literal go at once, their sentences are learned anew, and the shorter result stays.

use std::cmp::Reverse;

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};

use super::ids::{Member, RuleId};
use super::learner::GeneralLearner;
use super::rules::SlotGrammar;
use super::vocabulary::Bracket;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// What a counterexample that is no longer derived adds to the description: about one short rule.
const LOST_COUNTEREXAMPLE: usize = 3;
/// How many random sentences test the new rules at a time, and how often at most. A description
/// that is short only because it is wrong must not win.
const SAMPLES: usize = 150;
const ROUNDS: usize = 4;

/// The rules that have some literal, or those that have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Family(Option<Terminal>);

impl GeneralLearner {
    /// The families of two rules or more, the largest first.
    pub(super) fn families(&self) -> Vec<Family> {
        let mut sizes = IndexMap::<Family, usize>::new();
        for family in self.rules.live_rules().into_iter().flat_map(|r| families(&self.rules, r)) {
            *sizes.entry(family).or_default() += 1;
        }
        sizes.retain(|_, size| *size > 1);
        sizes.sort_by_key(|_, &size| Reverse(size));
        sizes.into_keys().collect()
    }

    /// Learns the rules of `family` again, and keeps them if that shortens the description.
    pub(super) fn relearn(&mut self, family: Family, session: &mut Session) -> Result<bool, Error> {
        let [mut counterexamples, seeds] =
            [self.counterexamples.keys().collect(), self.seeds.iter().collect()].map(
                |words: Vec<&Word>| {
                    Vec::from_iter(words.into_iter().filter(|w| self.derives(w)).cloned())
                },
            );
        counterexamples.sort_by_key(Vec::len);
        let (before, repairs) = (self.snapshot(), self.counterexamples.clone());
        let length = description_length(&self.rules);

        self.forget(family);
        let is_better =
            self.learn_again(&[&counterexamples[..], &seeds].concat(), session).map(|()| {
                let lost = counterexamples.iter().filter(|word| !self.derives(word)).count();
                description_length(&self.rules) + LOST_COUNTEREXAMPLE * lost < length
                    && seeds.iter().all(|seed| self.derives(seed))
            });
        if !matches!(is_better, Ok(true)) {
            self.restore(before);
            self.counterexamples = repairs;
        }
        is_better
    }

    fn forget(&mut self, family: Family) {
        let mut forgotten = self.rules.live_rules();
        forgotten.retain(|&rule| families(&self.rules, rule).contains(&family));
        for member in Vec::<Member>::from_iter(forgotten.iter().map(|&r| self.rules.member_of(r))) {
            for slot in Vec::from_iter(self.rules.slots_taking(member)) {
                self.rules.decide(slot, member, false);
            }
        }
        self.rules.forget_refusals();
        self.counterexamples.values_mut().for_each(|repairs| *repairs = 0);
    }

    fn learn_again(&mut self, words: &[Word], session: &mut Session) -> Result<(), Error> {
        for round in 0..=ROUNDS {
            self.fill(session)?;
            for word in words {
                if !self.derives(word) {
                    self.cover(word, session)?;
                }
            }
            if round == 0 {
                self.prune(session)?;
            }
            let samples = self.samples(if round < ROUNDS { SAMPLES } else { 0 });
            let answers = session.ask_all(&samples)?;
            if !answers.contains(&false) {
                break;
            }
            for (sample, _) in samples.iter().zip(answers).filter(|&(_, passes)| !passes) {
                self.refute(sample, session)?;
            }
        }
        Ok(())
    }
}

/// The families of `rule`. A closing bracket makes none of its own.
fn families(rules: &SlotGrammar, rule: RuleId) -> IndexSet<Family> {
    let slots = rules[rule].slots.iter().filter(|&&slot| {
        rules.literal(slot).is_some_and(|entry| !matches!(entry.bracket, Some(Bracket::Close(_))))
    });
    let mut families =
        IndexSet::from_iter(slots.map(|&slot| Family(rules.as_token(rules[slot].default))));
    families.extend(families.is_empty().then_some(Family(None)));
    families
}

/// The symbols in the rules and nonterminals, where each of those names the largest one within it.
fn description_length(rules: &SlotGrammar) -> usize {
    let slots = rules.live_slots();
    let groups = rules.groups(slots.iter().copied());
    let sets = || groups.keys().filter(|set| set.count_ones(..) > 1);
    let lengths = sets().map(|set| {
        let within = sets().filter(|&other| other != set && other.is_subset(set));
        2 + set.count_ones(..) - within.map(|other| other.count_ones(..) - 1).max().unwrap_or(0)
    });
    slots.len() + lengths.sum::<usize>()
}
