//! Group Steiner trees: the smallest connected sets that hold a node of each group.
//!
//! This is the dynamic programme of Dreyfus and Wagner (1971), with Dijkstra's algorithm for each
//! subset of the groups. It takes O(3ᵏ n + 2ᵏ m log n) time for k groups.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::Add;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::EdgeIndex;
use petgraph::visit::EdgeRef;

use crate::graph::{ConceptGraph, ConceptId, Link};

/// The most groups for which the tree is sure to be the smallest.
pub(super) const EXACT: usize = 6;

/// A connected set of concepts, with the links that join it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tree {
    pub(super) nodes: BTreeSet<ConceptId>,
    pub(super) edges: BTreeSet<EdgeIndex>,
}

/// Compared field by field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    nodes: u32,
    /// IS-A links, and concepts with others below them. An answer should be specific.
    vagueness: u32,
    /// Grows as associations get lighter.
    weakness: u32,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            nodes: self.nodes + other.nodes,
            vagueness: self.vagueness + other.vagueness,
            weakness: self.weakness.saturating_add(other.weakness),
        }
    }
}

/// How the best tree for some groups that is rooted at some node was made.
#[derive(Clone, Copy)]
enum Origin {
    /// The root alone is enough.
    Root,
    /// From the tree of a neighbour.
    Step(ConceptId, EdgeIndex),
    /// From two trees at this root: one for these groups, and one for the rest.
    Split(u8),
}

/// For one set of groups, the best tree at each root. The cost leaves out the root itself.
type Row = Vec<Option<(Cost, Origin)>>;

pub(super) struct SteinerSearch<'a> {
    graph: &'a ConceptGraph,
    node_costs: Vec<Cost>,
    heaviest: f64,
    /// Whether a concept may be in a tree.
    pub(super) is_allowed: Vec<bool>,
    /// Whether the IS-A links from a concept's children may be in a tree.
    pub(super) is_inherited: Vec<bool>,
    /// Whether only the least vague of the smallest trees count.
    pub(super) prefers_specific: bool,
}

impl<'a> SteinerSearch<'a> {
    pub(super) fn new(graph: &'a ConceptGraph) -> Self {
        let cost = |id| {
            let vagueness = graph.children(id).next().is_some().into();
            Cost { nodes: 1, vagueness, weakness: 0 }
        };
        let heaviest = graph.associations().map(|(_, _, weight)| weight).fold(0.0, f64::max);
        let all = vec![true; graph.concepts().len()];
        Self {
            graph,
            node_costs: graph.concepts().map(cost).collect(),
            heaviest,
            is_allowed: all.clone(),
            is_inherited: all,
            prefers_specific: true,
        }
    }

    /// Up to `most` trees that tie for the fewest nodes and the least vagueness, strongest first.
    /// Groups past the first [`EXACT`] are joined by shortest paths to one tree.
    pub(super) fn trees(&self, groups: &[&[ConceptId]], most: usize) -> Vec<Tree> {
        let (exact, others) = groups.split_at(groups.len().min(EXACT));
        // Any tree lies within reach of every group.
        let reaches: Vec<Row> = others.iter().map(|group| self.spread_from(group)).collect();
        let table = self.table(exact);
        let all = table.len() - 1;
        let mut roots: Vec<(Cost, ConceptId)> = (self.graph.concepts())
            .filter(|id| reaches.iter().all(|reach| reach[id.index()].is_some()))
            .filter_map(|id| Some((table[all][id.index()]?.0 + self.node_costs[id.index()], id)))
            .collect();
        roots.sort_unstable();
        let rank = |cost: Cost| (cost.nodes, self.prefers_specific.then_some(cost.vagueness));
        let most = if others.is_empty() { most } else { 1 };

        let (mut trees, mut covered) = (Vec::new(), BTreeSet::new());
        for &(_, root) in roots.iter().take_while(|root| rank(root.0) == rank(roots[0].0)) {
            if trees.len() < most && !covered.contains(&root) {
                let mut tree = Tree::default();
                tree.trace(&table, all, root);
                for reach in &reaches {
                    let distance = |id: &&ConceptId| reach[id.index()].map(|(cost, _)| cost);
                    let nearest = *tree.nodes.iter().min_by_key(distance).unwrap_or(&root);
                    tree.trace(std::slice::from_ref(reach), 0, nearest);
                }
                covered.extend(tree.nodes.iter().copied());
                trees.push(tree);
            }
        }
        trees
    }

