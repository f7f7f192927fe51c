//! The pairs of tokens that nest: finding the brackets among them, and building token trees.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use super::tree::{Group, Node, regions};
use crate::balance::Balance;
use crate::syntax::lexical::{Gap, Token, Tokenised};
use crate::syntax::tally::Tally;
use crate::syntax::white_space::WhiteSpace;

/// Deeper brackets are plain tokens, so walks over a tree may recurse.
const MAX_DEPTH: usize = 64;
/// The share of sequences in which a pair must balance. Real code has a few strays.
pub(super) const BALANCED: f64 = 0.9;

/// The tokens that nest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    /// The closer of each opener.
    pub(super) closers: BTreeMap<Terminal, Terminal>,
    /// The openers that are operators too, such as `<`. They nest only where no space parts the two
    /// brackets from what they enclose.
    tight: BTreeSet<Terminal>,
    /// The keywords that open nothing when they trail a statement, as in `return if done`.
    pub(super) modifiers: BTreeSet<Terminal>,
}

impl Extend<(Terminal, Terminal)> for Pairs {
    fn extend<I: IntoIterator<Item = (Terminal, Terminal)>>(&mut self, pairs: I) {
        self.closers.extend(pairs);
    }
}

impl Pairs {
    /// The customary brackets that the examples keep balanced.
    pub(crate) fn brackets(text: &Tokenised, white_space: WhiteSpace) -> Self {
        let tight = match white_space.skips_spaces() {
            true => [("<", ">"), ("|", "|")],
            false => [("\"", "\""), ("'", "'")],
        };
        let mut pairs = Self::default();
        for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")] {
            let (Some(open), Some(close)) = (text.lexer.literal(open), text.lexer.literal(close))
            else {
                continue;
            };
            let sequences =
                text.examples.iter().map(|tokens| tokens.iter().map(|token| token.base));
            if balanced_share(sequences, &[open], close) >= BALANCED {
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
    pub(crate) fn closer(&self, open: Terminal) -> Terminal {
        self.closers[&open]
    }

    pub(crate) fn is_opener(&self, terminal: Terminal) -> bool {
        self.unconditional().any(|(open, _)| open == terminal)
    }

    pub(crate) fn is_closer(&self, terminal: Terminal) -> bool {
        self.closers.values().any(|&close| close == terminal)
    }

    /// The pairs that nest however they are spaced.
    pub(crate) fn unconditional(&self) -> impl Iterator<Item = (Terminal, Terminal)> {
        let pairs = self.closers.iter().map(|(&open, &close)| (open, close));
        pairs.filter(|(open, _)| !self.tight.contains(open))
    }

    /// The tree of each example.
    pub(crate) fn trees<'t>(&self, text: &Tokenised<'t>) -> Vec<Vec<Node<'t>>> {
        text.examples.iter().map(|tokens| self.nest(tokens)).collect()
    }

    /// The tree of one example. An opener or closer that lacks its partner stays a plain token.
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
                    debug_assert!(nodes[at].group.is_none());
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
pub(super) fn balanced_share(
    sequences: impl Iterator<Item = impl Iterator<Item = Terminal>>,
    openers: &[Terminal],
    close: Terminal,
) -> f64 {
    let balances = sequences.map(|sequence| Balance::of(sequence, openers, &[close]));
    let used = balances.filter(|&balance| balance != Balance::default());
    Tally::from_iter(used.map(Balance::is_balanced)).share()
}
