//! Entailment between English sentences, with proofs that a person can read.

pub mod english;
mod language;
#[cfg(feature = "neural")]
pub mod neural;
mod nli;

pub use language::Language;
pub use model_theory::sentence::{Entry, Expansion, Ground, Relation, Rules, Sign};
pub use nli::{Judgement, Nli, NliError, Table};
