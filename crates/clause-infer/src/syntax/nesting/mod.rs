//! What nests: brackets, and keyword pairs such as `do … end`.
//!
//! A closer and its openers are balanced in almost every example, which chance does not bring
//! about. The grammar is then visibly pushdown (Alur and Madhusudan, 2004): an opener and its
//! closer stand in one rule, so every sentence is balanced.
//!
//! The result is a tree of tokens for each example. Later stages work on its [regions](Region).

mod keywords;
mod pairs;
mod tree;

pub(super) use pairs::Pairs;
pub(super) use tree::{Node, Region, regions};
