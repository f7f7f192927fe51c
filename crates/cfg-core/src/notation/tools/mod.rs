//! Writers of the formats that other tools read.

pub(super) mod antlr;
pub(super) mod dcg;
pub(super) mod dot;
pub(super) mod gbnf;
pub(super) mod json;
pub(super) mod lark;
pub(super) mod nautilus;
mod prepare;
