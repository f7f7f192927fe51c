//! Proofs that one expression derives every word of another.
//!
//! Inclusion of context-free languages is undecidable, so this finds a part of it: the greatest
//! relation `≤` in which `x ≤ y` only if `y` derives each alternative of `x`, where any part of the
//! alternative may first be replaced by something that is `≥` it. That is sound by induction on
//! the length of a word of `x`, and then on the height of its derivation. It is the simulation
//! preorder of automata, with a CYK parse in the place of a step, and is computed likewise, by
//! refinement from above. Where a parse fails, one item is split into its own alternatives, which
//! also shows that two bracketings of a list have the same words.
//!
//! An opaque rule is a terminal here, so nothing is proved that would move a node of a tree into
//! or out of it.

mod binary;
mod encode;
mod products;
mod prove;

use std::cell::{Cell, RefCell};

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::binary::{BinaryGrammar, BinarySymbol};
use self::products::Products;
use super::rules::RegularRules;
use super::terms::{EMPTY, Term};
use crate::grammar::Nonterminal;

/// A longer sequence is not parsed, which is cubic.
const MAX_PARSED: usize = 48;

/// How many items of an alternative are taken case by case at once.
const SPLITS: usize = 1;

pub(super) struct Inclusion<'b> {
    /// The first symbols. The bodies of rules come next, and then beginnings.
    terms: IndexSet<Term, FxBuildHasher>,
    bodies: FxHashMap<Nonterminal, BinarySymbol>,
    grammar: BinaryGrammar,
    products: RefCell<Products>,
    /// Each symbol's alternatives. One with none is a terminal.
    alternatives: Vec<Vec<Vec<BinarySymbol>>>,
    /// For an optional symbol, the items that it has when it is not left out. Any other is its own.
    present: Vec<Vec<BinarySymbol>>,
    /// The rows that an item is split into.
    cases: Vec<Vec<Vec<BinarySymbol>>>,
    /// For each symbol, those that derive all its words. `None` is everything.
    above: Vec<Option<FixedBitSet>>,
    /// The symbols, each after the items of one of its alternatives.
    order: Vec<BinarySymbol>,
    /// The steps of parsing that are left.
    budget: &'b Cell<usize>,
}

impl<'b> Inclusion<'b> {
    /// Compares all that occurs in `sets`, which are rules with their alternatives. It is `None`
    /// if `budget` runs out.
    pub(super) fn new(
        rules: &RegularRules,
        sets: &[(Nonterminal, Vec<Term>)],
        budget: &'b Cell<usize>,
    ) -> Option<Self> {
        if budget.get() == 0 {
            return None;
        }
        let mut terms: IndexSet<Term, FxBuildHasher> = [EMPTY].into_iter().collect();
        terms.extend(
            sets.iter().flat_map(|(rule, set)| set.iter().copied().chain(rules.terms.name(*rule))),
        );
        let mut next = 0;
        while let Some(&term) = terms.get_index(next) {
            next += 1;
            terms.extend(rules.terms[term].parts());
        }
        let bodies = sets.iter().map(|(rule, _)| *rule).zip(terms.len()..).collect();
        let (grammar, products, alternatives, present, cases, above, order) = Default::default();
        let mut inclusion = Self {
            terms,
            bodies,
            grammar,
            products,
            alternatives,
            present,
            cases,
            above,
            order,
            budget,
        };
        inclusion.encode(rules, sets)?;
        // The proofs without splitting are quick. They are the answer if the others take too long.
        let plain = inclusion.refine(0, &[])?;
        inclusion.above = inclusion.refine(SPLITS, &plain).unwrap_or(plain);
        Some(inclusion)
    }

    /// Whether the body of `other` is proved to derive every word of the body of `rule`.
    pub(super) fn is_within(&self, rule: Nonterminal, other: Nonterminal) -> bool {
        self.above[self.bodies[&rule]].as_ref().is_some_and(|above| above[self.bodies[&other]])
    }

    /// Whether the body of `rule` is proved to derive every word of `term`.
    pub(super) fn covers(&self, rule: Nonterminal, term: Term) -> bool {
        self.above[self.symbol(term)].as_ref().is_some_and(|above| above[self.bodies[&rule]])
    }

