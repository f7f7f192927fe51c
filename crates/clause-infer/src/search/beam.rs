//! Beam search over drafts.
//!
//! Each round applies every proposed move to the drafts of the beam, and keeps the best few
//! results, even if they are worse, since a good change often takes several moves.
//!
//! An exact score means parsing every example, so a round narrows its candidates in three steps: by
//! the rough score, by the estimate after reduction, and by the exact score. Only the last proves
//! that a draft still derives the examples, and no draft enters the beam without it.

use std::mem::discriminant;

use cfg_core::run::{Interrupt, Meter};
use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::Chart;
use super::draft::{Draft, RuleId, Slot};
use super::moves::Move;
use super::narrow::narrowings;
use super::propose::propose;
use super::reduce::{Shorten, reduce};
use super::score::Scorer;

/// The drafts that go from one round to the next.
const WIDTH: usize = 4;
/// The rounds without a gain after which a descent ends.
const PATIENCE: usize = 3;
/// The moves that pass the rough score: the best of all, and the best of each kind.
const SHORTLIST: usize = 30;
const SHORTLIST_OF_A_KIND: usize = 8;
/// The drafts that pass the estimate.
const FINALISTS: usize = 8;
/// The most symbols of examples that taking out a rule may bring back.
const MAX_RELEARNT: usize = 400;

/// A draft that derives every example, with its exact score.
#[derive(Clone)]
pub(super) struct Scored {
    pub(super) bits: f64,
    pub(super) draft: Draft,
}

/// What the searches of one run share.
pub(super) struct Searcher {
    pub(super) meter: Meter,
    pub(super) chart: Chart,
    /// Set when the caller's limits end the run.
    pub(super) interrupt: Option<Interrupt>,
    /// The value of `chart.work` at which the current attempt ends.
    pub(super) work_limit: u64,
}

impl Searcher {
    /// Whether the current attempt must end.
    pub(super) fn is_out_of_budget(&mut self) -> bool {
        self.interrupt = self.interrupt.or(self.meter.check().err());
        self.interrupt.is_some() || self.chart.work > self.work_limit
    }

    /// The shortest description found from `seeds`, if any of them derives the examples.
    pub(super) fn descend(&mut self, scorer: &Scorer, seeds: Vec<Draft>) -> Option<Scored> {
        let mut seen: FxHashSet<u64> = seeds.iter().map(Draft::fingerprint).collect();
        let mut beam: Vec<Scored> =
            seeds.into_iter().filter_map(|seed| self.score(scorer, seed)).collect();
        let mut best = beam.iter().min_by(|a, b| a.bits.total_cmp(&b.bits))?.clone();
        let mut idle = 0;
        while idle < PATIENCE && !self.is_out_of_budget() {
            let shortlist = self.shortlist(scorer, &beam);
            let finalists = self.finalists(scorer, &beam, shortlist);
            beam = self.select(scorer, finalists, &mut seen);
            let Some(first) = beam.first() else { break };
            idle = if first.bits < best.bits - 0.5 { 0 } else { idle + 1 };
            if first.bits < best.bits {
                best = first.clone();
            }
            debug_assert!(beam.len() <= WIDTH && beam.is_sorted_by(|a, b| a.bits <= b.bits));
            self.meter.report("searching", best.draft.rules.len());
        }
        Some(best)
    }

    /// Descends again from wherever a costly split of a rule or a nonterminal comes to pay once
    /// its parts are narrowed. That is how a dependency, such as agreement, is found.
    pub(super) fn specialise(&mut self, scorer: &Scorer, mut best: Scored) -> Scored {
        loop {
            let mut seeds = Vec::new();
            for (index, rule) in best.draft.rules.iter_enumerated() {
                let slots =
                    (0..rule.body.len()).filter(|&at| !best.draft.is_terminal(rule.body[at]));
                for split in slots.flat_map(move |at| {
                    [Move::Unfold, Move::Copy].map(|edit| edit(Slot { rule: index, at }))
                }) {
                    if !self.is_out_of_budget() {
                        seeds.extend(
                            split.apply(&best.draft).and_then(|draft| self.narrowed(scorer, draft)),
                        );
                    }
                }
            }
            seeds.sort_by(|a, b| a.bits.total_cmp(&b.bits));
            seeds.dedup_by(|a, b| (a.bits - b.bits).abs() < 1e-6);
            let seeds = seeds.into_iter().filter(|seed| (seed.bits - best.bits).abs() > 1e-6);
            match self.descend(scorer, seeds.take(WIDTH).map(|seed| seed.draft).collect()) {
                Some(better) if better.bits < best.bits - 0.5 => best = better,
                _ => return best,
            }
        }
    }

    /// Takes out the rule at `rank` among the least used, and descends from the examples that
    /// needed it. It may have been learnt when little else was known.
    pub(super) fn relearn(
        &mut self,
        scorer: &Scorer,
        draft: &Draft,
        rank: usize,
    ) -> Option<Scored> {
        let mut order: Vec<RuleId> = draft.rules.indices().collect();
        order.sort_by(|&a, &b| draft.rules[a].uses.total_cmp(&draft.rules[b].uses));
        let mut rest = Move::Delete(order[rank]).apply(draft)?;
        self.chart.load(&rest);
        for example in scorer.examples {
            if self.chart.parse(&example.symbols, rest.start).is_none() {
                rest.add(rest.start, &example.symbols, example.count);
            }
        }
        if rest.size() > draft.size() + MAX_RELEARNT {
            return None;
        }
        let seeds = self.reductions(rest.tidy()?);
        self.descend(scorer, seeds)
    }

