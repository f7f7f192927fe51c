//! Members that a far ancestor allows or forbids, as a loop does `break`.
//!
//! A grammar can only say that by copying every rule between the two. Such a member is *scoped*
//! instead. It has an *enabling* context, such as the body of a loop, and joins the slots in which
//! it passes there. A *barrier* is an ancestor that forbids it. A scoped member stays out of random
//! sentences, and in the end becomes a side condition.

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};

use super::conditions::Conditions;
use super::derivation::{Derivation, SlotChoice};
use super::holes::{Hole, HoleSite};
use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use super::rules::SlotGrammar;
use crate::context::Context;
use crate::error::Error;
use crate::session::Session;

/// The longest phrase that may become a scoped member.
const LONGEST: usize = 6;
/// How many random sentences test the scoped members at a time, and how often at most.
const SAMPLES: usize = 1_000;
const ROUNDS: usize = 4;

impl GeneralLearner {
    /// Fills one of the `holes` of `word` with a scoped member, if its span fails in its slot's own
    /// context and yet passes in `word`, however deep in that context it is put.
    pub(super) fn repair_with_scope(
        &mut self,
        word: &[Terminal],
        holes: &[Hole],
        session: &mut Session,
    ) -> Result<Option<SlotChoice>, Error> {
        for Hole { site, span } in
            holes.iter().rev().filter(|hole| (1..=LONGEST).contains(&hole.span.len()))
        {
            let HoleSite::Slot(slot) = *site else { continue };
            let (wrapper, phrase) = (self.rules[slot].context(), &word[span.clone()]);
            let enabling = Context::default().narrow(&word[..span.start], &word[span.end..]);
            if !self.rules.is_enclosed(slot)
                || (wrapper.left.is_empty() || wrapper.right.is_empty())
                || !is_special(&self.rules, phrase)
                || session.ask(&wrapper.around(phrase))?
                || !session.ask(&enabling.around(&wrapper.around(&wrapper.around(phrase))))?
            {
                continue;
            }
            let known = self.rules.live_rules().into_iter().map(|rule| self.rules.member_of(rule));
            let member = match (
                phrase,
                known.into_iter().find(|&member| self.rules.kernel(member) == phrase),
            ) {
                (&[terminal], _) => Member::token(terminal),
                (_, Some(member)) => member,
                _ => {
                    let (_, parts) =
                        self.phrases(word, session)?.segment(&self.rules, span.clone(), Some(slot));
                    let rule =
                        self.rules.add_rule_in(&parts, slot, std::slice::from_ref(&enabling));
                    self.rules.member_of(rule)
                }
            };
            self.rules.add_scope(member, enabling);
            self.rules.decide(slot, member, true);
            return Ok(Some(SlotChoice { slot, member }));
        }
        Ok(None)
    }

    /// Makes ordinary members again of those that no rule turns out to forbid, so that they are
    /// tested like the others. No member is scoped for a barrier after this.
    pub(super) fn drop_idle_scopes(&mut self, session: &mut Session) -> Result<(), Error> {
        let mut conditions = Conditions::default();
        self.find_confinements(&mut conditions, session)?;
        self.rules.scoped.retain(|member, _| conditions.confinements.contains_key(member));
        self.seeks_barriers = false;
        Ok(())
    }

