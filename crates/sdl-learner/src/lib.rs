//! Learns a grammar by asking questions.
//!
//! Start with [`learn`], which needs some valid inputs and an oracle, such as a closure or an
//! [`oracle::Program`]. To compare algorithms on a known grammar, see [`target`]; to drive a
//! [`Learner`] against a teacher step by step, see [`Dialogue`].

mod caveat;
mod check;
mod context;
mod coverage;
mod dialogue;
mod diff;
mod driver;
mod error;
mod general;
mod guarantee;
mod learn;
mod letters;
mod lexer;
pub mod oracle;
mod papers;
mod protocol;
mod session;
mod simple;
mod statistics;
pub mod target;
pub mod teacher;
pub mod testers;
mod trace;
mod verdict;
mod word;

pub use caveat::Caveat;
pub use check::{check, check_with};
pub use dialogue::{Conclusion, Dialogue};
pub use diff::{Diff, diff, diff_with};
pub use error::{Error, Newline};
pub use guarantee::Guarantee;
pub use learn::{BadSeed, Learned, Options, learn, learn_traced, learn_with};
pub use oracle::{Membership, OracleError};
pub use papers::{Angluin, DerivativeLearner, Ishizaka, Triple};
pub use protocol::{DerivativeEquivalence, Equivalence, Hypothesis, Learner, PrefixMembership};
pub use session::Session;
pub use simple::PracticalLearner;
pub use statistics::Statistics;
pub use testers::{FiniteLimit, SeedTester};
pub use trace::{Change, Event};
pub use verdict::{Counterexample, Verdict};
pub use word::Word;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
