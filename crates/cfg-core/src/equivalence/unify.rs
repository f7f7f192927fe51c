//! The decision procedure for simple grammars.
//!
//! Two stacks with one language have one norm, and one least shortest word (Korenjak and
//! Hopcroft). Read that word on both. At each position the two nonterminals on top must offer the
//! same letters at the same excess; if they do, they are united, and the stacks after each other
//! letter become a new goal. Only a union makes goals, so there are few.
//!
//! Every goal is a pair of stacks that one real word reaches, so a failure is a witness. Goals are
//! taken by rising excess, so the first failure is a shortest witness.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::alphabet::{least, rank};
use super::normed::{NormedGrammar, NormedRuleId, RuleRange};
use super::recompress::first_mismatch;
use super::witness::{Piece, Side, StraightLineProgram};
use crate::ids::id;
use crate::ranges::{END_MARKER, Terminal};

/// After this many steps without a union, a walk compares the rest in compressed form. Only
/// exponentially long words get that far, and for short ones compressing costs more than it saves.
const MAX_UNCOMPRESSED_STEPS: usize = 1 << 15;

id! {
    /// A stack of nodes or a path of pieces, by its top cell.
    struct ListId
}

/// The empty list.
const NIL: ListId = ListId::from_raw_unchecked(0);

/// Lists that share their ends. A [`Piece::Line`] stands for a node or its least shortest word.
#[derive(Clone, Copy)]
struct ListCell {
    piece: Piece,
    below: ListId,
    depth: usize,
}

/// Two stacks, and the word that leads to them.
#[derive(Clone, Copy)]
struct StackPair {
    stacks: [ListId; 2],
    path: ListId,
}

/// The stacks that arise at `place` when a rule replaces each top. A side that cannot read `letter`
/// has no rule.
#[derive(Clone, Copy)]
struct Goal {
    place: StackPair,
    letter: Terminal,
    rules: [Option<NormedRuleId>; 2],
}

/// A word, in which a line is a node's least shortest word, and the side that derives it.
type Failure = (Side, Vec<Piece>);

/// Compares stacks of one [`NormedGrammar`], and remembers what it has proved.
pub(super) struct Unifier<'a> {
    normed: &'a NormedGrammar,
    /// Nodes that have been on top at the same time.
    united: UnionFind<usize>,
    /// Those of [`united`](Self::united) that also had one norm, so that their words can be skipped
    /// together.
    same_norm: UnionFind<usize>,
    cells: IndexVec<ListId, ListCell>,
    /// How many cells the goals may refer to. Later ones are dropped after each walk.
    kept: usize,
    goals: Vec<Goal>,
    /// Goals, by how far the shortest word through them exceeds the norm of the first stacks.
    queue: BinaryHeap<Reverse<(BigUint, usize)>>,
}

