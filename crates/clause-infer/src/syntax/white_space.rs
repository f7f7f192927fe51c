//! The views of white space, among which cross-validation chooses.

/// What white space means in a language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhiteSpace {
    /// Every space counts, and quotes are marks like any other, as in the fields of a log.
    Exact,
    /// Every space counts, except within strings.
    ExactOutsideStrings,
    /// Line breaks count, and perhaps indentation.
    Lines,
    /// It only separates tokens.
    Free,
}

impl WhiteSpace {
    /// Whether spaces only separate tokens, as in code. Otherwise each is a token, as in a log.
    pub(super) fn skips_spaces(self) -> bool {
        matches!(self, Self::Lines | Self::Free)
    }
}
