//! From the network to a grammar that people can read.

mod assemble;
mod fillers;
mod names;
mod order;
mod rules;
mod terms;

pub(super) use assemble::Syntax;
