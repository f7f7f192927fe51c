//! What the reader and the writer must agree on.

use crate::terminals::{TerminalKind, Tokenizer};

/// The newest version. A grammar with neither lexer nor conditions is written as version 1.
pub(super) const VERSION: u32 = 2;

/// In `@within`, the word before the forbidden ancestors.
pub(super) const EXCEPT: &str = "except";

/// The values of the header `/* terminals: … */`.
pub(super) const KINDS: [(&str, TerminalKind); 4] = [
    ("chars", TerminalKind::Chars),
    ("bytes", TerminalKind::Bytes),
    ("spaces", TerminalKind::Words(Tokenizer::Spaces)),
    ("words", TerminalKind::Words(Tokenizer::Unicode)),
];

pub(super) fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub(super) fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// Whether a backslash before `c` would more likely be meant as an escape than as itself.
pub(super) fn looks_escaped(c: char) -> bool {
    matches!(c, 'n' | 'r' | 't')
}
