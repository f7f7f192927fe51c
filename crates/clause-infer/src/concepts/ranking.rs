//! The order in which a reader would want the concepts.
//!
//! A concept comes early if its members are alike, few enough to take in, well attested, and about
//! the subject. The last needs no list of stop words: a word that a text is about comes in bursts,
//! whereas `the` and `however` are spread as by chance. The measure is the residual inverse
//! document frequency of Church and Gale (1995), with passages for documents.

use index_vec::{IndexVec, index_vec};
use ndarray::{Array2, Axis};

use super::text::Text;
use super::ward::MemberId;
use crate::exchange::Unit;

/// The sentences in a passage: about a section of a manual, or a scene of a novel.
const PASSAGE: usize = 60;
/// Beyond this many bits, a burst only shows that a word belongs to one example or one list.
const MAX_BURSTINESS: f32 = 1.2;
/// The uses from which a word counts half.
const HALF_ATTESTED: f32 = 20.0;

/// How much each unit says about the subject, from 0 to about 1, and how well it is attested.
pub(super) struct Salience {
    topicality: IndexVec<MemberId, f32>,
    evidence: IndexVec<MemberId, f32>,
}

impl Salience {
    pub(super) fn new(text: &Text, units: &[Unit]) -> Self {
        let passages = text.sentence_count().div_ceil(PASSAGE) as f32;
        // For each unit: the passages that have it, and the last of them.
        let mut spread = index_vec![(0u32, u32::MAX); text.unit_count()];
        for sentence in 0..text.sentence_count() {
            let passage = (sentence / PASSAGE) as u32;
            for unit in text.sentence(sentence).flat_map(|at| text.units_at(at)) {
                let (count, last) = &mut spread[unit];
                *count += u32::from(std::mem::replace(last, passage) != passage);
            }
        }
        let topicality = |&unit: &Unit| {
            let (count, found) = (text.count(unit) as f32, spread[unit].0 as f32);
            let expected = passages * (1.0 - (-count / passages).exp());
            let burstiness = (expected / found).log2().clamp(0.0, MAX_BURSTINESS);
            // In shuffled sentences nothing bursts, and rarity is all that marks a content word.
            let rarity = 1.0 - found / (passages + 1.0);
            let spelling = text.spelling(unit);
            let is_clean = |c: char| c.is_alphanumeric();
            let form = if !spelling.contains(char::is_alphabetic) {
                if spelling.contains(char::is_numeric) { 0.2 } else { 0.0 }
            } else if spelling.starts_with(is_clean)
                && spelling.ends_with(is_clean)
                && spelling.chars().nth(1).is_some()
            {
                1.0
            } else {
                0.3
            };
            form * rarity * (0.05 + burstiness / MAX_BURSTINESS)
        };
        let evidence =
            |&unit: &Unit| text.count(unit) as f32 / (text.count(unit) as f32 + HALF_ATTESTED);
        Self {
            topicality: units.iter().map(topicality).collect(),
            evidence: units.iter().map(evidence).collect(),
        }
    }

    /// The merit of the concept whose members are these rows of `vectors`.
    pub(super) fn merit(&self, members: &[MemberId], vectors: &Array2<f32>) -> f32 {
        let size = members.len() as f32;
        let rows = Vec::from_iter(members.iter().map(|point| point.index()));
        let sum = vectors.select(Axis(0), &rows).sum_axis(Axis(0));
        let coherence = ((sum.dot(&sum) - size) / (size * (size - 1.0))).max(0.0);
        let mean = |values: &IndexVec<MemberId, f32>| {
            members.iter().map(|&member| values[member]).sum::<f32>() / size
        };
        // A pair shows little, and a hundred words are no longer one idea.
        let breadth = (size - 1.0) / (size + 2.0) / (1.0 + (size / 60.0).powi(2)).sqrt();
        coherence * mean(&self.topicality).powf(1.5) * mean(&self.evidence) * breadth
    }
}
