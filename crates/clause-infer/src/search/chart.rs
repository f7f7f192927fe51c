//! A weighted bottom-up chart parser for drafts.
//!
//! The search parses with thousands of short-lived grammars, and parses rule bodies as well as
//! sentences. So loading a grammar costs one pass over it, and the input may hold nonterminals.
//! It also sums the probabilities of all derivations (Baker's inside probabilities), which the
//! parsers of `cfg-core` do not.

use std::ops::Range;

use index_vec::{IndexVec, define_index_type};

use super::draft::{Draft, RuleId, Slot, SymbolId};

define_index_type! {
    /// A [`Constituent`] of the last input.
    struct ConstituentId = u32;
}

define_index_type! {
    /// An [`Item`] of the last input.
    struct ItemId = u32;
}

define_index_type! {
    /// A [`TrieNode`]. The root is zero, which no edge leads to.
    struct NodeId = u16;
}

const NO_CONSTITUENT: ConstituentId = ConstituentId::from_raw_unchecked(u32::MAX);
const NO_ITEM: ItemId = ItemId::from_raw_unchecked(u32::MAX);
const NO_RULE: RuleId = RuleId::from_raw_unchecked(u32::MAX);
const ROOT: NodeId = NodeId::from_raw_unchecked(0);

/// One parse gives up after this many steps, and then finds nothing.
const MAX_STEPS: u64 = 5_000_000;

/// A symbol that derives a span of the input.
#[derive(Clone, Copy)]
pub(super) struct Constituent {
    pub(super) symbol: SymbolId,
    pub(super) start: usize,
    pub(super) end: usize,
    /// The probability of all its derivations.
    pub(super) inside: f64,
    /// The probability of its best derivation.
    pub(super) best: f64,
    /// The best derivation's rule, or [`NO_RULE`] for a symbol of the input.
    rule: RuleId,
    /// The best derivation's children.
    children: Children,
}

/// A list of constituents from right to left: the last, and the item that holds the others.
#[derive(Clone, Copy)]
struct Children {
    last: ConstituentId,
    rest: ItemId,
}

/// A prefix of some rule bodies that derives a span.
#[derive(Clone, Copy)]
struct Item {
    node: NodeId,
    start: u32,
    inside: f64,
    best: f64,
    children: Children,
}

/// A node in the trie of rule bodies.
#[derive(Clone, Copy)]
struct TrieNode {
    /// The first rule that ends here.
    rule: RuleId,
    has_children: bool,
}

#[derive(Clone, Copy)]
struct WeightedRule {
    head: SymbolId,
    /// Zero for a rule that is switched off.
    weight: f64,
    /// The next rule with the same body.
    next: RuleId,
}

/// One step of a derivation: a constituent that stands at `slot`, or is the root.
pub(super) struct Step {
    pub(super) slot: Option<Slot>,
    /// The number of its ancestors.
    pub(super) depth: usize,
    /// The rule that expands it, unless it is a symbol of the input.
    pub(super) rule: Option<RuleId>,
}

#[derive(Default)]
pub(super) struct Chart {
    width: usize,
    nodes: IndexVec<NodeId, TrieNode>,
    /// `edges[node * width + symbol]`, with the root for no edge.
    edges: Vec<NodeId>,
    rules: IndexVec<RuleId, WeightedRule>,
    /// The symbol and the index of each unit rule, children first.
    units: Vec<(SymbolId, RuleId)>,

    constituents: IndexVec<ConstituentId, Constituent>,
    items: IndexVec<ItemId, Item>,
    /// The items that end at each position and can go on.
    ending: Vec<Range<usize>>,
    /// The items that end at the current position, by their start.
    pending: Vec<Vec<Item>>,
    /// The latest constituent of each symbol.
    latest: IndexVec<SymbolId, ConstituentId>,
    /// Whether the best derivation is the least probable instead.
    prefers_least: bool,
    /// The steps taken since the chart was made.
    pub(super) work: u64,
}

