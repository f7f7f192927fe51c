//! What the prover needs to know of a language.

use model_theory::sentence::Rules;

use crate::semantics::Semantics;

/// A language's tableau rules, with the other things that closing a branch takes.
pub trait Language: Rules {
    /// A sentence that is true exactly when `sentence` is false.
    fn negate(&self, sentence: &str) -> String;

    /// `sentence` with the same truth conditions, worded as one more fact rather than as another
    /// account of the same scene. [`Closure::Strict`](crate::Closure::Strict) accepts only the
    /// contradictions that survive this. By default it is the sentence itself.
    fn as_addition(&self, sentence: &str) -> String {
        sentence.to_owned()
    }

    /// A key that two sentences share only if they say the same, such as the text without its
    /// full stop. By default it is the text itself.
    fn key(&self, sentence: &str) -> String {
        sentence.to_owned()
    }

    /// The language's quantifiers and predications. By default it has none: its rules are all of
    /// its logic, and the NLI system judges any pair of the sentences that they leave.
    fn semantics(&self) -> Option<&dyn Semantics> {
        None
    }
}
