//! How a run from seeds ends. One that must stop early still returns its best grammar.

use cfg_core::run::Interrupt;

use crate::error::Error;
use crate::verdict::Verdict;

/// Why a run ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    /// No tester has a counterexample, which guarantees this much.
    Converged(Verdict),
    /// The hypothesis exploded, or counterexamples kept coming: the language is not small and
    /// simple.
    GaveUp,
    /// The task's queries ran out, or the whole run must stop.
    Interrupted(Interrupt),
}

impl Ending {
    /// The ending of some work that was done [within](crate::session::Budgeted::within) a share of
    /// so many `queries`.
    pub(crate) fn of(result: Result<Option<Self>, Error>, queries: u64) -> Result<Self, Error> {
        match result {
            Ok(ending) => Ok(ending.unwrap_or(Self::Interrupted(Interrupt::Steps(queries)))),
            Err(Error::Interrupted(interrupt)) => Ok(Self::Interrupted(interrupt)),
            Err(error) => Err(error),
        }
    }

    /// Whether the run used up its queries.
    pub(crate) fn is_out_of_queries(&self) -> bool {
        matches!(self, Self::Interrupted(Interrupt::Steps(_)))
    }
}

/// What some work gave, unless it was interrupted.
pub(crate) fn unless_stopped<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Interrupted(_)) => Ok(None),
        result => result.map(Some),
    }
}
