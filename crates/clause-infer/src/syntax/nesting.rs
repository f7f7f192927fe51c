//! What nests: brackets, and keyword pairs such as `do … end`.
//!
//! A closer and its openers are balanced in almost every example, which chance does not bring
//! about. The grammar is then visibly pushdown (Alur and Madhusudan, 2004): an opener and its
//! closer stand in one rule, so every sentence is balanced.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cfg_core::Terminal;

use super::lexical::{Family, Gap, Token, Tokenised};

/// Deeper brackets are plain tokens, so walks over a tree may recurse.
const DEEPEST: usize = 100;
/// The share of sequences in which a pair must balance. Real code has a few strays.
const BALANCED: f64 = 0.9;
/// The most keywords that are tried, in every combination, as the openers of one closer.
const MOST_OPENERS: usize = 12;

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
    /// The token before the opener.
    pub(super) before: Option<Token<'t>>,
    pub(super) nodes: &'a [Node<'t>],
}

impl<'t> Node<'t> {
    pub(super) fn last_token(&self) -> Token<'t> {
        self.group.as_ref().map_or(self.token, |group| group.close)
    }

    /// Its inside, without what surrounds it.
    pub(super) fn region(&self) -> Option<Region<'_, 't>> {
        Some(Region {
            example: 0,
            open: Some(self.token),
            before: None,
            nodes: &self.group.as_ref()?.children,
        })
    }
}

impl Region<'_, '_> {
    pub(super) fn opener(&self) -> Option<Terminal> {
        self.open.map(|open| open.terminal)
    }
}

/// The closer of each opener.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairs(pub(super) BTreeMap<Terminal, Terminal>);

/// Every region of every example.
pub(super) fn regions<'a, 't>(trees: &'a [Vec<Node<'t>>]) -> Vec<Region<'a, 't>> {
    let top = |(example, nodes): (usize, &'a Vec<Node<'t>>)| Region {
        example,
        open: None,
        before: None,
        nodes,
    };
    let mut regions: Vec<Region> = trees.iter().enumerate().map(top).collect();
    let mut next = 0;
    while let Some(&Region { example, open, nodes, .. }) = regions.get(next) {
        next += 1;
        let befores = [open].into_iter().chain(nodes.iter().map(|node| Some(node.last_token())));
        regions.extend(
            nodes
                .iter()
                .zip(befores)
                .filter_map(|(node, before)| Some(Region { example, before, ..node.region()? })),
        );
    }
    regions
}

