//! The general learner's hypothesis: rules made of slots, and the evidence for each.

use std::ops::Index;

use cfg_core::Terminal;
use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::dots::Dots;
use super::ids::{Member, RuleId, SlotId};
use super::vocabulary::Vocabulary;
use crate::context::Context;
use crate::word::Word;

/// A place in a rule, with what is known to fit it.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    /// The start belongs to no rule.
    pub(super) owner: Option<RuleId>,
    /// The slot's part of its rule's kernel. It passes in all of the slot's contexts.
    pub(super) default: Member,
    /// An open slot takes phrases. Any other holds a keyword or an operator, and its like.
    pub(super) is_open: bool,
    pub(super) members: FixedBitSet,
    /// What was tested and failed. It is never taken again.
    pub(super) refused: FixedBitSet,
    /// What it has no need of, since the sentence that shows it there parses anyway.
    pub(super) redundant: FixedBitSet,
    /// Each member's kernel passes in all of these. They are only ever added to.
    pub(super) contexts: Vec<Context>,
}

impl Slot {
    pub(super) fn takes(&self, member: Member) -> bool {
        self.members.contains(member.index())
    }

    pub(super) fn has_tested(&self, member: Member) -> bool {
        self.takes(member) || self.refused.contains(member.index())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member> {
        self.members.ones().map(Member::new)
    }

    /// The members other than the empty word.
    pub(super) fn nonempty_members(&self) -> FixedBitSet {
        let mut members = self.members.clone();
        members.remove(Member::EMPTY.index());
        members
    }

    /// The context that the slot was found in.
    pub(super) fn context(&self) -> &Context {
        &self.contexts[0]
    }
}

/// A row of slots. It stands only for its words that are not empty.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub(super) slots: Vec<SlotId>,
    /// The slot that it was made for.
    pub(super) origin: SlotId,
    /// The context that it was made in. Its *model* is the set of words that pass there.
    pub(super) context: Context,
    /// Words that it derives, and that failed in some slot where its kernel passes.
    pub(super) witnesses: Vec<Word>,
}

/// One slot of a rule that is yet to be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Literal(Terminal),
    Open(Member),
    /// An open slot whose default is another new rule.
    Nested(Vec<Part>),
}

/// The slots that have the same members, by those members. The empty word is left aside.
pub(super) type Groups = IndexMap<FixedBitSet, Vec<SlotId>, FxBuildHasher>;

/// A context-free grammar whose nonterminals are implicit: each slot lists its own members.
#[derive(Clone, Debug)]
pub(super) struct SlotGrammar {
    pub(super) vocabulary: Vocabulary,
    slots: IndexVec<SlotId, Slot>,
    rules: IndexVec<RuleId, Rule>,
    /// Each member's characteristic word.
    kernels: IndexVec<Member, Word>,
    /// The same rules, laid out for the chart.
    dots: Dots,
    /// The members that a far ancestor allows or forbids, each with a context that allows it.
    pub(super) scoped: IndexMap<Member, Context>,
    /// The slots whose members or refusals changed since this was last taken.
    pub(super) changed: FixedBitSet,
}

impl SlotGrammar {
    /// The empty language.
    pub(super) fn new(vocabulary: Vocabulary) -> Self {
        let tokens = vocabulary.terminals().map(|terminal| vec![terminal]);
        let kernels = [Word::new()].into_iter().chain(tokens).collect();
        let (slots, rules, dots, scoped, changed) = Default::default();
        let mut rules = Self { vocabulary, slots, rules, kernels, dots, scoped, changed };
        rules.push_slot(None, Member::EMPTY, true, vec![Context::default()]);
        rules.slots[SlotId::START].members.clear();
        rules.lay_out();
        rules
    }

    pub(super) fn dots(&self) -> &Dots {
        &self.dots
    }

    pub(super) fn slot_ids(&self) -> impl ExactSizeIterator<Item = SlotId> + use<> {
        (0..self.slots.len()).map(SlotId::new)
    }

    pub(super) fn rule_ids(
        &self,
    ) -> impl ExactSizeIterator<Item = RuleId> + DoubleEndedIterator + use<> {
        (0..self.rules.len()).map(RuleId::new)
    }

    pub(super) fn member_count(&self) -> usize {
        self.kernels.len()
    }

