//! The default method: a search for the shortest description of the examples.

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
mod text;

pub use inference::{Inference, Statistics, infer, infer_with};
