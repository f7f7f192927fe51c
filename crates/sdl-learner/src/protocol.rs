//! The two sides of learning by queries: a [`Learner`] proposes, and an [`Equivalence`] oracle
//! refutes.
//!
//! A [`Dialogue`] lets them take turns, and both put their membership queries to a [`Session`].

use cfg_core::{Grammar, SimpleGrammar, Terminal};

pub use crate::dialogue::{Conclusion, Dialogue};
use crate::error::Error;
pub use crate::session::Session;
pub use crate::verdict::{Counterexample, Verdict};
pub use crate::word::Word;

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

    /// How many nonterminals it has, for reports of progress, or zero if that is costly to tell.
    fn size(&self) -> usize {
        0
    }

    /// A number that stays the same for as long as the guess only loses words, if the learner
    /// knows of one. It lets a teacher skip words that the guess has rightly rejected.
    fn epoch(&self) -> Option<u64> {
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

    /// What reports of progress call its work.
    fn phase(&self) -> &'static str {
        "learning"
    }
}

/// Answers Yokomori's prefix-membership queries.
pub trait PrefixMembership {
    /// A shortest word that follows `prefix` in the language, if any does. Prefixes with the same
    /// completions must get the same one.
    ///
    /// # Errors
    /// If there is no answer.
    fn completion(&mut self, prefix: &[Terminal]) -> Result<Option<Word>, Error>;

    /// Whether every word is followed by an end marker, the letter [`Terminal::MAX`]. A language
    /// that is not prefix-free needs one.
    fn has_end_marker(&self) -> bool {
        false
    }
}

/// Answers Yokomori's derivative-equivalence queries, for derivatives by a prefix.
pub trait DerivativeEquivalence {
    /// Whether the same words follow both prefixes in the language.
    ///
    /// # Errors
    /// If there is no answer.
    fn are_equivalent(&mut self, first: &[Terminal], second: &[Terminal]) -> Result<bool, Error>;
}

impl<L: Learner + ?Sized> Learner for Box<L> {
    fn hypothesis(&self) -> &dyn Hypothesis {
        (**self).hypothesis()
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        (**self).refine(counterexample, session)
    }
}

impl<L: Learner + ?Sized> Learner for &mut L {
    fn hypothesis(&self) -> &dyn Hypothesis {
        (**self).hypothesis()
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        (**self).refine(counterexample, session)
    }
}
