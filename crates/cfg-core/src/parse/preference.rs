//! The first tree of a forest: the one that a backtracking top-down parser would find first.
//!
//! Trees are ordered by the rules that they apply, in preorder. A left-recursive
//! [list](super::recursion::LeftRecursion::List) counts as the repetition that it stands for, and
//! so is greedy. A cycle is left by the shortest way.
//!
//! Which of two subtrees is preferred does not depend on where they end, but which ends are
//! possible depends on what follows. So each nonterminal is entered with the set of all its nodes
//! at this position that lead to a whole tree. A backward pass over their families finds the same
//! sets for the children, and a forward pass then always takes the best. Frisch and Cardelli
//! ("Greedy regular expression matching", 2004) do this for regular expressions. Only the families
//! of those nodes are looked at, so the forest need not be built beforehand.

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::forest::{Family, ForestNode, NodeId};
use super::limits::ParseLimits;
use super::postorder::Postorder;
use crate::grammar::Symbol;
use crate::ids::RuleId;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// A packed forest, which may be built as it is looked at.
pub(super) trait PackedForest {
    fn node(&self, node: NodeId) -> ForestNode;

    /// Appends the families of `node` to `families`.
    fn families(&mut self, node: NodeId, families: &mut Vec<Family>) -> Result<(), LimitExceeded>;

    /// The earliest rule among the families of `node`, if that is known without building them.
    fn first_rule(&self, node: NodeId) -> Option<RuleId>;

    /// Is told each family of the first tree.
    fn chosen(&mut self, _: Family) {}
}

/// Scratch space for choosing first trees.
#[derive(Clone, Debug, Default)]
pub(super) struct Disambiguator {
    /// For each open nonterminal, the families on the way to its possible ends, sorted by key.
    steps: Vec<FamilyMove>,
    open: Vec<OpenCall>,
    agenda: Vec<NodeId>,
    families: Vec<Family>,
    /// By node, the last `round` in which it was marked.
    visits: IndexVec<NodeId, u32>,
    round: u32,
    /// For nodes that may be on a cycle, how many steps it takes to leave it.
    ranks: FxHashMap<NodeId, u32>,
    /// The families looked at.
    pub(super) work: u64,
}

/// A family, seen as a move from the node for all that comes before its last symbol.
#[derive(Clone, Copy, Debug)]
struct FamilyMove {
    from: NodeId,
    family: Family,
}

impl FamilyMove {
    /// Orders moves by `from` and then by rule. Those with one key differ only in where they end.
    fn key(&self) -> u64 {
        u64::from(self.from.raw()) << 32 | u64::from(self.family.rule.raw())
    }
}

/// A nonterminal whose children are being chosen.
#[derive(Clone, Copy, Debug)]
struct OpenCall {
    first_step: u32,
    /// The node for what has been chosen of it.
    at: NodeId,
    start: u32,
    first_entry: u32,
}

/// Looking at a family takes about as long as this many of Earley's steps.
const STEPS_PER_FAMILY: u64 = 4;

impl Disambiguator {
    /// Must be called before each new forest.
    pub(super) fn reset(&mut self) {
        self.visits.clear();
        self.ranks.clear();
        (self.round, self.work) = (0, 0);
    }

