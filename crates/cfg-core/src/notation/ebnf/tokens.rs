//! What the reader and the writer must agree on.

use crate::{TerminalKind, Tokenizer};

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
