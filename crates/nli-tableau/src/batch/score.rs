//! Answers against the labels of a corpus.

use crate::problem::Label;

/// The label that a corpus gives a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gold {
    /// Exactly this.
    Is(Label),
    /// Neutral or contradiction, in a corpus with two labels.
    NonEntailment,
}

impl Gold {
    /// The label's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Is(label) => label.name(),
            Self::NonEntailment => "non-entailment",
        }
    }

    /// Whether `label` is a right answer.
    pub fn accepts(self, label: Label) -> bool {
        match self {
            Self::Is(gold) => label == gold,
            Self::NonEntailment => matches!(label, Label::Neutral | Label::Contradiction),
        }
    }

    /// The label with this name, given as lower-case letters alone.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "entailment" | "entails" | "e" => Self::Is(Label::Entailment),
            "neutral" | "n" => Self::Is(Label::Neutral),
            "contradiction" | "contradicts" | "c" => Self::Is(Label::Contradiction),
            "inconsistent" => Self::Is(Label::Inconsistent),
            "nonentailment" | "notentailment" => Self::NonEntailment,
            _ => return None,
        })
    }
}

/// A tally of answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The problems.
    pub problems: usize,
    /// Those answered rightly.
    pub right: usize,
    /// The answers that claim something: entailment, contradiction or inconsistency.
    pub claims: usize,
    /// The claims that are right.
    pub right_claims: usize,
}

impl Score {
    /// Counts one problem. `None` stands for an error, which is wrong.
    pub fn record(&mut self, answer: Option<Label>, gold: Gold) {
        let is_right = answer.is_some_and(|label| gold.accepts(label));
        let is_claim = !matches!(answer, None | Some(Label::Neutral | Label::Undecided));
        self.problems += 1;
        self.right += usize::from(is_right);
        self.claims += usize::from(is_claim);
        self.right_claims += usize::from(is_claim && is_right);
    }

    /// The share of problems answered rightly, if there were any.
    pub fn accuracy(self) -> Option<f64> {
        share(self.right, self.problems)
    }

    /// The share of claims that are right, if there were any.
    pub fn precision(self) -> Option<f64> {
        share(self.right_claims, self.claims)
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
