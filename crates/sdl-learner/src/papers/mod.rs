//! The learners of the literature, as their papers give them. They need a teacher that knows the
//! language; see [`target`](crate::target).

mod angluin;
mod backtrace;
mod ishizaka;

pub use angluin::Angluin;
pub use ishizaka::{Ishizaka, Triple};
