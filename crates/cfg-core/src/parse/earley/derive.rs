//! From the trace of a recognised input to its forest, from the root down and only as far as asked.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::order::TreeOrder;
use super::tables::{AfterDot, EarleyTables, SlotId};
use super::trace::{CallId, Reason, Trace};
use crate::grammar::Nonterminal;
use crate::ids::{RuleId, id};
use crate::parse::forest::{Family, ForestNode, NodeId};
use crate::parse::limits::ParseLimits;
use crate::parse::preference::PackedForest;
use crate::parse::recursion::LeftRecursion;
use crate::run::LimitExceeded;

/// A nonterminal, or the part of a rule before a dot, over a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct NodeKey {
    slot: SlotId,
    start: u32,
    end: u32,
}

/// The part of a forest that has been asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct PartialForest {
    nodes: IndexVec<NodeId, PartialNode>,
    /// Each with the one before it of the same node.
    families: IndexVec<FamilyId, (Family, FamilyId)>,
    /// The first few nodes that end at a position are chained together, which on long inputs
    /// misses the cache far less than hashing them all. This is the head of each chain.
    latest: Vec<NodeId>,
    /// The others, by their end and then their slot and start. The last children of one node all
    /// have its end, so they are found in one small table.
    unchained: FxHashMap<u32, FxHashMap<(SlotId, u32), NodeId>>,
    unchained_count: usize,
}

#[derive(Clone, Copy, Debug)]
struct PartialNode {
    key: NodeKey,
    /// The one before it in its chain.
    previous: NodeId,
    last_family: FamilyId,
    is_expanded: bool,
}

id! {
    struct FamilyId
}

/// The most nodes in a chain. The others that end there are hashed.
const MAX_CHAIN: usize = 12;
const NO_FAMILY: FamilyId = FamilyId::from_raw_unchecked(u32::MAX);

impl PartialForest {
    fn reset(&mut self, length: usize) {
        self.nodes.clear();
        self.families.clear();
        self.unchained.clear();
        self.unchained_count = 0;
        self.latest.clear();
        self.latest.resize(length + 1, NodeId::NONE);
        self.add(NodeKey { slot: SlotId::from_raw(u32::MAX), start: 0, end: 0 }, NodeId::NONE);
    }

    fn key(&self, node: NodeId) -> NodeKey {
        self.nodes[node].key
    }

    fn intern(&mut self, key: NodeKey) -> NodeId {
        let (new, latest) = (self.nodes.next_idx(), self.latest[key.end as usize]);
        let mut next = latest;
        for _ in 0..MAX_CHAIN {
            if next == NodeId::NONE {
                self.latest[key.end as usize] = new;
                return self.add(key, latest);
            } else if self.key(next) == key {
                return next;
            }
            next = self.nodes[next].previous;
        }
        let ending_here = self.unchained.entry(key.end).or_default();
        let node = *ending_here.entry((key.slot, key.start)).or_insert(new);
        self.unchained_count += usize::from(node == new);
        if node == new { self.add(key, NodeId::NONE) } else { node }
    }

    fn add(&mut self, key: NodeKey, previous: NodeId) -> NodeId {
        self.nodes.push(PartialNode { key, previous, last_family: NO_FAMILY, is_expanded: false })
    }

    fn add_family(&mut self, family: Family) {
        let last = &mut self.nodes[family.node].last_family;
        self.families.push((family, std::mem::replace(last, self.families.next_idx())));
    }

    fn families_of(&self, node: NodeId) -> impl Iterator<Item = Family> {
        let last = self.families.get(self.nodes[node].last_family);
        std::iter::successors(last, |&&(_, previous)| self.families.get(previous))
            .map(|&(family, _)| family)
    }

    fn bytes(&self) -> usize {
        let hashed = self.unchained_count * size_of::<((SlotId, u32), NodeId)>();
        size_of_val(&self.nodes.raw[..]) + hashed + size_of_val(&self.families.raw[..])
    }
}

pub(super) struct ForestBuilder<'a> {
    tables: &'a EarleyTables,
    order: &'a TreeOrder,
    trace: &'a Trace,
    partial: &'a mut PartialForest,
    limits: &'a ParseLimits,
}

impl PackedForest for ForestBuilder<'_> {
    #[inline]
    fn node(&self, node: NodeId) -> ForestNode {
        self.describe(self.partial.key(node))
    }

    #[inline]
    fn families(&mut self, node: NodeId, families: &mut Vec<Family>) -> Result<(), LimitExceeded> {
        self.expand(node)?;
        families.extend(self.partial.families_of(node));
        Ok(())
    }

    fn first_rule(&self, node: NodeId) -> Option<RuleId> {
        let NodeKey { slot, start, end } = self.partial.key(node);
        let traced = (start < end).then(|| self.trace.reasons(slot, start, end))?;
        let traced = traced.map(|reason| self.tables.dotted_rules[self.trace.source(reason)].rule);
        // What a shortcut passed over is not in the trace, but has its families by now.
        traced.chain(self.partial.families_of(node).map(|family| family.rule)).min()
    }
}

