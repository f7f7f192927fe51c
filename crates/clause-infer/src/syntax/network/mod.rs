//! A recursive transition network (Woods, 1970) for the treebank, and its generalisation.
//!
//! The network starts as a prefix tree, in which every *place*, or position in a tree, has states
//! of its own. It is then generalised in two steps.
//!
//! 1. [Merging](merging): places that have shown the same variety become one, and pool what they
//!    hold.
//! 2. [Backing off](back_off): each other place also accepts the phrases of the narrowest class
//!    that explains it, its *base*, and gives that class nothing. So what is odd in one place stays
//!    there.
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
