//! The inner step of CYK, remembered: which symbols derive one of a set and then one of another.
//!
//! A proof parses many rows that differ in one item, and parses them again in each round. Their
//! spans have few distinct sets of symbols, so the sets are numbered and each pair is joined once.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::binary::{BinaryGrammar, BinarySymbol};
use crate::ids::id;

/// All is forgotten when it takes more than this, which is about half of the grammar's own tables.
const MAX_BYTES: usize = 16 << 20;

id! {
    /// A set of symbols in [`Products`].
    pub(super) struct SetId
}

#[derive(Default)]
pub(super) struct Products {
    sets: IndexSet<FixedBitSet, FxBuildHasher>,
    heads: FxHashMap<(SetId, SetId), Vec<BinarySymbol>>,
    bytes: usize,
}

impl Products {
    /// Makes room if there is none, which ends the life of every [`SetId`].
    pub(super) fn make_room(&mut self) {
        if self.bytes > MAX_BYTES {
            *self = Self::default();
        }
    }

    pub(super) fn intern(&mut self, set: &FixedBitSet) -> SetId {
        SetId::new(self.sets.get_index_of(set).unwrap_or_else(|| {
            self.bytes += size_of_val(set) + size_of_val(set.as_slice());
            self.sets.insert_full(set.clone()).0
        }))
    }

    /// The heads of the rules whose two symbols are in `left` and in `right`, and the steps that
    /// it took to find them.
    pub(super) fn heads(
        &mut self,
        grammar: &BinaryGrammar,
        left: SetId,
        right: SetId,
    ) -> (&[BinarySymbol], usize) {
        let mut steps = 1;
        let heads = self.heads.entry((left, right)).or_insert_with(|| {
            let (rights, mut heads) = (&self.sets[right.index()], Vec::new());
            for pairs in self.sets[left.index()].ones().map(|left| &grammar.pairs[left]) {
                steps += 1 + pairs.len();
                heads.extend(pairs.iter().filter(|pair| rights[pair.0]).map(|pair| pair.1));
            }
            self.bytes +=
                size_of::<((SetId, SetId), Vec<BinarySymbol>)>() + size_of_val(&heads[..]);
            heads
        });
        (heads, steps + heads.len())
    }
}
