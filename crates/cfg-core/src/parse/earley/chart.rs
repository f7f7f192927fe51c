//! Earley's recogniser.
//!
//! Of a finished set, only the items that wait for a nonterminal are kept. Nullable symbols are
//! stepped over as Aycock and Horspool do, so no completion has an empty span.

use fixedbitset::FixedBitSet;

use super::derive::PartialForest;
use super::items::{Item, ItemSet};
use super::tables::{AfterDot, EarleyTables, Lookahead, SlotId};
use super::trace::{CallId, Reason, Trace, TraceLevel};
use super::waiters::{Waiter, Waiters};
use crate::grammar::Nonterminal;
use crate::parse::alphabet::Alphabet;
use crate::parse::limits::ParseLimits;
use crate::parse::preference::Disambiguator;
use crate::parse::reader::InputReader;
use crate::parse::rejection::Expected;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// Scratch space for [`Earley`](crate::parse::Earley). Reuse one to save allocations.
#[derive(Clone, Debug, Default)]
pub struct EarleyChart {
    waiters: Waiters,
    /// The items of the position in hand that began earlier.
    current: ItemSet,
    /// New items that complete a nonterminal or stand before a nullable one.
    agenda: Vec<Item>,
    /// The items that read the previous terminal, with the dot still before it.
    read: Vec<Item>,
    reading: Vec<Item>,
    /// By nonterminal.
    predicted: Vec<Prediction>,
    /// Counts every position ever visited, so that `predicted` never needs clearing.
    clock: u64,
    pub(super) steps: u64,
    /// Whether the nonterminal sought derives all that has been read.
    has_goal: bool,
    /// If there is a trace, the lengths that it derives and that something can follow.
    pub(super) ends: Vec<u32>,
    /// The tokens that can come next, if the lexer is contextual.
    allowed: FixedBitSet,
    pub(super) trace: Trace,
    pub(super) partial: PartialForest,
    pub(super) disambiguator: Disambiguator,
}

/// How a run of the recogniser ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recognition {
    /// How many terminals it took.
    pub(super) length: usize,
    /// Whether those are derived, and are all that there are but for a supplied `NEWLINE`.
    pub(super) is_accepted: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Prediction {
    clock: u64,
    /// The waiter that asked for it, unless several did.
    sole_waiter: Option<u32>,
}

impl EarleyChart {
    /// Reads on from position `from` for as long as `start` can derive more.
    pub(super) fn recognize(
        &mut self,
        tables: &EarleyTables,
        (start, from): (Nonterminal, usize),
        reader: &mut InputReader<'_>,
        keep: TraceLevel,
        limits: &ParseLimits,
    ) -> Result<Recognition, LimitExceeded> {
        self.reset(tables, keep);
        let (wants_context, entry) = (reader.wants_context(), tables.entries[start.index()]);
        let has_layout = tables.grammar.terminals().lexer().is_some_and(|l| l.layout().is_some());
        let mut position = 0;
        loop {
            let next = if wants_context {
                self.complete(tables, Lookahead::MAX);
                reader.get_among(from + position, self.allowed_tokens(tables, position))
            } else {
                reader.get(from + position)
            };
            let lookahead = tables.lookahead(next);
            let is_optional = has_layout && reader.is_supplied_newline(from + position);
            if !wants_context {
                self.complete(
                    tables,
                    1 << lookahead | Lookahead::from(is_optional) << Alphabet::END,
                );
            }
            self.has_goal |= position == 0 && tables.is_nullable(start);
            if self.has_goal
                && self.trace.is_on()
                && tables.slots[SlotId::finished(start)].viable >> lookahead & 1 == 1
            {
                self.ends.push(position as u32);
            }
            let Some(terminal) = next else {
                return Ok(Recognition { length: position, is_accepted: self.has_goal });
            };
            self.predict(tables, position, terminal, lookahead, entry.filter(|_| position == 0));
            if self.reading.is_empty() {
                reader.check_lexer(from + position)?;
                return Ok(Recognition {
                    length: position,
                    is_accepted: is_optional && self.has_goal,
                });
            }
            self.shorten_tail_calls(tables, position);
            self.waiters.close(tables, &self.reading);
            std::mem::swap(&mut self.read, &mut self.reading);
            self.reading.clear();
            limits.check_memory(self.bytes() + reader.bytes(), "bytes in a chart")?;
            limits.check_steps(self.steps, position)?;
            position += 1;
        }
    }

