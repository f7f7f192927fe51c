//! The table-driven recogniser for simple grammars.
//!
//! In a simple grammar (Korenjak and Hopcroft, 1966) every rule begins with a terminal that tells
//! it from the others of its head. So the top of the stack and the next terminal fix the one move.

use std::hint::select_unpredictable;

use super::alphabet::Alphabet;
use super::input::Input;
use super::limits::ParseLimits;
use super::reader::{InputReader, Retention};
use super::rejection::{Expected, Rejection};
use crate::grammar::Nonterminal;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;
use crate::simple::{Lead, SimpleGrammar};
use crate::terminals::{TerminalKind, Terminals};

/// Recognises the language of a [`SimpleGrammar`] with one table look-up for each terminal.
#[derive(Clone, Debug)]
pub struct SimpleRecognizer {
    terminals: Terminals,
    alphabet: Alphabet,
    /// A row for each nonterminal, and one for the empty stack. A state is where its row begins.
    table: Vec<Transition>,
    /// The states that each rule with a tail of three or more pushes.
    long_tails: Vec<Vec<u32>>,
    has_end_marker: bool,
}

/// Scratch space for a [`SimpleRecognizer`]. Reuse one to save allocations.
#[derive(Clone, Debug, Default)]
pub struct SimpleStack {
    states: Vec<u32>,
    /// If there are limits, a run that passes them stops as if at a fault, and says so here.
    pub(super) limits: Option<ParseLimits>,
    pub(super) overflow: Option<LimitExceeded>,
}

/// What to do on a terminal. The top of the stack is kept apart from the rest, as the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Transition {
    state: u32,
    /// One of the effects below, in two bits, under its operand.
    effect: u32,
}

// The effects on the stack. The first three equal the length of the rule's tail, so that the depth
// changes by the effect less one.
const POP: u32 = 0;
const KEEP: u32 = 1;
/// Its operand is a state.
const PUSH: u32 = 2;
/// Its operand is an index into `long_tails`. One past them all rejects the input.
const RARE: u32 = 3;
const FAIL: Transition = Transition { state: 0, effect: u32::MAX };

impl SimpleRecognizer {
    /// The most cells in a table, which has one for each nonterminal and block of terminals.
    pub const MAX_CELLS: usize = 1 << 24;

    /// Compiles `grammar`.
    ///
    /// # Errors
    /// If the table would have more than [`MAX_CELLS`](Self::MAX_CELLS) cells.
    pub fn new(grammar: &SimpleGrammar) -> Result<Self, LimitExceeded> {
        // Without the rules that derive nothing, a fault is found at the first terminal possible.
        let grammar = &grammar.trimmed();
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

        let mut table = vec![FAIL; cells];
        let mut long_tails = Vec::new();
        let state = |nonterminal: &Nonterminal| (nonterminal.index() * columns) as u32;
        for (head, rule) in rules() {
            let action = match &rule.tail[..] {
                [] => Transition { state: 0, effect: POP },
                [only] => Transition { state: state(only), effect: KEEP },
                [first, last] => {
                    Transition { state: state(first), effect: state(last) << 2 | PUSH }
                }
                [first, rest @ ..] => {
                    let effect = (long_tails.len() as u32) << 2 | RARE;
                    long_tails.push(rest.iter().rev().map(state).collect());
                    Transition { state: state(first), effect }
                }
            };
            let row = &mut table[state(&head) as usize..];
            match &rule.lead {
                Lead::Class(class) => alphabet.columns_in(class).for_each(|c| row[c] = action),
                Lead::End => row[Alphabet::END] = action,
            }
        }
        let (terminals, has_end_marker) = (grammar.terminals().clone(), grammar.has_end_marker());
        Ok(Self { terminals, alphabet, table, long_tails, has_end_marker })
    }

