//! Filling the table of slots and members.
//!
//! Much passes by accident: `a + b` passes before `.c`, though `a + b.c` is not built that way.
//! Taking all that passes would make every slot unlike every other. So a slot takes a member for
//! one of two reasons only:
//!
//! - It is *needed*: the sentence that shows it there has no other derivation.
//! - The slot *adopts* all the members of other slots, and so becomes the same nonterminal.
//!
//! Nor is every member tested in every slot, which would cost most of a budget. A slot tries the
//! siblings of what it has: the other members of a nonterminal that shares members with it.

use cfg_core::Terminal;
use fixedbitset::FixedBitSet;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::derivation::{Derivation, SlotChoice};
use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use super::lists::Lists;
use super::rules::{Groups, SlotGrammar};
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// In how many of the slots that take its rule a member must pass, where one is not enough.
const TAKERS: usize = 6;

/// How many random words of a member must parse without it, where its slot has a copy of it.
const VARIANTS: usize = 6;
/// How many kinds of value are tried beside two literals, to see whether they are alike.
const VALUES: usize = 6;

/// Why a member is offered to a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Necessity {
    /// It must pass in the slot's contexts.
    Needed,
    /// It must also pass wherever the slot's rule stands, since it adds no sentence.
    Redundant,
}

impl GeneralLearner {
    /// Fills slots until none has anything left to try. What is least likely to pass by accident
    /// is decided first, so that the accidents then turn out not to be needed.
    pub(super) fn fill(&mut self, session: &mut Session) -> Result<(), Error> {
        if self.is_revising {
            return self.measure_rules(session);
        }
        let mut changed = FixedBitSet::new();
        loop {
            self.measure_rules(session)?;
            changed.union_with(&std::mem::take(&mut self.rules.changed));
            let groups = self.rules.groups(self.rules.live_slots());
            let enclosed = untested_siblings(&self.rules, &groups, &changed, |slot| {
                self.rules.is_enclosed(slot)
            });
            if !enclosed.is_empty() {
                self.offer(enclosed, session)?;
            } else if !self.merge_groups(&groups, &changed, session)? {
                let others = untested_siblings(&self.rules, &groups, &changed, |_| true);
                if others.is_empty() {
                    return Ok(());
                }
                self.offer(others, session)?;
            }
        }
    }

    /// Takes those of `choices` that are needed and pass.
    fn offer(&mut self, choices: Vec<SlotChoice>, session: &mut Session) -> Result<(), Error> {
        let (needed, redundant): (Vec<_>, Vec<_>) = choices
            .into_iter()
            .map(|choice| {
                (
                    choice,
                    if self.is_inverted(choice) {
                        Necessity::Redundant
                    } else {
                        self.necessity(choice)
                    },
                )
            })
            .partition(|&(_, necessity)| necessity == Necessity::Needed);
        redundant
            .into_iter()
            .for_each(|(choice, _)| self.rules.mark_redundant(choice.slot, choice.member));
        for (&(choice, _), passes) in needed.iter().zip(self.test(&needed, session)?) {
            // An earlier one of this batch may have made it redundant.
            match (passes, passes.then(|| self.necessity(choice))) {
                (true, Some(Necessity::Redundant)) => {
                    self.rules.mark_redundant(choice.slot, choice.member)
                }
                _ => self.rules.decide(choice.slot, choice.member, passes),
            }
        }
        Ok(())
    }

    /// Lets slots adopt the next larger nonterminal, unless an enclosed slot shows that their own
    /// is one of the language's. Says whether any did.
    fn merge_groups(
        &mut self,
        groups: &Groups,
        changed: &FixedBitSet,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let has_changed =
            |slots: &[SlotId]| slots.iter().any(|slot| changed.contains(slot.index()));
        let mut has_merged = false;
        for (own, slots) in groups {
            if own.count_ones(..) < 2 || slots.iter().any(|&slot| self.rules.is_enclosed(slot)) {
                continue;
            }
            let larger = groups.iter().filter(|(set, theirs)| {
                (has_changed(slots) || has_changed(theirs)) && *set != own && own.is_subset(set)
            });
            let mut larger = Vec::from_iter(larger.map(|(set, _)| set));
            larger.sort_by_key(|set| set.count_ones(..));
            for &slot in slots {
                has_merged |= self.adopt_first(slot, &larger, session)?;
            }
        }
        Ok(has_merged)
    }

