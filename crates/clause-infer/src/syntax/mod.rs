//! The syntax of real code, data and logs from raw examples, tokens included. Start at [`infer`].
//!
//! A blind search finds no grammar of a few hundred rules. This method first reads off the
//! structure that people put into text for each other, and searches only within that:
//!
//! 1. the tokens: strings, comments, names, numbers, operators and keywords;
//! 2. what nests: brackets, keyword pairs and indentation;
//! 3. the statements, from the layout, and the expressions, from their operators;
//! 4. an automaton for what frames those, by merging states while the description gets shorter;
//! 5. the classes of expressions and statements that its arcs take.
//!
//! Every stage cuts or pools the examples and none drops any, so the grammar accepts them all.

mod assemble;
mod automaton;
mod classes;
mod expressions;
mod fillers;
mod keywords;
mod lexical;
mod nesting;
mod profile;
mod reading;
mod roles;
mod rules;
mod scopes;
mod selection;
mod statements;
mod terms;
mod treebank;

pub use reading::WhiteSpace;
pub use selection::{
    HeldOut, Inference, MAX_BYTES, SyntaxError, has_nesting, has_open_classes, infer, infer_with,
};
