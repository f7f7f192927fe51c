//! Rules over classes: phrases that are built freely, such as dates, times and prices.
//!
//! The words of `3rd of march` predict each other no better than their classes do, so the phrase
//! saves no bits. What marks it as a unit is that something else can stand in its place, such as
//! `next monday`, that neither starts nor ends as it does. This is alignment, made on the pooled
//! contexts of all phrases with one sequence of classes, since each alone is too rare.

use std::cmp::Reverse;

use indexmap::IndexMap;
use ndarray::{Array2, ArrayView1, Axis, s};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::classes::ClassBigrams;
use super::segment::{MAX_CANDIDATES, Segmentation};
use super::text::Text;
use crate::exchange::{BOUNDARY, Class, Unit};

/// The most occurrences of one phrase that count towards its pattern.
const SAMPLE: usize = 100;
/// The most classes in a pattern.
const LONGEST: usize = 7;
/// The fewest phrases that show a pattern to be productive.
const MIN_PHRASES: usize = 3;
/// The fewest occurrences from which its contexts are known well enough.
const MIN_CONTEXTS: usize = 30;
/// How many of the commonest patterns are tested.
const MAX_PATTERNS: usize = 4_000;
/// The Bhattacharyya coefficient from which two forms count as having the same contexts.
const ALIKE: f32 = 0.8;
/// The same for a pattern and its substitute, whose contexts are known less well.
const SUBSTITUTABLE: f32 = 0.7;
/// The bits of mutual information that must tie the first and last class to the rest, or else they
/// merely happen to be there, as a full stop does.
const MIN_COHESION: f32 = 2.0;

type Classes = SmallVec<[Class; 8]>;

struct Pattern {
    classes: Classes,
    phrases: Vec<Unit>,
    /// The classes before and after each occurrence.
    contexts: Vec<[Class; 2]>,
}

/// The phrases of every pattern that can replace a class or another pattern, grouped by pattern.
pub(super) fn productive_phrases(text: &Text, cut: &Segmentation) -> Vec<Vec<Unit>> {
    let patterns = common_patterns(text, cut);
    let table = ContextVectors::new(&cut.model, &patterns);
    let rows: Vec<usize> = (table.classes..table.forms.len()).collect();
    let substitutes: Vec<Vec<usize>> =
        rows.par_chunks(512).flat_map_iter(|b| table.substitutes(b)).collect();

    // `dogs bark` and `cats purr` replace each other too, but word by word, which the classes
    // already say. A kind of phrase shows itself by substitutes that are built differently.
    let mut is_proven = vec![false; table.forms.len()];
    for (&row, others) in rows.iter().zip(&substitutes) {
        is_proven[row] = others.iter().any(|&other| !table.is_parallel(row, other));
    }
    let is_kept =
        |row: usize, others: &[usize]| is_proven[row] || others.iter().any(|&o| is_proven[o]);
    let verdicts = rows.iter().zip(&substitutes).map(|(&row, others)| is_kept(row, others));
    patterns
        .into_iter()
        .zip(verdicts)
        .filter_map(|(p, is_kept)| is_kept.then_some(p.phrases))
        .collect()
}

/// The contexts of the single classes, and then of the patterns.
struct ContextVectors {
    classes: usize,
    forms: Vec<Classes>,
    /// The roots of the distributions of the classes before and after each form, so that a dot
    /// product is a Bhattacharyya coefficient.
    sides: [Array2<f32>; 2],
    /// Whether two classes are much the same. The model splits a true class if it has some to
    /// spare.
    are_same_class: Array2<bool>,
}

impl ContextVectors {
    fn new(model: &ClassBigrams, patterns: &[Pattern]) -> Self {
        let classes = model.classes();
        let singles = (0..classes).map(|class| -> Classes { smallvec![class as Class] });
        let forms: Vec<Classes> =
            singles.chain(patterns.iter().map(|p| p.classes.clone())).collect();
        let sides = [(0, model.bigrams.t()), (1, model.bigrams.view())].map(|(side, bigrams)| {
            let mut counts = Array2::zeros((forms.len(), classes));
            counts.slice_mut(s![..classes, ..]).assign(&bigrams);
            for (row, pattern) in (classes..).zip(patterns) {
                pattern.contexts.iter().for_each(|pair| counts[[row, pair[side].into()]] += 1.0);
            }
            let totals = counts.sum_axis(Axis(1)).insert_axis(Axis(1)) + f32::EPSILON;
            (counts / totals).mapv(f32::sqrt)
        });
        let mut table = Self { classes, forms, sides, are_same_class: Array2::default((0, 0)) };
        table.are_same_class = table.fits(&Vec::from_iter(0..classes)).mapv(|fit| fit >= ALIKE);
        table
    }

