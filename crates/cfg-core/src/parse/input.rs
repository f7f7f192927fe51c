//! What a parser reads.

use std::borrow::Cow;

use crate::ranges::Terminal;
use crate::terminals::Terminals;

/// Text, or a sentence that is already split into terminals. Parsers take `impl Into<Input>`.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Text, which the grammar splits into its own kind of terminal.
    Text(&'a str),
    /// Terminals.
    Sentence(&'a [Terminal]),
}

impl<'a> Input<'a> {
    /// Roughly the number of terminals, without splitting.
    pub(super) fn size(self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Sentence(sentence) => sentence.len(),
        }
    }

    pub(super) fn split(self, terminals: &Terminals) -> Cow<'a, [Terminal]> {
        match self {
            Self::Text(text) => terminals.split(text).into(),
            Self::Sentence(sentence) => sentence.into(),
        }
    }
}

impl<'a> From<&'a str> for Input<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&&'a str> for Input<'a> {
    fn from(text: &&'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Input<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a [Terminal]> for Input<'a> {
    fn from(sentence: &'a [Terminal]) -> Self {
        Self::Sentence(sentence)
    }
}

impl<'a> From<&'a Vec<Terminal>> for Input<'a> {
    fn from(sentence: &'a Vec<Terminal>) -> Self {
        Self::Sentence(sentence)
    }
}
