//! The formats, and the way to each one's reader and writer.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::error::{ReadError, WriteError};
use super::reader::GrammarReader;
use super::tools::{antlr, dcg, dot, gbnf, lark, nautilus};
use super::{ebnf, json};
use crate::grammar::Grammar;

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
    /// RFC 5234 and RFC 7405. It is only read.
    Abnf,
    /// Plain BNF, or the W3C's EBNF in a file of that name. It is only read.
    Bnf,
    /// For Lark's Earley parser. It is only written, as are all below but ANTLR's.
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
        Self::Bnf,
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
            Self::Bnf => &["bnf"],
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
        matches!(self, Self::Ebnf | Self::Json | Self::Abnf | Self::Bnf | Self::Antlr)
    }

    /// Whether [`write`](Self::write) knows the format.
    pub fn is_writable(self) -> bool {
        !matches!(self, Self::Abnf | Self::Bnf)
    }

    /// The grammar that `text` describes. A [`GrammarReader`] has options.
    ///
    /// # Errors
    /// With the line and column, if `text` is not a grammar in this format.
    pub fn read(self, text: &str) -> Result<Grammar, ReadError> {
        GrammarReader::new().read(self, text)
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
        if grammar.terminals().lexer().is_some() && !matches!(self, Self::Ebnf | Self::Dot) {
            return Err(WriteError::Unwritable);
        }
        match self {
            Self::Ebnf => Ok(ebnf::write(grammar)),
            Self::Json => json::write(grammar),
            Self::Abnf | Self::Bnf => Err(WriteError::Unwritable),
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
