//! The network before it is generalised: a prefix tree of the treebank.
//!
//! Every place has states of its own, except where the sort of a phrase says that they are one: a
//! list loops, and so does an operation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::features::{Features, FramePosition, Heading, sole_word};
use super::states::{Arc, Context, Network, StateId, StateKind};
use crate::syntax::phrases::{
    ClauseKind, Constituent, Enclosure, Label, Lead, Neighbour, Phrase, Sort,
};

const NO_CONTEXT: Context = [Neighbour::Edge; 2];

impl Network {
    pub(crate) fn new(examples: &[Phrase], has_expressions: bool) -> Self {
        let features = Features::new(examples, has_expressions);
        let mut builder = PrefixTreeBuilder {
            network: Self::default(),
            features,
            shared: FxHashMap::default(),
            special: FxHashSet::default(),
        };
        builder.network.add_state(
            Sort::Group(Enclosure::Example),
            StateKind::Fixed,
            NO_CONTEXT,
            None,
        );
        examples.iter().for_each(|example| builder.add(Self::START, example));
        builder.network.rank_labels();
        builder.network
    }
}

/// A state that several arcs lead to from the beginning.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    /// In a list or an operation with this start, the state depends on the last constituent alone.
    After(StateId, Option<Label>),
    /// The operands of an operation, except those after a prefix or a keyword.
    Operands(StateId),
    /// A statement that a keyword leads is the same in every block.
    Statements(ClauseKind),
    Declarators,
    /// A constituent with a special heading is the same wherever it stands.
    Special(Heading, Sort),
}

struct PrefixTreeBuilder {
    network: Network,
    features: Features,
    shared: FxHashMap<Shared, StateId>,
    /// The insides of the groups with a special heading.
    special: FxHashSet<StateId>,
}

impl PrefixTreeBuilder {
    /// Adds the path for `phrase` from `start`, and counts its arcs.
    fn add(&mut self, start: StateId, phrase: &[Constituent]) {
        let (mut id, mut so_far) = (Some(start), FramePosition::default());
        if let Some(word) = sole_word(phrase) {
            *self.network[start].words.entry(word).or_default() += 1;
        }
        for at in 0..=phrase.len() {
            let (Some(from), child) = (id, phrase.get(at)) else { break };
            child.into_iter().for_each(|child| self.features.pass(&mut so_far, child));
            let label = child.map_or(Label::End, |child| child.label);
            let position = self.network[from].position(label).unwrap_or_else(|position| {
                let inside = child.and_then(|_| self.inside(start, phrase, at));
                let next = self.next(start, label, so_far);
                next.into_iter()
                    .for_each(|id| self.network[id].binding = self.network[start].binding);
                self.network[from]
                    .arcs
                    .insert(position, Arc { label, rank: 0, count: 0, inside, next });
                position
            });
            let state = &mut self.network[from];
            state.count += 1;
            state.arcs[position].count += 1;
            id = state.arcs[position].next;
            if let Some((inside, child)) = state.arcs[position].inside.zip(child) {
                self.add(inside, &child.inside);
            }
        }
    }

    /// The state for the inside of the constituent at `at`, in a phrase that is read from `start`.
    fn inside(&mut self, start: StateId, phrase: &[Constituent], at: usize) -> Option<StateId> {
        let (label, last) = (phrase[at].label, phrase[..at].last().map(|last| last.label));
        let outer = &self.network[start];
        let sort = label.inside(outer.sort)?;
        let binding = self.features.binding(phrase, at, outer.binding);
        let is_initial = at == 0
            && match outer.sort {
                Sort::Clause(_) => phrase.last().is_some_and(|last| last.token.text == ";"),
                Sort::Value | Sort::Operation => outer.is_initial,
                _ => false,
            };
        let (shared, kind, context) = match label {
            Label::Clause(kind @ ClauseKind { lead: Lead::Keyword(_), .. })
                if !outer.sort.is_list() && !self.network.is_outermost(start) =>
            {
                (Some(Shared::Statements(kind)), StateKind::Fixed, NO_CONTEXT)
            }
            _ if let Some(heading) = self.features.special_heading(phrase, at) => {
                (Some(Shared::Special(heading, sort)), StateKind::Fixed, NO_CONTEXT)
            }
            Label::Body if self.special.contains(&start) => (None, StateKind::Fixed, NO_CONTEXT),
            Label::Body => (None, StateKind::Start, NO_CONTEXT),
            _ => {
                let shared = match (label, last) {
                    (Label::Operation(Neighbour::AfterDeclarator), _) => Some(Shared::Declarators),
                    (Label::Operand, None | Some(Label::Infix(_))) => Some(Shared::Operands(start)),
                    _ => None,
                };
                (shared, StateKind::Start, context(outer.sort, outer.contexts[0], last, label))
            }
        };
        let is_special = matches!(shared, Some(Shared::Special(..)));
        let id = self.state(shared, |network| {
            let id = network.add_state(sort, kind, context, None);
            (network[id].binding, network[id].is_initial) = (binding, is_initial);
            network.shared_starts.extend((kind == StateKind::Fixed).then_some(id));
            id
        });
        self.special.extend(is_special.then_some(id));
        Some(id)
    }

    /// The state after a constituent with `label`, in the phrase from `start`.
    fn next(&mut self, start: StateId, label: Label, so_far: FramePosition) -> Option<StateId> {
        let sort = self.network[start].sort;
        let mut context =
            [label.as_neighbour(), self.features.landmark(so_far, start == Network::START)];
        let (shared, kind) = match (sort, label) {
            (_, Label::End | Label::TrailingComma) => return None,
            (Sort::Operand, _) if !label.is_suffix() => return None,
            (Sort::Operand, _) => {
                context[1] = self.network[start].contexts[0][1];
                return Some(self.network.add_state(
                    Sort::Receiver,
                    StateKind::Start,
                    context,
                    None,
                ));
            }
            (_, Label::Separator) => return Some(start),
            (_, Label::Clause(_) | Label::Infix(_)) => {
                (Some(Shared::After(start, None)), StateKind::Fixed)
            }
            (Sort::Operation | Sort::Specifiers(..), _) => {
                (Some(Shared::After(start, Some(label))), StateKind::Fixed)
            }
            (_, Label::Operation(Neighbour::AfterDeclarator)) => {
                context = [Neighbour::AfterDeclarator; 2];
                (None, StateKind::Rest)
            }
            // The label has said what comes next.
            (_, Label::Value(_) | Label::Operation(_) | Label::List(_)) => (None, StateKind::Fixed),
            _ => (None, StateKind::Rest),
        };
        Some(self.state(shared, |network| network.add_state(sort, kind, context, Some(start))))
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

/// The context for the inside of a constituent with `label`, after `last`, in a phrase of `sort`
/// with `outer`.
fn context(sort: Sort, outer: Context, last: Option<Label>, label: Label) -> Context {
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