    pub(super) fn member_of(&self, rule: RuleId) -> Member {
        Member::new(1 + self.vocabulary.entries.len() + rule.index())
    }

    pub(super) fn as_rule(&self, member: Member) -> Option<RuleId> {
        member.index().checked_sub(1 + self.vocabulary.entries.len()).map(RuleId::new)
    }

    pub(super) fn as_token(&self, member: Member) -> Option<Terminal> {
        member
            .raw()
            .checked_sub(1)
            .filter(|terminal| self.vocabulary.terminals().contains(terminal))
    }

    pub(super) fn kernel(&self, member: Member) -> &[Terminal] {
        &self.kernels[member]
    }

    /// The slots of `member`, if it is a rule.
    pub(super) fn slots_of(&self, member: Member) -> &[SlotId] {
        self.as_rule(member).map_or(&[], |rule| &self[rule].slots)
    }

    /// The slots that take `member`.
    pub(super) fn slots_taking(&self, member: Member) -> impl Iterator<Item = SlotId> {
        self.slot_ids().filter(move |&slot| self[slot].takes(member))
    }

    /// The sentence that shows `member` in `slot`.
    pub(super) fn sentence(&self, slot: SlotId, member: Member) -> Word {
        self[slot].context().around(self.kernel(member))
    }

