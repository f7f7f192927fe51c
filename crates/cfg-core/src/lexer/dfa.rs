//! The subset construction, carried out only as far as inputs need it.
//!
//! A state is a list of threads in order of preference, each with its own call stack, as in
//! ANTLR 4's lexer (Parr, Harwell and Fisher, "Adaptive LL(*) parsing", 2014). Being lazy, it also
//! serves spellings whose DFA is exponential or, like nested comments, infinite. Once a rule has
//! matched, its less preferred threads that passed a non-greedy fork are dropped.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::nfa::{Nfa, NfaNode};
use super::scanner::LexErrorKind;
use crate::network::StateId;

/// A rule's place in [`Lexer::rules`](super::Lexer::rules).
pub(super) type RuleIndex = usize;

/// The offset of a state's row in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct DfaState(u32);

impl DfaState {
    /// The state without threads.
    pub(super) const DEAD: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Match {
    pub(super) rule: RuleIndex,
    pub(super) end: usize,
}

/// One way in which a rule can have read the text so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Thread {
    rule: u32,
    node: StateId,
    /// The top frame, in [`Dfa::frames`].
    stack: Option<u32>,
    is_non_greedy: bool,
}

#[derive(Debug)]
pub(super) struct Dfa {
    /// For each state a row of successors by column, or [`UNKNOWN`].
    table: Vec<u32>,
    width: usize,
    /// The column of each byte.
    columns: [u32; 256],
    states: IndexSet<Box<[Thread]>, FxBuildHasher>,
    /// Where to return to, and the frame below.
    frames: IndexSet<(StateId, Option<u32>), FxBuildHasher>,
    thread_count: usize,
    /// For some pairs of a state and a position in the current text, the last match from there on.
    outcomes: FxHashMap<(DfaState, usize), Option<Match>>,
    /// The last position among `outcomes`.
    outcomes_end: usize,
    /// How often the states have been forgotten.
    generation: u32,
}

/// A cell of the table that has not been worked out.
const UNKNOWN: u32 = u32::MAX;

/// The column that holds the first rule to have matched, or [`UNKNOWN`] if none has.
const WINNER: usize = 0;
/// The column of bytes above ASCII. It stays unknown, which sends them to be decoded.
const WIDE: usize = 1;
/// The column of the end of the input.
const END: usize = 2;
/// The column of characters that no rule reads.
const FOREIGN: usize = 3;
/// The columns from here on are the blocks of the partition.
const FIRST_BLOCK: usize = 4;

/// The states are forgotten when they take more than this. That is some ten thousand of them.
const MAX_BYTES: usize = 16 << 20;
/// Only an ambiguous recursive spelling has more ways than this to read one text.
pub(crate) const MAX_THREADS: usize = 1 << 17;
/// Outcomes are noted at every so many bytes, which bounds how much a scan repeats.
const STRIDE: usize = 32;

impl Dfa {
    pub(super) fn new(nfa: &Nfa) -> Self {
        let column = |byte| if byte < 0x80 { column_of(nfa, byte as u8 as char) } else { WIDE };
        let mut dfa = Self {
            table: Vec::new(),
            width: FIRST_BLOCK + nfa.partition.blocks().len(),
            columns: std::array::from_fn(|byte| column(byte) as u32),
            states: IndexSet::default(),
            frames: IndexSet::default(),
            thread_count: 0,
            outcomes: FxHashMap::default(),
            outcomes_end: 0,
            generation: 0,
        };
        dfa.intern(Vec::new());
        dfa
    }

    /// A [`DfaState`] is valid as long as this stays the same.
    pub(super) fn generation(&self) -> u32 {
        self.generation
    }

    /// Must be called before scanning a text other than the last.
    pub(super) fn forget_text(&mut self) {
        if self.outcomes_end > 0 {
            (self.outcomes, self.outcomes_end) = (FxHashMap::default(), 0);
        }
        if self.frames.len() * size_of::<Thread>() > MAX_BYTES {
            self.frames = IndexSet::default();
            self.forget_states();
        }
    }

    /// The state in which `rules`, given in order, compete.
    pub(super) fn start(
        &mut self,
        nfa: &Nfa,
        rules: impl Iterator<Item = RuleIndex>,
    ) -> Result<DfaState, LexErrorKind> {
        let thread = |rule: RuleIndex| Thread {
            rule: rule as u32,
            node: nfa.entries[rule],
            stack: None,
            is_non_greedy: false,
        };
        let threads = self.close(nfa, rules.map(thread).collect())?;
        Ok(self.intern(threads))
    }

    /// The state after `c`.
    pub(super) fn step(
        &mut self,
        nfa: &Nfa,
        state: DfaState,
        c: char,
    ) -> Result<DfaState, LexErrorKind> {
        self.follow(nfa, state, column_of(nfa, c))
    }

