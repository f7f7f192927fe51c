//! The cost of writing a draft down. It is lower for the grammars that people write.

use super::draft::{Draft, Example, Production, SymbolId};
use crate::balance::Balance;

/// The most pairs of brackets.
const MAX_PAIRS: usize = 16;

/// The weight that the bigram code gives, after each symbol, to the symbols not yet seen there.
const NOVELTY: f64 = 4.0;
/// What a rule with an unmatched bracket costs beyond its symbols, in plainly coded symbols.
const UNMATCHED: f64 = 2.0;

pub(super) struct Prior {
    /// Pairs of terminals that open and close like brackets in every example.
    pairs: Vec<(SymbolId, SymbolId)>,
}

impl Prior {
    pub(super) fn new(examples: &[Example], terminals: usize) -> Self {
        let all = (0..terminals)
            .map(SymbolId::new)
            .flat_map(|open| (0..terminals).map(SymbolId::new).map(move |close| (open, close)));
        // Two words that each sentence has once would balance too, so a pair must also nest.
        let nests = |&pair: &(SymbolId, SymbolId)| {
            let deepest = examples
                .iter()
                .try_fold(0, |deepest, e| Some(depth(&e.symbols, pair)?.max(deepest)));
            deepest.is_some_and(|deepest| deepest > 1)
        };
        Self { pairs: all.filter(nests).take(MAX_PAIRS).collect() }
    }

    /// The bits of the rules under an adaptive bigram code, so that a rule is cheap if it is like
    /// the others. A list costs little more than its item, and a rule that parts a bracket from
    /// its mate costs extra.
    pub(super) fn bits(&self, draft: &Draft) -> f64 {
        // The last row and column are for the edge of a rule.
        let (edge, width) = (draft.symbols, draft.symbols + 1);
        let (mut pairs, mut totals) = (vec![0_u16; width * width], vec![0_u16; width]);
        let mut bits = 0.0;
        let mut plain_symbols = (draft.symbols - draft.terminals) as f64;
        for siblings in draft.alternatives() {
            for rule in siblings {
                let separator = separator(rule, siblings);
                // A list is an operator on its item, as in EBNF, with no name or end of its own.
                plain_symbols -= f64::from(separator.is_some());
                let symbols = separator.unwrap_or(&rule.body).iter().map(|&symbol| symbol.into());
                let (mut last, mut probability) = (edge, 1.0);
                for next in symbols.chain(separator.is_none().then_some(edge)) {
                    let seen = &mut pairs[last * width + next];
                    probability *= (f64::from(*seen) + NOVELTY / width as f64)
                        / (f64::from(totals[last]) + NOVELTY);
                    *seen += 1;
                    totals[last] += 1;
                    last = next;
                }
                bits -= probability.max(f64::MIN_POSITIVE).log2();
                if self.pairs.iter().any(|&pair| depth(&rule.body, pair).is_none()) {
                    plain_symbols += UNMATCHED;
                }
            }
        }
        bits + plain_symbols * (width as f64).log2()
    }
}

/// The `,` of `L → L , x` or `L → x , L`, if the only other rule of `L` is `L → x`.
fn separator<'a>(rule: &'a Production, siblings: &[Production]) -> Option<&'a [SymbolId]> {
    let [first, second] = siblings else { return None };
    let item = &(if first.body == rule.body { second } else { first }).body[..];
    let left = || rule.body.strip_prefix(&[rule.head])?.strip_suffix(item);
    left().or_else(|| rule.body.strip_suffix(&[rule.head])?.strip_prefix(item))
}

/// How deeply a pair nests in `symbols`, if it is balanced there.
fn depth(symbols: &[SymbolId], (open, close): (SymbolId, SymbolId)) -> Option<usize> {
    let balance = Balance::of(symbols.iter().copied(), &[open], &[close]);
    balance.is_balanced().then_some(balance.depth)
}
