//! Parsers, parse trees and forests.
//!
//! [`Parser`] picks among four engines. Three can also be called directly, each with its own
//! scratch space:
//!
//! | Engine | Grammars | Time |
//! |---|---|---|
//! | [`SimpleRecognizer`] | simple deterministic | one table look-up for each terminal |
//! | top-down, for trees | all, handing to Earley what it cannot do | linear, or it gives up |
//! | [`Earley`] | all | linear on LR(k) grammars, cubic at worst |
//! | [`Cyk`] | 2-standard or Chomsky form, with rules that may change | cubic, however many rules there are |
//!
//! # The first tree
//!
//! Of several trees, [`Parser::tree`], [`Earley::tree`] and [`Forest::tree`] give the same one:
//! from the top down and from left to right, it takes the earliest alternative that leads to a
//! whole tree. Repetitions are greedy, and so is a list that is written `list ::= list x | y`.
//! Only if that tree cannot be found within the [limits](ParseLimits) is another returned.

mod alphabet;
mod bits;
mod builder;
mod conditions;
mod cyk;
mod descent;
mod earley;
mod forest;
mod input;
mod leaves;
mod limits;
mod parser;
mod postorder;
mod preference;
mod reader;
mod recursion;
mod rejection;
mod render;
mod same;
mod simple;
mod tree;

pub use builder::TreeBuilder;
pub(crate) use conditions::{ConditionChecker, RequiredText};
pub use cyk::{Cyk, CykChart, CykError};
pub use earley::{Earley, EarleyChart};
pub use forest::{Forest, TreeCount};
pub use input::Input;
pub use limits::ParseLimits;
pub use parser::Parser;
pub use rejection::{ParseError, Rejection};
pub use simple::{SimpleRecognizer, SimpleStack};
pub use tree::{Label, Node, Tree};
