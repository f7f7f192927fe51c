//! Cutting sentences into words and phrases.
//!
//! A run of words becomes a phrase when the class bigram model codes the text in fewer bits with
//! the run as one unit. Each round admits phrases, cuts the text anew, and refits the classes.

use std::cmp::Reverse;
use std::ops::Range;

use cfg_core::TerminalKind;
use cfg_core::run::{Interrupt, Meter};
use index_vec::{IndexSlice, IndexVec};
use ndarray::Array1;
use rayon::prelude::*;

use super::classes::ClassBigrams;
use super::text::Text;
use crate::exchange::{BOUNDARY, Class, Unit, by_frequency};

/// The most occurrences from which a phrase's worth is estimated.
const SAMPLE: usize = 200;
/// A unit that a cut uses less often is taken for a fragment.
const MIN_USES: usize = 3;

/// The most runs that are tried as phrases: the commonest.
pub(super) const MAX_CANDIDATES: usize = 300_000;
/// How many times phrases are admitted and the text is cut anew.
const ROUNDS: usize = 4;

/// One way to cut the whole text into units, with the model that is fitted to it.
pub(super) struct Segmentation {
    /// The units in order, boundaries included.
    sequence: Vec<Unit>,
    /// For each position of the text, the index in `sequence` of the unit that covers it.
    index_at: Vec<u32>,
    pub(super) model: ClassBigrams,
}

/// The class of a unit that a cut may use, and its cost given that class.
#[derive(Clone, Copy)]
struct Emission {
    class: Class,
    cost: f32,
}

impl Segmentation {
    /// The cut that joins only inseparable words.
    pub(super) fn first(text: &Text) -> Self {
        // Few words need few classes, however long the text: spare ones would split true classes.
        let classes = (text.size().isqrt() / 3).min(text.words().len() / 2);
        let classes = classes.clamp(8, PhrasePrior::of(text).most_classes);
        let counts: IndexVec<Unit, usize> = text.words().map(|word| text.count(word)).collect();
        let mut class_of = by_frequency(&counts, classes);
        class_of.resize(text.unit_count(), 0);
        let (mut sequence, mut at) = (Vec::with_capacity(text.size()), 0);
        while at < text.size() {
            let word = text.word_at(at);
            let unit = text.units_at(at).find(|&unit| text.is_inseparable(unit)).unwrap_or(word);
            class_of[unit] = class_of[word];
            sequence.push(unit);
            at += text.length(unit);
        }
        Self::new(text, sequence, class_of, classes, 4)
    }

    fn new(
        text: &Text,
        sequence: Vec<Unit>,
        class_of: IndexVec<Unit, Class>,
        classes: usize,
        passes: usize,
    ) -> Self {
        let mut index_at = Vec::with_capacity(text.size());
        for (index, &unit) in (0..).zip(&sequence) {
            index_at.extend(std::iter::repeat_n(index, text.length(unit)));
        }
        debug_assert_eq!(index_at.len(), text.size(), "the units cover the text");
        let model = ClassBigrams::fit(&sequence, class_of, classes, passes);
        Self { sequence, index_at, model }
    }

    /// Runs the rounds, one step each. An interrupted run keeps the rounds that it finished.
    pub(super) fn find_phrases(&mut self, text: &Text, meter: &mut Meter) -> Result<(), Interrupt> {
        let prior = PhrasePrior::of(text);
        let mut candidates: Vec<Unit> =
            text.phrases().filter(|&run| prior.admits(text, run)).collect();
        candidates.sort_by_key(|&run| Reverse(text.count(run)));
        candidates.truncate(MAX_CANDIDATES);
        let places = text.occurrences(&candidates, SAMPLE);
        for _ in 0..ROUNDS {
            meter.spend(1)?;
            meter.report("finding phrases", 0);
            let lexicon = self.lexicon(text, &candidates, &places);
            let sentences = (0..text.sentence_count()).into_par_iter();
            let cuts = sentences.flat_map_iter(|index| self.cut(text, index, &lexicon));
            let sequence = rayon::iter::once(BOUNDARY).chain(cuts).collect();
            let class_of = lexicon.iter().map(|entry| entry.map_or(0, |e| e.class)).collect();
            *self = Self::new(text, sequence, class_of, self.model.classes(), 1);
        }
        Ok(())
    }

    /// The units that make up the `length` words from `at`, between their two neighbours, unless
    /// a unit crosses either end.
    pub(super) fn window(&self, at: usize, length: usize) -> Option<&[Unit]> {
        let (before, after) = (self.index_at[at - 1], self.index_at[at + length]);
        (before != self.index_at[at] && after != self.index_at[at + length - 1])
            .then(|| &self.sequence[before as usize..=after as usize])
    }

    /// Whether a frequent unit stands on its own in this cut, and not only inside longer ones.
    pub(super) fn is_in_use(&self, text: &Text, unit: Unit) -> bool {
        text.is_frequent(unit) && self.model.uses[unit] as usize >= text.min_count.min(MIN_USES)
    }

    /// The units that cover `span`, which is not empty.
    pub(super) fn units_in(&self, span: Range<usize>) -> impl Iterator<Item = Unit> {
        let indices = self.index_at[span.start] as usize..=self.index_at[span.end - 1] as usize;
        self.sequence[indices].iter().copied()
    }

    /// The unit that covers position `at`.
    pub(super) fn unit_over(&self, at: usize) -> Unit {
        self.sequence[self.index_at[at] as usize]
    }

