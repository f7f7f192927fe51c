//! The shared packed parse forest.
//!
//! It is binarised, as in Scott's "SPPF-style parsing from Earley recognisers" (2008): a node is a
//! nonterminal or the beginning of a rule over a span, and each of its families is one way to split
//! off the last symbol. Trees are counted by sums of products from the leaves up.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use index_vec::{IndexSlice, IndexVec, index_vec};
use num_bigint::BigUint;

use super::leaves::Leaves;
use super::limits::ParseLimits;
use super::postorder::{NodeFilter, Postorder};
use super::preference::{Disambiguator, PackedForest};
use super::tree::{Tree, TreeEntry};
use crate::grammar::{Grammar, Nonterminal, Symbol};
use crate::ids::{RuleId, id};
use crate::run::LimitExceeded;

/// Every parse tree of one input, with common parts shared. Its size is at most cubic in the
/// input's, however many trees there are.
///
/// Two trees differ if they apply different rules, even rules whose classes overlap.
#[derive(Clone, Debug)]
pub struct Forest {
    pub(super) nodes: IndexVec<NodeId, ForestNode>,
    /// Grouped by node.
    families: Vec<Family>,
    offsets: IndexVec<NodeId, u32>,
    pub(super) root: NodeId,
    /// The nodes under the root, children first, unless some node is its own descendant.
    pub(super) bottom_up: Option<Vec<NodeId>>,
    pub(super) leaves: Leaves,
    pub(super) grammar: Arc<Grammar>,
    pub(super) limits: ParseLimits,
}

/// A nonterminal, or else the beginning of a rule, over a span. Every empty span is `0..0`.
#[derive(Clone, Debug)]
pub(super) struct ForestNode {
    pub(super) nonterminal: Option<Nonterminal>,
    pub(super) span: Range<u32>,
    /// Whether the nonterminal is a [list](super::recursion::LeftRecursion::List).
    pub(super) is_list: bool,
    /// Nodes can be on one cycle only if they have the same number here.
    pub(super) cycle: Option<NonZeroU32>,
}

/// One way to derive a node: its last symbol, after a node for all the symbols before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Family {
    pub(super) node: NodeId,
    pub(super) rule: RuleId,
    /// How many symbols come before the last.
    pub(super) dot: u32,
    /// [`NodeId::NONE`] if there are no symbols before.
    pub(super) prefix: NodeId,
    /// [`NodeId::NONE`] for a terminal, and in an empty rule.
    pub(super) last: NodeId,
}

id! {
    /// A node of a forest.
    pub(super) struct NodeId
}

impl NodeId {
    /// The first node stands for none.
    pub(super) const NONE: Self = Self::from_raw_unchecked(0);
}

impl Family {
    pub(super) fn children(&self) -> impl Iterator<Item = NodeId> + use<> {
        [self.prefix, self.last].into_iter().filter(|&child| child != NodeId::NONE)
    }
}

/// A step in unfolding a tree.
enum UnfoldTask {
    Visit(NodeId),
    Leaf(Family),
    Close { rule: RuleId, start: u32, first_entry: u32 },
}

/// A forest, with the family of each node that trees take first.
struct OrderedForest<'f> {
    forest: &'f Forest,
    /// By node, an index among its families. Taking these always gives a finite tree.
    firsts: IndexVec<NodeId, u32>,
}

