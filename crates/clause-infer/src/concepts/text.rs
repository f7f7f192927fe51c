//! The corpus as one array, with every run of tokens that it repeats.
//!
//! The runs are found level by level, as Apriori finds frequent sets (Agrawal and Srikant, 1994).

use std::ops::Range;

use cfg_core::run::{Interrupt, Meter};
use cfg_core::{Terminal, TerminalKind, Terminals};
use index_vec::{IndexVec, index_vec};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::corpus::Corpus;
use crate::exchange::{BOUNDARY, Unit};

/// The most tokens in a phrase.
const LONGEST_PHRASE: usize = 16;

/// A node in the trie of repeated runs.
#[derive(Clone, Copy)]
struct Run {
    /// The run without its last word.
    prefix: Unit,
    length: u32,
    count: u32,
    /// Where it first occurs.
    first: u32,
    /// The count of its commonest extension by one word, on either side.
    extended: u32,
}

impl Run {
    const WORD: Self = Self { prefix: BOUNDARY, length: 1, count: 0, first: 0, extended: 0 };
}

/// The distinct sentences of a corpus, end to end. A sentence that is pasted many times says
/// nothing about which of its words belong together, so it is counted once.
pub(super) struct Text<'a> {
    pub(super) terminals: &'a Terminals,
    /// A run is repeated if it occurs this often.
    pub(super) min_count: usize,
    /// The terminal of each word.
    vocabulary: IndexSet<Option<Terminal>, FxBuildHasher>,
    words: Vec<Unit>,
    /// The position of every boundary.
    boundaries: Vec<usize>,
    /// How often the corpus has each sentence.
    copies: Vec<u32>,
    /// The words, and then the longer runs.
    runs: IndexVec<Unit, Run>,
    /// The longest repeated run from each position, or else the word there.
    longest: Vec<Unit>,
}

impl<'a> Text<'a> {
    /// The words of `corpus`, with no longer runs yet.
    pub(super) fn new(corpus: &'a Corpus, min_count: Option<usize>) -> Self {
        let mut distinct = IndexMap::<_, u32, FxBuildHasher>::default();
        for sentence in corpus.sentences() {
            *distinct.entry(sentence).or_default() += 1;
        }
        let mut vocabulary = IndexSet::from_iter([None]);
        let (mut words, mut boundaries) = (vec![BOUNDARY], vec![0]);
        for sentence in distinct.keys() {
            words.extend(sentence.iter().map(|&t| Unit::new(vocabulary.insert_full(Some(t)).0)));
            boundaries.push(words.len());
            words.push(BOUNDARY);
        }
        let mut runs = index_vec![Run::WORD; vocabulary.len()];
        for (at, &word) in words.iter().enumerate().rev() {
            runs[word].count += 1;
            runs[word].first = at as u32;
        }
        Self {
            terminals: corpus.terminals(),
            min_count: min_count.unwrap_or_else(|| default_min_count(words.len())).max(1),
            vocabulary,
            longest: words.clone(),
            words,
            boundaries,
            copies: distinct.into_values().collect(),
            runs,
        }
    }

