//! The sets of concepts that satisfy one conjunction of a question.
//!
//! Links have no labels, so nearness is all that says what a link means. Three rules follow.
//!
//! - What is true of a sibling is not true of a concept, so a tree holds two of a kind only if the
//!   question mentions two, and never joins them through their parent.
//! - A condition or a negation chooses among the smallest trees. If it makes the tree grow, it has
//!   passed over the right concept for one that belongs to something else.
//! - A negation takes away just those concepts that would answer the question without it.

use rustc_hash::FxHashMap;

use super::error::{AskError, MAX_ANSWERS};
use super::logic::Conjunction;
use super::mentions::Mention;
use super::steiner::{EXACT, SteinerSearch, Tree};
use crate::graph::{ConceptGraph, ConceptId, Link};

/// The concepts that may stand for one mention, in order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub(super) candidates: Vec<ConceptId>,
    /// The same, were it not for conditions and negations.
    relaxed: Vec<ConceptId>,
}

impl Group {
    fn new(mention: &Mention) -> Self {
        debug_assert!(mention.candidates.is_sorted());
        let relaxed = mention.measurable.as_ref().unwrap_or(&mention.candidates).clone();
        Self { candidates: mention.candidates.clone(), relaxed }
    }

    pub(super) fn contains(&self, id: &ConceptId) -> bool {
        self.candidates.binary_search(id).is_ok()
    }
}

/// Why groups have no tree.
enum Failure {
    Unconnected,
    Unsatisfied,
}

/// The group of each required mention, and the trees that satisfy them all.
pub(super) fn solve(
    graph: &ConceptGraph,
    mentions: &[Mention],
    disjunct: &Conjunction,
) -> Result<(Vec<Group>, Vec<Tree>), AskError> {
    let groups_of = |indices: &[usize]| -> Vec<Group> {
        indices.iter().map(|&index| Group::new(&mentions[index])).collect()
    };
    let text = |&index: &usize| mentions[index].text.clone();
    let mut groups = groups_of(&disjunct.required);
    if let Some(empty) = groups.iter().position(|group| group.candidates.is_empty()) {
        return Err(AskError::Unsatisfied(text(&disjunct.required[empty])));
    }
    for denied in &disjunct.denied {
        deny(graph, &mut groups, &groups_of(denied));
    }
    match trees(graph, &groups, true) {
        Ok(trees) => Ok((groups, trees)),
        Err(Failure::Unconnected) => {
            Err(AskError::Unconnected(disjunct.required.iter().map(text).collect()))
        }
        Err(Failure::Unsatisfied) => {
            let numeric =
                disjunct.required.iter().filter(|&&index| mentions[index].measurable.is_some());
            let denials = (disjunct.denied.iter())
                .map(|denied| format!("not {}", Vec::from_iter(denied.iter().map(text)).join(" ")));
            Err(AskError::Unsatisfied(Vec::from_iter(numeric.map(text).chain(denials)).join(", ")))
        }
    }
}

/// Takes the concepts that have `denied` from the group that lies nearest to it.
fn deny(graph: &ConceptGraph, groups: &mut [Group], denied: &[Group]) {
    let holders = groups.iter().enumerate().filter_map(|(index, group)| {
        let subject = Group { candidates: group.relaxed.clone(), ..group.clone() };
        Some((index, trees(graph, &[&[subject], denied].concat(), false).ok()?))
    });
    // A mention of one concept is rather a fact about the subject, as in `has plum but no pagoda`.
    let is_general = |index: usize| groups[index].relaxed.len() > 1;
    let has_general = (0..groups.len()).any(is_general);
    let nearest = holders
        .filter(|&(index, _)| is_general(index) || !has_general)
        .min_by_key(|(_, trees)| trees[0].nodes.len());
    let Some((index, trees)) = nearest else { return };
    let group = &mut groups[index];
    let found = trees.iter().flat_map(|tree| &tree.nodes).filter(|id| group.contains(id)).copied();
    // What lies below a holder inherits from it, and what lies above is not free of it.
    let excluded = graph.above(graph.below(found));
    group.candidates.retain(|id| excluded.binary_search(id).is_err());
}

