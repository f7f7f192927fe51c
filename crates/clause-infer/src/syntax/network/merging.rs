//! Evidence-driven state merging, in the red-blue framework of Lang, Pearlmutter and Price (1998).
//!
//! Red states are kept for good, and the blue ones are their successors. The blue state with the
//! most uses goes first. It merges into a red one if it has shown enough of the same choices, has
//! plainly avoided none, and brings little that is new. Otherwise it turns red. A merge keeps every
//! arc of both states, so the language only grows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cfg_core::run::{Interrupt, Meter};
use rustc_hash::FxHashMap;

use super::fit::Fit;
use super::states::{Network, State, StateId, StateKind};
use crate::syntax::phrases::{Enclosure, Label, Sort};

/// A state is compared with at most this many others, the best attested of its sort.
pub(super) const MAX_CANDIDATES: usize = 400;

/// So many shared choices show that two states are alike, whatever their contexts.
pub(super) const PLAIN_EVIDENCE: usize = 4;
/// The most bits that a pair of states may waste, and the most novelty in all.
const TOLERANCE: f64 = 4.0;
/// What it is worth, in bits, that two states have a context in common.
const SHARED_CONTEXT_BONUS: f64 = 2.0;

/// The blue states, with their counts when they were queued. An entry whose count has changed is
/// skipped.
type Fringe = BinaryHeap<(u32, Reverse<StateId>)>;

impl Network {
    /// Merges states. If it is interrupted, the rest stay as they are.
    pub(crate) fn merge_states(
        &mut self,
        generality: f64,
        meter: &mut Meter,
    ) -> Result<(), Interrupt> {
        let (mut blue, mut red) =
            (Fringe::new(), FxHashMap::<(Sort, StateKind), Vec<StateId>>::default());
        for &id in self.shared_starts.iter().chain([&Self::START]) {
            self.enqueue(id, &mut blue);
        }
        let mut kept = 0;
        while let Some((count, Reverse(id))) = blue.pop() {
            if self.find(id) != id || self[id].is_red || self[id].count != count {
                continue;
            }
            meter.spend(1)?;
            // The statements of whole examples must not be pooled with the others.
            let is_apart = self.is_outermost(id) || self[id].fixed_word().is_some();
            let kind = if is_apart { StateKind::Fixed } else { self[id].kind };
            let candidates = red.entry((self[id].sort, kind)).or_default();
            if let Some(partner) = self.partner(id, candidates, generality) {
                self.merge(partner, id, &mut blue);
                continue;
            }
            self[id].is_red = true;
            // One phrase shows no class, though it may close a loop.
            candidates.extend(
                (kind == StateKind::Rest || kind == StateKind::Start && count > 1).then_some(id),
            );
            for arc in self.arcs(id) {
                arc.inside.into_iter().chain(arc.next).for_each(|id| self.enqueue(id, &mut blue));
            }
            kept += 1;
            meter.report("merging states", kept);
        }
        Ok(())
    }

    /// Merges all states that have the same context. This is the quick and crude fallback.
    pub(crate) fn merge_by_context(&mut self) {
        let mut firsts = FxHashMap::default();
        for id in Vec::from_iter(self.ids()) {
            self[id].base = None;
            let state = &self[self.find(id)];
            // The start of a clause is bound to its kind.
            if state.kind == StateKind::Rest
                || state.kind == StateKind::Start
                    && !matches!(state.sort, Sort::Clause(_) | Sort::Item)
            {
                let first =
                    *firsts.entry((state.sort, state.kind, state.contexts[0])).or_insert(id);
                self.merge(first, id, &mut Fringe::new());
            }
        }
    }

