//! The two sides of learning by queries: a learner proposes, and a teacher refutes.

use cfg_core::{Grammar, SimpleGrammar, Terminal};

use crate::{Counterexample, Error, Session, Verdict};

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
