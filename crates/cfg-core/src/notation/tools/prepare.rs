//! What tools ask of a grammar before they take it.

use crate::notation::error::WriteError;
use crate::{Grammar, RangeSet, TerminalKind};

/// Tools refuse a nonterminal without rules, so they cannot be given the empty language.
pub(super) fn inhabited(trimmed: Grammar) -> Result<Grammar, WriteError> {
    if trimmed.rules().is_empty() { Err(WriteError::EmptyLanguage) } else { Ok(trimmed) }
}

/// The grammar, in Greibach form if a top-down parser would otherwise loop.
pub(super) fn top_down(trimmed: Grammar) -> Result<Grammar, WriteError> {
    inhabited(if trimmed.is_left_recursive() { trimmed.to_greibach()? } else { trimmed })
}

/// Refuses bytes that a tool would turn into two by encoding them as UTF-8.
pub(super) fn textual(trimmed: Grammar) -> Result<Grammar, WriteError> {
    let high = RangeSet::from('\u{80}'..='\u{FF}');
    let has_high = trimmed.classes().any(|set| !set.is_disjoint(&high));
    if has_high && trimmed.terminals().kind() == TerminalKind::Bytes {
        return Err(WriteError::NotText);
    }
    inhabited(trimmed)
}

/// `name` in lower-case ASCII letters, digits and `separator`, beginning with a letter.
pub(super) fn identifier(name: &str, separator: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let joined = Vec::from_iter(parts).join(separator).to_ascii_lowercase();
    if joined.starts_with(char::is_alphabetic) { joined } else { format!("n{joined}") }
}