impl<'a> ForestBuilder<'a> {
    /// For a trace of `length` terminals.
    pub(super) fn new(
        tables: &'a EarleyTables,
        (trace, length): (&'a Trace, usize),
        partial: &'a mut PartialForest,
        limits: &'a ParseLimits,
    ) -> Self {
        partial.reset(length);
        Self { tables, order: tables.order(), trace, partial, limits }
    }

    /// The node for the first `end` terminals, which `start`, the nonterminal sought, derives.
    pub(super) fn root(&mut self, start: Nonterminal, end: u32) -> Result<NodeId, LimitExceeded> {
        let goal = self.intern(NodeKey { slot: SlotId::finished(self.tables.goal), start: 0, end });
        let root = self.intern(NodeKey { slot: SlotId::finished(start), start: 0, end });
        // Shortcuts may have passed over the root.
        if end > 0 {
            self.expand(goal)?;
        }
        Ok(root)
    }

    /// Every node, and every family of those from `root` on.
    pub(super) fn all(
        mut self,
        root: NodeId,
    ) -> Result<(IndexVec<NodeId, ForestNode>, Vec<Family>), LimitExceeded> {
        // Depth first, so that one part of the input is finished while its trace is in the cache.
        let mut unexpanded = Vec::from_iter(self.partial.nodes.indices().skip(root.index()));
        while let Some(node) = unexpanded.pop() {
            let known = self.partial.nodes.len();
            self.expand(node)?;
            unexpanded.extend((known..self.partial.nodes.len()).map(NodeId::new));
        }
        // Both lists are converted in place.
        let PartialForest { nodes, families, .. } = std::mem::take(self.partial);
        let nodes = nodes.into_iter().map(|node| self.describe(node.key)).collect();
        let families = families.into_iter().map(|(family, _)| family);
        Ok((nodes, families.filter(|family| family.node >= root).collect()))
    }

    #[inline]
    fn describe(&self, NodeKey { slot, start, end }: NodeKey) -> ForestNode {
        let recursion = self.order.recursion.get(slot.index());
        ForestNode {
            nonterminal: recursion.map(|_| slot.head()),
            span: start..end,
            is_list: recursion == Some(&LeftRecursion::List),
            cycle: self.order.cycles.get(slot).copied().flatten(),
        }
    }

    fn intern(&mut self, key: NodeKey) -> NodeId {
        // How the empty word is derived does not depend on where.
        self.partial.intern(if key.start == key.end {
            NodeKey { start: 0, end: 0, ..key }
        } else {
            key
        })
    }

    fn expand(&mut self, node: NodeId) -> Result<(), LimitExceeded> {
        if std::mem::replace(&mut self.partial.nodes[node].is_expanded, true) {
            return Ok(());
        }
        let NodeKey { slot, start, end } = self.partial.key(node);
        if start == end {
            self.expand_empty(node, slot);
            return Ok(());
        }
        for reason in self.trace.reasons(slot, start, end) {
            match reason {
                Reason::Read(from) => self.advance(node, from, end - 1),
                Reason::Skip(from) => self.advance(node, from, end),
                Reason::Return(call) => self.advance_by_return(node, call, end),
                Reason::Returns(from) => (self.trace.bundled_calls(from, start, end))
                    .for_each(|call| self.advance_by_return(node, call, end)),
            }
        }
        self.limits.check_memory(self.partial.bytes(), "bytes in a forest")
    }

    fn expand_empty(&mut self, node: NodeId, slot: SlotId) {
        if !self.tables.is_finished(slot) {
            return self.add_family(node, slot - 1, 0);
        }
        for &(rule, last) in &self.tables.empty_rules[slot.head().index()] {
            match last {
                Some(last) => self.add_family(node, last, 0),
                None => self.partial.add_family(Family {
                    node,
                    rule,
                    dot: 0,
                    prefix: NodeId::NONE,
                    last: NodeId::NONE,
                }),
            }
        }
    }

    fn advance_by_return(&mut self, node: NodeId, call: CallId, end: u32) {
        let top = self.trace.calls[self.undo_shortcuts(call, end)];
        self.advance(node, top.slot, top.position);
    }

    /// Adds the completions that the shortcut of `call` passed over, and returns the top call.
    fn undo_shortcuts(&mut self, mut call: CallId, end: u32) -> CallId {
        let calls = &self.trace.calls;
        while let Some(shortcut) = calls[call].shortcut {
            let (inner, outer) = (calls[call], calls[shortcut.caller]);
            let head = self.tables.slots[inner.slot].target;
            let known = self.partial.nodes.next_idx();
            let node = self.intern(NodeKey { slot: head, start: outer.position, end });
            self.advance(node, inner.slot, inner.position);
            // Only this chain leads to the node, so if it is old then the rest has been done.
            if node < known {
                return shortcut.top;
            }
            call = shortcut.caller;
        }
        call
    }

    /// Records that slot `from`, reading on from `split`, has `node` as its target.
    fn advance(&mut self, node: NodeId, mut from: SlotId, mut split: u32) {
        let key = self.partial.key(node);
        loop {
            let slot = self.tables.dotted_rules[from].successor;
            if slot == key.slot {
                return self.add_family(node, from, split);
            }
            // The rest of the rule derives only the empty word, and the chart has no items for it.
            let between = self.intern(NodeKey { slot, ..key });
            self.add_family(between, from, split);
            (from, split) = (slot, key.end);
        }
    }

    fn add_family(&mut self, node: NodeId, from: SlotId, split: u32) {
        let NodeKey { start, end, .. } = self.partial.key(node);
        let place = self.tables.dotted_rules[from];
        let prefix = if place.dot == 0 {
            NodeId::NONE
        } else {
            self.intern(NodeKey { slot: from, start, end: split })
        };
        let last = match self.tables.slots[from].next {
            AfterDot::Nonterminal(n) | AfterDot::Nullable(n) => {
                self.intern(NodeKey { slot: SlotId::finished(n), start: split, end })
            }
            AfterDot::Class(_) | AfterDot::End => NodeId::NONE,
        };
        self.partial.add_family(Family { node, rule: place.rule, dot: place.dot, prefix, last });
    }
}
