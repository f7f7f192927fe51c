//! Finding the concepts, numeric conditions and connectives in a question.

use std::ops::Range;

use super::english::{INTERROGATIVES, RELATIVES};
use super::lexicon::{Connective, Lexicon, Placement, Quantity, Senses};
use super::tokens::{is_numeral, is_punctuation, spell, tokens};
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

/// A question as a sequence of the things that the graph knows.
pub(super) struct Scan {
    pub(super) mentions: Vec<Mention>,
    pub(super) elements: Vec<Element>,
    /// The runs of words that play no part.
    pub(super) skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    /// An index into [`Scan::mentions`].
    Mention(usize),
    Connective(Connective),
    /// A word that has content, and that the graph lacks.
    Unknown,
}

enum Match<'a> {
    Connective(Connective),
    Concepts(&'a Senses),
    Comparison(Comparison),
    Quantity(Quantity, Option<Comparison>),
    /// Digits that are no number in the graph's notation, which nothing can satisfy.
    Malformed,
}

/// Reads `question` from left to right, taking the longest known phrase at each point.
pub(super) fn scan(graph: &ConceptGraph, question: &str) -> Scan {
    let (lexicon, words) = (Lexicon::new(graph, question), tokens(question));
    let mut parts = longest_matches(&lexicon, &lexicon.stems(&words));
    negate_comparisons(&mut parts);
    attach_comparisons(&mut parts);

    let quantities = |test: &dyn Fn(Quantity) -> bool| {
        let passing = lexicon.quantities.iter().filter(|&&(_, quantity)| test(quantity));
        let mut ids: Vec<ConceptId> = passing.map(|&(id, _)| id).collect();
        ids.dedup();
        ids
    };
    let starts: Vec<usize> = parts.iter().map(|(span, _)| span.start).collect();
    let (mut mentions, mut before_unknown_unit) = (Vec::new(), Vec::new());
    let unknown =
        |word| lexicon.has_content(std::slice::from_ref(word)).then_some(Element::Unknown);
    let mut element_at: Vec<Option<Element>> = words.iter().map(unknown).collect();
    let mut is_skipped: Vec<bool> = words.iter().map(|word| !is_punctuation(word)).collect();
    for (span, meaning) in parts {
        if let Match::Quantity(Quantity { dimension: None, .. }, Some(_)) = meaning
            && words.get(span.end).is_some_and(|next| next.starts_with(char::is_alphabetic))
            && !starts.contains(&span.end)
        {
            before_unknown_unit.push(mentions.len());
        }
        let (candidates, measurable) = match meaning {
            Match::Concepts(Senses { named, holders }) if named.is_empty() => {
                (holders.clone(), None)
            }
            Match::Concepts(senses) => (graph.below(senses.named.iter().copied()), None),
            Match::Quantity(bound, Some(comparison)) => (
                quantities(&|quantity| quantity.meets(comparison, bound)),
                Some(quantities(&|quantity| quantity.dimension == bound.dimension)),
            ),
            Match::Quantity(value, None) => {
                let equal = quantities(&|quantity| quantity.meets(Comparison::Exactly, value));
                if equal.is_empty() && value.dimension.is_none() {
                    continue;
                }
                (graph.below(equal), None)
            }
            Match::Malformed => (Vec::new(), None),
            Match::Comparison(_) => continue,
            Match::Connective(connective) => {
                element_at[span.clone()].fill(None);
                element_at[span.start] = Some(Element::Connective(connective));
                is_skipped[span].fill(connective == Connective::Auxiliary);
                continue;
            }
        };
        element_at[span.clone()].fill(None);
        element_at[span.start] = Some(Element::Mention(mentions.len()));
        is_skipped[span.clone()].fill(false);
        mentions.push(Mention { text: spell(&words[span]), candidates, measurable });
    }
    before_unknown_unit.into_iter().for_each(|index| keep_nearby(graph, &mut mentions, index));
    narrow_conditions(&mut mentions);
    let first = element_at.iter().position(|&element| element == Some(Element::Mention(0)));
    if first.is_some_and(|at| at > 0 && INTERROGATIVES.contains(&words[at - 1].as_str())) {
        ask_for_others(&mut mentions, &element_at);
    }

    let positions = Vec::from_iter(0..words.len());
    let runs = positions.chunk_by(|&a, &b| is_skipped[a] == is_skipped[b]);
    let skipped = runs.filter(|run| is_skipped[run[0]]).map(|run| &words[run[0]..][..run.len()]);
    Scan {
        mentions,
        elements: element_at.into_iter().flatten().collect(),
        skipped: skipped.map(spell).collect(),
    }
}

