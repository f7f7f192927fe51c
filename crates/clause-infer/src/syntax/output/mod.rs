//! From the network to a grammar.

mod assemble;
mod fillers;
mod order;

pub(super) use assemble::{Analysis, readable};
