//! Earley items, 64 origins at a time.

use super::tables::SlotId;
use crate::parse::bits;

/// A slot with a set of origins, all from one block of 64 positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub(super) slot: SlotId,
    pub(super) block: u32,
    pub(super) mask: u64,
}

impl Item {
    pub(super) fn new(slot: SlotId, origin: usize) -> Self {
        Self { slot, block: (origin / 64) as u32, mask: 1 << (origin % 64) }
    }

    /// Items with the same key differ only in their origins within the block.
    #[inline]
    pub(super) fn key(self) -> (SlotId, u32) {
        (self.slot, self.block)
    }

    pub(super) fn origins(self) -> impl Iterator<Item = usize> {
        bits::ones(self.mask).map(move |bit| self.block as usize * 64 + bit)
    }

    pub(super) fn first_origin(self) -> usize {
        self.block as usize * 64 + self.mask.trailing_zeros() as usize
    }
}

/// The items of the set in hand, merged by slot and block.
///
/// It is cleared at every terminal, which takes constant time here, and time in proportion
/// to the largest set so far in a general hash map.
#[derive(Clone, Debug)]
pub(super) struct ItemSet {
    items: Vec<Item>,
    /// Open addressing. A cell holds `base` plus an index into `items`; less means vacant.
    cells: Vec<u64>,
    base: u64,
}

impl Default for ItemSet {
    fn default() -> Self {
        Self { items: Vec::new(), cells: vec![0; 256], base: 1 }
    }
}

impl ItemSet {
    pub(super) fn items(&self) -> &[Item] {
        &self.items
    }

    pub(super) fn clear(&mut self) {
        self.base += self.items.len() as u64;
        self.items.clear();
    }

    /// Adds `item`, and returns the mask of its origins that are new.
    #[inline(always)]
    pub(super) fn insert(&mut self, item: Item) -> u64 {
        debug_assert_ne!(item.mask, 0, "an item has an origin");
        let mut cell = hash(item);
        loop {
            cell &= self.cells.len() - 1;
            let index = self.cells[cell].wrapping_sub(self.base);
            match self.items.get_mut(index as usize) {
                Some(old) if old.key() == item.key() => {
                    let new = item.mask & !old.mask;
                    old.mask |= new;
                    return new;
                }
                Some(_) => cell += 1,
                None => break,
            }
        }
        self.cells[cell] = self.base + self.items.len() as u64;
        self.items.push(item);
        if self.items.len() * 4 > self.cells.len() {
            self.grow();
        }
        item.mask
    }

    #[cold]
    fn grow(&mut self) {
        self.cells = vec![0; self.cells.len() * 2];
        for item in std::mem::take(&mut self.items) {
            self.insert(item);
        }
    }
}

/// Fibonacci hashing: the factor is 2⁶⁴ divided by the golden ratio.
fn hash(item: Item) -> usize {
    let key = u64::from(item.slot.raw()) << 20 ^ u64::from(item.block);
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize
}
