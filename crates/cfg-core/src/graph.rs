//! Algorithms on graphs whose nodes are the numbers below some count.

use std::hash::Hash;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

/// The strongly connected components, each after all that it reaches.
pub(crate) fn components(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    // Unlike petgraph's Tarjan, its Kosaraju does not recurse.
    let components = kosaraju_scc(&graph).into_iter();
    components.map(|nodes| nodes.into_iter().map(NodeIndex::index).collect()).collect()
}

/// `roots`, and every node that a path leads to from one of them.
pub(crate) fn reachable<I: IntoIterator<Item = usize>>(
    count: usize,
    roots: impl IntoIterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> FixedBitSet {
    let (mut reached, mut agenda) = (FixedBitSet::with_capacity(count), Vec::from_iter(roots));
    while let Some(node) = agenda.pop() {
        if !reached.put(node) {
            agenda.extend(successors(node));
        }
    }
    reached
}

/// The least set that has the head of each clause whose whole body it has, such as the productive
/// or the nullable symbols of a grammar. Each member comes after the body of one of its clauses.
///
/// A clause counts the nodes that it still waits for, so the time is linear (Dowling and Gallier's
/// algorithm for Horn formulae, 1984).
pub(crate) fn derivable(
    count: usize,
    clauses: impl IntoIterator<Item = (usize, impl IntoIterator<Item = usize>)>,
) -> IndexSet<usize, FxBuildHasher> {
    let (mut uses, mut waiting) = (vec![Vec::new(); count], Vec::new());
    let mut derived = IndexSet::default();
    for (clause, (head, body)) in clauses.into_iter().enumerate() {
        let missing = body.into_iter().inspect(|&node| uses[node].push(clause)).count();
        derived.extend((missing == 0).then_some(head));
        waiting.push((head, missing));
    }
    let mut next = 0;
    while let Some(&node) = derived.get_index(next) {
        next += 1;
        for &clause in &uses[node] {
            let (head, missing) = &mut waiting[clause];
            *missing -= 1;
            derived.extend((*missing == 0).then_some(*head));
        }
    }
    derived
}

/// The class of each node in the coarsest partition in which the nodes of a class have the same
/// `signature`, given the class of every node. Classes are numbered by their first members.
///
/// This is Moore's refinement (1956). It starts from one class and splits only nodes that a
/// signature tells apart, until a round splits none.
pub(crate) fn coarsest_partition<S: Eq + Hash>(
    count: usize,
    signature: impl Fn(usize, &[usize]) -> S,
) -> Vec<usize> {
    let (mut classes, mut class_count) = (vec![0; count], 0);
    loop {
        let mut signatures = IndexSet::<_, FxBuildHasher>::default();
        let refine = |node| signatures.insert_full((classes[node], signature(node, &classes))).0;
        classes = (0..count).map(refine).collect();
        debug_assert!(signatures.len() >= class_count, "classes are never joined");
        if std::mem::replace(&mut class_count, signatures.len()) == signatures.len() {
            return classes;
        }
    }
}