/// The smallest trees over `groups` that take no detour. There is at least one.
fn trees(graph: &ConceptGraph, groups: &[Group], is_final: bool) -> Result<Vec<Tree>, Failure> {
    if groups.iter().any(|group| group.candidates.is_empty()) {
        return Err(Failure::Unsatisfied);
    }
    let mut search = search_for(graph, groups);
    search.prefers_specific = is_final;
    let exact = distinct(groups.iter().map(|group| &group.candidates));
    let relaxed = distinct(groups.iter().map(|group| &group.relaxed));
    let mut trees = search.trees(&exact, if is_final { MAX_ANSWERS } else { usize::MAX });
    trees.retain(|tree| !has_detour(graph, groups, tree));
    if exact != relaxed && exact.len() <= EXACT {
        let size = trees.first().map_or(usize::MAX, |tree| tree.nodes.len());
        if search.trees(&relaxed, 1).iter().any(|tree| tree.nodes.len() < size) {
            return Err(Failure::Unsatisfied);
        }
    }
    if trees.is_empty() { Err(Failure::Unconnected) } else { Ok(trees) }
}

/// A search that leaves out the detours that can be foreseen, so that they hide no longer path.
fn search_for<'a>(graph: &'a ConceptGraph, groups: &[Group]) -> SteinerSearch<'a> {
    let mut search = SteinerSearch::new(graph);
    let named =
        groups.iter().filter(|group| group.relaxed.len() == 1).map(|group| group.relaxed[0]);
    for sibling in named.flat_map(|id| graph.parents(id)).flat_map(|parent| graph.children(parent))
    {
        search.is_allowed[sibling.index()] = false;
    }
    let mentioned = groups.iter().flat_map(|group| &group.relaxed);
    mentioned.for_each(|id| search.is_allowed[id.index()] = true);

    // Climbing is of use only to reach an association, or a concept that is itself wanted.
    let wanted = groups.iter().flat_map(|group| {
        let lacks = |child: ConceptId| group.relaxed.binary_search(&child).is_err();
        group.relaxed.iter().copied().filter(move |&id| graph.children(id).any(lacks))
    });
    let associated = graph.associations().flat_map(|(one, other, _)| [one, other]);
    search.is_inherited.fill(false);
    for id in graph.below(associated.chain(wanted)) {
        search.is_inherited[id.index()] = true;
    }
    search
}

/// Whether `tree` passes through a shared general concept, or through a sibling that is not asked
/// for.
fn has_detour(graph: &ConceptGraph, groups: &[Group], tree: &Tree) -> bool {
    let is_a = tree.links(graph).filter(|&(.., link)| link == Link::IsA);
    let mut generals = Vec::from_iter(is_a.map(|(_, parent, _)| parent));
    generals.sort_unstable();
    let mut families = FxHashMap::<ConceptId, Vec<ConceptId>>::default();
    for &id in &tree.nodes {
        graph.parents(id).for_each(|parent| families.entry(parent).or_default().push(id));
    }
    let is_unasked = |family: &Vec<ConceptId>| {
        let asking = groups.iter().filter(|group| family.iter().any(|id| group.contains(id)));
        family.len() > 1
            && (asking.count() < family.len()
                || family.iter().any(|id| !groups.iter().any(|group| group.contains(id))))
    };
    generals.windows(2).any(|pair| pair[0] == pair[1]) || families.values().any(is_unasked)
}

/// Each group once, the smallest first, since those say most about where the answer lies.
pub(super) fn distinct<'a>(
    groups: impl Iterator<Item = &'a Vec<ConceptId>>,
) -> Vec<&'a [ConceptId]> {
    let mut groups: Vec<&[ConceptId]> = groups.map(Vec::as_slice).collect();
    groups.sort_unstable_by_key(|&group| (group.len(), group));
    groups.dedup();
    groups
}
