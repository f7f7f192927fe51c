//! Graphviz: a box with each rule in EBNF, and an arrow to each nonterminal that it names.

use crate::Grammar;
use crate::notation::ebnf;

/// Graphviz refuses a quoted string of more than 16,384 bytes, so longer ones are joined by `+`.
const MAX_PIECE: usize = 2_000;

pub(in crate::notation) fn write(grammar: &Grammar) -> String {
    let mut text = "digraph grammar {\n  node [shape=box, fontname=monospace];\n".to_owned();
    if let Some(header) = ebnf::header(grammar) {
        text += &format!("  label={};\n", quote(&header));
    }
    for (rule, label) in ebnf::rules(grammar) {
        let head = rule.head.index();
        let style = if rule.head == grammar.start() { ", style=bold" } else { "" };
        text += &format!("  n{head} [label={}{style}];\n", quote(&label));
        text.extend(rule.mentions.iter().map(|n| format!("  n{head} -> n{};\n", n.index())));
    }
    text + "}\n"
}

/// A label of left-aligned lines, in which Graphviz finds no escapes or entities.
fn quote(text: &str) -> String {
    let mut quoted = "\"".to_owned();
    for (count, c) in (1..).zip(text.chars()) {
        match c {
            '\n' => quoted += "\\l",
            '&' => quoted += "&amp;",
            '"' | '\\' => quoted.extend(['\\', c]),
            _ => quoted.push(c),
        }
        if count % MAX_PIECE == 0 {
            quoted += "\" + \"";
        }
    }
    quoted + "\""
}
