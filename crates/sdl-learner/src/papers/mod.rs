//! The learners of the literature, as their papers give them. They need a teacher that knows the
//! language; see [`target`](crate::target).

mod angluin;
mod backtrace;
mod derivative;
mod ishizaka;

pub use angluin::Angluin;
pub use derivative::DerivativeLearner;
pub use ishizaka::{Ishizaka, Triple};
