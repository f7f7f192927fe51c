//! The least sets that satisfy some inclusions, as FIRST and FOLLOW sets are.

use fixedbitset::FixedBitSet;

pub(super) trait Set: Clone {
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
pub(super) struct Flow<S> {
    pub(super) sets: Vec<S>,
    links: Vec<(usize, usize)>,
}

impl<S: Set> Flow<S> {
    pub(super) fn new(empty: S, count: usize) -> Self {
        Self { sets: vec![empty; count], links: Vec::new() }
    }

    /// Makes the set `to` include the set `from`.
    pub(super) fn link(&mut self, from: u32, to: usize) {
        self.links.push((from as usize, to));
    }

    /// The least sets that respect every link.
    pub(super) fn settle(mut self) -> Vec<S> {
        self.links.sort_unstable();
        let mut agenda: Vec<usize> = (0..self.sets.len()).collect();
        while let Some(from) = agenda.pop() {
            let links = &self.links[self.links.partition_point(|link| link.0 < from)..];
            for &(_, to) in links.iter().take_while(|link| link.0 == from) {
                if let Ok([source, target]) = self.sets.get_disjoint_mut([from, to])
                    && target.absorb(source)
                {
                    agenda.push(to);
                }
            }
        }
        self.sets
    }
}