    /// Whether `input` is in the language.
    pub fn accepts<'a>(&self, input: impl Into<Input<'a>>, stack: &mut SimpleStack) -> bool {
        match (input.into(), self.terminals.kind()) {
            (Input::Text(text), TerminalKind::Chars | TerminalKind::Bytes) => {
                self.recognize(text.chars().map(Terminal::from), stack).is_ok()
            }
            (Input::Sentence(sentence), _) => {
                self.recognize(sentence.iter().copied(), stack).is_ok()
            }
            (input, _) => {
                let mut reader = InputReader::new(input, &self.terminals, Retention::CurrentChunk);
                self.recognize((0..).map_while(|position| reader.get(position)), stack).is_ok()
            }
        }
    }

    /// Like [`accepts`](Self::accepts), but explains a rejection.
    ///
    /// # Errors
    /// If the input is not in the language.
    pub fn check<'a>(
        &self,
        input: impl Into<Input<'a>>,
        stack: &mut SimpleStack,
    ) -> Result<(), Rejection> {
        let input = input.into();
        // Going over a rejected input again keeps counting out of the fast loop.
        if self.accepts(input, stack) { Ok(()) } else { self.explain(input, stack) }
    }

    pub(super) fn explain(
        &self,
        input: Input<'_>,
        stack: &mut SimpleStack,
    ) -> Result<(), Rejection> {
        let mut reader = InputReader::new(input, &self.terminals, Retention::CurrentChunk);
        let mut position = 0;
        let terminals = (0..).map_while(|next| {
            position = next;
            reader.get(next)
        });
        self.recognize(terminals, stack).map_err(|state| {
            let is_possible = |column: usize| self.table[state as usize + column] != FAIL;
            let terminals = self.alphabet.terminals_where(is_possible);
            let could_end = state == self.finished() || is_possible(Alphabet::END);
            Rejection::new(&mut reader, position, Expected { terminals, names: None, could_end })
        })
    }

    /// The state of the empty stack.
    fn finished(&self) -> u32 {
        (self.table.len() - self.alphabet.columns()) as u32
    }

    /// An error is the state at the fault.
    fn recognize(
        &self,
        sentence: impl Iterator<Item = Terminal>,
        stack: &mut SimpleStack,
    ) -> Result<(), u32> {
        stack.states.resize(stack.states.len().max(64), 0);
        stack.states[0] = self.finished();
        let mut at = self.run((0, 1), sentence.map(|t| self.alphabet.column(t)), stack)?;
        if self.has_end_marker {
            at = self.run(at, [Alphabet::END].into_iter(), stack)?;
        }
        if at.0 == self.finished() { Ok(()) } else { Err(at.0) }
    }

    /// Goes on from a state and a depth, above which the content of `stack` means nothing.
    ///
    /// Which of the common effects comes next is too hard to predict, so they share one path.
    fn run(
        &self,
        (mut state, mut depth): (u32, usize),
        columns: impl Iterator<Item = usize>,
        stack: &mut SimpleStack,
    ) -> Result<(u32, usize), u32> {
        let table = &self.table[..];
        let mut room = &mut stack.states[..];
        for column in columns {
            let action = table[column..][state as usize];
            let (effect, operand) = (action.effect & 3, action.effect >> 2);
            if effect != RARE
                && let Some([below, above]) = room.get_mut(depth.wrapping_sub(1)..=depth)
            {
                *above = operand;
                state = select_unpredictable(effect == POP, *below, action.state);
                depth = depth + effect as usize - 1;
            } else {
                (state, depth) = self.step_slowly(action, depth, stack).ok_or(state)?;
                room = &mut stack.states[..];
            }
        }
        Ok((state, depth))
    }

    /// A move that is rare or needs a larger stack. It is `None` for a fault, or past the limit.
    #[cold]
    fn step_slowly(
        &self,
        action: Transition,
        depth: usize,
        stack: &mut SimpleStack,
    ) -> Option<(u32, usize)> {
        let operand = action.effect >> 2;
        let pushed = match action.effect & 3 {
            POP => return Some((stack.states[depth - 1], depth - 1)),
            KEEP => &[][..],
            PUSH => &[operand],
            _ => self.long_tails.get(operand as usize)?,
        };
        let top = depth + pushed.len();
        if top >= stack.states.len() {
            let check = |limits: ParseLimits| {
                limits.check_memory(2 * top * size_of::<u32>(), "bytes in a stack").err()
            };
            stack.overflow = stack.limits.and_then(check);
            stack.overflow.is_none().then_some(())?;
            stack.states.resize(2 * top, 0);
        }
        stack.states[depth..top].copy_from_slice(pushed);
        Some((action.state, top))
    }
}
