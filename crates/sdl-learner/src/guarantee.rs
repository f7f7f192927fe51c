//! What passing a suite of conformance tests shows.

use std::fmt;

/// What is known of a hypothesis that has passed its tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guarantee {
    /// Every rule works wherever it is used, and the state that it leads to has been told from its
    /// likes. A rule that no test guessed may be missing.
    Transitions,
    /// The grammar is regular. On words made of one letter of each class it is exact, unless the
    /// language needs more than this many states beyond the grammar's.
    Regular {
        /// The k of the Wp method.
        extra_states: usize,
    },
    /// The grammar needs a stack, and passed the same suite from each place of each rule.
    Pushdown {
        /// The k of the Wp method.
        extra_states: usize,
    },
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Transitions => f.write_str(
                "every rule was tested wherever it is used; a construct that no seed shows can be missing",
            ),
            Self::Regular { extra_states } => write!(
                f,
                "exact on one letter of each class, unless the language needs at least {} more state{}",
                extra_states + 1,
                if extra_states == 0 { "" } else { "s" }
            ),
            Self::Pushdown { extra_states: 0 } => {
                f.write_str("one letter of each class was tested at every place of every rule")
            }
            Self::Pushdown { extra_states } => write!(
                f,
                "every {} letters in a row, one of each class, were tested at every place of every rule",
                extra_states + 1
            ),
        }
    }
}
