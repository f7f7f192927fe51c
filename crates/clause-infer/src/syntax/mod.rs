//! The syntax of real code, data and logs from raw examples, tokens included. Start at [`infer`].
//!
//! A blind search finds no grammar of a few hundred rules. This method first reads off the
//! structure that people put into text for each other, and searches only within that:
//!
//! 1. the tokens: strings, comments, names, numbers, operators and keywords;
//! 2. what nests: brackets, keyword pairs and indentation;
//! 3. a treebank of statements, lists and expressions, from layout and spacing;
//! 4. a recursive transition network for it, whose states merge on evidence;
//! 5. rules for those states, tidied for people to read.
//!
//! Every stage cuts or pools the examples and none drops any, so the grammar accepts them all.
//!
//! The stages are heuristics. Unless a comment derives one, their thresholds were set by trial on
//! real code, data and logs, and they affect only how well the grammar generalises.

mod declarations;
mod inference;
mod keywords;
mod lexical;
mod lines;
mod nesting;
mod network;
mod output;
mod phrases;
mod scopes;
mod selection;
mod stages;
mod suitability;
mod tally;
mod white_space;

pub use inference::{Inference, MAX_BYTES, SyntaxError, infer, infer_with};
pub use selection::HeldOut;
pub use suitability::{has_nesting, has_open_classes};
pub use white_space::WhiteSpace;
