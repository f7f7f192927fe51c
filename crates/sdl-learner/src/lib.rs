//! Learns a grammar by asking questions.
//!
//! Start with [`learn`], which needs some valid inputs and an oracle, such as a closure or an
//! [`oracle::Program`]. To compare algorithms on a known grammar, see [`target`]; to drive a
//! [`Learner`] against a teacher step by step, see [`Dialogue`].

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

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
