//! Parsers, parse trees and forests.
//!
//! [`Parser`] picks among three engines, which can also be called directly, each with its own
//! scratch space:
//!
//! | Engine | Grammars | Time |
//! |---|---|---|
//! | [`SimpleRecognizer`] | simple deterministic | one table look-up for each terminal |
//! | [`Earley`] | all | linear on LR(k) grammars, cubic at worst |
//! | [`Cyk`] | 2-standard or Chomsky form, with rules that may change | cubic, however many rules there are |

mod alphabet;
mod bits;
mod builder;
mod cyk;
mod descent;
mod earley;
mod flow;
mod forest;
mod input;
mod leaves;
mod limits;
mod parser;
mod preference;
mod reader;
mod recursion;
mod rejection;
mod render;
mod same;
mod simple;
mod tree;

pub use builder::TreeBuilder;
pub use cyk::{Cyk, CykChart, CykError};
pub use earley::{Earley, EarleyChart};
pub use forest::{Forest, TreeCount};
pub use input::Input;
pub use limits::ParseLimits;
pub use parser::Parser;
pub use rejection::{ParseError, Rejection};
pub use simple::{SimpleRecognizer, SimpleStack};
pub use tree::{Label, Node, Tree};
