//! Words, and the marker that learners put after them.

use cfg_core::{Terminal, Terminals};

/// A sequence of terminals.
pub type Word = Vec<Terminal>;

/// The end marker. It is no terminal of any alphabet, and it never reaches the oracle.
pub(crate) const END: Terminal = Terminal::MAX;

/// A word as text, with the end marker as `⊣`.
pub(crate) fn spell(word: &[Terminal], terminals: &Terminals) -> String {
    let parts: Vec<String> = word.split(|&t| t == END).map(|part| terminals.join(part)).collect();
    parts.join("⊣")
}
