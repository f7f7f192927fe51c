//! What a teacher says about a hypothesis.

use std::fmt;

use cfg_core::Terminal;

use crate::guarantee::Guarantee;

/// A word that a hypothesis gets wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The word.
    pub word: Vec<Terminal>,
    /// Whether it is in the language, and so missing from the hypothesis.
    pub positive: bool,
}

/// The answer to an equivalence query. Only [`Equivalent`](Self::Equivalent) is a proof.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The hypothesis is proved to be the language.
    Equivalent,
    /// The hypothesis is right about every word of at most this length.
    AgreesUpTo(usize),
    /// With probability at least `1 - delta`, the hypothesis is wrong about at most a share
    /// `epsilon` of the words that the teacher draws.
    ProbablyClose {
        /// The bound on the error.
        epsilon: f64,
        /// The chance that the bound fails.
        delta: f64,
    },
    /// Testing found nothing wrong, which guarantees this much.
    Conforms(Guarantee),
    /// Testing found nothing wrong, which proves nothing.
    NoCounterexampleFound,
    /// The hypothesis is wrong.
    Counterexample(Counterexample),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equivalent => f.write_str("proved equivalent"),
            Self::AgreesUpTo(length) => {
                write!(f, "bounded check: agrees on every word up to length {length}")
            }
            Self::ProbablyClose { epsilon, delta } => {
                write!(f, "sampled: error at most {epsilon}, except with probability {delta}")
            }
            Self::Conforms(_) | Self::NoCounterexampleFound => {
                f.write_str("no counterexample found")
            }
            Self::Counterexample(_) => f.write_str("refuted"),
        }
    }
}
