//! What can end a run early.

use cfg_core::run::Interrupt;

use crate::OracleError;

/// Why a step of learning failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A limit was reached or the run was cancelled. Only single steps return this: the
    /// functions that make a whole run return their best grammar instead.
    #[error(transparent)]
    Interrupted(#[from] Interrupt),
    /// The oracle gave no answer.
    #[error(transparent)]
    Oracle(OracleError),
}

impl From<OracleError> for Error {
    fn from(error: OracleError) -> Self {
        match error {
            OracleError::Cancelled => Interrupt::Cancelled.into(),
            error => Self::Oracle(error),
        }
    }
}
