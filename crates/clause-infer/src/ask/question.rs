//! A question as a graph reads it, and the reply.

use std::fmt;

use super::error::{AskError, MAX_ANSWERS, MAX_MENTIONS, MAX_QUESTION};
use super::logic::{Conjunction, normal_form};
use super::mentions::{Mention, Scan, scan};
use super::solve::{Group, distinct, solve};
use super::steiner::{EXACT, Tree};
use crate::graph::{ConceptGraph, ConceptId, Link};
use crate::limit::within;

/// A question, read with the words of one graph. It displays as its logical form.
///
/// ```
/// use clause_infer::{ask::Question, graph::ConceptGraph};
///
/// let graph = ConceptGraph::from_json(r#"{"concepts": [{"name": "tower"}, {"name": "clock"}]}"#)?;
/// let question = Question::read(&graph, "Which old tower has no clock?")?;
/// assert_eq!(question.to_string(), r#""tower" and not "clock""#);
/// assert_eq!(question.skipped(), ["which old", "has"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Question<'g> {
    graph: &'g ConceptGraph,
    mentions: Vec<Mention>,
    skipped: Vec<String>,
    disjuncts: Result<Vec<Conjunction>, AskError>,
}

/// What a graph says to a question.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The parts of the question that the graph knows.
    pub mentions: Vec<Mention>,
    /// For each of the question's alternatives, the equally small and equally specific answers,
    /// those with the heaviest links first. There is at least one.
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
    /// The mentions that it satisfies, as indices into [`Reply::mentions`]: all but the denied
    /// ones and the other alternatives.
    pub mentions: Vec<usize>,
    /// The concept that satisfies each of those.
    pub choices: Vec<ConceptId>,
    /// The path behind it: the links that join its concepts into a tree.
    pub links: Vec<(ConceptId, ConceptId, Link)>,
}

impl<'g> Question<'g> {
    /// Finds the mentions of `text`, and the scopes of its negations and alternatives.
    ///
    /// # Errors
    /// Past [`MAX_QUESTION`] or [`MAX_MENTIONS`].
    pub fn read(graph: &'g ConceptGraph, text: &str) -> Result<Self, AskError> {
        within(text.chars().count(), MAX_QUESTION, "characters in a question")?;
        let Scan { mentions, elements, skipped } = scan(graph, text);
        let groups = distinct(mentions.iter().map(|mention| &mention.candidates));
        within(groups.len(), MAX_MENTIONS, "concepts in a question")?;
        let are_alike = |one: usize, other: usize| {
            let kinds = |index: usize| {
                let Mention { candidates, measurable, .. } = &mentions[index];
                graph.above(measurable.as_ref().unwrap_or(candidates).iter().copied())
            };
            let others = kinds(other);
            kinds(one).iter().any(|kind| others.binary_search(kind).is_ok())
        };
        let disjuncts = if mentions.is_empty() {
            Err(AskError::NoConcept)
        } else {
            normal_form(&elements, are_alike)
        };
        Ok(Self { graph, mentions, skipped, disjuncts })
    }

    /// The parts that the graph knows, from left to right.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The runs of words that play no part, in lower case.
    pub fn skipped(&self) -> &[String] {
        &self.skipped
    }

    /// Searches the graph.
    ///
    /// # Errors
    /// If the question mentions nothing in the graph, has no answer there, or is past a limit.
    pub fn reply(&self) -> Result<Reply, AskError> {
        let (mut answers, mut is_exact, mut failure) = (Vec::<Answer>::new(), true, None);
        for disjunct in self.disjuncts.as_ref().map_err(Clone::clone)? {
            match solve(self.graph, &self.mentions, disjunct) {
                Ok((groups, trees)) => {
                    is_exact &=
                        distinct(groups.iter().map(|group| &group.candidates)).len() <= EXACT;
                    for answer in trees.iter().map(|tree| self.answer(disjunct, &groups, tree)) {
                        let is_new = answers.iter().all(|known| known.concepts != answer.concepts);
                        answers.extend((is_new && answers.len() < MAX_ANSWERS).then_some(answer));
                    }
                }
                Err(reason) => failure = failure.or(Some(reason)),
            }
        }
        match failure {
            Some(reason) if answers.is_empty() => Err(reason),
            _ => Ok(Reply { mentions: self.mentions.clone(), answers, is_exact }),
        }
    }

    fn answer(&self, disjunct: &Conjunction, groups: &[Group], tree: &Tree) -> Answer {
        let choice = |group: &Group| {
            let fitting = tree.nodes.iter().filter(|id| group.contains(id));
            fitting.min_by_key(|&&id| self.graph.children(id).count()).copied()
        };

        Answer {
            concepts: tree.nodes.iter().copied().collect(),
            mentions: disjunct.required.clone(),
            choices: groups.iter().filter_map(choice).collect(),
            links: tree.links(self.graph).collect(),
        }
    }
}

impl fmt::Display for Question<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |index: usize| format!("\"{}\"", self.mentions[index].text);
        let Ok(disjuncts) = &self.disjuncts else {
            return out.write_str(&Vec::from_iter((0..self.mentions.len()).map(quoted)).join(", "));
        };
        let bracketed = |terms: Vec<String>, is_part: bool| match terms.join(" and ") {
            text if is_part && terms.len() > 1 => format!("({text})"),
            text => text,
        };
        let terms = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| quoted(index)));
        let disjunct = |disjunct: &Conjunction| {
            let denials = disjunct
                .denied
                .iter()
                .map(|denied| format!("not {}", bracketed(terms(denied), true)));
            bracketed(
                terms(&disjunct.required).into_iter().chain(denials).collect(),
                disjuncts.len() > 1,
            )
        };
        out.write_str(&Vec::from_iter(disjuncts.iter().map(disjunct)).join(" or "))
    }
}
