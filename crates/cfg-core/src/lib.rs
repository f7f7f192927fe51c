//! Context-free grammars over characters, bytes, words or tokens.
//!
//! Start from a [`Grammar`], which is read from text in some [`Format`] or put together with a
//! [`GrammarBuilder`]. Its methods analyse it and give its normal forms. A [`Parser`] checks
//! inputs against it, a [`Sampler`] and the rest of [`generate`] make and shrink them,
//! [`equivalence`] compares two grammars, and [`differential`] tests programs against them.

pub mod analysis;
mod builder;
mod conditions;
mod constraints;
mod determinise;
pub mod differential;
mod elimination;
pub mod equivalence;
pub mod files;
pub mod generate;
mod grammar;
mod graph;
mod ids;
pub mod lexer;
mod network;
mod normal;
mod notation;
pub mod parse;
mod partition;
mod pool;
pub mod quoting;
mod ranges;
mod readable;
pub mod run;
mod simple;
mod terminals;

pub use analysis::Shortest;
pub use builder::{BuildError, GrammarBuilder, Part};
pub use conditions::Condition;
pub use generate::{SampleError, Sampler, Words};
pub use grammar::{Body, Class, Grammar, Nonterminal, Operator, Rule, Symbol};
pub use notation::{Export, Format, GrammarReader, Loss, ReadError, WriteError};
pub use parse::Parser;
pub use partition::Partition;
pub use ranges::{RangeSet, Terminal};
pub use simple::{Lead, NotSimple, SimpleGrammar, SimpleRule, Tail};
pub use terminals::{TerminalKind, Terminals, Tokenizer};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
