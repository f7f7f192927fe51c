//! Which moves are worth trying on a draft.
//!
//! Repeated sequences suggest chunks, and symbols with like contexts suggest merges. Two rules that
//! differ in one part suggest that those parts are of one kind, as in van Zaanen's alignment-based
//! learning (2000).

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::chart::Chart;
use super::contexts::Contexts;
use super::draft::{Body, Draft, Example, Slot, SymbolId};
use super::moves::{Move, Side};
use super::narrow::narrowings;

/// The longest sequence that a move names, unless it is a whole rule or an aligned part.
const LONGEST: usize = 5;
/// The longest parts in which two aligned rules may differ.
const LONGEST_MIDDLE: usize = 6;

// The most moves from each source. The most promising are kept.
const MAX_REPEATS: usize = 60;
const MAX_FOLDS: usize = 500;
const MAX_PAIRS: usize = 200;
const MAX_ALIGNMENTS: usize = 150;

type Moves = IndexSet<Move, FxBuildHasher>;
type Occurrences<'a> = IndexMap<&'a [SymbolId], Vec<Slot>, FxBuildHasher>;

pub(super) fn propose(draft: &Draft, examples: &[Example], chart: &mut Chart) -> Moves {
    let mut occurrences = Occurrences::default();
    for (index, rule) in draft.rules.iter_enumerated() {
        for length in (1..=rule.body.len()).filter(|&n| n <= LONGEST || n == rule.body.len()) {
            for (at, part) in rule.body.windows(length).enumerate() {
                occurrences.entry(part).or_default().push(Slot { rule: index, at });
            }
        }
    }
    occurrences.sort_by(|a, places_a, b, places_b| {
        (places_b.len() * b.len()).cmp(&(places_a.len() * a.len()))
    });
    let contexts = Contexts::new(draft);
    let mut moves = Moves::default();
    repeats(&occurrences, &mut moves);
    folds(draft, &occurrences, &contexts, &mut moves);
    pairs(draft, &contexts, &mut moves);
    alignments(draft, &mut moves);
    moves.extend(narrowings(draft, examples, chart));
    for symbol in draft.nonterminals() {
        moves.insert(Move::Inline(symbol));
        for side in [Side::Left, Side::Right] {
            moves.extend([Move::Hoist(symbol, side), Move::Absorb(symbol, side)]);
        }
    }
    moves.extend(draft.rules.indices().map(Move::Delete));
    moves
}

fn repeats(occurrences: &Occurrences, moves: &mut Moves) {
    let repeated = occurrences.iter().filter(|(part, slots)| part.len() > 1 && slots.len() > 1);
    for (&part, _) in repeated.take(MAX_REPEATS) {
        moves.insert(Move::Chunk(part.into()));
        if part.len() <= 3 {
            for &base in part {
                moves.insert(Move::Recurse { base, body: part.into() });
            }
        }
    }
}

fn folds(draft: &Draft, occurrences: &Occurrences, contexts: &Contexts, moves: &mut Moves) {
    let mut found: Vec<(usize, Move)> = Vec::new();
    for (&body, slots) in occurrences {
        let around: Vec<_> = slots.iter().map(|&p| contexts.around(draft, p, body.len())).collect();
        for head in draft.nonterminals().filter(|&head| body != [head]) {
            let is_rule = |&Slot { rule, .. }: &Slot| {
                draft.rules[rule].head == head && draft.rules[rule].body.len() == body.len()
            };
            let exists = slots.iter().any(is_rule);
            let others = slots.len() - usize::from(exists);
            let fitting: Vec<Slot> = (slots.iter().zip(&around))
                .filter(|(slot, around)| !is_rule(slot) && contexts.of(head).meets(around))
                .map(|(&slot, _)| slot)
                .collect();
            let is_likely = exists || body.contains(&head);
            let merit = 4 * fitting.len() + if is_likely { 4 * others } else { others - 1 };
            if others == 0 || merit == 0 {
                continue;
            }
            if !fitting.is_empty() && fitting.len() < others {
                found.push((
                    4 * fitting.len(),
                    Move::FoldAt { head, body: body.into(), slots: fitting },
                ));
            }
            found.push((merit, Move::Fold { head, body: body.into() }));
        }
    }
    found.sort_by_key(|&(merit, _)| Reverse(merit));
    moves.extend(found.into_iter().take(MAX_FOLDS).map(|(_, fold)| fold));
}

