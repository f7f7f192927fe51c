//! Membership oracles: whatever says whether a word is in the language.
//!
//! A closure over `&str` is an oracle, and so is a grammar's parser. [`Bytes`] makes one of a
//! closure over `&[u8]`, and [`Program`] asks a real program. [`Cached`], [`Stored`] and
//! [`Counted`] wrap any of them.

mod cache;
mod error;
mod incidents;
mod membership;
mod outcome;
mod program;
mod sift;
mod wrappers;

pub use cache::{CacheError, QueryCache, Stored, files_named};

pub use error::OracleError;
pub(crate) use incidents::Incidents;
pub use incidents::{Crash, UnusualStatus};
pub use membership::{Bytes, CachePolicy, Membership, Sink};
pub(crate) use membership::{answers, outcomes};
pub use outcome::Outcome;
pub use program::{OnTimeout, Program};
pub use sift::{Sifted, sift};
pub use wrappers::{Cached, Counted};
