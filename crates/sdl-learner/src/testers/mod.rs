//! Equivalence oracles that know only some seeds, and test a hypothesis by membership queries.
//!
//! Each [`Tester`] writes a suite of words for a hypothesis, aimed at one kind of fault, and the
//! first word on which the oracle disagrees is a counterexample. [`SeedTester`] chains them. What
//! they try follows from the hypothesis and the seeds. Which letters make up names, numbers and
//! brackets only decides what is tried first.
//!
//! A word that the hypothesis accepts tests all of its parts at once, so such tests are long and
//! few. A word that it rejects tests one guess, so most of the cost lies in choosing those well.

mod allowance;
mod alphabet;
mod automaton;
mod chain;
mod conformance;
mod coverage;
mod edits;
mod exploration;
mod families;
mod identifiers;
mod mutation;
mod pairwise;
mod phrases;
mod pumping;
mod replay;
mod shrink;
mod side_conditions;
mod stretches;
mod substitution;
mod suite;
mod testing;

pub(crate) use alphabet::{Alphabet, FREE_TEXT, scouts};
pub(crate) use automaton::{Automaton, Stack};
pub use chain::{SeedTester, Tester};
pub use pumping::FiniteLimit;
pub(crate) use testing::{Depth, Testing};