/// Merges and groups of two symbols that occur in like contexts.
fn pairs(draft: &Draft, contexts: &Contexts, moves: &mut Moves) {
    let mut found: Vec<(f64, Move)> = Vec::new();
    let used = (0..draft.symbols).map(SymbolId::new).filter(|&s| contexts.is_used(s));
    for first in used.clone() {
        for second in used.clone().filter(|&second| second > first) {
            let similarity = contexts.of(first).similarity(contexts.of(second));
            if !draft.is_terminal(first) {
                found.push((1.0 + similarity, Move::Merge(first, second)));
            }
            if similarity > 0.0 {
                found.push((similarity, Move::Group([first][..].into(), [second][..].into())));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    moves.extend(found.into_iter().take(MAX_PAIRS).map(|(_, pair)| pair));
}

/// Moves that bring together the parts in which two rules of one nonterminal differ.
fn alignments(draft: &Draft, moves: &mut Moves) {
    let mut found: Vec<(usize, Move)> = Vec::new();
    for (i, a) in draft.rules.iter_enumerated() {
        for (j, b) in
            draft.rules.iter_enumerated().skip(i.index() + 1).take_while(|r| r.1.head == a.head)
        {
            let shorter = a.body.len().min(b.body.len());
            let prefix = a.body.iter().zip(&b.body).take_while(|(x, y)| x == y).count();
            let suffix =
                a.body.iter().rev().zip(b.body.iter().rev()).take_while(|(x, y)| x == y).count();
            // No rule is empty, so each middle keeps at least one symbol.
            let greedy_prefix = prefix.min(shorter - 1);
            let greedy_suffix = suffix.min(shorter - 1);
            let cuts = [
                // With one more symbol in each middle, `( x , x )` shows as a longer `( x )`.
                (
                    prefix.min(shorter.saturating_sub(2)),
                    suffix.min(shorter.saturating_sub(1)).min(1),
                ),
                (greedy_prefix, suffix.min(shorter - 1 - greedy_prefix)),
                (prefix.min(shorter - 1 - greedy_suffix), greedy_suffix),
            ];
            for (short, long, index) in [(a, b, j), (b, a, i)] {
                let ends = [0, long.body.len().saturating_sub(short.body.len())];
                for at in ends.into_iter().filter(|&at| long.body[at..].starts_with(&short.body)) {
                    let (body, slots) = (short.body.clone(), vec![Slot { rule: index, at }]);
                    found.push((shorter, Move::FoldAt { head: a.head, body, slots }));
                }
            }
            for (prefix, suffix) in cuts.into_iter().filter(|&cut| cut != (0, 0)) {
                let [x, y] = [a, b].map(|rule| &rule.body[prefix..rule.body.len() - suffix]);
                let cost = x.len() + y.len();
                for (prefix, suffix) in [(prefix, suffix), (prefix.min(1), suffix.min(1))] {
                    let (head, prefix) = (a.head, Body::from(&a.body[..prefix]));
                    let suffix = Body::from(&a.body[a.body.len() - suffix..]);
                    if x.starts_with(y) || y.starts_with(x) {
                        found.push((
                            0,
                            Move::List { head, prefix: prefix.clone(), suffix: suffix.clone() },
                        ));
                    }
                    found.push((cost, Move::Factor { head, prefix, suffix }));
                }
                if x.len().max(y.len()) <= LONGEST_MIDDLE {
                    let (long, short) = if x.len() >= y.len() { (x, y) } else { (y, x) };
                    found.push((cost, Move::Group(long.into(), short.into())));
                }
                for (lone, other, rule) in [(x, y, j), (y, x, i)] {
                    if let [head] = *lone
                        && !draft.is_terminal(head)
                    {
                        let (body, slots) = (Body::from(other), vec![Slot { rule, at: prefix }]);
                        found.push((0, Move::FoldAt { head, body, slots }));
                    }
                }
            }
        }
    }
    found.sort_by_key(|&(cost, _)| cost);
    let distinct: Moves = found.into_iter().map(|(_, aligned)| aligned).collect();
    moves.extend(distinct.into_iter().take(MAX_ALIGNMENTS));
}
