//! Weights for rules: given, fitted to real inputs, or inverted to favour what those lack.
//!
//! Fitting and inverting follow Soremekun et al., "Inputs from hell: learning input distributions
//! for grammar-based test generation" (2022).

use std::collections::BTreeMap;

use super::members::ClassSampler;
use super::mutate::SeedError;
use crate::grammar::{Class, Grammar, Nonterminal, Symbol};
use crate::parse::{Label, Parser, Tree};
use crate::ranges::Terminal;

/// What fitting adds to the counts of one choice in all, so that nothing becomes impossible.
const SMOOTHING: f64 = 0.1;
/// After inverting, nothing is rarer than its rarest rival by more than this.
const MAX_SKEW: f64 = 50.0;

/// How often a [`Sampler`](super::Sampler) should take each rule of one grammar.
///
/// ```
/// use cfg_core::generate::Weights;
/// use cfg_core::{Grammar, Sampler};
///
/// let grammar: Grammar = "answer ::= 'yes' | 'no' | 'maybe'".parse()?;
/// let seen = Weights::fit(&grammar, ["yes", "no"])?;
/// let mut sampler = Sampler::new(&grammar, 0)?.weights(&seen.inverted());
/// assert!(sampler.texts().take(100).filter(|text| text == "maybe").count() > 40);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// For each head with weights: the number of its first rule, and a weight for each.
    rules: BTreeMap<Nonterminal, (usize, Vec<f64>)>,
    members: BTreeMap<Class, BTreeMap<Terminal, f64>>,
    source: WeightSource,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum WeightSource {
    #[default]
    Given,
    Counts,
    InvertedCounts,
}

/// Why weights do not suit a rule.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    /// The grammar has no rule of this name.
    #[error("the grammar has no rule called {0:?}")]
    UnknownRule(String),
    /// There is not one weight for each alternative.
    #[error("{name:?} has {alternatives} alternatives, but {weights} weights")]
    Miscount {
        /// The rule's name.
        name: String,
        /// How many alternatives it has.
        alternatives: usize,
        /// How many weights were given.
        weights: usize,
    },
    /// A weight is negative or not finite, or all are zero.
    #[error("the weights of {0:?} must be finite and not negative, and one must be positive")]
    NotWeights(String),
}

impl Weights {
    /// Gives each named rule one weight for each of its alternatives, in their order.
    ///
    /// Lengths are still spread evenly, so the weights decide among the alternatives that suit
    /// the length in hand. One of weight 0 is taken only if no other fits the bound on length.
    ///
    /// # Errors
    /// If a name is unknown, or its weights do not suit it.
    pub fn given(
        grammar: &Grammar,
        rules: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Vec<f64>>)>,
    ) -> Result<Self, WeightError> {
        let mut given = Self::default();
        for (name, weights) in rules {
            let (name, weights) = (name.as_ref().to_owned(), weights.into());
            let Some(head) = grammar.nonterminal(&name) else {
                return Err(WeightError::UnknownRule(name));
            };
            let numbers = grammar.rule_numbers(head);
            if numbers.len() != weights.len() {
                let (alternatives, weights) = (numbers.len(), weights.len());
                return Err(WeightError::Miscount { name, alternatives, weights });
            } else if weights.iter().any(|w| !w.is_finite() || *w < 0.0)
                || weights.iter().all(|&w| w == 0.0)
            {
                return Err(WeightError::NotWeights(name));
            }
            given.rules.insert(head, (numbers.start, weights));
        }
        Ok(given)
    }

    /// Makes each rule and each member of a class as frequent as it is in `inputs`. Samples then
    /// have the lengths that follow from that, up to the bound.
    ///
    /// # Errors
    /// If an input is not a sentence.
    pub fn fit(
        grammar: &Grammar,
        inputs: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, SeedError> {
        let (parser, mut fitted) =
            (Parser::new(grammar), Self { source: WeightSource::Counts, ..Self::default() });
        for (index, input) in inputs.into_iter().enumerate() {
            let tree =
                parser.derivation(input.as_ref()).map_err(|source| SeedError { index, source })?;
            fitted.count(grammar, &tree);
        }
        Ok(fitted)
    }

    fn count(&mut self, grammar: &Grammar, tree: &Tree) {
        for node in tree.nodes() {
            let Some((number, rule)) = node.rule().and_then(|n| Some((n, grammar.rules().get(n)?)))
            else {
                continue;
            };
            let numbers = grammar.rule_numbers(rule.head);
            let zeros = || (numbers.start, vec![0.0; numbers.len()]);
            self.rules.entry(rule.head).or_insert_with(zeros).1[number - numbers.start] += 1.0;
            for (symbol, child) in rule.body.iter().zip(node.children()) {
                if let (&Symbol::Class(class), Label::Terminal(terminal)) = (symbol, child.label())
                    && grammar.class(class).contains(terminal)
                {
                    *self.members.entry(class).or_default().entry(terminal).or_default() += 1.0;
                }
            }
        }
    }

    /// Favours what these weights make rare, at lengths that are spread evenly.
    #[must_use]
    pub fn inverted(self) -> Self {
        let source = match self.source {
            WeightSource::InvertedCounts => WeightSource::Counts,
            WeightSource::Given | WeightSource::Counts => WeightSource::InvertedCounts,
        };
        Self { source, ..self }
    }

    pub(super) fn is_fitted(&self) -> bool {
        self.source == WeightSource::Counts
    }

    pub(super) fn has_rules_of(&self, head: Nonterminal) -> bool {
        self.rules.contains_key(&head)
    }

    /// The weight of rule `number`, where the heaviest rule of `head` has 1.
    pub(super) fn relative(&self, head: Nonterminal, number: usize) -> f32 {
        let Some((first, weights)) = self.rules.get(&head) else { return 1.0 };
        let own = number.checked_sub(*first).and_then(|index| weights.get(index));
        let (least, most) = weights.iter().fold((f64::MAX, 0.0), |(l, m), &w| (w.min(l), w.max(m)));
        own.map_or(1.0, |&own| self.scale(own, least, most, weights.len()))
    }

    pub(super) fn weigh(&self, class: Class, members: ClassSampler) -> ClassSampler {
        let Some(counts) = self.members.get(&class) else { return members };
        let count = |member| counts.get(&member).copied().unwrap_or(0.0);
        let least = members.common().iter().map(|&member| count(member)).fold(f64::MAX, f64::min);
        let (most, size) = (counts.values().copied().fold(0.0, f64::max), members.common().len());
        let weight = |member| self.scale(count(member), least.min(most), most, size.max(1));
        members.weighted(counts.keys().copied(), weight, self.is_fitted())
    }

    /// `own` among `size` rivals whose weights run from `least` to `most`.
    fn scale(&self, own: f64, least: f64, most: f64, size: usize) -> f32 {
        let smoothing = SMOOTHING / size as f64;
        (match self.source {
            WeightSource::Given => own / most,
            WeightSource::Counts => (own + smoothing) / (most + smoothing),
            WeightSource::InvertedCounts => ((least + 0.25) / (own + 0.25)).max(1.0 / MAX_SKEW),
        }) as f32
    }
}