    /// What could have come at the fault that [`recognize`](Self::recognize) has just found.
    pub(super) fn expected(&mut self, tables: &EarleyTables, fault: usize) -> Expected {
        self.trace.reset(TraceLevel::Nothing);
        self.complete(tables, Lookahead::MAX);
        let slots: Vec<SlotId> = self.open_slots(tables, fault).collect();
        Expected {
            terminals: tables.first_terminals(&slots),
            names: Some(tables.first_names(&slots)),
            could_end: self.has_goal || (fault == 0 && tables.is_nullable(tables.grammar.start())),
        }
    }

    /// The slots from which all that is predicted at `position` follows.
    fn open_slots(&self, tables: &EarleyTables, position: usize) -> impl Iterator<Item = SlotId> {
        let initial = &tables.corners[tables.grammar.start().index()][..];
        let initial = if position == 0 { initial } else { &[] };
        self.current.items().iter().map(|item| item.slot).chain(initial.iter().copied())
    }

    fn allowed_tokens(&mut self, tables: &EarleyTables, position: usize) -> &FixedBitSet {
        let mut allowed = std::mem::take(&mut self.allowed);
        allowed.clone_from(&tables.token_sets[0]);
        allowed.clear();
        (self.open_slots(tables, position))
            .for_each(|s| tables.allow_first_tokens(s, &mut allowed));
        self.allowed = allowed;
        &self.allowed
    }

    fn reset(&mut self, tables: &EarleyTables, keep: TraceLevel) {
        self.waiters.reset();
        self.read.clear();
        self.reading.clear();
        self.predicted.resize(tables.goal.index() + 1, Prediction::default());
        self.steps = 0;
        self.ends.clear();
        self.trace.reset(keep);
    }

    fn bytes(&self) -> usize {
        self.waiters.bytes() + self.trace.bytes()
    }

    /// Fills `current` with all that follows from the last terminal and suits the lookahead.
    #[inline(always)]
    fn complete(&mut self, tables: &EarleyTables, lookahead: Lookahead) {
        let Self { waiters, current, agenda, read, trace, steps, has_goal, .. } = self;
        current.clear();
        *has_goal = false;
        let mut inserter = ItemInserter { tables, lookahead, current, agenda, trace };
        for &item in &*read {
            let slot = tables.slots[item.slot].target;
            inserter.add(Item { slot, ..item }, Some(Reason::Read(item.slot)));
        }
        while let Some(item) = inserter.agenda.pop() {
            if !tables.is_finished(item.slot) {
                let slot = tables.slots[item.slot].target;
                inserter.add(Item { slot, ..item }, Some(Reason::Skip(item.slot)));
                continue;
            }
            let head = item.slot.head();
            *has_goal |= head == tables.goal;
            for origin in item.origins() {
                let candidates = waiters.candidates(origin, head);
                *steps += 1 + candidates.len() as u64;
                let callers = candidates.iter().filter(|waiter| waiter.nonterminal == head);
                if inserter.trace.is_crowded() {
                    inserter.add_bundle((origin, head), callers);
                    continue;
                }
                for waiter in callers {
                    inserter.add(waiter.then, Some(Reason::Return(waiter.call)));
                }
            }
        }
        if trace.is_on() {
            trace.end_position(tables);
        }
    }

    /// Sorts the items at `position`, old and predicted, into readers and waiters.
    #[inline(always)]
    fn predict(
        &mut self,
        tables: &EarleyTables,
        position: usize,
        terminal: Terminal,
        lookahead: usize,
        entry: Option<SlotId>,
    ) {
        self.clock += 1;
        let mut next = self.waiters.all.len();
        for index in 0..self.current.items().len() {
            let item = self.current.items()[index];
            if tables.slots[item.slot].first >> lookahead & 1 == 1 {
                self.expect(tables, item, position, terminal);
            }
        }
        if let Some(entry) = entry {
            self.expect(tables, Item::new(entry, 0), 0, terminal);
        }
        while let Some(&Waiter { nonterminal, .. }) = self.waiters.all.get(next) {
            let prediction = &mut self.predicted[nonterminal.index()];
            if prediction.clock == self.clock {
                prediction.sole_waiter = None;
            } else {
                *prediction = Prediction { clock: self.clock, sole_waiter: Some(next as u32) };
                for &slot in tables.predictions(nonterminal, lookahead) {
                    self.expect(tables, Item::new(slot, position), position, terminal);
                }
            }
            next += 1;
        }
    }

