//! Checking conditions in one pass over a tree, from left to right.
//!
//! Each condition looks only at a node's ancestors and at what ends before it. So the same checker
//! can judge a finished tree, and tell a sampler what the next node must be.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::tree::Tree;
use crate::conditions::Condition;
use crate::grammar::{Grammar, Nonterminal};

/// A node that breaks a condition, by the positions of its leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation {
    pub(crate) leaves: Range<usize>,
    /// The node that it should have repeated.
    pub(crate) source: Option<Range<usize>>,
}

/// Which nodes a node must take its text from. They are given by the positions of their leaves.
#[derive(Debug)]
pub(crate) enum RequiredText<'l> {
    Free,
    OneOf(&'l [Range<usize>]),
}

/// What the conditions need to know of the nodes so far.
#[derive(Debug)]
pub(crate) struct ConditionChecker<'g> {
    grammar: &'g Grammar,
    conditions: &'g [Condition],
    open: Vec<CheckedNode>,
    /// The number of nodes opened so far, which tells scopes apart.
    opened: usize,
    /// By condition, the open nodes that matter to it.
    ancestors: Vec<Vec<Ancestor>>,
    /// By condition: for `Same`, the `first`s in the open rules, and for `Declared`, the
    /// declarations.
    sources: Vec<Vec<Range<usize>>>,
    /// The texts of items and declarations, each with its condition and scope.
    texts: IndexSet<(usize, usize, Vec<u32>), FxBuildHasher>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ancestor {
    /// A scope of a `Distinct`, by the number of nodes opened up to it.
    Scope(usize),
    /// A node that a `Within` allows its subject under.
    Allowed,
    Forbidden,
}

#[derive(Debug)]
struct CheckedNode {
    nonterminal: Nonterminal,
    start: usize,
    /// How many texts had been recorded when it was opened.
    texts: usize,
    /// How many sources each condition had when it was opened, and when its rule was.
    sources: smallvec::SmallVec<[(usize, usize); 4]>,
}

impl<'g> ConditionChecker<'g> {
    pub(crate) fn new(grammar: &'g Grammar, conditions: &'g [Condition]) -> Self {
        Self {
            grammar,
            conditions,
            open: Vec::new(),
            opened: 0,
            ancestors: vec![Vec::new(); conditions.len()],
            sources: vec![Vec::new(); conditions.len()],
            texts: IndexSet::default(),
        }
    }

    /// Checks a whole tree, with or without the nodes of operators.
    pub(crate) fn check(mut self, tree: &Tree) -> Result<(), Violation> {
        let mut ends: Vec<(usize, usize)> = Vec::new();
        for node in tree.nodes() {
            if let Some(nonterminal) = node.nonterminal() {
                self.open(nonterminal, node.positions().start)?;
                ends.push((node.after(), node.positions().end));
            }
            while let Some((_, end)) = ends.pop_if(|&mut (after, _)| after == node.index() + 1) {
                self.close(end, |leaves| tree.letters(leaves))?;
                self.pop();
            }
        }
        debug_assert!(self.open.is_empty() && self.ancestors.iter().all(Vec::is_empty));
        Ok(())
    }

    /// Opens a node after `start` leaves. It is open even if it stands where it must not.
    pub(crate) fn open(&mut self, nonterminal: Nonterminal, start: usize) -> Result<(), Violation> {
        let rule = self.open.last().filter(|_| self.grammar.operator(nonterminal).is_some());
        let sources = (self.sources.iter().map(Vec::len).enumerate())
            .map(|(index, own)| (own, rule.map_or(own, |rule| rule.sources[index].1)))
            .collect();
        self.open.push(CheckedNode { nonterminal, start, texts: self.texts.len(), sources });
        self.opened += 1;

        let mut result = Ok(());
        for (index, condition) in self.conditions.iter().enumerate() {
            let ancestors = &mut self.ancestors[index];
            if matches!(condition, Condition::Within { subject, .. } if *subject == nonterminal)
                && ancestors.last() != Some(&Ancestor::Allowed)
            {
                result = Err(Violation { leaves: start..start, source: None });
            }
            ancestors.extend(as_ancestor(condition, nonterminal, self.opened));
        }
        result
    }

