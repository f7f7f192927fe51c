//! One step of a proof: which symbols derive all the words of a row of symbols, given the present
//! guess at `≤`. The row is parsed by CYK, whole or case by case.

use fixedbitset::FixedBitSet;

use super::binary::BinarySymbol;
use super::{Inclusion, MAX_PARSED};

/// The most ways in which the optional items of a sequence are tried present and absent.
const MAX_VARIANTS: usize = 24;

/// Says which symbols are proved to derive all the words of a row, if that can be told yet.
type RowProver<'a> = &'a dyn Fn(&[BinarySymbol]) -> Option<FixedBitSet>;

impl Inclusion<'_> {
    /// Those of `open` that `prover` grants all the words of `items`, with up to `splits` items
    /// taken case by case.
    pub(super) fn prove(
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

    /// Rows that together have the words of `items`. In each, a nullable item is left out or is
    /// taken to be there.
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
    /// is empty, so each part is shorter than the whole, and `≤` holds there by induction; that is
    /// used if `is_inductive`. It is `None` if a set that is needed has not been made yet.
    pub(super) fn parse(&self, items: &[BinarySymbol], is_inductive: bool) -> Option<FixedBitSet> {
        // `spans[length - 1][start]` is what derives those items, if anything does.
        let products = &mut *self.products.borrow_mut();
        products.make_room();
        let leaves =
            items.iter().map(|&item| Some(Some(products.intern(self.above[item].as_ref()?))));
        let mut spans = vec![leaves.collect::<Option<Vec<_>>>()?];
        let mut heads = FixedBitSet::with_capacity(self.grammar.pairs.len());
        for length in 2..=items.len() {
            let mut row = Vec::new();
            for start in 0..=items.len() - length {
                heads.clear();
                for cut in 1..length {
                    self.spend(1);
                    let halves = (spans[cut - 1][start], spans[length - cut - 1][start + cut]);
                    let (Some(left), Some(right)) = halves else { continue };
                    let (found, steps) = products.heads(&self.grammar, left, right);
                    self.spend(steps);
                    found.iter().for_each(|&head| heads.insert(head));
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
                row.push(Some(products.intern(&all)));
            }
            spans.push(row);
        }
        Some(heads)
    }
}
