//! The shared packed parse forest.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;

use num_bigint::BigUint;

use super::{ParseLimits, Tree, TreeBuilder};
use crate::run::LimitExceeded;
use crate::{Nonterminal, Terminal};

/// Every parse tree of one input, with common parts shared. Its size is at most cubic in the
/// input's, however many trees there are.
///
/// Two trees differ if they apply different rules, even rules whose classes overlap.
#[derive(Clone, Debug)]
pub struct Forest {
    pub(super) nodes: Vec<ForestNode>,
    /// Grouped by node. Taking the first family of every node gives a finite tree.
    families: Vec<Family>,
    offsets: Vec<u32>,
    pub(super) root: u32,
    /// The nodes under the root, children first, unless some node is its own descendant.
    bottom_up: Option<Vec<u32>>,
    pub(super) sentence: Vec<Terminal>,
    limits: ParseLimits,
}

/// A nonterminal, or else the beginning of a rule, over a span. Every empty span is `0..0`.
#[derive(Clone, Debug)]
pub(super) struct ForestNode {
    pub(super) nonterminal: Option<Nonterminal>,
    pub(super) span: Range<u32>,
}

/// One way to derive a node: its last symbol, after a node for all the symbols before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Family {
    pub(super) node: u32,
    pub(super) rule: u32,
    /// [`NO_NODE`] if there are no symbols before.
    pub(super) prefix: u32,
    /// [`NO_NODE`] for a terminal, and in an empty rule.
    pub(super) last: u32,
}

/// The first node stands above the root, and so is no node's child.
pub(super) const NO_NODE: u32 = 0;

impl Family {
    pub(super) fn children(&self) -> impl Iterator<Item = u32> + use<> {
        [self.prefix, self.last].into_iter().filter(|&child| child != NO_NODE)
    }
}

/// A step in unfolding a tree.
enum Task {
    Visit(u32),
    Leaf,
    Close,
}

/// How many trees a [`Forest`] has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreeCount {
    /// Exactly this many.
    Finite(BigUint),
    /// Some nonterminal derives itself on the way.
    Infinite,
}

impl From<u64> for TreeCount {
    fn from(count: u64) -> Self {
        Self::Finite(count.into())
    }
}

impl fmt::Display for TreeCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(count) => count.fmt(f),
            Self::Infinite => f.pad("infinite"),
        }
    }
}

impl Forest {
    pub(super) fn new(
        nodes: Vec<ForestNode>,
        mut families: Vec<Family>,
        root: u32,
        sentence: Vec<Terminal>,
        limits: ParseLimits,
    ) -> Self {
        families.sort_unstable();
        families.dedup();
        let mut offsets = vec![0; nodes.len() + 1];
        families.iter().for_each(|family| offsets[family.node as usize + 1] += 1);
        (0..nodes.len()).for_each(|node| offsets[node + 1] += offsets[node]);
        let mut forest = Self { nodes, families, offsets, root, bottom_up: None, sentence, limits };
        forest.bottom_up = forest.sort_bottom_up();
        if forest.bottom_up.is_none() {
            forest.put_finite_families_first();
        }
        forest
    }

    /// Whether there is more than one tree.
    pub fn is_ambiguous(&self) -> bool {
        let has_choice = |&node: &u32| self.families_of(node).len() > 1;
        self.bottom_up.as_ref().is_none_or(|nodes| nodes.iter().any(has_choice))
    }

    /// The exact number of trees.
    ///
    /// # Errors
    /// If the numbers involved are past the limits.
    pub fn count(&self) -> Result<TreeCount, LimitExceeded> {
        let Some(bottom_up) = &self.bottom_up else { return Ok(TreeCount::Infinite) };
        let mut uses = vec![0_u32; self.nodes.len()];
        self.families.iter().flat_map(Family::children).for_each(|child| uses[child as usize] += 1);
        // `None` is one, which most counts are, or a count that is no longer needed.
        let mut counts: Vec<Option<BigUint>> = vec![None; self.nodes.len()];
        let words = |count: &BigUint| count.bits().div_ceil(64);
        let (mut held, mut steps) = (0, 0);
        for &node in bottom_up {
            let mut sum = BigUint::ZERO;
            for family in self.families_of(node) {
                let mut factors = family.children().filter_map(|c| counts[c as usize].as_ref());
                match (factors.next(), factors.next()) {
                    (Some(a), Some(b)) => {
                        steps += words(a).saturating_mul(words(b));
                        self.limits.check_steps(steps, self.sentence.len())?;
                        sum += a * b;
                    }
                    (Some(a), None) => sum += a,
                    (None, _) => sum += 1_u32,
                }
                for child in family.children() {
                    uses[child as usize] -= 1;
                    let spent = counts[child as usize].take_if(|_| uses[child as usize] == 0);
                    held -= spent.as_ref().map_or(0, words);
                }
            }
            if sum.bits() > 1 {
                held += words(&sum);
                steps += words(&sum);
                self.limits.check_memory(held as usize * 8, "bytes in counts of trees")?;
                self.limits.check_steps(steps, self.sentence.len())?;
                counts[node as usize] = Some(sum);
            }
        }
        Ok(counts[self.root as usize].take().map_or(1.into(), TreeCount::Finite))
    }