    /// A draft after the narrowings that pay, taken greedily.
    fn narrowed(&mut self, scorer: &Scorer, draft: Draft) -> Option<Scored> {
        let mut best = self.score(scorer, draft)?;
        loop {
            let moves = narrowings(&best.draft, scorer.examples, &mut self.chart);
            let children = moves.iter().filter_map(|narrow| narrow.apply(&best.draft));
            let ranked = children.map(|child| (scorer.rough(&child), child));
            let child = ranked
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .filter(|(bits, _)| *bits < scorer.rough(&best.draft));
            match child.and_then(|(_, child)| self.score(scorer, child)) {
                Some(better) if better.bits < best.bits => best = better,
                _ => return Some(best),
            }
        }
    }

    pub(super) fn score(&mut self, scorer: &Scorer, draft: Draft) -> Option<Scored> {
        scorer.exact(draft, &mut self.chart).map(|(bits, draft)| Scored { bits, draft })
    }

    /// The most promising moves of each kind, each with the index of its draft.
    fn shortlist(&mut self, scorer: &Scorer, beam: &[Scored]) -> Vec<(usize, Move)> {
        let mut ranked = Vec::new();
        for (index, parent) in beam.iter().enumerate() {
            let moves = propose(&parent.draft, scorer.examples, &mut self.chart);
            if let Err(interrupt) = self.meter.spend(moves.len() as u64) {
                self.interrupt = Some(interrupt);
                break;
            }
            self.chart.work += 2 * (moves.len() * parent.draft.size()) as u64;
            let offset = parent.bits - scorer.rough(&parent.draft);
            for edit in moves {
                if let Some(child) = edit.apply(&parent.draft) {
                    ranked.push((offset + scorer.rough(&child), index, edit));
                }
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-9 && a.1 != b.1);
        // What a one-symbol fold gains shows only after reduction, so it competes with its like.
        let kind = |edit: &Move| {
            let is_unit = matches!(edit, Move::Fold { body, .. } | Move::FoldAt { body, .. } if body.len() == 1);
            (discriminant(edit), is_unit)
        };
        let mut taken = FxHashMap::default();
        (ranked.into_iter().enumerate())
            .filter(|(rank, (_, _, edit))| {
                let count = taken.entry(kind(edit)).or_insert(0);
                *count += 1;
                *rank < SHORTLIST || *count <= SHORTLIST_OF_A_KIND
            })
            .map(|(_, (_, index, edit))| (index, edit))
            .collect()
    }

    /// The results of the moves and their reductions, best estimate first.
    fn finalists(
        &mut self,
        scorer: &Scorer,
        beam: &[Scored],
        moves: Vec<(usize, Move)>,
    ) -> Vec<(f64, Draft)> {
        let offsets: Vec<f64> =
            beam.iter().map(|at| at.bits - scorer.estimate(&at.draft)).collect();
        let mut known = FxHashSet::default();
        let mut ranked = Vec::new();
        for (index, edit) in moves {
            let Some(child) = edit.apply(&beam[index].draft) else { continue };
            let variants = if edit.generalises() { self.reductions(child) } else { vec![child] };
            for draft in variants.into_iter().filter(|draft| known.insert(draft.fingerprint())) {
                let bits = match edit {
                    // Only parsing can tell which rules these leave unused, or which examples out.
                    Move::Inline(_) | Move::Delete(_) => f64::NEG_INFINITY,
                    _ => offsets[index] + scorer.estimate(&draft),
                };
                ranked.push((bits, draft));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// A draft without its derivable rules, and then with its rules shortened in each way.
    pub(super) fn reductions(&mut self, draft: Draft) -> Vec<Draft> {
        let Some(plain) = reduce(draft, Shorten::Never, &mut self.chart) else { return Vec::new() };
        let all = reduce(plain.clone(), Shorten::All, &mut self.chart);
        if all.as_ref().is_some_and(|all| all.size() == plain.size()) {
            return vec![plain];
        }
        let phrases = reduce(plain.clone(), Shorten::Phrases, &mut self.chart);
        [Some(plain), phrases, all].into_iter().flatten().collect()
    }

    /// The next beam, best first.
    fn select(
        &mut self,
        scorer: &Scorer,
        finalists: Vec<(f64, Draft)>,
        seen: &mut FxHashSet<u64>,
    ) -> Vec<Scored> {
        let mut beam = Vec::new();
        let mut left = FINALISTS;
        for (estimate, draft) in finalists {
            if left == 0 || self.is_out_of_budget() {
                break;
            }
            let before = draft.fingerprint();
            if seen.insert(before)
                && let Some(scored) = self.score(scorer, draft)
            {
                left -= usize::from(estimate.is_finite());
                let after = scored.draft.fingerprint();
                if after == before || seen.insert(after) {
                    beam.push(scored);
                }
            }
        }
        beam.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        beam.dedup_by(|a, b| (a.bits - b.bits).abs() < 1e-6);
        beam.truncate(WIDTH);
        beam
    }
}
