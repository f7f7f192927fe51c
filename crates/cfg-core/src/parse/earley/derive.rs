//! From the trace of an accepted input to its forest, from the root down.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::{Next, Tables};
use super::trace::{Cause, Trace};
use crate::parse::ParseLimits;
use crate::parse::forest::{Child, Family, Forest, ForestNode};
use crate::run::LimitExceeded;
use crate::{Nonterminal, Terminal};

pub(super) fn forest(
    tables: &Tables,
    trace: &Trace,
    sentence: &[Terminal],
    limits: ParseLimits,
) -> Result<Forest, LimitExceeded> {
    let mut deriver = Deriver {
        tables,
        trace,
        ids: FxHashMap::default(),
        keys: Vec::new(),
        agenda: Vec::new(),
        families: Vec::new(),
        returned: FxHashSet::default(),
    };
    let end = sentence.len() as u32;
    deriver.node(Key { slot: tables.goal, start: 0, end });
    let root = deriver.node(Key { slot: tables.grammar.start().index() as u32, start: 0, end });
    while let Some(node) = deriver.agenda.pop() {
        deriver.expand(node);
        limits.check_memory(deriver.bytes(), "bytes in a forest")?;
    }

    let nodes = deriver.keys.iter().map(|&Key { slot, start, end }| ForestNode {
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

struct Deriver<'a> {
    tables: &'a Tables,
    trace: &'a Trace,
    ids: FxHashMap<Key, u32>,
    keys: Vec<Key>,
    agenda: Vec<u32>,
    families: Vec<Family>,
    /// The calls with a shortcut that are spelled out already, each with the end of its span.
    returned: FxHashSet<(u32, u32)>,
}

impl Deriver<'_> {
    fn bytes(&self) -> usize {
        let node = 2 * size_of::<Key>() + size_of::<ForestNode>() + 2 * size_of::<u32>();
        self.keys.len() * node + size_of_val(&self.families[..])
    }

    fn node(&mut self, key: Key) -> u32 {
        // How the empty word is derived does not depend on where.
        let key = if key.start == key.end { Key { start: 0, end: 0, ..key } } else { key };
        *self.ids.entry(key).or_insert_with(|| {
            self.agenda.push(self.keys.len() as u32);
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }

    fn expand(&mut self, node: u32) {
        let Key { slot, start, end } = self.keys[node as usize];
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
                None => self.families.push(Family { node, rule, prefix: None, last: Child::None }),
            }
        }
    }

    /// Adds the completions that the shortcut of `call` passed over, and returns the top call.
    fn undo_shortcuts(&mut self, mut call: u32, end: u32) -> u32 {
        let calls = &self.trace.calls;
        while let Some(shortcut) = calls[call as usize].shortcut {
            if !self.returned.insert((call, end)) {
                return shortcut.top;
            }
            let (inner, outer) = (calls[call as usize], calls[shortcut.caller as usize]);
            let head = self.tables.slots[inner.slot as usize].target;
            let node = self.node(Key { slot: head, start: outer.position, end });
            self.advance(node, inner.slot, inner.position);
            call = shortcut.caller;
        }
        call
    }

    /// Records that slot `from`, reading on from `split`, has `node` as its target.
    fn advance(&mut self, node: u32, mut from: u32, mut split: u32) {
        let key = self.keys[node as usize];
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
        let Key { start, end, .. } = self.keys[node as usize];
        let place = self.tables.places[from as usize];
        let prefix = (!place.is_first).then(|| self.node(Key { slot: from, start, end: split }));
        let last = match self.tables.slots[from as usize].next {
            Next::Nonterminal(slot) | Next::Nullable(slot) => {
                Child::Node(self.node(Key { slot, start: split, end }))
            }
            Next::Class(_) | Next::End => Child::Leaf,
        };
        self.families.push(Family { node, rule: place.rule, prefix, last });
    }
}
