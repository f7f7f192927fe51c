//! Parsing the examples without a grammar, by the way that people lay out and space their code.
//!
//! The result is a treebank. It need not be right: later stages generalise a place only as far as
//! its contents bear out, so a wrong tree costs recall and seldom precision.
//!
//! These terms are used here and in the later stages.
//!
//! - A *clause* is a statement without the statements in it, or an item of a list.
//! - An *operation* is a run of operands and operators, such as `-a.b + f(c)`.
//! - A *value* is an operation, or a looser form such as a conditional or a lambda.
//! - The *frame* of a clause is what remains without those, such as `for`, `in` and `:`.
//! - A token *touches* its neighbour if no space parts them.

mod chunker;
mod keyword_pairs;
mod mixfix;
mod operations;
mod operators;
mod specifiers;
mod statements;
mod treebank;
mod values;

pub(super) use chunker::Chunker;
pub(super) use statements::Statements;
pub(super) use treebank::{
    Bracket, ClauseKind, Constituent, Enclosure, Field, Label, Lead, Neighbour, Phrase, Sort,
};
