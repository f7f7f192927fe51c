//! Premises, a hypothesis, and the labels that a prover may give them.

use std::fmt;

use model_theory::sentence::{Entry, Relation, Sign};

/// Any number of premises and a hypothesis, each one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// What is given.
    pub premises: Vec<String>,
    /// What is in question.
    pub hypothesis: String,
}

impl Problem {
    /// A problem whose premises are already divided into sentences.
    pub fn new(
        premises: impl IntoIterator<Item = impl Into<String>>,
        hypothesis: impl Into<String>,
    ) -> Self {
        Self {
            premises: premises.into_iter().map(Into::into).collect(),
            hypothesis: hypothesis.into(),
        }
    }

    /// The premises and then the hypothesis.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = &str> {
        self.premises.iter().chain([&self.hypothesis]).map(String::as_str)
    }

    /// The entries that cannot all hold if `claim` is right: the root of its tableau.
    pub fn assumptions(&self, claim: Claim) -> Vec<Entry> {
        let hypothesis = match claim {
            Claim::Entailment => Some(Entry::new(&self.hypothesis, Sign::False)),
            Claim::Contradiction => Some(Entry::new(&self.hypothesis, Sign::True)),
            Claim::Inconsistency => None,
        };
        self.premises
            .iter()
            .map(|premise| Entry::new(premise, Sign::True))
            .chain(hypothesis)
            .collect()
    }
}

/// What a closed tableau shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The premises cannot be true with the hypothesis false.
    Entailment,
    /// The premises cannot be true with the hypothesis true.
    Contradiction,
    /// The premises cannot be true.
    Inconsistency,
}

/// The answer to a problem, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// The premises entail the hypothesis.
    Entailment,
    /// The premises leave the hypothesis open.
    Neutral,
    /// The premises contradict the hypothesis.
    Contradiction,
    /// The premises contradict one another.
    Inconsistent,
    /// The search stopped before it could tell.
    Undecided,
}

impl Label {
    /// The label's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Entailment => "entailment",
            Self::Neutral => "neutral",
            Self::Contradiction => "contradiction",
            Self::Inconsistent => "inconsistent",
            Self::Undecided => "undecided",
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl From<Claim> for Label {
    fn from(claim: Claim) -> Self {
        match claim {
            Claim::Entailment => Self::Entailment,
            Claim::Contradiction => Self::Contradiction,
            Claim::Inconsistency => Self::Inconsistent,
        }
    }
}

impl From<Relation> for Label {
    fn from(relation: Relation) -> Self {
        match relation {
            Relation::Entailment => Self::Entailment,
            Relation::Neutral => Self::Neutral,
            Relation::Contradiction => Self::Contradiction,
        }
    }
}
