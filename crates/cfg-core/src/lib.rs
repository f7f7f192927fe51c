//! Context-free grammars over characters, bytes or words.

mod builder;
mod grammar;
mod partition;
mod ranges;
pub mod run;
mod simple;
mod terminals;

pub use builder::{BuildError, GrammarBuilder, Part};
pub use grammar::{Body, Class, Grammar, Nonterminal, Rule, Symbol};
pub use partition::Partition;
pub use ranges::RangeSet;
pub use simple::{Lead, NotSimple, SimpleGrammar, SimpleRule, Tail};
pub use terminals::{Terminal, TerminalKind, Terminals, Tokenizer};