    /// The candidate that fits `id` best, if there is enough evidence for it. A worse fit is never
    /// taken for its better evidence, or every rare place would join the most general class.
    fn partner(&self, id: StateId, candidates: &[StateId], generality: f64) -> Option<StateId> {
        let (own, tolerance) = (&self[id], TOLERANCE * generality);
        let (attested, rare) = candidates.split_at(candidates.len().min(MAX_CANDIDATES));
        // A loop closes on a state of the same phrase, which was kept a short while ago.
        let recent =
            rare.iter().rev().take(if own.kind == StateKind::Rest { MAX_CANDIDATES } else { 0 });
        let cost = |&other: &StateId| {
            let shares_context =
                own.contexts.iter().any(|context| self[other].contexts.contains(context));
            if own.count < 2 && own.kind == StateKind::Rest && !shares_context {
                return None;
            }
            let fit = self.fit(other, id, tolerance).filter(|fit| fit.novelty <= tolerance)?;
            let has_evidence = self.has_evidence(own, &self[other], shares_context, &fit);
            let cost =
                fit.waste + fit.novelty - if shares_context { SHARED_CONTEXT_BONUS } else { 0.0 };
            (has_evidence || own.kind == StateKind::Start).then_some((cost, other, has_evidence))
        };
        let costs = attested.iter().chain(recent).filter_map(cost);
        let (_, other, has_evidence) = costs.min_by(|a, b| a.0.total_cmp(&b.0))?;
        has_evidence.then_some(other)
    }

    /// Whether two states that fit have shown enough of the same choices.
    fn has_evidence(&self, own: &State, other: &State, shares_context: bool, fit: &Fit) -> bool {
        if own.kind == StateKind::Start {
            return own.sort == Sort::Body && own.count > 1
                || fit.shares(if shares_context { PLAIN_EVIDENCE / 2 } else { PLAIN_EVIDENCE });
        }
        let is_same_phrase = self.find(own.start) == self.find(other.start);
        // Keywords that declare the same things, as `let` and `var` do.
        let declares = |state: &State| {
            state.contexts.iter().any(|[last, keyword]| last == keyword)
                && state.arcs.iter().any(|arc| matches!(arc.label, Label::Operation(_)))
        };
        match () {
            () if shares_context => is_same_phrase || fit.shares(1) && fit.novelty < 1.0,
            // The fields of a record differ in ways that their labels hide.
            () if own.sort == Sort::Group(Enclosure::Example) => false,
            () if declares(own) && declares(other) && !fit.is_general && fit.shared >= 2 => true,
            () if is_same_phrase && own.contexts[0][1] == other.contexts[0][1] => {
                fit.shared_frames >= 2
            }
            () => fit.shared_frames >= 3,
        }
    }

    /// Merges two states, and whatever else keeps the network deterministic.
    fn merge(&mut self, one: StateId, other: StateId, blue: &mut Fringe) {
        let (mut pending, mut grown) = (vec![(one, other)], Vec::new());
        while let Some((one, other)) = pending.pop() {
            let mut ids = [one, other].map(|id| self.find(id));
            if ids[0] == ids[1] {
                continue;
            }
            ids.sort_by_key(|&id| Reverse((self[id].is_red, self[id].count)));
            debug_assert_eq!(self[ids[0]].sort, self[ids[1]].sort);
            let gone = &mut self[ids[1]];
            gone.representative = ids[0];
            let (arcs, contexts, count, words) = (
                std::mem::take(&mut gone.arcs),
                gone.contexts.clone(),
                gone.count,
                std::mem::take(&mut gone.words),
            );
            let kept = &mut self[ids[0]];
            kept.count += count;
            words.into_iter().for_each(|(word, uses)| *kept.words.entry(word).or_default() += uses);
            for context in contexts {
                if !kept.contexts.contains(&context) {
                    kept.contexts.push(context);
                }
            }
            for arc in arcs {
                match kept.position(arc.label) {
                    Ok(at) => {
                        let known = &mut kept.arcs[at];
                        debug_assert_eq!(known.next.is_some(), arc.next.is_some());
                        known.count += arc.count;
                        pending.extend(known.inside.zip(arc.inside));
                        pending.extend(known.next.zip(arc.next));
                    }
                    Err(at) => kept.arcs.insert(at, arc),
                }
                grown.extend(arc.inside.into_iter().chain(arc.next).filter(|_| kept.is_red));
            }
            debug_assert!(kept.arcs.is_sorted_by_key(|arc| arc.rank));
            debug_assert_eq!(kept.count, kept.arcs.iter().map(|arc| arc.count).sum::<u32>());
        }
        grown.into_iter().for_each(|id| self.enqueue(self.find(id), blue));
    }

    fn enqueue(&self, id: StateId, blue: &mut Fringe) {
        blue.extend((!self[id].is_red).then_some((self[id].count, Reverse(id))));
    }
}
