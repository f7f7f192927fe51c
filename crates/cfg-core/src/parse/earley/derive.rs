//! From the trace of a recognised input to its forest, from the root down and only as far as asked.

use rustc_hash::FxHashMap;

use super::order::Order;
use super::tables::{EarleyTables, Next};
use super::trace::{Reason, Trace};
use crate::grammar::Nonterminal;
use crate::parse::forest::{Family, ForestNode, NO_NODE};
use crate::parse::limits::ParseLimits;
use crate::parse::preference::Packed;
use crate::parse::recursion::LeftRecursion;
use crate::run::LimitExceeded;

/// A nonterminal, or the part of a rule before a dot, over a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    slot: u32,
    start: u32,
    end: u32,
}

/// The part of a forest that has been asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct PartialForest {
    nodes: Vec<PartialNode>,
    /// Each with the one before it of the same node.
    families: Vec<(Family, u32)>,
    /// The first few nodes that end at a position are chained together, which on long inputs
    /// misses the cache far less than hashing them all. This is the head of each chain.
    latest: Vec<u32>,
    unchained: FxHashMap<Key, u32>,
}

#[derive(Clone, Copy, Debug)]
struct PartialNode {
    key: Key,
    /// The one before it in its chain.
    previous: u32,
    last_family: u32,
    is_expanded: bool,
}

const MAX_CHAIN: usize = 12;
const NO_FAMILY: u32 = u32::MAX;

impl PartialForest {
    fn reset(&mut self, length: usize) {
        self.nodes.clear();
        self.families.clear();
        self.unchained.clear();
        self.latest.clear();
        self.latest.resize(length + 1, NO_NODE);
        self.add(Key { slot: u32::MAX, start: 0, end: 0 }, NO_NODE);
    }

    fn key(&self, node: u32) -> Key {
        self.nodes[node as usize].key
    }

    fn intern(&mut self, key: Key) -> u32 {
        let (new, latest) = (self.nodes.len() as u32, self.latest[key.end as usize]);
        let mut next = latest;
        for _ in 0..MAX_CHAIN {
            if next == NO_NODE {
                self.latest[key.end as usize] = new;
                return self.add(key, latest);
            } else if self.key(next) == key {
                return next;
            }
            next = self.nodes[next as usize].previous;
        }
        let node = *self.unchained.entry(key).or_insert(new);
        if node == new { self.add(key, NO_NODE) } else { node }
    }

    fn add(&mut self, key: Key, previous: u32) -> u32 {
        self.nodes.push(PartialNode { key, previous, last_family: NO_FAMILY, is_expanded: false });
        self.nodes.len() as u32 - 1
    }

    fn add_family(&mut self, family: Family) {
        let last = &mut self.nodes[family.node as usize].last_family;
        self.families.push((family, std::mem::replace(last, self.families.len() as u32)));
    }

    fn families_of(&self, node: u32) -> impl Iterator<Item = Family> {
        let last = self.families.get(self.nodes[node as usize].last_family as usize);
        std::iter::successors(last, |&&(_, previous)| self.families.get(previous as usize))
            .map(|&(family, _)| family)
    }

    fn bytes(&self) -> usize {
        let hashed = self.unchained.len() * size_of::<(Key, u32)>();
        size_of_val(&self.nodes[..]) + hashed + size_of_val(&self.families[..])
    }
}

pub(super) struct Deriver<'a> {
    tables: &'a EarleyTables,
    order: &'a Order,
    trace: &'a Trace,
    partial: &'a mut PartialForest,
    limits: &'a ParseLimits,
}

impl Packed for Deriver<'_> {
    #[inline]
    fn node(&self, node: u32) -> ForestNode {
        let Key { slot, start, end } = self.partial.key(node);
        let recursion = self.order.recursion.get(slot as usize);
        ForestNode {
            nonterminal: recursion.map(|_| Nonterminal::new(slot as usize)),
            span: start..end,
            is_list: recursion == Some(&LeftRecursion::List),
            cycle: self.order.cycles.get(slot as usize).copied().flatten(),
        }
    }

    #[inline]
    fn families(&mut self, node: u32, families: &mut Vec<Family>) -> Result<(), LimitExceeded> {
        self.expand(node)?;
        families.extend(self.partial.families_of(node));
        Ok(())
    }

    fn first_rule(&self, node: u32) -> Option<u32> {
        let Key { slot, start, end } = self.partial.key(node);
        let traced = (start < end).then(|| self.trace.causes(slot, start, end))?;
        let traced = traced.map(|cause| self.tables.places[self.trace.source(cause) as usize].rule);
        // What a shortcut passed over is not in the trace, but has its families by now.
        traced.chain(self.partial.families_of(node).map(|family| family.rule)).min()
    }
}

