//! Shortest contexts: the least that must stand around a nonterminal to make a sentence.
//!
//! This is Dijkstra's algorithm on the graph with an edge from each head to each nonterminal of
//! its bodies. An edge costs what its rule adds to the shortest word of the head. Those costs add
//! up to the length of the shortest sentence along a path, less that of the shortest of all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::lengths::Shortest;
use crate::grammar::Nonterminal;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// One step down a derivation: a rule, and the symbol of its body from which the way goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// An index into [`Grammar::rules`](crate::Grammar::rules).
    pub rule: usize,
    /// An index into the rule's body.
    pub position: usize,
}

/// A shortest context of each nonterminal that some sentence uses.
///
/// ```
/// let grammar: cfg_core::Grammar = "s ::= 'x' | '(' t ')'  t ::= s ',' s".parse()?;
/// let (shortest, t) = (grammar.shortest(), grammar.nonterminal("t").unwrap());
/// let [before, after] = shortest.contexts().around(t, 100)?.unwrap();
/// assert_eq!([before, after], [['(' as u32], [')' as u32]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Contexts<'s> {
    shortest: &'s Shortest<'s>,
    /// The last step to each nonterminal, nearer ones first. The root has none.
    last_steps: IndexMap<Nonterminal, Option<Step>, FxBuildHasher>,
}

impl Shortest<'_> {
    /// The shortest contexts in sentences.
    pub fn contexts(&self) -> Contexts<'_> {
        self.contexts_under(self.grammar().start())
    }

    /// The shortest contexts in the words of `root`.
    pub fn contexts_under(&self, root: Nonterminal) -> Contexts<'_> {
        let (grammar, mut last_steps) = (self.grammar(), IndexMap::default());
        // Steps are numbered as they are found, so that a tie goes to the shallower one.
        let mut steps = vec![None];
        let mut queue = BinaryHeap::from_iter(self.length(root).map(|_| Reverse((0_u64, 0, root))));
        while let Some(Reverse((cost, step, head))) = queue.pop() {
            if last_steps.contains_key(&head) {
                continue;
            }
            last_steps.insert(head, steps[step]);
            for rule in grammar.rule_numbers(head) {
                let Some(excess) = self.excess(&grammar.rules()[rule]) else { continue };
                for (position, symbol) in grammar.rules()[rule].body.iter().enumerate() {
                    if let Some(next) = symbol.as_nonterminal() {
                        queue.push(Reverse((cost.saturating_add(excess), steps.len(), next)));
                        steps.push(Some(Step { rule, position }));
                    }
                }
            }
        }
        Contexts { shortest: self, last_steps }
    }
}

impl Contexts<'_> {
    /// The nonterminals that have a context, those in shorter sentences first.
    pub fn nonterminals(&self) -> impl DoubleEndedIterator<Item = Nonterminal> {
        self.last_steps.keys().copied()
    }

    /// The steps from the root down to `target`, if any sentence uses it.
    pub fn steps(&self, target: Nonterminal) -> Option<Vec<Step>> {
        let rules = self.shortest.grammar().rules();
        let before = |step: &Step| self.last_steps[&rules[step.rule].head];
        let mut steps =
            Vec::from_iter(std::iter::successors(*self.last_steps.get(&target)?, before));
        steps.reverse();
        Some(steps)
    }

    /// The terminals before and after `target`, if any sentence uses it.
    ///
    /// # Errors
    /// If either side has more than `limit` terminals.
    pub fn around(
        &self,
        target: Nonterminal,
        limit: u64,
    ) -> Result<Option<[Vec<Terminal>; 2]>, LimitExceeded> {
        let Some(steps) = self.steps(target) else { return Ok(None) };
        let body = |step: &Step| &self.shortest.grammar().rules()[step.rule].body;
        let before = steps.iter().flat_map(|step| &body(step)[..step.position]);
        let after = steps.iter().rev().flat_map(|step| &body(step)[step.position + 1..]);
        let before = self.shortest.word_of(&Vec::from_iter(before.copied()), limit)?;
        let after = self.shortest.word_of(&Vec::from_iter(after.copied()), limit)?;
        Ok(before.zip(after).map(Into::into))
    }
}
