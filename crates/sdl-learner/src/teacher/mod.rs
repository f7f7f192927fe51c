//! Teachers: whatever answers equivalence queries.
//!
//! | Teacher | Knows | Judges | Its best [`Verdict`](crate::Verdict) |
//! |---|---|---|---|
//! | [`Exact`] | a simple grammar | simple hypotheses | a proof |
//! | [`Bounded`] | any grammar | any hypothesis | agreement up to a length |
//! | [`Sampling`] | a source of words | any hypothesis | probably approximately correct |
//! | [`Chain`] | other teachers | what one of them judges | the best of theirs |
//!
//! A [`Parser`](cfg_core::Parser) of the grammar answers the membership queries, and
//! [`Derivatives`] answers Yokomori's.

mod bounded;
mod chain;
mod choice;
mod derivatives;
mod exact;
mod random_target;
mod sampling;
mod short_words;

pub use bounded::Bounded;
pub use chain::Chain;
pub use choice::Choice;
pub use derivatives::Derivatives;
pub use exact::Exact;
pub use random_target::RandomTarget;
pub use sampling::{Sampling, words_near};
