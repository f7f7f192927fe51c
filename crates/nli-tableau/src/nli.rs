//! NLI systems: whatever says how two sentences relate.

use model_theory::sentence::{self, ModelSet, Relation};
use rustc_hash::FxHashMap;

/// A system that judges pairs of sentences: the neural model, a [`Table`] or a [`ModelSet`].
pub trait Nli {
    /// One judgement for each `(premise, hypothesis)`, in order.
    ///
    /// # Errors
    /// If any pair cannot be judged.
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError>;
}

impl<N: Nli + ?Sized> Nli for Box<N> {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
        (**self).judge(pairs)
    }
}

/// Why an NLI system gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NliError {
    /// A pair is longer than the model reads. It is never cut short.
    #[error("the pair that begins {beginning:?} has {tokens} tokens, and the model reads {limit}")]
    TooLong {
        /// The first words of the longer sentence.
        beginning: String,
        /// The length of the pair.
        tokens: usize,
        /// The most that the model reads.
        limit: usize,
    },
    /// Any other failure.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

/// A pair to put to the NLI system, and the answer that closing needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The pair's premise.
    pub premise: String,
    /// The pair's hypothesis.
    pub hypothesis: String,
    /// The relation that must be the likeliest.
    pub relation: Relation,
}

impl Question {
    /// The question whether `premise` bears `relation` to `hypothesis`.
    pub fn new(premise: &str, relation: Relation, hypothesis: &str) -> Self {
        Self { premise: premise.to_owned(), hypothesis: hypothesis.to_owned(), relation }
    }
}

/// The probabilities of the three relations for one pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    /// The probability that the premise entails the hypothesis.
    pub entailment: f32,
    /// The probability that it leaves the hypothesis open.
    pub neutral: f32,
    /// The probability that it contradicts the hypothesis.
    pub contradiction: f32,
}

impl Judgement {
    /// The probability of `relation`.
    pub fn probability(self, relation: Relation) -> f32 {
        match relation {
            Relation::Entailment => self.entailment,
            Relation::Neutral => self.neutral,
            Relation::Contradiction => self.contradiction,
        }
    }

    /// The likeliest relation. A tie is neutral.
    pub fn relation(self) -> Relation {
        if self.entailment > self.neutral.max(self.contradiction) {
            Relation::Entailment
        } else if self.contradiction > self.neutral.max(self.entailment) {
            Relation::Contradiction
        } else {
            Relation::Neutral
        }
    }
}

impl From<Relation> for Judgement {
    /// Certainty.
    fn from(relation: Relation) -> Self {
        let [entailment, neutral, contradiction] =
            Relation::ALL.map(|other| f32::from(other == relation));
        Self { entailment, neutral, contradiction }
    }
}

/// An NLI system that looks its answers up. A pair that is not listed is neutral.
#[derive(Clone, Debug, Default)]
pub struct Table(FxHashMap<String, FxHashMap<String, Judgement>>);

impl Table {
    /// A table with no pairs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists a pair, with a [`Relation`] or a [`Judgement`].
    #[must_use]
    pub fn with(mut self, premise: &str, hypothesis: &str, answer: impl Into<Judgement>) -> Self {
        self.insert(premise, hypothesis, answer.into());
        self
    }

    pub(crate) fn insert(&mut self, premise: &str, hypothesis: &str, judgement: Judgement) {
        self.0.entry(premise.to_owned()).or_default().insert(hypothesis.to_owned(), judgement);
    }

    pub(crate) fn get(&self, premise: &str, hypothesis: &str) -> Option<Judgement> {
        self.0.get(premise)?.get(hypothesis).copied()
    }
}

impl Nli for Table {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
        let listed = pairs.iter().map(|(premise, hypothesis)| self.get(premise, hypothesis));
        Ok(listed.map(|judgement| judgement.unwrap_or(Relation::Neutral.into())).collect())
    }
}

/// The NLI system that the models determine. They must interpret every sentence asked about,
/// which under the strict policy includes the negations.
impl Nli for ModelSet {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
        let judge = |&(premise, hypothesis): &(&str, &str)| match self.relation(premise, hypothesis)
        {
            Ok(relation) => Ok(relation.into()),
            // The negation of a tautology entails everything, and the strict policy asks that.
            Err(sentence::Error::Unsatisfiable(_)) => Ok(Relation::Entailment.into()),
            Err(error) => Err(NliError::Other(error.into())),
        };
        pairs.iter().map(judge).collect()
    }
}

/// Asks `nli`, and holds it to one judgement for each pair.
pub(crate) fn judge_all(
    nli: &impl Nli,
    pairs: &[(&str, &str)],
) -> Result<Vec<Judgement>, NliError> {
    let judgements = if pairs.is_empty() { Vec::new() } else { nli.judge(pairs)? };
    if judgements.len() != pairs.len() {
        let message = format!("{} judgements came for {} pairs", judgements.len(), pairs.len());
        return Err(NliError::Other(message.into()));
    }
    Ok(judgements)
}