    /// Files `item` as one that reads `terminal`, or as a waiter for the nonterminal after its dot.
    #[inline(always)]
    fn expect(&mut self, tables: &EarleyTables, item: Item, position: usize, terminal: Terminal) {
        let slot = &tables.slots[item.slot];
        // With the sorting and storing to come, this takes about as long as two additions.
        self.steps += 2;
        match slot.next {
            AfterDot::Class(class) if tables.confirms(class, terminal) => self.reading.push(item),
            AfterDot::Class(_) | AfterDot::End => {}
            AfterDot::Nonterminal(nonterminal) | AfterDot::Nullable(nonterminal) => {
                let call = if self.trace.is_on() {
                    self.trace.call(item.slot, position)
                } else {
                    CallId::default()
                };
                let then = Item { slot: slot.target, ..item };
                self.waiters.all.push(Waiter { nonterminal, call, then });
            }
        }
    }

    /// Leo's optimisation. A waiter that would only complete its rule, for the sake of a single
    /// other waiter, goes straight to what that one becomes. Right recursion so takes no chain
    /// of completions.
    #[inline(always)]
    fn shorten_tail_calls(&mut self, tables: &EarleyTables, position: usize) {
        // A sole waiter precedes those that it predicted, so it is shortened before they are.
        for index in self.waiters.open() {
            let Waiter { then, call, .. } = self.waiters.all[index];
            if !tables.is_finished(then.slot) || !then.mask.is_power_of_two() {
                continue;
            }
            let (head, origin) = (then.slot.head(), then.first_origin());
            let caller = if origin == position {
                self.predicted[head.index()].sole_waiter.map(|sole| self.waiters.all[sole as usize])
            } else {
                let candidates = self.waiters.candidates(origin, head);
                let mut callers = candidates.iter().filter(|waiter| waiter.nonterminal == head);
                callers.next().filter(|_| callers.next().is_none()).copied()
            };
            if let Some(caller) = caller {
                self.waiters.all[index].then = caller.then;
                if self.trace.is_on() {
                    self.trace.shortcut(call, caller.call);
                }
            }
        }
    }
}

/// The parts of a chart that adding an item changes.
struct ItemInserter<'a> {
    tables: &'a EarleyTables,
    lookahead: Lookahead,
    current: &'a mut ItemSet,
    agenda: &'a mut Vec<Item>,
    trace: &'a mut Trace,
}

impl ItemInserter<'_> {
    /// A waiter with one origin keeps a link of its own. There are only quadratically many, and
    /// each would take a search of every bundle to find.
    #[inline(never)]
    fn add_bundle<'w>(
        &mut self,
        completed: (usize, Nonterminal),
        callers: impl Iterator<Item = &'w Waiter> + Clone,
    ) {
        let is_bundled = |waiter: &Waiter| !waiter.then.mask.is_power_of_two();
        for item in self.trace.link_bundle(completed, callers.clone().filter(|w| is_bundled(w))) {
            self.add(Item { slot: self.tables.slots[item.slot].target, ..item }, None);
        }
        for waiter in callers.filter(|waiter| !is_bundled(waiter)) {
            self.add(waiter.then, Some(Reason::Return(waiter.call)));
        }
    }

    /// Adds `item` if the lookahead can follow it, and puts it on the agenda if more follows from
    /// it.
    #[inline(always)]
    fn add(&mut self, item: Item, reason: Option<Reason>) {
        let slot = &self.tables.slots[item.slot];
        if slot.viable & self.lookahead == 0 {
            return;
        }
        let new = self.current.insert(item);
        if let Some(reason) = reason.filter(|_| self.trace.is_on()) {
            self.trace.link(item, new, reason);
        }
        if new != 0 && matches!(slot.next, AfterDot::End | AfterDot::Nullable(_)) {
            self.agenda.push(Item { mask: new, ..item });
        }
    }
}
