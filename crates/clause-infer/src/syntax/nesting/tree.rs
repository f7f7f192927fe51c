//! Token trees: the tokens of an example, grouped by the pairs that nest.

use cfg_core::Terminal;

use crate::syntax::lexical::{Family, Token};

/// A token, or a group that this token opens.
#[derive(Clone, Debug)]
pub(crate) struct Node<'t> {
    pub(crate) token: Token<'t>,
    pub(crate) group: Option<Box<Group<'t>>>,
}

/// What an opener encloses, and its closer.
#[derive(Clone, Debug)]
pub(crate) struct Group<'t> {
    pub(crate) children: Vec<Node<'t>>,
    pub(crate) close: Token<'t>,
}

/// The nodes directly inside a group, or at the top of an example.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a, 't> {
    /// The number of its example. Only [`regions`] knows it, and [`Node::region`] gives zero.
    pub(crate) example: usize,
    /// `None` at the top of an example.
    pub(crate) open: Option<Token<'t>>,
    pub(crate) nodes: &'a [Node<'t>],
}

impl<'t> Node<'t> {
    /// Whether it is this mark, on its own.
    pub(crate) fn is(&self, mark: &str) -> bool {
        self.group.is_none() && self.token.text == mark
    }

    /// Whether it is a group in this bracket.
    pub(crate) fn opens(&self, bracket: &str) -> bool {
        self.group.is_some() && self.token.text == bracket
    }

    /// Whether it is a keyword, on its own.
    pub(crate) fn is_keyword(&self) -> bool {
        self.group.is_none() && self.token.family == Family::Keyword
    }

    pub(crate) fn is_word(&self) -> bool {
        self.is_keyword() || self.token.family == Family::Name
    }

    /// Its inside, without what surrounds it.
    pub(crate) fn region(&self) -> Option<Region<'_, 't>> {
        Some(Region { example: 0, open: Some(self.token), nodes: &self.group.as_ref()?.children })
    }
}

impl Region<'_, '_> {
    pub(crate) fn opener(&self) -> Option<Terminal> {
        self.open.map(|open| open.terminal)
    }

    pub(crate) fn is_keyword_pair(&self) -> bool {
        self.open.is_some_and(|open| open.family == Family::Keyword)
    }
}

/// Every region of every example, the examples themselves first.
pub(crate) fn regions<'a, 't>(trees: &'a [Vec<Node<'t>>]) -> Vec<Region<'a, 't>> {
    let top = |(example, nodes): (usize, &'a Vec<Node<'t>>)| Region { example, open: None, nodes };
    let mut regions: Vec<Region> = trees.iter().enumerate().map(top).collect();
    let mut next = 0;
    while let Some(&Region { example, nodes, .. }) = regions.get(next) {
        next += 1;
        regions.extend(nodes.iter().filter_map(|node| Some(Region { example, ..node.region()? })));
    }
    regions
}
