//! What makes two disagreements alike.
//!
//! Nothing is known of a program but its answers, so the cause of a disagreement is taken to be the
//! shortest run of characters without which both judges accept: the comma of `[0,]`, or the comment
//! of `0/**/`. A longer run is a cause wherever it stands. One character is a cause only among
//! neighbours of the same kind, so `.5` and `5.` differ, and `[0,]` and `{"":0,}` do not.

use std::ops::Range;

use indexmap::IndexSet;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// The [outline] of some whole words and marks.
    Run(String),
    /// A character of some [class](char_class), or any at all, in some place.
    Character(Option<char>, Surroundings),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Surroundings {
    /// Between neighbours of these [kinds](neighbour).
    Between(char, char),
    /// Inside quotes, or outside. Little else matters to a space or an unusual character.
    Quoted(bool),
}

impl Cause {
    pub(super) fn new(text: &str, bytes: Range<usize>) -> Self {
        let run = &text[bytes.clone()];
        match run.chars().next() {
            Some(c) if c.len_utf8() == run.len() && !c.is_ascii_alphanumeric() => {
                let (_, _, place) = surroundings(text)
                    .find(|&(at, ..)| at == bytes.start)
                    .expect("the run begins with a character");
                Self::Character(Some(char_class(c)), place)
            }
            // A digit or letter is to blame only as a part of its word, as in `1e400`.
            _ => {
                let (mut before, mut after) = (&text[..bytes.start], &text[bytes.end..]);
                if run.starts_with(is_wordy) {
                    before = before.trim_end_matches(is_wordy);
                }
                if run.ends_with(is_wordy) {
                    after = after.trim_start_matches(is_wordy);
                }
                Self::Run(outline(&text[before.len()..text.len() - after.len()]))
            }
        }
    }

    pub(super) fn is_one_character(&self) -> bool {
        matches!(self, Self::Character(..))
    }

    pub(super) fn of_any_character(self) -> Self {
        match self {
            Self::Character(_, place @ Surroundings::Between(..)) => Self::Character(None, place),
            other => other,
        }
    }

    /// Up to two marks that it begins with, which a smaller input with this cause would have too.
    pub(super) fn marks(&self) -> String {
        let start: Vec<char> = match self {
            Self::Run(outline) => outline.chars().take(2).collect(),
            Self::Character(char_class, _) => char_class.iter().copied().collect(),
        };
        start.into_iter().take_while(|&c| c.is_ascii_punctuation() && !is_wordy(c)).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Causes(IndexSet<Cause>);

impl Causes {
    /// Returns whether it is new.
    pub(super) fn insert(&mut self, cause: Cause) -> bool {
        self.0.insert(cause)
    }

    /// Whether `text` has one of the causes in it.
    pub(super) fn explain(&self, text: &str) -> bool {
        let outline = outline(text);
        let has_run = |run: &str| match run {
            "" => text.is_empty(),
            _ => outline.match_indices(run).any(|(start, _)| {
                let (before, after) = (&outline[..start], &outline[start + run.len()..]);
                let joins = |left: &str, right: &str| {
                    left.ends_with(is_wordy) && right.starts_with(is_wordy)
                };
                !joins(before, run) && !joins(run, after)
            }),
        };
        // One word or number can be right in one place and wrong in another.
        let is_specific = |run: &str| run.len() > 2 || !run.chars().all(is_wordy) || run == outline;
        self.0.iter().any(|cause| match cause {
            Cause::Run(run) => is_specific(run) && has_run(run),
            Cause::Character(None, _) => false,
            Cause::Character(Some(own), own_place) => {
                surroundings(text).any(|(_, c, place)| char_class(c) == *own && place == *own_place)
            }
        })
    }
}

/// Whether `smaller` could disagree for the same reason as `text`, whose cause begins with `marks`.
/// Without this, shrinking would slip to whichever cause has the shortest input.
pub(super) fn may_share_cause(smaller: &str, text: &str, marks: &str) -> bool {
    // Two marks may be two causes, as in `+.5`.
    let keeps_marks =
        smaller.contains(marks) || (marks.len() > 1 && smaller.len() + 1 == text.len());
    keeps_marks
        && smaller.trim().is_empty() == text.trim().is_empty()
        && smaller.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ' || text.contains(c))
}

/// `text` with each character replaced by its [class](char_class), but for the letters of longer
/// words.
pub(super) fn outline(text: &str) -> String {
    let abstracted = |(at, c): (usize, char)| {
        let is_in_word =
            text[..at].ends_with(is_wordy) || text[at + c.len_utf8()..].starts_with(is_wordy);
        if c.is_ascii_alphabetic() && is_in_word { c.to_ascii_lowercase() } else { char_class(c) }
    };
    text.char_indices().map(abstracted).collect()
}

/// A character that stands for all that parsers usually treat alike.
pub(super) fn char_class(c: char) -> char {
    match c {
        '0'..='9' => '0',
        'a'..='z' | 'A'..='Z' => 'a',
        '\n' | '\r' => '\n',
        ' '..='~' => c,
        '\0'..='\x7F' => '\0',
        _ if c.is_whitespace() || c == '\u{FEFF}' => '\u{A0}',
        _ => 'é',
    }
}

/// What matters of the character next to a cause, or of the lack of one.
pub(super) fn neighbour(c: Option<char>) -> char {
    match c.map(char_class) {
        None => '\0',
        Some('(' | '[' | '{') => '(',
        Some(')' | ']' | '}') => ')',
        Some('"' | '\'' | '0' | 'a' | 'é') => 'a',
        Some(other) => other,
    }
}

/// Each character of `text`, with its offset and its surroundings.
fn surroundings(text: &str) -> impl Iterator<Item = (usize, char, Surroundings)> {
    let (mut in_double, mut in_single) = (false, false);
    text.char_indices().map(move |(at, c)| {
        in_double ^= c == '"';
        in_single ^= c == '\'';
        if !c.is_ascii_punctuation() {
            return (at, c, Surroundings::Quoted(in_double || in_single));
        }
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let sides = [before.chars().next_back(), after.chars().next()].map(neighbour);
        // Before a closing bracket, what came earlier is just the end of some item.
        (at, c, Surroundings::Between(if sides == [')'; 2] { 'a' } else { sides[0] }, sides[1]))
    })
}

pub(super) fn is_wordy(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
