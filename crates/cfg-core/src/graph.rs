//! Strongly connected components of a graph whose nodes are numbered.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The components of the nodes below `count`, each after all that it reaches.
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
