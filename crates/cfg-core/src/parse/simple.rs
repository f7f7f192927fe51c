//! The table-driven recogniser for simple grammars.

use super::Input;
use super::alphabet::Alphabet;
use crate::run::LimitExceeded;
use crate::{Lead, SimpleGrammar, Terminal, TerminalKind, Terminals};

/// Recognises the language of a [`SimpleGrammar`] with one table look-up for each terminal.
#[derive(Clone, Debug)]
pub struct SimpleRecognizer {
    terminals: Terminals,
    alphabet: Alphabet,
    /// A row for each nonterminal, and one for the empty stack. A state is where its row begins.
    table: Vec<Action>,
    /// For each rule with a long tail: the states to push, after their number.
    pushes: Vec<u32>,
    has_end_marker: bool,
}

/// Scratch space for a [`SimpleRecognizer`]. Reuse one to save allocations.
#[derive(Clone, Debug, Default)]
pub struct SimpleStack(Vec<u32>);

/// What to do on a terminal. The top of the stack is kept apart from the rest, as the state.
#[derive(Clone, Copy, Debug)]
struct Action {
    state: u32,
    /// One of the constants below, or an index into `pushes`.
    effect: u32,
}

const KEEP: u32 = u32::MAX;
const POP: u32 = u32::MAX - 1;
const FAIL: u32 = u32::MAX - 2;

impl SimpleRecognizer {
    /// The most cells in a table, which has one for each nonterminal and block of terminals.
    pub const MAX_CELLS: usize = 1 << 24;

    /// Compiles `grammar`.
    ///
    /// # Errors
    /// If the table would have more than [`MAX_CELLS`](Self::MAX_CELLS) cells.
    pub fn new(grammar: &SimpleGrammar) -> Result<Self, LimitExceeded> {
        let rules =
            || grammar.nonterminals().flat_map(|n| grammar.rules_of(n).iter().map(move |r| (n, r)));
        let alphabet = Alphabet::new(rules().filter_map(|(_, rule)| match &rule.lead {
            Lead::Class(class) => Some(class),
            Lead::End => None,
        }));
        let columns = alphabet.columns();
        let cells = (grammar.nonterminals().len() + 1).saturating_mul(columns);
        if cells > Self::MAX_CELLS {
            let limit = Self::MAX_CELLS as u64;
            return Err(LimitExceeded { what: "cells in a recogniser's table", limit });
        }

        let mut table = vec![Action { state: 0, effect: FAIL }; cells];
        let mut pushes = Vec::new();
        let state = |nonterminal: &crate::Nonterminal| (nonterminal.index() * columns) as u32;
        for (head, rule) in rules() {
            let action = match &rule.tail[..] {
                [] => Action { state: 0, effect: POP },
                [only] => Action { state: state(only), effect: KEEP },
                [first, rest @ ..] => {
                    let effect = pushes.len() as u32;
                    pushes.push(rest.len() as u32);
                    pushes.extend(rest.iter().rev().map(state));
                    Action { state: state(first), effect }
                }
            };
            let row = &mut table[state(&head) as usize..];
            match &rule.lead {
                Lead::Class(class) => alphabet.columns_in(class).for_each(|c| row[c] = action),
                Lead::End => row[Alphabet::END] = action,
            }
        }
        let (terminals, has_end_marker) = (grammar.terminals().clone(), grammar.has_end_marker());
        Ok(Self { terminals, alphabet, table, pushes, has_end_marker })
    }

    /// Whether `input` is in the language.
    pub fn accepts<'a>(&self, input: impl Into<Input<'a>>, stack: &mut SimpleStack) -> bool {
        self.recognize(input.into(), &mut stack.0)
    }

    fn recognize(&self, input: Input<'_>, stack: &mut Vec<u32>) -> bool {
        match (input, self.terminals.kind()) {
            (Input::Text(text), TerminalKind::Chars | TerminalKind::Bytes) => {
                self.run(text.chars().map(Terminal::from), stack)
            }
            _ => self.run(input.split(&self.terminals).iter().copied(), stack),
        }
    }

    fn run(&self, sentence: impl Iterator<Item = Terminal>, stack: &mut Vec<u32>) -> bool {
        let finished = (self.table.len() - self.alphabet.columns()) as u32;
        stack.clear();
        stack.push(finished);
        let mut state = 0;
        for terminal in sentence {
            match self.step(state, self.alphabet.column(terminal), stack) {
                Some(next) => state = next,
                None => return false,
            }
        }
        if self.has_end_marker {
            self.step(state, Alphabet::END, stack) == Some(finished)
        } else {
            state == finished
        }
    }

    #[inline(always)]
    fn step(&self, state: u32, column: usize, stack: &mut Vec<u32>) -> Option<u32> {
        let action = self.table[state as usize + column];
        if action.effect == KEEP {
            return Some(action.state);
        }
        match action.effect {
            POP => stack.pop(),
            FAIL => None,
            index => {
                let (count, states) = self.pushes[index as usize..].split_first()?;
                // Tails are short, and a loop beats a call to copy them.
                states[..*count as usize].iter().for_each(|&state| stack.push(state));
                Some(action.state)
            }
        }
    }
}
