//! Runs the Rust examples of the README and the manual: `cargo test -p doctests`.
//!
//! The pages lie outside the published crates, whose packages could not include them.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[cfg(all(doctest, feature = "neural"))]
#[doc = include_str!("release-0.1.0.md")]
mod release {}
