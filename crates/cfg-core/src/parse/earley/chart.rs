//! Earley's recogniser.
//!
//! Of a finished set, only the items that wait for a nonterminal are kept. Nullable symbols are
//! stepped over as Aycock and Horspool do, so no completion has an empty span.

use super::items::{Item, ItemSet};
use super::tables::{Lookahead, Next, Tables};
use super::trace::{Cause, Keep, Trace};
use crate::parse::ParseLimits;
use crate::run::LimitExceeded;
use crate::{RangeSet, Terminal};

/// Scratch space for [`Earley`](crate::parse::Earley). Reuse one to save allocations.
#[derive(Clone, Debug, Default)]
pub struct EarleyChart {
    /// Those of position `i` are `waiters[offsets[i]..offsets[i + 1]]`.
    waiters: Vec<Waiter>,
    offsets: Vec<u32>,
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
    steps: u64,
    pub(super) trace: Trace,
}

/// An item that waits for `nonterminal`, held as what it then becomes.
#[derive(Clone, Copy, Debug)]
struct Waiter {
    nonterminal: u32,
    /// Its place in the trace, if there is one.
    call: u32,
    then: Item,
}

#[derive(Clone, Copy, Debug, Default)]
struct Prediction {
    clock: u64,
    /// The waiter that asked for it, unless several did.
    sole_waiter: Option<u32>,
}

/// Sets with more waiters than this are sorted by nonterminal.
const SMALL: usize = 12;

impl EarleyChart {
    /// Returns `None` if `sentence` is in the language, and otherwise the position of the fault.
    pub(super) fn recognize(
        &mut self,
        tables: &Tables,
        sentence: &[Terminal],
        keep: Keep,
        limits: &ParseLimits,
    ) -> Result<Option<usize>, LimitExceeded> {
        self.reset(tables, keep);
        for (position, &terminal) in sentence.iter().enumerate() {
            let lookahead = tables.lookahead(Some(terminal));
            self.complete(tables, 1 << lookahead);
            self.predict(tables, position, terminal, lookahead);
            if self.reading.is_empty() {
                return Ok(Some(position));
            }
            self.shorten_tail_calls(tables, position);
            self.advance(position);
            limits.check_memory(self.bytes(), "bytes in a chart")?;
            limits.check_steps(self.steps, position)?;
        }
        self.complete(tables, 1 << tables.lookahead(None));
        Ok((!self.could_end(tables, sentence.len())).then_some(sentence.len()))
    }

    /// The terminals that could have come at a fault, and whether the input could have ended.
    pub(super) fn expected(&mut self, tables: &Tables, fault: usize) -> (RangeSet, bool) {
        self.trace.reset(Keep::Nothing);
        self.complete(tables, Lookahead::MAX);
        let mut symbols: Vec<Next> =
            self.current.items().iter().map(|item| tables.slots[item.slot as usize].next).collect();
        symbols.extend((fault == 0).then_some(Next::Nonterminal(tables.goal)));
        (tables.first_terminals(symbols), self.could_end(tables, fault))
    }

    fn reset(&mut self, tables: &Tables, keep: Keep) {
        self.waiters.clear();
        self.offsets.clear();
        self.offsets.push(0);
        self.read.clear();
        self.reading.clear();
        self.predicted.resize(tables.goal as usize + 1, Prediction::default());
        self.steps = 0;
        self.trace.reset(keep);
    }