    /// The rules that have matched in `state`, in order.
    pub(super) fn matched(&self, state: DfaState) -> impl Iterator<Item = RuleIndex> {
        let finished = self.threads(state).iter().filter(|thread| thread.node == StateId::FINAL);
        finished.map(|thread| thread.rule as RuleIndex)
    }

    /// Whether `rule` has matched in `state`, or still can.
    pub(super) fn is_alive(&self, state: DfaState, rule: RuleIndex) -> bool {
        self.threads(state).iter().any(|thread| thread.rule as RuleIndex == rule)
    }

    /// The most times that any thread of `state` has one call on its stack.
    pub(super) fn recursion(&self, state: DfaState) -> usize {
        let repeats = |thread: &Thread| {
            let frames = std::iter::successors(thread.stack, |&at| self.frames[at as usize].1);
            let mut calls = Vec::from_iter(frames.map(|at| self.frames[at as usize].0));
            calls.sort_unstable();
            calls.chunk_by(StateId::eq).map(<[StateId]>::len).max()
        };
        self.threads(state).iter().filter_map(repeats).max().unwrap_or(0)
    }

    /// The longest match that begins at `from` and is not empty.
    #[inline]
    pub(super) fn longest(
        &mut self,
        nfa: &Nfa,
        start: DfaState,
        text: &[u8],
        from: usize,
    ) -> Result<Option<Match>, LexErrorKind> {
        match self.longest_if_known(start, text, from) {
            None => self.longest_with_backup(nfa, start, text, from, usize::MAX),
            found => Ok(found),
        }
    }

    /// Says that only the bytes `used` are taken of a longest match that goes on to `end`. Later
    /// scans that get into step with this one then need not read the rest again.
    pub(super) fn give_back(
        &mut self,
        nfa: &Nfa,
        start: DfaState,
        text: &[u8],
        (used, end): (Range<usize>, usize),
    ) -> Result<(), LexErrorKind> {
        if end > used.end + 2 * STRIDE {
            self.longest_with_backup(nfa, start, text, used.start, used.end)?;
        }
        Ok(())
    }

    /// The longest match, if it runs over known transitions and ends where the automaton dies, as
    /// nearly every token does.
    #[inline(always)]
    pub(super) fn longest_if_known(
        &self,
        start: DfaState,
        text: &[u8],
        from: usize,
    ) -> Option<Match> {
        if from < self.outcomes_end || start == DfaState::DEAD {
            return None;
        }
        let (mut state, mut at) = (start.0, from);
        loop {
            let row = &self.table[state as usize..];
            let after = |byte: u8| row[self.columns[byte as usize] as usize];
            let mut next = after(*text.get(at)?);
            // In a loop on one state, no load waits for the one before it.
            while next == state {
                at += 1;
                next = after(*text.get(at)?);
            }
            if next == DfaState::DEAD.0 || next == UNKNOWN {
                let is_match = next == DfaState::DEAD.0 && row[WINNER] != UNKNOWN && at > from;
                return is_match.then_some(Match { rule: row[WINNER] as RuleIndex, end: at });
            }
            (state, at) = (next, at + 1);
        }
    }

    /// The general case, which may have to back up to an earlier match. The text after that match,
    /// and any after `cut`, will be scanned again. So the outcome is noted for the states passed
    /// there, and a whole text takes linear time (Reps, "Maximal-munch tokenization in linear
    /// time", 1998).
    #[inline(never)]
    fn longest_with_backup(
        &mut self,
        nfa: &Nfa,
        mut state: DfaState,
        text: &[u8],
        from: usize,
        cut: usize,
    ) -> Result<Option<Match>, LexErrorKind> {
        let (mut at, mut best, mut passed) = (from, None, Vec::new());
        let generation = self.generation;
        loop {
            let (column, length) = match text.get(at) {
                None => (END, 0),
                Some(&byte) if byte.is_ascii() => (self.columns[byte as usize] as usize, 1),
                Some(_) => first_char(&text[at..])
                    .map_or((FOREIGN, 1), |c| (column_of(nfa, c), c.len_utf8())),
            };
            state = self.follow(nfa, state, column)?;
            at += length;
            let winner = self.table[state.0 as usize + WINNER];
            if at % STRIDE < length && state != DfaState::DEAD {
                if at <= self.outcomes_end
                    && let Some(outcome) = self.outcomes.get(&(state, at))
                {
                    best = outcome.or(best);
                    break;
                }
                passed.push((state, at));
            }
            if winner != UNKNOWN && at > from {
                best = Some(Match { rule: winner as RuleIndex, end: at });
                if at <= cut {
                    passed.clear();
                }
            }
            if state == DfaState::DEAD || column == END {
                break;
            }
        }
        if let [_, .., (_, last)] = passed[..]
            && generation == self.generation
        {
            self.outcomes_end = self.outcomes_end.max(last);
            let outcome = |at| best.filter(|best: &Match| best.end >= at);
            self.outcomes.extend(passed.into_iter().map(|pair| (pair, outcome(pair.1))));
        }
        Ok(best)
    }

