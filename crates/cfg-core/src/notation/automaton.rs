//! Deterministic automata as tables: making them minimal, and writing them as expressions.
//!
//! Minimisation is Moore's refinement. An expression is found by state elimination (Brzozowski and
//! McCluskey, 1963), taking first the states with the fewest paths through them. Each word has one
//! path, so the expression is unambiguous; and the builder shares equal operators, so its size is
//! at most cubic.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::builder::GrammarBuilder;
use crate::grammar::Body;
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
            states.push(AutomatonState { accepts: false, edges: edges.collect() });
        }
        (Self { states }, keys.into_iter().collect())
    }

    /// For each state, whether it leads to one that accepts.
    fn live(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.edges.iter().for_each(|&(_, to)| sources[to].push(from));
        }
        let mut is_live = vec![false; self.states.len()];
        let mut agenda = Vec::from_iter((0..is_live.len()).filter(|&at| self.states[at].accepts));
        while let Some(next) = agenda.pop() {
            if !std::mem::replace(&mut is_live[next], true) {
                agenda.extend(&sources[next]);
            }
        }
        is_live
    }

    /// For each state a number that it shares with those of the same language, or `None` if that
    /// language is empty.
    fn classes(&self) -> Vec<Option<usize>> {
        let mut classes: Vec<Option<usize>> =
            self.live().iter().map(|is| is.then_some(0)).collect();
        let mut count = 0;
        loop {
            let mut signatures = IndexSet::<_, FxBuildHasher>::default();
            let refine = |(state, class): (&AutomatonState, &Option<usize>)| {
                let class = (*class)?;
                let edges =
                    state.edges.iter().filter_map(|&(block, to)| Some((block, classes[to]?)));
                Some(signatures.insert_full((class, state.accepts, Vec::from_iter(edges))).0)
            };
            classes = self.states.iter().zip(&classes).map(refine).collect();
            if std::mem::replace(&mut count, signatures.len()) == signatures.len() {
                return classes;
            }
        }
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
        let (entry, exit) = (self.states.len(), self.states.len() + 1);
        let mut graph = Gnfa {
            labels: vec![BTreeMap::new(); exit + 1],
            sources: vec![BTreeSet::new(); exit + 1],
            builder,
        };
        graph.connect(entry, Body::new(), START);
        for (from, state) in self.states.iter().enumerate() {
            let mut ranges = IndexMap::<usize, Vec<_>, FxBuildHasher>::default();
            for &(block, to) in &state.edges {
                ranges.entry(to).or_default().extend(blocks[block].ranges());
            }
            for (to, ranges) in ranges {
                let class = graph.builder.class(RangeSet::from_ranges(ranges));
                graph.connect(from, Body::from_elem(class, 1), to);
            }
            if state.accepts {
                graph.connect(from, Body::new(), exit);
            }
        }

        let mut costs: Vec<usize> = (0..entry).map(|state| graph.paths(state)).collect();
        let mut agenda: BTreeSet<_> =
            (0..entry).map(|s| (costs[s], std::cmp::Reverse(s))).collect();
        let mut paths = 0;
        while let Some((cost, std::cmp::Reverse(state))) = agenda.pop_first() {
            paths += cost as u64;
            if paths > MAX_PATHS {
                return Err(LimitExceeded {
                    what: "paths in a regular expression",
                    limit: MAX_PATHS,
                });
            }
            for neighbour in graph.bypass(state).into_iter().filter(|&other| other < entry) {
                agenda.remove(&(costs[neighbour], std::cmp::Reverse(neighbour)));
                costs[neighbour] = graph.paths(neighbour);
                agenda.insert((costs[neighbour], std::cmp::Reverse(neighbour)));
            }
        }
        Ok(graph.labels[entry].remove(&exit).unwrap_or_default())
    }
}

struct Gnfa<'b> {
    /// For each state, the alternatives on the way to each successor.
    labels: Vec<BTreeMap<usize, Vec<Body>>>,
    /// For each state, the others that lead to it.
    sources: Vec<BTreeSet<usize>>,
    builder: &'b mut GrammarBuilder,
}

impl Gnfa<'_> {
    fn connect(&mut self, from: usize, label: Body, to: usize) {
        self.labels[from].entry(to).or_default().push(label);
        if from != to {
            self.sources[to].insert(from);
        }
    }

    fn paths(&self, state: usize) -> usize {
        self.sources[state].len() * self.labels[state].keys().filter(|&&to| to != state).count()
    }

    /// Joins each edge into `state` with each edge out of it, and returns its neighbours.
    fn bypass(&mut self, state: usize) -> Vec<usize> {
        let mut outs = std::mem::take(&mut self.labels[state]);
        let repeated = outs.remove(&state);
        let outs: Vec<(usize, Body)> =
            outs.into_iter().map(|(to, all)| (to, self.builder.any_of(all))).collect();
        outs.iter().for_each(|(to, _)| _ = self.sources[*to].remove(&state));
        let sources = std::mem::take(&mut self.sources[state]);
        for &from in &sources {
            let label = self.labels[from].remove(&state).expect("a source has an edge");
            let into = self.then_any_number(label, repeated.as_deref());
            for (to, out) in &outs {
                self.connect(from, into.iter().chain(out).copied().collect(), *to);
            }
        }
        sources.into_iter().chain(outs.into_iter().map(|(to, _)| to)).collect()
    }

    /// One of `first` and then any number of `loops`, with `x x*` as `x+`.
    fn then_any_number(&mut self, first: Vec<Body>, loops: Option<&[Body]>) -> Body {
        let Some(loops) = loops else { return self.builder.any_of(first) };
        if first.len() == loops.len() && first.iter().all(|body| loops.contains(body)) {
            return Body::from_elem(self.builder.plus(first), 1);
        }
        let mut body = self.builder.any_of(first);
        match loops {
            [only] if body.ends_with(only) => {
                body.truncate(body.len() - only.len());
                body.push(self.builder.plus([only.clone()]));
            }
            _ => body.push(self.builder.star(loops.to_vec())),
        }
        body
    }
}
