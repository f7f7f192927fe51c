//! Finding where a draft allows more than its examples use.
//!
//! The examples are parsed, and each slot notes the rules that expanded its nonterminal. A slot
//! that used only some can be given a nonterminal with just those.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chart::Chart;
use super::draft::{Draft, Example, RuleId, Slot};
use super::moves::Move;

/// The rules that expand the nonterminal at each slot. The slot `None` is the start.
type RulesBySlot = IndexMap<Option<Slot>, FixedBitSet, FxBuildHasher>;

/// Moves that take from some slots the rules that no example needs there.
pub(super) fn narrowings(draft: &Draft, examples: &[Example], chart: &mut Chart) -> Vec<Move> {
    let (used, needed) = usage(draft, examples, chart);
    let mut moves = Vec::new();
    propose(draft, &used, &mut moves);
    if needed != used {
        propose(draft, &needed, &mut moves);
    }
    moves
}

/// What the best derivations use, and what the worst derivations of the same examples use too.
/// An ambiguous draft can use a rule at a slot where no example needs it.
fn usage(draft: &Draft, examples: &[Example], chart: &mut Chart) -> (RulesBySlot, RulesBySlot) {
    let steps = |chart: &mut Chart, example: &Example| {
        let mut steps = Vec::new();
        let Some(root) = chart.parse(&example.symbols, draft.start) else { return (steps, false) };
        chart.walk(&root, draft, |step| steps.extend(step.rule.map(|rule| (step.slot, rule))));
        (steps, root.inside > root.best * 1.0001)
    };
    chart.load(draft);
    let best: Vec<_> = examples.iter().map(|example| steps(chart, example)).collect();
    chart.prefer_least_probable();
    let (mut used, mut needed) = (RulesBySlot::default(), RulesBySlot::default());
    let empty = || FixedBitSet::with_capacity(draft.rules.len());
    for (example, (best, is_ambiguous)) in examples.iter().zip(best) {
        let worst = is_ambiguous.then(|| steps(chart, example).0);
        for (slot, rule) in best {
            used.entry(slot).or_insert_with(empty).insert(rule.index());
            if worst.as_ref().is_none_or(|worst| worst.contains(&(slot, rule))) {
                needed.entry(slot).or_insert_with(empty).insert(rule.index());
            }
        }
    }
    (used, needed)
}

fn propose(draft: &Draft, usage: &RulesBySlot, moves: &mut Vec<Move>) {
    let mut narrow = |rules: &FixedBitSet, slots: &[Option<Slot>]| {
        let mut inner: Vec<Slot> = slots.iter().flatten().copied().collect();
        inner.sort_unstable();
        moves.push(Move::Narrow {
            rules: rules.ones().map(RuleId::new).collect(),
            slots: inner,
            at_start: slots.contains(&None),
        });
    };
    let within = |rules: &FixedBitSet| -> Vec<Option<Slot>> {
        usage.iter().filter(|(_, used)| used.is_subset(rules)).map(|(&slot, _)| slot).collect()
    };
    let mut first = 0;
    for siblings in draft.alternatives() {
        let all: FixedBitSet = (first..first + siblings.len()).collect();
        first += siblings.len();
        for (&slot, used) in usage {
            if used.is_subset(&all) && used.count_ones(..) < siblings.len() {
                narrow(used, &[slot]);
                narrow(used, &within(used));
            }
        }
        for rule in all.ones() {
            let mut others = all.clone();
            others.remove(rule);
            if let slots @ [_, ..] = &within(&others)[..] {
                narrow(&others, slots);
            }
        }
    }
}