    /// The first of the [`trees`](Self::trees).
    ///
    /// # Errors
    /// If the tree is past the limit on memory. Empty rules can make it exponentially large.
    pub fn tree(&self) -> Result<Tree, LimitExceeded> {
        self.unfold(&mut Vec::new())
    }

    /// Every tree once, each built only when asked for. If there are infinitely many, this never
    /// ends, and may keep unrolling one cycle. A tree past the limits is an error and the last item.
    pub fn trees(&self) -> impl Iterator<Item = Result<Tree, LimitExceeded>> {
        let mut state = Some(Vec::new());
        std::iter::from_fn(move || {
            let mut choices = state.take()?;
            let tree = self.unfold(&mut choices);
            // Like an odometer: the last choice that can move on does, and later ones start over.
            if let Some(last) = choices.iter().rposition(|choice| choice.len() > 1) {
                choices.truncate(last + 1);
                choices[last].start += 1;
                state = tree.is_ok().then_some(choices);
            }
            Some(tree)
        })
    }

    /// Like [`trees`](Self::trees), with a node for every rule applied, those of operators too.
    pub fn derivations(&self) -> impl Iterator<Item = Result<Tree, LimitExceeded>> {
        self.trees()
    }

    pub(super) fn families_of(&self, node: u32) -> &[Family] {
        &self.families[self.range_of(node)]
    }

    pub(super) fn ends_in_leaf(&self, family: &Family) -> bool {
        family.last == NO_NODE && !self.nodes[family.node as usize].span.is_empty()
    }

    fn range_of(&self, node: u32) -> Range<usize> {
        self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize
    }

    /// The tree that takes, at each node with several families, the first of those left in the
    /// next of `choices`. When they run out, new ones are appended.
    fn unfold(&self, choices: &mut Vec<Range<usize>>) -> Result<Tree, LimitExceeded> {
        let label = |node: u32| self.nodes[node as usize].nonterminal;
        let mut builder = TreeBuilder::new(label(self.root).expect("the root is a nonterminal"));
        let (mut position, mut chosen, mut size) = (0, 0, 0);
        let mut agenda = vec![Task::Visit(self.root)];
        while let Some(task) = agenda.pop() {
            let node = match task {
                Task::Close => {
                    builder.close();
                    continue;
                }
                Task::Leaf => {
                    builder.leaf(self.sentence[position]);
                    position += 1;
                    continue;
                }
                Task::Visit(node) => node,
            };
            let mut range = self.range_of(node);
            if range.len() > 1 {
                choices.extend((chosen == choices.len()).then_some(range));
                range = choices[chosen].clone();
                chosen += 1;
            }
            let family = self.families[range.start];
            if let Some(nonterminal) = label(node) {
                if size > 0 {
                    builder.open(nonterminal);
                }
                builder.applying(family.rule);
                agenda.push(Task::Close);
                size += TreeBuilder::NODE_BYTES;
                self.limits.check_memory(size + size_of_val(&choices[..]), "bytes in a tree")?;
            }
            if family.last != NO_NODE {
                agenda.push(Task::Visit(family.last));
            } else if self.ends_in_leaf(&family) {
                agenda.push(Task::Leaf);
            }
            if family.prefix != NO_NODE {
                agenda.push(Task::Visit(family.prefix));
            }
        }
        Ok(builder.finish())
    }

    fn sort_bottom_up(&self) -> Option<Vec<u32>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Closed,
        }
        let mut marks = vec![Mark::New; self.nodes.len()];
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut stack = vec![self.root];
        while let Some(&node) = stack.last() {
            if marks[node as usize] != Mark::New {
                order.extend((marks[node as usize] == Mark::Open).then_some(node));
                marks[node as usize] = Mark::Closed;
                stack.pop();
                continue;
            }
            marks[node as usize] = Mark::Open;
            for child in self.families_of(node).iter().flat_map(Family::children) {
                match marks[child as usize] {
                    Mark::New => stack.push(child),
                    Mark::Open => return None,
                    Mark::Closed => {}
                }
            }
        }
        Some(order)
    }

    /// Gives each node, as its first family, one whose children were given theirs earlier.
    fn put_finite_families_first(&mut self) {
        // A cycle stays within one span, so only children over the parent's span can be on one.
        let span = |node: u32| &self.nodes[node as usize].span;
        let mut missing = vec![0_u8; self.families.len()];
        let mut uses = Vec::new();
        for (index, family) in self.families.iter().enumerate() {
            for child in family.children().filter(|&child| span(child) == span(family.node)) {
                missing[index] += 1;
                uses.push((child, index));
            }
        }
        uses.sort_unstable();
        let mut ready: VecDeque<usize> =
            (0..missing.len()).filter(|&index| missing[index] == 0).collect();
        let mut firsts = vec![None; self.nodes.len()];
        while let Some(index) = ready.pop_front() {
            let node = self.families[index].node;
            if firsts[node as usize].is_some() {
                continue;
            }
            firsts[node as usize] = Some(index);
            let uses = &uses[uses.partition_point(|&(child, _)| child < node)..];
            for &(_, user) in uses.iter().take_while(|&&(child, _)| child == node) {
                missing[user] -= 1;
                ready.extend((missing[user] == 0).then_some(user));
            }
        }
        for (&offset, first) in self.offsets.iter().zip(firsts) {
            self.families.swap(offset as usize, first.expect("every node derives its span"));
        }
    }
}
