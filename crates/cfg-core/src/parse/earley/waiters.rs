//! What is kept of finished Earley sets: the items that wait for a nonterminal.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::items::Item;
use super::tables::EarleyTables;
use super::trace::CallId;
use crate::grammar::Nonterminal;

/// An item that waits for `nonterminal`, held as what it then becomes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub(super) nonterminal: Nonterminal,
    /// Its place in the trace, if there is one.
    pub(super) call: CallId,
    pub(super) then: Item,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Waiters {
    /// By position. Those after the last offset belong to the set in hand.
    pub(super) all: Vec<Waiter>,
    offsets: Vec<u32>,
    /// The length of `all` at which to look for dead waiters.
    crowded: usize,
}

/// Sets with more waiters than this are sorted by nonterminal.
const SMALL: usize = 12;
/// The fewest waiters that are added between two collections, so that short inputs have none.
const MIN_GARBAGE: usize = 1 << 12;

impl Waiters {
    pub(super) fn reset(&mut self) {
        self.all.clear();
        self.offsets.clear();
        self.offsets.push(0);
        self.crowded = MIN_GARBAGE;
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.offsets[..])
    }

    /// The indices of the set in hand.
    #[inline]
    pub(super) fn open(&self) -> Range<usize> {
        self.offsets[self.offsets.len() - 1] as usize..self.all.len()
    }

    /// A stretch of the waiters at `position` that holds all those for `nonterminal`.
    #[inline(always)]
    pub(super) fn candidates(&self, position: usize, nonterminal: Nonterminal) -> &[Waiter] {
        &self.all[self.stretch(position, nonterminal)]
    }

    /// Finishes the set in hand, after which the parse goes on from the items `alive` alone.
    #[inline(always)]
    pub(super) fn close(&mut self, tables: &EarleyTables, alive: &[Item]) {
        if self.open().len() > SMALL {
            self.sort(self.open().start);
        }
        self.offsets.push(self.all.len() as u32);
        if self.all.len() > self.crowded {
            self.collect_garbage(tables, alive);
        }
    }

    /// The indices of the [`candidates`](Self::candidates).
    #[inline(always)]
    fn stretch(&self, position: usize, nonterminal: Nonterminal) -> Range<usize> {
        let (from, to) = (self.offsets[position] as usize, self.offsets[position + 1] as usize);
        if to - from <= SMALL {
            return from..to;
        }
        let from = from + self.all[from..to].partition_point(|w| w.nonterminal < nonterminal);
        from..from + self.all[from..to].partition_point(|w| w.nonterminal == nonterminal)
    }

    /// Also merges waiters that differ only in their origins, as the last symbols of a head's
    /// rules often do. Traced calls are all different.
    fn sort(&mut self, from: usize) {
        let key = |w: &Waiter| (w.nonterminal, w.then.slot, w.then.block, w.call);
        self.all[from..].sort_unstable_by_key(key);
        let mut kept = from;
        for index in from + 1..self.all.len() {
            let waiter = self.all[index];
            if key(&waiter) == key(&self.all[kept]) {
                self.all[kept].then.mask |= waiter.then.mask;
            } else {
                kept += 1;
                self.all[kept] = waiter;
            }
        }
        self.all.truncate(kept + 1);
    }

    /// Drops the waiters that no completion can reach any more, so that memory follows the
    /// input's depth rather than its length.
    #[cold]
    fn collect_garbage(&mut self, tables: &EarleyTables, alive: &[Item]) {
        let mut is_live = FixedBitSet::with_capacity(self.all.len());
        let mut agenda = alive.to_vec();
        while let Some(item) = agenda.pop() {
            let head = tables.dotted_rules[item.slot].head;
            for origin in item.origins() {
                // The waiters for one nonterminal at one position live and die together.
                let stretch = self.stretch(origin, head);
                let callers = stretch.filter(|&index| self.all[index].nonterminal == head);
                let unmarked = callers.take_while(|&index| !is_live.put(index));
                agenda.extend(unmarked.map(|index| self.all[index].then));
            }
        }

        let (mut kept, mut position) = (0, 0);
        for index in is_live.ones() {
            let passed = self.offsets[position..].iter().take_while(|&&o| o as usize <= index);
            let next = position + passed.count();
            self.offsets[position..next].fill(kept as u32);
            self.all[kept] = self.all[index];
            (kept, position) = (kept + 1, next);
        }
        self.offsets[position..].fill(kept as u32);
        self.all.truncate(kept);
        // Each collection is paid for by the waiters added since the last.
        self.crowded = 2 * kept + self.offsets.len() / 4 + MIN_GARBAGE;
    }
}