/// The known phrases of a question, each with its tokens' positions. Other words are skipped.
fn longest_matches<'a>(lexicon: &'a Lexicon, words: &[String]) -> Vec<(Range<usize>, Match<'a>)> {
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let rest = &words[at..];
        // Among readings of equal length, the later one wins.
        let concepts = lexicon.concepts.longest(rest);
        let is_relative = at > 0 && RELATIVES.contains(&words[at - 1].as_str());
        let connective = (lexicon.connectives.longest(rest))
            .filter(|&(_, &connective)| !is_relative || connective != Connective::Auxiliary);
        // In `1 m or over 2 m`, `or over` does not close the first quantity.
        let comparison = lexicon.comparisons.longest(rest).filter(|&(length, _)| {
            !matches!(connective, Some((_, Connective::Or)))
                || (lexicon.quantity(&rest[length..]).is_none()
                    && lexicon.comparisons.longest(&rest[1..]).is_none_or(|(n, _)| n < length))
        });
        let has_number = || words.iter().any(|word| is_numeral(word));
        let readings = [
            is_numeral(&rest[0]).then_some((1, Match::Malformed)),
            concepts.map(|(n, senses)| (n, Match::Concepts(senses))),
            connective.map(|(n, &connective)| (n, Match::Connective(connective))),
            (concepts.filter(|(_, senses)| !senses.named.is_empty()))
                .map(|(n, senses)| (n, Match::Concepts(senses))),
            comparison.filter(|_| has_number()).map(|(n, &is)| (n, Match::Comparison(is))),
            lexicon.quantity(rest).map(|(n, quantity)| (n, Match::Quantity(quantity, None))),
        ];
        let best = readings.into_iter().flatten().max_by_key(|&(length, _)| length);
        let end = at + best.as_ref().map_or(1, |&(length, _)| length);
        parts.extend(best.map(|(_, meaning)| (at..end, meaning)));
        at = end;
    }
    parts
}

/// Makes `not more than` the one comparison `at most`.
fn negate_comparisons(parts: &mut Vec<(Range<usize>, Match)>) {
    for index in (1..parts.len()).rev() {
        if let [(not, Match::Connective(Connective::Not(side))), (own, Match::Comparison(is))] =
            &parts[index - 1..=index]
            && (*side != Placement::After && not.end == own.start)
            && let Some(negated) = is.negated()
        {
            parts[index - 1] = (not.start..own.end, Match::Comparison(negated));
            parts.remove(index);
        }
    }
}

/// Gives each comparison to the quantity beside it. One that stands between two waits until the
/// others have chosen, and then takes the one that is left, or else the one that follows.
fn attach_comparisons(parts: &mut [(Range<usize>, Match)]) {
    let mut waiting: Vec<usize> = (0..parts.len()).collect();
    for is_last_call in [false, true] {
        waiting.retain(|&index| {
            let (own, Match::Comparison(comparison)) = &parts[index] else { return false };
            let (own, comparison) = (own.clone(), *comparison);
            let gap = |other: &Range<usize>| own.start.max(other.start) - own.end.min(other.end);
            let mut free: Vec<(usize, usize)> = [index + 1, index.wrapping_sub(1)]
                .into_iter()
                .filter(|&side| matches!(parts.get(side), Some((_, Match::Quantity(_, None)))))
                .map(|side| (gap(&parts[side].0), side))
                .collect();
            free.sort_by_key(|&(gap, _)| gap);
            if !is_last_call && matches!(free[..], [(one, _), (other, _)] if one == other) {
                return true;
            }
            if let Some(&(_, side)) = free.first()
                && let (span, Match::Quantity(_, slot)) = &mut parts[side]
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

/// `Which temple is near Heron Temple` asks for another one.
fn ask_for_others(mentions: &mut [Mention], elements: &[Option<Element>]) {
    let [subject, rest @ ..] = mentions else { return };
    let is_not = |element: &Option<Element>| {
        matches!(element, Some(Element::Connective(Connective::Not(_))))
    };
    if subject.candidates.len() > 1 && !elements.iter().any(is_not) {
        let is_named = |id: &ConceptId| {
            rest.iter().any(|other| other.candidates == [*id] && other.measurable.is_none())
        };
        subject.candidates.retain(|id| !is_named(id));
    }
}
