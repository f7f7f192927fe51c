//! Entailment between English sentences, with proofs that a person can read.

mod language;

pub use language::Language;
pub use model_theory::sentence::{Entry, Expansion, Rules, Sign};
