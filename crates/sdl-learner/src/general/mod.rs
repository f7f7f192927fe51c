//! The general learner, whose hypotheses are any context-free grammars.
//!
//! It is *primal distributional learning* (Clark, "Learning context free grammars with the
//! syntactic concept lattice", 2010; Yoshinaka, "Towards dual approaches for learning context-free
//! grammars based on syntactic concept lattices", 2011), driven by counterexamples. The hypothesis
//! is right if whatever a rule derives passes wherever its kernel does.
//!
//! | Term | Meaning |
//! |---|---|
//! | to *pass* | A word passes in a context if the oracle accepts the two together. |
//! | *rule* | A row of slots, as `a + a` is one of three. |
//! | *kernel* | The one word that a rule was made for, and is tested by. |
//! | *slot* | A position in a rule. It takes members whose kernels pass in its contexts. |
//! | *member* | What a slot takes: the empty word, a terminal or a rule. |
//! | *default* | The member that a slot has in its rule's kernel. |
//! | *open* slot | One that takes phrases. Any other holds a *literal*, a keyword or operator. |
//! | *enclosed* slot | One between two literals, so that whatever passes there is a phrase. |
//! | *choice* | One slot with one of its members. |
//! | *origin* | The slot that a rule was made for. |
//! | *nonterminal* | The slots that have the same members. It has no name until the end. |
//! | *siblings* | Members of one nonterminal. |
//!
//! A positive counterexample is [shrunk](shrink) to the one thing that is new in it, which the
//! cheapest [`repair`] then adds; [filling](fill) carries that to every other slot. A negative
//! counterexample is [blamed](blame) on one choice. [`search`] and [`samples`] look for the two
//! kinds. What no query decides is left to three priors: [`lists`], [`clauses`] and [`binding`].
//! Early accidents are undone by [relearning](relearn). Brackets that take anything are hidden
//! from all of this, as [`token_trees`].
//!
//! To go on from a given grammar, [`import`] makes rules of it, [`revision`] repairs them, and
//! [`export`] writes the difference back.

mod binding;
mod blame;
mod chart;
mod clauses;
mod conditions;
mod cost;
mod crossover;
mod declarations;
mod derivation;
mod dots;
mod emit;
mod export;
mod fill;
mod holes;
mod ids;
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
mod shape;
mod shrink;
mod token_trees;
mod vocabulary;
mod word_list;

pub(crate) use conditions::Conditions;
pub(crate) use declarations::find_declarations;
pub(crate) use learner::GeneralLearner;
pub(crate) use run::SearchScope;
pub(crate) use vocabulary::{Bracket, Separator, TerminalInfo, Vocabulary};
