//! A recursive transition network for the treebank, and its generalisation.
//!
//! The network starts as a prefix tree, in which every place has states of its own. It is then
//! generalised in two steps.
//!
//! 1. [Merging](merging): places that have shown the same variety become one, and pool what they
//!    hold.
//! 2. [Backing off](back_off): each other place also takes the narrowest class that explains it,
//!    and gives that class nothing. So what is odd in one place stays there.
//!
//! Both only add sentences, so every example stays accepted.

mod back_off;
mod features;
mod fit;
mod merging;
mod prefix_tree;
mod states;
mod usage;

pub(super) use states::{Arc, Network, StateId};
pub(super) use usage::Usage;
