//! The n-grams of accepted words, which tell a likely edit from an unlikely one for free.

use std::ops::Range;

use cfg_core::Terminal;
use rustc_hash::FxHashSet;

use super::vocabulary::Vocabulary;
use crate::word::{END, Word};

/// The pairs and triples of terminals in accepted words, with [`END`] on both sides.
#[derive(Clone, Debug, Default)]
pub(super) struct NGrams {
    known: FxHashSet<Word>,
    /// What each terminal counts as. All values count as one.
    kinds: Vec<Terminal>,
}

impl NGrams {
    pub(super) fn new(vocabulary: &Vocabulary) -> Self {
        let kind = |t: Terminal| {
            vocabulary.atoms.first().copied().filter(|_| vocabulary.is_value(t)).unwrap_or(t)
        };
        Self { known: FxHashSet::default(), kinds: vocabulary.terminals().map(kind).collect() }
    }

    fn kind(&self, terminal: &Terminal) -> Terminal {
        self.kinds.get(*terminal as usize).copied().unwrap_or(END)
    }

    pub(super) fn add(&mut self, word: &[Terminal]) {
        let padded = Word::from_iter(
            [END].iter().chain(word).chain(&[END]).map(|terminal| self.kind(terminal)),
        );
        for gram in padded.windows(2).chain(padded.windows(3)) {
            if !self.known.contains(gram) {
                self.known.insert(gram.to_vec());
            }
        }
    }

    /// Whether two terminals have been neighbours. `None` is either end of a word.
    pub(super) fn has_pair(&self, left: Option<&Terminal>, right: Option<&Terminal>) -> bool {
        self.known
            .contains(&[left, right].map(|terminal| terminal.map_or(END, |t| self.kind(t)))[..])
    }

    /// Whether all n-grams of this `order` are known that arise when `new` replaces `span`.
    pub(super) fn allow(
        &self,
        order: usize,
        word: &[Terminal],
        span: Range<usize>,
        new: &[Terminal],
    ) -> bool {
        let left = word[..span.start].iter().rev().chain(&[END]).take(order - 1);
        let right = word[span.end..].iter().chain(&[END]).take(order - 1);
        let mut seam: smallvec::SmallVec<[Terminal; 16]> =
            left.map(|terminal| self.kind(terminal)).collect();
        seam.reverse();
        seam.extend(new.iter().chain(right).map(|terminal| self.kind(terminal)));
        order < 2 || seam.windows(order).all(|gram| self.known.contains(gram))
    }
}