    /// Takes `alternative` out of each of `hosts` that derives its words in other ways, and
    /// returns those.
    ///
    /// What `≤` says may rest on the very alternative. So it is used only for parts that are
    /// shorter than the whole word, where induction on the length holds, and the whole must be
    /// reached by steps that the grammar still has.
    pub(super) fn remove_where_covered(
        &mut self,
        alternative: Term,
        hosts: &[Nonterminal],
    ) -> Vec<Nonterminal> {
        let symbol = self.symbol(alternative);
        if self.grammar.nullable[symbol] {
            return Vec::new();
        }
        let bodies: Vec<BinarySymbol> = hosts.iter().map(|host| self.bodies[host]).collect();
        bodies.iter().for_each(|&body| self.grammar.units[body].retain(|&unit| unit != symbol));
        let reached: Vec<FixedBitSet> =
            bodies.iter().map(|&body| self.grammar.descendants(body)).collect();
        let prover = |row: &[BinarySymbol]| {
            let heads = match *row {
                [] => FixedBitSet::new(),
                [only] => [only].into_iter().collect(),
                _ => self.parse(row, true).unwrap_or_default(),
            };
            let mut places = FixedBitSet::with_capacity(hosts.len());
            places.extend((0..hosts.len()).filter(|&place| !heads.is_disjoint(&reached[place])));
            Some(places)
        };
        let splits = if self.budget.get() > 0 { SPLITS + 1 } else { 0 };
        let covered =
            self.prove(&self.spliced(symbol), (0..hosts.len()).collect(), splits, &prover);
        covered.zeroes().for_each(|place| self.grammar.units[bodies[place]].push(symbol));
        covered.ones().map(|place| hosts[place]).collect()
    }

    /// The items of a sequence, or any other symbol alone.
    fn spliced(&self, symbol: BinarySymbol) -> Vec<BinarySymbol> {
        match &self.alternatives[symbol][..] {
            [items] if items.len() != 1 => items.clone(),
            _ => vec![symbol],
        }
    }

    fn symbol(&self, term: Term) -> BinarySymbol {
        self.terms.get_index_of(&term).expect("the term occurs in the sets")
    }

    /// Lowers each symbol's set until all hold, though never below its `floor`. A sequence waits
    /// until its items have a set, so each set begins as that of some one word, and is small.
    fn refine(
        &mut self,
        splits: usize,
        floor: &[Option<FixedBitSet>],
    ) -> Option<Vec<Option<FixedBitSet>>> {
        let count = self.alternatives.len();
        self.above = vec![None; count];
        let mut is_changed = true;
        while std::mem::take(&mut is_changed) {
            for place in 0..self.order.len() {
                let symbol = self.order[place];
                let floor = floor.get(symbol).and_then(Option::as_ref);
                if floor.is_none() || floor != self.above[symbol].as_ref() {
                    let above = self.evaluate(symbol, splits, floor);
                    is_changed |= above != self.above[symbol];
                    self.above[symbol] = above;
                }
                if self.budget.get() == 0 {
                    return None;
                }
            }
        }
        debug_assert!((0..count).all(|s| self.above[s].as_ref().is_none_or(|above| above[s])));
        Some(std::mem::take(&mut self.above))
    }

    /// The symbols that derive all the words of `symbol`, by the present guess for its items. It is
    /// `None` while no alternative has a guess for every item.
    fn evaluate(
        &self,
        symbol: BinarySymbol,
        splits: usize,
        floor: Option<&FixedBitSet>,
    ) -> Option<FixedBitSet> {
        let own = floor.unwrap_or(&self.grammar.ancestors[symbol]);
        let alternatives = &self.alternatives[symbol];
        if alternatives.is_empty() || alternatives.iter().any(|row| row.len() > MAX_PARSED) {
            return Some(own.clone());
        }
        let is_ready =
            |row: &&Vec<BinarySymbol>| row.iter().all(|&item| self.above[item].is_some());
        alternatives.iter().find(is_ready)?;
        let prover = |row: &[BinarySymbol]| match *row {
            [] => Some(self.grammar.nullable.clone()),
            [only] => self.above[only].clone(),
            _ => Some(self.grammar.closure(&self.parse(row, splits > 0)?)),
        };
        let mut open = self.above[symbol].clone().unwrap_or_else(|| {
            let mut all = FixedBitSet::with_capacity(own.len());
            all.insert_range(..);
            all
        });
        open.difference_with(own);
        for row in alternatives.iter().filter(is_ready) {
            self.spend(open.as_slice().len());
            match row[..] {
                [only] => self.above[only].iter().for_each(|above| open.intersect_with(above)),
                _ => open = self.prove(row, open, splits, &prover),
            }
        }
        open.union_with(own);
        Some(open)
    }

    fn spend(&self, work: usize) {
        self.budget.set(self.budget.get().saturating_sub(work));
    }
}
