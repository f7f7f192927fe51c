//! Answering questions from an association graph.
//!
//! An answer is a specialisation of its question: the smallest connected set of concepts that has,
//! for each concept the question mentions, that concept or one below it.

mod lexicon;
mod mentions;
mod steiner;
mod tokens;

use cfg_core::run::LimitExceeded;

pub use mentions::Mention;
use steiner::{EXACT, Search, Tree};

use crate::graph::{ConceptGraph, ConceptId, Link};

/// The most characters in a question.
pub const MAX_QUESTION: usize = 10_000;
/// The most different concepts and conditions in a question.
pub const MAX_MENTIONS: usize = 32;
/// The most answers in a reply.
pub const MAX_ANSWERS: usize = 1_000;

/// What a graph says to a question.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The parts of the question that the graph knows.
    pub mentions: Vec<Mention>,
    /// Equally small and equally specific answers, those with the heaviest links first. There is
    /// at least one, and each has a concept that no earlier one has.
    pub answers: Vec<Answer>,
    /// Whether no smaller answer can exist, which holds for up to six mentions.
    pub is_exact: bool,
}

/// One connected set of concepts that satisfies a question.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Its concepts, in the graph's order.
    pub concepts: Vec<ConceptId>,
    /// The concept that satisfies each mention.
    pub choices: Vec<ConceptId>,
    /// The path behind it: the links that join its concepts into a tree.
    pub links: Vec<(ConceptId, ConceptId, Link)>,
}

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AskError {
    /// No word of the question is in the graph.
    #[error("the question mentions no known concept")]
    NoConcept,
    /// Nothing that the question is about meets this numeric condition.
    #[error("nothing that the question is about satisfies {0:?}")]
    Unsatisfied(String),
    /// No links join these mentions.
    #[error("nothing in the graph connects {0:?}")]
    Unconnected(Vec<String>),
    /// The question is past [`MAX_QUESTION`] or [`MAX_MENTIONS`].
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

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
    if question.chars().count() > MAX_QUESTION {
        return Err(
            LimitExceeded { what: "characters in a question", limit: MAX_QUESTION as u64 }.into()
        );
    }
    let mentions = mentions::mentions(graph, question);
    let groups = distinct(mentions.iter().map(|mention| &mention.candidates));
    if groups.len() > MAX_MENTIONS {
        return Err(
            LimitExceeded { what: "concepts in a question", limit: MAX_MENTIONS as u64 }.into()
        );
    }
    if mentions.is_empty() {
        return Err(AskError::NoConcept);
    }
    if let Some(mention) = mentions.iter().find(|mention| mention.candidates.is_empty()) {
        return Err(AskError::Unsatisfied(mention.text.clone()));
    }

    let search = Search::new(graph);
    let trees = search.trees(&groups, MAX_ANSWERS);
    let Some(best) = trees.first() else {
        return Err(AskError::Unconnected(mentions.into_iter().map(|m| m.text).collect()));
    };
    let is_exact = groups.len() <= EXACT;
    // Links have no labels, so only nearness says what a quantity measures. If a condition makes
    // the answer grow, it has passed over the right quantity for one that measures something else.
    let conditions: Vec<&str> =
        mentions.iter().filter(|m| m.measurable.is_some()).map(|m| m.text.as_str()).collect();
    if is_exact && !conditions.is_empty() {
        let any = distinct(mentions.iter().map(|m| m.measurable.as_ref().unwrap_or(&m.candidates)));
        if search.trees(&any, 1).iter().any(|tree| tree.nodes.len() < best.nodes.len()) {
            return Err(AskError::Unsatisfied(conditions.join(", ")));
        }
    }
    let answers = trees.iter().map(|tree| answer(graph, &mentions, tree)).collect();
    Ok(Reply { mentions, answers, is_exact })
}

/// Each group once, the smallest first, since those say most about where the answer lies.
fn distinct<'a>(groups: impl Iterator<Item = &'a Vec<ConceptId>>) -> Vec<&'a [ConceptId]> {
    let mut groups: Vec<&[ConceptId]> = groups.map(Vec::as_slice).collect();
    groups.sort_unstable_by_key(|&group| (group.len(), group));
    groups.dedup();
    groups
}

fn answer(graph: &ConceptGraph, mentions: &[Mention], tree: &Tree) -> Answer {
    let choice = |mention: &Mention| {
        let fitting = tree.nodes.iter().filter(|id| mention.candidates.binary_search(id).is_ok());
        fitting.min_by_key(|&&id| graph.children(id).count()).copied()
    };
    let edges = tree.edges.iter().map(|edge| &graph.as_petgraph().raw_edges()[edge.index()]);
    Answer {
        concepts: tree.nodes.iter().copied().collect(),
        choices: mentions.iter().filter_map(choice).collect(),
        links: edges.map(|edge| (edge.source(), edge.target(), edge.weight)).collect(),
    }
}