impl PackedForest for OrderedForest<'_> {
    fn node(&self, node: NodeId) -> ForestNode {
        self.forest.nodes[node].clone()
    }

    fn families(&mut self, node: NodeId, families: &mut Vec<Family>) -> Result<(), LimitExceeded> {
        families.extend(self.forest.families_of(node));
        Ok(())
    }

    fn first_rule(&self, node: NodeId) -> Option<RuleId> {
        self.forest.families_of(node).first().map(|family| family.rule)
    }

    fn chosen(&mut self, family: Family) {
        let families = self.forest.families_of(family.node);
        self.firsts[family.node] = families.partition_point(|f| *f < family) as u32;
    }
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
        nodes: IndexVec<NodeId, ForestNode>,
        mut families: Vec<Family>,
        root: NodeId,
        leaves: Leaves,
        grammar: Arc<Grammar>,
        limits: ParseLimits,
    ) -> Self {
        families.sort_unstable();
        families.dedup();
        let mut offsets = index_vec![0; nodes.len() + 1];
        families.iter().for_each(|family| offsets[family.node + 1] += 1);
        nodes.indices().for_each(|node| offsets[node + 1] += offsets[node]);
        let mut forest =
            Self { nodes, families, offsets, root, bottom_up: None, leaves, grammar, limits };
        forest.bottom_up = forest.sort_bottom_up();
        forest
    }

    /// Whether there is more than one tree.
    pub fn is_ambiguous(&self) -> bool {
        let has_choice = |&node: &NodeId| self.families_of(node).len() > 1;
        self.bottom_up.as_ref().is_none_or(|nodes| nodes.iter().any(has_choice))
    }

    /// The exact number of trees.
    ///
    /// # Errors
    /// If the numbers involved are past the limits.
    pub fn count(&self) -> Result<TreeCount, LimitExceeded> {
        let Some(bottom_up) = &self.bottom_up else { return Ok(TreeCount::Infinite) };
        let mut uses = index_vec![0_u32; self.nodes.len()];
        self.families.iter().flat_map(Family::children).for_each(|child| uses[child] += 1);
        // `None` is one, which most counts are, or a count that is no longer needed.
        let mut counts: IndexVec<NodeId, Option<BigUint>> = index_vec![None; self.nodes.len()];
        let words = |count: &BigUint| count.bits().div_ceil(64);
        let (mut held, mut steps) = (0, 0);
        for &node in bottom_up {
            let mut sum = BigUint::ZERO;
            for family in self.families_of(node) {
                let mut factors = family.children().filter_map(|c| counts[c].as_ref());
                match (factors.next(), factors.next()) {
                    (Some(a), Some(b)) => {
                        steps += words(a).saturating_mul(words(b));
                        self.limits.check_steps(steps, self.leaves.sentence.len())?;
                        sum += a * b;
                    }
                    (Some(a), None) => sum += a,
                    (None, _) => sum += 1_u32,
                }
                for child in family.children() {
                    uses[child] -= 1;
                    let spent = counts[child].take_if(|_| uses[child] == 0);
                    held -= spent.as_ref().map_or(0, words);
                }
            }
            if sum.bits() > 1 {
                held += words(&sum);
                steps += words(&sum);
                self.limits.check_memory(held as usize * 8, "bytes in counts of trees")?;
                self.limits.check_steps(steps, self.leaves.sentence.len())?;
                counts[node] = Some(sum);
            }
        }
        Ok(counts[self.root].take().map_or(1.into(), TreeCount::Finite))
    }

    /// The [first](super#the-first-tree) of the [`trees`](Self::trees).
    ///
    /// # Errors
    /// If the tree is past the limit on memory. Empty rules can make it exponentially large.
    pub fn tree(&self) -> Result<Tree, LimitExceeded> {
        self.first_tree(NodeFilter::Named)
    }

    /// Every tree once, each built only when asked for. If there are infinitely many, this never
    /// ends, and may keep unrolling one cycle. A tree past the limits is an error and the last
    /// item.
    ///
    /// Trees look alike if they differ only in how operators such as `*` matched.
    pub fn trees(&self) -> impl Iterator<Item = Result<Tree, LimitExceeded>> {
        self.enumerate(NodeFilter::Named)
    }

    /// Like [`trees`](Self::trees), with a node for every rule applied, those of operators too.
    pub fn derivations(&self) -> impl Iterator<Item = Result<Tree, LimitExceeded>> {
        self.enumerate(NodeFilter::All)
    }

    pub(super) fn first_tree(&self, nodes: NodeFilter) -> Result<Tree, LimitExceeded> {
        Ok(self.order(nodes)?.1.finish(self.leaves.clone()))
    }

    pub(super) fn families_of(&self, node: NodeId) -> &[Family] {
        &self.families[self.range_of(node)]
    }

    /// Whether the last symbol of `family` is a terminal.
    pub(super) fn ends_in_leaf(&self, family: &Family) -> bool {
        family.last == NodeId::NONE && !self.nodes[family.node].span.is_empty()
    }

    fn range_of(&self, node: NodeId) -> Range<usize> {
        self.offsets[node] as usize..self.offsets[node + 1] as usize
    }

    /// The family that each node takes first, and the first tree.
    fn order(
        &self,
        nodes: NodeFilter,
    ) -> Result<(IndexVec<NodeId, u32>, Postorder<'_>), LimitExceeded> {
        let mut ordered = OrderedForest { forest: self, firsts: index_vec![0; self.nodes.len()] };
        let (mut disambiguator, mut acyclic) = (Disambiguator::default(), Vec::new());
        // Side conditions can leave a node without families, which no tree then has.
        let is_wanted =
            |&node: &NodeId| self.bottom_up.is_none() && !self.range_of(node).is_empty();
        for node in self.nodes.indices().skip(self.root.index()).filter(is_wanted) {
            disambiguator.acyclic_families(&mut ordered, node, &mut acyclic)?;
            acyclic.drain(..).take(1).for_each(|family| ordered.chosen(family));
        }
        let mut tree = Postorder::new(&self.grammar, nodes);
        let leaves = (&self.leaves.sentence[..], 0);
        disambiguator.choose(&mut ordered, &[self.root], leaves, &mut tree, &self.limits)?;
        Ok((ordered.firsts, tree))
    }

    fn enumerate(&self, nodes: NodeFilter) -> impl Iterator<Item = Result<Tree, LimitExceeded>> {
        let (mut state, mut firsts) = (Some(Vec::new()), None);
        std::iter::from_fn(move || {
            let mut choices = state.take()?;
            let firsts = firsts.get_or_insert_with(|| self.order(nodes).map(|(firsts, _)| firsts));
            let tree = match firsts {
                Ok(firsts) => self.unfold(firsts, &mut choices, nodes),
                Err(limit) => Err(*limit),
            };
            // Like an odometer: the last choice that can move on does, and later ones start over.
            if let Some(last) = choices.iter().rposition(|choice| choice.len() > 1) {
                choices.truncate(last + 1);
                choices[last].start += 1;
                state = tree.is_ok().then_some(choices);
            }
            Some(tree)
        })
    }

    /// The tree that takes, at each node with several families, the first of those left in the
    /// next of `choices`, counting from its first. When they run out, new ones are appended.
    fn unfold(
        &self,
        firsts: &IndexSlice<NodeId, [u32]>,
        choices: &mut Vec<Range<usize>>,
        nodes: NodeFilter,
    ) -> Result<Tree, LimitExceeded> {
        let mut tree = Postorder::new(&self.grammar, nodes);
        let (mut position, mut chosen, mut visited) = (0, 0, 0);
        let mut agenda = vec![UnfoldTask::Visit(self.root)];
        while let Some(task) = agenda.pop() {
            let node = match task {
                UnfoldTask::Close { rule, start, first_entry } => {
                    tree.node(rule, start, position, first_entry);
                    continue;
                }
                UnfoldTask::Leaf(Family { rule, dot, .. }) => {
                    if let Symbol::Class(class) =
                        self.grammar.rules()[rule.index()].body[dot as usize]
                    {
                        tree.leaf(position, self.leaves.sentence[position as usize], class);
                    }
                    position += 1;
                    continue;
                }
                UnfoldTask::Visit(node) => node,
            };
            let (families, mut index) = (self.families_of(node), firsts[node] as usize);
            if families.len() > 1 {
                choices.extend((chosen == choices.len()).then_some(0..families.len()));
                index = (index + choices[chosen].start) % families.len();
                chosen += 1;
            }
            let family = families[index];
            if let Some(nonterminal) = self.nodes[node].nonterminal {
                let close = UnfoldTask::Close {
                    rule: family.rule,
                    start: position,
                    first_entry: tree.len(),
                };
                agenda.extend(nodes.include(&self.grammar, nonterminal).then_some(close));
                // Hidden nodes count too, as there can be exponentially many.
                visited += size_of::<TreeEntry>();
                self.limits.check_memory(visited + size_of_val(&choices[..]), "bytes in a tree")?;
            }
            if family.last != NodeId::NONE {
                agenda.push(UnfoldTask::Visit(family.last));
            } else if self.ends_in_leaf(&family) {
                agenda.push(UnfoldTask::Leaf(family));
            }
            if family.prefix != NodeId::NONE {
                agenda.push(UnfoldTask::Visit(family.prefix));
            }
        }
        Ok(tree.finish(self.leaves.clone()))
    }

    /// The nodes under the root, children first, or `None` if there is a cycle among them.
    fn sort_bottom_up(&self) -> Option<Vec<NodeId>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Closed,
        }
        let mut marks = index_vec![Mark::New; self.nodes.len()];
        let mut order = Vec::with_capacity(self.nodes.len());
        let mut stack = vec![self.root];
        while let Some(&node) = stack.last() {
            if marks[node] != Mark::New {
                order.extend((marks[node] == Mark::Open).then_some(node));
                marks[node] = Mark::Closed;
                stack.pop();
                continue;
            }
            marks[node] = Mark::Open;
            for child in self.families_of(node).iter().flat_map(Family::children) {
                match marks[child] {
                    Mark::New => stack.push(child),
                    Mark::Open => return None,
                    Mark::Closed => {}
                }
            }
        }
        Some(order)
    }
}
