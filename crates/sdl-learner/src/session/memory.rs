//! The answers of one run.

use std::hash::Hash;

use cfg_core::Terminal;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::Xxh3Default;

/// A longer word is remembered by its digest alone. Such words are whole files, which a run cuts
/// down with hundreds of queries each, and no learner looks at them again.
const LONGEST_KEPT: usize = 4096;

/// Stands for a word. Among a billion words, two share one with a chance of about 10⁻²¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Digest(u128);

impl Digest {
    pub(super) fn of(word: &[Terminal]) -> Self {
        let mut hasher = Xxh3Default::new();
        word.hash(&mut hasher);
        Self(hasher.digest128())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub(super) is_accepted: bool,
    /// Whether the oracle has given it twice.
    pub(super) is_confirmed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// Oldest first.
    pub(super) words: IndexMap<Box<[Terminal]>, Answer, FxBuildHasher>,
    long: FxHashMap<Digest, Answer>,
}

impl Memory {
    pub(super) fn get(&self, word: &[Terminal]) -> Option<Answer> {
        match word.len() {
            ..=LONGEST_KEPT => self.words.get(word).copied(),
            _ => self.long.get(&Digest::of(word)).copied(),
        }
    }

    pub(super) fn insert(&mut self, word: &[Terminal], answer: Answer) {
        match word.len() {
            ..=LONGEST_KEPT => self.words.insert(word.into(), answer),
            _ => self.long.insert(Digest::of(word), answer),
        };
    }

    pub(super) fn into_digests(self) -> impl Iterator<Item = (Digest, Answer)> {
        self.words.into_iter().map(|(word, answer)| (Digest::of(&word), answer)).chain(self.long)
    }
}
