//! Inference over a fixed vocabulary: a search for the shortest description of the examples.
//!
//! By the minimum description length principle (Rissanen, 1978), the best grammar is the one with
//! which the grammar and the examples together take the fewest bits. One that only lists the
//! examples is long, and one that allows too much makes them dear. The search starts from rules
//! that spell out the examples, and merges and chunks them as Stolcke and Omohundro (1994) do.
//!
//! From the outside in: [`description`] makes several attempts over the word classes of
//! [`cluster`]. In each, a [`curriculum`] feeds examples to the [`beam`] search, which applies
//! [`moves`] to a [`draft`] and compares the results by their [`score`]. Examples that the result
//! does not derive are listed whole, so the grammar accepts them all.
//!
//! The limits and weights are empirical. They trade time against the chance of finding the best
//! grammar. `examples/recover` measures a change to one.

mod assemble;
mod automaton;
mod beam;
mod chart;
mod classes;
mod cluster;
mod code;
mod contexts;
mod curriculum;
mod description;
mod draft;
mod inference;
mod moves;
mod narrow;
mod noise;
mod prior;
mod propose;
mod reduce;
mod refine;
mod score;
mod tokenisation;

pub use inference::{Inference, Statistics, infer, infer_with};