    /// Writes the first of all trees of `roots`, and returns its root. They are nodes of one
    /// nonterminal that begin at `position` of `sentence`.
    pub(super) fn choose(
        &mut self,
        forest: &mut impl PackedForest,
        roots: &[NodeId],
        (sentence, mut position): (&[Terminal], u32),
        tree: &mut Postorder<'_>,
        limits: &ParseLimits,
    ) -> Result<NodeId, LimitExceeded> {
        self.steps.clear();
        self.open.clear();
        self.agenda.clear();
        self.agenda.extend(roots);
        self.enter(forest, position, tree)?;
        let mut finished_child = None;
        loop {
            let open = *self.open.last().expect("the root is the last to close");
            let steps = &self.steps[open.first_step as usize..];
            let steps = &steps[steps.partition_point(|step| step.from < open.at)..];
            let Some(&best) = steps.first().filter(|step| step.from == open.at) else {
                self.steps.truncate(open.first_step as usize);
                debug_assert_eq!(forest.node(open.at).span.len() as u32, position - open.start);
                self.open.pop();
                if self.open.is_empty() {
                    return Ok(open.at);
                }
                finished_child = Some(open.at);
                continue;
            };
            let is_as_good = |step: &&FamilyMove| step.key() == best.key();
            let mut options = steps.iter().take_while(is_as_good).map(|step| step.family);
            let family = match finished_child.take() {
                Some(child) => options.find(|f| f.last == child).expect("it was a candidate"),
                None if best.family.last == NodeId::NONE || best.family.last == best.from => {
                    best.family
                }
                None => {
                    self.agenda.extend(options.map(|family| family.last));
                    self.enter(forest, position, tree)?;
                    tree.check(limits)?;
                    limits.check_memory(size_of_val(&self.steps[..]), "bytes in a forest")?;
                    limits.check_steps(self.work * STEPS_PER_FAMILY, sentence.len())?;
                    continue;
                }
            };
            let rule = &tree.grammar.rules()[family.rule.index()];
            if let Some(&Symbol::Class(class)) = rule.body.get(family.dot as usize) {
                tree.leaf(position, sentence[position as usize], class);
                position += 1;
            }
            if family.dot as usize + 1 >= rule.body.len()
                && tree.nodes.include(tree.grammar, rule.head)
            {
                tree.node(family.rule, open.start, position, open.first_entry);
            }
            forest.chosen(family);
            self.open.last_mut().expect("it is open").at = family.node;
        }
    }

    /// Opens the nonterminal whose possible nodes are on the agenda.
    fn enter(
        &mut self,
        forest: &mut impl PackedForest,
        start: u32,
        tree: &Postorder<'_>,
    ) -> Result<(), LimitExceeded> {
        let first_step = self.steps.len();
        self.open.push(OpenCall {
            first_step: first_step as u32,
            at: NodeId::NONE,
            start,
            first_entry: tree.len(),
        });
        let ForestNode { nonterminal, is_list, cycle, .. } = forest.node(self.agenda[0]);
        if let (Some(head), false, [_, _, ..]) = (nonterminal, is_list, &self.agenda[..]) {
            if tree.grammar.rules_of(head)[0].begins_with_head() {
                self.drop_dominated(forest, RuleId::new(tree.grammar.rule_numbers(head).start))?;
            }
            if cycle.is_none() {
                self.drop_later_rules(forest);
            }
        }
        self.round += 1;
        self.families.clear();
        self.gather(forest)?;
        // In a list, these are the last rules applied, and say nothing about the first.
        if !is_list {
            let best = self.families.iter().map(|family| family.rule).min();
            self.families.retain(|family| Some(family.rule) == best);
        }
        while let Some(family) = self.families.pop() {
            let goes_on = is_list
                && family.dot == 0
                && family.last != NodeId::NONE
                && forest.node(family.last).nonterminal == nonterminal;
            let from = if goes_on { family.last } else { family.prefix };
            self.steps.push(FamilyMove { from, family });
            if from != NodeId::NONE {
                self.agenda.push(from);
                self.gather(forest)?;
            }
        }
        self.work += (self.steps.len() - first_step) as u64;
        self.steps[first_step..].sort_unstable_by_key(FamilyMove::key);
        Ok(())
    }

    /// Where a nonterminal's first rule begins with itself, a tree that applies that rule comes
    /// before the tree of its own first child. So the longest node on the agenda rules out its
    /// first children, which makes a chain such as `1+2+3+…` take quadratic time and not cubic.
    fn drop_dominated(
        &mut self,
        forest: &mut impl PackedForest,
        first_rule: RuleId,
    ) -> Result<(), LimitExceeded> {
        let mut candidates = std::mem::take(&mut self.agenda);
        let longest = candidates.iter().copied().max_by_key(|&n| forest.node(n).span.end);
        self.agenda.extend(longest);
        self.round += 1;
        self.families.clear();
        self.gather(forest)?;
        while let Some(family) = self.families.pop() {
            if family.rule == first_rule && family.dot == 0 {
                self.visit(family.last);
            } else if family.rule == first_rule {
                self.agenda.push(family.prefix);
                self.gather(forest)?;
            }
        }
        candidates.retain(|&node| Some(node) == longest || self.visit(node));
        self.agenda = candidates;
        Ok(())
    }

