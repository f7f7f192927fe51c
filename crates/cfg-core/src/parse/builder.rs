//! Writing a [`Tree`] with parents before children, as a derivation makes them.

use std::sync::Arc;

use super::leaves::Leaves;
use super::tree::{Labels, Tree, TreeEntry};
use crate::grammar::{Grammar, Nonterminal};
use crate::ranges::Terminal;

/// Builds a [`Tree`] from the top down and from left to right.
///
/// ```
/// use cfg_core::Nonterminal;
/// use cfg_core::parse::{Label, TreeBuilder};
///
/// let (outer, inner) = (Nonterminal::new(0), Nonterminal::new(1));
/// let mut builder = TreeBuilder::new(outer);
/// builder.leaf(7).open(inner).leaf(8).leaf(9).close();
/// let tree = builder.finish();
/// let last = tree.root().children().last().unwrap();
/// assert_eq!((last.label(), last.terminals()), (Label::Nonterminal(inner), &[8, 9][..]));
/// ```
#[derive(Clone, Debug)]
pub struct TreeBuilder {
    entries: Vec<TreeEntry>,
    rules: Vec<Option<u32>>,
    leaves: Leaves,
    open: Vec<usize>,
}

impl TreeBuilder {
    /// A tree whose root is open.
    pub fn new(root: Nonterminal) -> Self {
        let mut builder = Self {
            entries: Vec::new(),
            rules: Vec::new(),
            leaves: Leaves::default(),
            open: Vec::new(),
        };
        builder.open(root);
        builder
    }

    /// Adds a child to the open node and opens it.
    pub fn open(&mut self, nonterminal: Nonterminal) -> &mut Self {
        let (label, start) = (nonterminal.index() as u32, self.leaves.sentence.len() as u32);
        self.open.push(self.entries.len());
        self.entries.push(TreeEntry { label, start, end: start, descendants: 0 });
        self
    }

    /// Adds a leaf to the open node.
    pub fn leaf(&mut self, terminal: Terminal) -> &mut Self {
        self.leaves.sentence.push(terminal);
        self
    }

    /// Returns to the parent of the open node. The root stays open.
    pub fn close(&mut self) -> &mut Self {
        if self.open.len() > 1 {
            self.close_innermost();
        }
        self
    }

    /// Closes every open node.
    pub fn finish(mut self) -> Tree {
        (0..self.open.len()).for_each(|_| self.close_innermost());
        let Self { entries, rules, leaves, .. } = self;
        Tree { entries, labels: Labels::Nonterminals { rules }, leaves }
    }

    /// The same, with the names of `grammar` if every node has noted its rule.
    pub(crate) fn finish_in(self, grammar: &Arc<Grammar>) -> Tree {
        let mut tree = self.finish();
        if let Labels::Nonterminals { rules } = &tree.labels
            && rules.iter().flatten().count() == tree.entries.len()
        {
            tree.entries
                .iter_mut()
                .zip(rules.iter().flatten())
                .for_each(|(e, &rule)| e.label = rule);
            tree.labels = Labels::Rules(Arc::clone(grammar));
        }
        tree
    }

    /// Notes which of [`Grammar::rules`] the open node applies.
    pub fn applying(&mut self, rule: u32) {
        self.rules.resize(self.entries.len(), None);
        self.rules[self.open[self.open.len() - 1]] = Some(rule);
    }

    fn close_innermost(&mut self) {
        if let Some(index) = self.open.pop() {
            self.entries[index].end = self.leaves.sentence.len() as u32;
            self.entries[index].descendants = (self.entries.len() - index - 1) as u32;
        }
    }
}
