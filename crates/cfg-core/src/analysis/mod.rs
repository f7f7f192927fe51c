//! What can be known of a grammar without an input, and the grammar without its useless parts.

mod components;
mod lengths;
mod lookahead;
mod trim;

pub use lengths::Shortest;
