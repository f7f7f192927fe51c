//! Parse trees, held flat so that nothing about them recurses.

use std::ops::Range;

use crate::{Nonterminal, Terminal};

/// A parse tree. It is walked, compared, cloned and dropped without recursion.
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tree {
    /// In preorder, so a node's descendants follow it.
    entries: Vec<Entry>,
    sentence: Vec<Terminal>,
}

/// What a node of a [`Tree`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// A leaf.
    Terminal(Terminal),
    /// An inner node, which has no children if its rule is empty.
    Nonterminal(Nonterminal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Entry {
    label: Label,
    rule: Option<u32>,
    /// The number of leaves before this node.
    start: u32,
    /// The index of the first node that is not a descendant.
    after: u32,
}

impl Tree {
    /// The root, which is a nonterminal.
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// Every node, parents before children and left to right. Reversed, children come first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator + Clone {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }

    /// The leaves, from left to right.
    pub fn sentence(&self) -> &[Terminal] {
        &self.sentence
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl<'a> Node<'a> {
    /// Its place in [`Tree::nodes`], for keeping a value for each node.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its terminal or nonterminal.
    pub fn label(self) -> Label {
        self.entry().label
    }

    /// Its nonterminal, unless it is a leaf.
    pub fn nonterminal(self) -> Option<Nonterminal> {
        match self.label() {
            Label::Nonterminal(nonterminal) => Some(nonterminal),
            Label::Terminal(_) => None,
        }
    }

    /// The index in [`Grammar::rules`](crate::Grammar::rules) of the rule applied here.
    /// Leaves have none, nor have trees that were not parsed with a `Grammar`.
    pub fn rule(self) -> Option<usize> {
        self.entry().rule.map(|rule| rule as usize)
    }

    /// The positions of the leaves below it.
    pub fn span(self) -> Range<usize> {
        let next = self.tree.entries.get(self.after());
        self.entry().start as usize..next.map_or(self.tree.sentence.len(), |e| e.start as usize)
    }

    /// The positions of the leaves below it, in [`Tree::sentence`].
    pub fn positions(self) -> Range<usize> {
        self.span()
    }

    /// The leaves below it.
    pub fn terminals(self) -> &'a [Terminal] {
        &self.tree.sentence[self.span()]
    }

    /// Its children, from left to right.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let child = move |index| (index < self.after()).then_some(Node { index, ..self });
        std::iter::successors(child(self.index + 1), move |node| child(node.after()))
    }

    pub(super) fn after(self) -> usize {
        self.entry().after as usize
    }

    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }
}

/// Builds a [`Tree`] from the top down and from left to right. See there for an example.
#[derive(Clone, Debug)]
pub struct TreeBuilder {
    tree: Tree,
    open: Vec<u32>,
}

impl TreeBuilder {
    pub(super) const NODE_BYTES: usize = size_of::<Entry>();

    /// A tree whose root is open.
    pub fn new(root: Nonterminal) -> Self {
        let tree = Tree { entries: Vec::new(), sentence: Vec::new() };
        let mut builder = Self { tree, open: Vec::new() };
        builder.open(root);
        builder
    }

    /// Adds a child to the open node and opens it.
    pub fn open(&mut self, nonterminal: Nonterminal) -> &mut Self {
        self.open.push(self.tree.entries.len() as u32);
        self.push(Label::Nonterminal(nonterminal));
        self
    }

    /// Adds a leaf to the open node.
    pub fn leaf(&mut self, terminal: Terminal) -> &mut Self {
        self.push(Label::Terminal(terminal));
        self.tree.sentence.push(terminal);
        self
    }

    /// Returns to the parent of the open node. The root stays open.
    pub fn close(&mut self) -> &mut Self {
        if let [_, .., index] = self.open[..] {
            self.tree.entries[index as usize].after = self.tree.entries.len() as u32;
            self.open.pop();
        }
        self
    }

    /// Closes every open node.
    pub fn finish(mut self) -> Tree {
        for index in self.open {
            self.tree.entries[index as usize].after = self.tree.entries.len() as u32;
        }
        self.tree
    }

    /// Notes the rule of the open node.
    pub(super) fn applying(&mut self, rule: u32) {
        self.tree.entries[self.open[self.open.len() - 1] as usize].rule = Some(rule);
    }

    fn push(&mut self, label: Label) {
        let (start, after) = (self.tree.sentence.len() as u32, self.tree.entries.len() as u32 + 1);
        self.tree.entries.push(Entry { label, rule: None, start, after });
    }
}