impl Chart {
    /// Takes the rules of a tidy draft, weighted by their uses.
    pub(super) fn load(&mut self, draft: &Draft) {
        const LEAF: TrieNode = TrieNode { rule: NO_RULE, has_children: false };
        debug_assert!(draft.rules.iter().all(|rule| !rule.body.is_empty()));
        self.prefers_least = false;
        self.width = draft.symbols;
        self.nodes.clear();
        self.nodes.push(LEAF);
        self.edges.clear();
        self.edges.resize(self.width, ROOT);
        self.rules.clear();
        for ((index, rule), weight) in draft.rules.iter_enumerated().zip(draft.probabilities()) {
            let mut next = NO_RULE;
            if rule.body.len() > 1 {
                let mut node = ROOT;
                for &symbol in &rule.body {
                    self.nodes[node].has_children = true;
                    let edge = node.index() * self.width + symbol.index();
                    if self.edges[edge] == ROOT {
                        self.edges[edge] = self.nodes.push(LEAF);
                        self.edges.resize(self.nodes.len() * self.width, ROOT);
                    }
                    node = self.edges[edge];
                }
                next = std::mem::replace(&mut self.nodes[node].rule, index);
            }
            self.rules.push(WeightedRule { head: rule.head, weight, next });
        }
        let units = draft.unit_rules().unwrap_or_default().into_iter();
        self.units = units.map(|index| (draft.rules[index].body[0], index)).collect();
        self.work += 4 * self.nodes.len() as u64;
    }

    /// Makes the parser prefer, until the next load, the derivation that it would like least.
    pub(super) fn prefer_least_probable(&mut self) {
        self.prefers_least = true;
    }

    /// Sets the weight of a rule and returns the old one. Zero switches the rule off.
    pub(super) fn reweigh(&mut self, rule: RuleId, weight: f64) -> f64 {
        std::mem::replace(&mut self.rules[rule].weight, weight)
    }

    /// Finds every constituent of `input`, and returns the one by which `goal` derives all of it.
    pub(super) fn parse(&mut self, input: &[SymbolId], goal: SymbolId) -> Option<Constituent> {
        self.constituents.clear();
        self.items.clear();
        self.ending.clear();
        self.ending.push(0..0);
        self.pending.resize_with(self.pending.len().max(input.len()), Vec::new);
        self.latest.clear();
        self.latest.resize(self.width, NO_CONSTITUENT);
        let limit = self.work + MAX_STEPS;
        for (end, &symbol) in (1..).zip(input) {
            let first_item = self.items.len();
            for start in (0..end).rev() {
                if start + 1 == end {
                    self.fill(start, end, Some(symbol));
                } else if !self.pending[start].is_empty() {
                    self.fill(start, end, None);
                }
            }
            debug_assert!(self.pending[..end].iter().all(Vec::is_empty));
            self.ending.push(first_item..self.items.len());
            if self.work > limit {
                return None;
            }
        }
        let found = self.constituents.get(self.latest[goal])?;
        (found.start == 0 && found.end == input.len()).then_some(*found)
    }

    /// The constituents of the last input, by their end, and each before those that hold it.
    pub(super) fn constituents(&self) -> &[Constituent] {
        &self.constituents.raw
    }

    /// Visits the best derivation of `root`, parents first and from left to right.
    pub(super) fn walk(&self, root: &Constituent, draft: &Draft, mut visit: impl FnMut(Step)) {
        let mut stack = smallvec::SmallVec::<[_; 32]>::new();
        stack.push((root, None, 0));
        while let Some((constituent, slot, depth)) = stack.pop() {
            let rule = (constituent.rule != NO_RULE).then_some(constituent.rule);
            visit(Step { slot, depth, rule });
            let Some(rule) = rule else { continue };
            let mut link = constituent.children;
            for position in (0..draft.rules[rule].body.len()).rev() {
                stack.push((
                    &self.constituents[link.last],
                    Some(Slot { rule, at: position }),
                    depth + 1,
                ));
                link = self.items.get(link.rest).map_or(link, |item| item.children);
            }
        }
    }

