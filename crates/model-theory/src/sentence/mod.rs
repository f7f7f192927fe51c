//! Models of sentences, after Saji, Kato and Matsubara.

mod entry;
mod rule;

pub use entry::{Entry, Sign};
pub use rule::{Expansion, Rules};
