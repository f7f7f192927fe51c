//! Parse trees, held flat so that nothing about them recurses.
//!
//! Only inner nodes are stored, in preorder. The leaves are the positions of the sentence that no
//! child covers, so they cost nothing beyond the sentence itself.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::leaves::Leaves;
use super::rejection::line_and_column;
use crate::grammar::{Grammar, Nonterminal};
use crate::ranges::Terminal;

/// A parse tree, with the text that it came from. It is walked, compared, cloned and dropped
/// without recursion.
///
/// ```
/// use cfg_core::{Grammar, Parser};
///
/// let grammar: Grammar = "list ::= word ( ', ' word )*  word ::= [a-zé]+".parse()?;
/// let text = "thé, café";
/// let tree = Parser::new(&grammar).tree(text)?;
///
/// let last = tree.root().named_children().last().unwrap();
/// assert_eq!((last.name(), last.text(), last.span()), ("word", "café", 6..11));
/// assert_eq!(tree.to_string(), r#"(list (word "thé") ", " (word "café"))"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Tree {
    pub(super) entries: Vec<TreeEntry>,
    pub(super) labels: Labels,
    pub(super) leaves: Leaves,
}

/// An inner node.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeEntry {
    pub(super) label: u32,
    /// The positions of the leaves below it.
    pub(super) start: u32,
    pub(super) end: u32,
    /// How many inner nodes are below it.
    pub(super) descendants: u32,
}

/// What the labels of a tree's entries are.
#[derive(Clone, Debug)]
pub(super) enum Labels {
    /// Rules of this grammar.
    Rules(Arc<Grammar>),
    /// Nonterminals. The rules of the first entries may be known as well.
    Nonterminals { rules: Vec<Option<u32>> },
}

/// What a node of a [`Tree`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// A leaf.
    Terminal(Terminal),
    /// An inner node, which has no children if its rule is empty.
    Nonterminal(Nonterminal),
}

impl Tree {
    /// The root, which is a nonterminal.
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, place: PreorderPoint::default(), is_leaf: false }
    }

    /// Every node, parents before children and left to right. Reversed, children come first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> + DoubleEndedIterator + Clone {
        self.root().descendants()
    }

    /// The node whose [index](Node::index) is `index`.
    pub(crate) fn node(&self, index: usize) -> Node<'_> {
        // An inner node comes after the entries and the leaves before it.
        let (mut entry, mut high) = (0, self.entries.len());
        while entry < high {
            match entry.midpoint(high) {
                middle if middle + (self.entries[middle].start as usize) < index => {
                    entry = middle + 1
                }
                middle => high = middle,
            }
        }
        self.node_at(
            PreorderPoint { entry: entry as u32, leaf: (index - entry) as u32 },
            self.root().end(),
        )
    }

    /// What side conditions compare of a run of leaves.
    pub(crate) fn letters(&self, positions: Range<usize>) -> Vec<u32> {
        self.leaves.letters(positions)
    }

    /// The leaves, from left to right.
    pub fn sentence(&self) -> &[Terminal] {
        &self.leaves.sentence
    }

    pub(super) fn grammar(&self) -> Option<&Grammar> {
        match &self.labels {
            Labels::Rules(grammar) => Some(grammar),
            Labels::Nonterminals { .. } => None,
        }
    }

    fn shape(&self) -> impl Iterator<Item = (Label, Option<usize>, usize)> {
        self.nodes().map(|node| (node.label(), node.rule(), node.after()))
    }
}

/// Trees are equal if they have the same nodes, however their tokens are spelled.
impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.shape().eq(other.shape())
    }
}

impl Eq for Tree {}

impl Hash for Tree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape().for_each(|node| node.hash(state));
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tree{self}")
    }
}

/// A point in a tree's preorder: how many inner nodes and how many leaves come before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct PreorderPoint {
    entry: u32,
    leaf: u32,
}

impl PreorderPoint {
    fn index(self) -> usize {
        self.entry as usize + self.leaf as usize
    }
}

/// A node of a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    place: PreorderPoint,
    is_leaf: bool,
}

