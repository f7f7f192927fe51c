//! The graph's types, and ways to walk it.

use indexmap::IndexMap;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::reach::reachable;

/// A concept of some graph. They are numbered from zero without gaps.
pub type ConceptId = NodeIndex;

/// A node of the graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Concept {
    /// What it is called.
    pub name: String,
    /// Other ways for a question to say its name.
    pub aliases: Vec<String>,
    /// The words and phrases that it stands for. In a graph they include those of its children.
    pub members: Vec<String>,
}

impl Concept {
    /// A concept with only a name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), aliases: Vec::new(), members: Vec::new() }
    }

    /// Adds aliases.
    #[must_use]
    pub fn with_aliases(mut self, aliases: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.aliases.extend(aliases.into_iter().map(Into::into));
        self
    }

    /// Adds members.
    #[must_use]
    pub fn with_members(mut self, members: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.members.extend(members.into_iter().map(Into::into));
        self
    }
}

/// An edge of the graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// The first concept is a kind or an instance of the second.
    IsA,
    /// The two occur together, with this positive weight. The direction means nothing.
    Association(f64),
}

/// How a quantity must relate to the one in a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    /// It must be smaller.
    #[serde(rename = "<")]
    Below,
    /// It must not be greater.
    #[serde(rename = "<=")]
    AtMost,
    /// It must be the same.
    #[serde(rename = "=")]
    Exactly,
    /// It must not be smaller.
    #[serde(rename = ">=")]
    AtLeast,
    /// It must be greater.
    #[serde(rename = ">")]
    Above,
}

impl Comparison {
    /// The comparison that holds just when this one fails. Equality has none.
    pub fn negated(self) -> Option<Self> {
        match self {
            Self::Below => Some(Self::AtLeast),
            Self::AtMost => Some(Self::Above),
            Self::Exactly => None,
            Self::AtLeast => Some(Self::Below),
            Self::Above => Some(Self::AtMost),
        }
    }
}

/// The words that give a question its logic, in the graph's language. English needs none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Connectives {
    /// The words for *not*.
    pub negations: Negations,
    /// The words for *or*.
    pub alternatives: Vec<String>,
    /// The words for *and* and *but*, at which the scope of a negation ends.
    pub conjunctions: Vec<String>,
    /// Words that mention nothing, even if a concept has them as members.
    pub function_words: Vec<String>,
}

/// The words for *not*, by the side on which they stand. A word may be in both lists.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "lists of words under \"before\" or \"after\"")]
#[non_exhaustive]
pub struct Negations {
    /// Those that stand before what they deny, as `keine` does.
    pub before: Vec<String>,
    /// Those that stand after it, as `ない` does.
    pub after: Vec<String>,
}

/// The words in which a graph and its questions speak of quantities.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// For each dimension, such as length, the size of each unit: `m` is 1 and `km` is 1000.
    pub units: IndexMap<String, IndexMap<String, f64>>,
    /// The words for each comparison, which may stand before or after the quantity.
    pub comparisons: IndexMap<Comparison, Vec<String>>,
    /// Whether numbers are written as `1.234,5`, and not as `1,234.5`.
    pub decimal_comma: bool,
}

/// An immutable association graph.
#[derive(Clone, Debug)]
pub struct ConceptGraph {
    pub(super) graph: DiGraph<Concept, Link>,
    pub(super) measures: Measures,
    pub(super) connectives: Connectives,
}

impl ConceptGraph {
    /// The most concepts in a graph.
    pub const MAX_CONCEPTS: usize = 250_000;
    /// The most IS-A links in a chain.
    pub const MAX_DEPTH: usize = 1_000;
    /// The most bytes of members that concepts inherit from their children, in all.
    pub const MAX_INHERITED: usize = 1 << 29;

    /// Every concept, in order. An inferred graph has its best concepts first.
    pub fn concepts(&self) -> impl ExactSizeIterator<Item = ConceptId> + Clone + use<> {
        self.graph.node_indices()
    }

    /// The concept numbered `id`.
    pub fn concept(&self, id: ConceptId) -> &Concept {
        &self.graph[id]
    }

    /// The first concept called `name`.
    pub fn find(&self, name: &str) -> Option<ConceptId> {
        self.concepts().find(|&id| self.graph[id].name == name)
    }

    /// Every IS-A link, as a child and its parent.
    pub fn is_a(&self) -> impl Iterator<Item = (ConceptId, ConceptId)> {
        let links = self.graph.edge_references().filter(|edge| *edge.weight() == Link::IsA);
        links.map(|edge| (edge.source(), edge.target()))
    }

    /// Every association, with its weight.
    pub fn associations(&self) -> impl Iterator<Item = (ConceptId, ConceptId, f64)> {
        self.graph.edge_references().filter_map(|edge| match *edge.weight() {
            Link::Association(weight) => Some((edge.source(), edge.target(), weight)),
            Link::IsA => None,
        })
    }

    /// The concepts directly above `id`.
    pub fn parents(&self, id: ConceptId) -> impl Iterator<Item = ConceptId> {
        let edges = self.graph.edges_directed(id, Outgoing);
        edges.filter(|edge| *edge.weight() == Link::IsA).map(|edge| edge.target())
    }

    /// The concepts directly below `id`.
    pub fn children(&self, id: ConceptId) -> impl Iterator<Item = ConceptId> {
        let edges = self.graph.edges_directed(id, Incoming);
        edges.filter(|edge| *edge.weight() == Link::IsA).map(|edge| edge.source())
    }

    /// The concepts that are, or lie below, any of `tops`, in order.
    pub fn below(&self, tops: impl IntoIterator<Item = ConceptId>) -> Vec<ConceptId> {
        Vec::from_iter(reachable(tops, |id| self.children(id)))
    }

    /// The concepts that are, or lie above, any of `bottoms`, in order.
    pub fn above(&self, bottoms: impl IntoIterator<Item = ConceptId>) -> Vec<ConceptId> {
        Vec::from_iter(reachable(bottoms, |id| self.parents(id)))
    }

    /// The members of `id` that none of its children has.
    pub fn own_members(&self, id: ConceptId) -> impl Iterator<Item = &str> {
        let inherited: FxHashSet<&String> =
            self.children(id).flat_map(|child| &self.graph[child].members).collect();
        let members = self.graph[id].members.iter();
        members.filter(move |member| !inherited.contains(member)).map(String::as_str)
    }

    /// The words for units and comparisons.
    pub fn measures(&self) -> &Measures {
        &self.measures
    }

    /// The words for negation and alternatives.
    pub fn connectives(&self) -> &Connectives {
        &self.connectives
    }

    /// The graph itself, for `petgraph`'s algorithms.
    pub fn as_petgraph(&self) -> &DiGraph<Concept, Link> {
        &self.graph
    }
}
