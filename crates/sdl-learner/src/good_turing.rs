//! Estimating recall from the seeds alone.
//!
//! A seed that needs a rule which no other seed needs would be rejected by a grammar that was
//! learned without it. So the share of such seeds is a leave-one-out estimate of how often a new
//! input is rejected. It is the Good-Turing estimate of unseen mass (Good, 1953), counted by seeds.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// The share of seeds that need nothing that no other needs. Each seed comes with what it needs, or
/// with `None` if it does not parse.
pub(crate) fn coverage<T: Eq + Hash>(seeds: impl Iterator<Item = Option<Vec<T>>>) -> f64 {
    let seeds = Vec::from_iter(seeds.map(|needs| needs.map(FxHashSet::from_iter)));
    let mut counts: FxHashMap<&T, usize> = FxHashMap::default();
    seeds.iter().flatten().flatten().for_each(|need| *counts.entry(need).or_default() += 1);
    let covered = seeds.iter().flatten().filter(|needs| needs.iter().all(|need| counts[need] > 1));
    covered.count() as f64 / seeds.len().max(1) as f64
}
