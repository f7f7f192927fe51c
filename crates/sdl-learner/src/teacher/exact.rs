//! The teacher that decides equivalence.

use cfg_core::{Parser, SimpleGrammar};

use super::choice::{Choice, Chooser};
use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::Verdict;

/// Knows a simple grammar, and decides whether a simple hypothesis is equivalent to it.
///
/// It tries to make any other hypothesis simple, and fails with [`Error::NotSimple`] if it cannot:
/// in general the question is undecidable.
#[derive(Clone, Debug)]
pub struct Exact {
    target: SimpleGrammar,
    parser: Parser,
    chooser: Chooser,
}

impl Exact {
    /// A teacher that gives shortest counterexamples.
    pub fn new(target: &SimpleGrammar) -> Self {
        Self::choosing(target, Choice::Shortest, 0)
    }

    /// A teacher that lengthens its counterexamples as `choice` says, up to `max_length`.
    pub fn choosing(target: &SimpleGrammar, choice: Choice, max_length: usize) -> Self {
        let chooser = Chooser::new(choice, max_length);
        Self { target: target.clone(), parser: target.into(), chooser }
    }
}

impl Equivalence for Exact {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let determinise = || hypothesis.grammar().determinise_with(&session.meter().subtask()).ok();
        let Some(simple) = hypothesis.simple().or_else(determinise) else {
            session.meter().check()?;
            return Err(Error::NotSimple);
        };
        Ok(match self.target.difference(&simple)? {
            Some(witness) => {
                Verdict::Counterexample(self.chooser.choose(&witness, &self.parser, hypothesis)?)
            }
            None => Verdict::Equivalent,
        })
    }
}
