//! Simplifying a draft by parsing its rules with one another.
//!
//! A rule is switched off, and its body is parsed as if it were a sentence. If its head still
//! derives the body, the rule adds nothing. If other nonterminals derive parts of the body, they
//! can stand for those parts. In both cases all that the rule derived is still derived.

use index_vec::IndexVec;

use super::chart::{Chart, Constituent};
use super::draft::{Body, Draft, RuleId, SymbolId};

/// Which nonterminals may replace the parts of a rule that they derive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shorten {
    /// None, so the language stays the same.
    Never,
    /// All but the start symbol.
    Phrases,
    All,
}

/// Drops the rules that other rules derive, and shortens the rest. The language never shrinks.
pub(super) fn reduce(mut draft: Draft, shorten: Shorten, chart: &mut Chart) -> Option<Draft> {
    loop {
        chart.load(&draft);
        let mut order: Vec<RuleId> = draft.rules.indices().collect();
        order.sort_by_key(|&index| std::cmp::Reverse(draft.rules[index].body.len()));
        let mut uses: IndexVec<RuleId, f64> = draft.rules.iter().map(|rule| rule.uses).collect();
        let mut changes: Vec<(RuleId, Body)> = Vec::new();
        for index in order {
            let rule = &draft.rules[index];
            let weight = chart.reweigh(index, 0.0);
            let whole = chart.parse(&rule.body, rule.head);
            let pieces = match (whole, shorten) {
                (Some(whole), _) => Some(vec![whole]),
                (None, Shorten::Never) => None,
                (None, Shorten::Phrases) => {
                    shorter_cover(chart, rule.body.len(), Some(draft.start))
                }
                (None, Shorten::All) => shorter_cover(chart, rule.body.len(), None),
            };
            // A changed rule stays off, or two rules could each be explained by the other.
            let Some(pieces) = pieces else {
                chart.reweigh(index, weight);
                continue;
            };
            let moved = uses[index];
            for piece in &pieces {
                chart.walk(piece, &draft, |step| {
                    step.rule.inspect(|&rule| uses[rule] += moved);
                });
            }
            changes.push((index, pieces.iter().map(|piece| piece.symbol).collect()));
        }
        if changes.is_empty() {
            return Some(draft);
        }
        draft.rules.iter_mut().zip(uses).for_each(|(rule, uses)| rule.uses = uses);
        // A derived rule becomes `A → A`, which tidying removes.
        changes.into_iter().for_each(|(index, body)| draft.rules[index].body = body);
        draft = draft.tidy()?;
        if shorten == Shorten::Never {
            return Some(draft);
        }
    }
}

/// The fewest constituents, and then the likeliest, that cover the input just parsed, if they
/// are fewer than its symbols.
fn shorter_cover(
    chart: &Chart,
    length: usize,
    barred: Option<SymbolId>,
) -> Option<Vec<Constituent>> {
    let mut best: Vec<(usize, f64, Option<&Constituent>)> =
        vec![(usize::MAX, 0.0, None); length + 1];
    best[0] = (0, 1.0, None);
    for piece in chart.constituents() {
        let (count, probability, _) = best[piece.start];
        let (count, probability) = (count.saturating_add(1), probability * piece.best);
        let old = best[piece.end];
        let is_allowed = piece.end - piece.start == 1 || Some(piece.symbol) != barred;
        if is_allowed && (count < old.0 || (count == old.0 && probability > old.1)) {
            best[piece.end] = (count, probability, Some(piece));
        }
    }
    (best[length].0 < length).then(|| {
        let pieces = std::iter::successors(best[length].2, |piece| best[piece.start].2);
        let mut pieces: Vec<Constituent> = pieces.copied().collect();
        pieces.reverse();
        pieces
    })
}
