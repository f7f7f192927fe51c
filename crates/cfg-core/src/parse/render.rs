//! Trees and forests as text and as Graphviz pictures.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::{Forest, Label, Node, Tree};
use crate::quoting::dot_string;
use crate::{Grammar, Terminal, TerminalKind};

impl Tree {
    /// The tree on one line, as `(sum (digit "1") "+" (digit "2"))`, in the names of `grammar`.
    ///
    /// It reads as the grammar was written: the nonterminals behind `?`, `*`, `+` and groups give
    /// way to their children, and neighbouring characters make one string.
    pub fn to_text(&self, grammar: &Grammar) -> String {
        let mut text = String::new();
        for mark in self.outline(grammar) {
            if !text.is_empty() && !matches!(mark, Mark::Close) {
                text.push(' ');
            }
            match mark {
                Mark::Open(name) => text.extend(["(", &shown(name)]),
                Mark::Leaves(leaves) => text.push_str(&quoted(grammar, leaves)),
                Mark::Close => text.push(')'),
            }
        }
        text
    }

    /// The nodes of [`to_text`](Self::to_text) in Graphviz's DOT language.
    pub fn to_dot(&self, grammar: &Grammar) -> String {
        let mut dot = Dot::new("tree");
        let mut ancestors = Vec::new();
        for (id, mark) in self.outline(grammar).into_iter().enumerate() {
            let parent = ancestors.last().copied();
            match mark {
                Mark::Open(name) => {
                    dot.node(id, "ellipse", &shown(name));
                    ancestors.push(id);
                }
                Mark::Leaves(leaves) => dot.node(id, "box", &quoted(grammar, leaves)),
                Mark::Close => {
                    ancestors.pop();
                    continue;
                }
            }
            parent.into_iter().for_each(|parent| dot.edge(parent, id));
        }
        dot.finish()
    }

    fn outline<'a>(&'a self, grammar: &'a Grammar) -> Vec<Mark<'a>> {
        let joins_leaves =
            matches!(grammar.terminals().kind(), TerminalKind::Chars | TerminalKind::Bytes);
        let mut marks = Vec::new();
        let mut open: Vec<Node<'_>> = Vec::new();
        for node in self.nodes() {
            while open.pop_if(|ancestor| ancestor.after() <= node.index()).is_some() {
                marks.push(Mark::Close);
            }
            match (node.label(), marks.last_mut()) {
                (Label::Terminal(_), Some(Mark::Leaves(leaves))) if joins_leaves => {
                    let position = node.span().start;
                    *leaves = &self.sentence()[position - leaves.len()..=position];
                }
                (Label::Terminal(_), _) => marks.push(Mark::Leaves(node.terminals())),
                (Label::Nonterminal(n), _) if grammar.operator(n).is_none() || open.is_empty() => {
                    marks.push(Mark::Open(grammar.name(n)));
                    open.push(node);
                }
                (Label::Nonterminal(_), _) => {}
            }
        }
        marks.extend(open.iter().map(|_| Mark::Close));
        marks
    }
}

impl Forest {
    /// The forest in Graphviz's DOT language, in the names of `grammar`.
    ///
    /// A nonterminal is labelled with its span, and the beginning of a rule with its span alone.
    /// A node that can be derived in several ways has a dot for each.
    pub fn to_dot(&self, grammar: &Grammar) -> String {
        let mut dot = Dot::new("forest");
        // The nodes take the first numbers, the leaves the next, and the dots the rest.
        let leaf = |position: usize| self.nodes.len() + position;
        let mut next_dot = leaf(self.sentence.len());
        for (position, terminal) in self.sentence.chunks(1).enumerate() {
            dot.node(leaf(position), "box", &quoted(grammar, terminal));
        }
        for (id, node) in self.nodes.iter().enumerate().skip(self.root as usize) {
            let span = if node.span.is_empty() { "ε".into() } else { format!("{:?}", node.span) };
            match node.nonterminal {
                Some(n) => dot.node(id, "ellipse", &format!("{} {span}", shown(grammar.name(n)))),
                None => dot.node(id, "plain", &span),
            }
            let families = self.families_of(id as u32);
            for family in families {
                let mut parent = id;
                if families.len() > 1 {
                    dot.node(next_dot, "point", "");
                    dot.edge(id, next_dot);
                    (parent, next_dot) = (next_dot, next_dot + 1);
                }
                family.children().for_each(|child| dot.edge(parent, child as usize));
                if self.ends_in_leaf(family) {
                    dot.edge(parent, leaf(node.span.end as usize - 1));
                }
            }
        }
        dot.finish()
    }
}

enum Mark<'a> {
    Open(&'a str),
    Leaves(&'a [Terminal]),
    Close,
}

/// A name, in quotes if it could be mistaken for something else.
fn shown(name: &str) -> Cow<'_, str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-.<>".contains(c));
    if is_plain && !name.is_empty() { name.into() } else { format!("{name:?}").into() }
}

fn quoted(grammar: &Grammar, leaves: &[Terminal]) -> String {
    format!("{:?}", grammar.terminals().join(leaves))
}

struct Dot(String);

impl Dot {
    fn new(name: &str) -> Self {
        Self(format!("digraph {name} {{\n  ordering=out;\n"))
    }

    fn node(&mut self, id: usize, shape: &str, label: &str) {
        self.line(format_args!("{id} [shape={shape}, label={}]", dot_string(label)));
    }

    fn edge(&mut self, from: usize, to: usize) {
        self.line(format_args!("{from} -> {to}"));
    }

    fn line(&mut self, statement: fmt::Arguments<'_>) {
        _ = writeln!(self.0, "  {statement};");
    }

    fn finish(self) -> String {
        self.0 + "}\n"
    }
}