impl<'a> Unifier<'a> {
    pub(super) fn new(normed: &'a NormedGrammar) -> Self {
        Self {
            normed,
            united: UnionFind::new(normed.nodes.len()),
            same_norm: UnionFind::new(normed.nodes.len()),
            cells: index_vec![ListCell { piece: Piece::Line(0), below: NIL, depth: 0 }],
            kept: 1,
            goals: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// A shortest word that only one stack derives. The unifier is of no use once it finds one.
    pub(super) fn difference(
        &mut self,
        stacks: [&[usize]; 2],
    ) -> Option<(Side, StraightLineProgram)> {
        let (side, mut word) = self.unify(stacks).err()?;
        word.retain(|&piece| piece != Piece::Letter(END_MARKER));
        let letter =
            |node: usize| Some(self.normed.nodes[node].least.0).filter(|&t| t != END_MARKER);
        Some((side, self.normed.spell(&[&word], letter)))
    }

    fn unify(&mut self, stacks: [&[usize]; 2]) -> Result<(), Failure> {
        let norms = stacks.map(|stack| self.normed.norm(stack));
        let place = StackPair { stacks: stacks.map(|stack| self.push_all(stack, NIL)), path: NIL };
        match shorter(norms[0].as_ref(), norms[1].as_ref()) {
            Some(side) => return Err(self.failure(side, place)),
            None if norms[0].is_none() => return Ok(()),
            None => self.walk(place, [0, 0], &BigUint::ZERO)?,
        }
        while let Some(Reverse((excess, goal))) = self.queue.pop() {
            debug_assert!(self.kept <= self.cells.len(), "no goal has lost its stacks");
            self.cells.truncate(self.kept);
            let goal = self.goals[goal];
            let stop_depths = goal.place.stacks.map(|stack| self.cells[stack].depth - 1);
            let place = self.enter(goal)?;
            self.walk(place, stop_depths, &excess)?;
        }
        Ok(())
    }

    /// Applies the rules of `goal`, which fails if they lead to different norms.
    fn enter(&mut self, goal: Goal) -> Result<StackPair, Failure> {
        let normed = self.normed;
        let rules = goal.rules.map(|rule_id| rule_id.map(|rule_id| &normed.rules[rule_id]));
        let stacks = [0, 1].map(|i| {
            let below = self.cells[goal.place.stacks[i]].below;
            self.push_all(rules[i].map_or(&[], |rule| &rule.tail), below)
        });
        let place =
            StackPair { stacks, path: self.push(Piece::Letter(goal.letter), goal.place.path) };
        match shorter(rules[0].map(|rule| &rule.excess), rules[1].map(|rule| &rule.excess)) {
            Some(side) => Err(self.failure(side, place)),
            None => Ok(place),
        }
    }

    /// Reads the least shortest word on both stacks, and unites the tops that meet. Once each stack
    /// has been down to its entry of `stop_depths`, the rest is what an earlier walk has read.
    fn walk(
        &mut self,
        mut at: StackPair,
        stop_depths: [usize; 2],
        excess: &BigUint,
    ) -> Result<(), Failure> {
        let mut is_done = [false; 2];
        let mut steps = 0;
        loop {
            for i in 0..2 {
                is_done[i] |= self.cells[at.stacks[i]].depth <= stop_depths[i];
            }
            if is_done == [true; 2] {
                return Ok(());
            }
            if steps > MAX_UNCOMPRESSED_STEPS {
                let Some(distance) = self.next_mismatch(at) else { return Ok(()) };
                at = self.skip_ahead(at, distance, stop_depths, &mut is_done);
                steps = 0;
                continue;
            }
            let [a, b] = at.stacks.map(|stack| self.top(stack));
            if self.normed.nodes[a].norm == self.normed.nodes[b].norm && !self.same_norm.union(a, b)
            {
                let stacks = at.stacks.map(|stack| self.cells[stack].below);
                at = StackPair { stacks, path: self.push(Piece::Line(a), at.path) };
            } else {
                if self.united.union(a, b) {
                    self.branch(at, excess)?;
                    steps = 0;
                }
                let path = self.push(Piece::Letter(self.normed.nodes[a].least.0), at.path);
                at = StackPair { stacks: at.stacks.map(|stack| self.step(stack)), path };
            }
            steps += 1;
        }
    }

    /// Queues a goal for each pair of rules that one letter chooses at `place`.
    fn branch(&mut self, place: StackPair, excess: &BigUint) -> Result<(), Failure> {
        let normed = self.normed;
        let nodes = place.stacks.map(|stack| &normed.nodes[self.top(stack)]);
        let mut pairs = overlay(nodes.map(|node| &node.edges[..]));
        pairs.sort_unstable_by_key(|&(rules, letter)| (rules, rank(letter)));
        pairs.dedup_by_key(|&mut (rules, _)| rules);
        for (rules, letter) in pairs {
            let goal = Goal { place, letter, rules };
            let excesses =
                rules.map(|rule_id| rule_id.map(|rule_id| &normed.rules[rule_id].excess));
            let Some(lower) = excesses.into_iter().flatten().min() else { continue };
            if *lower == BigUint::ZERO && excesses[0] != excesses[1] {
                // The least words may part here, so the walk must not go on.
                self.enter(goal)?;
            }
            if rules != nodes.map(|node| Some(node.least.1)) {
                self.queue.push(Reverse((excess + lower, self.goals.len())));
                self.goals.push(goal);
                self.kept = self.cells.len();
            }
        }
        Ok(())
    }

    /// How far it is from `place` to the next tops that are not united.
    fn next_mismatch(&mut self, place: StackPair) -> Option<BigUint> {
        let [first, second] = place.stacks.map(|stack| self.pieces(stack));
        let label = |node| Some(self.united.find_mut(node) as Terminal);
        first_mismatch(&self.normed.spell(&[&first, &second], label))
    }

    /// Reads `distance` letters of the least shortest word, whole nodes at a time.
    fn skip_ahead(
        &mut self,
        mut at: StackPair,
        distance: BigUint,
        stop_depths: [usize; 2],
        is_done: &mut [bool; 2],
    ) -> StackPair {
        for i in 0..2 {
            let mut left = distance.clone();
            while left != BigUint::ZERO {
                let top = self.top(at.stacks[i]);
                let node = &self.normed.nodes[top];
                let piece = if node.norm <= left {
                    left -= &node.norm;
                    at.stacks[i] = self.cells[at.stacks[i]].below;
                    Piece::Line(top)
                } else {
                    left -= 1u8;
                    at.stacks[i] = self.step(at.stacks[i]);
                    Piece::Letter(node.least.0)
                };
                is_done[i] |= self.cells[at.stacks[i]].depth <= stop_depths[i];
                if i == 0 {
                    at.path = self.push(piece, at.path);
                }
            }
        }
        at
    }

    /// The path to `place`, and then the least shortest word of one stack.
    fn failure(&self, side: Side, place: StackPair) -> Failure {
        let mut word = self.pieces(place.path);
        word.reverse();
        word.extend(self.pieces(place.stacks[side as usize]));
        (side, word)
    }

    /// The stack after the first letter of its least shortest word.
    fn step(&mut self, stack: ListId) -> ListId {
        self.push_all(self.normed.least_tail(self.top(stack)), self.cells[stack].below)
    }

    fn top(&self, stack: ListId) -> usize {
        match self.cells[stack].piece {
            Piece::Line(node) => node,
            Piece::Letter(_) => unreachable!("only paths hold letters"),
        }
    }

    fn push(&mut self, piece: Piece, below: ListId) -> ListId {
        self.cells.push(ListCell { piece, below, depth: self.cells[below].depth + 1 })
    }

    fn push_all(&mut self, nodes: &[usize], below: ListId) -> ListId {
        nodes.iter().rev().fold(below, |below, &node| self.push(Piece::Line(node), below))
    }

    /// From the top down.
    fn pieces(&self, list: ListId) -> Vec<Piece> {
        let lists = std::iter::successors(Some(list), |&list| Some(self.cells[list].below));
        lists.take_while(|&list| list != NIL).map(|list| self.cells[list].piece).collect()
    }
}

/// The side with the smaller length, where `None` is infinite.
fn shorter(first: Option<&BigUint>, second: Option<&BigUint>) -> Option<Side> {
    match (first.is_none(), first).cmp(&(second.is_none(), second)) {
        Ordering::Less => Some(Side::First),
        Ordering::Equal => None,
        Ordering::Greater => Some(Side::Second),
    }
}

/// For each range of letters on which neither side changes its rule: the rules, and a letter.
fn overlay(mut edges: [&[RuleRange]; 2]) -> Vec<([Option<NormedRuleId>; 2], Terminal)> {
    let mut pairs = Vec::new();
    let mut from = 0;
    while let Some(low) = edges.iter().filter_map(|e| e.first()).map(|e| e.low.max(from)).min() {
        let heads = edges.map(<[RuleRange]>::first);
        let end = |edge: &RuleRange| if edge.low <= low { edge.high } else { edge.low - 1 };
        let high = heads.into_iter().flatten().map(end).fold(END_MARKER, Terminal::min);
        let rules = heads.map(|head| head.filter(|edge| edge.low <= low).map(|edge| edge.rule_id));
        pairs.push((rules, least(low, high)));
        edges = edges.map(|e| &e[usize::from(e.first().is_some_and(|edge| edge.high == high))..]);
        from = high.saturating_add(1);
    }
    pairs
}
