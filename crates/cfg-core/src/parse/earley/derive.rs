//! From the trace of an accepted input to its forest, from the root down.

use rustc_hash::FxHashMap;

use super::tables::{Next, Tables};
use super::trace::{Cause, Trace};
use crate::parse::ParseLimits;
use crate::parse::forest::{Family, Forest, ForestNode, NO_NODE};
use crate::run::LimitExceeded;
use crate::{Nonterminal, Terminal};

pub(super) fn forest(
    tables: &Tables,
    trace: &Trace,
    sentence: &[Terminal],
    limits: ParseLimits,
) -> Result<Forest, LimitExceeded> {
    let nodes = Nodes {
        keys: Vec::new(),
        latest: vec![None; sentence.len() + 1],
        rest: FxHashMap::default(),
    };
    let mut deriver = Deriver { tables, trace, nodes, agenda: Vec::new(), families: Vec::new() };
    let end = sentence.len() as u32;
    deriver.node(Key { slot: tables.goal, start: 0, end });
    let root = deriver.node(Key { slot: tables.grammar.start().index() as u32, start: 0, end });
    while let Some(node) = deriver.agenda.pop() {
        deriver.expand(node);
        limits.check_memory(deriver.bytes(), "bytes in a forest")?;
    }

    let nodes = deriver.nodes.keys.into_iter().map(|(Key { slot, start, end }, _)| ForestNode {
        nonterminal: (slot < tables.goal).then(|| Nonterminal::new(slot as usize)),
        span: start..end,
    });
    Ok(Forest::new(nodes.collect(), deriver.families, root, sentence.to_vec(), limits))
}

/// A nonterminal, or the part of a rule before a dot, over a span.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    slot: u32,
    start: u32,
    end: u32,
}

/// Numbers keys. The first few that end at a position are chained together, which on long
/// inputs misses the cache far less than hashing them all.
struct Nodes {
    /// Each with the one before it in its chain.
    keys: Vec<(Key, Option<u32>)>,
    /// The head of each position's chain.
    latest: Vec<Option<u32>>,
    rest: FxHashMap<Key, u32>,
}

impl Nodes {
    const CHAIN: usize = 6;

    fn key(&self, node: u32) -> Key {
        self.keys[node as usize].0
    }

    /// The number of `key`, and whether it is new.
    fn intern(&mut self, key: Key) -> (u32, bool) {
        let (new, latest) = (self.keys.len() as u32, self.latest[key.end as usize]);
        let mut next = latest;
        for _ in 0..Self::CHAIN {
            match next {
                Some(node) if self.key(node) == key => return (node, false),
                Some(node) => next = self.keys[node as usize].1,
                None => {
                    self.keys.push((key, latest));
                    self.latest[key.end as usize] = Some(new);
                    return (new, true);
                }
            }
        }
        let node = *self.rest.entry(key).or_insert(new);
        self.keys.extend((node == new).then_some((key, None)));
        (node, node == new)
    }
}

struct Deriver<'a> {
    tables: &'a Tables,
    trace: &'a Trace,
    nodes: Nodes,
    agenda: Vec<u32>,
    families: Vec<Family>,
}

impl Deriver<'_> {
    fn bytes(&self) -> usize {
        let hashed = self.nodes.rest.len() * size_of::<(Key, u32)>();
        size_of_val(&self.nodes.keys[..]) + hashed + size_of_val(&self.families[..])
    }

    fn node(&mut self, key: Key) -> u32 {
        // How the empty word is derived does not depend on where.
        let key = if key.start == key.end { Key { start: 0, end: 0, ..key } } else { key };
        let (node, is_new) = self.nodes.intern(key);
        self.agenda.extend(is_new.then_some(node));
        node
    }

    fn expand(&mut self, node: u32) {
        let Key { slot, start, end } = self.nodes.key(node);
        if start == end {
            return self.expand_empty(node, slot);
        }
        for cause in self.trace.causes(slot, start, end) {
            let (from, split) = match cause {
                Cause::Read(from) => (from, end - 1),
                Cause::Skip(from) => (from, end),
                Cause::Return(call) => {
                    let top = self.trace.calls[self.undo_shortcuts(call, end) as usize];
                    (top.slot, top.position)
                }
            };
            self.advance(node, from, split);
        }
    }

    fn expand_empty(&mut self, node: u32, slot: u32) {
        if !self.tables.is_finished(slot) {
            return self.add_family(node, slot - 1, 0);
        }
        for &(rule, last) in &self.tables.empty_rules[slot as usize] {
            match last {
                Some(last) => self.add_family(node, last, 0),
                None => self.families.push(Family { node, rule, prefix: NO_NODE, last: NO_NODE }),
            }
        }
    }

    /// Adds the completions that the shortcut of `call` passed over, and returns the top call.
    fn undo_shortcuts(&mut self, mut call: u32, end: u32) -> u32 {
        let calls = &self.trace.calls;
        while let Some(shortcut) = calls[call as usize].shortcut {
            let (inner, outer) = (calls[call as usize], calls[shortcut.caller as usize]);
            let head = self.tables.slots[inner.slot as usize].target;
            let known = self.nodes.keys.len();
            let node = self.node(Key { slot: head, start: outer.position, end });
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
        let key = self.nodes.key(node);
        loop {
            let slot = self.tables.places[from as usize].successor;
            if slot == key.slot {
                return self.add_family(node, from, split);
            }
            // The rest of the rule derives only the empty word, and the chart has no items for it.
            let between = self.node(Key { slot, ..key });
            self.add_family(between, from, split);
            (from, split) = (slot, key.end);
        }
    }

    fn add_family(&mut self, node: u32, from: u32, split: u32) {
        let Key { start, end, .. } = self.nodes.key(node);
        let place = self.tables.places[from as usize];
        let prefix =
            if place.dot == 0 { NO_NODE } else { self.node(Key { slot: from, start, end: split }) };
        let last = match self.tables.slots[from as usize].next {
            Next::Nonterminal(slot) | Next::Nullable(slot) => {
                self.node(Key { slot, start: split, end })
            }
            Next::Class(_) | Next::End => NO_NODE,
        };
        self.families.push(Family { node, rule: place.rule, prefix, last });
    }
}