    /// What the text of the node just opened must be.
    pub(crate) fn required_text(&self) -> RequiredText<'_> {
        let Some(node) = self.open.last() else { return RequiredText::Free };
        for (index, condition) in self.conditions.iter().enumerate() {
            match condition {
                _ if condition.subject() != node.nonterminal => {}
                Condition::Same { .. } if let Some(first) = self.first(index) => {
                    return RequiredText::OneOf(std::slice::from_ref(first));
                }
                Condition::Declared { .. } => return RequiredText::OneOf(&self.sources[index]),
                _ => {}
            }
        }
        RequiredText::Free
    }

    /// Whether the condition with this index has met a declaration.
    pub(crate) fn has_declaration(&self, index: usize) -> bool {
        !self.sources[index].is_empty()
    }

    /// Judges and records the innermost open node, which ends after `end` leaves. It stays open
    /// until it is [popped](Self::pop) or [abandoned](Self::abandon).
    pub(crate) fn close(
        &mut self,
        end: usize,
        text: impl Fn(Range<usize>) -> Vec<u32>,
    ) -> Result<(), Violation> {
        let node = self.open.last().expect("a node is open");
        let (nonterminal, span) = (node.nonterminal, node.start..end);
        for (index, condition) in self.conditions.iter().enumerate() {
            let entry = |scope| (index, scope, text(span.clone()));
            let (mut holds, mut source) = (true, None);
            match *condition {
                Condition::Same { first, second } => {
                    if second == nonterminal {
                        source = self.first(index).cloned();
                        holds =
                            source.clone().is_none_or(|first| text(first) == text(span.clone()));
                    }
                    if self.grammar.operator(nonterminal).is_none() {
                        self.sources[index].truncate(node.sources[index].0);
                    }
                    self.sources[index].extend((first == nonterminal).then(|| span.clone()));
                }
                Condition::Distinct { item, scope } if item == nonterminal => {
                    let above = self.ancestors[index].iter().rev().nth(usize::from(scope == item));
                    holds = above.is_none_or(|&above| {
                        let Ancestor::Scope(scope) = above else { return true };
                        let (.., mut key) = entry(scope);
                        // To most programs `a`, `'a'` and `"a"` are one key.
                        if self.grammar.terminals().lexer().is_some() {
                            key.retain(|&letter| {
                                !matches!(char::from_u32(letter), Some('"' | '\''))
                            });
                        }
                        self.texts.insert((index, scope, key))
                    });
                }
                Condition::Declared { usage, declaration } => {
                    if usage == nonterminal {
                        // A declaration inside the usage does not end before it.
                        holds = self.texts.get_index_of(&entry(0)).is_some_and(|i| i < node.texts);
                    }
                    if declaration == nonterminal && self.texts.insert(entry(0)) {
                        self.sources[index].push(span.clone());
                    }
                }
                Condition::Distinct { .. } | Condition::Within { .. } => {}
            }
            if !holds {
                return Err(Violation { leaves: span, source });
            }
        }
        Ok(())
    }

    /// Leaves the innermost open node.
    pub(crate) fn pop(&mut self) {
        let node = self.open.pop().expect("a node is open");
        for (condition, ancestors) in self.conditions.iter().zip(&mut self.ancestors) {
            if as_ancestor(condition, node.nonterminal, 0).is_some() {
                ancestors.pop();
            }
        }
    }

    /// Forgets the innermost open node and all below it.
    pub(crate) fn abandon(&mut self) {
        let node = self.open.last().expect("a node is open");
        self.texts.truncate(node.texts);
        for (sources, &(length, _)) in self.sources.iter_mut().zip(&node.sources) {
            sources.truncate(length);
        }
        self.pop();
    }

    /// The nearest `first` before the innermost open node, in the rule that holds it.
    fn first(&self, index: usize) -> Option<&Range<usize>> {
        let [.., parent, node] = &self.open[..] else { return None };
        self.sources[index][parent.sources[index].1..node.sources[index].0].last()
    }
}

/// What `condition` notes of an ancestor, if it heeds that nonterminal.
fn as_ancestor(condition: &Condition, nonterminal: Nonterminal, number: usize) -> Option<Ancestor> {
    match condition {
        Condition::Distinct { scope, .. } if *scope == nonterminal => Some(Ancestor::Scope(number)),
        Condition::Within { allowed, .. } if allowed.contains(&nonterminal) => {
            Some(Ancestor::Allowed)
        }
        Condition::Within { forbidden, .. } if forbidden.contains(&nonterminal) => {
            Some(Ancestor::Forbidden)
        }
        _ => None,
    }
}
