//! Seeded random sentences within a bound on length.

use std::sync::Arc;

use super::choices::{Choices, RandomChoices};
use super::derivation::{Derivation, DerivationScratch, Plan};
use super::generator::Generator;
use super::sample::Sample;
use super::spelling::Style;
use super::weights::Weights;
use crate::grammar::Grammar;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// The longest sample. Its tree takes some tens of megabytes.
pub(super) const MAX_LENGTH: u64 = 1_000_000;
pub(super) const TOO_LONG: LimitExceeded =
    LimitExceeded { what: "terminals in a sample", limit: MAX_LENGTH };
/// By default, a sample is at most this much longer than the shortest sentence.
const DEFAULT_SLACK: u64 = 100;
/// How many derivations in a row may fail before sampling gives up.
const ATTEMPTS: u32 = 256;

/// A source of random sentences. The same grammar and seed give the same ones.
///
/// Lengths are spread evenly up to the bound, and go to structure more than to long names or white
/// space. Tokens are spelt so that they read back as themselves, and side conditions hold.
///
/// It shares its compiled grammar with its clones, so cloning and [reseeding](Self::reseed) cost
/// nothing. As an iterator it gives each sentence's terminals.
///
/// ```
/// use cfg_core::{Grammar, Sampler};
///
/// let grammar: Grammar = "sum ::= [0-9]+ | '(' sum '+' sum ')'".parse()?;
/// let mut sampler = Sampler::new(&grammar, 7)?.max_length(20)?;
/// assert!(sampler.texts().take(5).all(|text| text.len() <= 20));
///
/// let sample = sampler.sample()?;
/// assert_eq!(sample.tree().root().nonterminal(), Some(grammar.start()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler {
    pub(super) generator: Arc<Generator>,
    /// The greatest length.
    pub(super) bound: u64,
    pub(super) random: RandomChoices,
    pub(super) scratch: DerivationScratch,
}

/// Why there is nothing to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// The grammar derives no word.
    #[error("the language is empty")]
    EmptyLanguage,
    /// No word is within the bound on length.
    #[error("the shortest sentence has length {shortest}, and the bound is {bound}")]
    NoShortWord {
        /// The length of the shortest word.
        shortest: u64,
        /// The bound that was asked for.
        bound: u64,
    },
    /// A word could have more than a million terminals, or a cover is too large.
    #[error(transparent)]
    TooLong(#[from] LimitExceeded),
    /// Hundreds of derivations in a row broke a side condition, or had tokens that no text within
    /// the bound spells.
    #[error("found no sentence within the bound on length that the lexer and conditions allow")]
    Unsatisfied,
    /// A thousand changes in a row left a sentence in the language.
    #[error("found no change that takes a sentence out of the language")]
    NoNearMiss,
}

impl Sampler {
    /// A sampler of sentences that are at most 100 longer than the shortest.
    ///
    /// # Errors
    /// If the language is empty, or its shortest word is past the limit.
    pub fn new(grammar: &Grammar, seed: u64) -> Result<Self, SampleError> {
        let generator = Arc::new(Generator::new(grammar.clone(), None));
        let start = generator.tables.heads[grammar.start().index()];
        match start.length {
            _ if start.count == 0 => Err(SampleError::EmptyLanguage),
            length if length > MAX_LENGTH => Err(TOO_LONG.into()),
            length => {
                let bound = MAX_LENGTH.min(length + DEFAULT_SLACK);
                Ok(Self {
                    generator,
                    bound,
                    random: RandomChoices::new(seed),
                    scratch: DerivationScratch::default(),
                })
            }
        }
    }

    /// Bounds the length of a sentence. That counts its terminals or, if they are tokens, the
    /// characters of its text.
    ///
    /// # Errors
    /// If no sentence is that short, or `bound` is past the limit.
    pub fn max_length(self, bound: u64) -> Result<Self, SampleError> {
        let mut shortest = self.least_length();
        if bound < shortest && self.generator.lexicon.is_some() {
            // That length has a space after each token, which the shortest text may not need.
            let (grammar, widths) = (self.grammar(), self.generator.tables.widths.clone());
            let word = grammar.shortest_by(widths).word(grammar.start(), MAX_LENGTH)?;
            shortest = grammar.terminals().join(&word.unwrap_or_default()).chars().count() as u64;
        }
        match bound {
            _ if bound < shortest => Err(SampleError::NoShortWord { shortest, bound }),
            _ if bound > MAX_LENGTH => Err(TOO_LONG.into()),
            _ => Ok(Self { bound, ..self }),
        }
    }

