//! Several teachers as one.

use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::Verdict;

/// Asks teachers in turn until one has a counterexample or a proof. Put the cheap ones first.
///
/// Otherwise the verdict is the first that promises something. An [`Exact`](super::Exact) teacher
/// that cannot judge the hypothesis is passed over.
#[derive(Default)]
pub struct Chain<'a>(Vec<Box<dyn Equivalence + 'a>>);

impl<'a> Chain<'a> {
    /// A chain without teachers, which finds nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a teacher at the end.
    #[must_use]
    pub fn then(mut self, teacher: impl Equivalence + 'a) -> Self {
        self.0.push(Box::new(teacher));
        self
    }
}

impl Equivalence for Chain<'_> {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let mut best = Verdict::NoCounterexampleFound;
        for teacher in &mut self.0 {
            match teacher.check(hypothesis, session) {
                Ok(verdict @ (Verdict::Equivalent | Verdict::Counterexample(_))) => {
                    return Ok(verdict);
                }
                Ok(verdict) if best == Verdict::NoCounterexampleFound => best = verdict,
                Ok(_) | Err(Error::NotSimple) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(best)
    }
}
