//! The choices that are not left to chance: the steps of a forced path, the rules that lead to a
//! declaration or a use of a name, and the copies of earlier text that a condition requires.

use super::Derivation;
use super::backtrack::Conflict;
use super::plan::ForcedPath;
use crate::analysis::Step;
use crate::generate::choices::Choices;
use crate::generate::tables::Alternative;
use crate::grammar::Nonterminal;
use crate::parse::{ConditionChecker, Label, RequiredText};

/// How many steps of the forced path have been taken, and the depth and item at which it goes on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PathProgress {
    pub(super) steps: usize,
    pub(super) onward: (usize, u32),
}

/// One thing that a copied node must do.
#[derive(Clone, Copy, Debug)]
pub(super) enum Replay {
    Rule(usize),
    /// Repeat the leaf at this position.
    Leaf(usize),
    /// Be any token that has the text of these leaves.
    Spelling(usize, usize),
}

impl<C: Choices> Derivation<'_, '_, C> {
    /// The step of the forced path that the innermost node must take, if any. The length of the
    /// whole path is paid for at its first step.
    pub(super) fn next_step(&mut self, nonterminal: Nonterminal) -> Option<Step> {
        let ForcedPath { steps, starts_anywhere, .. } = self.plan.forced;
        let step = *steps.get(self.progress.steps)?;
        if self.progress.steps > 0 {
            let parent = self.scratch.frames.len().checked_sub(1).filter(|&depth| depth > 0)?;
            return self.is_on_path(parent).then_some(step);
        }
        let is_here = self.generator.grammar.rules()[step.rule].head == nonterminal;
        (is_here && (!starts_anywhere || self.choices.one_in(2))).then_some(())?;
        self.spend(self.generator.tables.excess_of(steps) as i64);
        Some(step)
    }

    /// Whether the forced path goes on through the item that the frame at `depth` has just passed.
    pub(super) fn is_on_path(&self, depth: usize) -> bool {
        self.progress.onward == (depth, self.scratch.frames[depth - 1].item)
    }

    /// At times a rule that leads to a declaration, while there is none, or else to a use of its
    /// name.
    pub(super) fn rule_towards_name(&mut self, nonterminal: Nonterminal) -> Option<Alternative> {
        let (tables, checker) = (&self.generator.tables, self.checker.as_ref()?);
        (self.plan.uses_names && self.free_nodes > 0).then_some(())?;
        // If nothing after this node could spend its budget, a short way would end the sentence.
        let budget = self.choices.budget();
        let is_last = budget.left() >= 8 && budget.end >= self.end;
        let way = tables.names.iter().find_map(|ways| {
            let head = nonterminal.index();
            match (checker.has_declaration(ways.condition), is_last) {
                (false, true) => ways.to_make_room[head],
                (false, false) => ways.to_declare[head].filter(|_| !self.choices.one_in(8)),
                (true, true) => None,
                (true, false) => ways.to_use[head].filter(|_| self.choices.one_in(4)),
            }
        });
        let rule = tables.alternatives[way? as usize];
        self.free_nodes -= 1;
        (i64::from(rule.excess) <= self.slack).then(|| self.charge(rule))
    }

    /// If the innermost node must repeat an earlier one, sets the replays that make it do so.
    pub(super) fn copy_required_text(&mut self, nonterminal: Nonterminal) -> Result<(), Conflict> {
        let source = match self.checker.as_ref().map(ConditionChecker::required_text) {
            None | Some(RequiredText::Free) => return Ok(()),
            Some(RequiredText::OneOf([])) => return Err(Conflict::Node),
            Some(RequiredText::OneOf(sources)) => {
                sources[self.choices.below(sources.len())].clone()
            }
        };
        match self.generator.parse_as(nonterminal, &self.scratch.sentence[source.clone()]) {
            Some(tree) => {
                self.replays.extend(tree.nodes().rev().filter_map(|node| match node.label() {
                    Label::Nonterminal(_) => node.rule().map(Replay::Rule),
                    Label::Terminal(_) => Some(Replay::Leaf(source.start + node.positions().start)),
                }))
            }
            None if self.speller.is_some() => {
                self.replays.push(Replay::Spelling(source.start, source.end))
            }
            None => return Err(Conflict::Node),
        }
        Ok(())
    }
}
