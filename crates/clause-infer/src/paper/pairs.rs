//! Tokens that the examples use like a pair of parentheses.
//!
//! `a)+(a` can stand wherever `a` stands between parentheses, but nowhere else. Keeping such parts
//! out of concepts spares the operators their commonest mistake.

use std::collections::BTreeMap;

use cfg_core::Terminal;

use crate::balance::Balance;

/// The most tokens that are tried as mates of one another.
const MAX_MATES: usize = 8;

/// For each pair that a text leaves unmatched: its index, and the closers and openers left over.
pub(super) type Imbalance = Vec<(usize, usize, usize)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Pairs(Vec<(Terminal, Terminal)>);

impl Pairs {
    /// The pairs that occur several times and are balanced in every sentence.
    pub(super) fn new(sentences: &[&[Terminal]]) -> Self {
        let mut occurrences = BTreeMap::<Terminal, Vec<usize>>::new();
        for (index, sentence) in sentences.iter().enumerate() {
            sentence.iter().for_each(|&token| occurrences.entry(token).or_default().push(index));
        }
        let mut mates = BTreeMap::<Vec<usize>, Vec<Terminal>>::new();
        for (token, indices) in occurrences.into_iter().filter(|(_, indices)| indices.len() > 2) {
            mates.entry(indices).or_default().push(token);
        }
        let mut pairs = Vec::new();
        for (indices, tokens) in mates.iter().filter(|(_, tokens)| tokens.len() <= MAX_MATES) {
            let all =
                tokens.iter().flat_map(|&open| tokens.iter().map(move |&close| (open, close)));
            pairs.extend(all.filter(|&pair| {
                indices.iter().all(|&at| left_over(sentences[at], pair) == (0, 0))
            }));
        }
        Self(pairs)
    }

    pub(super) fn imbalance(&self, text: &[Terminal]) -> Imbalance {
        let all = self.0.iter().map(|&pair| left_over(text, pair)).enumerate();
        all.filter(|&(_, left)| left != (0, 0))
            .map(|(index, (closers, openers))| (index, closers, openers))
            .collect()
    }
}

/// The closers and the openers of `text` that have no partner in it.
fn left_over(text: &[Terminal], (open, close): (Terminal, Terminal)) -> (usize, usize) {
    let Balance { unopened, unclosed, .. } = Balance::of(text.iter().copied(), &[open], &[close]);
    (unopened, unclosed)
}