impl<'a> Node<'a> {
    /// The name of its rule or token, or the text of a literal token. It is empty for a character,
    /// byte or word, and in a tree that was not parsed with a [`Grammar`].
    pub fn name(self) -> &'a str {
        let Some(grammar) = self.tree.grammar() else { return "" };
        match self.label() {
            Label::Nonterminal(nonterminal) => grammar.name(nonterminal),
            Label::Terminal(token) => grammar.terminals().lexer().map_or("", |l| l.name(token)),
        }
    }

    /// Its part of the text, from its first terminal to its last. It is empty if the input was
    /// not text.
    pub fn text(self) -> &'a str {
        self.tree.leaves.text().map_or("", |text| &text[self.span()])
    }

    /// The bytes of its [`text`](Self::text) in the input, or its [`positions`](Self::positions)
    /// if the input was not text. A node without terminals stands where the one before it ends.
    pub fn span(self) -> Range<usize> {
        self.tree.leaves.span(self.positions())
    }

    /// The line and column at which it begins, both from one. This reads all the text before it.
    pub fn line_and_column(self) -> (usize, usize) {
        line_and_column(self.tree.leaves.text().unwrap_or_default(), self.span().start)
    }

    /// Its children, from left to right.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.end();
        let child =
            move |place: PreorderPoint| (place != end).then(|| self.tree.node_at(place, end));
        std::iter::successors(child(self.inside()), move |node| child(node.end()))
    }

    /// The children that are rules or named tokens, without the literals between them.
    pub fn named_children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(|child| child.is_named())
    }

    /// The first of its [`named_children`](Self::named_children) that is called `name`.
    pub fn child(self, name: &str) -> Option<Node<'a>> {
        self.named_children().find(|child| child.name() == name)
    }

    /// Itself and every node below it, in the order of [`Tree::nodes`].
    pub fn descendants(
        self,
    ) -> impl ExactSizeIterator<Item = Node<'a>> + DoubleEndedIterator + Clone {
        Preorder { tree: self.tree, front: self.place, back: self.end() }
    }

    /// Whether it is a rule, or a token that is not a literal.
    pub fn is_named(self) -> bool {
        let lexer = self.tree.grammar().and_then(|grammar| grammar.terminals().lexer());
        match self.label() {
            Label::Nonterminal(_) => true,
            Label::Terminal(token) => lexer.is_some_and(|l| !l.kind(l.base(token)).is_literal()),
        }
    }

    /// Its place in [`Tree::nodes`], for keeping a value for each node.
    pub fn index(self) -> usize {
        self.place.index()
    }

    /// Its terminal or nonterminal.
    pub fn label(self) -> Label {
        let Some(entry) = self.entry() else { return Label::Terminal(self.terminals()[0]) };
        Label::Nonterminal(match &self.tree.labels {
            Labels::Rules(grammar) => grammar.rules()[entry.label as usize].head,
            Labels::Nonterminals { .. } => Nonterminal::new(entry.label as usize),
        })
    }

    /// Its nonterminal, unless it is a leaf.
    pub fn nonterminal(self) -> Option<Nonterminal> {
        match self.label() {
            Label::Nonterminal(nonterminal) => Some(nonterminal),
            Label::Terminal(_) => None,
        }
    }

    /// The index in [`Grammar::rules`] of the rule applied here. Leaves have none, nor have trees
    /// that were not parsed with a `Grammar`.
    pub fn rule(self) -> Option<usize> {
        let rule = match (self.entry()?, &self.tree.labels) {
            (entry, Labels::Rules(_)) => entry.label,
            (_, Labels::Nonterminals { rules }) => (*rules.get(self.place.entry as usize)?)?,
        };
        Some(rule as usize)
    }

    /// The positions of the leaves below it, in [`Tree::sentence`].
    pub fn positions(self) -> Range<usize> {
        self.place.leaf as usize..self.end().leaf as usize
    }

    /// The leaves below it.
    pub fn terminals(self) -> &'a [Terminal] {
        &self.tree.sentence()[self.positions()]
    }

    /// The index of the first node after it that is not below it.
    pub(crate) fn after(self) -> usize {
        self.end().index()
    }

    fn entry(self) -> Option<&'a TreeEntry> {
        (!self.is_leaf).then(|| &self.tree.entries[self.place.entry as usize])
    }

    /// The place of the next node in preorder.
    fn inside(self) -> PreorderPoint {
        let PreorderPoint { entry, leaf } = self.place;
        PreorderPoint {
            entry: entry + u32::from(!self.is_leaf),
            leaf: leaf + u32::from(self.is_leaf),
        }
    }

    fn end(self) -> PreorderPoint {
        let inside = self.inside();
        self.entry()
            .map_or(inside, |e| PreorderPoint { entry: inside.entry + e.descendants, leaf: e.end })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Node({:?}, {:?}, {:?})", self.name(), self.label(), self.span())
    }
}

impl Tree {
    /// The node at `place`, which is before `end`.
    fn node_at(&self, place: PreorderPoint, end: PreorderPoint) -> Node<'_> {
        let is_inner =
            place.entry < end.entry && self.entries[place.entry as usize].start == place.leaf;
        Node { tree: self, place, is_leaf: !is_inner }
    }
}

#[derive(Clone)]
struct Preorder<'a> {
    tree: &'a Tree,
    front: PreorderPoint,
    back: PreorderPoint,
}

impl<'a> Iterator for Preorder<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = (self.front != self.back).then(|| self.tree.node_at(self.front, self.back))?;
        self.front = node.inside();
        Some(node)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let length = self.back.index() - self.front.index();
        (length, Some(length))
    }
}

impl DoubleEndedIterator for Preorder<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let Self { tree, front, back } = self;
        if front == back {
            return None;
        }
        let is_leaf =
            back.entry == front.entry || tree.entries[back.entry as usize - 1].start < back.leaf;
        *(if is_leaf { &mut back.leaf } else { &mut back.entry }) -= 1;
        Some(Node { tree, place: *back, is_leaf })
    }
}

impl ExactSizeIterator for Preorder<'_> {}
