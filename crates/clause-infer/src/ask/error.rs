//! Why a question has no answer, and the limits on questions.

use cfg_core::run::LimitExceeded;

/// The most characters in a question.
pub const MAX_QUESTION: usize = 10_000;
/// The most different concepts and conditions in a question.
pub const MAX_MENTIONS: usize = 32;
/// The most combinations of alternatives in a question.
pub const MAX_ALTERNATIVES: usize = 64;
/// The most answers in a reply.
pub const MAX_ANSWERS: usize = 1_000;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AskError {
    /// No word of the question is in the graph.
    #[error("the question mentions no known concept")]
    NoConcept,
    /// Nothing that the question is about meets this numeric condition or negation.
    #[error("nothing that the question is about satisfies {0:?}")]
    Unsatisfied(String),
    /// No links join these mentions, except by way of a sibling or a shared general concept.
    #[error("the graph does not know: nothing in it connects {0:?}")]
    Unconnected(Vec<String>),
    /// A negation applies to no known concept.
    #[error("the graph does not know what the question denies")]
    UnknownNegation,
    /// Every known concept of the question, or of one of its alternatives, is denied.
    #[error("the question only denies; name the kind of thing that it asks for")]
    OnlyNegation,
    /// The question is past [`MAX_QUESTION`], [`MAX_MENTIONS`] or [`MAX_ALTERNATIVES`].
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}
