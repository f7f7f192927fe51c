//! Membership oracles: whatever says whether a word is in the language.
//!
//! A closure over `&str` is an oracle, and so is a grammar's parser. [`Bytes`] makes one of a closure over `&[u8]`, and
//! [`Program`] asks a real program. [`Cached`] and [`Counted`] wrap any of them.

mod error;
mod membership;
mod program;
mod sift;
mod wrappers;

pub(crate) use error::Excerpt;
pub use error::OracleError;
pub use membership::{Bytes, Membership};
pub use program::{CacheError, Crash, OnTimeout, Program, QueryCache, files_named};
pub use sift::{Sifted, sift};
pub use wrappers::{Cached, Counted};
