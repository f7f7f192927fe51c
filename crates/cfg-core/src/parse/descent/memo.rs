//! Bracketed stretches that were parsed and then backtracked over, kept for the next attempt.
//!
//! Without this, alternatives with a common beginning would take time exponential in the nesting.
//! It is packrat parsing (Ford, 2002), paid for only when the parser does backtrack.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::RowId;
use crate::parse::tree::TreeEntry;

#[derive(Clone, Debug)]
pub(super) struct MemoEntry {
    /// Where the stretch's rule begins.
    pub(super) row: RowId,
    pub(super) positions: Range<u32>,
    pub(super) entries: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Memo {
    /// The stretches in the tree so far, in the order of their ends.
    in_tree: Vec<MemoEntry>,
    /// Those taken out of it, with their ranges in `entries`.
    saved: FxHashMap<(RowId, u32), MemoEntry>,
    entries: Vec<TreeEntry>,
    /// No saved stretch begins at or after this position.
    horizon: u32,
}

impl Memo {
    pub(super) fn bytes(&self) -> usize {
        (self.in_tree.len() + 2 * self.saved.len()) * size_of::<MemoEntry>()
            + size_of_val(&self.entries[..])
    }

    /// Notes a stretch that has just been added to the tree.
    #[inline]
    pub(super) fn note(&mut self, parsed: MemoEntry) {
        debug_assert!(
            self.in_tree.last().is_none_or(|last| last.positions.end <= parsed.positions.end)
        );
        self.in_tree.push(parsed);
    }

    /// Forgets the stretches that end by `position`, to which the parser cannot go back.
    pub(super) fn forget_before(&mut self, position: u32) {
        self.in_tree.drain(..self.in_tree.partition_point(|p| p.positions.end <= position));
    }

    /// Where the stretch of `row` that begins at `position` ends, and its entries, if it is saved.
    #[inline]
    pub(super) fn retention(&self, row: RowId, position: u32) -> Option<(u32, &[TreeEntry])> {
        let parsed = (position < self.horizon).then(|| self.saved.get(&(row, position)))??;
        let entries = parsed.entries.start as usize..parsed.entries.end as usize;
        Some((parsed.positions.end, &self.entries[entries]))
    }

    /// Saves the stretches from `position` on, which are about to leave `tree`. Returns how many
    /// entries that copied.
    #[inline]
    pub(super) fn save(&mut self, position: u32, tree: &[TreeEntry]) -> usize {
        match self.in_tree.last() {
            Some(last) if last.positions.start >= position => self.save_some(position, tree),
            _ => 0,
        }
    }

    fn save_some(&mut self, position: u32, tree: &[TreeEntry]) -> usize {
        if position >= self.horizon {
            // The parser has moved on from all that is saved.
            self.saved = FxHashMap::default();
            self.entries.clear();
        }
        let kept = self.in_tree.partition_point(|parsed| parsed.positions.end <= position);
        let leaving = self.in_tree[kept..].iter().map(|parsed| parsed.entries.start);
        let (from, to) = (leaving.min().unwrap_or(0), self.entries.len() as u32);
        self.entries.extend(&tree[from as usize..]);
        for parsed in self.in_tree.drain(kept..) {
            let entries = parsed.entries.start - from + to..parsed.entries.end - from + to;
            self.horizon = self.horizon.max(parsed.positions.start + 1);
            self.saved
                .insert((parsed.row, parsed.positions.start), MemoEntry { entries, ..parsed });
        }
        tree.len() - from as usize
    }
}
