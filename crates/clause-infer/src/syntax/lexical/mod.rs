//! Finding the tokens of a language in its examples.
//!
//! Notations borrow their lexical devices from a small stock: a few kinds of quote and comment,
//! names, numbers, and runs of punctuation. A rough scanner tries each device, and keeps those that
//! the examples bear out. The result is a [`Lexer`](cfg_core::lexer::Lexer), whose reading of the
//! examples is the only one that later stages see.

mod delimiters;
mod ebnf;
mod fixed;
mod free;
mod names;
mod numbers;
mod operators;
mod regexes;
mod scan;
mod strings;
mod tokens;

pub(super) use tokens::{Family, Gap, Token, Tokenised};
