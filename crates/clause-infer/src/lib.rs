//! Infers grammars and concept hierarchies from examples alone.
//!
//! [`infer`] searches for the grammar that describes a [`Corpus`] most briefly. [`paper`] is the
//! method of Hanakawa, Takeda and Nishida, step by step. [`evaluate`] compares a result with a
//! target, by length. [`concepts()`] builds a [`graph`] of concepts from real text, and [`ask()`]
//! answers questions from one.

pub mod ask;
pub mod concepts;
mod corpus;
mod evaluation;
pub mod graph;
pub mod paper;
mod search;

pub use ask::ask;
pub use concepts::concepts;
pub use corpus::{Corpus, CorpusError};
pub use evaluation::{Evaluation, LengthScore, evaluate};
pub use search::{Inference, Options, Statistics, infer, infer_with};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