    /// Completes one cell of the chart, and extends the items before it by what it holds.
    fn fill(&mut self, start: usize, end: usize, leaf: Option<SymbolId>) {
        let first = self.constituents.next_idx();
        let blank = Children { last: NO_CONSTITUENT, rest: NO_ITEM };
        let span = Constituent {
            symbol: SymbolId::new(0),
            start,
            end,
            inside: 1.0,
            best: 1.0,
            rule: NO_RULE,
            children: blank,
        };
        if let Some(symbol) = leaf {
            self.latest[symbol] = first;
            self.constituents.push(Constituent { symbol, ..span });
        }
        let mut pending = std::mem::take(&mut self.pending[start]);
        for item in pending.drain(..) {
            let node = self.nodes[item.node];
            let mut rule = node.rule;
            while rule != NO_RULE {
                let Item { inside, best, children, .. } = item;
                self.complete(first, Constituent { inside, best, rule, children, ..span });
                rule = self.rules[rule].next;
            }
            if node.has_children {
                self.items.push(item);
            }
        }
        self.pending[start] = pending;
        if self.constituents.next_idx() == first {
            return;
        }
        for unit in 0..self.units.len() {
            let (symbol, rule) = self.units[unit];
            let last = self.latest[symbol];
            if last != NO_CONSTITUENT && last >= first {
                let child = self.constituents[last];
                self.complete(
                    first,
                    Constituent { rule, children: Children { last, ..blank }, ..child },
                );
            }
        }
        for index in (first.index()..self.constituents.len()).map(ConstituentId::new) {
            self.extend(index);
        }
    }

    /// Adds a derivation, whose probabilities do not yet count its rule, to the cell that begins
    /// at constituent `first`.
    fn complete(&mut self, first: ConstituentId, mut new: Constituent) {
        let WeightedRule { head, weight, .. } = self.rules[new.rule];
        if weight == 0.0 {
            return;
        }
        (new.symbol, new.inside, new.best) = (head, new.inside * weight, new.best * weight);
        let latest = &mut self.latest[head];
        if *latest == NO_CONSTITUENT || *latest < first {
            *latest = self.constituents.push(new);
        } else {
            let old = &mut self.constituents[*latest];
            let inside = old.inside + new.inside;
            if beats(new.best, old.best) != self.prefers_least {
                *old = new;
            }
            old.inside = inside;
        }
    }

    fn extend(&mut self, last: ConstituentId) {
        let Constituent { symbol, start, inside, best, .. } = self.constituents[last];
        let (node, symbol) = (self.edges[symbol.index()], symbol.index());
        if node != ROOT {
            let children = Children { last, rest: NO_ITEM };
            self.items.push(Item { node, start: start as u32, inside, best, children });
        }
        let before = self.ending[start].clone();
        self.work += 4 + before.len() as u64;
        for rest in before.map(ItemId::new) {
            let item = &self.items[rest];
            let node = self.edges[item.node.index() * self.width + symbol];
            if node == ROOT {
                continue;
            }
            let (inside, best) = (item.inside * inside, item.best * best);
            let children = Children { last, rest };
            let bucket = &mut self.pending[item.start as usize];
            match bucket.iter_mut().find(|old| old.node == node) {
                Some(old) => {
                    old.inside += inside;
                    if beats(best, old.best) != self.prefers_least {
                        (old.best, old.children) = (best, children);
                    }
                }
                None => bucket.push(Item { node, start: item.start, inside, best, children }),
            }
        }
    }
}

/// Derivations that use the same rules tie but for rounding. The first found must always win, or
/// an operator would seem to associate both ways.
fn beats(new: f64, old: f64) -> bool {
    new > old * (1.0 + 1e-9)
}
