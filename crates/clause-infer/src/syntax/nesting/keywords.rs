//! Keywords that nest, as `do` and `end` do.
//!
//! Each common keyword is tried as a closer. Its openers are the set of keywords that together are
//! as frequent as it is, and that balance it. The pair is kept if it is also laid out as a block.

use std::cmp::Reverse;

use cfg_core::Terminal;

use super::pairs::{BALANCED, Pairs, balanced_share};
use super::tree::{Node, Region, regions};
use crate::syntax::lexical::{Family, Gap, Token, Tokenised};
use crate::syntax::tally::{Tallies, counts};

/// The most keywords that are tried, in every combination, as the openers of one closer.
const MAX_OPENERS: usize = 12;
/// The most of those combinations whose balance is measured: the ones nearest to the closer in
/// count.
const MAX_SUBSETS: usize = 64;
/// The most keywords that are tried as closers: the commonest.
const MAX_CLOSERS: usize = 100;

impl Pairs {
    /// Adds the keywords that enclose, as `begin` and `end` do.
    pub(crate) fn add_keywords(&mut self, text: &Tokenised) {
        let brackets = self.closers.len();
        self.find_keywords(text);
        if self.closers.len() == brackets {
            let mut starts_line = Tallies::default();
            let keywords =
                text.examples.iter().flatten().filter(|own| own.family == Family::Keyword);
            keywords.for_each(|own| starts_line.add(own.terminal, own.gap == Gap::LineBreak));
            self.modifiers = starts_line.keys_with(1, 0.15);
            self.find_keywords(text);
        }
    }

    /// Whether `token`, which follows `last`, only modifies the statement before it.
    pub(super) fn trails(&self, last: Option<&Token>, token: &Token) -> bool {
        self.modifiers.contains(&token.terminal)
            && token.gap != Gap::LineBreak
            && last.is_some_and(|last| !last.is_assignment())
    }

    fn find_keywords(&mut self, text: &Tokenised) {
        let trees = self.trees(text);
        let of_keywords = |region: &Region<'_, '_>| -> Vec<Terminal> {
            let lasts = [None].into_iter().chain(region.nodes.iter().map(|node| Some(&node.token)));
            let tokens = region.nodes.iter().map(|node| &node.token).zip(lasts);
            let keywords = tokens
                .filter(|&(own, last)| own.family == Family::Keyword && !self.trails(last, own));
            keywords.map(|(own, _)| own.terminal).collect()
        };
        let sequences: Vec<Vec<Terminal>> =
            regions(&trees).iter().map(of_keywords).filter(|s| !s.is_empty()).collect();
        let mut keywords = Vec::from_iter(counts(sequences.iter().flatten().copied()));
        keywords.sort_by_key(|&(_, count)| Reverse(count));
        for &(close, count) in keywords.iter().take(MAX_CLOSERS) {
            let is_free = |keyword: Terminal| {
                self.closers.iter().all(|(&o, &c)| keyword != o && keyword != c)
            };
            if !is_free(close) {
                continue;
            }
            let unclosed = unclosed(&sequences, close, text.lexer.terminals().count());
            // Nineteen in twenty uses of an opener have a closer of their own after them.
            let candidates = keywords.iter().copied().filter(|&(open, uses)| {
                open != close && is_free(open) && 20 * unclosed[open as usize] <= uses
            });
            let Some(openers) = best_openers(
                &sequences,
                &Vec::from_iter(candidates.take(MAX_OPENERS)),
                close,
                count,
            ) else {
                continue;
            };
            let mut wider = self.clone();
            wider.extend(openers.iter().map(|&open| (open, close)));
            if encloses(&wider.trees(text), close) {
                *self = wider;
            }
        }
    }
}

/// For each of the `terminals`, how many of its uses `close` would leave open if it were the only
/// opener.
fn unclosed(sequences: &[Vec<Terminal>], close: Terminal, terminals: usize) -> Vec<usize> {
    let (mut unclosed, mut taken) = (vec![0; terminals], vec![0; terminals]);
    for sequence in sequences {
        // From the right, a use takes any closer that the later uses of its keyword have left.
        let mut closers = 0;
        for &terminal in sequence.iter().rev() {
            if terminal == close {
                closers += 1;
            } else if taken[terminal as usize] < closers {
                taken[terminal as usize] += 1;
            } else {
                unclosed[terminal as usize] += 1;
            }
        }
        sequence.iter().for_each(|&terminal| taken[terminal as usize] = 0);
    }
    unclosed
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
    let scored = subsets.into_iter().take(MAX_SUBSETS).map(|(_, openers)| {
        (
            balanced_share(
                sequences.iter().map(|sequence| sequence.iter().copied()),
                &openers,
                close,
            ),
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