impl Pairs {
    /// The customary brackets that the examples keep balanced.
    pub(super) fn brackets(text: &Tokenised) -> Self {
        let mut pairs = Self::default();
        for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")] {
            let (Some(open), Some(close)) = (text.lexer.literal(open), text.lexer.literal(close))
            else {
                continue;
            };
            let sequences =
                text.examples.iter().map(|tokens| tokens.iter().map(|token| token.terminal));
            if balance(sequences, &[open], close) >= BALANCED {
                pairs.0.insert(open, close);
            }
        }
        pairs
    }

    /// Adds the keywords that enclose, as `begin` and `end` do.
    pub(super) fn add_keywords(&mut self, text: &Tokenised) {
        let mut counts = BTreeMap::<Terminal, usize>::new();
        let keywords =
            text.examples.iter().flatten().filter(|token| token.family == Family::Keyword);
        keywords.for_each(|token| *counts.entry(token.terminal).or_default() += 1);
        let mut keywords: Vec<(Terminal, usize)> = counts.into_iter().collect();
        keywords.sort_by_key(|&(_, count)| Reverse(count));

        let trees = self.trees(text);
        let of_keywords = |region: &Region<'_, '_>| -> Vec<Terminal> {
            let tokens = region.nodes.iter().map(|node| node.token);
            tokens
                .filter(|token| token.family == Family::Keyword)
                .map(|token| token.terminal)
                .collect()
        };
        let sequences: Vec<Vec<Terminal>> =
            regions(&trees).iter().map(of_keywords).filter(|s| !s.is_empty()).collect();
        for &(close, count) in keywords.iter().take(100) {
            let is_free =
                |keyword: Terminal| self.0.iter().all(|(&o, &c)| keyword != o && keyword != c);
            if !is_free(close) {
                continue;
            }
            let candidates = keywords.iter().copied().filter(|&(open, _)| {
                open != close && is_free(open) && can_open(&sequences, open, close)
            });
            let Some(openers) = best_openers(
                &sequences,
                &Vec::from_iter(candidates.take(MOST_OPENERS)),
                close,
                count,
            ) else {
                continue;
            };
            let mut wider = self.clone();
            wider.0.extend(openers.iter().map(|&open| (open, close)));
            if encloses(&wider.trees(text), close) {
                *self = wider;
            }
        }
    }

    /// The tree of each example.
    pub(super) fn trees<'t>(&self, text: &Tokenised<'t>) -> Vec<Vec<Node<'t>>> {
        text.examples.iter().map(|tokens| self.nest(tokens)).collect()
    }

    /// An opener or closer that lacks its partner stays a plain token.
    fn nest<'t>(&self, tokens: &[Token<'t>]) -> Vec<Node<'t>> {
        let (mut nodes, mut open): (Vec<Node>, Vec<usize>) = (Vec::new(), Vec::new());
        for &token in tokens {
            let closes =
                |&at: &usize| self.0.get(&nodes[at].token.terminal) == Some(&token.terminal);
            if let Some(depth) =
                open.iter().rev().take(DEEPEST).position(closes).map(|back| open.len() - 1 - back)
            {
                let at = open[depth];
                open.truncate(depth);
                if depth < DEEPEST {
                    let children = nodes.split_off(at + 1);
                    nodes[at].group = Some(Box::new(Group { children, close: token }));
                    continue;
                }
            } else if self.0.contains_key(&token.terminal) {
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

/// Whether nearly every `open` has a `close` of its own after it.
fn can_open(sequences: &[Vec<Terminal>], open: Terminal, close: Terminal) -> bool {
    let (mut unmatched, mut all) = (0, 0);
    for sequence in sequences {
        let mut depth = 0usize;
        for &terminal in sequence {
            all += usize::from(terminal == open);
            depth = (depth + usize::from(terminal == open))
                .saturating_sub(usize::from(terminal == close));
        }
        unmatched += depth;
    }
    20 * unmatched <= all
}

/// The fewest of `candidates`, given with their counts, that balance `close` best.
fn best_openers(
    sequences: &[Vec<Terminal>],
    candidates: &[(Terminal, usize)],
    close: Terminal,
    count: usize,
) -> Option<Vec<Terminal>> {
    let subsets = (1..1usize << candidates.len()).filter_map(|bits| {
        let chosen = candidates.iter().enumerate().filter(move |(index, _)| bits >> index & 1 == 1);
        let total: usize = chosen.clone().map(|(_, &(_, count))| count).sum();
        (20 * total.abs_diff(count) <= count)
            .then(|| (total.abs_diff(count), Vec::from_iter(chosen.map(|(_, &(open, _))| open))))
    });
    let mut subsets: Vec<(usize, Vec<Terminal>)> = subsets.collect();
    subsets.sort_by_key(|(excess, openers)| (*excess, openers.len()));
    let scored = subsets.into_iter().take(64).map(|(_, openers)| {
        (
            balance(sequences.iter().map(|sequence| sequence.iter().copied()), &openers, close),
            openers,
        )
    });
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|&(share, _)| share >= BALANCED).map(|(_, openers)| openers)
}

/// Whether the groups that `close` ends are laid out as blocks, or are seen inside each other.
/// `insert … into` balances too, and does neither.
fn encloses(trees: &[Vec<Node>], close: Terminal) -> bool {
    let (mut all, mut blocks, mut nested) = (0, 0, 0);
    let is_own =
        |node: &Node| node.group.as_ref().is_some_and(|group| group.close.terminal == close);
    for node in regions(trees).iter().flat_map(|region| region.nodes).filter(|node| is_own(node)) {
        let Some(group) = &node.group else { continue };
        let is_block = group.close.gap == Gap::LineBreak
            && group.close.indentation == node.token.indentation
            && group.children.iter().any(|child| child.token.indentation > node.token.indentation);
        all += 1;
        blocks += usize::from(is_block);
        nested += usize::from(group.children.iter().any(is_own));
    }
    (blocks > 0 && 5 * blocks >= all) || (nested > 1 && 10 * nested >= all)
}
