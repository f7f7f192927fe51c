//! What a language may tell the prover beyond its connectives: quantifiers, predications, and what
//! the forms of two sentences say about each other.
//!
//! Formulas stay sentences throughout. A quantifier rule writes its parts about a variable, such
//! as *X₁ is a dog*, and a proof shows them about a term, such as *Rex* or the witness *C₁*.

use model_theory::sentence::{Entry, Expansion};

use crate::nli::Question;
use crate::problem::Problem;

/// The first-order side of a [`Language`](crate::Language). Every method is a pure function.
pub trait Semantics {
    /// The problem with its pronouns resolved, and what its wording takes for granted.
    fn interpret(&self, problem: &Problem) -> Interpretation;

    /// The outermost rule for `entry`. A quantifier rule writes its parts about `variable`, a name
    /// that is not in the entry.
    fn decompose(&self, entry: &Entry, variable: &str) -> Option<Decomposition>;

    /// What `sentence` says, and of whom.
    fn predication(&self, sentence: &str) -> Predication;

    /// `sentence` with each `(variable, term)` filled in.
    fn substitute(&self, sentence: &str, bindings: &[(&str, &str)]) -> String;

    /// Whether a true entry and another, of either sign, can both hold.
    fn compare(&self, first: &Entry, second: &Entry) -> Comparison;

    /// Whether a sentence that no rule splits was understood, with no logic left hidden in it.
    fn is_understood(&self, sentence: &str) -> bool;
}

/// A problem as the prover reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interpretation {
    /// The premises, in order, and the hypothesis, each able to stand alone.
    pub problem: Problem,
    /// What is true by the wording alone, such as *The old clerk is an old clerk*.
    pub presupposed: Vec<String>,
    /// Those of them that only the hypothesis takes for granted. Premises that deny one are not
    /// inconsistent: they contradict the hypothesis.
    pub accommodated: Vec<String>,
}

/// A rule's application to an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decomposition {
    /// Of which terms the expansion holds, or `None` for a connective.
    pub force: Option<Force>,
    /// The cases.
    pub expansion: Expansion,
}

impl From<Expansion> for Decomposition {
    fn from(expansion: Expansion) -> Self {
        Self { force: None, expansion }
    }
}

/// The force of a signed quantifier: Smullyan's γ and δ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Force {
    /// The expansion holds of every term, as for a true *every* or a false *some*.
    Universal,
    /// It holds of some witness, as for a true *some* or a false *every*.
    Existential,
}

/// A sentence as a predicate and its arguments. Two sentences with the same predicate, and the
/// same arguments but for letter case, say the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Predication {
    /// A key for all of the sentence but its arguments.
    pub predicate: String,
    /// The terms. Every variable of the sentence is in one of them.
    pub arguments: Vec<String>,
    /// The predicate's content words, its head first. They only guide the search.
    pub words: Vec<String>,
}

/// What the forms of two entries say about whether both can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// They can, for all that is known, and the NLI system may not say otherwise.
    Compatible,
    /// They cannot, by form alone.
    Incompatible,
    /// They cannot if the words in which they differ relate as these questions have it.
    Lexical(Vec<Question>),
    /// They are worded too differently to align, and nothing in their forms speaks against a
    /// clash. These questions decide.
    Paraphrase(Vec<Question>),
}

impl Comparison {
    /// The questions whose answers show a clash, or `None` if no answers would.
    pub(crate) fn questions(&self) -> Option<&[Question]> {
        match self {
            Self::Compatible => None,
            Self::Incompatible => Some(&[]),
            Self::Lexical(questions) | Self::Paraphrase(questions) => Some(questions),
        }
    }
}
