//! The least sets that satisfy some inclusions, as FIRST and FOLLOW sets are.
//!
//! A set that has grown is passed on to those that include it, until none grows. Sets only gain
//! members that they must have, so that is the least solution (Kildall's worklist, 1973).

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

/// A set that can only grow.
pub(crate) trait Set: Clone {
    /// Adds the members of `other`, and says whether one was new.
    fn absorb(&mut self, other: &Self) -> bool;
}

impl Set for u128 {
    fn absorb(&mut self, other: &Self) -> bool {
        std::mem::replace(self, *self | other) != *self
    }
}

impl Set for FixedBitSet {
    fn absorb(&mut self, other: &Self) -> bool {
        let grows = !other.is_subset(self);
        self.union_with(other);
        grows
    }
}

/// Sets, some of which must include others.
pub(crate) struct SetConstraints<S> {
    pub(crate) sets: Vec<S>,
    empty: S,
    /// Pairs of a subset and its superset.
    inclusions: Vec<(usize, usize)>,
}

impl<S: Set> SetConstraints<S> {
    pub(crate) fn new(empty: S, count: usize) -> Self {
        Self { sets: vec![empty.clone(); count], empty, inclusions: Vec::new() }
    }

    /// Adds an empty set, and returns its index.
    pub(crate) fn add(&mut self) -> usize {
        self.sets.push(self.empty.clone());
        self.sets.len() - 1
    }

    /// Makes the set `whole` include the set `part`.
    pub(crate) fn include(&mut self, whole: usize, part: usize) {
        self.inclusions.push((part, whole));
    }

    /// The least sets that satisfy every inclusion.
    pub(crate) fn solve(mut self) -> Vec<S> {
        self.inclusions.sort_unstable();
        let mut agenda = VecDeque::from_iter((0..self.sets.len()).rev());
        let mut is_waiting = vec![true; self.sets.len()];
        while let Some(from) = agenda.pop_front() {
            is_waiting[from] = false;
            let inclusions =
                &self.inclusions[self.inclusions.partition_point(|inclusion| inclusion.0 < from)..];
            for &(_, to) in inclusions.iter().take_while(|inclusion| inclusion.0 == from) {
                if let Ok([source, target]) = self.sets.get_disjoint_mut([from, to])
                    && target.absorb(source)
                    && !std::mem::replace(&mut is_waiting[to], true)
                {
                    agenda.push_back(to);
                }
            }
        }
        self.sets
    }
}
