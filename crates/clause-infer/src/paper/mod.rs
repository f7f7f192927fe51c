//! The method of Hanakawa, Takeda and Nishida, *Grammatical Inference for Concept Acquisition from
//! Documents*, step by step.
//!
//! The [initial](Clauses::initial) clauses prove the examples in every way. Each cycle of
//! [operators](Operator) makes them more general, and every level is kept. [Ranking](Clauses::rank)
//! a level removes its redundant clauses.
//!
//! ```
//! use cfg_core::{TerminalKind, Tokenizer};
//! use clause_infer::Corpus;
//! use clause_infer::paper::{Clauses, generalise};
//!
//! let examples = ["Hanako keeps a black cat", "Taro keeps a black dog"];
//! let corpus = Corpus::new(examples, TerminalKind::Words(Tokenizer::Spaces))?;
//! let found = generalise(Clauses::initial(&corpus)?);
//! assert!(found.hierarchy().iter().any(|category| category.members.iter().eq(["cat", "dog"])));
//! assert!(found.last().rank().grammar.is_finite());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alignment;
mod brackets;
mod clauses;
mod cycle;
mod initial;
mod operators;
mod pairs;
mod proofs;
mod ranking;

pub use alignment::Alignment;
pub use brackets::{BracketError, Bracketed};
pub use clauses::{Clauses, Example, Meaning, Predicate};
pub use cycle::{Category, Generalisation, Options, Statistics, generalise, generalise_with};
pub use initial::InitialError;
pub use operators::{Discovery, Extension, Inclusion, Merging, Operator, Side};
pub use ranking::{RankedClause, Ranking};