    /// One row for each subset of `groups`, indexed by its bits.
    fn table(&self, groups: &[&[ConceptId]]) -> Vec<Row> {
        debug_assert!((1..=EXACT).contains(&groups.len()));
        let mut table = vec![Row::new()];
        for set in 1..1usize << groups.len() {
            if set.is_power_of_two() {
                table.push(self.spread_from(groups[set.ilog2() as usize]));
                continue;
            }
            let mut row: Row = vec![None; self.node_costs.len()];
            for part in (1..set).filter(|&part| part & set == part && part < set ^ part) {
                for (cell, halves) in row.iter_mut().zip(table[part].iter().zip(&table[set ^ part]))
                {
                    if let (Some((one, _)), Some((other, _))) = halves {
                        improve(cell, *one + *other, Origin::Split(part as u8));
                    }
                }
            }
            table.push(self.spread(row));
        }
        table
    }

    fn spread_from(&self, group: &[ConceptId]) -> Row {
        let mut row = vec![None; self.node_costs.len()];
        group.iter().for_each(|id| row[id.index()] = Some((Cost::default(), Origin::Root)));
        self.spread(row)
    }

    /// Lets every tree grow a stem, by Dijkstra's algorithm.
    fn spread(&self, mut row: Row) -> Row {
        let graph = self.graph.as_petgraph();
        let entry = |id: ConceptId| Some(Reverse((row[id.index()]?.0, id)));
        let mut queue: BinaryHeap<_> = self.graph.concepts().filter_map(entry).collect();
        while let Some(Reverse((cost, id))) = queue.pop() {
            if row[id.index()].is_some_and(|(best, _)| best < cost) {
                continue;
            }
            let up = graph.edges_directed(id, Outgoing).map(|edge| (edge.target(), edge));
            let down = graph.edges_directed(id, Incoming).map(|edge| (edge.source(), edge));
            for (next, edge) in up.chain(down) {
                let is_useless =
                    *edge.weight() == Link::IsA && !self.is_inherited[edge.target().index()];
                if is_useless || !self.is_allowed[next.index()] {
                    continue;
                }
                let cost = cost + self.node_costs[id.index()] + self.link_cost(*edge.weight());
                if improve(&mut row[next.index()], cost, Origin::Step(id, edge.id())) {
                    queue.push(Reverse((cost, next)));
                }
            }
        }
        row
    }

    fn link_cost(&self, link: Link) -> Cost {
        match link {
            Link::IsA => Cost { vagueness: 1, ..Cost::default() },
            Link::Association(weight) => {
                Cost { weakness: (1e4 * (self.heaviest / weight).ln()) as u32, ..Cost::default() }
            }
        }
    }
}

fn improve(cell: &mut Option<(Cost, Origin)>, cost: Cost, origin: Origin) -> bool {
    let is_better = cell.is_none_or(|(best, _)| cost < best);
    if is_better {
        *cell = Some((cost, origin));
    }
    is_better
}

impl Tree {
    /// Its links, each with its two ends.
    pub(super) fn links(
        &self,
        graph: &ConceptGraph,
    ) -> impl Iterator<Item = (ConceptId, ConceptId, Link)> {
        let edges = self.edges.iter().map(|edge| &graph.as_petgraph().raw_edges()[edge.index()]);
        edges.map(|edge| (edge.source(), edge.target(), edge.weight))
    }

    /// Adds the tree that `table` has for the groups of `set` at `root`.
    fn trace(&mut self, table: &[Row], set: usize, root: ConceptId) {
        let mut pending = vec![(set, root)];
        while let Some((set, id)) = pending.pop() {
            self.nodes.insert(id);
            match table[set][id.index()] {
                Some((_, Origin::Step(from, edge))) => {
                    self.edges.insert(edge);
                    pending.push((set, from));
                }
                Some((_, Origin::Split(part))) => {
                    pending.extend([(usize::from(part), id), (set ^ usize::from(part), id)]);
                }
                Some((_, Origin::Root)) | None => {}
            }
        }
    }
}
