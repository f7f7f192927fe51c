//! What the words of a graph mean: its names, members, units, comparisons and connectives.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};

use rustc_hash::FxHashSet;

use super::english;
use super::tokens::{is_punctuation, number, tokens};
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

/// A word that gives a question its logic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Connective {
    Not(Placement),
    Or,
    And,
    Comma,
    /// The verb that starts a predicate.
    Auxiliary,
}

/// Where a negation stands, seen from what it denies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    Before,
    After,
    Either,
}

/// A table whose keys are sequences of tokens.
pub(super) struct PhraseTable<T>(BTreeMap<Vec<String>, T>);

impl<T> PhraseTable<T> {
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
    pub(super) concepts: PhraseTable<Senses>,
    pub(super) comparisons: PhraseTable<Comparison>,
    pub(super) connectives: PhraseTable<Connective>,
    function_words: FxHashSet<String>,
    /// Each unit's dimension and size.
    units: PhraseTable<(usize, f64)>,
    decimal_comma: bool,
    /// The concepts with a name, an alias or a member that is a quantity and nothing else.
    pub(super) quantities: Vec<(ConceptId, Quantity)>,
}

impl Lexicon {
    /// The words of `graph`, as far as they can be meant in `question`.
    pub(super) fn new(graph: &ConceptGraph, question: &str) -> Self {
        let measures = graph.measures();
        let units = measures.units.values().enumerate().flat_map(|(dimension, units)| {
            units.iter().map(move |(unit, &size)| (tokens(unit), (dimension, size)))
        });
        let words = measures.comparisons.iter().flat_map(|(&comparison, words)| {
            words.iter().map(move |word| (word.as_str(), comparison))
        });
        let built_in = (english::COMPARISONS.into_iter())
            .flat_map(|(comparison, words)| words.split(", ").map(move |word| (word, comparison)));
        let comparisons = built_in.chain(SIGNS).chain(words).map(|(word, is)| (tokens(word), is));
        let function_words = (english::FUNCTION_WORDS.split(' '))
            .chain(graph.connectives().function_words.iter().map(String::as_str));
        let mut lexicon = Self {
            concepts: PhraseTable(BTreeMap::new()),
            comparisons: PhraseTable(comparisons.collect()),
            connectives: connectives(graph),
            function_words: function_words.flat_map(tokens).collect(),
            units: PhraseTable(units.collect()),
            decimal_comma: measures.decimal_comma,
            quantities: Vec::new(),
        };
        for id in graph.concepts() {
            let concept = graph.concept(id);
            for name in [&concept.name].into_iter().chain(&concept.aliases) {
                // A name is deliberate, as `who` is for a person. But line `A` is no article.
                let key = tokens(name);
                let is_meant = || {
                    !name.contains(char::is_uppercase)
                        || question.match_indices(name).any(|(at, _)| {
                            let rest = &question[at + name.len()..];
                            !question[..at].ends_with(char::is_alphanumeric)
                                && !rest.starts_with(char::is_alphanumeric)
                        })
                };
                if !key.iter().all(|token| is_punctuation(token))
                    && (lexicon.has_content(&key) || is_meant())
                {
                    lexicon.enter(key, id).named.push(id);
                }
            }
            for key in graph.own_members(id).map(tokens) {
                if lexicon.has_content(&key) {
                    lexicon.enter(key, id).holders.push(id);
                }
            }
        }
        lexicon
    }

    /// Whether `phrase` has anything besides punctuation and function words.
    pub(super) fn has_content(&self, phrase: &[String]) -> bool {
        phrase.iter().any(|token| !is_punctuation(token) && !self.function_words.contains(token))
    }

    fn enter(&mut self, key: Vec<String>, id: ConceptId) -> &mut Senses {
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
        let known: FxHashSet<&str> = (self.concepts.0.keys())
            .chain(self.units.0.keys())
            .chain(self.comparisons.0.keys())
            .flatten()
            .map(String::as_str)
            .collect();
        let stem = |word: &String| {
            if self.function_words.contains(word)
                || self.connectives.0.contains_key(&[word.clone()][..])
            {
                return word.clone();
            }
            let cuts = word.char_indices().rev().take(LONGEST_ENDING);
            let stems = cuts.take_while(|(_, c)| c.is_alphabetic()).map(|(at, _)| &word[..at]);
            let stems = stems.filter(|stem| stem.chars().count() >= SHORTEST_STEM);
            let mut forms = [word.as_str()].into_iter().chain(stems);
            forms.find(|form| known.contains(form)).unwrap_or(word).to_owned()
        };
        words.iter().map(stem).collect()
    }
}

/// The connectives of English, and then those of `graph`.
fn connectives(graph: &ConceptGraph) -> PhraseTable<Connective> {
    let mut table = BTreeMap::from([",", "、"].map(|comma| (tokens(comma), Connective::Comma)));
    for (words, connective) in [
        (english::NEGATIONS, Connective::Not(Placement::Before)),
        (english::ALTERNATIVES, Connective::Or),
        (english::CONJUNCTIONS, Connective::And),
        (english::AUXILIARIES, Connective::Auxiliary),
    ] {
        table.extend(words.split(", ").map(|word| (tokens(word), connective)));
    }
    let own = graph.connectives();
    for (words, connective) in [
        (&own.negations.before, Connective::Not(Placement::Before)),
        (&own.negations.after, Connective::Not(Placement::After)),
        (&own.alternatives, Connective::Or),
        (&own.conjunctions, Connective::And),
    ] {
        table.extend(words.iter().map(|word| (tokens(word), connective)));
    }
    let two_sided = own.negations.before.iter().filter(|word| own.negations.after.contains(word));
    table.extend(two_sided.map(|word| (tokens(word), Connective::Not(Placement::Either))));
    PhraseTable(table)
}
