//! The general learner, whose hypotheses are any context-free grammars.
//!
//! It is *primal distributional learning* (Clark, "Learning context free grammars with the
//! syntactic concept lattice", 2010; Yoshinaka, "Towards dual approaches for learning context-free
//! grammars based on syntactic concept lattices", 2011), driven by counterexamples. A rule is a row
//! of *slots*, and is characterised by one *kernel* word, such as `a + a`. A slot is characterised
//! by the contexts that it stands in, and takes every *member* whose kernel passes in all of them.
//! The hypothesis is right if whatever a rule derives passes wherever its kernel does.
//!
//! A positive counterexample is [shrunk](shrink) to the one thing that is new in it, which the
//! cheapest [`repair`] then adds; [filling](fill) carries that to every other slot. A negative
//! counterexample is [blamed](blame) on one member of one slot. [`samples`] and [`search`]
//! look for the two kinds. What no query decides is left to three priors: [`lists`], [`clauses`]
//! and [`binding`]. Early accidents are undone by [relearning](relearn).
//!
//! To go on from a given grammar, [`import`] makes rules of it, [`revision`] mends them, and
//! [`export`] writes the difference back.

mod binding;
mod blame;
mod chart;
mod clauses;
mod conditions;
mod crossover;
mod declarations;
mod derivation;
mod dots;
mod emit;
mod export;
mod fill;
mod holes;
mod import;
mod inventory;
mod learner;
mod lists;
mod ngrams;
mod novelty;
mod prune;
mod relearn;
mod repair;
mod revision;
mod rules;
mod run;
mod samples;
mod scope;
mod search;
mod seed_contexts;
mod segment;
mod shrink;
mod suite;
mod vocabulary;

pub(crate) use conditions::Conditions;
pub(crate) use declarations::find_declarations;
pub(crate) use learner::GeneralLearner;
pub(crate) use run::Search;
pub(crate) use vocabulary::{Bracket, Entry, Separator, Vocabulary};