    /// How well the contexts of `rows` match those of every form, on the worse side.
    fn fits(&self, rows: &[usize]) -> Array2<f32> {
        let [mut fits, right] =
            self.sides.each_ref().map(|side| side.select(Axis(0), rows).dot(&side.t()));
        fits.zip_mut_with(&right, |fit, &right| *fit = right.min(*fit));
        fits
    }

    /// For each of `rows`, the forms that share its contexts and differ from it at both ends.
    /// If an end is shared, only the rest is shown to be substitutable.
    fn substitutes(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        let search = |(&row, fits): (&usize, ArrayView1<f32>)| {
            let form = &self.forms[row];
            // A pattern that replaces one of its own parts only adds optional words to that part.
            if form.iter().any(|&part| fits[usize::from(part)] >= ALIKE) {
                return Vec::new();
            }
            let contrasts = |other: &[Class]| {
                !self.is_same_class(form[0], other[0])
                    && !self.is_same_class(form[form.len() - 1], other[other.len() - 1])
            };
            (1..self.forms.len())
                .filter(|&o| fits[o] >= SUBSTITUTABLE && contrasts(&self.forms[o]))
                .collect()
        };
        rows.iter().zip(self.fits(rows).rows()).map(search).collect()
    }

    /// Whether two forms have the same length, and neither has the other's first class at its end.
    fn is_parallel(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.forms[one], &self.forms[other]);
        let last = one.len() - 1;
        one.len() == other.len()
            && !self.is_same_class(one[0], other[last])
            && !self.is_same_class(one[last], other[0])
    }

    fn is_same_class(&self, one: Class, other: Class) -> bool {
        self.are_same_class[[one.into(), other.into()]]
    }
}

/// Every repeated run that mostly consists of whole units, grouped by the classes of those.
fn all_patterns(text: &Text, cut: &Segmentation) -> Vec<Pattern> {
    let mut phrases: Vec<Unit> = text.phrases().collect();
    if phrases.len() > MAX_CANDIDATES {
        phrases.sort_by_key(|&phrase| Reverse(text.count(phrase)));
        phrases.truncate(MAX_CANDIDATES);
    }
    let class = |&unit: &Unit| cut.model.class_of[unit];
    let readings =
        phrases.par_iter().zip(text.occurrences(&phrases, SAMPLE)).map(|(&phrase, places)| {
            let windows: Vec<&[Unit]> = places
                .iter()
                .filter_map(|&at| cut.window(at as usize, text.length(phrase)))
                .collect();
            let parts = &windows.first()?[1..windows[0].len() - 1];
            let contexts = windows.iter().map(|w| [class(&w[0]), class(&w[w.len() - 1])]).collect();
            ((2..=LONGEST).contains(&parts.len()) && 2 * windows.len() > places.len()).then(|| {
                Pattern {
                    classes: parts.iter().map(class).collect(),
                    phrases: vec![phrase],
                    contexts,
                }
            })
        });
    let mut patterns = IndexMap::<Classes, Pattern, FxBuildHasher>::default();
    for reading in readings.flatten().collect::<Vec<_>>() {
        if let Some(pattern) = patterns.get_mut(&reading.classes) {
            pattern.phrases.extend(reading.phrases);
            pattern.contexts.extend(reading.contexts);
        } else {
            patterns.insert(reading.classes.clone(), reading);
        }
    }
    patterns.into_values().collect()
}

/// The patterns that are worth testing, commonest first.
fn common_patterns(text: &Text, cut: &Segmentation) -> Vec<Pattern> {
    let (model, total) = (&cut.model, cut.model.sizes.sum());
    let is_cohesive = |pair: &[Class]| {
        let (first, second) = (usize::from(pair[0]), usize::from(pair[1]));
        (total / model.sizes[second]).log2() - model.forward[[first, second]] >= MIN_COHESION
    };
    // Whatever opens or closes sentences has the same context on that side, which shows nothing.
    let is_free = |contexts: &[[Class; 2]], side: usize| {
        let at_edge = contexts.iter().filter(|pair| pair[side] == model.class_of[BOUNDARY]);
        10 * at_edge.count() < 9 * contexts.len()
    };
    let mut patterns = all_patterns(text, cut);
    patterns.retain(|Pattern { classes, phrases, contexts }| {
        (phrases.len() >= MIN_PHRASES && contexts.len() >= MIN_CONTEXTS)
            && (is_cohesive(classes) && is_cohesive(&classes[classes.len() - 2..]))
            && (is_free(contexts, 0) && is_free(contexts, 1))
    });
    patterns.sort_by_key(|pattern| Reverse(pattern.contexts.len()));
    patterns.truncate(MAX_PATTERNS);
    patterns
}
