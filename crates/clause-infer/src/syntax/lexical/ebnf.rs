//! Spellings are written in `ebnf`, and read by the one reader of that notation.

use cfg_core::{Grammar, RangeSet};

pub(super) fn grammar(ebnf: &str) -> Grammar {
    ebnf.parse().expect("spellings are written in valid ebnf")
}

/// `text` as a sequence in `ebnf`.
pub(super) fn literally(text: &str) -> String {
    text.chars().map(|character| format!("#x{:X} ", u32::from(character))).collect()
}

/// `set` as a class in `ebnf`.
pub(super) fn class(set: &RangeSet) -> String {
    let ranges = set.ranges().map(|range| format!("#x{:X}-#x{:X}", range.start(), range.end()));
    format!("[{}]", String::from_iter(ranges))
}

pub(super) fn set_of(characters: impl IntoIterator<Item = char>) -> RangeSet {
    characters.into_iter().map(u32::from).collect()
}
