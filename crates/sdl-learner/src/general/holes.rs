//! The single changes to the rules that would let a word parse.
//!
//! The chart gives what each span can be: its *inside*. This is the matching *outside* pass. It
//! works down from the start, and finds for each span the slots that it would have to fill.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::chart::Chart;
use super::ids::{Member, RuleId, SlotId};
use super::rules::SlotGrammar;

/// A set of positions in the word.
type Positions = u128;

/// Where a rule could take more than it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum HoleSite {
    Slot(SlotId),
    /// Between the first so many slots of a rule and the others.
    Gap(RuleId, usize),
}

impl HoleSite {
    /// The slot, unless it is yet to be made.
    pub(super) fn slot(self) -> Option<SlotId> {
        if let Self::Slot(slot) = self { Some(slot) } else { None }
    }
}

/// If `site` took `span`, the word would parse.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Hole {
    pub(super) site: HoleSite,
    pub(super) span: Range<usize>,
}

/// The holes of the word of `length` terminals that `chart` holds, outermost first. The first is
/// the whole word at the start, and a word too long for [`Positions`] has no other.
pub(super) fn holes(rules: &SlotGrammar, chart: &Chart, length: usize) -> Vec<Hole> {
    let mut holes = vec![Hole { site: HoleSite::Slot(SlotId::START), span: 0..length }];
    if length >= Positions::BITS as usize {
        return holes;
    }
    let mut fillings = vec![Vec::new(); rules.slot_ids().len()];
    for (slot, span) in chart.fillings(rules.dots()) {
        fillings[slot.index()].push((1 << span.start, 1 << span.end));
    }
    let step =
        |from: Positions, slot: SlotId, is_forward: bool| {
            let skipped = if rules[slot].takes(Member::EMPTY) { from } else { 0 };
            let moves =
                fillings[slot.index()].iter().map(|&(start, end): &(Positions, Positions)| {
                    if is_forward { (start, end) } else { (end, start) }
                });
            moves.filter(|(at, _)| from & at != 0).fold(skipped, |reached, (_, to)| reached | to)
        };

    let (mut known, mut expanded) = (FxHashSet::default(), FxHashSet::default());
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let mut next = 0;
    while let Some(Hole { site, span }) = holes.get(next).cloned() {
        next += 1;
        let HoleSite::Slot(slot) = site else { continue };
        for rule in rules[slot].members().filter_map(|member| rules.as_rule(member)) {
            if span.is_empty() || !expanded.insert((rule, span.clone())) {
                continue;
            }
            let slots = &rules[rule].slots;
            before.clear();
            before.push(1 << span.start);
            after.clear();
            after.push(1 << span.end);
            for (index, (&left, &right)) in slots.iter().zip(slots.iter().rev()).enumerate() {
                before.push(step(before[index], left, true));
                after.push(step(after[index], right, false));
            }
            after.reverse();
            let gaps =
                (0..=slots.len()).map(|gap| (HoleSite::Gap(rule, gap), before[gap], after[gap]));
            let own =
                (0..slots.len()).map(|at| (HoleSite::Slot(slots[at]), before[at], after[at + 1]));
            for (site, starts, ends) in own.chain(gaps) {
                for start in positions(starts) {
                    for end in positions(ends).filter(|&end| start <= end) {
                        let hole = Hole { site, span: start..end };
                        if known.insert(hole.clone()) {
                            holes.push(hole);
                        }
                    }
                }
            }
        }
    }
    holes
}

fn positions(set: Positions) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