impl<'a> Deriver<'a> {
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
    pub(super) fn root(&mut self, start: Nonterminal, end: u32) -> Result<u32, LimitExceeded> {
        let goal = self.intern(Key { slot: self.tables.goal, start: 0, end });
        let root = self.intern(Key { slot: start.index() as u32, start: 0, end });
        // Shortcuts may have passed over the root.
        if end > 0 {
            self.expand(goal)?;
        }
        Ok(root)
    }

    /// Every node, and every family of those from `root` on.
    pub(super) fn all(
        mut self,
        root: u32,
    ) -> Result<(Vec<ForestNode>, Vec<Family>), LimitExceeded> {
        let mut next = root;
        while (next as usize) < self.partial.nodes.len() {
            self.expand(next)?;
            next += 1;
        }
        let nodes = (0..next).map(|node| self.node(node)).collect();
        let families = std::mem::take(self.partial).families.into_iter();
        Ok((nodes, families.map(|(family, _)| family).filter(|f| f.node >= root).collect()))
    }

    fn intern(&mut self, key: Key) -> u32 {
        // How the empty word is derived does not depend on where.
        self.partial.intern(if key.start == key.end {
            Key { start: 0, end: 0, ..key }
        } else {
            key
        })
    }

    fn expand(&mut self, node: u32) -> Result<(), LimitExceeded> {
        if std::mem::replace(&mut self.partial.nodes[node as usize].is_expanded, true) {
            return Ok(());
        }
        let Key { slot, start, end } = self.partial.key(node);
        if start == end {
            self.expand_empty(node, slot);
            return Ok(());
        }
        for cause in self.trace.causes(slot, start, end) {
            match cause {
                Reason::Read(from) => self.advance(node, from, end - 1),
                Reason::Skip(from) => self.advance(node, from, end),
                Reason::Return(call) => self.advance_by_return(node, call, end),
                Reason::Returns(from) => (self.trace.bundled_calls(from, start, end))
                    .for_each(|call| self.advance_by_return(node, call, end)),
            }
        }
        self.limits.check_memory(self.partial.bytes(), "bytes in a forest")
    }

    fn expand_empty(&mut self, node: u32, slot: u32) {
        if !self.tables.is_finished(slot) {
            return self.add_family(node, slot - 1, 0);
        }
        for &(rule, last) in &self.tables.empty_rules[slot as usize] {
            match last {
                Some(last) => self.add_family(node, last, 0),
                None => self.partial.add_family(Family {
                    node,
                    rule,
                    dot: 0,
                    prefix: NO_NODE,
                    last: NO_NODE,
                }),
            }
        }
    }

    fn advance_by_return(&mut self, node: u32, call: u32, end: u32) {
        let top = self.trace.calls[self.undo_shortcuts(call, end) as usize];
        self.advance(node, top.slot, top.position);
    }

    /// Adds the completions that the shortcut of `call` passed over, and returns the top call.
    fn undo_shortcuts(&mut self, mut call: u32, end: u32) -> u32 {
        let calls = &self.trace.calls;
        while let Some(shortcut) = calls[call as usize].shortcut {
            let (inner, outer) = (calls[call as usize], calls[shortcut.caller as usize]);
            let head = self.tables.slots[inner.slot as usize].target;
            let known = self.partial.nodes.len();
            let node = self.intern(Key { slot: head, start: outer.position, end });
            self.advance(node, inner.slot, inner.position);
            // Only this chain leads to the node, so if it is old then the rest has been done.
            if (node as usize) < known {
                return shortcut.top;
            }
            call = shortcut.caller;
        }
        call
    }

    /// Records that slot `from`, reading on from `split`, has `node` as its target.
    fn advance(&mut self, node: u32, mut from: u32, mut split: u32) {
        let key = self.partial.key(node);
        loop {
            let slot = self.tables.places[from as usize].successor;
            if slot == key.slot {
                return self.add_family(node, from, split);
            }
            // The rest of the rule derives only the empty word, and the chart has no items for it.
            let between = self.intern(Key { slot, ..key });
            self.add_family(between, from, split);
            (from, split) = (slot, key.end);
        }
    }

    fn add_family(&mut self, node: u32, from: u32, split: u32) {
        let Key { start, end, .. } = self.partial.key(node);
        let place = self.tables.places[from as usize];
        let prefix = if place.dot == 0 {
            NO_NODE
        } else {
            self.intern(Key { slot: from, start, end: split })
        };
        let last = match self.tables.slots[from as usize].next {
            Next::Nonterminal(slot) | Next::Nullable(slot) => {
                self.intern(Key { slot, start: split, end })
            }
            Next::Class(_) | Next::End => NO_NODE,
        };
        self.partial.add_family(Family { node, rule: place.rule, dot: place.dot, prefix, last });
    }
}
