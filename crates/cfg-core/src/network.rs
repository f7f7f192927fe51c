//! Compiling rules to a recursive transition network (Woods, 1970), as the lexer and the top-down
//! parser both do, each with states of its own.
//!
//! A unit, such as a nonterminal, gets its entry when it is first named and its states later. So
//! each is compiled once, and recursion in the grammar is none in the compiler.

use std::hash::Hash;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ids::id;

id! {
    /// A state of a network.
    pub(crate) struct StateId
}

impl StateId {
    /// The state that a network is made with, in which every run ends.
    pub(crate) const FINAL: Self = Self::from_raw_unchecked(0);
}

pub(crate) struct NetworkBuilder<Unit, State> {
    pub(crate) states: IndexVec<StateId, State>,
    entries: FxHashMap<Unit, StateId>,
    agenda: Vec<(Unit, StateId)>,
}

impl<Unit: Copy + Eq + Hash, State: Clone> NetworkBuilder<Unit, State> {
    pub(crate) fn new(last: State) -> Self {
        Self { states: index_vec![last], entries: FxHashMap::default(), agenda: Vec::new() }
    }

    pub(crate) fn add(&mut self, state: State) -> StateId {
        self.states.push(state)
    }

    /// A state that is to be overwritten, once those that lead back to it are made.
    pub(crate) fn reserve(&mut self) -> StateId {
        self.add(self.states[StateId::FINAL].clone())
    }

    /// The state at which `unit` will begin.
    pub(crate) fn entry(&mut self, unit: Unit) -> StateId {
        self.entries.get(&unit).copied().unwrap_or_else(|| {
            let entry = self.reserve();
            self.entries.insert(unit, entry);
            self.agenda.push((unit, entry));
            entry
        })
    }

    pub(crate) fn has(&self, unit: Unit) -> bool {
        self.entries.contains_key(&unit)
    }

    /// A unit whose entry has yet to be written.
    pub(crate) fn next_unit(&mut self) -> Option<(Unit, StateId)> {
        self.agenda.pop()
    }
}
