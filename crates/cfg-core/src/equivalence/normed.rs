//! Simple grammars side by side, with the norm of each nonterminal.
//!
//! A norm is the length of a shortest word (Korenjak and Hopcroft, 1966). It is exact here, and so
//! a big integer, because the decision procedure compares norms for equality. The nonterminals of
//! all the grammars are numbered together, and are called nodes.

use index_vec::IndexVec;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::alphabet::{least, rank};
use super::witness::{Piece, StraightLineProgram};
use crate::analysis::least_lengths;
use crate::ids::id;
use crate::ranges::{END_MARKER, RangeSet, Terminal};
use crate::simple::{Lead, SimpleGrammar};

id! {
    /// A rule of a [`NormedGrammar`].
    pub(super) struct NormedRuleId
}

/// A rule whose tail derives something.
pub(super) struct NormedRule {
    pub(super) tail: SmallVec<[usize; 3]>,
    /// How much longer the rule's shortest word is than its head's.
    pub(super) excess: BigUint,
}

/// The letters from `low` to `high` all choose the same rule.
#[derive(Clone, Copy)]
pub(super) struct RuleRange {
    pub(super) low: Terminal,
    pub(super) high: Terminal,
    pub(super) rule_id: NormedRuleId,
}

#[derive(Default)]
pub(super) struct NormedNode {
    /// The length of a shortest word, or zero if there is no word.
    pub(super) norm: BigUint,
    /// Sorted and disjoint.
    pub(super) edges: Vec<RuleRange>,
    /// The first letter of the least shortest word, and the rule that reads it.
    pub(super) least: (Terminal, NormedRuleId),
}

/// Nonterminals of one or more grammars, under one numbering.
#[derive(Default)]
pub(super) struct NormedGrammar {
    pub(super) nodes: Vec<NormedNode>,
    pub(super) rules: IndexVec<NormedRuleId, NormedRule>,
    /// The nodes that derive something. Each comes after those in its
    /// [`least_tail`](Self::least_tail).
    pub(super) order: Vec<usize>,
}

impl NormedGrammar {
    /// Adds the nonterminals of `grammar` in order, and returns the number of its start symbol.
    pub(super) fn add(
        &mut self,
        grammar: &SimpleGrammar,
        renumber: impl Fn(&RangeSet) -> RangeSet,
    ) -> usize {
        let base = self.nodes.len();
        let (norms, order) = norms(grammar);
        self.order.extend(order.into_iter().map(|index| base + index));
        for head in grammar.nonterminals() {
            let mut node =
                NormedNode { norm: norms[head.index()].clone(), ..NormedNode::default() };
            for rule in grammar.rules_of(head) {
                let tail = rule.tail.iter().map(|n| &norms[n.index()]);
                if tail.clone().any(|norm| *norm == BigUint::ZERO) {
                    continue;
                }
                let rule_id = self.rules.push(NormedRule {
                    tail: rule.tail.iter().map(|n| base + n.index()).collect(),
                    excess: tail.sum::<BigUint>() + 1u8 - &node.norm,
                });
                match &rule.lead {
                    Lead::End => {
                        node.edges.push(RuleRange { low: END_MARKER, high: END_MARKER, rule_id })
                    }
                    Lead::Class(class) => {
                        node.edges.extend((renumber(class).ranges()).map(|range| RuleRange {
                            low: *range.start(),
                            high: *range.end(),
                            rule_id,
                        }))
                    }
                }
            }
            node.edges.sort_unstable_by_key(|edge| edge.low);
            debug_assert!(node.edges.is_sorted_by(|a, b| a.high < b.low), "the grammar is simple");
            node.least = (node.edges.iter())
                .filter(|edge| self.rules[edge.rule_id].excess == BigUint::ZERO)
                .map(|edge| (least(edge.low, edge.high), edge.rule_id))
                .min_by_key(|&(letter, _)| (rank(letter), letter))
                .unwrap_or_default();
            self.nodes.push(node);
        }
        base
    }

    /// Adds a node that reads only the end marker.
    pub(super) fn add_end(&mut self) -> usize {
        let node = self.nodes.len();
        let rule_id = self.rules.push(NormedRule { tail: SmallVec::new(), excess: BigUint::ZERO });
        let edges = vec![RuleRange { low: END_MARKER, high: END_MARKER, rule_id }];
        self.nodes.push(NormedNode { norm: 1u8.into(), edges, least: (END_MARKER, rule_id) });
        self.order.push(node);
        node
    }

    /// The length of a shortest word of `stack`, if it has a word.
    pub(super) fn norm(&self, stack: &[usize]) -> Option<BigUint> {
        let norms = stack.iter().map(|&node| &self.nodes[node].norm);
        norms.map(|norm| (*norm != BigUint::ZERO).then_some(norm)).sum()
    }

    /// What `node` expects after the first letter of its least shortest word.
    pub(super) fn least_tail(&self, node: usize) -> &[usize] {
        &self.rules[self.nodes[node].least.1].tail
    }

    /// A program whose last lines spell `words`, in which a line stands for a node's least
    /// shortest word. Each letter is what `letter` makes of the node that reads it.
    pub(super) fn spell(
        &self,
        words: &[&[Piece]],
        mut letter: impl FnMut(usize) -> Option<Terminal>,
    ) -> StraightLineProgram {
        let mut is_needed = vec![false; self.nodes.len()];
        for piece in words.iter().copied().flatten() {
            if let Piece::Line(node) = *piece {
                is_needed[node] = true;
            }
        }
        for &node in self.order.iter().rev() {
            if is_needed[node] {
                self.least_tail(node).iter().for_each(|&next| is_needed[next] = true);
            }
        }
        let mut lines = vec![0; self.nodes.len()];
        let mut program = StraightLineProgram::new();
        for &node in self.order.iter().filter(|&&node| is_needed[node]) {
            lines[node] = program.len();
            let tail = self.least_tail(node).iter().map(|&next| Piece::Line(lines[next]));
            program.push(letter(node).map(Piece::Letter).into_iter().chain(tail).collect());
        }
        let renumber = |piece: &Piece| match *piece {
            Piece::Line(node) => Piece::Line(lines[node]),
            letter => letter,
        };
        program.extend(words.iter().map(|word| word.iter().map(renumber).collect()));
        program
    }
}

/// Each nonterminal's norm, and the productive ones by rising norm.
fn norms(grammar: &SimpleGrammar) -> (Vec<BigUint>, Vec<usize>) {
    let with_head = |head| grammar.rules_of(head).iter().map(move |rule| (head, &rule.tail));
    let tails = Vec::from_iter(grammar.nonterminals().flat_map(with_head));
    let rules = tails.iter().map(|&(head, tail)| (head, BigUint::from(1u8), tail.iter().copied()));
    let (mut norms, mut order) = (vec![BigUint::ZERO; grammar.nonterminals().len()], Vec::new());
    for (rule, norm) in least_lengths(norms.len(), rules, |sum, part| sum + part) {
        norms[tails[rule].0.index()] = norm;
        order.push(tails[rule].0.index());
    }
    (norms, order)
}
