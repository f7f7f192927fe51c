//! What "correct" means for the rules of a grammar and for inference between sentences.

pub mod grammar;
pub mod sentence;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
