//! Derivations in the hypothesis: read from a chart, drawn at random, and edited.

use std::ops::Range;

use cfg_core::Terminal;
use rand::Rng;
use rand::seq::IteratorRandom;

use super::chart::Chart;
use super::ids::{Member, RuleId, SlotId};
use super::rules::SlotGrammar;
use crate::context::Context;
use crate::word::Word;

/// How likely a random derivation is to leave a slot's default, by depth. Faults of the
/// hypothesis show within three or four levels, and deeper choices only make them dearer to trace.
const VARIETY: [f64; 5] = [0.85, 0.65, 0.45, 0.25, 0.1];

/// One slot with the member that fills it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SlotChoice {
    pub(super) slot: SlotId,
    pub(super) member: Member,
}

/// A tree of choices, in preorder. It holds only until some rule gains a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Derivation(pub(super) Vec<SlotChoice>);

impl Derivation {
    /// The derivation of the kernel of `root`'s member.
    pub(super) fn of_kernel(rules: &SlotGrammar, root: SlotChoice) -> Self {
        Self::expand(rules, root, |slot, _| rules[slot].default)
    }

    /// A random derivation that begins with `root`, and has no scoped member below it.
    pub(super) fn random(rules: &SlotGrammar, root: SlotChoice, rng: &mut impl Rng) -> Self {
        Self::expand(rules, root, |slot, depth| {
            let varies = VARIETY.get(depth).is_some_and(|&chance| rng.random_bool(chance));
            let members = rules[slot]
                .members()
                .filter(|&member| !SlotChoice { slot, member }.is_scoped(rules));
            varies.then(|| members.choose(rng)).flatten().unwrap_or(rules[slot].default)
        })
    }

    fn expand(
        rules: &SlotGrammar,
        root: SlotChoice,
        mut pick: impl FnMut(SlotId, usize) -> Member,
    ) -> Self {
        let (mut choices, mut pending) = (Vec::new(), vec![(root, 0)]);
        while let Some((choice, depth)) = pending.pop() {
            choices.push(choice);
            // A default that its slot has since dropped stands only for its kernel.
            let depth = if rules[choice.slot].takes(choice.member) { depth } else { VARIETY.len() };
            let slots = rules.slots_of(choice.member).iter().rev();
            pending.extend(
                slots.map(|&slot| (SlotChoice { slot, member: pick(slot, depth) }, depth + 1)),
            );
        }
        Self(choices)
    }

    /// A derivation of `word`, if there is one. The older rules are preferred. A group that a token
    /// tree matches is one leaf.
    pub(super) fn parse(rules: &SlotGrammar, chart: &mut Chart, word: &[Terminal]) -> Option<Self> {
        if !chart.parse(rules, word) {
            return None;
        }
        let trees = rules.vocabulary.possible_trees(word);
        let member_for = |slot: SlotId, span: Range<usize>, below: Option<RuleId>| {
            let terminal = match word[span.clone()] {
                [] => return rules[slot].takes(Member::EMPTY).then_some(Member::EMPTY),
                [terminal] => Some(terminal),
                _ => trees.iter().find(|(group, _)| *group == span).map(|&(_, tree)| tree),
            };
            let readings = terminal.map(|t| rules.vocabulary.readings(t).map(Member::token));
            let derivers = chart.derivers(span).iter().take_while(|&&rule| Some(rule) != below);
            let members = derivers.map(|&rule| rules.member_of(rule));
            readings.into_iter().flatten().chain(members).find(|&m| rules[slot].takes(m))
        };
        let root = member_for(SlotId::START, 0..word.len(), None)?;
        let mut pending = vec![(SlotChoice { slot: SlotId::START, member: root }, 0..word.len())];
        let mut choices = Vec::new();
        while let Some((choice, span)) = pending.pop() {
            choices.push(choice);
            let Some(rule) = rules.as_rule(choice.member) else { continue };
            // A child with the whole span must have been derived first, or the tree may not end.
            let child = |slot, part: Range<usize>| {
                let below = (part == span).then_some(rule);
                chart.fills(rules, slot, part.clone()).then(|| member_for(slot, part, below))?
            };
            let slots = &rules[rule].slots;
            let mut reached = vec![vec![span.start]];
            for (index, &slot) in slots.iter().enumerate() {
                let fits = |end: usize| {
                    let mut starts = reached[index].iter().filter(|&&start| start <= end);
                    starts.any(|&start| child(slot, start..end).is_some())
                };
                let ends = (span.start..=span.end).filter(|&end| fits(end)).collect();
                reached.push(ends);
            }
            let mut end = span.end;
            for (&slot, starts) in slots.iter().zip(&reached).rev() {
                let mut starts = starts.iter().filter(|&&start| start <= end);
                let (start, member) = starts.find_map(|&at| Some((at, child(slot, at..end)?)))?;
                pending.push((SlotChoice { slot, member }, start..end));
                end = start;
            }
        }
        debug_assert!(!trees.is_empty() || yield_of(&choices, rules).len() == word.len());
        Some(Self(choices))
    }

