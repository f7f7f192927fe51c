//! The words of a grammar: all of them in order, or some at random.

mod cover;
mod draft;
mod sampler;
mod words;

pub use sampler::{SampleError, Sampler};
pub use words::Words;
