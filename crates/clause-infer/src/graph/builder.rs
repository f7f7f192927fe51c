//! Building a [`ConceptGraph`], and the checks that keep its invariants.

use cfg_core::run::LimitExceeded;
use indexmap::{IndexMap, IndexSet};
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::DiGraph;

use super::model::{Concept, ConceptGraph, ConceptId, Connectives, Link, Measures};
use crate::limit::within;

/// Collects concepts and links. See [the module](super) for an example.
#[derive(Clone, Debug, Default)]
pub struct GraphBuilder {
    concepts: Vec<Concept>,
    is_a: Vec<(ConceptId, ConceptId)>,
    associations: Vec<(ConceptId, ConceptId, f64)>,
    measures: Measures,
    connectives: Connectives,
}

/// Why a builder's content is not a concept graph.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// A concept lies below itself.
    #[error("the IS-A links form a cycle: {}", describe_cycle(names))]
    Cycle {
        /// The index, among the IS-A links, of the one that closes the cycle.
        link: usize,
        /// The concepts on the cycle, from that link's child.
        names: Vec<String>,
    },
    /// An association's weight is not positive and finite.
    #[error("a weight must be a positive number, and this is {weight}")]
    Weight {
        /// The index of the association.
        link: usize,
        /// Its weight.
        weight: f64,
    },
    /// A unit's size is not positive and finite.
    #[error("the size of the unit {0:?} must be a positive number")]
    Unit(String),
    /// A link names a concept from another builder.
    #[error("a link names a concept of another graph")]
    ForeignConcept,
    /// The graph is past one of the limits of [`ConceptGraph`].
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

fn describe_cycle(names: &[String]) -> String {
    const SHOWN: usize = 10;
    let mut steps: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    steps.extend((names.len() > SHOWN).then(|| "...".to_owned()));
    steps.extend(steps.first().cloned());
    steps.join(" is a ")
}

impl ConceptGraph {
    /// A builder with no concepts.
    pub fn builder() -> GraphBuilder {
        GraphBuilder::default()
    }
}

impl GraphBuilder {
    /// Adds a concept.
    pub fn concept(&mut self, concept: Concept) -> ConceptId {
        self.concepts.push(concept);
        ConceptId::new(self.concepts.len() - 1)
    }

    /// Says that `child` is a kind or an instance of `parent`.
    pub fn is_a(&mut self, child: ConceptId, parent: ConceptId) -> &mut Self {
        self.is_a.push((child, parent));
        self
    }

    /// Says that two concepts occur together. A pair that is given twice keeps its greater weight.
    pub fn associate(&mut self, one: ConceptId, other: ConceptId, weight: f64) -> &mut Self {
        self.associations.push((one, other, weight));
        self
    }

    /// The words for units and comparisons, to fill in.
    pub fn measures(&mut self) -> &mut Measures {
        &mut self.measures
    }

    /// The words for negation and alternatives, to fill in.
    pub fn connectives(&mut self) -> &mut Connectives {
        &mut self.connectives
    }

    /// The graph, in which each concept also has the members of those below it.
    ///
    /// # Errors
    /// If the IS-A links form a cycle, a weight or unit is not positive, or a limit is passed.
    pub fn build(self) -> Result<ConceptGraph, GraphError> {
        self.check()?;
        let mut graph = DiGraph::new();
        for concept in self.concepts {
            graph.add_node(concept);
        }
        for &(child, parent) in IndexSet::<_>::from_iter(&self.is_a) {
            graph.add_edge(child, parent, Link::IsA);
        }
        let upwards = children_first(&graph, &self.is_a)?;
        inherit_members(&mut graph, &upwards)?;

        let mut strongest = IndexMap::new();
        for (one, other, weight) in self.associations {
            let link =
                strongest.entry((one.min(other), one.max(other))).or_insert((one, other, weight));
            link.2 = weight.max(link.2);
        }
        for (one, other, weight) in strongest.into_values() {
            graph.add_edge(one, other, Link::Association(weight));
        }
        Ok(ConceptGraph { graph, measures: self.measures, connectives: self.connectives })
    }

    fn check(&self) -> Result<(), GraphError> {
        within(self.concepts.len(), ConceptGraph::MAX_CONCEPTS, "concepts")?;
        let associated = self.associations.iter().map(|&(one, other, _)| (one, other));
        let mut links = self.is_a.iter().copied().chain(associated);
        if links.any(|(one, other)| one.max(other).index() >= self.concepts.len()) {
            return Err(GraphError::ForeignConcept);
        }
        let is_positive = |number: f64| number > 0.0 && number.is_finite();
        if let Some(link) = self.associations.iter().position(|link| !is_positive(link.2)) {
            return Err(GraphError::Weight { link, weight: self.associations[link].2 });
        }
        match self.measures.units.values().flatten().find(|&(_, &size)| !is_positive(size)) {
            Some((unit, _)) => Err(GraphError::Unit(unit.clone())),
            None => Ok(()),
        }
    }
}

/// The concepts in an order that has each before its parents.
fn children_first(
    graph: &DiGraph<Concept, Link>,
    links: &[(ConceptId, ConceptId)],
) -> Result<Vec<ConceptId>, GraphError> {
    let components = kosaraju_scc(graph);
    let mut component_of = vec![0; graph.node_count()];
    for (index, component) in components.iter().enumerate() {
        component.iter().for_each(|id| component_of[id.index()] = index);
    }
    let is_cyclic = |&(child, parent): &(ConceptId, ConceptId)| {
        component_of[child.index()] == component_of[parent.index()]
    };
    let Some(link) = links.iter().rposition(is_cyclic) else {
        return Ok(components.into_iter().rev().flatten().collect());
    };
    let (child, parent) = links[link];
    let (_, mut cycle) = astar(graph, parent, |id| id == child, |_| 1, |_| 0).unwrap_or_default();
    cycle.rotate_right(1);
    Err(GraphError::Cycle { link, names: cycle.iter().map(|&id| graph[id].name.clone()).collect() })
}

fn inherit_members(
    graph: &mut DiGraph<Concept, Link>,
    upwards: &[ConceptId],
) -> Result<(), LimitExceeded> {
    let (mut heights, mut inherited) = (vec![0; graph.node_count()], 0);
    for &id in upwards {
        let mut children: Vec<_> = graph.neighbors_directed(id, petgraph::Incoming).collect();
        children.sort_unstable();
        let mut members: IndexSet<&String> = graph[id].members.iter().collect();
        let listed = members.len();
        for child in children {
            heights[id.index()] = heights[id.index()].max(heights[child.index()] + 1);
            members.extend(&graph[child].members);
        }
        let bytes = |member: &&String| size_of::<String>() + member.len();
        inherited += members.iter().skip(listed).map(bytes).sum::<usize>();
        within(inherited, ConceptGraph::MAX_INHERITED, "bytes of inherited members")?;
        within(heights[id.index()], ConceptGraph::MAX_DEPTH, "IS-A links in a chain")?;
        graph[id].members = members.into_iter().cloned().collect();
    }
    Ok(())
}
