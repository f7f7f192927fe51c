//! Grammars as text: the formats that are read and written.

mod abnf;
mod cursor;
mod ebnf;
mod error;
mod infix;
mod json;
mod listing;
mod names;
mod spelling;
mod syntax;
mod tools;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use error::{ReadError, WriteError};

use self::error::Fault;
use self::tools::{antlr, dcg, dot, gbnf, lark, nautilus};
use crate::Grammar;

/// A notation for grammars.
///
/// ```
/// use cfg_core::{Format, Grammar};
///
/// let grammar: Grammar = "pair ::= '(' pair* ')'".parse()?;
/// let json = Format::Json.write(&grammar)?;
/// assert!(Format::Json.read(&json)?.words(6)?.eq(grammar.words(6)?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The native form, in the W3C's style, which `Display` and `FromStr` use.
    #[default]
    Ebnf,
    /// The canonical form of the Fuzzing Book and AFL++ Grammar-Mutator.
    Json,
    /// RFC 5234 and RFC 7405. It is only read, and the formats below are only written.
    Abnf,
    /// For Lark's Earley parser.
    Lark,
    /// For ANTLR 4 and Grammarinator.
    Antlr,
    /// For llama.cpp and llguidance.
    Gbnf,
    /// For LibAFL's Nautilus.
    Nautilus,
    /// A definite clause grammar for Prolog.
    Dcg,
    /// A picture for Graphviz.
    Dot,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Ebnf,
        Self::Json,
        Self::Abnf,
        Self::Lark,
        Self::Antlr,
        Self::Gbnf,
        Self::Nautilus,
        Self::Dcg,
        Self::Dot,
    ];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.extensions()[0]
    }

    /// The extensions of its files, beginning with its name.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Ebnf => &["ebnf"],
            Self::Json => &["json"],
            Self::Abnf => &["abnf"],
            Self::Lark => &["lark"],
            Self::Antlr => &["antlr", "g4"],
            Self::Gbnf => &["gbnf"],
            Self::Nautilus => &["nautilus"],
            Self::Dcg => &["dcg", "pl"],
            Self::Dot => &["dot", "gv"],
        }
    }

    /// The format with this name or extension, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| format.extensions().contains(&&*name))
    }

    /// The format that the extension of `path` names.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Self::from_name(path.as_ref().extension()?.to_str()?)
    }

    /// Whether [`read`](Self::read) knows the format.
    pub fn is_readable(self) -> bool {
        matches!(self, Self::Ebnf | Self::Json | Self::Abnf)
    }

    /// Whether [`write`](Self::write) knows the format.
    pub fn is_writable(self) -> bool {
        self != Self::Abnf
    }

    /// The grammar that `text` describes.
    ///
    /// # Errors
    /// With the line and column, if `text` is not a grammar in this format.
    pub fn read(self, text: &str) -> Result<Grammar, ReadError> {
        let text = crate::files::without_byte_order_mark(text);
        let grammar = match self {
            Self::Ebnf => ebnf::read(text),
            Self::Json => json::read(text),
            Self::Abnf => abnf::read(text),
            _ => Err(Fault::new(0, format!("{self} is only written"))),
        };
        grammar.map_err(|fault| fault.locate(text))
    }

    /// The text of `grammar`.
    ///
    /// # Errors
    /// If the format cannot express the grammar. `Ebnf` always can.
    pub fn write(self, grammar: &Grammar) -> Result<String, WriteError> {
        self.write_titled(grammar, "Language")
    }

    /// The same, for a file whose name less its extension is `title`, as ANTLR must be told.
    ///
    /// # Errors
    /// If the format cannot express the grammar or the title.
    pub fn write_titled(self, grammar: &Grammar, title: &str) -> Result<String, WriteError> {
        match self {
            Self::Ebnf => Ok(ebnf::write(grammar)),
            Self::Json => json::write(grammar),
            Self::Abnf => Err(WriteError::Unwritable),
            Self::Lark => lark::write(grammar),
            Self::Antlr => antlr::write(grammar, title),
            Self::Gbnf => gbnf::write(grammar),
            Self::Nautilus => nautilus::write(grammar),
            Self::Dcg => dcg::write(grammar),
            Self::Dot => Ok(dot::write(grammar)),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Writes [`Format::Ebnf`].
impl fmt::Display for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&ebnf::write(self))
    }
}

/// Reads [`Format::Ebnf`].
impl FromStr for Grammar {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Format::Ebnf.read(text)
    }
}
