//! Why a grammar could not be read or written.

use std::fmt;
use std::path::PathBuf;

use crate::run::LimitExceeded;

/// A place in a grammar's text, and what is wrong there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The line, from 1. It is 0 if no one place is at fault.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message } = self;
        match (file.as_ref().map(|file| file.display()), line) {
            (Some(file), 0) => write!(f, "{file}: {message}"),
            (Some(file), _) => write!(f, "{file}:{line}:{column}: {message}"),
            (None, 0) => f.write_str(message),
            (None, _) => write!(f, "{line}:{column}: {message}"),
        }
    }
}

/// Why a format cannot express a grammar.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format has no classes, and this one is too wide to list. See [`crate::Grammar::narrow`].
    #[error("a class has {members} members, and this format lists at most {limit}")]
    WideClass {
        /// The size of the class.
        members: u64,
        /// The most that are listed.
        limit: u64,
    },
    /// The format's tool takes no grammar without words.
    #[error("the language is empty")]
    EmptyLanguage,
    /// The format describes UTF-8 text, and the grammar has bytes above 127.
    #[error("this format has no way to write bytes above 127")]
    NotText,
    /// The format names its grammars, and this is not a legal name.
    #[error("{0:?} cannot name a grammar; use ASCII letters and digits, and no keyword")]
    Title(String),
    /// The format is only read.
    #[error("this format is only read")]
    Unwritable,
    /// The text would be too large.
    #[error(transparent)]
    TooLarge(#[from] LimitExceeded),
}

/// A [`ReadError`] whose place is still an offset into the sources.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) offset: Option<usize>,
    pub(super) message: String,
}

impl Fault {
    pub(super) fn new(offset: usize, message: impl ToString) -> Self {
        Self { offset: Some(offset), message: message.to_string() }
    }

    /// A fault of the whole grammar, or of the options that it is read with.
    pub(super) fn unplaced(message: impl ToString) -> Self {
        Self { offset: None, message: message.to_string() }
    }
}
