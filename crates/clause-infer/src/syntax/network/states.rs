//! The states and arcs of the network.

use std::collections::BTreeMap;

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::syntax::keywords::is_fixed_word;
use crate::syntax::phrases::{Label, Neighbour, Sort};

define_index_type! {
    /// A [`State`] of the network.
    pub(crate) struct StateId = u32;
}

/// A transition, with the number of times that the treebank takes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub(crate) label: Label,
    /// The place of the label among all labels, in their order. It is far quicker to compare.
    pub(super) rank: u32,
    pub(crate) count: u32,
    /// The state that reads the phrase inside the constituent.
    pub(crate) inside: Option<StateId>,
    /// The state that reads on, unless the phrase ends here.
    pub(crate) next: Option<StateId>,
}

/// What stands before and after the phrases that a state reads. For a state within a frame, it is
/// the last constituent and the last keyword. States with the same context are taken to be alike
/// until the examples show otherwise.
pub(super) type Context = [Neighbour; 2];

/// Where in a phrase a state stands. Only states of one kind are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum StateKind {
    /// It reads whole phrases, as a nonterminal does.
    Start,
    /// It reads the rest of a frame.
    Rest,
    /// Its place is settled by the sort of its phrase, so it merges only when a predecessor does.
    Fixed,
}

/// What its neighbours make of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Free,
    /// It runs from `=` to the end of its clause.
    Assigned,
    /// It stands before `=` or `=>`.
    Target,
    /// It is a type, a declarator or a pattern.
    Declared,
}

#[derive(Debug)]
pub(crate) struct State {
    /// Sorted by label.
    pub(super) arcs: SmallVec<[Arc; 1]>,
    /// The sum of their counts.
    pub(super) count: u32,
    pub(super) sort: Sort,
    pub(super) kind: StateKind,
    pub(super) contexts: SmallVec<[Context; 2]>,
    pub(super) binding: Binding,
    /// Whether it reads the first expression of a statement that a semicolon ends. Many languages
    /// allow only a few kinds there.
    pub(super) is_initial: bool,
    /// The plain words that were whole phrases from here, by their hashes, with their counts.
    pub(super) words: BTreeMap<u64, u32>,
    /// The start of its phrase.
    pub(super) start: StateId,
    /// The state that it was merged into, or itself.
    pub(super) representative: StateId,
    /// A state whose phrases it reads too.
    pub(super) base: Option<StateId>,
    /// Whether it was compared with the others, and kept.
    pub(super) is_red: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Network {
    states: IndexVec<StateId, State>,
    /// The states that are the same wherever they stand, such as the starts of the statements
    /// that a keyword leads.
    pub(super) shared_starts: Vec<StateId>,
}

impl Network {
    /// The state that reads whole examples.
    pub(crate) const START: StateId = StateId::from_raw_unchecked(0);

    pub(crate) fn sort(&self, id: StateId) -> Sort {
        self[id].sort
    }

    /// Whether `id` reads whole phrases.
    pub(crate) fn is_start(&self, id: StateId) -> bool {
        self.find(self[id].start) == id
    }

    pub(crate) fn base(&self, id: StateId) -> Option<StateId> {
        self[id].base
    }

    pub(crate) fn arcs(&self, id: StateId) -> impl Iterator<Item = Arc> + Clone {
        self[id].arcs.iter().map(|arc| self.resolve(arc))
    }

    pub(crate) fn arc(&self, id: StateId, label: Label) -> Option<Arc> {
        self[id].position(label).ok().map(|at| self.resolve(&self[id].arcs[at]))
    }

    /// Whether `id` reads the statements of whole examples, where other forms may be legal.
    pub(super) fn is_outermost(&self, id: StateId) -> bool {
        self[id].sort == Sort::Body
            && self[Self::START].arcs.iter().any(|arc| arc.inside == Some(id))
    }

    /// The states that were not merged into others.
    pub(super) fn ids(&self) -> impl Iterator<Item = StateId> {
        self.states.indices().filter(|&id| self.find(id) == id)
    }

    /// The state that `id` was merged into. This is a union-find in which a red state must stay the
    /// root, which `petgraph` cannot be told. The lighter state joins the heavier, so paths stay
    /// short.
    pub(super) fn find(&self, mut id: StateId) -> StateId {
        while self[id].representative != id {
            id = self[id].representative;
        }
        id
    }

    /// `arc`, leading to the states that its targets were merged into.
    pub(super) fn resolve(&self, arc: &Arc) -> Arc {
        let [inside, next] = [arc.inside, arc.next].map(|id| id.map(|id| self.find(id)));
        Arc { inside, next, ..*arc }
    }

    /// Sets the rank of every arc, once all are known.
    pub(super) fn rank_labels(&mut self) {
        let labels = FxHashSet::from_iter(
            self.states.iter().flat_map(|state| &state.arcs).map(|arc| arc.label),
        );
        let mut labels = Vec::from_iter(labels);
        labels.sort_unstable();
        for arc in self.states.iter_mut().flat_map(|state| &mut state.arcs) {
            arc.rank = labels.partition_point(|&label| label < arc.label) as u32;
        }
    }

    pub(super) fn add_state(
        &mut self,
        sort: Sort,
        kind: StateKind,
        context: Context,
        start: Option<StateId>,
    ) -> StateId {
        let id = self.states.next_idx();
        self.states.push(State {
            arcs: SmallVec::new(),
            count: 0,
            sort,
            kind,
            contexts: SmallVec::from_slice(&[context]),
            start: start.unwrap_or(id),
            representative: id,
            binding: Binding::Free,
            words: BTreeMap::new(),
            is_initial: false,
            base: None,
            is_red: false,
        });
        id
    }
}

impl std::ops::Index<StateId> for Network {
    type Output = State;

    fn index(&self, id: StateId) -> &State {
        &self.states[id]
    }
}

impl std::ops::IndexMut<StateId> for Network {
    fn index_mut(&mut self, id: StateId) -> &mut State {
        &mut self.states[id]
    }
}

impl State {
    /// Its word, if it hardly reads anything else, as within `pub(crate)`.
    pub(super) fn fixed_word(&self) -> Option<u64> {
        let is_fixed =
            |&(_, &uses): &(&u64, &u32)| is_fixed_word(uses as usize, self.count as usize);
        self.words.iter().find(is_fixed).map(|(&word, _)| word)
    }

    /// Whether it reads what is assigned to or declared. Even a rich phrase is no general
    /// expression there.
    pub(super) fn is_bound(&self) -> bool {
        matches!(self.binding, Binding::Target | Binding::Declared)
    }

    /// Its own arc with the label of `arc`.
    pub(super) fn counterpart(&self, arc: &Arc) -> Option<&Arc> {
        self.arcs.binary_search_by_key(&arc.rank, |own| own.rank).ok().map(|at| &self.arcs[at])
    }

    /// Where the arc with `label` is, or else where it belongs.
    pub(super) fn position(&self, label: Label) -> Result<usize, usize> {
        self.arcs.binary_search_by_key(&label, |arc| arc.label)
    }
}