    /// Lets each slot adopt the largest nonterminal that has most of its members, even where that
    /// adds nothing. Copies of a rule then come to cover one another.
    pub(super) fn merge_similar_groups(&mut self, session: &mut Session) -> Result<(), Error> {
        let groups = self.rules.groups(self.rules.live_slots());
        let mut sets = Vec::from_iter(groups.keys());
        sets.sort_by_key(|set| std::cmp::Reverse(set.count_ones(..)));
        for (own, slots) in groups.iter().filter(|(own, _)| own.count_ones(..) > 2) {
            let is_similar =
                |set: &&FixedBitSet| 3 * set.intersection_count(own) >= 2 * set.union_count(own);
            let similar = Vec::from_iter(
                sets.iter().copied().take_while(|&set| set != own).filter(is_similar),
            );
            for &slot in slots {
                self.adopt_first(slot, &similar, session)?;
            }
        }
        Ok(())
    }

    /// Lets `slot`, if it is open, adopt the first of `sets` that it can. Says whether it did.
    fn adopt_first(
        &mut self,
        slot: SlotId,
        sets: &[&FixedBitSet],
        session: &mut Session,
    ) -> Result<bool, Error> {
        for set in sets {
            let place = &self.rules[slot];
            if place.is_open && set.is_disjoint(&place.refused) && self.adopt(slot, set, session)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives `slot` all of `set`, if all of it passes.
    fn adopt(
        &mut self,
        slot: SlotId,
        set: &FixedBitSet,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let new = set
            .difference(&self.rules[slot].members)
            .map(|member| SlotChoice { slot, member: Member::new(member) });
        let new = Vec::from_iter(new);
        // A call stands wherever a name does, which it could not if its operand were any
        // expression.
        let is_postfix = self.rules[slot].owner.is_some_and(|rule| self.is_postfix(rule));
        if is_postfix && new.iter().any(|&choice| self.is_inverted(choice)) {
            return Ok(false);
        }
        let mut rest = &new[..];
        let mut size = 2;
        while let (batch @ [_, ..], later) = rest.split_at(size.min(rest.len())) {
            let batch =
                Vec::from_iter(batch.iter().map(|&choice| (choice, self.necessity(choice))));
            if self.test(&batch, session)?.contains(&false) {
                return Ok(false);
            }
            (rest, size) = (later, 2 * size);
        }
        new.into_iter().for_each(|choice| self.rules.decide(slot, choice.member, true));
        Ok(true)
    }

    /// Whether the sentence that shows `choice` has another derivation already.
    fn necessity(&self, choice: SlotChoice) -> Necessity {
        let rules = &self.rules;
        // Another reading of the whole sentence may hold only where the slot's rule was found.
        let is_enclosed = rules.is_enclosed(choice.slot);
        let is_derived = |phrase: &[Terminal]| {
            if is_enclosed {
                self.derives(phrase);
                self.chart.borrow().fills(rules, choice.slot, 0..phrase.len())
            } else {
                self.derives(&rules[choice.slot].context().around(phrase))
            }
        };
        // A narrower copy of the member derives its kernel too, and little else.
        let is_copy =
            |other: Member| other != choice.member && rules.have_one_shape(other, choice.member);
        let mut rng = ChaCha8Rng::seed_from_u64(choice.member.index() as u64);
        let root = SlotChoice {
            slot: rules.slots_taking(choice.member).next().unwrap_or(choice.slot),
            ..choice
        };
        let mut variants =
            (0..VARIANTS).map(|_| Derivation::random(rules, root, &mut rng).word(rules));
        let is_covered = is_derived(rules.kernel(choice.member))
            && (!rules[choice.slot].members().any(is_copy)
                || variants.all(|word| is_derived(&word)));
        if is_covered { Necessity::Redundant } else { Necessity::Needed }
    }

    /// Whether each of `choices` passes. Those that do not are refused.
    pub(super) fn test(
        &mut self,
        choices: &[(SlotChoice, Necessity)],
        session: &mut Session,
    ) -> Result<Vec<bool>, Error> {
        let sentences =
            Vec::from_iter(choices.iter().map(|(c, _)| self.rules.sentence(c.slot, c.member)));
        let mut passes = session.ask_all(&sentences)?;
        let mut checks = vec![Vec::new(); choices.len()];
        for (index, &(choice, necessity)) in choices.iter().enumerate() {
            let place = &self.rules[choice.slot];
            if passes[index] && !place.is_open && self.rules.as_token(choice.member).is_some() {
                passes[index] = self.binds_alike(choice, session)?
                    && take_same_values(&self.rules, choice, session)?;
                if !passes[index] && necessity == Necessity::Needed {
                    self.pending.push(sentences[index].clone());
                }
            }
            if passes[index] && !keeps_lists_whole(&self.rules, choice, session)? {
                passes[index] = false;
                self.pending
                    .extend((necessity == Necessity::Needed).then(|| sentences[index].clone()));
                continue;
            }
            match self.rules.scoped.get(&choice.member) {
                Some(enabling) if !passes[index] && place.is_open => {
                    passes[index] = session.ask(&enabling.around(&sentences[index]))?
                }
                None if passes[index] => {
                    checks[index] = further_checks(&self.rules, choice, necessity)
                }
                _ => {}
            }
        }
        let mut answers = session.ask_all(&Vec::from_iter(checks.iter().flatten()))?.into_iter();
        for (index, sentence) in sentences.into_iter().enumerate() {
            let (choice, necessity) = choices[index];
            if answers.by_ref().take(checks[index].len()).filter(|passes| !passes).count() > 0 {
                passes[index] = false;
                self.pending.extend((necessity == Necessity::Needed).then_some(sentence));
            }
            if !passes[index] {
                self.rules.decide(choice.slot, choice.member, false);
            }
        }
        Ok(passes)
    }
}

/// Whether `choice`, whose sentence passes, leaves each [list](super::lists) an item and a rest.
fn keeps_lists_whole(
    rules: &SlotGrammar,
    SlotChoice { slot, member }: SlotChoice,
    session: &mut Session,
) -> Result<bool, Error> {
    let (context, kernel) = (rules[slot].context(), rules.kernel(member));
    match (rules.list_around(slot), rules.as_list(member)) {
        (Some(_), Some(_)) => Ok(rules.nests_in_list(slot, member) == Some(true)),
        (None, Some(_)) => {
            let lists = Lists::find(&rules.vocabulary, &context.around(kernel), session)?;
            Ok(lists.allow(&(context.left.len()..context.left.len() + kernel.len())))
        }
        // The items of one list can come in any order.
        (Some([item, comma, _]), None) if slot == item && member != Member::EMPTY => {
            let [old, comma] = [item, comma].map(|slot| rules.kernel(rules[slot].default));
            let orders = [[old, old], [old, kernel], [kernel, old], [kernel, kernel]];
            let orders = orders.map(|items| context.around(&items.join(comma)));
            Ok(!session.ask(&orders[0])? || !session.ask_all(&orders[1..])?.contains(&false))
        }
        _ => Ok(true),
    }
}

/// Whether the literal of `choice` takes the same values beside it as its slot's default does.
fn take_same_values(
    rules: &SlotGrammar,
    SlotChoice { slot, member }: SlotChoice,
    session: &mut Session,
) -> Result<bool, Error> {
    let Some(rule) = rules[slot].owner else { return Ok(true) };
    let slots = &rules[rule].slots;
    let values =
        rules.vocabulary.terminals().filter(|&t| rules.vocabulary.is_value(t)).map(Member::token);
    let mut sentences = Vec::new();
    for (&other, value) in values
        .take(VALUES)
        .flat_map(|value| slots.iter().filter(|&&s| rules[s].is_open).map(move |s| (s, value)))
    {
        for literal in [rules[slot].default, member] {
            let part = |&at: &SlotId| {
                if at == slot {
                    literal
                } else if at == other {
                    value
                } else {
                    rules[at].default
                }
            };
            sentences.push(rules[rule].context.around(&Word::from_iter(
                slots.iter().map(part).flat_map(|part| rules.kernel(part)).copied(),
            )));
        }
    }
    Ok(session.ask_all(&sentences)?.chunks(2).all(|both| both[0] == both[1]))
}

/// What else must pass, once a member's kernel has passed in a slot's first context.
fn further_checks(
    rules: &SlotGrammar,
    SlotChoice { slot, member }: SlotChoice,
    necessity: Necessity,
) -> Vec<Word> {
    let (place, kernel) = (&rules[slot], rules.kernel(member));
    let mut checks = Vec::from_iter(place.contexts[1..].iter().map(|c| c.around(kernel)));
    if let Some(rule) = rules.as_rule(member) {
        checks.extend(rules[rule].witnesses.iter().map(|word| place.context().around(word)));
    }
    // If only the origin were asked, `x = a , b` would make the comma an arithmetic operator.
    if let Some(owner) = place.owner.map(|rule| rules.member_of(rule))
        && (necessity == Necessity::Redundant || !place.is_open)
        && !rules.scoped.contains_key(&owner)
    {
        let variant = rules.variant(slot, member);
        let mut takers = Vec::from_iter(rules.slots_taking(owner));
        takers.sort_by_key(|&taker| !rules.is_enclosed(taker));
        let takers = rules.groups(takers).into_values().take(TAKERS);
        checks.extend(takers.map(|slots| rules[slots[0]].context().around(&variant)));
    }
    checks
}

/// The next siblings to try in the slots that are wanted, given that only the `changed` slots
/// have gained or refused anything since the last time.
fn untested_siblings(
    rules: &SlotGrammar,
    groups: &Groups,
    changed: &FixedBitSet,
    is_wanted: impl Fn(SlotId) -> bool,
) -> Vec<SlotChoice> {
    let is_changed = |slot: &SlotId| changed.contains(slot.index());
    let is_open = |&slot: &SlotId| rules[slot].is_open;
    let sets = groups
        .iter()
        .map(|(set, slots)| (set, slots.iter().any(is_open), slots.iter().any(is_changed)));
    let sets = Vec::from_iter(sets);

    let mut untested = Vec::new();
    for &slot in groups.values().flatten().filter(|&&slot| is_wanted(slot)) {
        let place = &rules[slot];
        let mut siblings = FixedBitSet::with_capacity(rules.member_count());
        let is_untested = |&member: &usize| {
            !place.refused.contains(member)
                && !place.redundant.contains(member)
                && (place.is_open || rules.as_token(Member::new(member)).is_some())
        };
        // An optional slot has no default to go by. Unless it is enclosed, its first member
        // decides.
        let tries_unrelated = place.default == Member::EMPTY
            && (place.members().nth(1).is_none() || rules.is_enclosed(slot));
        for &(set, has_phrases, has_changed) in &sets {
            if !(has_changed || is_changed(&slot)) || (place.is_open && !has_phrases) {
                continue;
            }
            let passed = set.intersection_count(&place.members);
            if passed == 0 && !tries_unrelated {
                continue;
            }
            // A set is worth trying until it has failed more often than it has passed.
            let credit = if place.is_open && passed > 0 { 2 * passed + 2 } else { passed + 1 };
            let credit = credit.saturating_sub(set.intersection_count(&place.refused));
            siblings.extend(set.difference(&place.members).filter(is_untested).take(credit));
        }
        // A list may end in a comma.
        let empty = Member::EMPTY;
        if rules.list_around(slot).is_some_and(|[.., rest]| rest == slot) && !place.takes(empty) {
            siblings.extend([empty.index()].into_iter().filter(is_untested));
        }
        untested
            .extend(siblings.ones().map(|member| SlotChoice { slot, member: Member::new(member) }));
    }
    untested
}
