//! A table-driven top-down parser with backtracking, which writes straight into the tree.
//!
//! It tries alternatives in order, and skips only those that cannot succeed. So the tree that it
//! finds is the [first](super::preference) one, the same that Earley's parser gives. Unlike a PEG's
//! parser it can return to any earlier choice, as Prolog does, so it reads the grammar's whole
//! language. Left recursion that is not a list is delegated to Earley's parser, call by call.
//!
//! Backtracking can take exponential time. The parser watches its progress and gives up when that
//! stalls, as it does on most invalid inputs. The caller then turns to Earley's parser.

mod brackets;
mod compile;
mod memo;
mod table;

use std::sync::OnceLock;

use self::memo::{Memo, Parsed};
use self::table::{Action, Lookaheads, Row, Table};
use super::alphabet::Alphabet;
use super::builder::{Nodes, Postorder};
use super::earley::{Earley, EarleyChart};
use super::reader::Reader;
use crate::grammar::Nonterminal;

/// A grammar's networks, one for each kind of [`Nodes`], compiled when first used.
#[derive(Debug, Default)]
pub(super) struct Descent([OnceLock<Option<Lookaheads>>; 3]);

/// Scratch space for one [`Descent`].
#[derive(Debug, Default)]
pub(super) struct DescentCache([Table; 3]);

impl Descent {
    /// Whether [`parse`](Self::parse) is worth trying.
    pub(super) fn suits(&self, earley: &Earley, nodes: Nodes) -> bool {
        // A delegated call builds a tree, which costs more than recognising everything.
        self.lookaheads(earley, nodes).is_some_and(|l| nodes != Nodes::None || !l.delegates())
    }

    /// The first tree of the input, or `None` if there is none or the parser gives up.
    pub(super) fn parse<'g>(
        &self,
        earley: &'g Earley,
        nodes: Nodes,
        reader: &mut Reader<'_>,
        (cache, chart): (&mut DescentCache, &mut EarleyChart),
    ) -> Option<Postorder<'g>> {
        let mut machine = Machine {
            earley,
            lookaheads: self.lookaheads(earley, nodes)?,
            table: &mut cache.0[nodes as usize],
            chart,
            reader,
            tree: Postorder::new(&earley.tables().grammar, nodes),
            frames: Vec::new(),
            choices: Vec::new(),
            memo: Memo::default(),
            progress: Progress::default(),
        };
        machine.run()?;
        Some(machine.tree)
    }

    fn lookaheads(&self, earley: &Earley, nodes: Nodes) -> Option<&Lookaheads> {
        self.0[nodes as usize].get_or_init(|| Lookaheads::new(earley.tables(), nodes)).as_ref()
    }
}

/// An open call. Frames form a tree, since a choice point keeps those that it may return to.
#[derive(Clone, Copy, Debug)]
struct Frame {
    next: Row,
    caller: u32,
    start: u32,
    first_entry: u32,
}

/// Where to go on if all that comes after it fails.
#[derive(Clone, Copy, Debug)]
struct Choice {
    row: Row,
    position: u32,
    frame: u32,
    /// How many frames and entries there were.
    frames: u32,
    entries: u32,
    /// For a delegated call, how many of its ends have been tried.
    tried: u32,
}

/// Steps are calls, backtracks and their equivalents in copying and in Earley's parser.
#[derive(Debug, Default)]
struct Progress {
    steps: u64,
    /// The furthest position seen, and the steps that had been taken on seeing it.
    furthest: u32,
    steps_to_furthest: u64,
}

/// Progress and memory are checked after this many steps.
const CHECK_INTERVAL: u64 = 1024;
/// The parser gives up after this many steps for each terminal, by when Earley's would be done.
const MAX_STEPS_PER_TERMINAL: u64 = 256;
/// Without getting further, it may take this many steps and half as many as it had before.
const MAX_STALLED_STEPS: u64 = 20_000;
/// This many entries are copied in the time of one step.
const ENTRIES_PER_STEP: usize = 8;

struct Machine<'a, 'g, 'r> {
    earley: &'g Earley,
    lookaheads: &'a Lookaheads,
    table: &'a mut Table,
    chart: &'a mut EarleyChart,
    reader: &'a mut Reader<'r>,
    tree: Postorder<'g>,
    frames: Vec<Frame>,
    choices: Vec<Choice>,
    memo: Memo,
    progress: Progress,
}

