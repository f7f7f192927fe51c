//! The rules as bit masks, so that a chart moves all of its items at once.
//!
//! Each dotted rule is one bit, and the dots of a rule are neighbours within one machine word. A
//! dot therefore moves by a shift, as in the shift-and matcher of Baeza-Yates and Gonnet (1992).

use super::ids::{Member, RuleId, SlotId};
use super::rules::SlotGrammar;

const BITS: usize = u64::BITS as usize;

/// What stands after a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dot {
    Before(SlotId),
    PhraseEnd(RuleId),
    Unused,
}

/// Masks of dots. Each is `width` machine words long.
#[derive(Clone, Debug, Default)]
pub(super) struct Dots {
    pub(super) width: usize,
    /// The dot before the first slot of each rule.
    pub(super) firsts: Vec<u64>,
    /// The dot after the last slot of each rule.
    pub(super) ends: Vec<u64>,
    /// For each member, the dots before the slots that take it.
    takers: Vec<u64>,
    dots: Vec<Dot>,
    dot_before: Vec<usize>,
}

impl Dots {
    /// The longest rule that fits in a machine word.
    pub(super) const MOST_SLOTS: usize = BITS - 1;

    pub(super) fn new(rules: &SlotGrammar) -> Self {
        let (mut dots, mut firsts) = (vec![Dot::Before(SlotId::START)], Vec::new());
        for rule in rules.rule_ids() {
            let slots = &rules[rule].slots;
            debug_assert!(
                slots.len() <= Self::MOST_SLOTS,
                "a shift must not leave the machine word"
            );
            if dots.len() % BITS + slots.len() >= BITS {
                dots.resize(dots.len().next_multiple_of(BITS), Dot::Unused);
            }
            firsts.push(dots.len());
            dots.extend(slots.iter().map(|&slot| Dot::Before(slot)).chain([Dot::PhraseEnd(rule)]));
        }
        let width = dots.len().div_ceil(BITS);
        let mut laid_out = Self {
            width,
            firsts: vec![0; width],
            ends: vec![0; width],
            takers: vec![0; width * rules.member_count()],
            dots: Vec::new(),
            dot_before: vec![0; rules.slot_ids().len()],
        };
        firsts.into_iter().for_each(|dot| set(&mut laid_out.firsts, dot, true));
        for (dot, &next) in dots.iter().enumerate() {
            match next {
                Dot::Before(slot) => {
                    laid_out.dot_before[slot.index()] = dot;
                    rules[slot].members().for_each(|member| laid_out.set(slot, member, true));
                }
                Dot::PhraseEnd(_) => set(&mut laid_out.ends, dot, true),
                Dot::Unused => {}
            }
        }
        Self { dots, ..laid_out }
    }

    pub(super) fn before_takers(&self, member: Member) -> &[u64] {
        &self.takers[member.index() * self.width..][..self.width]
    }

    pub(super) fn set(&mut self, slot: SlotId, member: Member, takes: bool) {
        let dot = self.dot_before[slot.index()];
        set(&mut self.takers[member.index() * self.width..], dot, takes);
    }

    /// Whether `mask` has the dot before `slot`.
    pub(super) fn contains(&self, mask: &[u64], slot: SlotId) -> bool {
        let dot = self.dot_before[slot.index()];
        mask[dot / BITS] >> (dot % BITS) & 1 == 1
    }

    /// The dots in `bits`, which is word number `index` of a mask.
    pub(super) fn each(&self, index: usize, bits: u64) -> impl Iterator<Item = Dot> {
        let rests = std::iter::successors(Some(bits), |&rest| Some(rest & rest.wrapping_sub(1)));
        let rests = rests.take_while(|&rest| rest != 0);
        rests.map(move |rest| self.dots[index * BITS + rest.trailing_zeros() as usize])
    }
}

/// `dots`, and every dot that they reach by skipping the slots in `optional`.
///
/// Adding a run of ones to a bit within it carries through the rest of the run and one further.
pub(super) fn skip(dots: u64, optional: u64) -> u64 {
    dots | (((dots & optional) + optional) ^ optional)
}

fn set(mask: &mut [u64], dot: usize, value: bool) {
    let bit = 1 << (dot % BITS);
    mask[dot / BITS] = if value { mask[dot / BITS] | bit } else { mask[dot / BITS] & !bit };
}
