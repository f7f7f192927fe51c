//! The teacher that compares languages up to a length.

use cfg_core::equivalence::{Comparison, MAX_LENGTH, compare_bounded};
use cfg_core::run::{LimitExceeded, StopReason};
use cfg_core::{Grammar, Parser};

use super::choice::{Choice, Chooser};
use super::short_words::ShortWords;
use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::Verdict;

/// Knows any grammar, and compares any hypothesis with it on all words up to a length. This is
/// the extended equivalence query, as far as it can be answered.
///
/// It never says [`Verdict::Equivalent`]. [`Verdict::AgreesUpTo`] gives the length that it
/// reached, which is less than its bound if the comparison became too large.
#[derive(Clone, Debug)]
pub struct Bounded {
    target: Parser,
    short_words: ShortWords,
    chooser: Chooser,
}

impl Bounded {
    /// A teacher whose counterexamples have at most `max_length` terminals.
    ///
    /// # Errors
    /// If `max_length` is more than 256, or the grammar is past the parser's limits.
    pub fn new(target: &Grammar, max_length: usize, choice: Choice) -> Result<Self, LimitExceeded> {
        if max_length > MAX_LENGTH {
            let limit = MAX_LENGTH as u64;
            return Err(LimitExceeded { what: "terminals in a bounded comparison", limit });
        }
        let (target, mut chooser) = (Parser::new(target), Chooser::new(choice, max_length));
        Ok(Self { short_words: ShortWords::new(&target, &mut chooser)?, target, chooser })
    }
}

impl Equivalence for Bounded {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        if let Some(counterexample) = self.short_words.search(hypothesis, session.meter())? {
            return Ok(Verdict::Counterexample(counterexample));
        }
        let (target, bound) = (self.target.grammar(), self.chooser.max_length);
        match compare_bounded(target, &hypothesis.grammar(), bound, &session.meter().subtask())? {
            Comparison::Different(witness) => Ok(Verdict::Counterexample(self.chooser.choose(
                &witness,
                &self.target,
                hypothesis,
            )?)),
            Comparison::Undecided { agree_below: 0, stop: StopReason::Interrupted(why) } => {
                Err(why.into())
            }
            Comparison::Undecided { agree_below, .. } => {
                session.meter().check()?;
                Ok(Verdict::AgreesUpTo(agree_below.saturating_sub(1)))
            }
            Comparison::Equivalent => Ok(Verdict::Equivalent),
        }
    }
}
