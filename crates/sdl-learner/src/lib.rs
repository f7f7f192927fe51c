//! Learns a grammar by asking questions.
//!
//! [`learn()`] needs some valid inputs and an oracle, such as a closure or an [`oracle::Program`].
//!
//! ```
//! let is_list = |text: &str| text.split(',').all(|item| item.parse::<u8>().is_ok());
//! let learned = sdl_learner::learn(["1,20", "255"], is_list)?;
//! assert!(cfg_core::Parser::new(&learned.grammar).accepts("7,42")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Ask a program, with time-outs, workers and a cache | [`oracle`] |
//! | Test a program against a grammar, or against another program | [`differential`] |
//! | Read a result, or follow a run | [`report`], [`trace`] |
//! | Compare algorithms on a known grammar | [`target`] |
//! | Drive a learner step by step, or write your own | [`protocol`], [`learners`], [`teacher`], [`testers`] |

mod caveat;
mod context;
mod dialogue;
pub mod differential;
mod driver;
mod ending;
mod error;
mod general;
mod good_turing;
mod guarantee;
mod learn;
mod letters;
mod lexer;
pub mod oracle;
mod papers;
pub mod protocol;
mod session;
mod simple;
mod statistics;
pub mod target;
pub mod teacher;
pub mod testers;
pub mod trace;
mod verdict;
mod word;

pub use error::Error;
pub use learn::{Learned, Options, learn, learn_traced, learn_with};
pub use oracle::Membership;

/// The learners that a [`Dialogue`] can drive.
pub mod learners {
    pub use crate::papers::{Angluin, DerivativeLearner, Ishizaka, Triple};
    pub use crate::simple::PracticalLearner;
}

/// The parts of a [`Learned`] and of an [`Error`].
pub mod report {
    pub use crate::caveat::Caveat;
    pub use crate::error::Newline;
    pub use crate::guarantee::Guarantee;
    pub use crate::learn::BadSeed;
    pub use crate::statistics::Statistics;
}

// Short paths for what the modules document.
#[doc(no_inline)]
pub use self::{
    differential::{check, check_with, diff, diff_with},
    learners::{Angluin, Ishizaka, PracticalLearner, Triple},
    oracle::OracleError,
    protocol::{
        Conclusion, Counterexample, Dialogue, Equivalence, Hypothesis, Learner, Session, Verdict,
        Word,
    },
    report::{Caveat, Newline, Statistics},
    testers::{FiniteLimit, SeedTester},
    trace::Event,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
