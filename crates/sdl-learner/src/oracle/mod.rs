//! Membership oracles: whatever says whether a word is in the language.

mod wrappers;

use cfg_core::{Terminal, TerminalKind, Terminals};

pub use wrappers::{Cached, Counted};

/// Answers membership queries. Any `FnMut(&str) -> bool` is one.
pub trait Membership {
    /// Whether each of `words` is in the language, in order.
    ///
    /// # Errors
    /// If some word got no answer. That is never a "no".
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError>;

    /// Lends the oracle, so that the caller still has it afterwards.
    fn by_ref(&mut self) -> &mut dyn Membership
    where
        Self: Sized,
    {
        self
    }
}

impl<F: FnMut(&str) -> bool> Membership for F {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        let chars = Terminals::new(TerminalKind::Chars);
        Ok(words.iter().map(|word| self(&chars.join(word))).collect())
    }
}

impl Membership for &mut (dyn Membership + '_) {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        (**self).ask(words)
    }
}

/// Why an oracle gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The oracle returned the wrong number of answers.
    #[error("the oracle gave {answers} answers to {questions} questions")]
    Miscount {
        /// How many words it was given.
        questions: usize,
        /// How many answers it returned.
        answers: usize,
    },
    /// A failure in the caller's own oracle.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}
