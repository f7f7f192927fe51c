//! Whole descriptions of a text, and the attempts that find them.

use super::automaton::Automaton;
use super::beam::Searcher;
use super::classes::WordClasses;
use super::cluster::cluster;
use super::curriculum::{Curriculum, Plan};
use super::draft::{Draft, Example};
use super::noise::NOISY_SIZE;
use super::prior::Prior;
use super::refine::{reassign_rare_words, split_classes, translate};
use super::score::Scorer;
use super::tokenisation::Tokenisation;

/// The most units for which the search also tries to do without word classes.
const SMALL_ALPHABET: usize = 48;
/// The attempts. The search is local, and how the evidence comes in decides where it ends.
const PLANS: [Plan; 4] = [
    Plan { batch: 150, generality_factor: 1.2 },
    Plan { batch: 300, generality_factor: 0.8 },
    Plan { batch: 60, generality_factor: 1.2 },
    Plan { batch: 100, generality_factor: 0.6 },
];
/// The work after which an attempt is given up. A second of it is about 100 million.
const MAX_WORK: u64 = 800_000_000;
/// The work after which no further attempt is begun.
const ENOUGH_WORK: u64 = 300_000_000;
/// The longest sentence that is tried against a grammar.
const LONGEST_PARSED: usize = 1000;
const MAX_SPLITS: usize = 2;

pub(super) enum Model {
    /// A grammar, and the indices of the sentences that it does not derive.
    Grammar {
        draft: Draft,
        exceptions: Vec<usize>,
    },
    Automaton(Automaton),
}

/// A description of every sentence of a text.
pub(super) struct Description {
    pub(super) classes: WordClasses,
    pub(super) model: Model,
    pub(super) bits: f64,
}

/// The search over one tokenisation of a corpus.
pub(super) struct Attempts<'a> {
    pub(super) text: &'a Tokenisation,
    pub(super) searcher: &'a mut Searcher,
    pub(super) generality: f64,
}

