//! Exit statuses, which every subcommand shares.

use std::process::ExitCode;

/// How a subcommand ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Done = 0,
    /// The answer is no.
    No = 1,
    Error = 2,
    /// Stopped early or known to be approximate; the best result was written.
    Approximate = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
