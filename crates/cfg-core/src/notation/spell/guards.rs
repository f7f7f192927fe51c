//! Guards: the texts that must not come next, since they would make the last lexeme longer. In
//! scannerless parsing they are called follow restrictions.
//!
//! A guard is the minimal automaton of the shortest such texts, so equal guards have one number.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::notation::automaton::{Automaton, AutomatonState, START};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Guard(usize);

impl Guard {
    /// Anything may come next.
    pub(super) const NONE: Self = Self(0);
}

pub(super) struct Guards {
    automata: IndexSet<Automaton, FxBuildHasher>,
    /// What is left of a guard in one of its states.
    remainders: FxHashMap<(Guard, usize), Guard>,
    unions: FxHashMap<(Guard, Guard), Guard>,
    /// A guard with only those of its first edges that are marked.
    restrictions: FxHashMap<(Guard, FixedBitSet), Guard>,
}

impl std::ops::Index<Guard> for Guards {
    type Output = Automaton;

    fn index(&self, guard: Guard) -> &Automaton {
        &self.automata[guard.0]
    }
}

impl Guards {
    pub(super) fn new() -> Self {
        Self {
            automata: IndexSet::from_iter([Automaton { states: vec![AutomatonState::default()] }]),
            remainders: FxHashMap::default(),
            unions: FxHashMap::default(),
            restrictions: FxHashMap::default(),
        }
    }

    /// The guard against each text that leads from `start` to a state that `is_violation`.
    pub(super) fn against<K: Clone + Eq + std::hash::Hash>(
        &mut self,
        start: Vec<(usize, K)>,
        successors: impl Fn(&Self, &K) -> Vec<(usize, K)>,
        is_violation: impl Fn(&Self, &K) -> bool,
    ) -> Guard {
        let (mut automaton, keys) = Automaton::explore(None, |key: &Option<K>| {
            let edges = match key {
                None => start.clone(),
                Some(key) if is_violation(self, key) => Vec::new(),
                Some(key) => successors(self, key),
            };
            edges.into_iter().map(|(block, key)| (block, Some(key))).collect()
        });
        for (state, key) in automaton.states.iter_mut().zip(&keys) {
            state.accepts = key.as_ref().is_some_and(|key| is_violation(self, key));
        }
        Guard(self.automata.insert_full(automaton.minimal()).0)
    }

    /// What is left of `guard` after a character of `block`, unless that violates it.
    pub(super) fn after(&mut self, guard: Guard, block: usize) -> Option<Guard> {
        let Some(next) = self[guard].states[START].after(block) else { return Some(Guard::NONE) };
        if self[guard].states[next].accepts {
            return None;
        } else if !self.remainders.contains_key(&(guard, next)) {
            let rest = self.beginning_with(guard, self[guard].states[next].edges.clone());
            self.remainders.insert((guard, next), rest);
        }
        Some(self.remainders[&(guard, next)])
    }

    /// `guard` for a place where only a character of `blocks` can come.
    pub(super) fn restricted(&mut self, guard: Guard, blocks: &FixedBitSet) -> Guard {
        let edges = &self[guard].states[START].edges;
        let kept: FixedBitSet =
            edges.iter().map(|edge| edge.0).filter(|&b| blocks.contains(b)).collect();
        let count = kept.count_ones(..);
        if count == 0 || count == edges.len() {
            return if count == 0 { Guard::NONE } else { guard };
        }
        let key = (guard, kept);
        self.restrictions.get(&key).copied().unwrap_or_else(|| {
            let edges =
                self[guard].states[START].edges.iter().filter(|edge| blocks.contains(edge.0));
            let restricted = self.beginning_with(guard, edges.copied().collect());
            *self.restrictions.entry(key).or_insert(restricted)
        })
    }

    pub(super) fn union(&mut self, one: Guard, other: Guard) -> Guard {
        let pair = [one.min(other), one.max(other)];
        if pair[0] == Guard::NONE || one == other {
            return pair[1];
        }
        self.unions.get(&pair.into()).copied().unwrap_or_else(|| {
            let state = |guards: &Self, at: &[Option<usize>; 2], side: usize| {
                at[side].map(|state| guards[pair[side]].states[state].clone()).unwrap_or_default()
            };
            let successors = |guards: &Self, at: &[Option<usize>; 2]| {
                let states = [0, 1].map(|side| state(guards, at, side));
                let mut blocks =
                    Vec::from_iter(states.iter().flat_map(|s| &s.edges).map(|edge| edge.0));
                blocks.sort_unstable();
                blocks.dedup();
                Vec::from_iter(
                    blocks.into_iter().map(|b| (b, states.each_ref().map(|s| s.after(b)))),
                )
            };
            let is_violation =
                |guards: &Self, at: &_| (0..2).any(|side| state(guards, at, side).accepts);
            let union = self.against(successors(self, &[Some(START); 2]), successors, is_violation);
            *self.unions.entry(pair.into()).or_insert(union)
        })
    }

    /// Whether a few characters decide it, not counting those of `blanks`. One that waits for the
    /// end of a comment is not brief.
    pub(super) fn is_brief(&self, guard: Guard, blanks: &[usize]) -> bool {
        let states = &self[guard].states;
        // States are numbered breadth first, so every cycle has an edge that does not lead up.
        (0..states.len()).all(|from| {
            let mut edges = states[from].edges.iter();
            edges.all(|&(block, to)| to > from || states[to].accepts || blanks.contains(&block))
        })
    }

    fn beginning_with(&mut self, guard: Guard, edges: Vec<(usize, usize)>) -> Guard {
        self.against(
            edges,
            |guards, &at| guards[guard].states[at].edges.clone(),
            |guards, &at| guards[guard].states[at].accepts,
        )
    }
}
