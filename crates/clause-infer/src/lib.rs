//! Infers grammars and concept hierarchies from examples alone.

mod corpus;

pub use corpus::{Corpus, CorpusError};