    /// Takes scoped members out of the slots in which most samples fail on them, unless a seed
    /// needs them there. One passed by accident, as `return;` does after a dot, and no other test
    /// shows it.
    pub(super) fn test_scopes(&mut self, session: &mut Session) -> Result<(), Error> {
        for _ in 0..ROUNDS {
            let mut conditions = self.name_conditions(&[]);
            self.find_confinements(&mut conditions, session)?;
            if conditions.confinements.is_empty() {
                break;
            }
            let mut samples = Vec::new();
            for word in self.draw(&self.numbered_grammar(&conditions), SAMPLES) {
                let choices = self.derivation(&word).into_iter().flat_map(|tree| tree.0);
                let scoped =
                    IndexSet::<SlotChoice>::from_iter(choices.filter(|c| c.is_scoped(&self.rules)));
                samples.extend((!scoped.is_empty()).then_some((word, scoped)));
            }
            let answers = session.ask_all(&Vec::from_iter(samples.iter().map(|(word, _)| word)))?;
            let mut samples =
                Vec::from_iter(samples.into_iter().map(|(_, scoped)| scoped).zip(answers));
            let asked = samples.len();
            while let Some(choice) =
                suspects(&samples).find(|&choice| self.lost_seeds(&[choice]) == 0)
            {
                self.rules.decide(choice.slot, choice.member, false);
                samples.retain(|(scoped, _)| !scoped.contains(&choice));
            }
            if samples.len() == asked {
                break;
            }
        }
        Ok(())
    }

    /// Makes the last choice of `faulty` scoped, if it fails below the first whatever is between.
    pub(super) fn look_for_barrier(
        &mut self,
        faulty: &Derivation,
        outer: &Context,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let rules = &self.rules;
        let mut choices = (1..faulty.0.len()).filter(|&node| !faulty.0[node].is_default(rules));
        let (Some(top), Some(leaf)) = (choices.next(), choices.next_back()) else {
            return Ok(false);
        };
        let (barrier, member) = (faulty.context_of(rules, top, outer), faulty.0[leaf].member);
        let bare = rules.sentence(faulty.0[leaf].slot, rules[faulty.0[leaf].slot].default);
        if !is_special(rules, rules.kernel(member))
            || !session.ask(&barrier.around(&bare))?
            || !rules.is_enclosed(faulty.0[top].slot)
        {
            return Ok(false);
        }
        let (slot, mut is_scoped) = (faulty.0[leaf].slot, false);
        let enclosed = rules
            .live_slots()
            .into_iter()
            .filter(|&other| other != SlotId::START && rules.is_enclosed(other));
        let sentences = [member, rules[slot].default].map(|member| rules.sentence(slot, member));
        for wrapper in enclosed.map(|other| rules[other].context()) {
            let [deep, control] =
                sentences.each_ref().map(|sentence| wrapper.around(&wrapper.around(sentence)));
            if !is_scoped && session.ask(&barrier.around(&control))? && session.ask(&deep)? {
                is_scoped = !session.ask(&barrier.around(&deep))?;
            }
        }
        if is_scoped {
            self.rules.add_scope(member, Context::default());
        }
        Ok(is_scoped)
    }
}

/// The choices with which most of the `samples` fail, and at least two. The worst comes first.
fn suspects(samples: &[(IndexSet<SlotChoice>, bool)]) -> impl Iterator<Item = SlotChoice> + use<> {
    let mut margins = IndexMap::<SlotChoice, i32>::new();
    for (choices, passes) in samples {
        for &choice in choices {
            // A pass is the stronger evidence: any other choice can be the cause of a failure.
            *margins.entry(choice).or_default() += if *passes { -3 } else { 1 };
        }
    }
    margins.retain(|_, margin| *margin >= 2);
    margins.sort_by_key(|_, margin| -*margin);
    margins.into_keys()
}

/// Whether `phrase` is a lone literal, or begins with a keyword that is no part of any longer rule.
/// Anything else that fails under one rule and passes under another is better left to the grammar.
fn is_special(rules: &SlotGrammar, phrase: &[Terminal]) -> bool {
    match *phrase {
        [] => false,
        [terminal] => !rules.vocabulary.is_value(terminal),
        [first, ..] => {
            let begins = |&slot: &SlotId| {
                rules[slot]
                    .owner
                    .is_some_and(|rule| rules.kernel(rules.member_of(rule)).len() > phrase.len())
            };
            rules.vocabulary.is_keyword(first)
                && !rules
                    .slots_taking(Member::token(first))
                    .any(|slot| rules[slot].is_open || begins(&slot))
        }
    }
}
