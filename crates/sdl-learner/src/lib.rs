//! Learns a grammar by asking questions.

mod angluin;
mod backtrace;
mod dialogue;
mod error;
pub mod oracle;
mod protocol;
mod session;
pub mod teacher;
mod trace;
mod verdict;
mod word;

pub use angluin::Angluin;
pub use dialogue::{Conclusion, Dialogue};
pub use error::Error;
pub use oracle::{Membership, OracleError};
pub use protocol::{Equivalence, Hypothesis, Learner};
pub use session::{Session, Statistics};
pub use trace::Event;
pub use verdict::{Counterexample, Verdict};
pub use word::Word;
