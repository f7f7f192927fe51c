//! The graph for people to look at: as an indented tree, and in DOT.

use cfg_core::quoting::{dot_string, printable};

use super::model::{ConceptGraph, ConceptId};

/// The most members that a picture lists for one concept.
const SHOWN_MEMBERS: usize = 8;

impl ConceptGraph {
    /// The IS-A hierarchy, one concept on each line, with the members that no child has. A concept
    /// with several parents is spelled out under the first.
    pub fn to_tree(&self) -> String {
        let roots = self.concepts().filter(|&id| self.parents(id).next().is_none());
        let mut pending: Vec<(ConceptId, usize)> = roots.map(|id| (id, 0)).collect();
        pending.reverse();
        let mut is_shown = vec![false; self.concepts().len()];
        let mut tree = String::new();
        while let Some((id, depth)) = pending.pop() {
            tree += &"  ".repeat(depth);
            tree += &printable(&self.concept(id).name);
            if std::mem::replace(&mut is_shown[id.index()], true) {
                tree += " (see above)\n";
                continue;
            }
            if let Some(members) = self.preview(id) {
                tree += &format!(": {}", printable(&members));
            }
            tree.push('\n');
            let mut children: Vec<ConceptId> = self.children(id).collect();
            children.sort_unstable();
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
        tree
    }

    /// The graph for Graphviz. IS-A links are arrows that point up, and associations are dashed.
    pub fn to_dot(&self) -> String {
        let mut dot = String::from("digraph concepts {\n  rankdir=BT;\n  node [shape=box];\n");
        for id in self.concepts() {
            let label = quoted(&self.concept(id).name);
            let tip = self.preview(id).map(|members| format!(", tooltip={}", quoted(&members)));
            dot += &format!("  {} [label={label}{}];\n", id.index(), tip.unwrap_or_default());
        }
        for (child, parent) in self.is_a() {
            dot += &format!("  {} -> {};\n", child.index(), parent.index());
        }
        dot += "  edge [dir=none, style=dashed, constraint=false];\n";
        for (one, other, weight) in self.associations() {
            dot += &format!("  {} -> {} [tooltip=\"{weight}\"];\n", one.index(), other.index());
        }
        dot + "}\n"
    }

    /// The first few of the members that `id` has and its children lack, if there are any.
    pub fn preview(&self, id: ConceptId) -> Option<String> {
        let mut members = self.own_members(id).peekable();
        members.peek()?;
        let shown = members.by_ref().take(SHOWN_MEMBERS).collect::<Vec<_>>().join(", ");
        Some(match members.count() {
            0 => shown,
            more => format!("{shown} and {more} more"),
        })
    }
}

fn quoted(text: &str) -> String {
    dot_string(&printable(text))
}
