//! Word classes, and their number, by the description length of a class bigram model.
//!
//! Words move between classes by the exchange algorithm, and classes merge for as long as that
//! shortens the description.

use cfg_core::run::Meter;
use index_vec::IndexVec;

use super::classes::WordClasses;
use super::code::log2_gamma;
use super::tokenisation::Tokenisation;
use crate::exchange::{BOUNDARY, Criterion, Exchange, Unit, by_frequency};

/// The classes to begin with, that of the boundary included.
const CLASSES: usize = 128;
const MAX_PASSES: usize = 6;
/// The count that every pair of classes starts with. It is small because most pairs never occur.
const PRIOR: f64 = 0.05;
/// The bits that a merge may lose for each token of the smaller class. In a large corpus even a
/// slight bias, such as dropping repeats leaves, would otherwise keep like words apart.
const TOLERANCE: f64 = 0.03;

/// Adaptive codes for the successors and the words of each class, under a Chinese restaurant prior.
struct AdaptiveCode;

impl Criterion for AdaptiveCode {
    const FILLS_EMPTY_CLASSES: bool = false;

    fn pair_saving(count: i32) -> f64 {
        log2_gamma(f64::from(count) + PRIOR) - log2_gamma(PRIOR)
    }

    fn class_cost(tokens: i32, words: i32, classes: usize) -> f64 {
        if words == 0 {
            return 0.0;
        }
        let (tokens, words) = (f64::from(tokens), f64::from(words));
        let priors = (classes + 1) as f64 * PRIOR;
        log2_gamma(tokens + priors) - log2_gamma(priors) + log2_gamma(tokens + words)
            - 2.0 * log2_gamma(words)
    }
}

/// The classes of the text's units. A run that is told to stop gets those found so far.
pub(super) fn cluster(text: &Tokenisation, meter: &Meter) -> WordClasses {
    // Units are renumbered from one, to make room for the boundary.
    let sentences = text
        .sentences
        .iter()
        .flat_map(|units| units.iter().map(|&unit| unit + 1).chain([BOUNDARY]));
    let sequence: Vec<Unit> = [BOUNDARY].into_iter().chain(sentences).collect();
    let counts: IndexVec<Unit, usize> =
        [0].into_iter().chain(text.counts.iter().map(|&count| count as usize)).collect();
    let classes = CLASSES.min(counts.len());
    let mut model =
        Exchange::<AdaptiveCode>::new(&sequence, by_frequency(&counts, classes), classes);
    // Merging as the classes form would fix early mistakes, so words first settle.
    while meter.check().is_ok() {
        for _ in 0..MAX_PASSES {
            meter.report("clustering", model.classes().len());
            if meter.check().is_err() || model.pass() * 200 < text.counts.len() {
                break;
            }
        }
        // Words move again whenever a third of the classes have gone.
        let allowed = model.classes().len().div_ceil(3);
        if (0..allowed).take_while(|_| model.merge_best(TOLERANCE)).count() == 0 {
            break;
        }
    }
    WordClasses::new(model.class_of.iter().skip(1).map(|&class| usize::from(class)))
}
