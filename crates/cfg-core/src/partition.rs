//! The coarsest disjoint blocks from which some range sets can be put together.
//!
//! The ends of all ranges cut the terminals into stretches, in each of which the same sets hold.
//! Stretches with the same sets make one block: a minterm, in the terms of symbolic automata.

use indexmap::IndexSet;

use crate::ranges::{RangeSet, Terminal};

/// Disjoint blocks such that each of the given sets is a union of blocks.
///
/// Two terminals share a block exactly when the same sets contain them, so a table
/// needs one column per block, however wide the classes are.
///
/// ```
/// use cfg_core::{Partition, RangeSet};
///
/// let (digits, zero) = (RangeSet::from('0'..='9'), RangeSet::from('0'));
/// let partition = Partition::new([&digits, &zero]);
/// assert_eq!(partition.blocks(), [zero, RangeSet::from('1'..='9')]);
/// assert_eq!(partition.block_of('x'.into()), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Partition {
    blocks: Vec<RangeSet>,
    /// Where each stretch of terminals starts, and its block if it has one.
    stretches: Vec<(Terminal, Option<usize>)>,
}

impl Partition {
    /// Partitions the union of `sets`. Blocks are numbered by their least members.
    pub fn new<'a>(sets: impl IntoIterator<Item = &'a RangeSet>) -> Self {
        let sets: IndexSet<&RangeSet> = sets.into_iter().collect();
        let mut starts: Vec<Terminal> = (sets.iter().flat_map(|set| set.ranges()))
            .flat_map(|range| [Some(*range.start()), range.end().checked_add(1)])
            .flatten()
            .collect();
        starts.sort_unstable();
        starts.dedup();

        let mut owners = vec![Vec::new(); starts.len()];
        for (index, set) in sets.iter().enumerate() {
            for range in set.ranges() {
                let from = starts.partition_point(|start| start < range.start());
                let to = starts.partition_point(|start| start <= range.end());
                owners[from..to].iter_mut().for_each(|list| list.push(index));
            }
        }

        let mut signatures = IndexSet::new();
        let stretches: Vec<(Terminal, Option<usize>)> = (starts.iter().zip(owners))
            .map(|(&start, list)| {
                (start, (!list.is_empty()).then(|| signatures.insert_full(list).0))
            })
            .collect();
        let mut ranges = vec![Vec::new(); signatures.len()];
        for (index, &(start, block)) in stretches.iter().enumerate() {
            if let Some(block) = block {
                ranges[block]
                    .push(start..=starts.get(index + 1).map_or(Terminal::MAX, |next| next - 1));
            }
        }
        let blocks = ranges.into_iter().map(RangeSet::from_ranges).collect();
        Self { blocks, stretches }
    }

    /// The blocks.
    pub fn blocks(&self) -> &[RangeSet] {
        &self.blocks
    }

    /// The block of `terminal`, or `None` if no set contains it.
    pub fn block_of(&self, terminal: Terminal) -> Option<usize> {
        let after = self.stretches.partition_point(|&(start, _)| start <= terminal);
        self.stretches[..after].last()?.1
    }

    /// The blocks, in order, whose union is `set`, which is one of the partitioned sets.
    pub fn blocks_in(&self, set: &RangeSet) -> Vec<usize> {
        let mut blocks = Vec::new();
        for range in set.ranges() {
            let from = self.stretches.partition_point(|(start, _)| start < range.start());
            let inside =
                self.stretches[from..].iter().take_while(|(start, _)| start <= range.end());
            blocks.extend(inside.filter_map(|&(_, block)| block));
        }
        blocks.sort_unstable();
        blocks.dedup();
        blocks
    }
}