    /// The members that the start reaches.
    pub(super) fn live_members(&self) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(self.member_count());
        let mut pending = vec![SlotId::START];
        while let Some(slot) = pending.pop() {
            let new: Vec<usize> = self[slot].members.difference(&live).collect();
            pending.extend(new.iter().flat_map(|&member| self.slots_of(Member::new(member))));
            live.extend(new);
        }
        live
    }

    pub(super) fn live_rules(&self) -> Vec<RuleId> {
        self.live_members().ones().filter_map(|member| self.as_rule(Member::new(member))).collect()
    }

    pub(super) fn live_slots(&self) -> Vec<SlotId> {
        let slots = self.live_rules().into_iter().flat_map(|rule| &self[rule].slots);
        [SlotId::START].into_iter().chain(slots.copied()).collect()
    }

    /// `slots`, grouped by their members. Each group is one nonterminal.
    pub(super) fn groups(&self, slots: impl IntoIterator<Item = SlotId>) -> Groups {
        let mut groups = Groups::default();
        for slot in slots {
            groups.entry(self[slot].nonempty_members()).or_default().push(slot);
        }
        groups
    }

    /// The terminals that the rules use. Those of a group stand in the same slots.
    pub(super) fn terminal_groups(&self) -> Vec<Vec<Terminal>> {
        let slots = self.live_slots();
        let mut groups: IndexMap<Vec<SlotId>, Vec<Terminal>> = IndexMap::new();
        for terminal in self.vocabulary.terminals() {
            let takers =
                slots.iter().copied().filter(|&slot| self[slot].takes(Member::token(terminal)));
            groups.entry(takers.collect()).or_default().push(terminal);
        }
        groups.shift_remove(&Vec::new());
        groups.into_values().collect()
    }

    /// The kernel of the rule of `slot`, with `member` in that slot.
    pub(super) fn variant(&self, slot: SlotId, member: Member) -> Word {
        let slots = self[slot].owner.map_or(&[SlotId::START][..], |rule| &self[rule].slots);
        let part = |&other: &SlotId| if other == slot { member } else { self[other].default };
        slots.iter().map(part).flat_map(|part| self.kernel(part)).copied().collect()
    }

    /// Whether the empty word can join `slot` without letting its rule derive the empty word.
    pub(super) fn can_be_empty(&self, slot: SlotId) -> bool {
        let is_nonempty = |&other: &SlotId| other != slot && !self[other].takes(Member::EMPTY);
        self[slot].owner.is_none_or(|rule| self[rule].slots.iter().any(is_nonempty))
    }

    /// Records that `slot` takes `member`, or that it refuses it.
    pub(super) fn decide(&mut self, slot: SlotId, member: Member, takes: bool) {
        let Slot { members, refused, .. } = &mut self.slots[slot];
        members.set(member.index(), takes);
        refused.set(member.index(), !takes);
        self.dots.set(slot, member, takes);
        self.changed.grow_and_insert(slot.index());
    }

    /// Records that `slot` does without `member`, though it may pass there.
    pub(super) fn mark_redundant(&mut self, slot: SlotId, member: Member) {
        let Slot { members, redundant, .. } = &mut self.slots[slot];
        members.remove(member.index());
        redundant.insert(member.index());
        self.dots.set(slot, member, false);
        self.changed.grow_and_insert(slot.index());
    }

    /// Forgets what was found redundant, since the derivations that made it so may be gone.
    pub(super) fn forget_redundancy(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.redundant.clear());
        self.changed.grow(self.slots.len());
        self.changed.insert_range(..);
    }

    /// Lets each slot try again what it has refused, unless that is no longer in use.
    pub(super) fn forget_refusals(&mut self) {
        let live = self.live_members();
        self.slots.iter_mut().for_each(|slot| slot.refused.difference_with(&live));
        self.forget_redundancy();
    }

    /// Makes `member` scoped, and forgets where it failed outside its `enabling` context.
    pub(super) fn add_scope(&mut self, member: Member, enabling: Context) {
        self.scoped.insert(member, enabling);
        self.slots.iter_mut().for_each(|slot| slot.refused.remove(member.index()));
        self.forget_redundancy();
    }

    /// Lets a slot that held only literals take phrases.
    pub(super) fn open(&mut self, slot: SlotId) {
        self.slots[slot].is_open = true;
    }

    pub(super) fn add_context(&mut self, slot: SlotId, context: Context) {
        self.slots[slot].contexts.push(context);
    }

    pub(super) fn add_witness(&mut self, rule: RuleId, witness: Word) {
        self.rules[rule].witnesses.push(witness);
    }

    /// Makes a rule of `parts` for `origin`, in whose contexts its kernel must pass.
    pub(super) fn add_rule(&mut self, parts: &[Part], origin: SlotId) -> RuleId {
        // The origin's latest context is the strictest that is known; the others would only cost.
        let contexts = &self[origin].contexts;
        let contexts = Vec::from_iter(contexts[..1].iter().chain(contexts[1..].last()).cloned());
        self.add_rule_in(parts, origin, &contexts)
    }

    /// Makes a rule of `parts` for `origin`, whose kernel passes in `contexts`.
    pub(super) fn add_rule_in(
        &mut self,
        parts: &[Part],
        origin: SlotId,
        contexts: &[Context],
    ) -> RuleId {
        let rule = self.push_rule(parts, origin, contexts);
        self.lay_out();
        rule
    }

    /// The `count` slots that `rule` was made with. A long row goes on in a nested rule.
    pub(super) fn row(&self, rule: RuleId, count: usize) -> Vec<SlotId> {
        let mut slots = self[rule].slots.clone();
        while let Some(last) = (slots.len() < count).then(|| slots.pop()).flatten() {
            slots.extend(self.slots_of(self[last].default));
        }
        slots
    }

    /// Takes each rule to be made for the slot nearest the start that has it.
    pub(super) fn reparent(&mut self) {
        let mut slots = std::collections::VecDeque::from([SlotId::START]);
        let mut seen = FixedBitSet::with_capacity(self.rules.len());
        while let Some(slot) = slots.pop_front() {
            for rule in Vec::from_iter(self[slot].members().filter_map(|m| self.as_rule(m))) {
                if !seen.put(rule.index()) {
                    self.rules[rule].origin = slot;
                    slots.extend(&self[rule].slots);
                }
            }
        }
    }

    /// Gives `slot` a copy of its default to itself, which can then differ from the original.
    pub(super) fn detach_default(&mut self, slot: SlotId) {
        let original = self[slot].default;
        let part = |&slot: &SlotId| match self.as_token(self[slot].default) {
            Some(terminal) if !self[slot].is_open => Part::Literal(terminal),
            _ => Part::Open(self[slot].default),
        };
        let parts: Vec<Part> = self.slots_of(original).iter().map(part).collect();
        let copy = self.add_rule(&parts, slot);
        self.slots[slot].default = self.member_of(copy);
        self.decide(slot, original, false);
    }

    /// The context between the first `gap` slots of `rule` and the others, at its origin.
    pub(super) fn gap_context(&self, rule: RuleId, gap: usize) -> Context {
        let Rule { slots, context, .. } = &self[rule];
        let before = slots[..gap].iter().map(|&slot| self.kernel(self[slot].default).len()).sum();
        let (left, right) = self.kernel(self.member_of(rule)).split_at(before);
        context.narrow(left, right)
    }

    /// Inserts an optional slot after the first `gap` slots of `rule`.
    pub(super) fn insert_slot(&mut self, rule: RuleId, gap: usize) -> SlotId {
        let context = self.gap_context(rule, gap);
        let slot = self.push_slot(Some(rule), Member::EMPTY, true, vec![context]);
        self.rules[rule].slots.insert(gap, slot);
        self.lay_out();
        slot
    }

    /// The kernel that a rule of `parts` would have.
    pub(super) fn kernel_of(&self, parts: &[Part]) -> Word {
        let word = |part: &Part| match part {
            Part::Literal(terminal) => vec![*terminal],
            Part::Open(member) => self.kernel(*member).to_vec(),
            Part::Nested(parts) => self.kernel_of(parts),
        };
        parts.iter().flat_map(word).collect()
    }

    fn push_rule(&mut self, parts: &[Part], origin: SlotId, outer: &[Context]) -> RuleId {
        if parts.len() > Dots::MOST_SLOTS {
            let (first, rest) = parts.split_at(Dots::MOST_SLOTS - 1);
            return self.push_rule(
                &[first, &[Part::Nested(rest.to_vec())]].concat(),
                origin,
                outer,
            );
        }
        let (rule, kernel) = (self.rules.next_idx(), self.kernel_of(parts));
        debug_assert!(!kernel.is_empty(), "a rule stands only for words that are not empty");
        let member = self.member_of(rule);
        self.rules.push(Rule {
            slots: Vec::new(),
            origin,
            context: outer[0].clone(),
            witnesses: Vec::new(),
        });
        self.kernels.push(kernel.clone());
        self.slots[origin].members.grow_and_insert(member.index());
        self.changed.grow_and_insert(origin.index());

        let mut start = 0;
        for part in parts {
            let end = start + self.kernel_of(std::slice::from_ref(part)).len();
            let inner =
                Vec::from_iter(outer.iter().map(|c| c.narrow(&kernel[..start], &kernel[end..])));
            let (default, is_open) = match part {
                Part::Literal(terminal) => (Member::token(*terminal), false),
                Part::Open(member) => (*member, true),
                Part::Nested(_) => (self.member_of(self.rules.next_idx()), true),
            };
            let slot = self.push_slot(Some(rule), default, is_open, inner.clone());
            self.rules[rule].slots.push(slot);
            if let Part::Nested(parts) = part {
                self.push_rule(parts, slot, &inner);
            }
            start = end;
        }
        rule
    }

    fn push_slot(
        &mut self,
        owner: Option<RuleId>,
        default: Member,
        is_open: bool,
        contexts: Vec<Context>,
    ) -> SlotId {
        let (members, (refused, redundant)) =
            (FixedBitSet::from_iter([default.index()]), Default::default());
        self.changed.grow_and_insert(self.slots.len());
        self.slots.push(Slot { owner, default, is_open, members, refused, redundant, contexts })
    }

    /// Whether the defaults of the slots of `rule` spell its kernel.
    fn has_its_kernel(&self, rule: RuleId) -> bool {
        let parts = self[rule].slots.iter().flat_map(|&slot| self.kernel(self[slot].default));
        parts.eq(self.kernel(self.member_of(rule)))
    }

    /// Sets are compared by their bits, so all get the same length.
    fn lay_out(&mut self) {
        for slot in &mut self.slots {
            slot.members.grow(self.kernels.len());
            slot.refused.grow(self.kernels.len());
            slot.redundant.grow(self.kernels.len());
        }
        debug_assert!(self.rule_ids().all(|rule| self.has_its_kernel(rule)));
        self.dots = Dots::new(self);
    }
}

impl Index<SlotId> for SlotGrammar {
    type Output = Slot;

    fn index(&self, slot: SlotId) -> &Slot {
        &self.slots[slot]
    }
}

impl Index<RuleId> for SlotGrammar {
    type Output = Rule;

    fn index(&self, rule: RuleId) -> &Rule {
        &self.rules[rule]
    }
}
