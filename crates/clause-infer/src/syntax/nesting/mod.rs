//! What nests: brackets, and keyword pairs such as `do … end`.
//!
//! A closer and its openers are balanced in almost every example, which chance does not bring
//! about. The grammar is then visibly pushdown (Alur and Madhusudan, 2004): an opener and its
//! closer stand in one rule, so every sentence is balanced.

mod keywords;

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::lexical::{Family, Gap, Spacing, Token, Tokenised};
use super::tally::Tally;

/// Deeper brackets are plain tokens, so walks over a tree may recurse.
const MAX_DEPTH: usize = 64;
/// The share of sequences in which a pair must balance. Real code has a few strays.
const BALANCED: f64 = 0.9;

/// A token, or a group that this token opens.
#[derive(Clone, Debug)]
pub(super) struct Node<'t> {
    pub(super) token: Token<'t>,
    pub(super) group: Option<Box<Group<'t>>>,
}

#[derive(Clone, Debug)]
pub(super) struct Group<'t> {
    pub(super) children: Vec<Node<'t>>,
    pub(super) close: Token<'t>,
}

/// The nodes directly inside a group, or at the top of an example.
#[derive(Clone, Copy)]
pub(super) struct Region<'a, 't> {
    pub(super) example: usize,
    pub(super) open: Option<Token<'t>>,
    pub(super) nodes: &'a [Node<'t>],
}

impl<'t> Node<'t> {
    /// Whether it is this mark, on its own.
    pub(super) fn is(&self, mark: &str) -> bool {
        self.group.is_none() && self.token.text == mark
    }

    /// Whether it is a group in this bracket.
    pub(super) fn opens(&self, bracket: &str) -> bool {
        self.group.is_some() && self.token.text == bracket
    }

    /// Whether it is a keyword, on its own.
    pub(super) fn is_keyword(&self) -> bool {
        self.group.is_none() && self.token.family == Family::Keyword
    }

    pub(super) fn is_word(&self) -> bool {
        self.is_keyword() || self.token.family == Family::Name
    }

    /// Its inside, without what surrounds it.
    pub(super) fn region(&self) -> Option<Region<'_, 't>> {
        Some(Region { example: 0, open: Some(self.token), nodes: &self.group.as_ref()?.children })
    }
}

impl Region<'_, '_> {
    pub(super) fn opener(&self) -> Option<Terminal> {
        self.open.map(|open| open.terminal)
    }

    pub(super) fn is_keyword_pair(&self) -> bool {
        self.open.is_some_and(|open| open.family == Family::Keyword)
    }
}

/// The tokens that nest.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    /// The closer of each opener.
    closers: BTreeMap<Terminal, Terminal>,
    /// The openers that are operators too, and nest only where both touch what they enclose.
    tight: BTreeSet<Terminal>,
    /// The keywords that open nothing when they trail a statement, as in `return if done`.
    modifiers: BTreeSet<Terminal>,
}

impl Extend<(Terminal, Terminal)> for Pairs {
    fn extend<I: IntoIterator<Item = (Terminal, Terminal)>>(&mut self, pairs: I) {
        self.closers.extend(pairs);
    }
}

/// Every region of every example, the examples themselves first.
pub(super) fn regions<'a, 't>(trees: &'a [Vec<Node<'t>>]) -> Vec<Region<'a, 't>> {
    let top = |(example, nodes): (usize, &'a Vec<Node<'t>>)| Region { example, open: None, nodes };
    let mut regions: Vec<Region> = trees.iter().enumerate().map(top).collect();
    let mut next = 0;
    while let Some(&Region { example, nodes, .. }) = regions.get(next) {
        next += 1;
        regions.extend(nodes.iter().filter_map(|node| Some(Region { example, ..node.region()? })));
    }
    regions
}

