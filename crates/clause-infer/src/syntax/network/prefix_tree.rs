//! The network before it is generalised: a prefix tree of the treebank.
//!
//! Every place has states of its own, except where the sort of a phrase says that they are one: a
//! list loops, and so does an operation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Heading, Places, Progress, sole_word};
use super::states::{Arc, Cue, Network, Role, StateId};
use crate::syntax::phrases::{Enclosure, Item, Kind, Label, Lead, Neighbour, Phrase, Sort};

const NO_CUE: Cue = [Neighbour::Edge; 2];

impl Network {
    pub(crate) fn new(examples: &[Phrase], has_expressions: bool) -> Self {
        let places = Places::new(examples, has_expressions);
        let mut builder = Builder {
            network: Self::default(),
            places,
            shared: FxHashMap::default(),
            special: FxHashSet::default(),
        };
        builder.network.add_state(Sort::Group(Enclosure::Example), Role::Fixed, NO_CUE, None);
        examples.iter().for_each(|example| builder.add(Self::START, example));
        builder.network
    }
}

/// A state that several arcs lead to from the beginning.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    /// In a list or an operation with this start, the state depends on the last item alone.
    After(StateId, Option<Label>),
    /// The operands of an operation, except those of choosy operators.
    Operands(StateId),
    /// A statement that a keyword leads is the same in every block.
    Statements(Kind),
    Declarators,
    /// An item with a special heading is the same wherever it stands.
    Special(Heading, Sort),
}

struct Builder {
    network: Network,
    places: Places,
    shared: FxHashMap<Shared, StateId>,
    /// The insides of the groups with a special heading.
    special: FxHashSet<StateId>,
}

impl Builder {
    fn add(&mut self, start: StateId, phrase: &[Item]) {
        let (mut id, mut progress) = (Some(start), Progress::default());
        if let Some(word) = sole_word(phrase) {
            *self.network[start].words.entry(word).or_default() += 1;
        }
        for at in 0..=phrase.len() {
            let (Some(from), item) = (id, phrase.get(at)) else { break };
            item.into_iter().for_each(|item| self.places.pass(&mut progress, item));
            let label = item.map_or(Label::End, |item| item.label);
            let position = self.network[from].position(label).unwrap_or_else(|position| {
                let inside = item.and_then(|_| self.inside(start, phrase, at));
                let next = self.next(start, label, progress);
                next.into_iter()
                    .for_each(|id| self.network[id].binding = self.network[start].binding);
                self.network[from].arcs.insert(position, Arc { label, count: 0, inside, next });
                position
            });
            let state = &mut self.network[from];
            state.count += 1;
            state.arcs[position].count += 1;
            id = state.arcs[position].next;
            if let Some((inside, item)) = state.arcs[position].inside.zip(item) {
                self.add(inside, &item.inside);
            }
        }
    }

    /// The state for the inside of the item at `at`, in a phrase that is read from `start`.
    fn inside(&mut self, start: StateId, phrase: &[Item], at: usize) -> Option<StateId> {
        let (label, last) = (phrase[at].label, phrase[..at].last().map(|last| last.label));
        let outer = &self.network[start];
        let sort = label.inside(outer.sort)?;
        let binding = self.places.binding(phrase, at, outer.binding);
        let is_initial = at == 0
            && match outer.sort {
                Sort::Clause(_) => phrase.last().is_some_and(|last| last.token.text == ";"),
                Sort::Value | Sort::Operation => outer.is_initial,
                _ => false,
            };
        let (shared, role, cue) = match label {
            Label::Clause(kind @ Kind { lead: Lead::Keyword(_), .. })
                if !outer.sort.is_list() && !self.network.is_outermost(start) =>
            {
                (Some(Shared::Statements(kind)), Role::Fixed, NO_CUE)
            }
            _ if let Some(heading) = self.places.special_heading(phrase, at) => {
                (Some(Shared::Special(heading, sort)), Role::Fixed, NO_CUE)
            }
            Label::Body if self.special.contains(&start) => (None, Role::Fixed, NO_CUE),
            Label::Body => (None, Role::Start, NO_CUE),
            _ => {
                let shared = match (label, last) {
                    (Label::Operation(Neighbour::AfterDeclarator), _) => Some(Shared::Declarators),
                    (Label::Operand, None | Some(Label::Infix(_))) => Some(Shared::Operands(start)),
                    _ => None,
                };
                (shared, Role::Start, cue(outer.sort, outer.cues[0], last, label))
            }
        };
        let is_special = matches!(shared, Some(Shared::Special(..)));
        let id = self.state(shared, |network| {
            let id = network.add_state(sort, role, cue, None);
            (network[id].binding, network[id].is_initial) = (binding, is_initial);
            network.statements.extend((role == Role::Fixed).then_some(id));
            id
        });
        self.special.extend(is_special.then_some(id));
        Some(id)
    }

    /// The state after an item with `label`, in the phrase from `start`.
    fn next(&mut self, start: StateId, label: Label, progress: Progress) -> Option<StateId> {
        let sort = self.network[start].sort;
        let mut cue =
            [label.as_neighbour(), self.places.landmark(progress, start == Network::START)];
        let (shared, role) = match (sort, label) {
            (_, Label::End | Label::TrailingComma) => return None,
            (Sort::Operand, _) if !label.is_suffix() => return None,
            (Sort::Operand, _) => {
                cue[1] = self.network[start].cues[0][1];
                return Some(self.network.add_state(Sort::Receiver, Role::Start, cue, None));
            }
            (_, Label::Separator) => return Some(start),
            (_, Label::Clause(_) | Label::Infix(_)) => {
                (Some(Shared::After(start, None)), Role::Fixed)
            }
            (Sort::Operation | Sort::Specifiers(..), _) => {
                (Some(Shared::After(start, Some(label))), Role::Fixed)
            }
            (_, Label::Operation(Neighbour::AfterDeclarator)) => {
                cue = [Neighbour::AfterDeclarator; 2];
                (None, Role::Rest)
            }
            // The label has said what comes next.
            (_, Label::Value(_) | Label::Operation(_) | Label::List(_)) => (None, Role::Fixed),
            _ => (None, Role::Rest),
        };
        Some(self.state(shared, |network| network.add_state(sort, role, cue, Some(start))))
    }

    fn state(
        &mut self,
        key: Option<Shared>,
        make: impl FnOnce(&mut Network) -> StateId,
    ) -> StateId {
        match key {
            Some(key) => *self.shared.entry(key).or_insert_with(|| make(&mut self.network)),
            None => make(&mut self.network),
        }
    }
}

/// The cue for the inside of an item with `label`, after `last`, in a phrase of `sort` with `outer`.
fn cue(sort: Sort, outer: Cue, last: Option<Label>, label: Label) -> Cue {
    let before = match last {
        None | Some(Label::Separator | Label::Infix(_)) => outer[0],
        Some(last) => last.as_neighbour(),
    };
    match label {
        // The parentheses of a definition differ from those of a call by what follows.
        _ if sort == Sort::Operand => {
            [label.as_neighbour(), if last.is_none() { outer[1] } else { Neighbour::Edge }]
        }
        Label::Value(next) | Label::Operation(next) | Label::List(next)
            if next != Neighbour::Edge =>
        {
            [before, next]
        }
        Label::Group(_) | Label::Cast(_) => [before, label.as_neighbour()],
        _ => [before, outer[1]],
    }
}
