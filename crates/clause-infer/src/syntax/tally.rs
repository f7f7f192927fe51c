//! Counting how often the examples bear something out.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// How often something was so, out of how many times.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) hits: usize,
    pub(super) all: usize,
}

impl Tally {
    pub(super) fn add(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.all += 1;
    }

    pub(super) fn share(self) -> f64 {
        self.hits as f64 / self.all.max(1) as f64
    }
}

impl FromIterator<bool> for Tally {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        let mut tally = Self::default();
        cases.into_iter().for_each(|is_hit| tally.add(is_hit));
        tally
    }
}

/// A tally for each key.
pub(super) struct Tallies<K>(FxHashMap<K, Tally>);

impl<K> Default for Tallies<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Ord + Hash + Copy> Tallies<K> {
    pub(super) fn add(&mut self, key: K, is_hit: bool) {
        self.0.entry(key).or_default().add(is_hit);
    }

    pub(super) fn get(&self, key: K) -> Tally {
        self.0.get(&key).copied().unwrap_or_default()
    }

    /// The keys with at least so many `hits`, which make up at least this `share`.
    pub(super) fn keys_with(&self, hits: usize, share: f64) -> BTreeSet<K> {
        let passing = self.0.iter().filter(|(_, own)| own.hits >= hits && own.share() >= share);
        passing.map(|(&key, _)| key).collect()
    }
}

/// How often each of `keys` occurs.
pub(super) fn counts<K: Ord>(keys: impl IntoIterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    keys.into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}
