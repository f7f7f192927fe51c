//! The open calls and the choice points, laid out as in Warren's abstract machine for Prolog.
//!
//! A frame stays after its call returns for as long as a choice point can bring the parser back
//! into that call. So the frames form a tree, in which a caller comes before its callees.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::table::RowId;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// Where the call began, and where it returns to.
    pub(super) entry: RowId,
    pub(super) next: RowId,
    /// The position, and the number of entries in the tree, when it began.
    pub(super) start: u32,
    pub(super) first_entry: u32,
    caller: u32,
    /// Its number in [`Stacks::continuations`], plus one, once that has been needed.
    continuation: u32,
}

/// Where to go on if all that comes after it fails.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChoicePoint {
    pub(super) row: RowId,
    pub(super) position: u32,
    /// How many entries the tree had.
    pub(super) entries: u32,
    /// For a delegated call, how many of its ends have been tried.
    pub(super) tried: u32,
    /// The open frame, and how many frames there were.
    frame: u32,
    frames: u32,
}

/// At least this many of the latest choice points are kept. An ambiguous grammar leaves them all
/// along the input, and a parser that must go back further is better off giving up.
const KEPT_CHOICES: usize = 1 << 15;

#[derive(Debug, Default)]
pub(super) struct Stacks {
    /// The first stands above the start symbol.
    frames: Vec<Frame>,
    open: u32,
    choices: Vec<ChoicePoint>,
    /// Numbers each distinct list of rows to return to, given as its first and the rest.
    continuations: IndexSet<(RowId, u32), FxBuildHasher>,
    /// Rows, positions and continuations at which the parser has been.
    visited: FxHashSet<(RowId, u32, u32)>,
}

impl Stacks {
    pub(super) fn reset(&mut self, row: RowId) {
        self.frames.clear();
        self.choices.clear();
        self.open = 0;
        self.call(row, row, 0, 0);
        self.forget_visits();
        self.continuations.clear();
        self.frames[0].continuation = u32::MAX;
    }

    pub(super) fn bytes(&self) -> usize {
        // A hash table takes about twice the room of its keys.
        let hashed = 2 * size_of::<[u32; 3]>() * (self.visited.len() + self.continuations.len());
        size_of_val(&self.frames[..]) + size_of_val(&self.choices[..]) + hashed
    }

    #[inline]
    pub(super) fn open(&self) -> Frame {
        self.frames[self.open as usize]
    }

    #[inline]
    pub(super) fn call(&mut self, entry: RowId, next: RowId, start: u32, first_entry: u32) {
        let caller = std::mem::replace(&mut self.open, self.frames.len() as u32);
        self.frames.push(Frame { entry, next, start, first_entry, caller, continuation: 0 });
    }

    #[inline]
    pub(super) fn leave(&mut self) -> Frame {
        debug_assert!(self.open().caller < self.open, "a caller comes before its callees");
        let (left, needed) = (self.open(), self.choices.last().map_or(0, |choice| choice.frames));
        self.frames.truncate(self.open.max(needed) as usize);
        self.open = left.caller;
        left
    }

    /// Drops the choice points that were made in the open call.
    #[inline]
    pub(super) fn cut(&mut self) {
        while self.choices.pop_if(|choice| choice.frames > self.open).is_some() {}
    }

    #[inline]
    pub(super) fn has_choice(&self) -> bool {
        !self.choices.is_empty()
    }

    #[inline]
    pub(super) fn add_choice(&mut self, row: RowId, position: u32, entries: u32, tried: u32) {
        let (frame, frames) = (self.open, self.frames.len() as u32);
        self.choices.push(ChoicePoint { row, position, entries, tried, frame, frames });
    }

    #[inline]
    pub(super) fn backtrack(&mut self) -> Option<ChoicePoint> {
        let choice = self.choices.pop()?;
        self.frames.truncate(choice.frames as usize);
        self.open = choice.frame;
        Some(choice)
    }

    /// Whether the parser is new to this row and position with these calls open. If it is not, it
    /// has failed from here before, or it would not have come back.
    pub(super) fn visit(&mut self, row: RowId, position: u32) -> bool {
        let continuation = self.continuation();
        self.visited.insert((row, position, continuation))
    }

    pub(super) fn forget_visits(&mut self) {
        if !self.visited.is_empty() {
            self.visited = FxHashSet::default();
        }
    }

    /// If there are many choice points, drops the older ones with the frames that only they need,
    /// and returns the position of the oldest that is left.
    pub(super) fn forget_old_choices(&mut self) -> Option<u32> {
        // The work below is in proportion to the frames, which the choice points must pay for.
        if self.choices.len() < 2 * KEPT_CHOICES + self.frames.len() / 16 {
            return None;
        }
        self.choices.drain(..self.choices.len() - KEPT_CHOICES);
        let oldest = self.choices[0];
        let caller = |&frame: &u32| (frame > 0).then(|| self.frames[frame as usize].caller);
        let mut needed: Vec<u32> = std::iter::successors(Some(oldest.frame), caller).collect();
        needed.reverse();
        let renumber = |frame: u32| match frame.checked_sub(oldest.frames) {
            Some(later) => needed.len() as u32 + later,
            None => needed.partition_point(|&other| other < frame) as u32,
        };
        let kept = needed.iter().copied().chain(oldest.frames..self.frames.len() as u32);
        for (new, old) in kept.enumerate() {
            let frame = self.frames[old as usize];
            self.frames[new] = Frame { caller: renumber(frame.caller), ..frame };
        }
        self.frames.truncate(renumber(self.frames.len() as u32) as usize);
        for choice in &mut self.choices {
            (choice.frame, choice.frames) = (renumber(choice.frame), renumber(choice.frames));
        }
        self.open = renumber(self.open);
        Some(oldest.position)
    }

    /// The number of the list of rows to which the open calls return.
    fn continuation(&mut self) -> u32 {
        let (mut frame, mut unnumbered) = (self.open as usize, SmallVec::<[usize; 16]>::new());
        while self.frames[frame].continuation == 0 {
            unnumbered.push(frame);
            frame = self.frames[frame].caller as usize;
        }
        unnumbered.into_iter().rfold(self.frames[frame].continuation, |rest, frame| {
            let frame = &mut self.frames[frame];
            frame.continuation = self.continuations.insert_full((frame.next, rest)).0 as u32 + 1;
            frame.continuation
        })
    }
}
