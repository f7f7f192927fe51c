//! What the words of a graph mean: its names, members, units and comparisons.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use super::tokens::{number, tokens};
use crate::graph::{Comparison, ConceptGraph, ConceptId};

/// Comparisons that belong to no language.
const SIGNS: [(&str, Comparison); 7] = [
    ("<", Comparison::Below),
    ("<=", Comparison::AtMost),
    ("≤", Comparison::AtMost),
    ("=", Comparison::Exactly),
    ("≥", Comparison::AtLeast),
    (">=", Comparison::AtLeast),
    (">", Comparison::Above),
];

/// A number of some dimension's base unit. A bare number has no dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quantity {
    pub(super) dimension: Option<usize>,
    value: f64,
}

impl Quantity {
    pub(super) fn meets(self, comparison: Comparison, bound: Self) -> bool {
        // A change of unit rounds: 1.1 km is not quite 1100 m.
        let is_equal = (self.value - bound.value).abs() <= 1e-12 * bound.value.abs();
        self.dimension == bound.dimension
            && match comparison {
                Comparison::Below => !is_equal && self.value < bound.value,
                Comparison::AtMost => is_equal || self.value < bound.value,
                Comparison::Exactly => is_equal,
                Comparison::AtLeast => is_equal || self.value > bound.value,
                Comparison::Above => !is_equal && self.value > bound.value,
            }
    }
}

/// The concepts that a phrase calls to mind.
#[derive(Default)]
pub(super) struct Senses {
    /// Those that have it as a name or an alias.
    pub(super) named: Vec<ConceptId>,
    /// The lowest of those that have it as a member.
    pub(super) holders: Vec<ConceptId>,
}

/// A table whose keys are sequences of tokens.
pub(super) struct Phrases<T>(BTreeMap<Vec<String>, T>);

impl<T> Phrases<T> {
    /// The longest key that starts `text`, as its length and value.
    pub(super) fn longest(&self, text: &[String]) -> Option<(usize, &T)> {
        let mut best = None;
        for length in 1..=text.len() {
            let mut later = self.0.range::<[String], _>((Included(&text[..length]), Unbounded));
            match later.next() {
                Some((key, value)) if *key == text[..length] => best = Some((length, value)),
                Some((key, _)) if key.starts_with(&text[..length]) => {}
                _ => break,
            }
        }
        best
    }
}

pub(super) struct Lexicon {
    pub(super) concepts: Phrases<Senses>,
    pub(super) comparisons: Phrases<Comparison>,
    /// Each unit's dimension and size.
    units: Phrases<(usize, f64)>,
    decimal_comma: bool,
    /// The concepts with a name, an alias or a member that is a quantity and nothing else.
    pub(super) quantities: Vec<(ConceptId, Quantity)>,
}

impl Lexicon {
    pub(super) fn new(graph: &ConceptGraph) -> Self {
        let measures = graph.measures();
        let units = measures.units.values().enumerate().flat_map(|(dimension, units)| {
            units.iter().map(move |(unit, &size)| (tokens(unit), (dimension, size)))
        });
        let words = measures.comparisons.iter().flat_map(|(&comparison, words)| {
            words.iter().map(move |word| (word.as_str(), comparison))
        });
        let comparisons = SIGNS.into_iter().chain(words).map(|(word, is)| (tokens(word), is));
        let mut lexicon = Self {
            concepts: Phrases(BTreeMap::new()),
            comparisons: Phrases(comparisons.collect()),
            units: Phrases(units.collect()),
            decimal_comma: measures.decimal_comma,
            quantities: Vec::new(),
        };
        for id in graph.concepts() {
            let concept = graph.concept(id);
            for name in [&concept.name].into_iter().chain(&concept.aliases) {
                lexicon.enter(name, id).named.push(id);
            }
            for member in graph.own_members(id) {
                lexicon.enter(member, id).holders.push(id);
            }
        }
        lexicon
    }

    fn enter(&mut self, phrase: &str, id: ConceptId) -> &mut Senses {
        let key = tokens(phrase);
        if let Some((_, quantity)) = self.quantity(&key).filter(|found| found.0 == key.len()) {
            self.quantities.push((id, quantity));
        }
        self.concepts.0.entry(key).or_default()
    }

    /// The quantity that starts `text`, with its length. The unit may stand on either side.
    pub(super) fn quantity(&self, text: &[String]) -> Option<(usize, Quantity)> {
        let before = self.units.longest(text);
        let at = before.map_or(0, |(length, _)| length);
        let value = number(text.get(at)?, self.decimal_comma)?;
        Some(match before.or_else(|| self.units.longest(&text[1..])) {
            Some((length, &(dimension, size))) => {
                (length + 1, Quantity { dimension: Some(dimension), value: value * size })
            }
            None => (1, Quantity { dimension: None, value }),
        })
    }

    /// The tokens of a question, less any ending that hides a word of the graph, as in `temples`.
    pub(super) fn stems(&self, words: &[String]) -> Vec<String> {
        const SHORTEST_STEM: usize = 4;
        const LONGEST_ENDING: usize = 2;
        let known: rustc_hash::FxHashSet<&str> = (self.concepts.0.keys())
            .chain(self.units.0.keys())
            .chain(self.comparisons.0.keys())
            .flatten()
            .map(String::as_str)
            .collect();
        let stem = |word: &String| {
            let cuts = word.char_indices().rev().take(LONGEST_ENDING);
            let stems = cuts.take_while(|(_, c)| c.is_alphabetic()).map(|(at, _)| &word[..at]);
            let stems = stems.filter(|stem| stem.chars().count() >= SHORTEST_STEM);
            let mut forms = [word.as_str()].into_iter().chain(stems);
            forms.find(|form| known.contains(form)).unwrap_or(word).to_owned()
        };
        words.iter().map(stem).collect()
    }
}
