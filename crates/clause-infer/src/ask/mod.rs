//! Answering questions from an association graph.
//!
//! An answer is a specialisation of its question: the smallest connected set of concepts that has,
//! for each concept the question mentions, that concept or one below it. This is the retrieval of
//! Hanakawa, Takeda and Nishida, with negation and alternatives added. [`Question`] shows how the
//! words were read.

mod english;
mod error;
mod lexicon;
mod logic;
mod mentions;
mod question;
mod solve;
mod steiner;
mod tokens;

pub use error::{AskError, MAX_ALTERNATIVES, MAX_ANSWERS, MAX_MENTIONS, MAX_QUESTION};
pub use mentions::Mention;
pub use question::{Answer, Question, Reply};

use crate::graph::ConceptGraph;

/// Answers `question`, in whatever language the graph has words for.
///
/// ```
/// use clause_infer::{ask, graph::ConceptGraph};
///
/// let graph = ConceptGraph::from_json(r#"{
///     "units": {"length": {"m": 1, "km": 1000}},
///     "comparisons": {">=": ["at least"]},
///     "concepts": [{"name": "tower"}, {"name": "Belfry"}, {"name": "Keep"},
///                  {"name": "83 m"}, {"name": "27 m"}],
///     "is_a": [["Belfry", "tower"], ["Keep", "tower"]],
///     "associations": [["Belfry", "83 m"], ["Keep", "27 m"]]
/// }"#)?;
/// let reply = ask(&graph, "Which towers are at least 30 m?")?;
/// assert_eq!(graph.concept(reply.answers[0].choices[0]).name, "Belfry");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the question mentions nothing in the graph, has no answer there, or is past a limit.
pub fn ask(graph: &ConceptGraph, question: &str) -> Result<Reply, AskError> {
    Question::read(graph, question)?.reply()
}