    /// Takes rules and members of classes by `weights`, which were made for this grammar.
    #[must_use]
    pub fn weights(self, weights: &Weights) -> Self {
        Self { generator: Arc::new(Generator::new(self.grammar().clone(), Some(weights))), ..self }
    }

    /// Starts over as if it had been made with `seed`.
    pub fn reseed(&mut self, seed: u64) -> &mut Self {
        self.random = RandomChoices::new(seed);
        self
    }

    /// The grammar that it samples.
    pub fn grammar(&self) -> &Grammar {
        &self.generator.grammar
    }

    /// The next sentence, with its tree.
    ///
    /// # Errors
    /// If the lexer or the side conditions seem to allow none.
    pub fn sample(&mut self) -> Result<Sample, SampleError> {
        let text = self.derive_any(true)?;
        Ok(self.generator.sample(&self.scratch, text))
    }

    /// The text of the next sentence, which costs less than its tree.
    ///
    /// # Errors
    /// As for [`sample`](Self::sample).
    pub fn text(&mut self) -> Result<String, SampleError> {
        let text = self.derive_any(false)?;
        Ok(self.generator.text(&self.scratch, text))
    }

    /// The next sentences, which end only if [`sample`](Self::sample) fails.
    pub fn samples(&mut self) -> impl Iterator<Item = Sample> {
        std::iter::from_fn(|| self.sample().ok())
    }

    /// The texts of the next sentences, which end only if [`text`](Self::text) fails.
    pub fn texts(&mut self) -> impl Iterator<Item = String> {
        std::iter::from_fn(|| self.text().ok())
    }

    pub(super) fn least_length(&self) -> u64 {
        self.generator.tables.heads[self.grammar().start().index()].length
    }

    /// How much longer than the shortest a sentence may be.
    pub(super) fn slack(&self) -> u64 {
        self.bound.saturating_sub(self.least_length())
    }

    fn derive_any(&mut self, wants_tree: bool) -> Result<Option<String>, SampleError> {
        let plan = Plan { wants_tree, ..Plan::new(self.grammar().start(), self.slack()) };
        let most = plan.slack.min(self.generator.tables.heads[plan.root.index()].max_growth);
        let mut attempts = (0..ATTEMPTS).filter_map(|attempt| {
            // If lengths are what fails, as deep indentation makes them, shorter ones may not.
            let budget = self.random.rng.u64(0..=most >> (attempt % 64 / 4));
            self.random.set_budget(budget);
            let mut plan = self.generator.styled(plan, &mut self.random);
            plan.style.is_tight = attempt % 64 >= 16;
            self.generator.sentence(&plan, self.bound, &mut self.scratch, &mut self.random)
        });
        attempts.next().ok_or(SampleError::Unsatisfied)
    }
}

impl Generator {
    /// The text of the sentence in `scratch`, which was `printed` already if it is of tokens.
    fn text(&self, scratch: &DerivationScratch, printed: Option<String>) -> String {
        printed.unwrap_or_else(|| self.grammar.terminals().join(&scratch.sentence))
    }

    pub(super) fn sample(&self, scratch: &DerivationScratch, printed: Option<String>) -> Sample {
        let (tree, kind) =
            (scratch.tree(self, self.grammar.start()), self.grammar.terminals().kind());
        Sample { text: self.text(scratch, printed), tree, kind }
    }

    /// `plan` with the choices that hold for a whole sentence.
    pub(super) fn styled<'a>(&self, mut plan: Plan<'a>, choices: &mut impl Choices) -> Plan<'a> {
        plan.uses_names = !self.tables.names.is_empty() && !choices.one_in(4);
        if self.lexicon.is_some() {
            plan.style = Style::draw(choices);
        }
        plan
    }

    /// Tries once to derive a sentence within `bound` into `scratch`. Returns its text if it is
    /// made of tokens.
    pub(super) fn sentence(
        &self,
        plan: &Plan,
        bound: u64,
        scratch: &mut DerivationScratch,
        choices: &mut impl Choices,
    ) -> Option<Option<String>> {
        let Some(speller) = Derivation::new(self, plan, scratch, choices).run()? else {
            return (scratch.sentence.len() as u64 <= bound).then_some(None);
        };
        let text = speller.finish(self, &scratch.sentence)?;
        (text.chars().count() as u64 <= bound).then_some(Some(text))
    }
}

impl Iterator for Sampler {
    type Item = Vec<Terminal>;

    fn next(&mut self) -> Option<Self::Item> {
        self.derive_any(false).ok().map(|_| self.scratch.sentence.clone())
    }
}
