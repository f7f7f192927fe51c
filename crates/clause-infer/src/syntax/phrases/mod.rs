//! Parsing the examples without a grammar, by the way that people lay out and space their code.
//!
//! The result is a treebank. It need not be right: later stages generalise a place only as far as
//! its contents bear out, so a wrong tree costs recall and seldom precision.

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
