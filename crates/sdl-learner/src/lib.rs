//! Learns a grammar by asking questions.

mod error;
pub mod oracle;
mod protocol;
mod session;

pub use error::Error;
pub use oracle::{Membership, OracleError};
pub use protocol::{Counterexample, Equivalence, Hypothesis, Learner, Verdict};
pub use session::{Session, Statistics};

/// A sequence of terminals.
pub type Word = Vec<cfg_core::Terminal>;
