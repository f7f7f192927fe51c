//! Growing a draft from the shortest examples to the rest.
//!
//! Examples that the draft already derives cost little, so only a few that it does not derive
//! enter at each stage. That keeps the draft small whatever the size of the corpus.

use std::cmp::Reverse;

use super::beam::Searcher;
use super::classes::WordClasses;
use super::draft::{Draft, Example, RuleId};
use super::narrow::narrowings;
use super::noise::trusted;
use super::prior::Prior;
use super::score::Scorer;
use super::tokenisation::Tokenisation;
use crate::exchange::Unit;

/// The longest sentence that the search learns from.
pub(super) const LONGEST_STUDIED: usize = 100;
/// How many sentences a draft is first grown from, and how many it is then checked against.
const SAMPLES: [usize; 2] = [250, 2000];
/// The size at which a draft has plainly found no structure.
const MAX_SIZE: usize = 700;
/// The most symbols in rules of the start that only one example uses.
const MAX_SINGLETONS: usize = 150;
/// The most stages that are spent on the examples outside the sample.
const MAX_REPAIRS: usize = 6;
/// How many of the least used rules are taken out and learnt again.
const RELEARNT: usize = 4;

/// How a draft is grown.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The most symbols that enter at one stage.
    pub(super) batch: usize,
    /// What generality is multiplied by until the sample is in. A more general draft stays small,
    /// and can be narrowed afterwards.
    pub(super) generality_factor: f64,
}

/// A draft with the examples that it is scored against.
pub(super) struct Curriculum<'a> {
    searcher: &'a mut Searcher,
    /// The sentences to learn from, in random order.
    sentences: Vec<&'a Vec<Unit>>,
    classes: &'a WordClasses,
    prior: Prior,
    plan: Plan,
    generality: f64,
    draft: Draft,
    studied: Vec<Example>,
}

impl<'a> Curriculum<'a> {
    pub(super) fn new(
        searcher: &'a mut Searcher,
        text: &'a Tokenisation,
        classes: &'a WordClasses,
        draft: Draft,
        plan: Plan,
    ) -> Self {
        let mut sentences = trusted(text, classes);
        sentences.retain(|sentence| sentence.len() <= LONGEST_STUDIED);
        let prior = Prior::new(
            &classes.examples(sentences.iter().copied().take(SAMPLES[1])),
            classes.count,
        );
        Self {
            searcher,
            sentences,
            classes,
            prior,
            plan,
            generality: 1.0,
            draft,
            studied: Vec::new(),
        }
    }

    /// The draft after the whole text, or as far as the work allowed. Fails if it finds no
    /// structure.
    pub(super) fn run(mut self, generality: f64) -> Option<Draft> {
        let (sentences, classes) = (std::mem::take(&mut self.sentences), self.classes);
        let eligible = || sentences.iter().copied();
        let mut sample = classes.examples(eligible().take(SAMPLES[0]));
        sample.sort_by_key(|example| example.symbols.len());
        self.generality = generality * self.plan.generality_factor;
        self.studied = self.split_off_derived(&mut sample);
        self.study(sample, usize::MAX);
        self.draft.rules.first()?;
        self.generality = generality;
        self.search(Vec::new());
        if !self.must_stop() {
            self.improve();
        }
        if sentences.len() > SAMPLES[0] {
            let all = classes.examples(eligible());
            self.repair(&all);
            if !self.must_stop() {
                self.studied = self.widened(classes.examples(eligible().take(SAMPLES[1])));
                self.search(Vec::new());
                self.repair(&all);
            }
        } else if let Some(draft) = self.without_unseen_recursion() {
            self.draft = draft;
        }
        (1..=MAX_SIZE).contains(&self.draft.size()).then_some(self.draft)
    }

    /// Looks past the nearest optimum: by splitting rules, and by learning the rarest ones again.
    fn improve(&mut self) {
        let scorer = Scorer::new(&self.studied, &self.prior, self.generality);
        let Some(mut best) = self.searcher.score(&scorer, self.draft.clone()) else { return };
        best = self.searcher.specialise(&scorer, best);
        let mut rank = 0;
        while rank < RELEARNT.min(best.draft.rules.len()) && !self.searcher.is_out_of_budget() {
            match self.searcher.relearn(&scorer, &best.draft, rank) {
                Some(other) if other.bits < best.bits - 0.5 => best = other,
                _ => rank += 1,
            }
        }
        self.draft = best.draft;
    }

    /// The draft with a start symbol that no rule mentions, if that takes no further rule.
    ///
    /// Sentences of lengths that no example has cost almost nothing, so the search would as soon
    /// let the start double as a class of words.
    fn without_unseen_recursion(&mut self) -> Option<Draft> {
        let mentions_start =
            |draft: &Draft| draft.rules.iter().any(|rule| rule.body.contains(&draft.start));
        if !mentions_start(&self.draft) || self.searcher.is_out_of_budget() {
            return None;
        }
        let scorer = Scorer::new(&self.studied, &self.prior, self.generality);
        narrowings(&self.draft, &self.studied, &mut self.searcher.chart)
            .iter()
            .filter_map(|narrow| narrow.apply(&self.draft))
            .filter(|draft| draft.size() <= self.draft.size() && !mentions_start(draft))
            .find_map(|draft| Some(self.searcher.score(&scorer, draft)?.draft))
    }