    /// Drops the nodes on the agenda that lack the earliest rule of any, before their families are
    /// built. That makes a chain take quadratic time where an operand's rule comes first.
    fn drop_later_rules(&mut self, forest: &impl PackedForest) {
        let rules = Vec::from_iter(self.agenda.iter().map(|&node| forest.first_rule(node)));
        let (best, mut rules) = (rules.iter().flatten().min(), rules.iter());
        self.agenda
            .retain(|_| rules.next().and_then(Option::as_ref).is_none_or(|r| Some(r) == best));
    }

    /// Moves the nodes on the agenda that are new in this round into their families.
    fn gather(&mut self, forest: &mut impl PackedForest) -> Result<(), LimitExceeded> {
        while let Some(node) = self.agenda.pop() {
            if self.visit(node) {
                let mut families = std::mem::take(&mut self.families);
                self.acyclic_families(forest, node, &mut families)?;
                self.families = families;
            }
        }
        Ok(())
    }

    /// Marks `node`, and returns whether it is new in this round.
    #[inline]
    fn visit(&mut self, node: NodeId) -> bool {
        if self.visits.len() <= node.index() {
            self.visits.resize(2 * node.index(), 0);
        }
        std::mem::replace(&mut self.visits[node], self.round) != self.round
    }

    /// Appends the families of `node` that lead out of any cycle that it is on.
    pub(super) fn acyclic_families(
        &mut self,
        forest: &mut impl PackedForest,
        node: NodeId,
        families: &mut Vec<Family>,
    ) -> Result<(), LimitExceeded> {
        if forest.node(node).cycle.is_none() {
            return forest.families(node, families);
        }
        if !self.ranks.contains_key(&node) {
            self.rank(forest, node)?;
        }
        let mut all = Vec::new();
        forest.families(node, &mut all)?;
        let is_lower = |child: NodeId| self.ranks[&child] < self.ranks[&node];
        families.extend(all.into_iter().filter(|f| cyclic_children(forest, f).all(is_lower)));
        Ok(())
    }

    /// Ranks `node` and the nodes that may be on a cycle with it. A rank is one more than the
    /// highest among the [`cyclic_children`] of the best family.
    fn rank(&mut self, forest: &mut impl PackedForest, node: NodeId) -> Result<(), LimitExceeded> {
        let mut members = IndexMap::<NodeId, Vec<Family>, FxBuildHasher>::default();
        let mut agenda = vec![node];
        while let Some(member) = agenda.pop() {
            if !members.contains_key(&member) {
                let mut families = Vec::new();
                forest.families(member, &mut families)?;
                agenda.extend(families.iter().flat_map(|family| cyclic_children(forest, family)));
                members.insert(member, families);
            }
        }
        // Every node derives its span, so each round ranks at least one.
        for rank in 0..members.len() as u32 {
            members.retain(|&member, families| {
                self.work += families.len() as u64;
                let is_lower =
                    |child: NodeId| self.ranks.get(&child).is_some_and(|&its| its < rank);
                let leads_out = families.iter().any(|f| cyclic_children(forest, f).all(is_lower));
                self.ranks.extend(leads_out.then_some((member, rank)));
                !leads_out
            });
        }
        debug_assert!(members.is_empty(), "every node has a finite tree");
        Ok(())
    }
}

/// The children in `family` that may have its node below them. A cycle stays within one span.
fn cyclic_children(forest: &impl PackedForest, family: &Family) -> impl Iterator<Item = NodeId> {
    let parent = forest.node(family.node);
    family.children().filter(move |&child| {
        let child = forest.node(child);
        (child.cycle, &child.span) == (parent.cycle, &parent.span)
    })
}
