//! Why a grammar could not be read or written.

use crate::run::LimitExceeded;

/// A place in a grammar's text, and what is wrong there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1.
    pub line: usize,
    /// The column, in characters from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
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

/// A [`ReadError`] whose place is still a byte offset.
#[derive(Debug)]
pub(super) struct Fault {
    offset: usize,
    message: String,
}

impl Fault {
    pub(super) fn new(offset: usize, message: impl ToString) -> Self {
        Self { offset, message: message.to_string() }
    }

    pub(super) fn locate(self, text: &str) -> ReadError {
        let before = &text[..text.floor_char_boundary(self.offset)];
        let before = before.replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']);
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        ReadError { line: lines.count(), column, message: self.message }
    }
}