    fn must_stop(&mut self) -> bool {
        self.searcher.is_out_of_budget() || self.draft.size() > MAX_SIZE
    }

    /// Takes in `waiting` from the front, in at most `stages` stages.
    fn study(&mut self, waiting: Vec<Example>, stages: usize) {
        let mut waiting = waiting.into_iter().peekable();
        for _ in 0..stages {
            if waiting.peek().is_none() || self.must_stop() {
                return;
            }
            self.searcher.chart.load(&self.draft);
            let mut new: Vec<Example> = Vec::new();
            let mut size = 0;
            while size < self.plan.batch
                && let Some(example) = waiting.next()
            {
                if self.searcher.chart.parse(&example.symbols, self.draft.start).is_some() {
                    self.studied.push(example);
                } else {
                    size += example.symbols.len();
                    new.push(example);
                }
            }
            self.search(new);
            // Text that has no small grammar shows it early: it hardly shrinks.
            let tokens: usize = self.studied.iter().map(|example| example.symbols.len()).sum();
            if waiting.len() >= 30 && self.draft.size() > (tokens / 2).max(250) {
                self.draft.rules.clear();
                return;
            }
        }
    }

    /// Studies the commonest examples of the whole text that the draft does not derive.
    fn repair(&mut self, all: &[Example]) {
        let mut failures = Vec::new();
        for _ in 0..MAX_REPAIRS {
            if self.must_stop() {
                return;
            }
            if failures.is_empty() {
                failures = all.to_vec();
            }
            self.split_off_derived(&mut failures);
            if failures.is_empty() {
                return;
            }
            failures.sort_by_key(|example| (Reverse(example.count as u64), example.symbols.len()));
            // They were picked for failing, so their counts would bias the sample.
            let batch = failures
                .drain(..failures.len().min(30))
                .map(|example| Example { count: 1.0, ..example });
            self.study(batch.collect(), 1);
        }
    }

    /// The examples of a larger sample that the draft derives, and the studied ones outside it.
    fn widened(&mut self, mut sample: Vec<Example>) -> Vec<Example> {
        let mut wide = self.split_off_derived(&mut sample);
        let known: rustc_hash::FxHashSet<_> =
            wide.iter().map(|example| example.symbols.clone()).collect();
        wide.extend(self.studied.drain(..).filter(|example| !known.contains(&example.symbols)));
        wide
    }

    fn split_off_derived(&mut self, examples: &mut Vec<Example>) -> Vec<Example> {
        let searcher = &mut *self.searcher;
        searcher.chart.load(&self.draft);
        let is_derived = |example: &mut Example| {
            !searcher.is_out_of_budget()
                && searcher.chart.parse(&example.symbols, self.draft.start).is_some()
        };
        examples.extract_if(.., is_derived).collect()
    }

    /// Adds each new example as a rule, and searches from there.
    fn search(&mut self, new: Vec<Example>) {
        let mut draft = self.draft.clone();
        new.iter().for_each(|example| draft.add(draft.start, &example.symbols, example.count));
        self.studied.extend(new);
        let Some(draft) = draft.tidy().filter(|_| !self.studied.is_empty()) else { return };
        let seeds = self.searcher.reductions(draft);
        if let Some(best) =
            self.searcher.descend(&Scorer::new(&self.studied, &self.prior, self.generality), seeds)
        {
            self.draft = best.draft;
        }
        self.set_aside_singletons();
    }

    /// Forgets the examples that have long rules to themselves, once they crowd the draft.
    fn set_aside_singletons(&mut self) {
        let start = self.draft.start;
        let mut singletons: Vec<RuleId> = self
            .draft
            .rules
            .indices()
            .filter(|&index| {
                self.draft.rules[index].head == start && self.draft.rules[index].uses <= 1.0
            })
            .collect();
        singletons.sort_by_key(|&index| self.draft.rules[index].body.len());
        let mut size = 0;
        singletons.retain(|&index| {
            size += self.draft.rules[index].body.len();
            size > MAX_SINGLETONS
        });
        let mut draft = self.draft.clone();
        singletons.iter().for_each(|&index| draft.rules[index].uses = 0.0);
        draft.rules.retain(|rule| rule.uses > 0.0);
        if let Some(draft) = draft.tidy().filter(|_| !singletons.is_empty()) {
            self.draft = draft;
            let mut studied = std::mem::take(&mut self.studied);
            self.studied = self.split_off_derived(&mut studied);
        }
    }
}
