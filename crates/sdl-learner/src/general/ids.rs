//! The typed indices of the hypothesis.

use cfg_core::Terminal;
use index_vec::define_index_type;

define_index_type! {
    /// Whatever can fill a slot: the empty word, a terminal or a rule, numbered in that order.
    pub(super) struct Member = u32;
}

define_index_type! {
    /// A rule, numbered in the order in which they were made.
    pub(super) struct RuleId = u32;
}

define_index_type! {
    /// A slot, numbered likewise.
    pub(super) struct SlotId = u32;
}

impl Member {
    pub(super) const EMPTY: Self = Self::from_raw_unchecked(0);

    pub(super) fn token(terminal: Terminal) -> Self {
        Self::from_raw(terminal + 1)
    }
}

impl SlotId {
    /// The start symbol, whose one context is empty.
    pub(super) const START: Self = Self::from_raw_unchecked(0);
}
