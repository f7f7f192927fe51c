//! Proofs: closed tableaux, their checker and their printed forms.

mod check;
mod print;
mod tableau;

pub use check::{CheckError, Flaw};
pub use tableau::{Evidence, Line, Node, Proof, Step};
