//! The formats, and the way to each one's reader and writer.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::ebnf;
use super::error::{ReadError, WriteError};
use super::loss::{Loss, Losses};
use super::reader::GrammarReader;
use super::tools::{antlr, dcg, dot, gbnf, json, lark, nautilus};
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
    /// For Nautilus too, as a Python script, which can hold any byte.
    NautilusScript,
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
        Self::NautilusScript,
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
            Self::NautilusScript => &["nautilus-py", "py"],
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
        self.export(grammar, title).map(|export| export.text)
    }

    /// The same, with what the format could not keep.
    ///
    /// ```
    /// use cfg_core::{Format, Grammar, Loss};
    ///
    /// let grammar: Grammar = "pair ::= a b  a ::= [xy]  b ::= [xy]  @same a = b".parse()?;
    /// assert_eq!(Format::Lark.export(&grammar, "Pair")?.losses, [Loss::Conditions]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the format cannot express the grammar or the title.
    pub fn export(self, grammar: &Grammar, title: &str) -> Result<Export, WriteError> {
        let drops_conditions =
            !matches!(self, Self::Ebnf | Self::Dot) && !grammar.conditions().is_empty();
        let mut losses = Losses::from_iter(drops_conditions.then_some(Loss::Conditions));
        let text = match self {
            Self::Ebnf => ebnf::write(grammar),
            Self::Json => json::write(grammar, &mut losses)?,
            Self::Abnf | Self::Bnf => return Err(WriteError::Unwritable),
            Self::Lark => lark::write(grammar, &mut losses)?,
            Self::Antlr => antlr::write(grammar, title, &mut losses)?,
            Self::Gbnf => gbnf::write(grammar, &mut losses)?,
            Self::Nautilus => nautilus::write(grammar, &mut losses)?,
            Self::NautilusScript => nautilus::write_script(grammar, &mut losses)?,
            Self::Dcg => dcg::write(grammar, &mut losses)?,
            Self::Dot => dot::write(grammar),
        };
        Ok(Export { text, losses: losses.into_iter().collect() })
    }
}

/// A grammar in some [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The content of its file.
    pub text: String,
    /// How it differs from the grammar. With none, it has exactly the grammar's texts.
    pub losses: Vec<Loss>,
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