impl Machine<'_, '_, '_> {
    fn run(&mut self) -> Option<()> {
        let tables = self.earley.tables();
        let mut row = self.table.start(self.lookaheads, &tables.alphabet);
        let (mut position, mut frame, mut column) = (0, 0, self.column(0));
        let (mut tried, mut next_check) = (0, CHECK_INTERVAL);
        // The rows of the bracketed stretches that are open, by frame.
        let mut enclosing: Vec<Row> = Vec::new();
        loop {
            let has_failed = match self.table.action(row, column) {
                Action::Shift(next) => {
                    (row, position) = (next, position + 1);
                    column = self.column(position);
                    continue;
                }
                Action::ShiftAs { class, next } => {
                    self.tree.leaf(position, self.reader.sentence[position as usize], class);
                    (row, position) = (next, position + 1);
                    column = self.column(position);
                    continue;
                }
                Action::Reduce { rule, next } => {
                    let Frame { start, first_entry, .. } = self.frames[frame as usize];
                    self.tree.node(rule, start, position, first_entry);
                    row = next;
                    false
                }
                Action::ReduceAndReturn { rule } => {
                    let Frame { next, caller, start, first_entry } = self.leave(frame);
                    self.tree.node(rule, start, position, first_entry);
                    (row, frame) = (next, caller);
                    continue;
                }
                Action::Return => {
                    Frame { next: row, caller: frame, .. } = self.leave(frame);
                    continue;
                }
                Action::Call { entry, next } => {
                    (row, frame) = (entry, self.enter(next, frame, position));
                    false
                }
                Action::Try { first, rest } => {
                    self.choices.push(self.choice(rest, position, frame));
                    row = first;
                    false
                }
                Action::Enclose { entry, next } => {
                    if let Some((end, entries)) = self.memo.recall(entry, position) {
                        self.progress.steps += (entries.len() / ENTRIES_PER_STEP) as u64;
                        self.tree.extend(entries);
                        (row, position, column) = (next, end, self.column(end));
                    } else {
                        (row, frame) = (entry, self.enter(next, frame, position));
                        enclosing.resize(enclosing.len().max(self.frames.len()), entry);
                        enclosing[frame as usize] = entry;
                    }
                    false
                }
                Action::Close => {
                    // Any other way to parse the stretch would end here too.
                    while self.choices.pop_if(|choice| choice.frames > frame).is_some() {}
                    let Frame { next, caller, start, first_entry } = self.leave(frame);
                    if !self.choices.is_empty() {
                        let (positions, entries) = (start..position, first_entry..self.tree.len());
                        self.memo.note(Parsed {
                            row: enclosing[frame as usize],
                            positions,
                            entries,
                        });
                    }
                    (row, frame) = (next, caller);
                    continue;
                }
                Action::Delegate { callee, next } => {
                    let again = Choice { tried: tried + 1, ..self.choice(row, position, frame) };
                    tried = 0;
                    let end = self.delegate(callee, again)?;
                    if let Some(end) = end {
                        (row, position, column) = (next, end, self.column(end));
                    }
                    end.is_none()
                }
                Action::Accept => return Some(()),
                Action::Fail => true,
                Action::Unknown => {
                    self.table.fill(self.lookaheads, tables, row, column);
                    false
                }
            };
            self.progress.steps += 1;
            if has_failed || self.progress.steps >= next_check {
                self.note_progress(position);
            }
            if self.progress.steps >= next_check {
                next_check = self.progress.steps + CHECK_INTERVAL;
                self.is_within_limits().then_some(())?;
            }
            if has_failed {
                Choice { row, position, frame, tried, .. } = self.backtrack()?;
                column = self.column(position);
            }
        }
    }

    #[inline]
    fn column(&mut self, position: u32) -> usize {
        let alphabet = &self.earley.tables().alphabet;
        self.reader.get(position as usize).map_or(Alphabet::END, |next| alphabet.column(next))
    }

    #[inline]
    fn enter(&mut self, next: Row, caller: u32, start: u32) -> u32 {
        self.frames.push(Frame { next, caller, start, first_entry: self.tree.len() });
        self.frames.len() as u32 - 1
    }

    #[inline]
    fn leave(&mut self, frame: u32) -> Frame {
        let left = self.frames[frame as usize];
        let protected = self.choices.last().map_or(0, |choice| choice.frames);
        self.frames.truncate(frame.max(protected) as usize);
        left
    }

    #[inline]
    fn choice(&self, row: Row, position: u32, frame: u32) -> Choice {
        let (frames, entries) = (self.frames.len() as u32, self.tree.len());
        Choice { row, position, frame, frames, entries, tried: 0 }
    }

    #[inline]
    fn backtrack(&mut self) -> Option<Choice> {
        let choice = self.choices.pop()?;
        let copied = self.memo.save(choice.position, &self.tree.entries);
        self.progress.steps += (copied / ENTRIES_PER_STEP) as u64;
        self.frames.truncate(choice.frames as usize);
        self.tree.entries.truncate(choice.entries as usize);
        Some(choice)
    }

    /// Has Earley's parser write the best tree of `callee` whose end has not been tried, and
    /// returns that end, if there is one. `None` means that it gave up.
    #[inline(never)]
    fn delegate(&mut self, callee: Nonterminal, again: Choice) -> Option<Option<u32>> {
        let rank = again.tried as usize - 1;
        let call = (callee, again.position as usize);
        let found =
            self.earley.subtree(call, rank, self.reader, self.chart, &mut self.tree).ok()?;
        // Only work that is repeated counts, or a long call would look like a stall.
        let (known, reach) = (self.progress.furthest.max(again.position), found.reach as u32);
        let repeated = u64::from(reach.min(known) - again.position);
        self.progress.steps +=
            found.steps.saturating_mul(repeated) / u64::from(reach - again.position + 1);
        self.note_progress(reach);
        self.choices.extend(found.has_more.then_some(again));
        Some(found.end.map(|end| end as u32))
    }

    #[inline]
    fn note_progress(&mut self, position: u32) {
        if position > self.progress.furthest {
            self.progress.furthest = position;
            self.progress.steps_to_furthest = self.progress.steps;
        }
    }

    #[cold]
    fn is_within_limits(&self) -> bool {
        let Progress { steps, furthest, steps_to_furthest } = self.progress;
        let limits = self.earley.limits();
        let stacks = size_of_val(&self.frames[..]) + size_of_val(&self.choices[..]);
        let bytes = stacks + self.memo.bytes() + self.table.bytes() + self.reader.bytes();
        steps - steps_to_furthest <= MAX_STALLED_STEPS + steps_to_furthest / 2
            && steps <= MAX_STALLED_STEPS + MAX_STEPS_PER_TERMINAL * u64::from(furthest)
            && limits.check_steps(steps, furthest as usize).is_ok()
            && limits.check_memory(bytes, "bytes in a chart").is_ok()
            && self.tree.check(limits).is_ok()
    }
}
