//! The small, mutable grammar that the search edits.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

define_index_type! {
    /// A symbol of a draft: the terminals come first, then the nonterminals.
    pub(super) struct SymbolId = u8;
}

define_index_type! {
    /// A rule of a draft. Tidying numbers the rules anew.
    pub(super) struct RuleId = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

pub(super) type Body = SmallVec<[SymbolId; 16]>;

/// A table with an entry for every possible symbol.
struct SymbolMap<T>([T; 256]);

impl<T> Index<SymbolId> for SymbolMap<T> {
    type Output = T;

    fn index(&self, symbol: SymbolId) -> &T {
        &self.0[symbol.index()]
    }
}

impl<T> IndexMut<SymbolId> for SymbolMap<T> {
    fn index_mut(&mut self, symbol: SymbolId) -> &mut T {
        &mut self.0[symbol.index()]
    }
}

/// What every rule is credited with beyond its uses: Jeffreys's prior.
const PRIOR_USES: f64 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Production {
    pub(super) head: SymbolId,
    /// Never empty.
    pub(super) body: Body,
    /// How often the examples' derivations use the rule. Every edit carries these counts along,
    /// so that a draft can be scored without parsing the examples again.
    pub(super) uses: f64,
}

/// A grammar slot: a position in the body of one of a draft's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    pub(super) rule: RuleId,
    pub(super) at: usize,
}

/// A distinct sentence over a draft's terminals.
#[derive(Clone, Debug)]
pub(super) struct Example {
    pub(super) symbols: Body,
    pub(super) count: f64,
}

/// A grammar without empty rules. After [`tidy`](Self::tidy), its rules are sorted and it has no
/// cycle of unit rules.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) terminals: usize,
    /// The number of terminals and nonterminals.
    pub(super) symbols: usize,
    pub(super) start: SymbolId,
    pub(super) rules: IndexVec<RuleId, Production>,
}

impl Draft {
    /// A draft with a start symbol and no rules.
    pub(super) fn new(terminals: usize) -> Self {
        Self {
            terminals,
            symbols: terminals + 1,
            start: SymbolId::new(terminals),
            rules: IndexVec::new(),
        }
    }

    pub(super) fn is_terminal(&self, symbol: SymbolId) -> bool {
        usize::from(symbol) < self.terminals
    }

    pub(super) fn nonterminals(&self) -> impl Iterator<Item = SymbolId> + Clone + use<> {
        (self.terminals..self.symbols).map(SymbolId::new)
    }

    /// The probability of each rule among those with its head.
    pub(super) fn probabilities(&self) -> impl Iterator<Item = f64> {
        let mut totals = SymbolMap([0.0; 256]);
        for rule in &self.rules {
            totals[rule.head] += rule.uses + PRIOR_USES;
        }
        self.rules.iter().map(move |rule| (rule.uses + PRIOR_USES) / totals[rule.head])
    }

    /// The rules of each nonterminal of a tidy draft.
    pub(super) fn alternatives(&self) -> impl Iterator<Item = &[Production]> {
        debug_assert!(self.rules.iter().is_sorted_by_key(|rule| rule.head));
        self.rules.raw.chunk_by(|a, b| a.head == b.head)
    }

    /// The number of symbols that it takes to write the rules down.
    pub(super) fn size(&self) -> usize {
        self.rules.iter().map(|rule| rule.body.len() + 1).sum()
    }

    /// A new nonterminal, unless every symbol is taken.
    pub(super) fn fresh(&mut self) -> Option<SymbolId> {
        let symbol = SymbolId::from_raw(self.symbols.try_into().ok()?);
        self.symbols += 1;
        Some(symbol)
    }

    pub(super) fn add(&mut self, head: SymbolId, body: &[SymbolId], uses: f64) {
        self.rules.push(Production { head, body: Body::from_slice(body), uses });
    }

    /// Renames every symbol.
    pub(super) fn rename(&mut self, name: impl Fn(SymbolId) -> SymbolId) {
        self.start = name(self.start);
        for rule in &mut self.rules {
            rule.head = name(rule.head);
            rule.body.iter_mut().for_each(|symbol| *symbol = name(*symbol));
        }
    }

    /// Makes two nonterminals one.
    pub(super) fn merge(&mut self, kept: SymbolId, gone: SymbolId) {
        self.rename(|symbol| if symbol == gone { kept } else { symbol });
    }

    /// Removes what adds nothing to the language. Fails if unit rules form a cycle.
    pub(super) fn tidy(mut self) -> Option<Self> {
        loop {
            self.drop_unreachable();
            self.drop_duplicates();
            if !self.dissolve_one() {
                break;
            }
        }
        self.renumber();
        debug_assert!(self.rules.iter().all(|rule| !self.is_terminal(rule.head)));
        self.unit_rules().map(|_| self)
    }