    /// Finds the repeated runs by length: a run can be frequent only if both runs that are one
    /// word shorter are.
    pub(super) fn find_repeats(&mut self, meter: &Meter) -> Result<(), Interrupt> {
        let mut starts: Vec<u32> = (0..self.words.len() as u32).collect();
        for length in 2..=LONGEST_PHRASE as u32 {
            meter.check()?;
            let grows = |at: u32| {
                let unit = self.longest[at as usize];
                self.is_frequent(unit) && self.runs[unit].length + 1 == length
            };
            starts.retain(|&at| grows(at) && grows(at + 1));

            let mut numbers = FxHashMap::default();
            let mut found: Vec<(Run, Unit)> = Vec::new();
            let mut number_at = Vec::with_capacity(starts.len());
            for &first in &starts {
                let (prefix, suffix) =
                    (self.longest[first as usize], self.longest[first as usize + 1]);
                let number = *numbers.entry((prefix, suffix)).or_insert_with(|| {
                    found.push((Run { prefix, length, first, ..Run::WORD }, suffix));
                    found.len() as u32 - 1
                });
                found[number as usize].0.count += 1;
                number_at.push(number);
            }
            let units: Vec<_> = found.iter().map(|&(run, suffix)| self.add(run, suffix)).collect();
            for (&at, &number) in starts.iter().zip(&number_at) {
                if let Some(unit) = units[number as usize] {
                    self.longest[at as usize] = unit;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, run: Run, suffix: Unit) -> Option<Unit> {
        for shorter in [run.prefix, suffix] {
            let extended = &mut self.runs[shorter].extended;
            *extended = run.count.max(*extended);
        }
        (run.count as usize >= self.min_count).then(|| self.runs.push(run))
    }

    /// The number of positions, boundaries included.
    pub(super) fn size(&self) -> usize {
        self.words.len()
    }

    pub(super) fn word_at(&self, at: usize) -> Unit {
        self.words[at]
    }

    pub(super) fn sentence_count(&self) -> usize {
        self.copies.len()
    }

    /// The positions of a sentence's words.
    pub(super) fn sentence(&self, index: usize) -> Range<usize> {
        self.boundaries[index] + 1..self.boundaries[index + 1]
    }

    /// The index of the sentence that has a word at `at`.
    pub(super) fn sentence_at(&self, at: usize) -> usize {
        self.boundaries.partition_point(|&boundary| boundary < at) - 1
    }

    pub(super) fn copies(&self, sentence: usize) -> u32 {
        self.copies[sentence]
    }

    pub(super) fn words(&self) -> impl ExactSizeIterator<Item = Unit> + use<> {
        (0..self.vocabulary.len()).map(Unit::new)
    }

    pub(super) fn phrases(&self) -> impl ExactSizeIterator<Item = Unit> + use<> {
        (self.vocabulary.len()..self.runs.len()).map(Unit::new)
    }

    pub(super) fn unit_count(&self) -> usize {
        self.runs.len()
    }

    pub(super) fn length(&self, unit: Unit) -> usize {
        self.runs[unit].length as usize
    }

    pub(super) fn count(&self, unit: Unit) -> usize {
        self.runs[unit].count as usize
    }

    pub(super) fn is_frequent(&self, unit: Unit) -> bool {
        unit != BOUNDARY && self.count(unit) >= self.min_count
    }

    /// The share of a unit's occurrences that its commonest neighbour stands beside.
    pub(super) fn boundness(&self, unit: Unit) -> f32 {
        self.runs[unit].extended as f32 / self.runs[unit].count as f32
    }

    /// The share of its rarest word's occurrences that lie in a unit.
    pub(super) fn share(&self, unit: Unit) -> f32 {
        let rarest = self.words_of(unit).map(|word| self.count(word)).min().unwrap_or(1);
        self.count(unit) as f32 / rarest as f32
    }

    /// Whether a run of characters looks like a word, however the text is cut: its neighbours vary,
    /// and one of its characters is seldom seen elsewhere.
    pub(super) fn spells_word(&self, unit: Unit) -> bool {
        !matches!(self.terminals.kind(), TerminalKind::Words(_))
            && (self.length(unit) > 1 && self.count(unit) >= 5)
            && (self.boundness(unit) <= 0.92 && self.share(unit) >= 0.35)
    }

    /// Whether the words of a unit occur nowhere but in it.
    pub(super) fn is_inseparable(&self, unit: Unit) -> bool {
        self.words_of(unit).all(|word| self.count(word) == self.count(unit))
    }

    /// The positions of a unit's first occurrence.
    pub(super) fn span(&self, unit: Unit) -> Range<usize> {
        let first = self.runs[unit].first as usize;
        first..first + self.length(unit)
    }

    pub(super) fn words_of(&self, unit: Unit) -> impl Iterator<Item = Unit> {
        self.span(unit).map(|at| self.word_at(at))
    }

    /// The terminals at `span`, without any boundaries.
    pub(super) fn terminals_at(&self, span: Range<usize>) -> Vec<Terminal> {
        span.filter_map(|at| self.vocabulary[self.word_at(at).index()]).collect()
    }

    pub(super) fn spelling(&self, unit: Unit) -> String {
        self.terminals.join(&self.terminals_at(self.span(unit)))
    }

    /// The units that start at `at`, longest first.
    pub(super) fn units_at(&self, at: usize) -> impl Iterator<Item = Unit> {
        std::iter::successors(Some(self.longest[at]), |&unit| {
            (self.length(unit) > 1).then(|| self.runs[unit].prefix)
        })
    }

    /// Where each of `units` starts, thinned evenly to at most `most` places.
    pub(super) fn occurrences(&self, units: &[Unit], most: usize) -> Vec<Vec<u32>> {
        // For each wanted unit: its place in `units`, and the credit towards its next sample.
        let mut wanted = index_vec![None; self.unit_count()];
        for (index, &unit) in units.iter().enumerate() {
            wanted[unit] = Some((index as u32, 0));
        }
        let room = |&unit: &Unit| Vec::with_capacity(most.min(self.count(unit)));
        let mut places: Vec<Vec<u32>> = units.iter().map(room).collect();
        for at in 0..self.size() {
            for unit in self.units_at(at) {
                let Some((index, credit)) = &mut wanted[unit] else { continue };
                *credit += most.min(self.count(unit)) as u32;
                if *credit >= self.runs[unit].count {
                    *credit -= self.runs[unit].count;
                    places[*index as usize].push(at as u32);
                }
            }
        }
        places
    }
}

/// A small corpus cannot spare its rare words, and in a large one they are mostly noise.
fn default_min_count(tokens: usize) -> usize {
    match tokens {
        0..1_000 => 1,
        1_000..10_000 => 2,
        10_000..50_000 => 3,
        _ => 5,
    }
}
