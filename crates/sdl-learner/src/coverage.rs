//! Estimating recall from the seeds alone.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// Good and Turing's estimate of how likely a new input is to need only what the seeds show: the
/// share of seeds that need nothing that no other needs. Each seed comes with what it needs, or
/// with `None` if it does not parse.
pub(crate) fn coverage<T: Eq + Hash>(seeds: impl Iterator<Item = Option<Vec<T>>>) -> f64 {
    let seeds = Vec::from_iter(seeds.map(|needs| needs.map(FxHashSet::from_iter)));
    let mut counts: FxHashMap<&T, usize> = FxHashMap::default();
    seeds.iter().flatten().flatten().for_each(|need| *counts.entry(need).or_default() += 1);
    let covered = seeds.iter().flatten().filter(|needs| needs.iter().all(|need| counts[need] > 1));
    covered.count() as f64 / seeds.len().max(1) as f64
}
