//! Typed indices into tables.

use crate::grammar::Nonterminal;

/// Defines an index of 32 bits for an [`IndexVec`](index_vec::IndexVec). Making one is not
/// checked, since the limits on memory keep every table far shorter than that.
macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident) => {
        index_vec::define_index_type! {
            $(#[$doc])*
            $visibility struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = true;
            DEFAULT = $name::from_raw_unchecked(0);
        }
    };
}
pub(crate) use id;

/// Lets this crate's tables be indexed by nonterminal.
#[doc(hidden)]
impl index_vec::Idx for Nonterminal {
    fn from_usize(index: usize) -> Self {
        Self::new(index)
    }

    fn index(self) -> usize {
        Nonterminal::index(self)
    }
}

id! {
    /// A place in [`Grammar::rules`](crate::grammar::Grammar::rules).
    pub(crate) struct RuleId
}
