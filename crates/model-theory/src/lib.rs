//! What "correct" means for the rules of a grammar and for inference between sentences.
//!
//! - [`grammar::diagnose`] finds the production to blame for a word that a grammar should not derive.
//! - [`sentence::ModelSet`] says what an NLI system should answer, and which tableau rules keep the
//!   meaning.

pub mod grammar;
pub mod sentence;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
