//! What stands around each unit, and what it looks like, as sparse counts.

use std::ops::Range;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::segment::Segmentation;
use super::text::Text;
use crate::exchange::{BOUNDARY, Unit};

/// The most occurrences that describe one unit.
const SAMPLE: usize = 600;
/// How many units are described at a time.
const BATCH: usize = 1_000;
/// How many words on each side give an occurrence its topic.
const REACH: usize = 6;
/// The same for their classes, which are few enough to tell of a rare word from further off.
const FAR_REACH: usize = 30;
/// The weight of an occurrence inside a phrase, such as that of `york` in `new york`.
const BOUND_WEIGHT: f32 = 0.05;

/// Counts or weights of features, sorted by feature.
pub(super) type SparseVector = Vec<(u32, f32)>;

/// One kind of evidence about units.
pub(super) struct View {
    /// How much it counts towards similarity.
    pub(super) weight: f32,
    /// Whether it describes a unit's surroundings, rather than its form.
    pub(super) is_context: bool,
    /// Every feature is below this number.
    pub(super) features: usize,
    /// The counts of each unit.
    pub(super) rows: Vec<SparseVector>,
}

/// Everything that is known of `units`: first their contexts, then their forms.
pub(super) fn views(text: &Text, cut: &Segmentation, units: &[Unit]) -> Vec<View> {
    let (words, classes) = (text.words().len(), cut.model.classes());
    let word = |occurrence: &Occurrence, at: usize| {
        [if occurrence.sentence.contains(&at) { text.word_at(at) } else { BOUNDARY }.index()]
    };
    let class = |at: usize| cut.model.class(cut.unit_over(at));
    let around = |Occurrence { span, sentence, .. }: &Occurrence, reach: usize| {
        let before = span.start.saturating_sub(reach).max(sentence.start)..span.start;
        before.chain(span.end..sentence.end.min(span.end + reach))
    };
    let mut views: Vec<View> = Vec::new();
    // The occurrences of all units at once would take more memory than anything else does.
    let starts = text.occurrences(units, SAMPLE);
    for (units, starts) in units.chunks(BATCH).zip(starts.chunks(BATCH)) {
        let occurrences = occurrences(text, cut, units, starts);
        // The weights, in order: the two words on each side, the class on each side, the words and the
        // classes nearby, and the pair of neighbouring classes.
        let batch = [
            context(&occurrences, 1.0, words, |p| word(p, p.span.start - 1)),
            context(&occurrences, 1.0, words, |p| word(p, p.span.end)),
            context(&occurrences, 1.1, words, |p| word(p, p.span.start.wrapping_sub(2))),
            context(&occurrences, 1.1, words, |p| word(p, p.span.end + 1)),
            context(&occurrences, 0.6, classes, |p| [class(p.span.start - 1)]),
            context(&occurrences, 0.6, classes, |p| [class(p.span.end)]),
            context(&occurrences, 0.6, words, |p| {
                around(p, REACH).map(|at| text.word_at(at).index())
            }),
            context(&occurrences, 0.9, classes, |p| around(p, FAR_REACH).map(class)),
            context(&occurrences, 0.7, classes * classes, |p| {
                [class(p.span.start - 1) * classes + class(p.span.end)]
            }),
        ];
        for (index, view) in batch.into_iter().enumerate() {
            match views.get_mut(index) {
                Some(whole) => whole.rows.extend(view.rows),
                None => views.push(view),
            }
        }
    }
    views.extend([shapes(text, units), parts(text, units)]);
    debug_assert!(views.iter().all(|view| view.rows.len() == units.len()));
    views
}

/// One occurrence of a unit.
struct Occurrence {
    span: Range<usize>,
    sentence: Range<usize>,
    weight: f32,
}

fn occurrences(
    text: &Text,
    cut: &Segmentation,
    units: &[Unit],
    starts: &[Vec<u32>],
) -> Vec<Vec<Occurrence>> {
    let occurrences = |(starts, &unit): (&Vec<u32>, &Unit)| {
        let (length, is_word) = (text.length(unit), text.spells_word(unit));
        let occurrence = |start: usize| {
            let sentence = text.sentence_at(start);
            let is_free = is_word || cut.window(start, length).is_some();
            let weight =
                (text.copies(sentence) as f32).sqrt() * if is_free { 1.0 } else { BOUND_WEIGHT };
            Occurrence { span: start..start + length, sentence: text.sentence(sentence), weight }
        };
        starts.iter().map(|&start| occurrence(start as usize)).collect()
    };
    starts.par_iter().zip(units).map(occurrences).collect()
}

fn context<I: IntoIterator<Item = usize>>(
    occurrences: &[Vec<Occurrence>],
    weight: f32,
    features: usize,
    seen_from: impl Fn(&Occurrence) -> I + Sync,
) -> View {
    let row = |tally: &mut Vec<f32>, occurrences: &Vec<Occurrence>| {
        let mut seen = Vec::new();
        for occurrence in occurrences {
            for feature in seen_from(occurrence) {
                seen.extend((tally[feature] == 0.0).then_some(feature as u32));
                tally[feature] += occurrence.weight;
            }
        }
        seen.sort_unstable();
        seen.iter()
            .map(|&feature| (feature, std::mem::take(&mut tally[feature as usize])))
            .collect()
    };
    let rows = occurrences.par_iter().map_init(|| vec![0.0; features], row).collect();
    View { weight, is_context: true, features, rows }
}

/// The shape of each unit that has digits.
fn shapes(text: &Text, units: &[Unit]) -> View {
    let mut shapes = IndexSet::new();
    let row = |&unit: &Unit| {
        let shape = shape(&text.spelling(unit));
        Vec::from_iter(shape.map(|shape| (shapes.insert_full(shape).0 as u32, 1.0)))
    };
    let rows = units.iter().map(row).collect();
    View { weight: 0.2, is_context: false, features: shapes.len(), rows }
}

/// The words of each phrase.
fn parts(text: &Text, units: &[Unit]) -> View {
    let row = |&unit: &Unit| {
        let words = text.words_of(unit).filter(|&word| word != unit);
        sum(words.map(|word| (word.raw(), 1.0)).collect())
    };
    let rows = units.iter().map(row).collect();
    View { weight: 0.2, is_context: false, features: text.words().len(), rows }
}

/// Adds up the counts of equal features.
pub(super) fn sum(mut counts: SparseVector) -> SparseVector {
    counts.sort_by_key(|&(feature, _)| feature);
    let runs = counts.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| (run[0].0, run.iter().map(|&(_, count)| count).sum())).collect()
}

/// The form of a spelling that has digits: `$1,250` is `$0`, and `4:30 pm` is `0:0 a`.
fn shape(spelling: &str) -> Option<String> {
    let mut shape = String::new();
    for character in spelling.chars() {
        let kind = match character {
            _ if character.is_numeric() => '0',
            _ if character.is_alphabetic() => 'a',
            _ => character,
        };
        if !shape.ends_with(kind) {
            shape.push(kind);
        }
        // Groups of digits make one number, and a series of words counts as one word.
        if ["0,0", "0.0", "a a"].iter().any(|repeat| shape.ends_with(repeat)) {
            shape.truncate(shape.len() - 2);
        }
    }
    shape.contains('0').then_some(shape)
}
