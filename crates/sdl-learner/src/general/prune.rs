//! Dropping the rules and members that later ones have made needless.
//!
//! A rule that was learned early is often a special case of one that came later. It goes if every
//! sentence that shows it, or shows one of its members, still parses without it.

use super::derivation::{Derivation, SlotChoice};
use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// In how many of the slots that take a rule each of its variants must still parse, and how many
/// random sentences must.
const TAKERS: usize = 3;
const SAMPLES: usize = 24;
/// With this many sentences lost, it is not worth asking whether all of them are invalid.
const MOST_LOST: usize = 3;

impl GeneralLearner {
    /// Drops each rule that no slot needs, the newest first, and then each member that no slot of
    /// a nonterminal needs.
    pub(super) fn prune(&mut self, session: &mut Session) -> Result<(), Error> {
        self.merge_similar_groups(session)?;
        for rule in self.rules.live_rules().into_iter().rev() {
            let member = self.rules.member_of(rule);
            let takers =
                self.rules.live_slots().into_iter().filter(|&slot| self.rules[slot].takes(member));
            self.drop_if_needless(member, &Vec::from_iter(takers), session)?;
        }
        for (members, slots) in self.rules.groups(self.rules.live_slots()) {
            for member in
                members.ones().rev().map(Member::new).filter(|_| members.count_ones(..) > 1)
            {
                let has_others =
                    |&slot: &SlotId| self.rules[slot].nonempty_members().count_ones(..) > 1;
                if slots.iter().all(has_others) {
                    self.drop_if_needless(member, &slots, session)?;
                }
            }
        }
        self.rules.forget_redundancy();
        self.fill(session)
    }

    fn drop_if_needless(
        &mut self,
        member: Member,
        takers: &[SlotId],
        session: &mut Session,
    ) -> Result<(), Error> {
        let plain = Vec::from_iter(takers.iter().map(|&taker| self.rules.sentence(taker, member)));
        if takers.is_empty() || !self.lost_without(member, takers, plain, 1).is_empty() {
            return Ok(());
        }
        let varied = self.sentences_with(member, takers);
        let lost = self.lost_without(member, takers, varied, MOST_LOST);
        // A sentence that the oracle rejects is no loss.
        if lost.len() < MOST_LOST && !session.ask_all(&lost)?.contains(&true) {
            takers.iter().for_each(|&taker| self.rules.mark_redundant(taker, member));
        }
        Ok(())
    }

    /// Up to `most` of `sentences` that parse only with `member` in its `takers`.
    fn lost_without(
        &mut self,
        member: Member,
        takers: &[SlotId],
        sentences: Vec<Word>,
        most: usize,
    ) -> Vec<Word> {
        let (mut rest, mut lost) = (sentences.into_iter(), Vec::new());
        while lost.len() < most {
            takers.iter().for_each(|&taker| self.rules.mark_redundant(taker, member));
            let unparsed = rest.find(|sentence| !self.derives(sentence));
            takers.iter().for_each(|&taker| self.rules.decide(taker, member, true));
            let Some(sentence) = unparsed else { break };
            lost.extend(self.derives(&sentence).then_some(sentence));
        }
        lost
    }

    /// The sentences that show `member` in its `takers`, and the counterexamples so far.
    fn sentences_with(&mut self, member: Member, takers: &[SlotId]) -> Vec<Word> {
        let rules = &self.rules;
        let mut sentences = Vec::new();
        let unlike = rules.groups(takers.iter().copied()).into_values().map(|slots| slots[0]);
        for context in unlike.take(TAKERS).map(|taker| rules[taker].context()) {
            for &slot in rules.slots_of(member) {
                sentences.extend(
                    rules[slot].members().map(|part| context.around(&rules.variant(slot, part))),
                );
            }
        }
        for &slot in takers.iter().cycle().take(SAMPLES) {
            let derivation = Derivation::random(rules, SlotChoice { slot, member }, &mut self.rng);
            sentences.push(rules[slot].context().around(&derivation.word(rules)));
        }
        // The rule of such a slot may stand where no other derivation reaches.
        for &taker in takers {
            let outer = rules[taker].owner.into_iter().flat_map(|rule| {
                rules.groups(rules.slots_taking(rules.member_of(rule))).into_values()
            });
            sentences.extend(
                outer.map(|slots| rules[slots[0]].context().around(&rules.variant(taker, member))),
            );
        }
        sentences.extend(self.counterexamples.keys().cloned());
        sentences
    }
}