    /// Every word, the phrases in use, and the candidates that are worth trying.
    fn lexicon(
        &self,
        text: &Text,
        candidates: &[Unit],
        places: &[Vec<u32>],
    ) -> IndexVec<Unit, Option<Emission>> {
        let model = &self.model;
        let entry = |unit| Emission { class: model.class_of[unit], cost: model.emission(unit) };
        let mut lexicon: IndexVec<Unit, _> = text.words().map(|word| Some(entry(word))).collect();
        lexicon.resize(text.unit_count(), None);
        let prior = PhrasePrior::of(text);
        let phrases = candidates.par_iter().zip(places).map(|(&phrase, places)| {
            if !self.is_in_use(text, phrase) {
                return self.best_entry(text, phrase, places, &prior);
            }
            let Emission { class, mut cost } = entry(phrase);
            if !text.is_inseparable(phrase) {
                cost += prior.penalty(text.length(phrase), model.uses[phrase] as f32);
            }
            Some(Emission { class, cost })
        });
        for (&phrase, entry) in candidates.iter().zip(phrases.collect::<Vec<_>>()) {
            lexicon[phrase] = entry;
        }
        lexicon
    }

    /// The entry for `phrase` in the class that suits it best, if that saves bits.
    fn best_entry(
        &self,
        text: &Text,
        phrase: Unit,
        places: &[u32],
        prior: &PhrasePrior,
    ) -> Option<Emission> {
        let (model, length) = (&self.model, text.length(phrase));
        let windows: Vec<&[Unit]> =
            places.iter().filter_map(|&at| self.window(at as usize, length)).collect();
        let (sample, share) = (windows.len() as f32, windows.len() as f32 / places.len() as f32);
        let uses = share * text.count(phrase) as f32;
        if uses + 0.5 < text.min_count as f32 {
            return None;
        }
        let mut apart = 0.0;
        let mut together = Array1::<f32>::zeros(model.classes());
        for window in windows {
            let (before, after) = (window[0], window[window.len() - 1]);
            for pair in window.windows(2) {
                let (unit, next) = (pair[0], pair[1]);
                apart += model.transition(unit, next) + model.emission(next);
            }
            apart -= model.emission(after);
            together += &model.forward.row(model.class(before));
            together += &model.backward.row(model.class(after));
        }
        let emissions = model.sizes.mapv(|size| (size / uses + 1.0).log2());
        let costs = together / sample + &emissions;
        let class = (1..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b]))?;
        let penalty = prior.penalty(length, uses);
        (costs[class] + penalty < apart / sample)
            .then(|| Emission { class: class as Class, cost: emissions[class] + penalty })
    }

    /// The cheapest cut of one sentence and the boundary after it, by Viterbi's algorithm.
    fn cut(
        &self,
        text: &Text,
        sentence: usize,
        lexicon: &IndexSlice<Unit, [Option<Emission>]>,
    ) -> Vec<Unit> {
        struct Path {
            unit: Unit,
            class: usize,
            cost: f32,
            previous: usize,
            /// Another path that ends at the same position.
            alternative: Option<usize>,
        }
        let span = text.sentence(sentence);
        let mut paths = Vec::with_capacity(2 * span.len() + 2);
        paths.push(Path { unit: BOUNDARY, class: 0, cost: 0.0, previous: 0, alternative: None });
        let mut ending_at = vec![None; span.len() + 2];
        ending_at[0] = Some(0);
        for offset in 0..=span.len() {
            for unit in text.units_at(span.start + offset) {
                let Some(entry) = lexicon[unit] else { continue };
                let class = usize::from(entry.class);
                let (cost, previous) =
                    std::iter::successors(ending_at[offset], |&p| paths[p].alternative)
                        .map(|p| (paths[p].cost + self.model.forward[[paths[p].class, class]], p))
                        .fold(
                            (f32::INFINITY, 0),
                            |best, next| if next.0 < best.0 { next } else { best },
                        );
                let alternative = ending_at[offset + text.length(unit)].replace(paths.len());
                paths.push(Path { unit, class, cost: cost + entry.cost, previous, alternative });
            }
        }
        let trail = std::iter::successors(Some(paths.len() - 1), |&p| Some(paths[p].previous));
        let mut units: Vec<Unit> = trail.take_while(|&p| p != 0).map(|p| paths[p].unit).collect();
        units.reverse();
        units
    }
}

/// The settings that depend on the kind of token. A word means something on its own, so joining
/// words needs good reason. A character does not, and takes part in many words.
struct PhrasePrior {
    /// With too many classes the model memorises phrases, and sees no gain in joining them.
    most_classes: usize,
    /// A phrase must account for this share of its rarest token's occurrences.
    least_share: f32,
    /// No one neighbour may stand beside a greater share of a phrase's occurrences.
    most_bound: f32,
    /// The bits that each use of a phrase must save, for each pair of tokens that it joins.
    per_join: f32,
    /// The bits that all its uses together must save, for each of its tokens.
    per_token: f32,
}

impl PhrasePrior {
    fn of(text: &Text) -> Self {
        let (most_classes, least_share, most_bound, per_join) = match text.terminals.kind() {
            TerminalKind::Words(_) | TerminalKind::Tokens => (200, 0.15, 1.0, 1.6),
            TerminalKind::Chars | TerminalKind::Bytes => (50, 0.005, 0.9, 0.0),
        };
        let per_token = (text.words().len() as f32).log2() / 2.0;
        Self { most_classes, least_share, most_bound, per_join, per_token }
    }

    fn admits(&self, text: &Text, run: Unit) -> bool {
        let is_cohesive = text.share(run) >= self.least_share;
        is_cohesive && text.boundness(run) <= self.most_bound || text.is_inseparable(run)
    }

    /// What each use of a phrase pays, in bits, beyond its code.
    fn penalty(&self, length: usize, uses: f32) -> f32 {
        self.per_join * (length - 1) as f32 + self.per_token * length as f32 / uses
    }
}
