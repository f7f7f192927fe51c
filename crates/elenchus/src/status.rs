//! Exit statuses, which every subcommand shares.

use std::process::ExitCode;

use cfg_core::run::StopReason;

use crate::messages::note;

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

impl Status {
    /// The status of a run that ended for this reason, which is reported if it ended early.
    pub(crate) fn report(stop: StopReason) -> Self {
        let StopReason::Interrupted(interrupt) = stop else { return Self::Done };
        note!("stopped early: {interrupt}");
        Self::Approximate
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
