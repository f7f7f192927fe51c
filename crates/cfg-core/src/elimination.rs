//! State elimination (Brzozowski and McCluskey, 1963): from an automaton to regular expressions.
//!
//! Edges are labelled with expressions. A state is removed by joining each edge into it with its
//! loop and each edge out of it, which keeps the words on the paths between any two other states.
//! The order decides the size of the result, so the cheapest state always goes next.
//!
//! Exports, the rewriting for people and the removal of left recursion each bring their own
//! [expressions](KleeneAlgebra) and costs.

use std::collections::{BTreeMap, BTreeSet};

/// The target of the edges that accept. It is no state, and is never eliminated.
pub(crate) const EXIT: usize = usize::MAX;

/// The operations on expressions that elimination needs.
pub(crate) trait KleeneAlgebra {
    type Label: Clone;

    /// `old | new`.
    fn or(&mut self, old: Self::Label, new: Self::Label) -> Self::Label;

    /// `first repeated* last`.
    fn path(
        &mut self,
        first: &Self::Label,
        repeated: Option<&Self::Label>,
        last: &Self::Label,
    ) -> Self::Label;
}

/// A generalised nondeterministic automaton.
pub(crate) struct Gnfa<'k, K: KleeneAlgebra> {
    pub(crate) algebra: &'k mut K,
    /// For each state, the label on the way to each successor.
    pub(crate) edges: Vec<BTreeMap<usize, K::Label>>,
    /// For each state, the others that lead to it.
    pub(crate) sources: Vec<BTreeSet<usize>>,
}

impl<'k, K: KleeneAlgebra> Gnfa<'k, K> {
    pub(crate) fn new(states: usize, algebra: &'k mut K) -> Self {
        Self {
            algebra,
            edges: vec![BTreeMap::new(); states],
            sources: vec![BTreeSet::new(); states],
        }
    }

    /// Adds an edge, or an alternative to the label of the one that is there.
    pub(crate) fn connect(&mut self, from: usize, label: K::Label, to: usize) {
        let label = match self.edges[from].remove(&to) {
            Some(old) => self.algebra.or(old, label),
            None => label,
        };
        self.edges[from].insert(to, label);
        if to != EXIT && to != from {
            self.sources[to].insert(from);
        }
    }

    /// How many others `state` leads to.
    pub(crate) fn out_degree(&self, state: usize) -> usize {
        self.edges[state].len() - usize::from(self.edges[state].contains_key(&state))
    }

    /// The states that another leads to.
    pub(crate) fn targets(&self) -> Vec<usize> {
        (0..self.edges.len()).filter(|&state| !self.sources[state].is_empty()).collect()
    }

    /// Calls `remove` on each of `states`, the cheapest first. A cost may depend only on the edges
    /// at its state, and `remove` may change only those at the state's neighbours.
    pub(crate) fn eliminate<Cost: Copy + Ord, E>(
        &mut self,
        states: impl IntoIterator<Item = usize>,
        cost: impl Fn(&Self, usize) -> Cost,
        mut remove: impl FnMut(&mut Self, usize, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut costs =
            BTreeMap::from_iter(states.into_iter().map(|state| (state, cost(self, state))));
        let mut agenda = BTreeSet::from_iter(costs.iter().map(|(&state, &cost)| (cost, state)));
        while let Some((least, state)) = agenda.pop_first() {
            costs.remove(&state);
            let neighbours = self.sources[state].iter().chain(self.edges[state].keys());
            let neighbours = Vec::from_iter(neighbours.copied());
            remove(self, state, least)?;
            debug_assert!(self.sources[state].is_empty(), "nothing leads to an eliminated state");
            for neighbour in neighbours {
                if let Some(known) = costs.get_mut(&neighbour) {
                    agenda.remove(&(*known, neighbour));
                    *known = cost(self, neighbour);
                    agenda.insert((*known, neighbour));
                }
            }
        }
        Ok(())
    }

    /// Joins each edge into `state` with each edge out of it.
    pub(crate) fn bypass(&mut self, state: usize) {
        let mut outs = std::mem::take(&mut self.edges[state]);
        let repeated = outs.remove(&state);
        outs.keys().filter(|&&to| to != EXIT).for_each(|&to| _ = self.sources[to].remove(&state));
        for (from, into) in self.detach(state) {
            for (&to, out) in &outs {
                let label = self.algebra.path(&into, repeated.as_ref(), out);
                self.connect(from, label, to);
            }
        }
    }

    /// Removes the edges from other states into `state`, and returns their sources and labels.
    pub(crate) fn detach(&mut self, state: usize) -> Vec<(usize, K::Label)> {
        let sources = std::mem::take(&mut self.sources[state]).into_iter();
        sources.filter_map(|from| Some((from, self.edges[from].remove(&state)?))).collect()
    }
}
