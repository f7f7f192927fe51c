//! One run of the top-down parser.

use super::lookaheads::Lookaheads;
use super::memo::{Memo, MemoEntry};
use super::stacks::{ChoicePoint, Frame, Stacks};
use super::table::{ActionTable, ParseAction, RowId};
use crate::grammar::Nonterminal;
use crate::parse::alphabet::Alphabet;
use crate::parse::earley::{Earley, EarleyChart};
use crate::parse::postorder::Postorder;
use crate::parse::reader::InputReader;

/// Progress and memory are checked after this many steps.
const CHECK_INTERVAL: u64 = 1024;
/// The parser gives up after this many steps for each terminal, by when Earley's would be done.
const MAX_STEPS_PER_TERMINAL: u64 = 256;
/// It also gives up if it gets no further in this many steps for each byte of the input, within
/// these bounds, and an eighth of those that it took before.
const STALLED_STEPS_PER_BYTE: u64 = 16;
const STALLED_STEPS: (u64, u64) = (1 << 12, 1 << 22);
/// The parser notes the states that it visits only after this many steps without progress. Most
/// failures cost fewer, and noting would slow them down.
const UNNOTED_STEPS: u64 = 128;
/// This many entries are copied in the time of one step.
const ENTRIES_PER_STEP: usize = 8;
/// One of Earley's steps, with its share of the trace and of choosing a tree, takes as long as this
/// many. Its tree of a program takes some 30 for each terminal, so the parser gives up when the
/// delegated calls that it repeats have cost about as much as that tree.
const STEPS_PER_DELEGATED_STEP: u64 = 8;

/// All that one run reads and changes.
pub(super) struct Backtracker<'a, 'g, 'r> {
    pub(super) earley: &'g Earley,
    pub(super) lookaheads: &'a Lookaheads,
    pub(super) table: &'a mut ActionTable,
    pub(super) stacks: &'a mut Stacks,
    pub(super) chart: &'a mut EarleyChart,
    pub(super) reader: &'a mut InputReader<'r>,
    pub(super) tree: Postorder<'g>,
    pub(super) memo: Memo,
    pub(super) progress: StepCount,
}

/// The work so far. A step is a call, a choice or a backtrack, or as much work in copying or in
/// Earley's parser.
#[derive(Debug, Default)]
pub(super) struct StepCount {
    steps: u64,
    /// The furthest position seen, and the steps that had been taken on seeing it.
    furthest: u32,
    steps_to_furthest: u64,
}

