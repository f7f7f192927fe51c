//! Proofs that one expression derives every word of another.
//!
//! Inclusion of context-free languages is undecidable, so this finds a part of it: the greatest
//! relation `≤` in which `x ≤ y` only if, for each alternative of `x`, `y` derives a row of symbols
//! that are one by one `≥` those of the alternative. It is sound by induction on the height of a
//! derivation from `x`. It is the simulation preorder of automata, with a CYK parse of each
//! alternative in the place of a step, and is computed likewise, by refinement from above.
//!
//! An opaque rule is a terminal here, so nothing is proved that would move a node of a tree into
//! or out of it.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rules::Rules;
use super::terms::{EMPTY, Node, Term};
use crate::Operator;

/// The tables are quadratic in the symbols: at this many, they take 36 MB.
const MAX_SYMBOLS: usize = 12_000;
/// The steps of parsing after which the proof is given up. They take about a second.
const MAX_WORK: usize = 400_000_000;
/// A longer sequence is not parsed, which is cubic.
const MAX_PARSED: usize = 48;
/// The most optional items of a sequence that are tried both present and absent.
const MAX_SPLIT: usize = 4;

/// A term, a rule's body, or the beginning of a sequence.
type Symbol = usize;

pub(super) struct Inclusion {
    /// The first symbols. The bodies of rules come next, and then beginnings.
    terms: IndexSet<Term, FxBuildHasher>,
    bodies: FxHashMap<usize, Symbol>,
    grammar: Binary,
    /// Each symbol's alternatives. One with none is a terminal.
    alternatives: Vec<Vec<Vec<Symbol>>>,
    /// What stands for a symbol that may vanish, where it does not.
    present: Vec<Symbol>,
    /// For each symbol, those that derive all its words. `None` is everything.
    above: Vec<Option<FixedBitSet>>,
    work: usize,
}

/// The grammar with at most two symbols in a body.
#[derive(Default)]
struct Binary {
    /// For each `left`, the `(right, head)` of each rule `head → left right`.
    pairs: Vec<Vec<(Symbol, Symbol)>>,
    /// The symbols that each derives in one step, alone or beside one that vanishes.
    units: Vec<Vec<Symbol>>,
    /// For each symbol, those that derive it by any number of such steps.
    ancestors: Vec<FixedBitSet>,
    nullable: FixedBitSet,
}

impl Inclusion {
    /// Compares all that occurs in `sets`, which are rules with their alternatives. It is `None`
    /// if that is too much work.
    pub(super) fn new(rules: &Rules, sets: &[(usize, Vec<Term>)]) -> Option<Self> {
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
        let (alternatives, present, above) = Default::default();
        let mut inclusion = Self {
            terms,
            bodies,
            grammar: Binary::default(),
            alternatives,
            present,
            above,
            work: 0,
        };
        inclusion.read(rules, sets)?;
        inclusion.refine().then_some(inclusion)
    }

    /// Whether the body of `other` is proved to derive every word of the body of `rule`.
    pub(super) fn is_within(&self, rule: usize, other: usize) -> bool {
        self.above[self.bodies[&rule]].as_ref().is_some_and(|above| above[self.bodies[&other]])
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
        hosts: &[usize],
    ) -> Vec<usize> {
        let symbol = self.symbol(alternative);
        let rows = match &self.alternatives[symbol][..] {
            _ if self.grammar.nullable[symbol] => None,
            [items] if items.len() > 1 => self.variants(items),
            _ => Some(vec![vec![symbol]]),
        };
        let Some(rows) = rows else { return Vec::new() };
        let wholes: Vec<Result<FixedBitSet, Symbol>> = rows
            .iter()
            .map(|row| if let [only] = row[..] { Err(only) } else { Ok(self.parse(row)) })
            .collect();

        let mut covered = Vec::new();
        for &host in hosts {
            let body = self.bodies[&host];
            let units = &mut self.grammar.units[body];
            let Some(place) = units.iter().position(|&unit| unit == symbol) else { continue };
            units.swap_remove(place);
            let reached = self.grammar.descendants(body);
            let is_reached = |whole: &Result<FixedBitSet, Symbol>| match whole {
                Ok(heads) => !heads.is_disjoint(&reached),
                Err(only) => self.is_spanned(*only, &reached, 2),
            };
            match wholes.iter().all(is_reached) {
                true => covered.push(host),
                false => self.grammar.units[body].push(symbol),
            }
        }
        covered
    }

