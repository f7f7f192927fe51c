//! Words, the marker that learners put after them, and the edits that every learner makes of them.

use std::ops::Range;

use cfg_core::{Terminal, Terminals};

/// A sequence of terminals.
pub type Word = Vec<Terminal>;

/// The end marker. It is no terminal of any alphabet, and it never reaches the oracle.
pub(crate) const END: Terminal = Terminal::MAX;

/// The word whose letters are the characters of `text`.
pub(crate) fn word_of(text: impl AsRef<str>) -> Word {
    text.as_ref().chars().map(Terminal::from).collect()
}

/// A word as text, with the end marker as `⊣`.
pub(crate) fn to_text(word: &[Terminal], terminals: &Terminals) -> String {
    let parts: Vec<String> = word.split(|&t| t == END).map(|part| terminals.join(part)).collect();
    parts.join("⊣")
}

/// `word` with `range` replaced by `part`.
pub(crate) fn replace(word: &[Terminal], range: Range<usize>, part: &[Terminal]) -> Word {
    [&word[..range.start], part, &word[range.end..]].concat()
}

/// Splits `word` wherever two neighbours are not `joined`.
pub(crate) fn runs(
    word: &[Terminal],
    joined: impl Fn(Terminal, Terminal) -> bool,
) -> Vec<Range<usize>> {
    let mut end = 0;
    (word.chunk_by(|&a, &b| joined(a, b)))
        .map(|run| {
            end += run.len();
            end - run.len()..end
        })
        .collect()
}

/// How many letters the two words share at their ends.
pub(crate) fn common_suffix(a: &[Terminal], b: &[Terminal]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count()
}
