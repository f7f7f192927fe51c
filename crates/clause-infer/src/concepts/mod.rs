//! Concepts from real text: sets of words and phrases that can replace each other.
//!
//! The text is cut into words and phrases, each is described by its contexts, and those are
//! clustered. The clusters that stand out become the nodes of a [`ConceptGraph`] and the
//! nonterminals of a grammar. Start at [`concepts`](fn@concepts).
//!
//! The thresholds and weights are empirical. `examples/concept_scores.rs` measures a change to one.
//!
//! [`ConceptGraph`]: crate::graph::ConceptGraph

mod classes;
mod contexts;
mod discover;
mod hierarchy;
mod links;
mod names;
mod patterns;
mod ranking;
mod rules;
mod segment;
mod text;
mod vectors;
mod ward;

pub use discover::{Concepts, Options, Statistics, concepts, concepts_with};
