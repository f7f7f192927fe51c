//! Finding where a draft allows more than its examples use.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chart::Chart;
use super::draft::{Draft, Example, Place};
use super::moves::Move;

/// The rules that expand the nonterminal at each place. The place `None` is the start.
type Usage = IndexMap<Option<Place>, FixedBitSet, FxBuildHasher>;

/// Moves that take from some places the rules that no example needs there.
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
/// An ambiguous draft can use a rule at a place where no example needs it.
fn usage(draft: &Draft, examples: &[Example], chart: &mut Chart) -> (Usage, Usage) {
    let steps = |chart: &mut Chart, example: &Example| {
        let mut steps = Vec::new();
        let Some(root) = chart.parse(&example.symbols, draft.start) else { return (steps, false) };
        chart.walk(&root, draft, |step| steps.extend(step.rule.map(|rule| (step.place, rule))));
        (steps, root.inside > root.best * 1.0001)
    };
    chart.load(draft);
    let best: Vec<_> = examples.iter().map(|example| steps(chart, example)).collect();
    chart.prefer_least_probable();
    let (mut used, mut needed) = (Usage::default(), Usage::default());
    let empty = || FixedBitSet::with_capacity(draft.rules.len());
    for (example, (best, is_ambiguous)) in examples.iter().zip(best) {
        let worst = is_ambiguous.then(|| steps(chart, example).0);
        for (place, rule) in best {
            used.entry(place).or_insert_with(empty).insert(rule);
            if worst.as_ref().is_none_or(|worst| worst.contains(&(place, rule))) {
                needed.entry(place).or_insert_with(empty).insert(rule);
            }
        }
    }
    (used, needed)
}

fn propose(draft: &Draft, usage: &Usage, moves: &mut Vec<Move>) {
    let mut narrow = |rules: &FixedBitSet, places: &[Option<Place>]| {
        let mut inner: Vec<Place> = places.iter().flatten().copied().collect();
        inner.sort_unstable();
        moves.push(Move::Narrow {
            rules: rules.ones().collect(),
            places: inner,
            at_start: places.contains(&None),
        });
    };
    let within = |rules: &FixedBitSet| -> Vec<Option<Place>> {
        usage.iter().filter(|(_, used)| used.is_subset(rules)).map(|(&place, _)| place).collect()
    };
    let mut first = 0;
    for siblings in draft.rules.chunk_by(|a, b| a.head == b.head) {
        let all: FixedBitSet = (first..first + siblings.len()).collect();
        first += siblings.len();
        for (&place, used) in usage {
            if used.is_subset(&all) && used.count_ones(..) < siblings.len() {
                narrow(used, &[place]);
                narrow(used, &within(used));
            }
        }
        for rule in all.ones() {
            let mut others = all.clone();
            others.remove(rule);
            if let places @ [_, ..] = &within(&others)[..] {
                narrow(&others, places);
            }
        }
    }
}
