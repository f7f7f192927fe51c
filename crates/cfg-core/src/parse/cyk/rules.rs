//! Rules in 2-standard form as bit matrices.
//!
//! Bit 0 of a set of nonterminals stands for [`NOTHING`], which derives only the empty word.
//! Every tail is then a pair, and the three shapes of rule need one loop.

use std::ops::Range;

use crate::grammar::Nonterminal;
use crate::parse::bits;

/// The bit of the empty word.
pub(super) const NOTHING: usize = 0;

/// The bit of `nonterminal` in a set.
pub(super) fn bit(nonterminal: Nonterminal) -> usize {
    nonterminal.index() + 1
}

/// The inverse of [`bit`].
pub(super) fn owner(bit: usize) -> Option<Nonterminal> {
    bit.checked_sub(1).map(Nonterminal::new)
}

/// A tail as two bits.
pub(super) fn pair(tail: &[Nonterminal]) -> (usize, usize) {
    match *tail {
        [] => (NOTHING, NOTHING),
        [last] => (NOTHING, bit(last)),
        [first, last] => (bit(first), bit(last)),
        _ => panic!("a tail in 2-standard form has at most two nonterminals"),
    }
}

#[derive(Clone, Debug)]
pub(super) struct RuleMatrices {
    nonterminals: usize,
    /// For each letter and head, a row of lasts for each first. Empty until it gets a rule.
    matrices: Vec<Vec<Vec<u64>>>,
    /// The pretended letter under which rules `A → B C` are kept, if there are any.
    no_lead: Option<usize>,
}

impl RuleMatrices {
    pub(super) fn new(letters: usize) -> Self {
        Self { nonterminals: 0, matrices: vec![Vec::new(); letters], no_lead: None }
    }

    pub(super) fn nonterminals(&self) -> usize {
        self.nonterminals
    }

    /// The words in a set of nonterminals.
    pub(super) fn width(&self) -> usize {
        width(self.nonterminals)
    }

    /// The matrix of each head.
    pub(super) fn led_by(&self, letter: usize) -> &[Vec<u64>] {
        &self.matrices[letter]
    }

    /// The matrix of each head for rules `A → B C`.
    pub(super) fn without_lead(&self) -> Option<&[Vec<u64>]> {
        self.no_lead.map(|letter| self.led_by(letter))
    }

    /// Returns the letter under which to insert rules `A → B C`.
    pub(super) fn allow_no_lead(&mut self) -> usize {
        self.matrices.push(vec![Vec::new(); self.nonterminals]);
        *self.no_lead.insert(self.matrices.len() - 1)
    }

    pub(super) fn bytes_for(&self, nonterminals: usize) -> usize {
        let rows = nonterminals.saturating_add(1).saturating_mul(width(nonterminals));
        let matrix = rows.saturating_mul(size_of::<u64>()).saturating_add(size_of::<Vec<u64>>());
        matrix.saturating_mul(nonterminals).saturating_mul(self.matrices.len())
    }

    pub(super) fn count(&self) -> u64 {
        self.matrices.iter().flatten().flatten().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(super) fn grow(&mut self, nonterminals: usize) {
        if nonterminals <= self.nonterminals {
            return;
        }
        let (old, new) = (self.width(), width(nonterminals));
        for heads in &mut self.matrices {
            for matrix in heads.iter_mut().filter(|matrix| !matrix.is_empty()) {
                let mut grown = vec![0; (nonterminals + 1) * new];
                for (to, from) in grown.chunks_exact_mut(new).zip(matrix.chunks_exact(old)) {
                    to[..old].copy_from_slice(from);
                }
                *matrix = grown;
            }
            heads.resize(nonterminals, Vec::new());
        }
        self.nonterminals = nonterminals;
    }

    pub(super) fn insert(&mut self, head: usize, letter: usize, first: usize, lasts: Range<usize>) {
        assert!(lasts.end <= self.nonterminals + 1, "no such nonterminal");
        let width = self.width();
        let matrix = &mut self.matrices[letter][head];
        matrix.resize((self.nonterminals + 1) * width, 0);
        bits::insert_range(&mut matrix[first * width..][..width], lasts);
    }

    pub(super) fn remove(&mut self, head: usize, letter: usize, pair: (usize, usize)) -> bool {
        let (was_there, place) = (self.contains(head, letter, pair), self.place(pair));
        if was_there {
            bits::remove(&mut self.matrices[letter][head], place);
        }
        was_there
    }

    pub(super) fn contains(&self, head: usize, letter: usize, pair: (usize, usize)) -> bool {
        let (matrix, place) = (&self.matrices[letter][head], self.place(pair));
        !matrix.is_empty() && bits::contains(matrix, place)
    }

    pub(super) fn pairs(&self, head: usize, letter: usize) -> impl Iterator<Item = (usize, usize)> {
        let row = self.width() * 64;
        bits::members(&self.matrices[letter][head]).map(move |place| (place / row, place % row))
    }

    fn place(&self, (first, last): (usize, usize)) -> usize {
        assert!(first.max(last) <= self.nonterminals, "no such nonterminal");
        first * self.width() * 64 + last
    }
}

fn width(nonterminals: usize) -> usize {
    nonterminals / 64 + 1
}