impl Pairs {
    /// The customary brackets that the examples keep balanced.
    pub(super) fn brackets(text: &Tokenised, spacing: Spacing) -> Self {
        let tight = match spacing {
            Spacing::Free => [("<", ">"), ("|", "|")],
            Spacing::Fixed { .. } => [("\"", "\""), ("'", "'")],
        };
        let mut pairs = Self::default();
        for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")] {
            let (Some(open), Some(close)) = (text.lexer.literal(open), text.lexer.literal(close))
            else {
                continue;
            };
            let sequences =
                text.examples.iter().map(|tokens| tokens.iter().map(|token| token.base));
            if balance(sequences, &[open], close) >= BALANCED {
                pairs.closers.insert(open, close);
            }
        }
        for (open, close) in tight {
            let tokens = text.lexer.literal(open).zip(text.lexer.literal(close));
            if let Some((open, close)) = tokens.filter(|&(open, _)| !pairs.is_opener(open)) {
                pairs.try_tight(text, open, close);
            }
        }
        pairs
    }

    /// Adds a tight pair, if the opener is mostly closed where it touches what follows.
    fn try_tight(&mut self, text: &Tokenised, open: Terminal, close: Terminal) {
        let mut wider = self.clone();
        wider.closers.insert(open, close);
        wider.tight.insert(open);
        let (trees, mut closed) = (wider.trees(text), Tally::default());
        for nodes in regions(&trees).into_iter().map(|region| region.nodes) {
            for (at, node) in nodes.iter().enumerate().filter(|(_, n)| n.token.terminal == open) {
                let touches = nodes.get(at + 1).is_some_and(|next| next.token.gap == Gap::Nothing);
                if node.group.is_some() || touches {
                    closed.add(node.group.is_some());
                }
            }
        }
        if closed.hits >= 2 && closed.share() >= 0.8 {
            *self = wider;
        }
    }

    /// The closer of `open`, which must be an opener.
    pub(super) fn closer(&self, open: Terminal) -> Terminal {
        self.closers[&open]
    }

    pub(super) fn is_opener(&self, terminal: Terminal) -> bool {
        self.unconditional().any(|(open, _)| open == terminal)
    }

    pub(super) fn is_closer(&self, terminal: Terminal) -> bool {
        self.closers.values().any(|&close| close == terminal)
    }

    /// The pairs that nest however they are spaced.
    pub(super) fn unconditional(&self) -> impl Iterator<Item = (Terminal, Terminal)> {
        let pairs = self.closers.iter().map(|(&open, &close)| (open, close));
        pairs.filter(|(open, _)| !self.tight.contains(open))
    }

    /// The tree of each example.
    pub(super) fn trees<'t>(&self, text: &Tokenised<'t>) -> Vec<Vec<Node<'t>>> {
        text.examples.iter().map(|tokens| self.nest(tokens)).collect()
    }

    /// An opener or closer that lacks its partner stays a plain token.
    fn nest<'t>(&self, tokens: &[Token<'t>]) -> Vec<Node<'t>> {
        let (mut nodes, mut open): (Vec<Node>, Vec<usize>) = (Vec::new(), Vec::new());
        for (index, &token) in tokens.iter().enumerate() {
            let touches = |token: &Token| token.gap == Gap::Nothing;
            let closes = |&at: &usize| {
                let opener = nodes[at].token.terminal;
                self.closers.get(&opener) == Some(&token.base)
                    && (!self.tight.contains(&opener)
                        || touches(&token) && open.last() == Some(&at))
            };
            if let Some(depth) =
                open.iter().rev().take(MAX_DEPTH).position(closes).map(|back| open.len() - 1 - back)
            {
                let at = open[depth];
                open.truncate(depth);
                if depth < MAX_DEPTH {
                    let children = nodes.split_off(at + 1);
                    nodes[at].group = Some(Box::new(Group { children, close: token }));
                    continue;
                }
            } else if self.closers.contains_key(&token.terminal)
                && !self.trails(tokens[..index].last(), &token)
                && (!self.tight.contains(&token.terminal)
                    || tokens.get(index + 1).is_some_and(touches))
            {
                open.push(nodes.len());
            }
            nodes.push(Node { token, group: None });
        }
        nodes
    }
}

/// Among the sequences that have any of these terminals, the share in which they nest.
fn balance(
    sequences: impl Iterator<Item = impl Iterator<Item = Terminal>>,
    openers: &[Terminal],
    close: Terminal,
) -> f64 {
    let (mut balanced, mut all) = (0, 0);
    for sequence in sequences {
        let (mut depth, mut lowest, mut is_used) = (0, 0, false);
        for terminal in sequence {
            let step = i32::from(openers.contains(&terminal)) - i32::from(terminal == close);
            depth += step;
            (lowest, is_used) = (lowest.min(depth), is_used || step != 0);
        }
        all += usize::from(is_used);
        balanced += usize::from(is_used && depth == 0 && lowest == 0);
    }
    balanced as f64 / all.max(1) as f64
}
