//! Grammars as text: the formats that are read and written.
//!
//! Each reader gives a [`syntax::Document`]; [`link`] joins documents, and [`lower`] makes one a
//! grammar. Writers go the other way through [`infix`] or [`listing`].

mod abnf;
mod antlr;
mod automaton;
mod bnf;
mod classes;
mod cursor;
mod ebnf;
mod error;
mod escapes;
mod format;
mod infer_tokens;
mod infix;
mod json;
mod lexicon;
mod link;
mod listing;
mod loss;
mod lower;
mod names;
mod reader;
mod sources;
mod spell;
mod syntax;
mod tools;

pub use error::{ReadError, WriteError};
pub use format::{Export, Format};
pub(crate) use infix::LINE_WIDTH;
pub use loss::Loss;
pub use reader::GrammarReader;
