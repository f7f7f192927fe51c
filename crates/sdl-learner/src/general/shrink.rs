//! Cutting a positive counterexample down to the one thing that is new in it.
//!
//! This is delta debugging (Zeller and Hildebrandt, 2002) over spans that split no brackets. A word
//! stays interesting while the oracle accepts it and the hypothesis does not. Parsing is free, so
//! it comes before asking. A long word has too many spans to try, so only edits that leave familiar
//! n-grams behind are tried on it.
//!
//! cfg-core's [`Shrinker`](cfg_core::generate::Shrinker) cannot serve here. It edits text, by the
//! tree of a whole parse. These words are of terminals and have no parse, and the edits come from
//! the constituents that the chart finds in them all the same.

use std::ops::Range;

use cfg_core::Terminal;
use indexmap::IndexSet;

use super::holes::holes;
use super::ids::Member;
use super::learner::GeneralLearner;
use super::vocabulary::balanced_ends;
use crate::error::Error;
use crate::session::Session;
use crate::word::{self, Word};

/// The n-gram orders of the passes, each with the longest word that it is made on. A pass costs
/// about the square of the length, times the share of edits that its order lets through.
const PASSES: [(usize, usize); 3] = [(3, usize::MAX), (2, 60), (1, 14)];

/// The most edits asked at once. Those after the first success are wasted.
const LARGEST_BATCH: usize = 8;

impl GeneralLearner {
    /// Pushes ever smaller counterexamples onto `trail`, whose last word is one.
    pub(super) fn shrink(
        &mut self,
        trail: &mut Vec<Word>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let mut length = usize::MAX;
        while std::mem::replace(&mut length, trail.len()) != trail.len() {
            for (order, longest) in PASSES {
                self.hoist(trail, session)?;
                if trail.last().is_some_and(|word| word.len() <= longest) {
                    self.sweep(order, trail, session)?;
                }
            }
        }
        Ok(())
    }

    /// Takes the new part out of the known rules around it, which no single deletion can do.
    fn hoist(&mut self, trail: &mut Vec<Word>, session: &mut Session) -> Result<(), Error> {
        let Some(word) = trail.last() else { return Ok(()) };
        self.derives(word);
        let holes = holes(&self.rules, &self.chart.borrow(), word.len());
        let slots = holes.iter().filter_map(|hole| Some((hole.site.slot()?, &hole.span)));
        let mut candidates = IndexSet::<Word>::from_iter(
            slots
                .clone()
                .map(|(slot, span)| self.rules[slot].context().around(&word[span.clone()])),
        );
        let enclosed = IndexSet::<_>::from_iter(
            slots.filter(|&(slot, _)| self.rules.is_enclosed(slot)).map(|(_, span)| span),
        );
        for (outer, inner) in
            enclosed.iter().flat_map(|outer| enclosed.iter().map(move |inner| (outer, inner)))
        {
            if outer.start <= inner.start && inner.end <= outer.end {
                candidates.insert(word::replace(word, (*outer).clone(), &word[(*inner).clone()]));
            }
        }
        candidates.sort_by_key(Vec::len);
        let shorter = candidates.into_iter().take_while(|candidate| candidate.len() < word.len());
        let batch = Vec::from_iter(
            shorter.filter(|candidate| !self.derives(candidate)).take(LARGEST_BATCH),
        );
        let passing = session.ask_all(&batch)?.iter().position(|&passes| passes);
        trail.extend(passing.map(|at| batch[at].clone()));
        Ok(())
    }

    /// Tries the edits at each position in turn, and goes on from there after a success.
    fn sweep(
        &mut self,
        order: usize,
        trail: &mut Vec<Word>,
        session: &mut Session,
    ) -> Result<(), Error> {
        let mut from = 0;
        'words: while let Some(word) = trail.last() {
            let mut edits = (self.edits(word, from, order).into_iter())
                .map(|(span, new)| (span.start, word::replace(word, span, &new)))
                .filter(|(_, edited)| !trail.contains(edited) && !self.derives(edited));
            for size in (1..).map(|size: usize| size.min(LARGEST_BATCH)) {
                let (starts, batch): (Vec<usize>, Vec<Word>) = edits.by_ref().take(size).unzip();
                if batch.is_empty() {
                    break 'words;
                }
                if let Some(at) = session.ask_all(&batch)?.iter().position(|&passes| passes) {
                    from = starts[at];
                    self.grams.add(&batch[at]);
                    trail.push(batch[at].clone());
                    continue 'words;
                }
            }
        }
        Ok(())
    }

    /// Spans from `from` on, each with something simpler to put there; by start, longest first.
    fn edits(&self, word: &[Terminal], from: usize, order: usize) -> Vec<(Range<usize>, Word)> {
        let (rules, atoms) = (&self.rules, &self.rules.vocabulary.atoms);
        let units = rules.vocabulary.units(word);
        let mut chart = self.chart.borrow_mut();
        chart.parse(rules, word);
        let mut edits = Vec::new();
        for start in from..word.len() {
            for end in Vec::from_iter(balanced_ends(&units, start)).into_iter().rev() {
                let old = &word[start..end];
                let mut add = |new: &[Terminal], order: usize| {
                    if self.grams.allow(order, word, start..end, new) {
                        edits.push((start..end, new.to_vec()));
                    }
                };
                add(&[], order);
                for atom in atoms.chunks(1).take_while(|&atom| atom != old) {
                    add(atom, order);
                }
                if let [terminal] = *old {
                    rules
                        .vocabulary
                        .entry(terminal)
                        .fallback
                        .inspect(|&fallback| add(&[fallback], 1));
                }
                for &rule in chart.derivers(start..end) {
                    let siblings =
                        rules[rules[rule].origin].members().filter(|&m| m != Member::EMPTY);
                    let shortest =
                        siblings.map(|sibling| rules.kernel(sibling)).min_by_key(|k| k.len());
                    shortest
                        .filter(|new| new.len() < old.len())
                        .inspect(|new| add(new, order.min(2)));
                    let kernel = rules.kernel(rules.member_of(rule));
                    if kernel.len() < old.len() || (kernel.len() == old.len() && order < 3) {
                        add(kernel, order.min(2));
                    }
                }
                // The span as a whole sentence.
                if old.len() < word.len()
                    && self.grams.allow(order, &[], 0..0, old)
                    && (order < 3 || old.len() > 1)
                {
                    edits.push((0..word.len(), old.to_vec()));
                }
                // A bracketed group without its brackets.
                if old.len() > 2 && units[start] == Some(end) {
                    let inside = &old[1..old.len() - 1];
                    if self.grams.allow(order, word, start..end, inside) {
                        edits.push((start..end, inside.to_vec()));
                    }
                }
            }
        }
        edits.dedup();
        edits
    }
}
