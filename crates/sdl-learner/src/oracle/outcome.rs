//! What one query came to, in more detail than yes or no.

use std::fmt;

use cfg_core::quoting::Quoted;
use serde::Serialize;

/// The status of a Rust program that panics.
const PANIC: i32 = 101;
/// From here up, statuses are a shell's: 126 and 127 for a command that it cannot run, and 128
/// plus the number of a signal for one that was killed.
const SHELL: i32 = 126;

/// What became of one input. All but [`Accepted`](Self::Accepted) count as "no".
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// Yes.
    Accepted,
    /// No.
    Rejected,
    /// The program exited with this status, which is not 0.
    Status(i32),
    /// The program was killed by this signal.
    Signal(i32),
    /// The closure panicked with this message.
    Panic(String),
    /// The program ran out of time.
    TimedOut,
}

impl Outcome {
    /// Whether the answer is yes.
    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    /// Whether it has the look of a crash. A status is one only if it is not the usual "no".
    pub(super) fn looks_like_a_crash(&self) -> bool {
        matches!(self, Self::Signal(_) | Self::Panic(_) | Self::Status(PANIC | SHELL..))
    }

    /// Yes or no, if it is plainly one of these.
    pub(super) fn answer(&self) -> Option<bool> {
        (!self.looks_like_a_crash() && *self != Self::TimedOut).then(|| self.is_accepted())
    }
}

impl From<bool> for Outcome {
    fn from(is_accepted: bool) -> Self {
        if is_accepted { Self::Accepted } else { Self::Rejected }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => f.write_str("accepted"),
            Self::Rejected => f.write_str("rejected"),
            Self::Status(status) => write!(f, "status {status}"),
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::Panic(message) => write!(f, "the panic {}", Quoted(message)),
            Self::TimedOut => f.write_str("a time-out"),
        }
    }
}
