//! Signed sentences.

use std::fmt;
use std::ops::Not;

/// The truth value that an [`Entry`] demands of its sentence. `!` flips it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    /// The sentence holds.
    True,
    /// The sentence does not hold.
    False,
}

impl Not for Sign {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
        }
    }
}

impl From<bool> for Sign {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::True => "T",
            Self::False => "F",
        })
    }
}

/// The constraint that a sentence has a truth value. A branch of a tableau is a list of these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    /// The sentence.
    pub sentence: String,
    /// Its truth value.
    pub sign: Sign,
}

impl Entry {
    /// The constraint that `sentence` has the value `sign`.
    pub fn new(sentence: impl Into<String>, sign: Sign) -> Self {
        Self { sentence: sentence.into(), sign }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.sign, self.sentence)
    }
}