    fn could_end(&self, tables: &Tables, position: usize) -> bool {
        (position == 0 && tables.accepts_empty())
            || self.current.items().iter().any(|item| item.slot == tables.goal)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.waiters[..]) + size_of_val(&self.offsets[..]) + self.trace.bytes()
    }

    /// Fills `current` with all that follows from the last terminal and suits the lookahead.
    #[inline(always)]
    fn complete(&mut self, tables: &Tables, lookahead: Lookahead) {
        let Self { waiters, offsets, current, agenda, read, trace, steps, .. } = self;
        current.clear();
        let mut adder = Adder { tables, lookahead, current, agenda, trace };
        for &item in &*read {
            let slot = tables.slots[item.slot as usize].target;
            adder.add(Item { slot, ..item }, Cause::Read(item.slot));
        }
        while let Some(item) = adder.agenda.pop() {
            if !tables.is_finished(item.slot) {
                let slot = tables.slots[item.slot as usize].target;
                adder.add(Item { slot, ..item }, Cause::Skip(item.slot));
                continue;
            }
            for origin in item.origins() {
                let candidates = candidates(waiters, offsets, origin, item.slot);
                *steps += 1 + candidates.len() as u64;
                for waiter in candidates.iter().filter(|waiter| waiter.nonterminal == item.slot) {
                    adder.add(waiter.then, Cause::Return(waiter.call));
                }
            }
        }
        if trace.is_on() {
            trace.end_position();
        }
    }

    /// Sorts the items at `position`, old and predicted, into readers and waiters.
    #[inline(always)]
    fn predict(&mut self, tables: &Tables, position: usize, terminal: Terminal, lookahead: usize) {
        self.clock += 1;
        let mut next = self.waiters.len();
        for index in 0..self.current.items().len() {
            let item = self.current.items()[index];
            if tables.slots[item.slot as usize].first >> lookahead & 1 == 1 {
                self.expect(tables, item, position, terminal);
            }
        }
        if position == 0 {
            self.predicted[tables.goal as usize].sole_waiter = None;
            for &slot in tables.predictions(tables.goal, lookahead) {
                self.expect(tables, Item::new(slot, 0), 0, terminal);
            }
        }
        while let Some(&Waiter { nonterminal, .. }) = self.waiters.get(next) {
            let prediction = &mut self.predicted[nonterminal as usize];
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

    #[inline(always)]
    fn expect(&mut self, tables: &Tables, item: Item, position: usize, terminal: Terminal) {
        let slot = &tables.slots[item.slot as usize];
        self.steps += 1;
        match slot.next {
            Next::Class(class) if tables.confirms(class, terminal) => self.reading.push(item),
            Next::Class(_) | Next::End => {}
            Next::Nonterminal(nonterminal) | Next::Nullable(nonterminal) => {
                let call =
                    if self.trace.is_on() { self.trace.call(item.slot, position) } else { 0 };
                let then = Item { slot: slot.target, ..item };
                self.waiters.push(Waiter { nonterminal, call, then });
            }
        }
    }

    /// Leo's optimisation. A waiter that would only complete its rule, for the sake of a single
    /// other waiter, goes straight to what that one becomes. Right recursion so takes no chain
    /// of completions.
    #[inline(always)]
    fn shorten_tail_calls(&mut self, tables: &Tables, position: usize) {
        // A sole waiter precedes those that it predicted, so it is shortened before they are.
        for index in self.offsets[position] as usize..self.waiters.len() {
            let Waiter { then, call, .. } = self.waiters[index];
            if !tables.is_finished(then.slot) || !then.mask.is_power_of_two() {
                continue;
            }
            let (head, origin) = (then.slot, then.last_origin());
            let caller = if origin == position {
                self.predicted[head as usize].sole_waiter.map(|sole| self.waiters[sole as usize])
            } else {
                let candidates = candidates(&self.waiters, &self.offsets, origin, head);
                let mut callers = candidates.iter().filter(|waiter| waiter.nonterminal == head);
                callers.next().filter(|_| callers.next().is_none()).copied()
            };
            if let Some(caller) = caller {
                self.waiters[index].then = caller.then;
                if self.trace.is_on() {
                    self.trace.shortcut(call, caller.call);
                }
            }
        }
    }

    /// Closes the set at `position` and moves past its terminal.
    #[inline(always)]
    fn advance(&mut self, position: usize) {
        if self.waiters.len() - self.offsets[position] as usize > SMALL {
            self.sort_waiters(self.offsets[position] as usize);
        }
        std::mem::swap(&mut self.read, &mut self.reading);
        self.reading.clear();
        // Items only ever lead back, so the sets after the last origin of any are dead.
        let last = self.read.iter().map(|item| item.last_origin()).max().unwrap_or(position);
        if last < position {
            self.waiters.truncate(self.offsets[last + 1] as usize);
        }
        self.offsets.push(self.waiters.len() as u32);
    }

    /// Sorts the waiters after `from`, and merges those that differ only in their origins, as
    /// the last symbols of a head's rules often do. Traced calls are all different.
    fn sort_waiters(&mut self, from: usize) {
        let key = |w: &Waiter| (w.nonterminal, w.then.slot, w.then.block, w.call);
        self.waiters[from..].sort_unstable_by_key(key);
        self.steps += 2 * (self.waiters.len() - from) as u64;
        let mut kept = from;
        for index in from + 1..self.waiters.len() {
            let waiter = self.waiters[index];
            if key(&waiter) == key(&self.waiters[kept]) {
                self.waiters[kept].then.mask |= waiter.then.mask;
            } else {
                kept += 1;
                self.waiters[kept] = waiter;
            }
        }
        self.waiters.truncate(kept + 1);
    }
}

/// A stretch of the waiters at `position` that holds all those for `nonterminal`.
#[inline(always)]
fn candidates<'a>(
    waiters: &'a [Waiter],
    offsets: &[u32],
    position: usize,
    nonterminal: u32,
) -> &'a [Waiter] {
    let set = &waiters[offsets[position] as usize..offsets[position + 1] as usize];
    if set.len() <= SMALL {
        return set;
    }
    let set = &set[set.partition_point(|waiter| waiter.nonterminal < nonterminal)..];
    &set[..set.partition_point(|waiter| waiter.nonterminal == nonterminal)]
}

/// The parts of a chart that adding an item changes.
struct Adder<'a> {
    tables: &'a Tables,
    lookahead: Lookahead,
    current: &'a mut ItemSet,
    agenda: &'a mut Vec<Item>,
    trace: &'a mut Trace,
}

impl Adder<'_> {
    #[inline(always)]
    fn add(&mut self, item: Item, cause: Cause) {
        let slot = &self.tables.slots[item.slot as usize];
        if slot.viable & self.lookahead == 0 {
            return;
        }
        let new = self.current.insert(item);
        if self.trace.is_on() {
            self.trace.link(item, new, cause);
        }
        if new != 0 && matches!(slot.next, Next::End | Next::Nullable(_)) {
            self.agenda.push(Item { mask: new, ..item });
        }
    }
}
