//! Formats that are only written, each for the tool that reads it.

pub(super) mod antlr;
pub(super) mod dcg;
pub(super) mod dot;
pub(super) mod gbnf;
pub(super) mod lark;
pub(super) mod nautilus;
mod prepare;
