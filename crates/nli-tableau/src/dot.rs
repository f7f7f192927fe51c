//! The boxes in which proofs and open branches are drawn.

use cfg_core::quoting::{dot_string, printable};

/// A DOT string that shows `rows` flush left.
pub(crate) fn label(rows: &[String]) -> String {
    dot_string(&rows.iter().map(|row| printable(row) + "\n").collect::<String>())
}

/// A graph of boxes, named and titled `name`.
pub(crate) fn graph(name: &'static str, body: &str) -> String {
    format!("digraph {name} {{\n  label={name};\n  labelloc=t;\n  node [shape=box];\n{body}}}\n")
}
