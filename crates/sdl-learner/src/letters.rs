//! What is known of ASCII before any query: which letters tend to behave alike in text formats.
//!
//! A *letter* is any terminal, be it alphabetic or not, and a *sign* is punctuation or white space.
//! This knowledge chooses the queries, and lets a few accepted letters stand for their whole series
//! until the testers have checked the rest. So it affects which faults are found, but it never
//! overrules an answer of the oracle.

use std::ops::Range;

use cfg_core::Terminal;

use crate::word;

/// The usual brackets and quotes.
pub(crate) const BRACKETS: [[char; 2]; 6] =
    [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['"', '"'], ['\'', '\'']];
/// The signs that commonly divide the fields of a date, an address or a list.
pub(crate) const DIVIDERS: &str = "-:./_, ";
/// What commonly stands between the members of a list.
pub(crate) const SEPARATORS: [&str; 6] = ["", ",", ", ", ";", " ", "\n"];

/// A group of letters that formats often treat alike, the plainest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Category {
    Lower,
    Upper,
    Digit,
    Space,
    Punctuation,
    Control,
    /// Beyond ASCII.
    Other,
}

impl Category {
    pub(crate) fn of(letter: Terminal) -> Self {
        match u8::try_from(letter) {
            Ok(b'a'..=b'z') => Self::Lower,
            Ok(b'A'..=b'Z') => Self::Upper,
            Ok(b'0'..=b'9') => Self::Digit,
            Ok(b' ' | b'\t' | b'\n' | b'\r') => Self::Space,
            Ok(b'!'..=b'~') => Self::Punctuation,
            Ok(0..=0x7F) => Self::Control,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_alphabetic(self) -> bool {
        matches!(self, Self::Lower | Self::Upper)
    }

    pub(crate) fn is_alphanumeric(self) -> bool {
        self.is_alphabetic() || self == Self::Digit
    }

    /// The member that is least often special: not a hex digit, an escape or a leading zero.
    pub(crate) fn plainest(self) -> Option<Terminal> {
        match self {
            Self::Lower => Some('z'.into()),
            Self::Upper => Some('Z'.into()),
            Self::Digit => Some('1'.into()),
            _ => None,
        }
    }
}

pub(crate) fn is_alphanumeric(letter: Terminal) -> bool {
    Category::of(letter).is_alphanumeric()
}

pub(crate) fn is_alphabetic(letter: Terminal) -> bool {
    Category::of(letter).is_alphabetic()
}

/// Whether a letter of a witness is likely to belong to a keyword. The learner replaces the letters
/// of a name by the plainest one, so any other letter is there because it could not be replaced.
pub(crate) fn is_keyword_letter(letter: Terminal) -> bool {
    is_alphabetic(letter) && plainest(letter) != letter
}

/// Whether a letter is ASCII punctuation or white space, which formats treat one by one.
pub(crate) fn is_sign(letter: Terminal) -> bool {
    matches!(Category::of(letter), Category::Punctuation | Category::Space)
}

pub(crate) fn is_digit(letter: Terminal) -> bool {
    Category::of(letter) == Category::Digit
}

/// The plainest letter or digit in place of any other; anything else as it is.
pub(crate) fn plainest(letter: Terminal) -> Terminal {
    Category::of(letter).plainest().unwrap_or(letter)
}

/// Orders letters, the plainest first. Tests that pick the least letter of a class stay the
/// same from one hypothesis to the next, so the cache answers them.
pub(crate) fn rank(letter: Terminal) -> (Category, Terminal) {
    let category = Category::of(letter);
    let place = match category {
        Category::Lower | Category::Upper | Category::Control => 0x7F - letter,
        Category::Digit if letter == Terminal::from('0') => Terminal::MAX,
        Category::Space if letter == Terminal::from(' ') => 0,
        _ => letter,
    };
    (category, place)
}

/// The same ASCII letter in the other case.
pub(crate) fn other_case(letter: Terminal) -> Option<Terminal> {
    Category::of(letter).is_alphabetic().then_some(letter ^ 0x20)
}

pub(crate) fn is_space(letter: Terminal) -> bool {
    Category::of(letter) == Category::Space
}

/// An ASCII letter in `case`; anything else as it is.
pub(crate) fn in_case(letter: Terminal, case: Category) -> Terminal {
    other_case(letter).filter(|&other| Category::of(other) == case).unwrap_or(letter)
}

/// The runs of ASCII letters in `text`.
pub(crate) fn words(text: &[Terminal]) -> impl Iterator<Item = Range<usize>> {
    let runs = word::runs(text, |a, b| is_alphabetic(a) && is_alphabetic(b));
    runs.into_iter().filter(|run| is_alphabetic(text[run.start]))
}

/// Splits `word` into runs of letters and digits, runs of white space, and single other letters.
pub(crate) fn tokens(word: &[Terminal]) -> Vec<Range<usize>> {
    word::runs(word, |a, b| {
        (is_alphanumeric(a) && is_alphanumeric(b)) || (is_space(a) && is_space(b))
    })
}
