//! The shortest way from the start symbol to each nonterminal, from which rules are covered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;

use crate::{Grammar, Nonterminal, Rule, Shortest};

/// A rule, and the position in its body that the way goes on from.
pub(super) type Step<'g> = (&'g Rule, usize);

/// The last step to each useful nonterminal, nearer ones first. The start symbol has none.
pub(super) struct Ways<'g>(IndexMap<Nonterminal, Option<Step<'g>>>);

impl<'g> Ways<'g> {
    /// Dijkstra's algorithm, where a rule costs what it adds to the shortest word of its head.
    pub(super) fn new(grammar: &'g Grammar, shortest: &Shortest) -> Self {
        let (mut ways, mut steps) = (IndexMap::new(), vec![None]);
        let mut queue = BinaryHeap::from([Reverse((0_u64, 0, grammar.start()))]);
        while let Some(Reverse((cost, step, head))) = queue.pop() {
            if ways.contains_key(&head) {
                continue;
            }
            ways.insert(head, steps[step]);
            for rule in grammar.rules_of(head) {
                let Some(excess) = shortest.excess(rule) else { continue };
                for (position, symbol) in rule.body.iter().enumerate() {
                    if let Some(next) = symbol.as_nonterminal() {
                        queue.push(Reverse((cost.saturating_add(excess), steps.len(), next)));
                        steps.push(Some((rule, position)));
                    }
                }
            }
        }
        Self(ways)
    }

    /// The useful nonterminals. A word that reaches a far one covers rules along the way.
    pub(super) fn farthest_first(&self) -> impl Iterator<Item = Nonterminal> {
        self.0.keys().rev().copied()
    }

    /// The steps from the start symbol to `target`.
    pub(super) fn to(&self, target: Nonterminal) -> Vec<Step<'g>> {
        let back = std::iter::successors(self.0[&target], |(rule, _)| self.0[&rule.head]);
        let mut steps: Vec<Step> = back.collect();
        steps.reverse();
        steps
    }
}
