//! A grammar in the form that CYK parses with, where a chain of unit rules is one union of sets.

use fixedbitset::FixedBitSet;

/// A term, a rule's body, or the beginning of a sequence.
pub(super) type BinarySymbol = usize;

/// The grammar with at most two symbols in a body.
#[derive(Default)]
pub(super) struct BinaryGrammar {
    /// For each `left`, the `(right, head)` of each rule `head → left right`.
    pub(super) pairs: Vec<Vec<(BinarySymbol, BinarySymbol)>>,
    /// The symbols that each derives in one step, alone or beside one that vanishes.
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
    pub(super) fn descendants(&self, symbol: BinarySymbol) -> FixedBitSet {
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