    /// The rules with one symbol, each after those that derive its symbol. Fails on a cycle.
    pub(super) fn unit_rules(&self) -> Option<Vec<RuleId>> {
        let mut waiting: Vec<RuleId> =
            self.rules.indices().filter(|&index| self.rules[index].body.len() == 1).collect();
        let mut open = SymbolMap([0_u16; 256]);
        waiting.iter().for_each(|&index| open[self.rules[index].head] += 1);
        let mut order = Vec::with_capacity(waiting.len());
        while !waiting.is_empty() {
            let before = order.len();
            waiting.retain(|&index| {
                let rule = &self.rules[index];
                let is_ready = open[rule.body[0]] == 0;
                if is_ready {
                    open[rule.head] -= 1;
                    order.push(index);
                }
                !is_ready
            });
            if order.len() == before {
                return None;
            }
        }
        Some(order)
    }

    /// A hash that ignores the names of nonterminals and the order of rules, by three rounds of
    /// colour refinement. Two drafts that collide are only taken for one candidate.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut colours: Vec<u64> =
            (0..self.symbols).map(|s| s.min(self.terminals) as u64).collect();
        colours[usize::from(self.start)] = u64::MAX;
        for _ in 0..3 {
            let mut next = colours.clone();
            for rule in &self.rules {
                let mix =
                    |hash, &symbol| FxBuildHasher.hash_one((hash, colours[usize::from(symbol)]));
                let head = &mut next[usize::from(rule.head)];
                *head = head.wrapping_add(rule.body.iter().fold(1_u64, mix));
            }
            colours = next;
        }
        colours.iter().fold(0, |sum, colour| sum.wrapping_add(FxBuildHasher.hash_one(colour)))
    }

    fn drop_unreachable(&mut self) {
        let mut is_reached = SymbolMap([false; 256]);
        is_reached[self.start] = true;
        let mut waiting: SmallVec<[&Production; 64]> = self.rules.iter().collect();
        loop {
            let before = waiting.len();
            waiting.retain(|rule| {
                let is_live = is_reached[rule.head];
                if is_live {
                    rule.body.iter().for_each(|&symbol| is_reached[symbol] = true);
                }
                !is_live
            });
            if waiting.len() == before {
                break;
            }
        }
        drop(waiting);
        self.rules.retain(|rule| is_reached[rule.head] && rule.body[..] != [rule.head]);
    }

    fn drop_duplicates(&mut self) {
        self.rules.sort_unstable_by(|a, b| (a.head, &a.body[..]).cmp(&(b.head, &b.body[..])));
        self.rules.dedup_by(|later, first| {
            let is_same = later.head == first.head && later.body == first.body;
            if is_same {
                first.uses += later.uses;
            }
            is_same
        });
    }

    /// Dissolves one nonterminal that only stands in for something else, if there is any.
    fn dissolve_one(&mut self) -> bool {
        let (mut rules, mut mentions) = (SymbolMap([0_u16; 256]), SymbolMap([0_u16; 256]));
        mentions[self.start] = 1;
        for rule in &self.rules {
            rules[rule.head] += 1;
            rule.body.iter().for_each(|&symbol| mentions[symbol] += 1);
        }
        for (index, rule) in self.rules.iter_enumerated() {
            let head = rule.head;
            let is_only_rule = rules[head] == 1;
            if let [child] = rule.body[..]
                && !self.is_terminal(child)
                && (is_only_rule || mentions[child] == 1)
            {
                self.merge(head, child);
                return true;
            }
            let is_alias = rule.body.len() == 1 || mentions[head] == 1;
            if is_only_rule && is_alias && head != self.start {
                let body = self.rules.remove(index).body;
                for rule in &mut self.rules {
                    while let Some(at) = rule.body.iter().position(|&symbol| symbol == head) {
                        splice(&mut rule.body, at, 1, &body);
                    }
                }
                return true;
            }
        }
        false
    }

    /// Closes the gaps between nonterminals, keeping their order.
    fn renumber(&mut self) {
        let mut is_used = SymbolMap([false; 256]);
        is_used.0[..self.terminals].fill(true);
        is_used[self.start] = true;
        for rule in &self.rules {
            is_used[rule.head] = true;
            rule.body.iter().for_each(|&symbol| is_used[symbol] = true);
        }
        let mut names = SymbolMap([self.start; 256]);
        let mut count = 0;
        for symbol in (0..self.symbols).map(SymbolId::new).filter(|&symbol| is_used[symbol]) {
            names[symbol] = SymbolId::new(count);
            count += 1;
        }
        if count < self.symbols {
            self.rename(|symbol| names[symbol]);
            self.symbols = count;
        }
    }
}

/// Replaces `length` symbols of `body`, from `at`, by `with`.
pub(super) fn splice(body: &mut Body, at: usize, length: usize, with: &[SymbolId]) {
    body.drain(at..at + length);
    body.insert_from_slice(at, with);
}
