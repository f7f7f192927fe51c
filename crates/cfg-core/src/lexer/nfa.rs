//! A lexer's rules as a recursive transition network (Woods, 1970): an NFA that can call fragments.
//!
//! A call that ends a rule is a jump, and direct left recursion is a loop, so a regular spelling
//! needs only a bounded stack. Forks list their branches in order of preference, which is what
//! gives non-greedy loops their meaning.

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::builder::{LexerBuilder, LexerError};
use super::rules::{Pattern, literal_class};
use crate::grammar::{Grammar, Nonterminal, Operator, Rule, Symbol};
use crate::network::{NetworkBuilder, StateId};
use crate::partition::Partition;
use crate::ranges::RangeSet;

#[derive(Clone, Debug)]
pub(super) enum NfaNode {
    /// Reads a character of [`Nfa::classes`]`[class]`.
    Read {
        class: usize,
        next: StateId,
    },
    /// Reads the end of the input.
    End {
        next: StateId,
    },
    Fork {
        branches: Vec<StateId>,
        is_non_greedy: bool,
    },
    Call {
        entry: StateId,
        next: StateId,
    },
    /// The [final](StateId::FINAL) state. It ends a fragment or, with an empty stack, the token.
    Return,
}

#[derive(Debug)]
pub(super) struct Nfa {
    nodes: IndexVec<StateId, NfaNode>,
    pub(super) classes: IndexSet<RangeSet, FxBuildHasher>,
    pub(super) partition: Partition,
    /// By rule.
    pub(super) entries: Vec<StateId>,
}

impl std::ops::Index<StateId> for Nfa {
    type Output = NfaNode;

    fn index(&self, node: StateId) -> &NfaNode {
        &self.nodes[node]
    }
}

impl Nfa {
    pub(super) fn new(lexer: &LexerBuilder, fragments: &Grammar) -> Result<Self, LexerError> {
        check_left_recursion(fragments)?;
        let mut compiler = NfaCompiler {
            lexer,
            fragments,
            network: NetworkBuilder::new(NfaNode::Return),
            classes: fragments.classes().cloned().collect(),
        };
        let entries = lexer.rules.iter().map(|rule| compiler.pattern(&rule.pattern)).collect();
        while let Some((fragment, entry)) = compiler.network.next_unit() {
            compiler.network.states[entry] = compiler.fragment(fragment);
        }
        let NfaCompiler { network, classes, .. } = compiler;
        Ok(Self { nodes: network.states, partition: Partition::new(&classes), classes, entries })
    }
}

/// A nonterminal as it is used. An operator that is used both ways is compiled twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FragmentUse {
    nonterminal: Nonterminal,
    is_non_greedy: bool,
}

struct NfaCompiler<'a> {
    lexer: &'a LexerBuilder,
    fragments: &'a Grammar,
    network: NetworkBuilder<FragmentUse, NfaNode>,
    /// Those of `fragments` come first, under their own numbers.
    classes: IndexSet<RangeSet, FxBuildHasher>,
}

impl NfaCompiler<'_> {
    fn pattern(&mut self, pattern: &Pattern) -> StateId {
        match *pattern {
            Pattern::Fragment(nonterminal) => {
                self.network.entry(FragmentUse { nonterminal, is_non_greedy: false })
            }
            Pattern::Literal(ref text) => text.chars().rfold(StateId::FINAL, |next, c| {
                let class = self.classes.insert_full(literal_class(c, self.lexer.is_caseless)).0;
                self.network.add(NfaNode::Read { class, next })
            }),
        }
    }

    fn fragment(&mut self, fragment: FragmentUse) -> NfaNode {
        let FragmentUse { nonterminal, is_non_greedy } = fragment;
        if self.lexer.only_at_end.contains(&nonterminal) {
            return NfaNode::End { next: StateId::FINAL };
        }
        let (loops, mut bases): (Vec<&Rule>, Vec<&Rule>) =
            self.fragments.rules_of(nonterminal).iter().partition(|rule| rule.begins_with_head());
        let mut next = StateId::FINAL;
        if !loops.is_empty() {
            next = self.network.reserve();
            let branches = loops.iter().map(|rule| self.body(fragment, &rule.body[1..], next));
            let branches = branches.chain([StateId::FINAL]).collect();
            self.network.states[next] = NfaNode::Fork { branches, is_non_greedy: false };
        }
        if is_non_greedy {
            bases.sort_by_key(|rule| !rule.body.is_empty());
        }
        let branches = bases.iter().map(|rule| self.body(fragment, &rule.body, next)).collect();
        // The first turn of `x+?` is no choice. Only the rest of it is non-greedy.
        let is_plus = self.fragments.operator(nonterminal) == Some(Operator::Plus);
        NfaNode::Fork { branches, is_non_greedy: is_non_greedy && !is_plus }
    }

    fn body(&mut self, owner: FragmentUse, body: &[Symbol], next: StateId) -> StateId {
        let operator = |nonterminal| self.fragments.operator(nonterminal);
        let is_marked = self.lexer.non_greedy.contains(&owner.nonterminal);
        // A repetition's rules end in the rest of that same repetition.
        let repeats = owner.is_non_greedy
            && matches!(operator(owner.nonterminal), Some(Operator::Star | Operator::Plus));
        body.iter().enumerate().rfold(next, |next, (index, &symbol)| match symbol {
            Symbol::Class(class) => self.network.add(NfaNode::Read { class: class.index(), next }),
            Symbol::Nonterminal(nonterminal) => {
                let is_non_greedy = (is_marked || (repeats && index + 1 == body.len()))
                    && self.fragments.operator(nonterminal).is_some_and(|o| o != Operator::Group);
                let entry = self.network.entry(FragmentUse { nonterminal, is_non_greedy });
                if next == StateId::FINAL {
                    entry
                } else {
                    self.network.add(NfaNode::Call { entry, next })
                }
            }
        })
    }
}

/// Refuses a cycle of calls that reads nothing and yet grows the stack.
fn check_left_recursion(fragments: &Grammar) -> Result<(), LexerError> {
    let nullable = fragments.nullable();
    // For each nonterminal, those that it can enter before reading, and whether it pushes then.
    let mut corners: Vec<Vec<(Nonterminal, bool)>> = vec![Vec::new(); nullable.len()];
    for head in fragments.nonterminals() {
        let rules = fragments.rules_of(head);
        let loops = rules.iter().any(Rule::begins_with_head);
        for rule in rules.iter().filter(|rule| !rule.begins_with_head() || nullable[head.index()]) {
            for (index, symbol) in rule.body.iter().enumerate().skip(rule.begins_with_head().into())
            {
                let Some(corner) = symbol.as_nonterminal() else { break };
                corners[head.index()].push((corner, loops || index + 1 < rule.body.len()));
                if !nullable[corner.index()] {
                    break;
                }
            }
        }
    }
    let component = fragments.component_numbers(|n| corners[n.index()].iter().map(|c| c.0));
    let grows = |n: &Nonterminal| {
        let mut pushed = corners[n.index()].iter().filter(|(_, pushes)| *pushes);
        pushed.any(|(corner, _)| component[corner.index()] == component[n.index()])
    };
    match fragments.nonterminals().find(grows) {
        Some(recursive) => Err(LexerError::LeftRecursion(fragments.name(recursive).to_owned())),
        None => Ok(()),
    }
}
