//! The two sides of learning by queries: a learner proposes, and a teacher refutes.

use cfg_core::{Grammar, SimpleGrammar, Terminal};

use crate::{Error, Session, Word};

/// A learner's current guess at the language.
pub trait Hypothesis {
    /// Whether the guess contains `word`.
    fn accepts(&self, word: &[Terminal]) -> bool;

    /// The guess as a grammar.
    fn grammar(&self) -> Grammar;

    /// The guess as a simple grammar, if the learner keeps it so.
    fn simple(&self) -> Option<SimpleGrammar> {
        None
    }
}

/// Improves a hypothesis, one counterexample at a time.
pub trait Learner {
    /// The current guess.
    fn hypothesis(&self) -> &dyn Hypothesis;

    /// Learns from a word that the hypothesis gets wrong.
    ///
    /// # Errors
    /// If the oracle fails or contradicts itself, or the session must stop.
    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error>;
}

/// Answers equivalence queries.
pub trait Equivalence {
    /// Looks for a word that `hypothesis` gets wrong.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error>;
}

/// A word that a hypothesis gets wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The word.
    pub word: Word,
    /// Whether it is in the language, and so missing from the hypothesis.
    pub positive: bool,
}

/// The answer to an equivalence query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The hypothesis is proved to be the language.
    Equivalent,
    /// Testing found nothing wrong, which proves nothing.
    NoCounterexampleFound,
    /// The hypothesis is wrong.
    Counterexample(Counterexample),
}
