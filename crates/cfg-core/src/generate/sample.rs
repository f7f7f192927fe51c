//! A sentence with its tree.

use std::fmt;

use crate::parse::Tree;
use crate::ranges::Terminal;
use crate::terminals::TerminalKind;

/// A sentence of a grammar: its text, and a derivation of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sample {
    pub(super) text: String,
    pub(super) tree: Tree,
    pub(super) kind: TerminalKind,
}

impl Sample {
    /// Its text. In a grammar over bytes, byte `b` is the character U+00`bb`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its text.
    pub fn into_text(self) -> String {
        self.text
    }

    /// What a program would read from a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.kind.encode(&self.text)
    }

    /// Its derivation, with the nodes of operators. Nodes have terminals and no text. Where the
    /// derivation of the empty word is huge, a node may lack a rule and children.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Its terminals.
    pub fn sentence(&self) -> &[Terminal] {
        self.tree.sentence()
    }
}

impl AsRef<str> for Sample {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// Only the text, which is what a failing test should show.
impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}
