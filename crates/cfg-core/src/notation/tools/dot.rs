//! Graphviz: a box with each rule in EBNF, and an arrow to each nonterminal that it names.

use crate::grammar::Grammar;
use crate::notation::ebnf;
use crate::quoting::dot_string;

pub(in crate::notation) fn write(grammar: &Grammar) -> String {
    let mut text = "digraph grammar {\n  node [shape=box, fontname=monospace];\n".to_owned();
    let ebnf::EbnfText { header, rules, rest } = ebnf::EbnfText::new(grammar);
    if !header.is_empty() {
        text += &format!("  label={};\n", dot_string(&header));
    }
    for (rule, label) in rules {
        let head = rule.head.index();
        let style = if rule.head == grammar.start() { ", style=bold" } else { "" };
        text += &format!("  n{head} [label={}{style}];\n", dot_string(&label));
        text.extend(rule.mentions.iter().map(|n| format!("  n{head} -> n{};\n", n.index())));
    }
    if !rest.is_empty() {
        text += &format!("  rest [label={}, shape=note];\n", dot_string(rest.trim_start()));
    }
    text + "}\n"
}
