//! Keywords that combine before what they declare, as in `static const int`.
//!
//! A run of them is one phrase, so that every type need not be seen with every declarator.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::operators::{Clause, LeftContext};
use crate::syntax::lexical::Family;
use crate::syntax::nesting::Node;
use crate::syntax::tally::Tallies;

/// With fewer types than this, the keywords that look like types are something else.
const MIN_TYPES: usize = 3;

#[derive(Default)]
pub(super) struct Specifiers {
    all: BTreeSet<Terminal>,
    /// Those that take a name, as `struct` does.
    taggers: BTreeSet<Terminal>,
}

impl Specifiers {
    /// Finds the types first: keywords that are seen to start a statement, to start an item, and to
    /// follow another keyword. The other specifiers often stand beside those, or before a tag.
    pub(super) fn new(clauses: &[Clause]) -> Self {
        let keywords = || {
            clauses.iter().flat_map(|clause| {
                let leading = clause.nodes.iter().take_while(|node| node.is_keyword());
                (0..leading.count()).map(move |at| (clause, at))
            })
        };
        // Where each keyword stands: first in an item, first in a statement, or (`None`) later.
        let mut places = BTreeMap::<Terminal, BTreeSet<Option<bool>>>::new();
        let mut plain = Tallies::default();
        for (Clause { context, nodes }, at) in keywords() {
            let place = (at == 0).then_some(*context == LeftContext::Item);
            places.entry(nodes[at].token.terminal).or_default().insert(place);
            let is_value = |next: &Node| next.token.family.is_literal() || next.opens("{");
            plain.add(nodes[at].token.terminal, !nodes.get(at + 1).is_some_and(is_value));
        }
        let types = places.into_iter().filter(|(_, places)| places.len() == 3);
        let mut all = &BTreeSet::from_iter(types.map(|(own, _)| own)) & &plain.keys_with(1, 0.95);
        if all.len() < MIN_TYPES {
            return Self::default();
        }
        // Keywords that take a value or make one stand beside types too, as in `return new int[2]`.
        let [mut assigned, mut valued] = [(); 2].map(|()| Tallies::default());
        for two in clauses.iter().flat_map(|clause| clause.nodes.windows(2)) {
            valued.add(two[0].token.terminal, two[1].token.family.is_literal());
            if two[1].is_keyword() {
                assigned.add(two[1].token.terminal, two[0].token.is_assignment());
            }
        }
        let is_possible =
            |own: &Terminal| valued.get(*own).share() < 0.05 && assigned.get(*own).share() < 0.05;
        let mut tags = Tallies::default();
        // Each round takes in the neighbours of the specifiers that the last one found.
        for _ in 0..3 {
            let mut beside = Tallies::default();
            for (Clause { nodes, .. }, at) in keywords() {
                let is_known = |node: &Node| all.contains(&node.token.terminal);
                let (before, after) = (nodes[..at].last(), &nodes[at + 1..]);
                let has_tag = matches!(after, [tag, next, ..] if tag.is_word() && !is_known(tag)
                    && (next.token.family == Family::Name || next.is("*") || next.opens("{")));
                let is_last = after.first().is_none_or(|next| !is_known(next));
                let terminal = nodes[at].token.terminal;
                // A tag may have been taken for a keyword.
                if before.is_none_or(|before| tags.get(before.token.terminal).share() < 0.8) {
                    beside.add(terminal, before.is_some_and(is_known) || !is_last);
                }
                tags.add(terminal, has_tag);
            }
            all.extend(
                beside
                    .keys_with(1, 0.1)
                    .into_iter()
                    .chain(tags.keys_with(2, 0.8))
                    .filter(is_possible),
            );
        }
        Self { taggers: &all & &tags.keys_with(2, 0.8), all }
    }

    pub(super) fn contains(&self, node: &Node) -> bool {
        node.is_keyword() && self.all.contains(&node.token.terminal)
    }

    /// How many of `nodes` are specifiers and their tags, before what those declare.
    pub(super) fn length(&self, nodes: &[Node]) -> usize {
        let is_tag = |at: usize| {
            at > 0 && nodes[at].is_word() && self.taggers.contains(&nodes[at - 1].token.terminal)
        };
        let length =
            (0..nodes.len()).take_while(|&at| self.contains(&nodes[at]) || is_tag(at)).count();
        // Braces belong to one keyword, as in `struct { … }` and `enum Colour { … }`.
        let has_members = match &nodes[length..] {
            [first, ..] if first.opens("{") => true,
            [first, second, ..] => second.opens("{") && !first.is("="),
            _ => false,
        };
        if has_members { 0 } else { length }
    }
}