    /// Whether `symbol`, or each of its alternatives down to `depth`, is among `reached`.
    fn is_spanned(&self, symbol: Symbol, reached: &FixedBitSet, depth: usize) -> bool {
        let is_spanned = |row: &Vec<Symbol>| matches!(row[..], [only] if self.is_spanned(only, reached, depth - 1));
        let alternatives = &self.alternatives[symbol];
        reached[symbol]
            || (depth > 0 && !alternatives.is_empty() && alternatives.iter().all(is_spanned))
    }

    fn symbol(&self, term: Term) -> Symbol {
        self.terms.get_index_of(&term).expect("the term occurs in the sets")
    }

    fn read(&mut self, rules: &Rules, sets: &[(usize, Vec<Term>)]) -> Option<()> {
        let named = self.terms.len() + sets.len();
        let mut count = named;
        let (mut units, mut pairs) = (Vec::new(), Vec::new());
        let mut empties = vec![self.symbol(EMPTY)];
        let mut classes = Vec::new();
        self.present = (0..named).collect();
        for (head, &term) in self.terms.iter().enumerate() {
            let parts: Vec<Symbol> =
                rules.terms[term].parts().iter().map(|&part| self.symbol(part)).collect();
            let alternatives = match rules.terms[term] {
                Node::Class(ref class) => {
                    classes.push((head, class));
                    Vec::new()
                }
                Node::Rule(rule) if rules.is_opaque(rule) => Vec::new(),
                Node::Rule(rule) => vec![vec![self.bodies[&rule]]],
                Node::Choice(_) => parts.iter().map(|&part| vec![part]).collect(),
                Node::Sequence(_) => {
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
                Node::Repeat(operator, _) => {
                    let mut alternatives = vec![vec![parts[0]]];
                    if operator == Operator::Optional {
                        self.present[head] = parts[0];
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
        self.grammar = Binary::new(count, &empties, &units, &pairs);
        Some(())
    }

    /// Lowers each symbol's set until all hold. A sequence waits until its items have a set, so
    /// each set begins as that of some one word, and is small from the start.
    fn refine(&mut self) -> bool {
        let count = self.alternatives.len();
        self.above = vec![None; count];
        let mut users = vec![Vec::new(); count];
        for (head, alternatives) in self.alternatives.iter().enumerate() {
            for &item in alternatives.iter().flatten() {
                users[item].push(head);
                users[self.present[item]].push(head);
            }
        }
        // Parsing is the costly step, so it waits while anything else can be lowered.
        let is_parsed: Vec<bool> =
            self.alternatives.iter().map(|all| all.iter().any(|row| row.len() > 1)).collect();
        let mut agendas = [VecDeque::new(), VecDeque::new()];
        (0..count).for_each(|symbol| agendas[usize::from(is_parsed[symbol])].push_back(symbol));
        let mut is_waiting = vec![true; count];
        while let Some(first) = agendas[0].pop_front().or_else(|| agendas[1].pop_front()) {
            let mut batch = vec![first];
            if is_parsed[first] {
                batch.extend(agendas[1].drain(..));
            }
            for symbol in batch {
                is_waiting[symbol] = false;
                let above = self.evaluate(symbol);
                if above != self.above[symbol] {
                    self.above[symbol] = above;
                    for &user in &users[symbol] {
                        if !std::mem::replace(&mut is_waiting[user], true) {
                            agendas[usize::from(is_parsed[user])].push_back(user);
                        }
                    }
                }
                if self.work > MAX_WORK {
                    return false;
                }
            }
        }
        debug_assert!((0..count).all(|s| self.above[s].as_ref().is_none_or(|above| above[s])));
        true
    }

    fn evaluate(&mut self, symbol: Symbol) -> Option<FixedBitSet> {
        let own = &self.grammar.ancestors[symbol];
        let alternatives = &self.alternatives[symbol];
        if alternatives.is_empty() || alternatives.iter().any(|row| row.len() > MAX_PARSED) {
            return Some(own.clone());
        }
        let mut above = self.above[symbol].clone();
        let mut lower = |set: &FixedBitSet| match &mut above {
            Some(above) => above.intersect_with(set),
            None => above = Some(set.clone()),
        };
        let mut rows = Vec::new();
        for row in
            alternatives.iter().filter(|row| row.iter().all(|&item| self.above[item].is_some()))
        {
            match row[..] {
                [only] => self.above[only].iter().for_each(&mut lower),
                _ => rows.extend(self.variants(row).unwrap_or_else(|| vec![row.clone()])),
            }
        }
        self.work += alternatives.len() * own.as_slice().len();
        for row in rows {
            match row[..] {
                [] => lower(&self.grammar.nullable),
                [only] => self.above[only].iter().for_each(&mut lower),
                _ if row.iter().any(|&item| self.above[item].is_none()) => {}
                _ => {
                    let heads = self.parse(&row);
                    lower(&self.grammar.closure(&heads));
                }
            }
        }
        above
    }

    /// Rows that together have the words of `items`. In each, an item that may vanish is left out
    /// or is taken to be there.
    fn variants(&self, items: &[Symbol]) -> Option<Vec<Vec<Symbol>>> {
        let may_vanish = |&item: &Symbol| self.grammar.nullable[item];
        if items.len() > MAX_PARSED
            || items.iter().filter(|item| may_vanish(item)).count() > MAX_SPLIT
        {
            return None;
        }
        let mut rows = vec![Vec::new()];
        for item in items {
            let without = if may_vanish(item) { rows.clone() } else { Vec::new() };
            rows.iter_mut().for_each(|row| row.push(self.present[*item]));
            rows.extend(without);
        }
        Some(rows)
    }

    /// The symbols that derive, in a step that splits it in two, a row that is `≥ items`.
    fn parse(&mut self, items: &[Symbol]) -> FixedBitSet {
        let count = self.grammar.pairs.len();
        // `spans[length - 1][start]` is what derives those items, if anything does.
        let mut spans =
            vec![items.iter().map(|&item| self.above[item].clone()).collect::<Vec<_>>()];
        let mut heads = FixedBitSet::with_capacity(count);
        for length in 2..=items.len() {
            let mut row = Vec::new();
            for start in 0..=items.len() - length {
                heads.clear();
                for cut in 1..length {
                    self.work += 1;
                    let halves = (&spans[cut - 1][start], &spans[length - cut - 1][start + cut]);
                    let (Some(lefts), Some(rights)) = halves else { continue };
                    for pairs in lefts.ones().map(|left| &self.grammar.pairs[left]) {
                        self.work += 1 + pairs.len();
                        heads.extend(pairs.iter().filter(|pair| rights[pair.0]).map(|pair| pair.1));
                    }
                }
                self.work += (1 + heads.count_ones(..)) * heads.as_slice().len();
                row.push(
                    (!heads.is_clear() && length < items.len())
                        .then(|| self.grammar.closure(&heads)),
                );
            }
            spans.push(row);
        }
        heads
    }
}

impl Binary {
    fn new(
        count: usize,
        empties: &[Symbol],
        units: &[(Symbol, Symbol)],
        pairs: &[(Symbol, Symbol, Symbol)],
    ) -> Self {
        let mut grammar = Self {
            pairs: vec![Vec::new(); count],
            units: vec![Vec::new(); count],
            ancestors: vec![FixedBitSet::with_capacity(count); count],
            nullable: FixedBitSet::with_capacity(count),
        };
        // Each symbol, with the heads that vanish if it and a partner do.
        let mut uses = vec![Vec::new(); count];
        for &(head, part) in units {
            grammar.units[head].push(part);
            uses[part].push((part, head));
        }
        for &(left, right, head) in pairs {
            grammar.pairs[left].push((right, head));
            uses[left].push((right, head));
            uses[right].push((left, head));
        }
        let mut agenda = empties.to_vec();
        while let Some(symbol) = agenda.pop() {
            if !grammar.nullable.put(symbol) {
                let ready = uses[symbol].iter().filter(|(partner, _)| grammar.nullable[*partner]);
                agenda.extend(ready.map(|&(_, head)| head));
            }
        }
        for &(left, right, head) in pairs {
            grammar.units[head].extend(grammar.nullable[left].then_some(right));
            grammar.units[head].extend(grammar.nullable[right].then_some(left));
        }
        for head in 0..count {
            grammar.descendants(head).ones().for_each(|part| grammar.ancestors[part].insert(head));
        }
        grammar
    }

    /// `symbol`, and what it derives alone.
    fn descendants(&self, symbol: Symbol) -> FixedBitSet {
        let (mut reached, mut agenda) =
            (FixedBitSet::with_capacity(self.units.len()), vec![symbol]);
        while let Some(next) = agenda.pop() {
            if !reached.put(next) {
                agenda.extend(&self.units[next]);
            }
        }
        reached
    }

    /// `symbols`, and what derives one of them alone.
    fn closure(&self, symbols: &FixedBitSet) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.units.len());
        for symbol in symbols.ones() {
            if !all[symbol] {
                all.union_with(&self.ancestors[symbol]);
            }
        }
        all
    }
}
