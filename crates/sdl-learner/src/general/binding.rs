//! How tightly each rule binds, which decides between two readings of one sentence.
//!
//! `a + b . c` can be built in two ways, and the rules should have only the one in which `.` binds
//! more tightly: it keeps `b . c` a phrase wherever `b` is one. Precedence shows in a rule's
//! *profile*, the places of an atom in which its kernel passes. The tighter it binds, the more.

use fixedbitset::FixedBitSet;

use super::derivation::SlotChoice;
use super::ids::{Member, RuleId, SlotId};
use super::learner::GeneralLearner;
use super::vocabulary::Separator;
use crate::error::Error;
use crate::session::Session;

/// By how many places two profiles must differ, for that to be more than chance.
const MARGIN: usize = 2;

/// How tightly one rule binds.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    /// The contexts of an atom in the seeds, by their numbers, in which the rule's kernel passes.
    profile: FixedBitSet,
    /// Whether the rule puts a suffix on an operand, as a call or a field does.
    is_postfix: bool,
}

impl Binding {
    fn breadth(&self) -> usize {
        self.profile.count_ones(..)
    }

    /// Whether the rule is an expression, which stands in most places that an atom does.
    fn is_broad(&self) -> bool {
        2 * self.breadth() >= self.profile.len().max(1)
    }
}

impl GeneralLearner {
    /// Finds the binding of each rule that is new.
    pub(super) fn measure_rules(&mut self, session: &mut Session) -> Result<(), Error> {
        let rules = &self.rules;
        for rule in rules.rule_ids().skip(self.bindings.len()) {
            let profile =
                self.seed_contexts.profile(rules.kernel(rules.member_of(rule)), session)?;
            let mut binding = Binding { profile, is_postfix: false };
            if let [first, .., last] = rules[rule].slots[..]
                && rules[first].is_open
                && binding.is_broad()
            {
                // The last slot of `a . b` is open, but takes no other kind of value.
                let values = rules.vocabulary.atoms.iter().map(|&atom| Member::token(atom));
                let sentences = Vec::from_iter(values.map(|value| rules.sentence(last, value)));
                let is_operator = !rules[last].is_open
                    || rules[rule].slots.len() == 3
                        && session.ask_all(&sentences)? == [true, false];
                binding.is_postfix = is_operator;
            }
            self.bindings.push(binding);
        }
        Ok(())
    }

    pub(super) fn is_postfix(&self, rule: RuleId) -> bool {
        self.bindings[rule.index()].is_postfix
    }

    /// Whether `choice` puts a phrase at the edge of one that binds more tightly, with nothing to
    /// mark where it ends. Its sentence is then better read the other way round.
    pub(super) fn is_inverted(&self, SlotChoice { slot, member }: SlotChoice) -> bool {
        let rules = &self.rules;
        let (Some(owner), Some(inner)) = (rules[slot].owner, rules.as_rule(member)) else {
            return false;
        };
        if let Some(nests) = rules.nests_in_list(slot, member) {
            return !nests;
        }
        let (outer_slots, inner_slots) = (&rules[owner].slots, &rules[inner].slots);
        let is_open = |slot: Option<&SlotId>| slot.is_some_and(|&slot| rules[slot].is_open);
        let is_last = outer_slots.last() == Some(&slot);
        let can_rotate = (outer_slots.first() == Some(&slot) && is_open(inner_slots.last()))
            || (is_last && is_open(inner_slots.first()));
        let separator = |slot: SlotId| rules.literal(slot)?.separator;
        let is_sequence = outer_slots.iter().all(|&s| rules[s].is_open || separator(s).is_some());
        // The items of a sequence stand wherever it does, however few places that is.
        if !can_rotate || (is_sequence && rules[rules[owner].origin].takes(member)) {
            return false;
        }
        let [inner, outer] = [inner, owner].map(|rule| &self.bindings[rule.index()]);
        match (rules.as_list(member), inner.is_postfix, outer.is_postfix) {
            // A list passes in many places by accident.
            (Some([_, mark, _]), ..) if !is_sequence => {
                outer.is_broad()
                    || separator(mark) == Some(Separator::Semicolon)
                    || inner.breadth() + MARGIN <= outer.breadth()
            }
            (_, true, true) => is_last,
            (_, true, false) => false,
            (_, false, true) => true,
            (_, false, false) => inner.breadth() + MARGIN <= outer.breadth(),
        }
    }

    /// Whether the literal of `choice` makes the same kind of phrase as its slot's default does.
    pub(super) fn binds_alike(
        &self,
        choice: SlotChoice,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let (rules, place) = (&self.rules, &self.rules[choice.slot]);
        let [Some(old), Some(new)] = [place.default, choice.member].map(|m| rules.as_token(m))
        else {
            return Ok(true);
        };
        let Some(owner) = place.owner else { return Ok(true) };
        // Statements that begin alike, as `if` and `while` do, mostly go on differently.
        if matches!(rules[owner].slots[..], [first, _, _, _, ..] if first == choice.slot)
            && rules.vocabulary.is_keyword(old)
        {
            return Ok(false);
        }
        let binding = &self.bindings[owner.index()];
        if !binding.is_broad() && !self.seed_contexts.are_congruent(old, new, session)? {
            return Ok(false);
        }
        let profile =
            self.seed_contexts.profile(&rules.variant(choice.slot, choice.member), session)?;
        Ok(profile.symmetric_difference_count(&binding.profile) <= MARGIN)
    }
}
