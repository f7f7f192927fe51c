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

use std::borrow::Cow;
use std::cell::Cell;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::binary::{BinaryGrammar, BinarySymbol};
use super::rules::RegularRules;
use super::terms::{EMPTY, Term, TermNode};
use crate::grammar::{Nonterminal, Operator};
use crate::graph;

/// The tables are quadratic in the symbols: at this many, they take 36 MB.
const MAX_SYMBOLS: usize = 12_000;
/// A longer sequence is not parsed, which is cubic.
const MAX_PARSED: usize = 48;
/// The most ways in which the optional items of a sequence are tried present and absent.
const MAX_VARIANTS: usize = 24;

/// How many items of an alternative are taken case by case at once.
const SPLITS: usize = 1;

pub(super) struct Inclusion<'b> {
    /// The first symbols. The bodies of rules come next, and then beginnings.
    terms: IndexSet<Term, FxBuildHasher>,
    bodies: FxHashMap<Nonterminal, BinarySymbol>,
    grammar: BinaryGrammar,
    /// Each symbol's alternatives. One with none is a terminal.
    alternatives: Vec<Vec<Vec<BinarySymbol>>>,
    /// What stands for a symbol that may vanish, where it does not.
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

/// Says which symbols are proved to derive all the words of a row, if that can be told yet.
type RowProver<'a> = &'a dyn Fn(&[BinarySymbol]) -> Option<FixedBitSet>;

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
        let (grammar, alternatives, present, cases, above, order) = Default::default();
        let mut inclusion =
            Self { terms, bodies, grammar, alternatives, present, cases, above, order, budget };
        inclusion.read(rules, sets)?;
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

    fn read(&mut self, rules: &RegularRules, sets: &[(Nonterminal, Vec<Term>)]) -> Option<()> {
        let named = self.terms.len() + sets.len();
        let mut count = named;
        let (mut units, mut pairs) = (Vec::new(), Vec::new());
        let mut empties = vec![self.symbol(EMPTY)];
        let mut classes = Vec::new();
        self.present = (0..named).map(|symbol| vec![symbol]).collect();
        for (head, &term) in self.terms.iter().enumerate() {
            let parts: Vec<BinarySymbol> =
                rules.terms[term].parts().iter().map(|&part| self.symbol(part)).collect();
            let alternatives = match rules.terms[term] {
                TermNode::Class(ref class) => {
                    classes.push((head, class));
                    Vec::new()
                }
                TermNode::Rule(rule) if rules.is_opaque(rule) => Vec::new(),
                TermNode::Rule(rule) => vec![vec![self.bodies[&rule]]],
                TermNode::Choice(_) => parts.iter().map(|&part| vec![part]).collect(),
                TermNode::Sequence(_) => {
                    let beginnings = (count..count + parts.len().saturating_sub(2)).chain([head]);
                    let lefts = parts.first().copied().into_iter().chain(beginnings.clone());
                    pairs.extend(
                        lefts
                            .zip(parts.iter().skip(1))
                            .zip(beginnings)
                            .map(|((l, &r), h)| (l, r, h)),
                    );
                    count += parts.len().saturating_sub(2);
                    vec![parts]
                }
                TermNode::Repeat(operator, _) => {
                    let mut alternatives = vec![vec![parts[0]]];
                    if operator == Operator::Optional {
                        let items = rules.terms.items(rules.terms[term].parts()[0]);
                        self.present[head] =
                            items.into_iter().map(|item| self.symbol(item)).collect();
                    } else {
                        // As the larger side, a repetition takes its words in any grouping.
                        pairs.push((head, head, head));
                        alternatives.push(vec![parts[0], head]);
                    }
                    if operator != Operator::Plus {
                        empties.push(head);
                        alternatives.push(Vec::new());
                    }
                    alternatives
                }
            };
            self.alternatives.push(alternatives);
        }
        for (_, set) in sets {
            self.alternatives.push(set.iter().map(|&term| vec![self.symbol(term)]).collect());
        }
        if count > MAX_SYMBOLS {
            return None;
        }
        for (head, alternatives) in self.alternatives.iter().enumerate() {
            units
                .extend(alternatives.iter().filter(|row| row.len() == 1).map(|row| (head, row[0])));
        }
        for &(head, class) in classes.iter().filter(|(_, class)| class.as_single().is_none()) {
            let within =
                classes.iter().filter(|(other, part)| *other != head && part.is_subset(class));
            units.extend(within.map(|&(part, _)| (head, part)));
        }
        self.spend(count * (count / 64) + units.len() * sets.len());
        self.grammar = BinaryGrammar::new(count, &empties, &units, &pairs);
        let cases = |symbol: BinarySymbol| {
            let symbol = if let [row] = &self.alternatives[symbol][..]
                && let [body] = row[..]
            {
                body
            } else {
                symbol
            };
            let splice =
                |row: &Vec<BinarySymbol>| row.iter().flat_map(|&item| self.spliced(item)).collect();
            self.alternatives[symbol].iter().map(splice).collect()
        };
        self.cases = (0..named).map(cases).collect();
        self.order = bottom_up(&self.alternatives);
        Some(())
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
        let mut open = self.above[symbol].clone().unwrap_or_else(|| (0..own.len()).collect());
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

    /// Those of `open` that `prover` grants all the words of `items`, with up to `splits` items
    /// taken case by case.
    fn prove(
        &self,
        items: &[BinarySymbol],
        mut open: FixedBitSet,
        splits: usize,
        prover: RowProver,
    ) -> FixedBitSet {
        let Some(rows) = self.variants(items) else {
            open.clear();
            return open;
        };
        for row in rows {
            let Some(granted) = (!open.is_clear()).then(|| prover(&row)).flatten() else {
                continue;
            };
            let mut unproved = open.clone();
            unproved.difference_with(&granted);
            for (at, &item) in row.iter().enumerate().filter(|_| splits > 0) {
                let cases = &self.cases[item];
                let mut proved_by_cases = unproved.clone();
                for case in cases {
                    if !proved_by_cases.is_clear() {
                        proved_by_cases = self.prove(
                            &[&row[..at], case, &row[at + 1..]].concat(),
                            proved_by_cases,
                            splits - 1,
                            prover,
                        );
                    }
                }
                if !cases.is_empty() {
                    unproved.difference_with(&proved_by_cases);
                }
            }
            open.difference_with(&unproved);
        }
        open
    }

    fn spend(&self, work: usize) {
        self.budget.set(self.budget.get().saturating_sub(work));
    }

    /// Rows that together have the words of `items`. In each, an item that may vanish is left out
    /// or is taken to be there.
    fn variants(&self, items: &[BinarySymbol]) -> Option<Vec<Vec<BinarySymbol>>> {
        let (mut open, mut rows) =
            (vec![(Vec::new(), Vec::from_iter(items.iter().rev().copied()))], Vec::new());
        while let Some((mut row, mut rest)) = open.pop() {
            while let Some(item) = rest.pop() {
                if self.grammar.nullable[item] {
                    open.push((row.clone(), rest.clone()));
                }
                match self.present[item][..] {
                    [same] if same == item => row.push(item),
                    ref parts => rest.extend(parts.iter().rev()),
                }
            }
            if row.len() > MAX_PARSED || rows.len() + open.len() >= MAX_VARIANTS {
                return None;
            }
            rows.push(row);
        }
        Some(rows)
    }

    /// The symbols that derive, in a step that splits it in two, a row that is `≥ items`. No item
    /// vanishes, so each part is shorter than the whole, and `≤` holds there by induction; that is
    /// used if `is_inductive`. It is `None` if a set that is needed has not been made yet.
    fn parse(&self, items: &[BinarySymbol], is_inductive: bool) -> Option<FixedBitSet> {
        // `spans[length - 1][start]` is what derives those items, if anything does.
        let leaves =
            items.iter().map(|&item| Some(Some(Cow::Borrowed(self.above[item].as_ref()?))));
        let mut spans = vec![leaves.collect::<Option<Vec<_>>>()?];
        let mut heads = FixedBitSet::with_capacity(self.grammar.pairs.len());
        for length in 2..=items.len() {
            let mut row = Vec::new();
            for start in 0..=items.len() - length {
                heads.clear();
                for cut in 1..length {
                    self.spend(1);
                    let halves = (&spans[cut - 1][start], &spans[length - cut - 1][start + cut]);
                    let (Some(lefts), Some(rights)) = halves else { continue };
                    for pairs in lefts.ones().map(|left| &self.grammar.pairs[left]) {
                        self.spend(1 + pairs.len());
                        heads.extend(pairs.iter().filter(|pair| rights[pair.0]).map(|pair| pair.1));
                    }
                }
                self.spend((1 + heads.count_ones(..)) * heads.as_slice().len());
                if heads.is_clear() || length == items.len() {
                    row.push(None);
                    continue;
                }
                let mut all = self.grammar.closure(&heads);
                for above in
                    heads.ones().filter_map(|head| self.above.get(head)).filter(|_| is_inductive)
                {
                    all.union_with(above.as_ref()?);
                }
                row.push(Some(Cow::Owned(all)));
            }
            spans.push(row);
        }
        Some(heads)
    }
}

/// The symbols that derive a word, in the order in which that becomes known.
fn bottom_up(alternatives: &[Vec<Vec<BinarySymbol>>]) -> Vec<BinarySymbol> {
    let clauses = alternatives.iter().enumerate().flat_map(|(head, rows)| {
        let terminal = rows.is_empty().then_some(&[][..]);
        rows.iter().map(Vec::as_slice).chain(terminal).map(move |row| (head, row.iter().copied()))
    });
    let order = graph::derivable(alternatives.len(), clauses);
    debug_assert_eq!(order.len(), alternatives.len(), "the grammar is trimmed");
    order.into_iter().collect()
}
