//! Enumeration by length, with polynomial delay and without remembering earlier words.
//!
//! For each length, a depth-first search extends a prefix. Beside it runs a chart like Earley's,
//! whose goals also fix where they end. A goal is set only if its nonterminal has a word of that
//! length, so the search never meets a dead end.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::grammar::{Grammar, Nonterminal, Symbol};
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;

/// The longest word that is enumerated. Each takes time cubic in its length at worst.
const MAX_LENGTH: u64 = 1_000;

/// The iterator of [`Grammar::words`].
#[derive(Clone, Debug)]
pub struct Words {
    /// In Chomsky form.
    grammar: Grammar,
    max_length: usize,
    /// For each length up to the current one, the nonterminals that have a word so long.
    lengths: Vec<FixedBitSet>,
    /// One for each position of the current prefix.
    columns: Vec<Column>,
}

/// A nonterminal, and the position at which its word must end.
type Subgoal = (Nonterminal, usize);

/// What follows a goal: a sibling to derive, or else the end of the parent.
#[derive(Clone, Copy, Debug)]
struct Continuation {
    sibling: Option<Nonterminal>,
    /// The column of the parent goal, and its number there.
    parent: (usize, usize),
}

type Subgoals = IndexMap<Subgoal, Vec<Continuation>, FxBuildHasher>;

/// One position of the prefix, and the terminal that is being tried there.
#[derive(Clone, Debug)]
struct Column {
    /// The goals that begin here.
    goals: Subgoals,
    /// The terminals that can stand here.
    choices: RangeSet,
    tried: u64,
    chosen: Terminal,
}

impl Grammar {
    /// Each word of at most `max_length` terminals once: shorter ones first, then in the order
    /// of the terminals' numbers. It is lazy, so wide classes cost only what is taken.
    ///
    /// ```
    /// let grammar: cfg_core::Grammar = "s ::= s s | '(' s? ')'".parse()?;
    /// let words: Vec<_> = grammar.words(4)?.map(|w| grammar.terminals().join(&w)).collect();
    /// assert_eq!(words, ["()", "(())", "()()"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it would reach words of more than 1,000 terminals, or [`Self::to_chomsky`] fails.
    pub fn words(&self, max_length: usize) -> Result<Words, LimitExceeded> {
        let max_length = self.longest().unwrap_or(u64::MAX).min(max_length as u64);
        if max_length > MAX_LENGTH {
            return Err(LimitExceeded {
                what: "terminals in an enumerated word",
                limit: MAX_LENGTH,
            });
        }
        let (grammar, max_length) = (self.to_chomsky()?, max_length as usize);
        Ok(Words { grammar, max_length, lengths: Vec::new(), columns: Vec::new() })
    }
}

impl Iterator for Words {
    type Item = Vec<Terminal>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Some(column) = self.columns.last_mut() else {
                let (start, length) = (self.grammar.start(), self.lengths.len());
                if length > self.max_length {
                    return None;
                }
                self.lengths.push(self.having_length(length));
                match (self.lengths[length].contains(start.index()), length) {
                    (true, 0) => return Some(Vec::new()),
                    (true, _) => self.predict(Subgoals::from_iter([((start, length), Vec::new())])),
                    (false, _) => {}
                }
                continue;
            };
            let Some(terminal) = column.choices.nth(column.tried) else {
                self.columns.pop();
                continue;
            };
            (column.chosen, column.tried) = (terminal, column.tried + 1);
            if self.columns.len() + 1 == self.lengths.len() {
                return Some(self.columns.iter().map(|column| column.chosen).collect());
            }
            self.predict(self.advance(terminal));
        }
    }
}

impl Words {
    fn having_length(&self, length: usize) -> FixedBitSet {
        let rules = self.grammar.rules().iter().filter(|rule| match rule.body[..] {
            [Symbol::Nonterminal(left), Symbol::Nonterminal(right)] => {
                self.splits(left, right, length).next().is_some()
            }
            _ => rule.body.len() == length,
        });
        rules.map(|rule| rule.head.index()).collect()
    }

    /// The lengths of `left` with which `left right` has a word of `length`.
    fn splits(
        &self,
        left: Nonterminal,
        right: Nonterminal,
        length: usize,
    ) -> impl Iterator<Item = usize> {
        (1..length).filter(move |&split| {
            self.lengths[split].contains(left.index())
                && self.lengths[length - split].contains(right.index())
        })
    }

    /// Opens the next column, with `goals` and all that they begin with.
    fn predict(&mut self, mut goals: Subgoals) {
        let (position, mut ranges, mut index) = (self.columns.len(), Vec::new(), 0);
        while let Some((&(head, end), _)) = goals.get_index(index) {
            if end == position + 1 {
                ranges.extend(self.classes_of(head).flat_map(RangeSet::ranges));
            }
            for rule in self.grammar.rules_of(head) {
                if let [Symbol::Nonterminal(left), Symbol::Nonterminal(right)] = rule.body[..] {
                    let continuation =
                        Continuation { sibling: Some(right), parent: (position, index) };
                    for split in self.splits(left, right, end - position) {
                        goals.entry((left, position + split)).or_default().push(continuation);
                    }
                }
            }
            index += 1;
        }
        debug_assert!(!ranges.is_empty(), "every goal has a word, so there is no dead end");
        self.columns.push(Column {
            goals,
            choices: RangeSet::from_ranges(ranges),
            tried: 0,
            chosen: 0,
        });
    }

    /// The goals that follow once the last column reads `terminal`.
    fn advance(&self, terminal: Terminal) -> Subgoals {
        let position = self.columns.len() - 1;
        let reads = |&(head, end): &Subgoal| {
            end == position + 1 && self.classes_of(head).any(|set| set.contains(terminal))
        };
        let mut reached: Vec<(usize, usize)> = (self.columns[position].goals.keys().enumerate())
            .filter_map(|(index, goal)| reads(goal).then_some((position, index)))
            .collect();
        let (mut goals, mut seen) = (Subgoals::default(), FxHashSet::default());
        while let Some((column, index)) = reached.pop() {
            for &Continuation { sibling, parent } in &self.columns[column].goals[index] {
                let Some(sibling) = sibling else {
                    reached.extend(seen.insert(parent).then_some(parent));
                    continue;
                };
                let (&(_, end), _) = (self.columns[parent.0].goals.get_index(parent.1))
                    .expect("a sequel names a goal of an open column");
                goals
                    .entry((sibling, end))
                    .or_default()
                    .push(Continuation { sibling: None, parent });
            }
        }
        goals
    }

    fn classes_of(&self, head: Nonterminal) -> impl Iterator<Item = &RangeSet> {
        self.grammar.rules_of(head).iter().filter_map(|rule| match rule.body[..] {
            [Symbol::Class(class)] => Some(self.grammar.class(class)),
            _ => None,
        })
    }
}
