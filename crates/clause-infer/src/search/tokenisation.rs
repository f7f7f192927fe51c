//! A corpus as the search sees it: distinct sentences of units.

use cfg_core::{Terminal, TerminalKind};
use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use crate::corpus::Corpus;
use crate::exchange::Unit;

/// The distinct sentences of a corpus, cut into units in one way.
pub(super) struct Tokenisation {
    /// The terminals of each unit, which is one terminal or a word spelt in characters.
    pub(super) spellings: IndexVec<Unit, Vec<Terminal>>,
    /// What stands between every two units.
    pub(super) separator: Option<Terminal>,
    /// How often the sentences have each unit.
    pub(super) counts: IndexVec<Unit, u32>,
    /// In random order, so that every prefix is a fair sample.
    pub(super) sentences: Vec<Vec<Unit>>,
}

impl Tokenisation {
    /// The ways to read a corpus, with the longest units first. Characters can also be read as
    /// the runs between spaces, and as words.
    pub(super) fn tokenisations(corpus: &Corpus, seed: u64) -> Vec<Self> {
        const SPACE: Terminal = ' ' as Terminal;
        let mut tokenisations = Vec::new();
        if !matches!(corpus.terminals().kind(), TerminalKind::Words(_)) {
            if corpus.tokens().contains(&SPACE) {
                let runs =
                    Self::new(corpus, seed, |sentence| sentence.split(|&c| c == SPACE).collect());
                tokenisations.push(Self { separator: Some(SPACE), ..runs });
            }
            let words = Self::new(corpus, seed, |mut sentence| {
                let line = corpus.terminals().join(sentence);
                let lengths = line.split_word_bounds().map(|word| word.chars().count());
                lengths.filter_map(|length| sentence.split_off(..length)).collect()
            });
            tokenisations
                .extend(words.spellings.iter().any(|spelling| spelling.len() > 1).then_some(words));
        }
        tokenisations.push(Self::new(corpus, seed, |sentence| sentence.chunks(1).collect()));
        tokenisations
    }

    fn new<'c>(
        corpus: &'c Corpus,
        seed: u64,
        split: impl Fn(&'c [Terminal]) -> Vec<&'c [Terminal]>,
    ) -> Self {
        let distinct: IndexSet<_, FxBuildHasher> = corpus.sentences().collect();
        let mut distinct = Vec::from_iter(distinct);
        // Sorting first keeps the order of the corpus's lines from mattering.
        distinct.sort_by_cached_key(|sentence| corpus.terminals().join(sentence));
        distinct.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut units = IndexSet::<_, FxBuildHasher>::default();
        let sentences: Vec<Vec<Unit>> = (distinct.into_iter().map(split))
            .map(|parts| {
                parts.into_iter().map(|part| Unit::new(units.insert_full(part).0)).collect()
            })
            .collect();
        let mut counts = index_vec![0; units.len()];
        sentences.iter().flatten().for_each(|&unit| counts[unit] += 1);
        Self {
            spellings: units.into_iter().map(Vec::from).collect(),
            separator: None,
            counts,
            sentences,
        }
    }

    /// The cost of spelling the units that are not single terminals.
    pub(super) fn spelling_bits(&self) -> f64 {
        let alphabet = FxHashSet::from_iter(self.spellings.iter().flatten()).len();
        let long = self.spellings.iter().map(Vec::len).filter(|&length| length > 1);
        long.map(|length| length as f64 + 1.0).sum::<f64>() * (alphabet as f64 + 1.0).log2()
    }
}