    fn threads(&self, state: DfaState) -> &[Thread] {
        &self.states[state.0 as usize / self.width]
    }

    #[inline]
    fn follow(
        &mut self,
        nfa: &Nfa,
        state: DfaState,
        column: usize,
    ) -> Result<DfaState, LexErrorKind> {
        match self.table[state.0 as usize + column] {
            UNKNOWN => self.add_transition(nfa, state, column),
            next => Ok(DfaState(next)),
        }
    }

    #[cold]
    fn add_transition(
        &mut self,
        nfa: &Nfa,
        state: DfaState,
        column: usize,
    ) -> Result<DfaState, LexErrorKind> {
        let block = column.checked_sub(FIRST_BLOCK).map(|block| &nfa.partition.blocks()[block]);
        let sample = block.and_then(|block| block.first());
        let advance = |thread: &Thread| match nfa[thread.node] {
            NfaNode::Read { class, next } if nfa.classes[class].contains(sample?) => {
                Some(Thread { node: next, ..*thread })
            }
            NfaNode::End { next } if column == END => Some(Thread { node: next, ..*thread }),
            _ => None,
        };
        let threads = self.close(nfa, self.threads(state).iter().filter_map(advance).collect())?;
        if size_of_val(&self.table[..]) + self.thread_count * size_of::<Thread>() > MAX_BYTES {
            self.forget_states();
            return Ok(self.intern(threads));
        }
        let next = self.intern(threads);
        self.table[state.0 as usize + column] = next.0;
        Ok(next)
    }

    /// Follows each thread until it reads or has matched, depth first so that order is kept.
    fn close(&mut self, nfa: &Nfa, mut agenda: Vec<Thread>) -> Result<Vec<Thread>, LexErrorKind> {
        agenda.reverse();
        let (mut closed, mut seen) = (Vec::new(), FxHashSet::default());
        let mut last_matched = None;
        while let Some(thread) = agenda.pop() {
            if (thread.is_non_greedy && last_matched == Some(thread.rule)) || !seen.insert(thread) {
                continue;
            } else if seen.len() > MAX_THREADS + nfa.entries.len() {
                return Err(LexErrorKind::TooAmbiguous);
            }
            match (&nfa[thread.node], thread.stack) {
                (NfaNode::Read { .. } | NfaNode::End { .. }, _) => closed.push(thread),
                (NfaNode::Fork { branches, is_non_greedy }, _) => {
                    let is_non_greedy = thread.is_non_greedy || *is_non_greedy;
                    let branch = |&node: &StateId| Thread { node, is_non_greedy, ..thread };
                    agenda.extend(branches.iter().rev().map(branch));
                }
                (&NfaNode::Call { entry, next }, below) => {
                    let stack = Some(self.frames.insert_full((next, below)).0 as u32);
                    agenda.push(Thread { node: entry, stack, ..thread });
                }
                (NfaNode::Return, Some(top)) => {
                    let (node, stack) = self.frames[top as usize];
                    agenda.push(Thread { node, stack, ..thread });
                }
                (NfaNode::Return, None) => {
                    if last_matched.replace(thread.rule) != Some(thread.rule) {
                        closed.push(thread);
                    }
                }
            }
        }
        Ok(closed)
    }

    fn intern(&mut self, threads: Vec<Thread>) -> DfaState {
        debug_assert!(threads.is_sorted_by_key(|thread| thread.rule));
        let (index, is_new) = self.states.insert_full(threads.into());
        let state = DfaState((index * self.width) as u32);
        if is_new {
            self.thread_count += self.threads(state).len();
            let winner = self.matched(state).next().map_or(UNKNOWN, |rule| rule as u32);
            self.table.resize(self.table.len() + self.width, UNKNOWN);
            self.table[state.0 as usize + WINNER] = winner;
        }
        state
    }

    fn forget_states(&mut self) {
        self.table.clear();
        self.states.clear();
        self.outcomes.clear();
        self.thread_count = 0;
        self.generation = self.generation.wrapping_add(1);
        self.intern(Vec::new());
    }
}

fn column_of(nfa: &Nfa, c: char) -> usize {
    nfa.partition.block_of(c.into()).map_or(FOREIGN, |block| FIRST_BLOCK + block)
}

fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}
