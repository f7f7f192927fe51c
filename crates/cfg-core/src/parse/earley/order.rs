//! What must be known of a grammar to put its trees in order. Recognising needs none of it.

use std::num::NonZeroU32;

use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::tables::{AfterDot, EarleyTables, SlotId};
use crate::graph;
use crate::parse::recursion::{LeftRecursion, left_recursion};

#[derive(Clone, Debug)]
pub(in crate::parse) struct TreeOrder {
    /// By nonterminal.
    pub(in crate::parse) recursion: Vec<LeftRecursion>,
    /// By slot. Nodes of a forest can be on one cycle only if their slots have the same number.
    pub(super) cycles: IndexVec<SlotId, Option<NonZeroU32>>,
}

impl TreeOrder {
    pub(super) fn new(tables: &EarleyTables) -> Self {
        // An edge leads to a child that can have the whole span of its parent.
        let mut edges = IndexSet::<_, FxBuildHasher>::default();
        let mut link = |from: SlotId, child: SlotId| {
            let parent = tables.dotted_rules[from].successor;
            edges.insert((parent.index(), child.index()));
        };
        for (from, slot) in tables.slots.iter_enumerated() {
            if matches!(slot.next, AfterDot::Nullable(_)) && tables.dotted_rules[from].dot > 0 {
                link(from, from);
            }
        }
        for &from in tables.corners.iter().flatten() {
            if let AfterDot::Nonterminal(n) | AfterDot::Nullable(n) = tables.slots[from].next {
                link(from, SlotId::finished(n));
            }
        }
        let mut cycles = index_vec![None; tables.slots.len()];
        for (number, members) in (1..).zip(graph::components(cycles.len(), edges.iter().copied())) {
            if members.len() > 1 || edges.contains(&(members[0], members[0])) {
                members
                    .iter()
                    .for_each(|&slot| cycles[SlotId::new(slot)] = NonZeroU32::new(number));
            }
        }
        Self { recursion: left_recursion(&tables.grammar), cycles }
    }
}
