//! The teacher of Yokomori's queries. The derivative of a simple language by a prefix is the
//! language of the stack that the prefix leaves.

use cfg_core::{Lead, Nonterminal, RangeSet, SimpleGrammar, SimpleRule, Terminal};
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::protocol::{DerivativeEquivalence, PrefixMembership};
use crate::testers::{Automaton, Stack};
use crate::word::{END, Word};

/// Knows a simple grammar, and answers prefix-membership and derivative-equivalence queries.
pub struct Derivatives {
    automaton: Automaton,
    /// Many prefixes leave the same stacks.
    compared: FxHashMap<[Stack; 2], bool>,
}

impl Derivatives {
    /// A teacher of the language of `target`, with its end marker if it has one.
    ///
    /// # Errors
    /// If a shortest word of the grammar has over a million letters.
    pub fn new(target: &SimpleGrammar) -> Result<Self, Error> {
        Ok(Self { automaton: Automaton::new(target)?, compared: FxHashMap::default() })
    }

    /// The stack after `prefix`, unless no word starts so.
    fn stack(&self, prefix: &[Terminal]) -> Option<Stack> {
        let is_empty = self.automaton.grammar.rules_of(SimpleGrammar::START).is_empty();
        let after = |word| self.automaton.after(&Automaton::start(), word).filter(|_| !is_empty);
        match prefix {
            [word @ .., END] if self.has_end_marker() => {
                self.automaton.is_final(&after(word)?).then(Stack::new)
            }
            _ => after(prefix),
        }
    }

    /// A grammar for one letter followed by the words of `stack`.
    fn grammar_of(&self, stack: &Stack) -> SimpleGrammar {
        let grammar = &self.automaton.grammar;
        let moved = |n: &Nonterminal| Nonterminal::new(n.index() + 1);
        let letter = RangeSet::from_iter(grammar.terminals().all().first());
        let start = vec![SimpleRule {
            lead: Lead::Class(letter),
            tail: stack.iter().rev().map(moved).collect(),
        }];
        let copy = |rule: &SimpleRule| SimpleRule {
            lead: rule.lead.clone(),
            tail: rule.tail.iter().map(moved).collect(),
        };
        let others =
            grammar.nonterminals().map(|head| grammar.rules_of(head).iter().map(copy).collect());
        SimpleGrammar::new(grammar.terminals().clone(), [start].into_iter().chain(others).collect())
            .expect("a stack has the marker's nonterminal at the bottom")
    }
}

impl PrefixMembership for Derivatives {
    fn completion(&mut self, prefix: &[Terminal]) -> Result<Option<Word>, Error> {
        Ok(self.stack(prefix).map(|stack| {
            let marker = (self.has_end_marker() && !stack.is_empty()).then_some(END);
            self.automaton.completion(&stack).into_iter().chain(marker).collect()
        }))
    }

    fn has_end_marker(&self) -> bool {
        self.automaton.grammar.has_end_marker()
    }
}

impl DerivativeEquivalence for Derivatives {
    fn are_equivalent(&mut self, first: &[Terminal], second: &[Terminal]) -> Result<bool, Error> {
        let stacks = match [first, second].map(|prefix| self.stack(prefix)) {
            [Some(a), Some(b)] if a != b && !a.is_empty() && !b.is_empty() => [a, b],
            [a, b] => return Ok(a == b),
        };
        if let Some(&known) = self.compared.get(&stacks) {
            return Ok(known);
        }
        let answer =
            self.grammar_of(&stacks[0]).difference(&self.grammar_of(&stacks[1]))?.is_none();
        self.compared.insert(stacks, answer);
        Ok(answer)
    }
}
