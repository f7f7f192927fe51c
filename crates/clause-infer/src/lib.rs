//! Infers grammars and concept hierarchies from examples alone.
//!
//! - [`syntax::infer`] finds the tokens and the syntax of real code, data and logs.
//! - [`infer`] suits a language with a fixed vocabulary. It searches for the grammar that describes
//!   a [`Corpus`] most briefly.
//! - [`paper`] is the method of Hanakawa, Takeda and Nishida, step by step.
//! - [`evaluate`] compares a result with a target, by length.
//! - [`concepts()`] builds a [`graph`] of concepts from [`documents`], and [`ask()`] answers
//!   questions from one.

pub mod ask;
mod balance;
pub mod concepts;
mod corpus;
pub mod documents;
mod evaluation;
mod exchange;
pub mod graph;
mod limit;
mod options;
pub mod paper;
mod reach;
mod search;
pub mod syntax;

pub use ask::ask;
pub use concepts::concepts;
pub use corpus::{Corpus, CorpusError};
pub use evaluation::{Evaluation, LengthScore, evaluate};
pub use options::Options;
pub use search::{Inference, Statistics, infer, infer_with};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
