//! Letting a place with little evidence take a class that others have shown.
//!
//! It takes the narrowest that explains it, so a place that held only `a.b` gets variables and not
//! all expressions. Among equals, a class with its context wins, and then a well attested one.

use std::cmp::Reverse;

use cfg_core::run::{Interrupt, Meter};
use rustc_hash::FxHashMap;

use super::merging::{MAX_CANDIDATES, PLAIN_EVIDENCE};
use super::states::{Context, Network, StateId, StateKind};
use crate::syntax::phrases::{Neighbour, Sort};

/// The most bits that a pair of states may waste.
const TOLERANCE: f64 = 1.5;
/// What each side of the context that agrees adds to that.
const TOLERANCE_PER_SIDE: f64 = 0.5;
/// The most novelty, in bits, for a state that reads whole expressions or clauses.
const MAX_NOVELTY: f64 = 2.0;
/// The same for a sequence or the rest of a frame.
const MAX_PARTIAL_NOVELTY: f64 = 5.5;
/// A place with no more values than this is taken to be as general as others with its context,
/// however plain those values are.
const FEW: u32 = 10;

impl Network {
    /// Gives each state a base, or makes it a class for others. The most used go first, and a class
    /// has no base of its own.
    pub(crate) fn back_off(&mut self, generality: f64, meter: &mut Meter) -> Result<(), Interrupt> {
        let mut order =
            Vec::from_iter(self.ids().filter(|&id| {
                self[id].kind != StateKind::Fixed && self[id].fixed_word().is_none()
            }));
        order.sort_by_key(|&id| Reverse(self[id].count));
        let mut classes = FxHashMap::<(Sort, StateKind), Vec<StateId>>::default();
        for id in order {
            meter.spend(1)?;
            let classes = classes.entry((self[id].sort, self[id].kind)).or_default();
            let cost = |&class: &StateId| Some((self.cost(class, id, generality)?, class));
            let best = classes.iter().filter_map(cost).min_by(|a, b| a.0.total_cmp(&b.0));
            debug_assert!(best.is_none_or(|(_, class)| self[class].base.is_none()));
            self[id].base = best.map(|(_, class)| class);
            let is_class = best.is_none() && self[id].count > 1 && !self.is_outermost(id);
            classes.extend((is_class && classes.len() < MAX_CANDIDATES).then_some(id));
        }
        Ok(())
    }

    /// What it costs in bits that `id` backs off to `class`, if it may.
    fn cost(&self, class: StateId, id: StateId, generality: f64) -> Option<f64> {
        let own = &self[id];
        let agreement = |ours: &Context| {
            let sides =
                |theirs: &Context| (0..2).filter(|&side| ours[side] == theirs[side]).count();
            self[class].contexts.iter().map(sides).max()
        };
        let agreement = own.contexts.iter().filter_map(agreement).max().unwrap_or(0);
        let shares_context = agreement == 2;
        if own.kind == StateKind::Rest && !(shares_context && own.contexts[0][1] != Neighbour::Edge)
        {
            return None;
        } else if self.is_general(class) {
            if !(self.is_general(id) || shares_context && !own.is_bound()) {
                return None;
            } else if own.sort == Sort::Value && own.count <= FEW {
                // The bonus makes this cheaper than any narrower class.
                return self.fit(class, id, f64::INFINITY).map(|fit| fit.waste / 4.0 - 6.0);
            }
        }
        let fit =
            self.fit(class, id, (TOLERANCE + TOLERANCE_PER_SIDE * agreement as f64) * generality)?;
        let has_evidence = fit.shares(if shares_context { 1 } else { PLAIN_EVIDENCE })
            || fit.waste < 0.1
            || shares_context && !own.is_bound() && own.sort != Sort::Receiver;
        let is_whole = own.kind == StateKind::Start && !own.sort.is_sequence();
        let prior = agreement as f64 + 0.2 * f64::from(self[class].count).log2();
        (has_evidence && fit.novelty <= if is_whole { MAX_NOVELTY } else { MAX_PARTIAL_NOVELTY })
            .then_some(fit.waste + fit.novelty - prior)
    }
}
