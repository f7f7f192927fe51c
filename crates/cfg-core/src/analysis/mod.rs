//! What can be known of a grammar without an input, and the grammar without its useless parts.

mod components;
mod contexts;
mod lengths;
mod lookahead;
mod trim;

pub use contexts::{Contexts, Step};
pub use lengths::Shortest;
pub(crate) use lengths::least_lengths;
