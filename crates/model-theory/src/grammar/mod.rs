//! What makes a production correct, and how to find one that is not.
//!
//! A [`Model`] gives each nonterminal the set of words that it is meant to derive. A
//! [`Production`] is *correct* if its body, with any words of the right models put in for its
//! nonterminals, is in the model of its head. A grammar of correct productions derives only what
//! it is meant to, so a tree of any other word uses an incorrect one, which [`diagnose`] finds.
//!
//! The definitions are those of Ishizaka, *Polynomial Time Learning of Simple Deterministic
//! Languages* (1989), §2.3 and §3.1.

mod diagnosis;
mod model;
mod production;

pub use diagnosis::{Diagnosis, Strategy, diagnose};
pub use model::{Languages, Model};
pub use production::{Production, Refutation, Replacement};