impl Backtracker<'_, '_, '_> {
    /// Returns `None` if the input has no tree, or if the parser gives up.
    pub(super) fn run(&mut self) -> Option<()> {
        let tables = self.earley.tables();
        let mut row = self.table.start(self.lookaheads, &tables.alphabet);
        self.stacks.reset(row);
        let (mut position, mut column) = (0, self.column(0));
        let (mut tried, mut next_check) = (0, CHECK_INTERVAL);
        loop {
            let has_failed = match self.table.action(row, column) {
                ParseAction::Shift(next) => {
                    position += 1;
                    if next == row {
                        position += self.run_length(row, position);
                    }
                    (row, column) = (next, self.column(position));
                    continue;
                }
                ParseAction::ShiftAs { class, next } => {
                    self.tree.leaf(position, self.reader.sentence[position as usize], class);
                    position += 1;
                    (row, column) = (next, self.column(position));
                    continue;
                }
                ParseAction::Reduce { rule, next } => {
                    let Frame { start, first_entry, .. } = self.stacks.open();
                    self.tree.node(rule, start, position, first_entry);
                    row = next;
                    false
                }
                ParseAction::ReduceAndReturn { rule } => {
                    let Frame { next, start, first_entry, .. } = self.stacks.leave();
                    self.tree.node(rule, start, position, first_entry);
                    row = next;
                    continue;
                }
                ParseAction::Return => {
                    row = self.stacks.leave().next;
                    continue;
                }
                ParseAction::Call { entry, next } => {
                    self.stacks.call(entry, next, position, self.tree.len());
                    row = entry;
                    false
                }
                ParseAction::Try { .. }
                    if self.is_stalled(position) && !self.stacks.visit(row, position) =>
                {
                    true
                }
                ParseAction::Try { first, rest } => {
                    self.stacks.add_choice(rest, position, self.tree.len(), 0);
                    row = first;
                    false
                }
                ParseAction::Enclose { entry, next } => {
                    if let Some((end, entries)) = self.memo.retention(entry, position) {
                        self.progress.steps += (entries.len() / ENTRIES_PER_STEP) as u64;
                        self.tree.extend(entries);
                        (row, position, column) = (next, end, self.column(end));
                    } else {
                        self.stacks.call(entry, next, position, self.tree.len());
                        row = entry;
                    }
                    false
                }
                ParseAction::Close => {
                    row = self.close(position);
                    continue;
                }
                ParseAction::Delegate { callee, next } => {
                    let end = self.delegate(callee, row, position, std::mem::take(&mut tried))?;
                    if let Some(end) = end {
                        (row, position, column) = (next, end, self.column(end));
                    }
                    end.is_none()
                }
                ParseAction::Accept => return Some(()),
                ParseAction::Fail => true,
                ParseAction::Unknown => {
                    self.table.fill(self.lookaheads, tables, row, column);
                    false
                }
            };
            self.progress.steps += 1;
            if self.progress.steps >= next_check {
                next_check = self.progress.steps + CHECK_INTERVAL;
                self.check(position)?;
            }
            if has_failed {
                ChoicePoint { row, position, tried, .. } = self.backtrack(position)?;
                column = self.column(position);
            }
        }
    }

    #[inline]
    fn column(&mut self, position: u32) -> usize {
        let alphabet = &self.earley.tables().alphabet;
        self.reader.get(position as usize).map_or(Alphabet::END, |next| alphabet.column(next))
    }

    /// How many of the terminals in hand, from `position` on, are shifted without leaving `row`.
    #[inline]
    fn run_length(&self, row: RowId, position: u32) -> u32 {
        let (alphabet, actions) = (&self.earley.tables().alphabet, self.table.actions(row));
        let stays = |&&t: &&u32| matches!(actions[alphabet.column(t)], ParseAction::Shift(next) if next == row);
        self.reader.sentence[position as usize..].iter().take_while(stays).count() as u32
    }

    /// Ends a bracketed stretch, and returns the row after it.
    #[inline]
    fn close(&mut self, position: u32) -> RowId {
        // Any other way to parse the stretch would end here too.
        self.stacks.cut();
        let Frame { entry, next, start, first_entry, .. } = self.stacks.leave();
        if self.stacks.has_choice() {
            let (positions, entries) = (start..position, first_entry..self.tree.len());
            self.memo.note(MemoEntry { row: entry, positions, entries });
        }
        next
    }

    #[inline]
    fn backtrack(&mut self, position: u32) -> Option<ChoicePoint> {
        self.reach(position);
        let choice = self.stacks.backtrack()?;
        let copied = self.memo.save(choice.position, &self.tree.entries);
        self.progress.steps += (copied / ENTRIES_PER_STEP) as u64;
        self.tree.entries.truncate(choice.entries as usize);
        Some(choice)
    }

    /// Has Earley's parser write the tree of `callee` for the best end after those `tried`, and
    /// returns that end, if there is one. `None` means that it gave up.
    #[inline(never)]
    fn delegate(
        &mut self,
        callee: Nonterminal,
        row: RowId,
        position: u32,
        tried: u32,
    ) -> Option<Option<u32>> {
        let (call, entries) = ((callee, position as usize), self.tree.len());
        let found = self
            .earley
            .subtree(call, tried as usize, self.reader, self.chart, &mut self.tree)
            .ok()?;
        // Only work that is repeated counts, or a long call would look like a stall.
        let reach = found.reach as u32;
        let repeated = u64::from(self.progress.furthest.clamp(position, reach) - position);
        self.progress.steps += found.steps.saturating_mul(repeated * STEPS_PER_DELEGATED_STEP)
            / u64::from(reach - position + 1);
        self.reach(reach);
        if found.has_more {
            self.stacks.add_choice(row, position, entries, tried + 1);
        }
        Some(found.end.map(|end| end as u32))
    }

    /// Notes that the parser has got to `position`.
    #[inline]
    fn reach(&mut self, position: u32) {
        if position > self.progress.furthest {
            self.progress.furthest = position;
            self.progress.steps_to_furthest = self.progress.steps;
            self.stacks.forget_visits();
        }
    }

    #[inline]
    fn is_stalled(&self, position: u32) -> bool {
        let StepCount { steps, furthest, steps_to_furthest } = self.progress;
        position <= furthest && steps - steps_to_furthest > UNNOTED_STEPS
    }

    /// Tidies up, and returns `None` if it is time to give up.
    #[cold]
    fn check(&mut self, position: u32) -> Option<()> {
        self.reach(position);
        if let Some(oldest) = self.stacks.forget_old_choices() {
            self.memo.forget_before(oldest);
        }
        let (StepCount { steps, furthest, steps_to_furthest }, limits) =
            (&self.progress, self.earley.limits());
        let allowance = (STALLED_STEPS_PER_BYTE * self.reader.size as u64)
            .clamp(STALLED_STEPS.0, STALLED_STEPS.1);
        let bytes =
            self.stacks.bytes() + self.memo.bytes() + self.table.bytes() + self.reader.bytes();
        limits.check_steps(*steps, *furthest as usize).ok()?;
        limits.check_memory(bytes, "bytes in a chart").ok()?;
        self.tree.check(limits).ok()?;
        let is_worth_it = steps - steps_to_furthest <= allowance + steps_to_furthest / 8
            && *steps <= allowance + MAX_STEPS_PER_TERMINAL * u64::from(*furthest);
        is_worth_it.then_some(())
    }
}
