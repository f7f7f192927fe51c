//! Context-free grammars over characters, bytes, words or tokens.
//!
//! ```
//! use cfg_core::{Grammar, Parser, Sampler};
//!
//! let grammar: Grammar = "sum ::= [0-9]+ | '(' sum '+' sum ')'".parse()?;
//! let parser = Parser::new(&grammar);
//! assert_eq!(parser.tree("(1+2)")?.root().named_children().count(), 2);
//! for text in Sampler::new(&grammar, 0)?.texts().take(10) {
//!     assert!(parser.accepts(&text)?);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read or write a [`Grammar`] | [`Format`], [`GrammarReader`] |
//! | Build one in Rust | [`GrammarBuilder`], [`lexer`] |
//! | Analyse it, or put it in a normal form | The methods of [`Grammar`], [`analysis`] |
//! | Check inputs, and get trees or forests | [`Parser`], [`parse`] |
//! | Sample, mutate and shrink sentences | [`Sampler`], [`generate`] |
//! | Compare two grammars | [`equivalence`] |
//! | Test a program against a grammar or another program | [`differential`] |
//! | Limit, cancel or watch a long run | [`run`] |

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