impl Attempts<'_> {
    /// The best grammar that the attempts find, if any, and an automaton.
    ///
    /// `best_bits` is the length of the best description of the same corpus in other units.
    pub(super) fn descriptions(&mut self, best_bits: f64) -> (Option<Description>, Description) {
        let classes = cluster(self.text, &self.searcher.meter);
        let units = self.text.counts.len();
        let plain = (units <= SMALL_ALPHABET).then(|| WordClasses::new(0..units));
        let automaton = Automaton::new(&classes.examples(&self.text.sentences), classes.count);
        let bits = automaton.bits + classes.bits(self.text, self.generality);
        let fallback =
            Description { classes: classes.clone(), model: Model::Automaton(automaton), bits };
        if self.searcher.chart.work > ENOUGH_WORK / 3 && best_bits < 0.85 * fallback.bits {
            return (None, fallback);
        }
        let mut best: Option<Description> = None;
        let enough = self.searcher.chart.work + ENOUGH_WORK;
        for plan in PLANS {
            let known = best.as_ref().map_or(f64::INFINITY, |description| description.bits);
            let mut found = Vec::new();
            if plain.is_none() || classes.count < units {
                found.extend(self.attempt(&classes, plain.as_ref(), plan));
            }
            if let Some(plain) = &plain {
                found.extend(self.attempt(plain, None, plan));
            }
            let is_confirmed =
                found.iter().any(|description| (description.bits - known).abs() < 1.0);
            best = best.into_iter().chain(found).min_by(|a, b| a.bits.total_cmp(&b.bits));
            let is_settled =
                is_confirmed && best.as_ref().is_some_and(|best| best.bits > known - 1.0);
            let is_hopeless =
                best.as_ref().is_none_or(|best| best.bits > 1.2 * fallback.bits + 1000.0);
            if is_settled
                || is_hopeless
                || self.searcher.interrupt.is_some()
                || self.searcher.chart.work > enough
            {
                break;
            }
        }
        (best, fallback)
    }

    /// Grows a grammar over `classes`, and then over finer ones: `finest`, if that is given.
    fn attempt(
        &mut self,
        classes: &WordClasses,
        finest: Option<&WordClasses>,
        plan: Plan,
    ) -> Option<Description> {
        self.searcher.work_limit = self.searcher.chart.work + MAX_WORK;
        let mut classes = classes.clone();
        let mut draft = self.grow(&classes, Draft::new(classes.count), plan)?;
        let unbiased = Plan { generality_factor: 1.0, ..plan };
        if let Some(finest) = finest {
            let draft = self.grow(finest, translate(&draft, &classes, finest)?, unbiased)?;
            return self.conclude(finest.clone(), draft);
        }
        for splits in 0..=MAX_SPLITS {
            if classes.count == classes.class_of.len() || self.searcher.is_out_of_budget() {
                break;
            }
            if reassign_rare_words(self.text, &mut classes, &draft, self.searcher) {
                draft = self.grow(&classes, draft, unbiased)?;
            }
            if splits < MAX_SPLITS
                && let Some(finer) = split_classes(self.text, &classes, &draft, self.searcher)
                && let Some(regrown) = self.grow(&finer, Draft::new(finer.count), plan)
                && !self.searcher.is_out_of_budget()
            {
                (classes, draft) = (finer, regrown);
            } else {
                break;
            }
        }
        self.conclude(classes, draft)
    }

    fn grow(&mut self, classes: &WordClasses, draft: Draft, plan: Plan) -> Option<Draft> {
        Curriculum::new(self.searcher, self.text, classes, draft, plan).run(self.generality)
    }

    /// Scores a draft against the whole text, and finds what it leaves out.
    fn conclude(&mut self, classes: WordClasses, mut draft: Draft) -> Option<Description> {
        let all = classes.examples(&self.text.sentences);
        let prior = Prior::new(&all, classes.count);
        self.searcher.work_limit = self.searcher.chart.work
            + MAX_WORK
            + 200 * self.text.counts.iter().map(|&count| u64::from(count)).sum::<u64>();
        let mut derived = self.derived(&draft, all.clone());
        let mut bits;
        (bits, draft) = Scorer::new(&derived, &prior, self.generality)
            .exact(draft, &mut self.searcher.chart)?;
        let sentences = self.text.sentences.len();
        // Noise repeats itself by chance, so the more there is, the more a rule must explain.
        let left_out = sentences as f64 - derived.iter().map(|example| example.count).sum::<f64>();
        let least = 1.0 + (left_out / 4.0).min(sentences as f64 / 200.0);
        if sentences >= NOISY_SIZE && draft.rules.iter().any(|rule| rule.uses <= least) {
            draft.rules.retain(|rule| rule.uses > least);
            draft = draft.tidy()?;
            derived = self.derived(&draft, derived);
            (bits, draft) = Scorer::new(&derived, &prior, self.generality)
                .exact(draft, &mut self.searcher.chart)?;
        }
        if derived.is_empty() {
            return None;
        }
        let derived: rustc_hash::FxHashSet<_> =
            derived.into_iter().map(|example| example.symbols).collect();
        let is_left_out =
            |&index: &usize| !derived.contains(&classes.encode(&self.text.sentences[index]));
        let exceptions: Vec<usize> = (0..sentences).filter(is_left_out).collect();
        let listed: usize =
            exceptions.iter().map(|&index| self.text.sentences[index].len() + 1).sum();
        bits += self.generality * listed as f64 * (draft.symbols as f64 + 1.0).log2()
            + classes.bits(self.text, self.generality);
        Some(Description { classes, model: Model::Grammar { draft, exceptions }, bits })
    }

    fn derived(&mut self, draft: &Draft, mut examples: Vec<Example>) -> Vec<Example> {
        let Searcher { chart, work_limit, .. } = self.searcher;
        chart.load(draft);
        examples.retain(|Example { symbols, .. }| {
            symbols.len() <= LONGEST_PARSED
                && chart.work < *work_limit
                && chart.parse(symbols, draft.start).is_some()
        });
        examples
    }
}
