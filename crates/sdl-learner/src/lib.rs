//! Learns a grammar by asking questions.

mod alphabet;
mod angluin;
mod backtrace;
mod black_box;
mod context;
mod dialogue;
mod error;
mod ishizaka;
mod letters;
pub mod oracle;
mod practical;
mod protocol;
mod session;
pub mod target;
pub mod teacher;
mod trace;
mod verdict;
mod word;

pub use angluin::Angluin;
pub use black_box::{FiniteLimit, Learned, Options, SeedTester, learn, learn_with};
pub use dialogue::{Conclusion, Dialogue};
pub use error::{Error, Newline};
pub use ishizaka::{Ishizaka, Triple};
pub use oracle::{Membership, OracleError};
pub use practical::PracticalLearner;
pub use protocol::{Equivalence, Hypothesis, Learner};
pub use session::{Session, Statistics};
pub use trace::Event;
pub use verdict::{Counterexample, Verdict};
pub use word::Word;
