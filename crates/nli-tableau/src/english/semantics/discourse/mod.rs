//! Reads a problem as one text, and rewrites it as sentences that each stand alone.
//!
//! A tableau may put any two entries side by side, so no entry may depend on what came before it.
//! Each pass leaves a sentence as it is where it cannot tell what is meant.

mod aliases;
mod ellipsis;
mod free_variables;
mod markers;
mod personhood;
mod presupposition;
mod remnants;
mod resolution;
mod standards;

use crate::english::English;
use crate::problem::Problem;
use crate::semantics::Interpretation;

pub(super) fn interpret(english: &English, problem: &Problem) -> Interpretation {
    let premises = problem.premises.len();
    let problem = markers::strip(english, problem);
    let problem = ellipsis::complete(english, &problem);
    let problem = free_variables::close(english, problem);
    let problem = standards::index(english, problem);
    let (mut interpretation, people) = resolution::resolve(english, &problem);
    presupposition::add(english, &mut interpretation, people);
    debug_assert_eq!(interpretation.problem.premises.len(), premises, "premises keep their places");
    interpretation
}
