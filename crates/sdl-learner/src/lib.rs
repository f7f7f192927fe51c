//! Learns a grammar by asking questions.

mod error;
pub mod oracle;
mod protocol;
mod session;
mod trace;
mod verdict;

pub use error::Error;
pub use oracle::{Membership, OracleError};
pub use protocol::{Equivalence, Hypothesis, Learner};
pub use session::{Session, Statistics};
pub use trace::Event;
pub use verdict::{Counterexample, Verdict};

/// A sequence of terminals.
pub type Word = Vec<cfg_core::Terminal>;
