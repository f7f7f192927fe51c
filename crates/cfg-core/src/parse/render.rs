//! Trees and forests as text and as Graphviz pictures.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use super::forest::Forest;
use super::leaves::Leaves;
use super::tree::{Label, Node, Tree};
use crate::grammar::{Grammar, Nonterminal};
use crate::quoting::{dot_string, is_visible};
use crate::terminals::TerminalKind;

/// Text is handed to a formatter in pieces of this size, which is much faster than by the word.
const BUFFER: usize = 1 << 16;

/// As [`Tree::to_text`] has it, without ever holding the whole text.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(f)
    }
}

/// Its subtree, as [`Tree::to_text`] has it. Without a grammar, symbols go by their numbers.
impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(*self, self.tree.grammar(), f)
    }
}

impl Tree {
    /// The tree on one line, as `(sum (digit "1") "+" (digit "2"))`, in the names of `grammar`.
    /// A parsed tree knows its grammar, and so can simply be displayed.
    ///
    /// It reads as the grammar was written: the nonterminals behind `?`, `*`, `+` and groups give
    /// way to their children, and neighbouring characters make one string.
    pub fn to_text(&self, grammar: &Grammar) -> String {
        let mut text = String::new();
        _ = write_text(self.root(), Some(grammar), &mut text);
        text
    }

