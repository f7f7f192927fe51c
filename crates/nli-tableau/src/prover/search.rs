//! Builds a tableau from the clashes already known. It never asks the NLI system.
//!
//! The search is depth first. It expands the entry with the fewest cases that do not close at
//! once, so a chain of conditionals never really branches. A case that closes without using its
//! own entries replaces the whole expansion, so an irrelevant disjunction costs one case.

use std::collections::BTreeSet;

use cfg_core::run::{Interrupt, Meter};
use indexmap::IndexMap;
use model_theory::sentence::Ground;
use rustc_hash::FxBuildHasher;

use super::store::{Id, Store};
use crate::language::Language;

/// How many negations and conjunctions deep a case is searched for a clash before it is tried.
const LOOKAHEAD: usize = 2;

/// Choosing an entry reads the whole branch, which costs a further step for each so many.
const ENTRIES_PER_STEP: usize = 128;

/// The entries on a branch, in order, each with the position of the assumption it stems from.
pub(super) type Branch = IndexMap<Id, usize, FxBuildHasher>;

pub(super) enum Tableau {
    Closed(Refutation),
    /// A branch with nothing left to expand and no known clash.
    Open(Branch),
}

/// A closed tableau.
pub(super) struct Refutation {
    /// Children before parents, among steps that were later pruned.
    pub(super) steps: Vec<Inference>,
    pub(super) root: Closed,
}

pub(super) enum Inference {
    /// The number of a clash.
    Close(usize),
    /// An entry, and the step that follows in each of its cases.
    Expand(Id, Vec<usize>),
}

/// A closed subtree: its first step, and the entries above it that it needs.
pub(super) struct Closed {
    pub(super) step: usize,
    pub(super) used: BTreeSet<Id>,
}

/// An expansion whose cases are being closed, one after another.
struct Split {
    entry: Id,
    /// The length of the branch before any case.
    base: usize,
    closed: Vec<usize>,
    used: BTreeSet<Id>,
}

pub(super) fn search<L: Language>(
    store: &mut Store<'_, L>,
    assumptions: &[Id],
    meter: &mut Meter,
) -> Result<Tableau, Interrupt> {
    let mut search =
        Search { store, branch: Branch::default(), splits: Vec::new(), steps: Vec::new() };
    let mut closed = search.extend(assumptions.iter().copied().zip(0..), meter)?;
    loop {
        meter.spend(1 + (search.branch.len() / ENTRIES_PER_STEP) as u64)?;
        if let Some(subtree) = closed {
            let Some(split) = search.splits.pop() else {
                return Ok(Tableau::Closed(Refutation { steps: search.steps, root: subtree }));
            };
            closed = search.leave_case(split, subtree, meter)?;
        } else if let Some(entry) = search.choose() {
            let (base, used) = (search.branch.len(), BTreeSet::from([entry]));
            closed = search.next_case(Split { entry, base, closed: Vec::new(), used }, meter)?;
        } else {
            return Ok(Tableau::Open(search.branch));
        }
    }
}

struct Search<'s, 'a, L> {
    store: &'s mut Store<'a, L>,
    branch: Branch,
    splits: Vec<Split>,
    steps: Vec<Inference>,
}

impl<L: Language> Search<'_, '_, L> {
    /// Takes in a closed case, and goes on to the next unless that case was beside the point.
    fn leave_case(
        &mut self,
        mut split: Split,
        mut subtree: Closed,
        meter: &Meter,
    ) -> Result<Option<Closed>, Interrupt> {
        let mut is_relevant = false;
        for (entry, _) in self.branch.drain(split.base..) {
            is_relevant |= subtree.used.remove(&entry);
        }
        if !is_relevant {
            return Ok(Some(subtree));
        }
        split.closed.push(subtree.step);
        split.used.append(&mut subtree.used);
        self.next_case(split, meter)
    }

    /// Enters the split's next case, or closes the split if it has none left.
    fn next_case(&mut self, split: Split, meter: &Meter) -> Result<Option<Closed>, Interrupt> {
        let Some(case) = self.cases(split.entry).get(split.closed.len()).cloned() else {
            return Ok(Some(
                self.conclude(Inference::Expand(split.entry, split.closed), split.used),
            ));
        };
        let origin = self.branch[&split.entry];
        self.splits.push(split);
        self.extend(case.into_iter().map(|entry| (entry, origin)), meter)
    }

    /// Adds entries to the branch, and closes it if it can, by identity for choice.
    fn extend(
        &mut self,
        entries: impl Iterator<Item = (Id, usize)>,
        meter: &Meter,
    ) -> Result<Option<Closed>, Interrupt> {
        let base = self.branch.len();
        for (entry, origin) in entries {
            meter.check()?;
            self.branch.entry(entry).or_insert(origin);
            self.analyse(entry, LOOKAHEAD);
        }
        let rivals = self.branch[base..].keys().flat_map(|&entry| self.store.rivals(entry));
        let clashes = rivals.filter(|(rival, _)| self.branch.contains_key(rival));
        let best =
            clashes.min_by_key(|&&(_, clash)| self.store.clash(clash).ground != Ground::Identity);
        Ok(best.copied().map(|(_, clash)| {
            self.conclude(Inference::Close(clash), self.store.clash(clash).entries.into())
        }))
    }

    fn analyse(&mut self, entry: Id, depth: usize) {
        self.store.analyse(entry);
        if depth > 0 {
            for part in self.cases(entry).concat() {
                self.analyse(part, depth - 1);
            }
        }
    }

    /// The entry to expand: of those with no case on the branch yet, the latest that branches least.
    fn choose(&self) -> Option<Id> {
        let is_met = |case: &Vec<Id>| case.iter().all(|part| self.branch.contains_key(part));
        let is_live = |case: &&Vec<Id>| !case.iter().any(|&part| self.is_doomed(part, LOOKAHEAD));
        let pending = self.branch.keys().rev().filter_map(|&entry| {
            let cases = &self.store.expansion(entry)?.cases;
            (!cases.iter().any(is_met)).then(|| (entry, cases.iter().filter(is_live).count()))
        });
        pending.min_by_key(|&(_, live)| live).map(|(entry, _)| entry)
    }

    /// Whether adding `entry` would close the branch without a split.
    fn is_doomed(&self, entry: Id, depth: usize) -> bool {
        self.store.rivals(entry).iter().any(|(rival, _)| self.branch.contains_key(rival))
            || matches!(self.cases(entry), [only] if depth > 0
                && only.iter().any(|&part| self.is_doomed(part, depth - 1)))
    }

    fn cases(&self, entry: Id) -> &[Vec<Id>] {
        self.store.expansion(entry).map_or(&[], |expansion| &expansion.cases)
    }

    fn conclude(&mut self, inference: Inference, used: BTreeSet<Id>) -> Closed {
        self.steps.push(inference);
        Closed { step: self.steps.len() - 1, used }
    }
}
