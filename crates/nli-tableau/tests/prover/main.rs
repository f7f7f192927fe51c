//! The prover, its proofs and its batches, with no neural model.

mod batch;
mod checker;
mod formulas;
mod laws;
mod policies;
mod printing;
mod search;
