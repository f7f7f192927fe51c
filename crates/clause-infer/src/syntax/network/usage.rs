//! What each state of the finished network reads, found by running the treebank through it.
//!
//! A state with a base needs only the arcs that read what the base cannot. The tokens and the
//! sequences that pass through each state are collected on the way, for the rules that are written
//! next.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::states::{Arc, Network, StateId};
use crate::reach::reachable;
use crate::syntax::lexical::Token;
use crate::syntax::phrases::{Constituent, Label, Phrase};

/// The most bases that are tried within each other, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// A state, and the rest of a phrase, which is known by its address in the treebank.
type Visit = (StateId, usize);

#[derive(Default)]
pub(crate) struct Usage<'t> {
    /// The tokens that stood for each open class, or were selected.
    pub(crate) tokens: FxHashMap<(StateId, Label), Vec<Token<'t>>>,
    /// The labels of each list or body, by its start.
    pub(crate) sequences: FxHashMap<StateId, Vec<Vec<Label>>>,
    /// The arcs that read something which the base of their state does not.
    needed: FxHashSet<(StateId, Label)>,
    /// The results of [`Self::accepts`], which would otherwise take exponential time.
    accepted: FxHashMap<Visit, bool>,
    recorded: FxHashSet<Visit>,
}

impl<'t> Usage<'t> {
    pub(crate) fn new(network: &Network, examples: &[Phrase<'t>]) -> Self {
        let mut usage = Self::default();
        examples.iter().for_each(|example| usage.record(network, Network::START, example, 0));
        usage
    }

    /// The arcs of `id` that its base does not make redundant.
    pub(crate) fn arcs(&self, network: &Network, id: StateId) -> Vec<Arc> {
        let is_needed = |arc: &Arc| self.needed.contains(&(id, arc.label));
        network.arcs(id).filter(|arc| network.base(id).is_none() || is_needed(arc)).collect()
    }

    /// The states that a grammar needs.
    pub(crate) fn states(&self, network: &Network) -> BTreeSet<StateId> {
        reachable([Network::START], |id| {
            let mut arcs = self.arcs(network, id);
            // A list backs off only as a whole, so if it needs one arc it needs all.
            if network.sort(id).is_sequence() && !arcs.is_empty() {
                arcs = network.arcs(id).collect();
            }
            let targets = arcs.into_iter().flat_map(|arc| [arc.inside, arc.next]);
            targets.chain([network.base(id)]).flatten()
        })
    }

    /// Notes the ways in which `start` reads `phrase`, which it must accept.
    fn record(
        &mut self,
        network: &Network,
        start: StateId,
        phrase: &[Constituent<'t>],
        depth: usize,
    ) {
        let mut id = Some(start);
        for at in 0..=phrase.len() {
            let (Some(state), rest) = (id, &phrase[at..]) else { break };
            let label = rest.first().map_or(Label::End, |child| child.label);
            let base = base(network, state, at);
            if let Some(base) = base.filter(|&base| self.accepts(network, base, rest, depth + 1)) {
                if self.recorded.insert(visit(base, rest)) {
                    self.record(network, base, rest, depth + 1);
                }
                // Outside a base the walk goes on, so that every arc that is kept gets its tokens.
                if depth > 0 {
                    return;
                }
            } else if network.base(state).is_some() {
                self.needed.insert((state, label));
            }
            if at == 0 && network.sort(state).is_sequence() {
                let labels = phrase.iter().map(|child| child.label);
                self.sequences.entry(state).or_default().push(labels.collect());
            }
            let arc = network.arc(state, label).expect("the phrase is accepted");
            if let (Label::Any(_) | Label::Select(_), [child, ..]) = (label, rest) {
                self.tokens.entry((state, label)).or_default().push(child.token);
            }
            if let Some((inside, child)) = arc.inside.zip(rest.first()) {
                self.record(network, inside, &child.inside, depth);
            }
            id = arc.next;
        }
    }

    fn accepts(
        &mut self,
        network: &Network,
        start: StateId,
        phrase: &[Constituent],
        depth: usize,
    ) -> bool {
        if let Some(&known) = self.accepted.get(&visit(start, phrase)) {
            return known;
        }
        let (mut state, mut at) = (start, 0);
        let is_accepted = loop {
            let rest = &phrase[at..];
            let base = base(network, state, at);
            if depth > MAX_DEPTH {
                break false;
            } else if base.is_some_and(|base| self.accepts(network, base, rest, depth + 1)) {
                break true;
            }
            let label = rest.first().map_or(Label::End, |child| child.label);
            let Some(arc) = network.arc(state, label) else { break false };
            if let Some((inside, child)) = arc.inside.zip(rest.first())
                && !self.accepts(network, inside, &child.inside, depth)
            {
                break false;
            }
            let Some(next) = arc.next else { break true };
            (state, at) = (next, at + 1);
        };
        self.accepted.insert(visit(start, phrase), is_accepted);
        is_accepted
    }
}

/// The base of `id`, after `at` constituents. A list returns to its start, but backs off only as a
/// whole.
fn base(network: &Network, id: StateId, at: usize) -> Option<StateId> {
    network.base(id).filter(|_| at == 0 || !network.sort(id).is_sequence())
}

fn visit(id: StateId, rest: &[Constituent]) -> Visit {
    (id, if rest.is_empty() { 0 } else { rest.as_ptr().addr() })
}
