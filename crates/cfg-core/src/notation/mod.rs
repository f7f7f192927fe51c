//! Grammars as text: the formats that are read and written.

mod cursor;
mod ebnf;
mod error;
mod infix;
mod json;
mod listing;
mod names;
mod spelling;
mod syntax;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use error::{ReadError, WriteError};

use crate::Grammar;

/// A notation for grammars.
///
/// ```
/// use cfg_core::{Format, Grammar};
///
/// let grammar: Grammar = "pair ::= '(' pair* ')'".parse()?;
/// let json = Format::Json.write(&grammar)?;
/// assert_eq!(Format::Json.read(&json)?.shortest().length(grammar.start()), Some(2));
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
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Ebnf, Self::Json];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.extensions()[0]
    }

    /// The extensions of its files, beginning with its name.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Ebnf => &["ebnf"],
            Self::Json => &["json"],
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
        true
    }

    /// Whether [`write`](Self::write) knows the format.
    pub fn is_writable(self) -> bool {
        true
    }

    /// The grammar that `text` describes.
    ///
    /// # Errors
    /// With the line and column, if `text` is not a grammar in this format.
    pub fn read(self, text: &str) -> Result<Grammar, ReadError> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let grammar = match self {
            Self::Ebnf => ebnf::read(text),
            Self::Json => json::read(text),
        };
        grammar.map_err(|fault| fault.locate(text))
    }

    /// The text of `grammar`.
    ///
    /// # Errors
    /// If the format cannot express the grammar. `Ebnf` always can.
    pub fn write(self, grammar: &Grammar) -> Result<String, WriteError> {
        match self {
            Self::Ebnf => Ok(ebnf::write(grammar)),
            Self::Json => json::write(grammar),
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
