//! Mutation of known sentences, as a fuzzer does it, for faults that no other tester is aimed at.
//! It works on any hypothesis.
//!
//! **Guarantee.** Of n random samples and mutants that all agree, the rule of three says: with 95%
//! confidence, the hypothesis is wrong about fewer than 3 in n of such words.
//!
//! Words are cheap and queries are not. So each edit is drawn several times, and one is preferred
//! that puts letters side by side as no earlier mutant has.

use std::ops::Range;

use cfg_core::Terminal;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::suite::TestSuite;
use crate::letters;
use crate::word::{self, Word};

/// Longer seeds only lend pieces.
const LONGEST_BASE: usize = 200;
/// How many mutants are drawn for each that is asked.
const DRAWS: usize = 4;
/// One test in this many is a sample as it is.
const SAMPLE_SHARE: usize = 5;
/// The most copies of a stretch, which passes the width of most fields.
const MOST_COPIES: usize = 6;

/// `count` tests. `sample` draws a word of the hypothesis in about as many steps as it is told.
pub(super) fn suite<R: Rng>(
    seeds: &[Word],
    count: usize,
    rng: &mut R,
    mut sample: impl FnMut(usize, &mut R) -> Word,
) -> TestSuite {
    let mut samples: Vec<Word> =
        (0..count / SAMPLE_SHARE).map(|_| sample(rng.random_range(3..48), rng)).collect();
    samples.sort_by_key(Vec::len);
    let mutants = count - samples.len();
    let mut suite = TestSuite::from_iter(samples);

    let mut source = |longest: usize, rng: &mut R| match seeds.choose(rng) {
        Some(seed) if rng.random() => {
            let start =
                if seed.len() > longest { rng.random_range(0..seed.len() - longest) } else { 0 };
            seed[start..seed.len().min(start + longest)].to_vec()
        }
        _ => sample(rng.random_range(0..12), rng),
    };
    let mut seams = FxHashSet::default();
    for _ in 0..mutants {
        let mut draws = (1..=DRAWS).map(|draw| {
            let (base, donor) = (source(LONGEST_BASE, rng), source(LONGEST_BASE, rng));
            (draw, mutate(&base, &donor, rng))
        });
        let chosen = draws.find(|(draw, (word, edited))| {
            let seam = |at: usize| {
                [at.wrapping_sub(1), at].map(|at| word.get(at).copied().map(letters::plainest))
            };
            seams.insert([seam(edited.start), seam(edited.end)]) || *draw == DRAWS
        });
        chosen.into_iter().for_each(|(_, (word, _))| suite.push(word));
    }
    suite
}

/// `base` with a stretch deleted, repeated, or joined or replaced by a stretch of `donor`; and
/// where the change is.
fn mutate(base: &[Terminal], donor: &[Terminal], rng: &mut impl Rng) -> (Word, Range<usize>) {
    let (place, part) = (stretch(base, rng), stretch(donor, rng));
    let (replaced, new) = match rng.random_range(0..7) {
        0 | 1 => (place, Word::new()),
        2 => (place.clone(), base[place].repeat(rng.random_range(2..=MOST_COPIES))),
        3 => (place.start..place.start, donor[part].to_vec()),
        4 => (place, donor.to_vec()),
        _ => (place, donor[part].to_vec()),
    };
    (word::replace(base, replaced.clone(), &new), replaced.start..replaced.start + new.len())
}

/// A few letters, or a few neighbouring tokens.
fn stretch(word: &[Terminal], rng: &mut impl Rng) -> Range<usize> {
    if word.is_empty() {
        return 0..0;
    }
    let at = rng.random_range(0..word.len());
    let tokens = letters::tokens(word);
    if tokens.len() == 1 || rng.random() {
        let longest = 1 << rng.random_range(0..5);
        return at..word.len().min(at + rng.random_range(1..=longest));
    }
    let first = tokens.partition_point(|token| token.end <= at);
    let extra = rng.random_range(0..6_usize).saturating_sub(2);
    tokens[first].start..tokens[(first + extra).min(tokens.len() - 1)].end
}
