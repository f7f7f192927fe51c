//! Deterministic automata as tables: making them minimal, and writing them as expressions.
//!
//! Minimisation is Moore's refinement. An expression is found by [state
//! elimination](crate::elimination), taking first the states with the fewest paths through them.
//! Each word has one path, so the expression is unambiguous; and the builder shares equal
//! operators, so its size is at most cubic.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::builder::GrammarBuilder;
use crate::elimination::{EXIT, Gnfa, KleeneAlgebra};
use crate::grammar::Body;
use crate::graph;
use crate::ranges::RangeSet;
use crate::run::LimitExceeded;

/// The most paths that elimination may join, which takes about a second.
const MAX_PATHS: u64 = 1_000_000;

/// The state that every word starts from.
pub(super) const START: usize = 0;

/// An automaton whose columns are blocks of characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Automaton {
    pub(super) states: Vec<AutomatonState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct AutomatonState {
    pub(super) accepts: bool,
    /// Pairs of a block and a successor, by block.
    pub(super) edges: Vec<(usize, usize)>,
}

impl AutomatonState {
    pub(super) fn after(&self, block: usize) -> Option<usize> {
        self.edges.binary_search_by_key(&block, |edge| edge.0).ok().map(|index| self.edges[index].1)
    }
}

impl Automaton {
    /// The automaton of all that `successors` leads to from `start`.
    pub(super) fn explore<K: Clone + Eq + std::hash::Hash>(
        start: K,
        mut successors: impl FnMut(&K) -> Vec<(usize, K)>,
    ) -> (Self, Vec<K>) {
        let mut keys = IndexSet::<K, FxBuildHasher>::from_iter([start]);
        let mut states = Vec::new();
        while let Some(key) = keys.get_index(states.len()) {
            let edges =
                successors(key).into_iter().map(|(block, key)| (block, keys.insert_full(key).0));
            let edges = Vec::from_iter(edges);
            debug_assert!(
                edges.is_sorted_by(|a, b| a.0 < b.0),
                "one edge for each block, in order"
            );
            states.push(AutomatonState { accepts: false, edges });
        }
        (Self { states }, keys.into_iter().collect())
    }

    /// For each state, whether it leads to one that accepts.
    fn live(&self) -> FixedBitSet {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.edges.iter().for_each(|&(_, to)| sources[to].push(from));
        }
        let accepting = (0..sources.len()).filter(|&state| self.states[state].accepts);
        graph::reachable(sources.len(), accepting, |state| sources[state].iter().copied())
    }

    /// For each state a number that it shares with those of the same language, or `None` if that
    /// language is empty.
    fn classes(&self) -> Vec<Option<usize>> {
        let live = self.live();
        let classes = graph::coarsest_partition(self.states.len(), |state, classes| {
            let AutomatonState { accepts, edges } = &self.states[state];
            let edges = edges.iter().filter(|&&(_, to)| live[to]);
            (*accepts, Vec::from_iter(edges.map(|&(block, to)| (block, classes[to]))))
        });
        classes.into_iter().enumerate().map(|(state, class)| live[state].then_some(class)).collect()
    }

    /// The least automaton of the same language. Equal languages give equal automata.
    pub(super) fn minimal(&self) -> Self {
        let classes = self.classes();
        let mut members = vec![START; self.states.len()];
        (0..classes.len()).for_each(|state| _ = classes[state].map(|class| members[class] = state));
        let Some(start) = classes[START] else {
            return Self { states: vec![AutomatonState::default()] };
        };
        let (mut minimal, kept) = Self::explore(start, |&class| {
            let edges = self.states[members[class]].edges.iter();
            edges.filter_map(|&(block, to)| Some((block, classes[to]?))).collect()
        });
        for (state, class) in minimal.states.iter_mut().zip(kept) {
            state.accepts = self.states[members[class]].accepts;
        }
        minimal
    }

    /// Alternatives with the automaton's language, in which column `i` is `blocks[i]`.
    pub(super) fn expression(
        &self,
        blocks: &[RangeSet],
        builder: &mut GrammarBuilder,
    ) -> Result<Vec<Body>, LimitExceeded> {
        let entry = self.states.len();
        let mut graph = Gnfa::new(entry + 1, builder);
        graph.connect(entry, vec![Body::new()], START);
        for (from, state) in self.states.iter().enumerate() {
            let mut ranges = IndexMap::<usize, Vec<_>, FxBuildHasher>::default();
            for &(block, to) in &state.edges {
                ranges.entry(to).or_default().extend(blocks[block].ranges());
            }
            for (to, ranges) in ranges {
                let class = graph.algebra.class(RangeSet::from_ranges(ranges));
                graph.connect(from, vec![Body::from_elem(class, 1)], to);
            }
            if state.accepts {
                graph.connect(from, vec![Body::new()], EXIT);
            }
        }

        let mut joined = 0;
        graph.eliminate(
            graph.targets(),
            |graph, state| (graph.sources[state].len() * graph.out_degree(state), Reverse(state)),
            |graph, state, (paths, _)| {
                joined += paths as u64;
                let limit =
                    LimitExceeded { what: "paths in a regular expression", limit: MAX_PATHS };
                if joined > MAX_PATHS {
                    return Err(limit);
                }
                graph.bypass(state);
                Ok(())
            },
        )?;
        Ok(graph.edges[entry].remove(&EXIT).unwrap_or_default())
    }
}

/// A label is a list of alternatives.
impl KleeneAlgebra for GrammarBuilder {
    type Label = Vec<Body>;

    fn or(&mut self, mut old: Vec<Body>, new: Vec<Body>) -> Vec<Body> {
        old.extend(new);
        old
    }

    fn path(
        &mut self,
        first: &Vec<Body>,
        repeated: Option<&Vec<Body>>,
        last: &Vec<Body>,
    ) -> Vec<Body> {
        let mut body = match repeated {
            Some(repeated) => then_any_number(self, first, repeated),
            None => self.any_of(first.clone()),
        };
        body.extend(self.any_of(last.clone()));
        vec![body]
    }
}

/// One of `first` and then any number of `loops`, with `x x*` as `x+`.
fn then_any_number(builder: &mut GrammarBuilder, first: &[Body], loops: &[Body]) -> Body {
    if first.len() == loops.len() && first.iter().all(|body| loops.contains(body)) {
        return Body::from_elem(builder.plus(first.to_vec()), 1);
    }
    let mut body = builder.any_of(first.to_vec());
    match loops {
        [only] if body.ends_with(only) => {
            body.truncate(body.len() - only.len());
            body.push(builder.plus([only.clone()]));
        }
        _ => body.push(builder.star(loops.to_vec())),
    }
    body
}
