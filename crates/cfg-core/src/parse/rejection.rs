//! Why an input has no parse.

use std::fmt;

use crate::run::LimitExceeded;
use crate::{RangeSet, Terminal, TerminalKind, Terminals};

/// Why a parser returned no tree or forest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// The input is not in the language.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The parser gave up, and the input may or may not be in the language.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

/// The first place at which an input stops being the beginning of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection {
    kind: TerminalKind,
    position: usize,
    expected: RangeSet,
    could_end: bool,
    reason: String,
}

impl Rejection {
    /// The most ranges or words that a message lists.
    const LISTED: usize = 24;

    pub(super) fn new(
        terminals: &Terminals,
        sentence: &[Terminal],
        position: usize,
        expected: RangeSet,
        could_end: bool,
    ) -> Self {
        let mut choices = choices(terminals, &expected);
        if choices.len() > Self::LISTED {
            let rest = choices.split_off(Self::LISTED - 1);
            choices.push(format!("{} others", rest.len()));
        }
        choices.extend(could_end.then(|| "the end of the input".to_owned()));
        let found = match sentence.get(position) {
            Some(&terminal) => show(terminals, terminal),
            None => "the end of the input".to_owned(),
        };
        let reason = match &choices[..] {
            [] => "the grammar's language is empty".to_owned(),
            [only] => format!("expected {only}, found {found}"),
            [most @ .., last] => format!("expected {} or {last}, found {found}", most.join(", ")),
        };
        Self { kind: terminals.kind(), position, expected, could_end, reason }
    }

    /// How many terminals (characters, bytes or words) come before the fault.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The line and column of the fault, both from one, given the text that was parsed.
    pub fn line_and_column(&self, text: &str) -> (usize, usize) {
        let offset = match self.kind {
            TerminalKind::Words(tokenizer) => (tokenizer.split(text).get(self.position))
                .map_or(text.trim_end().len(), |word| word.as_ptr().addr() - text.as_ptr().addr()),
            _ => text.char_indices().nth(self.position).map_or(text.len(), |(offset, _)| offset),
        };
        let last_line = text[..offset].rsplit('\n').next().unwrap_or_default();
        (text[..offset].matches('\n').count() + 1, last_line.chars().count() + 1)
    }

    /// Exactly the terminals with which some sentence goes on from there.
    pub fn expected(&self) -> &RangeSet {
        &self.expected
    }

    /// Whether the terminals before the fault are a sentence.
    pub fn could_end(&self) -> bool {
        self.could_end
    }

    /// What was expected and what was found, in words and without the position.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at position {}: {}", self.position, self.reason)
    }
}

impl std::error::Error for Rejection {}

fn choices(terminals: &Terminals, expected: &RangeSet) -> Vec<String> {
    let has_order = !matches!(terminals.kind(), TerminalKind::Words(_));
    let mut choices = Vec::new();
    for range in expected.ranges() {
        let (low, high) = (*range.start(), *range.end());
        if has_order && high - low > 1 {
            choices.push(format!("{}-{}", show(terminals, low), show(terminals, high)));
        } else {
            choices.extend(range.map(|terminal| show(terminals, terminal)));
        }
    }
    choices
}

fn show(terminals: &Terminals, terminal: Terminal) -> String {
    match (terminals.kind(), terminals.word(terminal), char::from_u32(terminal)) {
        (_, Some(word), _) => format!("{word:?}"),
        (TerminalKind::Words(_), None, _) => "an unknown word".to_owned(),
        (kind, _, Some(c)) if kind == TerminalKind::Chars || c.is_ascii() => format!("{c:?}"),
        _ => format!("{terminal:#x}"),
    }
}
