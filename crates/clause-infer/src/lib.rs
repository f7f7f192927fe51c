//! Infers grammars and concept hierarchies from examples alone.

pub mod ask;
pub mod concepts;
mod corpus;
pub mod graph;

pub use ask::ask;
pub use concepts::concepts;
pub use corpus::{Corpus, CorpusError};
