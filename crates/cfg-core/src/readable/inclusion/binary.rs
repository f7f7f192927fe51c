//! A grammar in binary normal form, which CYK can parse with (Lange and Leiß, "To CNF or not to
//! CNF?", 2009). Unit and empty rules stay, and a chain of them is applied as one union of sets.

use fixedbitset::FixedBitSet;

use crate::graph;

/// A term, a rule's body, or the beginning of a sequence.
pub(super) type BinarySymbol = usize;

/// The grammar with at most two symbols in a body.
#[derive(Default)]
pub(super) struct BinaryGrammar {
    /// For each `left`, the `(right, head)` of each rule `head → left right`.
    pub(super) pairs: Vec<Vec<(BinarySymbol, BinarySymbol)>>,
    /// The symbols that each derives in one step, alone or beside a nullable one.
    pub(super) units: Vec<Vec<BinarySymbol>>,
    /// For each symbol, those that derive it by any number of such steps.
    pub(super) ancestors: Vec<FixedBitSet>,
    pub(super) nullable: FixedBitSet,
}

impl BinaryGrammar {
    pub(super) fn new(
        count: usize,
        empties: &[BinarySymbol],
        units: &[(BinarySymbol, BinarySymbol)],
        pairs: &[(BinarySymbol, BinarySymbol, BinarySymbol)],
    ) -> Self {
        let mut grammar = Self {
            pairs: vec![Vec::new(); count],
            units: vec![Vec::new(); count],
            ancestors: vec![FixedBitSet::with_capacity(count); count],
            nullable: FixedBitSet::with_capacity(count),
        };
        units.iter().for_each(|&(head, part)| grammar.units[head].push(part));
        let rules = (empties.iter().map(|&head| (head, vec![])))
            .chain(units.iter().map(|&(head, part)| (head, vec![part])))
            .chain(pairs.iter().map(|&(left, right, head)| (head, vec![left, right])));
        grammar.nullable.extend(graph::derivable(count, rules));
        for &(left, right, head) in pairs {
            grammar.pairs[left].push((right, head));
            grammar.units[head].extend(grammar.nullable[left].then_some(right));
            grammar.units[head].extend(grammar.nullable[right].then_some(left));
        }
        for head in 0..count {
            grammar.descendants(head).ones().for_each(|part| grammar.ancestors[part].insert(head));
        }
        grammar
    }

    /// `symbol`, and what it derives alone.
    pub(super) fn descendants(&self, symbol: BinarySymbol) -> FixedBitSet {
        graph::reachable(self.units.len(), [symbol], |head| self.units[head].iter().copied())
    }

    /// `symbols`, and what derives one of them alone.
    pub(super) fn closure(&self, symbols: &FixedBitSet) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.units.len());
        for symbol in symbols.ones() {
            if !all[symbol] {
                all.union_with(&self.ancestors[symbol]);
            }
        }
        all
    }
}
