//! Telling the sentences to learn from apart from those that look spoilt.

use super::classes::WordClasses;
use super::tokenisation::Tokenisation;
use crate::exchange::Unit;

/// Below this many sentences, rare things cannot be told from noise.
pub(super) const NOISY_SIZE: usize = 500;
/// A pair of classes with less than this share of its chance frequency is all but forbidden.
const FORBIDDEN: f64 = 0.1;
/// The share of their chance frequency that forbidden pairs keep in a text that has noise.
const NOISE: f64 = 0.002;

/// The sentences that have no pair of neighbouring classes which noise alone would explain.
///
/// In a clean text, classes that may not meet never do. In a noisy one they all meet now and then.
pub(super) fn trusted<'t>(text: &'t Tokenisation, classes: &WordClasses) -> Vec<&'t Vec<Unit>> {
    let width = classes.count + 1;
    let pairs = |sentence: &[Unit]| {
        let classes = classes.encode(sentence).into_iter().map(usize::from).chain([width - 1]);
        classes.scan(width - 1, move |last, class| {
            Some(std::mem::replace(last, class) * width + class)
        })
    };
    let mut counts = vec![0.0; width * width];
    text.sentences.iter().flat_map(|sentence| pairs(sentence)).for_each(|pair| counts[pair] += 1.0);
    let sizes: Vec<f64> = counts.chunks(width).map(|row| row.iter().sum()).collect();
    let total: f64 = sizes.iter().sum();
    let chance = |pair: usize| sizes[pair / width] * sizes[pair % width] / total;

    let forbidden = (0..counts.len()).filter(|&pair| counts[pair] < FORBIDDEN * chance(pair));
    let (seen, expected) =
        forbidden.fold((0.0, 1.0), |sum, pair| (sum.0 + counts[pair], sum.1 + chance(pair)));
    let level = seen / expected;
    let is_noisy = text.sentences.len() >= NOISY_SIZE && level > NOISE;
    let is_suspect = |pair: usize| counts[pair] <= 2.0 + (10.0 * level).min(0.25) * chance(pair);
    text.sentences
        .iter()
        .filter(|sentence| !(is_noisy && pairs(sentence).any(is_suspect)))
        .collect()
}
