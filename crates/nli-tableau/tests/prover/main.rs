//! The prover, its proofs and its batches, with no neural model.

mod batch;
mod checker;
mod first_order;
mod formulas;
mod laws;
mod policies;
mod printing;
#[path = "../problems/mod.rs"]
mod problems;
mod quantifiers;
mod search;