    /// The positions of the subtree whose root is at `node`.
    pub(super) fn extent(&self, rules: &SlotGrammar, node: usize) -> Range<usize> {
        let (mut end, mut missing) = (node, 1);
        while missing > 0 {
            missing = missing - 1 + rules.slots_of(self.0[end].member).len();
            end += 1;
        }
        node..end
    }

    /// The positions of the children of `node`.
    pub(super) fn children(&self, rules: &SlotGrammar, node: usize) -> impl Iterator<Item = usize> {
        let end = self.extent(rules, node).end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(node + 1), move |&child| within(self.extent(rules, child).end))
    }

    pub(super) fn subtree(&self, rules: &SlotGrammar, node: usize) -> Self {
        Self(self.0[self.extent(rules, node)].to_vec())
    }

    /// The tree with `subtree` moved into the slot of `node`.
    pub(super) fn graft(&self, rules: &SlotGrammar, node: usize, subtree: &Self) -> Self {
        let rest = &self.0[self.extent(rules, node).end..];
        let mut choices = [&self.0[..node], &subtree.0, rest].concat();
        choices[node].slot = self.0[node].slot;
        Self(choices)
    }

    pub(super) fn word(&self, rules: &SlotGrammar) -> Word {
        yield_of(&self.0, rules)
    }

    /// What surrounds `node` when the whole tree stands in `outer`.
    pub(super) fn context_of(&self, rules: &SlotGrammar, node: usize, outer: &Context) -> Context {
        let after = &self.0[self.extent(rules, node).end..];
        outer.narrow(&yield_of(&self.0[..node], rules), &yield_of(after, rules))
    }

    /// Whether every slot below `node` holds its default.
    pub(super) fn is_kernel(&self, rules: &SlotGrammar, node: usize) -> bool {
        let below = &self.0[self.extent(rules, node)][1..];
        below.iter().all(|choice| choice.is_default(rules))
    }
}

impl SlotChoice {
    /// Whether far ancestors decide if it passes. Where no phrase can stand, a scoped member means
    /// something else, as `...` does among parameters. The rest of a list is no phrase.
    pub(super) fn is_scoped(self, rules: &SlotGrammar) -> bool {
        let is_phrase = |member| rules.as_rule(member).is_some() && rules.as_list(member).is_none();
        rules.scoped.contains_key(&self.member) && rules[self.slot].members().any(is_phrase)
    }

    pub(super) fn default_of(rules: &SlotGrammar, slot: SlotId) -> Self {
        Self { slot, member: rules[slot].default }
    }

    pub(super) fn is_default(self, rules: &SlotGrammar) -> bool {
        self.member == rules[self.slot].default
    }
}

/// The terminals at the leaves of `choices`.
fn yield_of(choices: &[SlotChoice], rules: &SlotGrammar) -> Word {
    choices.iter().filter_map(|choice| rules.as_token(choice.member)).collect()
}
