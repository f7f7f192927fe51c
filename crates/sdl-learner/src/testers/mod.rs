//! Equivalence oracles that know only some seeds, and test a hypothesis by membership queries.
//!
//! Each [`Tester`] writes a suite of words for a hypothesis, aimed at one kind of fault, and the
//! first word on which the oracle disagrees is a counterexample. [`SeedTester`] chains them. What
//! they try follows from the hypothesis and the seeds. Which letters make up names, numbers and
//! brackets only decides what is tried first.
//!
//! A word that the hypothesis accepts tests all of its parts at once, so such tests are long and
//! few. A word that it rejects tests one guess, so most of the cost lies in choosing those well.

mod alphabet;
mod automaton;
mod budget;
mod conformance;
mod constraints;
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
mod run;
mod seed_tester;
mod shrink;
mod special_cases;
mod stretches;
mod substitution;
mod suite;
mod sweeps;

pub(crate) use alphabet::{Alphabet, FREE_TEXT, probes};
pub(crate) use automaton::{Automaton, Stack};
pub use pumping::FiniteLimit;
pub(crate) use run::{Depth, TesterRun};
pub use seed_tester::{SeedTester, Tester};
