//! Differential testing: where a program disagrees with a grammar, or with another program.

mod check;
mod diff;

pub use self::check::{check, check_with};
pub use self::diff::{Diff, diff, diff_with};
