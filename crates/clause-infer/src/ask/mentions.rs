//! Finding the concepts and numeric conditions in a question.

use std::ops::Range;

use super::lexicon::{Lexicon, Quantity, Senses};
use super::tokens::{is_numeral, tokens};
use crate::graph::{Comparison, ConceptGraph, ConceptId};

/// A part of a question that an answer must satisfy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mention {
    /// Its tokens, in lower case.
    pub text: String,
    /// The concepts that satisfy it, in order.
    pub candidates: Vec<ConceptId>,
    /// For a numeric condition, every concept of the same dimension, whatever its value.
    pub(super) measurable: Option<Vec<ConceptId>>,
}

enum Meaning<'a> {
    Concepts(&'a Senses),
    Comparison(Comparison),
    Quantity(Quantity, Option<Comparison>),
    /// Digits that are no number in the graph's notation, which nothing can satisfy.
    Malformed,
}

/// The mentions of `question`, from left to right.
pub(super) fn mentions(graph: &ConceptGraph, question: &str) -> Vec<Mention> {
    let (lexicon, words) = (Lexicon::new(graph), tokens(question));
    let mut parts = longest_matches(&lexicon, &lexicon.stems(&words));
    attach_comparisons(&mut parts);

    let quantities = |test: &dyn Fn(Quantity) -> bool| {
        let passing = lexicon.quantities.iter().filter(|&&(_, quantity)| test(quantity));
        let mut ids: Vec<ConceptId> = passing.map(|&(id, _)| id).collect();
        ids.dedup();
        ids
    };
    let starts: Vec<usize> = parts.iter().map(|(span, _)| span.start).collect();
    let (mut mentions, mut doubtful) = (Vec::new(), Vec::new());
    for (span, meaning) in parts {
        if let Meaning::Quantity(Quantity { dimension: None, .. }, Some(_)) = meaning
            && words.get(span.end).is_some_and(|next| next.starts_with(char::is_alphabetic))
            && !starts.contains(&span.end)
        {
            doubtful.push(mentions.len());
        }
        let (candidates, measurable) = match meaning {
            Meaning::Concepts(Senses { named, holders }) if named.is_empty() => {
                (holders.clone(), None)
            }
            Meaning::Concepts(senses) => (graph.below(senses.named.iter().copied()), None),
            Meaning::Quantity(bound, Some(comparison)) => (
                quantities(&|quantity| quantity.meets(comparison, bound)),
                Some(quantities(&|quantity| quantity.dimension == bound.dimension)),
            ),
            Meaning::Quantity(value, None) => {
                let equal = quantities(&|quantity| quantity.meets(Comparison::Exactly, value));
                if equal.is_empty() && value.dimension.is_none() {
                    continue;
                }
                (graph.below(equal), None)
            }
            Meaning::Malformed => (Vec::new(), None),
            Meaning::Comparison(_) => continue,
        };
        mentions.push(Mention { text: spell(&words[span]), candidates, measurable });
    }
    doubtful.into_iter().for_each(|index| keep_nearby(graph, &mut mentions, index));
    narrow_conditions(&mut mentions);
    mentions
}

/// The known phrases of a question, each with its tokens' positions. Other words are skipped.
fn longest_matches<'a>(lexicon: &'a Lexicon, words: &[String]) -> Vec<(Range<usize>, Meaning<'a>)> {
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let rest = &words[at..];
        // Among readings of equal length, the later one wins.
        let readings = [
            is_numeral(&rest[0]).then_some((1, Meaning::Malformed)),
            lexicon.concepts.longest(rest).map(|(n, senses)| (n, Meaning::Concepts(senses))),
            lexicon.comparisons.longest(rest).map(|(n, &is)| (n, Meaning::Comparison(is))),
            lexicon.quantity(rest).map(|(n, quantity)| (n, Meaning::Quantity(quantity, None))),
        ];
        let best = readings.into_iter().flatten().max_by_key(|&(length, _)| length);
        let end = at + best.as_ref().map_or(1, |&(length, _)| length);
        parts.extend(best.map(|(_, meaning)| (at..end, meaning)));
        at = end;
    }
    parts
}

/// Gives each comparison to the quantity beside it. One that stands between two waits until the
/// others have chosen, and then takes the one that is left, or else the one that follows.
fn attach_comparisons(parts: &mut [(Range<usize>, Meaning)]) {
    let mut waiting: Vec<usize> = (0..parts.len()).collect();
    for is_last_call in [false, true] {
        waiting.retain(|&index| {
            let (own, Meaning::Comparison(comparison)) = &parts[index] else { return false };
            let (own, comparison) = (own.clone(), *comparison);
            let gap = |other: &Range<usize>| own.start.max(other.start) - own.end.min(other.end);
            let mut free: Vec<(usize, usize)> = [index + 1, index.wrapping_sub(1)]
                .into_iter()
                .filter(|&side| matches!(parts.get(side), Some((_, Meaning::Quantity(_, None)))))
                .map(|side| (gap(&parts[side].0), side))
                .collect();
            free.sort_by_key(|&(gap, _)| gap);
            if !is_last_call && matches!(free[..], [(one, _), (other, _)] if one == other) {
                return true;
            }
            if let Some(&(_, side)) = free.first()
                && let (span, Meaning::Quantity(_, slot)) = &mut parts[side]
            {
                *slot = Some(comparison);
                *span = span.start.min(own.start)..span.end.max(own.end);
            }
            false
        });
    }
}

/// The unknown word after a bare number may be a unit that the graph lacks, as in `over 30 feet`.
/// So the number is compared only with those that belong to something else in the question.
fn keep_nearby(graph: &ConceptGraph, mentions: &mut [Mention], index: usize) {
    let mut candidates = std::mem::take(&mut mentions[index].candidates);
    let is_mentioned = |id| mentions.iter().any(|m| m.candidates.binary_search(&id).is_ok());
    candidates.retain(|&id| graph.as_petgraph().neighbors_undirected(id).any(is_mentioned));
    mentions[index].candidates = candidates;
}

/// In `at least 30 m tall`, the condition is about heights and no other lengths, if `tall` names
/// a concept with lengths below it.
fn narrow_conditions(mentions: &mut [Mention]) {
    for index in 0..mentions.len() {
        let Some(measurable) = &mentions[index].measurable else { continue };
        let is_kind = |other: &&Mention| {
            let is_measurable = |id| measurable.binary_search(id).is_ok();
            other.measurable.is_none()
                && other.candidates.len() > 1
                && other.candidates.iter().any(is_measurable)
        };
        let beside = [index + 1, index.wrapping_sub(1)].map(|side| mentions.get(side));
        let kind = beside.into_iter().flatten().find(is_kind).map(|m| m.candidates.clone());
        if let Some(kind) = kind {
            let Mention { candidates, measurable, .. } = &mut mentions[index];
            for ids in measurable.iter_mut().chain([candidates]) {
                ids.retain(|id| kind.binary_search(id).is_ok());
            }
        }
    }
}

/// Tokens as text. Scripts that Unicode splits at every character get no spaces.
fn spell(tokens: &[String]) -> String {
    let is_spaced = |token: &String| tokens.len() == 1 || token.chars().all(|c| c < '\u{2E80}');
    tokens.join(if tokens.iter().all(is_spaced) { " " } else { "" })
}