    /// The nodes of [`to_text`](Self::to_text) in Graphviz's DOT language.
    pub fn to_dot(&self, grammar: &Grammar) -> String {
        let (mut dot, mut ancestors, mut id) = (Dot::new("tree"), Vec::new(), 0);
        _ = outline(self.root(), Some(grammar), |mark| {
            let parent = ancestors.last().copied();
            match mark {
                Markup::Open(name) => {
                    dot.node(id, "ellipse", name);
                    ancestors.push(id);
                }
                Markup::Text(text) => dot.node(id, "box", &quoted(text)),
                Markup::Close => _ = ancestors.pop(),
            }
            parent
                .filter(|_| mark != Markup::Close)
                .into_iter()
                .for_each(|from| dot.edge(from, id));
            id += 1;
            Ok(())
        });
        dot.finish()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Markup<'a> {
    Open(&'a str),
    Text(&'a str),
    Close,
}

fn write_text(top: Node<'_>, grammar: Option<&Grammar>, out: &mut impl Write) -> fmt::Result {
    let (mut buffer, mut is_first) = (String::new(), true);
    outline(top, grammar, |mark| {
        if !std::mem::take(&mut is_first) && !matches!(mark, Markup::Close) {
            buffer.push(' ');
        }
        match mark {
            Markup::Open(name) => buffer.extend(["(", name]),
            Markup::Text(text) => push_quoted(&mut buffer, text),
            Markup::Close => buffer.push(')'),
        }
        if buffer.len() >= BUFFER {
            out.write_str(&buffer)?;
            buffer.clear();
        }
        Ok(())
    })?;
    out.write_str(&buffer)
}

/// Gives `visit` what a reader should see of the subtree at `top`, in order.
fn outline(
    top: Node<'_>,
    grammar: Option<&Grammar>,
    mut visit: impl FnMut(Markup<'_>) -> fmt::Result,
) -> fmt::Result {
    let kind = grammar.map(|grammar| grammar.terminals().kind());
    let joins_leaves = matches!(kind, Some(TerminalKind::Chars | TerminalKind::Bytes));
    let lexer = grammar.and_then(|grammar| grammar.terminals().lexer());
    let leaves = &top.tree.leaves;
    // By nonterminal, once it is met: its name, and whether it is an operator's.
    let mut names: Vec<Option<(Cow<'_, str>, bool)>> = Vec::new();
    let name_of = |n: Nonterminal| match grammar {
        Some(grammar) => (shown(grammar.name(n)), grammar.operator(n).is_some()),
        None => (n.index().to_string().into(), false),
    };
    // The index after each open node, and the characters that have not been visited yet.
    let (mut open, mut run) = (Vec::new(), top.positions().start..top.positions().start);
    let flush = |run: &mut Range<usize>, visit: &mut dyn FnMut(Markup<'_>) -> fmt::Result| {
        let positions = std::mem::replace(run, run.end..run.end);
        if positions.is_empty() {
            Ok(())
        } else {
            visit(Markup::Text(&text(leaves, grammar, positions)))
        }
    };
    for node in top.descendants() {
        match node.label() {
            Label::Terminal(_) if joins_leaves => run.end += 1,
            Label::Terminal(token) => {
                let text = text(leaves, grammar, node.positions());
                let named = lexer.filter(|lexer| !lexer.kind(lexer.base(token)).is_literal());
                named.map_or(Ok(()), |lexer| visit(Markup::Open(&shown(lexer.name(token)))))?;
                if !text.is_empty() {
                    visit(Markup::Text(&text))?;
                }
                named.map_or(Ok(()), |_| visit(Markup::Close))?;
            }
            Label::Nonterminal(n) => {
                names.resize(names.len().max(n.index() + 1), None);
                let (name, is_helper) = names[n.index()].get_or_insert_with(|| name_of(n));
                if !*is_helper || open.is_empty() {
                    flush(&mut run, &mut visit)?;
                    visit(Markup::Open(name))?;
                    open.push(node.after());
                }
            }
        }
        while open.pop_if(|&mut after| after == node.index() + 1).is_some() {
            flush(&mut run, &mut visit)?;
            visit(Markup::Close)?;
        }
    }
    flush(&mut run, &mut visit)
}

/// The text of the leaves at `positions`, or the nearest thing if the input was not text.
fn text<'a>(
    leaves: &'a Leaves,
    grammar: Option<&Grammar>,
    positions: Range<usize>,
) -> Cow<'a, str> {
    match (leaves.text(), grammar) {
        (Some(text), _) => text[leaves.span(positions)].into(),
        (None, None) => leaves.sentence[positions.start].to_string().into(),
        (None, Some(grammar)) => match grammar.terminals().lexer() {
            Some(lexer) => {
                let token = lexer.base(leaves.sentence[positions.start]);
                if lexer.kind(token).is_literal() { lexer.name(token) } else { "" }
                    .to_owned()
                    .into()
            }
            None => grammar.terminals().join(&leaves.sentence[positions]).into(),
        },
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
        let mut next_dot = leaf(self.leaves.sentence.len());
        for position in 0..self.leaves.sentence.len() {
            let text = text(&self.leaves, Some(grammar), position..position + 1);
            dot.node(leaf(position), "box", &quoted(&text));
        }
        for (id, node) in self.nodes.iter_enumerated().skip(self.root.index()) {
            let (families, id) = (self.families_of(id), id.index());
            let span = if node.span.is_empty() { "ε".into() } else { format!("{:?}", node.span) };
            match node.nonterminal {
                Some(n) => dot.node(id, "ellipse", &format!("{} {span}", shown(grammar.name(n)))),
                None => dot.node(id, "plain", &span),
            }
            for family in families {
                let mut parent = id;
                if families.len() > 1 {
                    dot.node(next_dot, "point", "");
                    dot.edge(id, next_dot);
                    (parent, next_dot) = (next_dot, next_dot + 1);
                }
                family.children().for_each(|child| dot.edge(parent, child.index()));
                if self.ends_in_leaf(family) {
                    dot.edge(parent, leaf(node.span.end as usize - 1));
                }
            }
        }
        dot.finish()
    }
}

/// A name, in quotes if it could be mistaken for something else.
fn shown(name: &str) -> Cow<'_, str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_-.<>".contains(c));
    if is_plain && !name.is_empty() { name.into() } else { quoted(name).into() }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    push_quoted(&mut quoted, text);
    quoted
}

/// Appends `text` as a Rust string, in which every character can be seen.
fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\0' => out.extend(c.escape_debug()),
            _ if matches!(c, ' '..='~') || is_visible(c) => out.push(c),
            _ => out.extend(c.escape_default()),
        }
    }
    out.push('"');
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
