//! Builds a tableau over a [`Graph`], from the clashes already known. It never asks the NLI system.
//!
//! The search is depth first, with the two devices of the Davis–Putnam family that keep a proof a
//! tree. *Unit propagation:* an entry is refuted if the branch denies it or if some application of
//! it has no case left, and applications with one case left go first. So Horn rules take linear
//! time. *Backjumping:* a case that closes without using its own entries replaces the whole
//! application, so an irrelevant disjunction costs one case and leaves no trace.

use cfg_core::run::Interrupt;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::budget::Budget;
use super::graph::Graph;
use super::ids::{ApplicationId, CaseId, ClashId, EntryId, IdVec, LiteralId, StepId};

/// The entries on a branch, in order, each with the position of the assumption it stems from.
pub(super) type Branch = Vec<(EntryId, usize)>;

pub(super) enum Tableau {
    Closed(Refutation),
    /// A branch with nothing left to expand and no known clash.
    Open(Branch),
}

/// A closed tableau.
pub(super) struct Refutation {
    /// Children before parents, among steps that were later pruned.
    pub(super) steps: IdVec<StepId, Inference>,
    pub(super) root: Closed,
}

pub(super) enum Inference {
    Identity([EntryId; 2]),
    Clash(ClashId),
    /// An application, and the step that follows in each of its cases, in order.
    Apply(ApplicationId, SmallVec<[(CaseId, StepId); 2]>),
}

/// A closed subtree: its first step, and the entries above it that it needs.
pub(super) struct Closed {
    pub(super) step: StepId,
    pub(super) used: FxHashSet<EntryId>,
}

/// An application whose cases are being closed, one after another.
struct Split {
    application: ApplicationId,
    before: Mark,
    /// The cases still open, the current one last.
    open: SmallVec<[CaseId; 2]>,
    closed: SmallVec<[(CaseId, StepId); 2]>,
    used: FxHashSet<EntryId>,
}

/// A state of the search to come back to.
#[derive(Clone, Copy)]
struct Mark {
    branch: usize,
    refutations: usize,
    /// The length of each agenda, and how much of it was done.
    agendas: [(usize, usize); 2],
}

#[derive(Default)]
struct Agenda {
    applications: Vec<ApplicationId>,
    done: usize,
}

pub(super) fn search(
    graph: &Graph,
    assumptions: &[EntryId],
    budget: &mut Budget,
) -> Result<Tableau, Interrupt> {
    budget.tick(graph.entries.len() / 8)?;
    let mut search = Search::new(graph);
    let mut closed = search.extend(assumptions.iter().copied().zip(0..));
    loop {
        budget.tick(1 + std::mem::take(&mut search.work))?;
        if let Some(subtree) = closed {
            let Some(split) = search.splits.pop() else {
                return Ok(Tableau::Closed(Refutation { steps: search.steps, root: subtree }));
            };
            closed = search.leave_case(split, subtree);
        } else if let Some(application) = search.choose() {
            closed = search.split(application);
        } else {
            return Ok(Tableau::Open(search.branch));
        }
    }
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    branch: Branch,
    /// The assumption that each entry on the branch stems from.
    origins: IdVec<EntryId, Option<usize>>,
    /// The first entry on the branch with each literal.
    holders: IdVec<LiteralId, Option<EntryId>>,
    is_refuted: IdVec<EntryId, bool>,
    /// The refuted entries, in order.
    refutations: Vec<EntryId>,
    /// How many entries of each case are refuted.
    faults: IdVec<CaseId, u32>,
    /// How many cases of each application have no refuted entry.
    live: IdVec<ApplicationId, u32>,
    /// An application on the branch with no case left.
    conflict: Option<ApplicationId>,
    /// The applications with one case left, and those with more.
    agendas: [Agenda; 2],
    splits: Vec<Split>,
    steps: IdVec<StepId, Inference>,
    /// The work not yet charged.
    work: usize,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (branch, refutations, conflict, agendas, splits, steps, work) = Default::default();
        Self {
            origins: graph.entries.map(|_| None),
            holders: graph.literals.map(|_| None),
            is_refuted: graph.entries.map(|_| false),
            faults: graph.cases.map(|_| 0),
            live: graph.applications.map(|application| application.cases.len() as u32),
            graph,
            branch,
            refutations,
            conflict,
            agendas,
            splits,
            steps,
            work,
        }
    }

    /// The next application that no case on the branch satisfies yet.
    fn choose(&mut self) -> Option<ApplicationId> {
        let graph = self.graph;
        let is_met =
            |case| graph.cases[case].entries.iter().all(|&part| self.origins[part].is_some());
        self.conflict.take().or_else(|| {
            self.agendas.iter_mut().find_map(|agenda| {
                agenda.applications[agenda.done..].iter().copied().find(|&application| {
                    agenda.done += 1;
                    !graph.applications[application].cases().any(is_met)
                })
            })
        })
    }

    fn split(&mut self, application: ApplicationId) -> Option<Closed> {
        let mut open: SmallVec<[CaseId; 2]> =
            self.graph.applications[application].cases().rev().collect();
        // Refuted cases come last: they need no closing if a live one stays open or is irrelevant.
        open.sort_by_key(|&case| self.faults[case] == 0);
        let before = Mark {
            branch: self.branch.len(),
            refutations: self.refutations.len(),
            agendas: self.agendas.each_ref().map(|agenda| (agenda.applications.len(), agenda.done)),
        };
        let (closed, used) = Default::default();
        self.next_case(Split { application, before, open, closed, used })
    }

    /// Enters the split's next case, or closes the split if it has none left.
    fn next_case(&mut self, mut split: Split) -> Option<Closed> {
        let whole = self.graph.applications[split.application].entry;
        let Some(&case) = split.open.last() else {
            split.closed.sort_unstable();
            split.used.insert(whole);
            let step = self.steps.push(Inference::Apply(split.application, split.closed));
            return Some(Closed { step, used: split.used });
        };
        self.splits.push(split);
        let origin = self.origins[whole].expect("only entries on the branch are expanded");
        let entries = &self.graph.cases[case].entries;
        let refuted = entries.iter().copied().find(|&part| self.is_refuted[part]);
        let closed = self.extend(entries.iter().map(|&part| (part, origin)));
        if let Some(part) = refuted {
            // Following the reason for the refutation closes the case in the fewest steps.
            let mut applications = self.graph.entries[part].applications.iter().copied();
            self.conflict = applications.find(|&application| self.live[application] == 0);
            debug_assert!(closed.is_some() || self.conflict.is_some(), "a refutation has a reason");
        }
        closed
    }

    /// Takes in a closed case, and goes on to the next unless that case was beside the point.
    fn leave_case(&mut self, mut split: Split, mut subtree: Closed) -> Option<Closed> {
        let mut is_relevant = false;
        for (entry, _) in &self.branch[split.before.branch..] {
            is_relevant |= subtree.used.remove(entry);
        }
        self.undo(split.before);
        if !is_relevant {
            return Some(subtree);
        }
        split.closed.extend(split.open.pop().map(|case| (case, subtree.step)));
        if split.used.len() < subtree.used.len() {
            std::mem::swap(&mut split.used, &mut subtree.used);
        }
        split.used.extend(subtree.used);
        self.next_case(split)
    }

    /// Adds entries to the branch, and closes it if it can, by identity for choice.
    fn extend(&mut self, entries: impl Iterator<Item = (EntryId, usize)>) -> Option<Closed> {
        let (graph, base) = (self.graph, self.branch.len());
        entries.for_each(|(entry, origin)| self.add(entry, origin));
        let mut added = self.branch[base..].iter().map(|&(entry, _)| entry);
        let identity = added.clone().find_map(|entry| {
            let pair = [self.holders[graph.entries[entry].literal.complement()]?, entry];
            Some((Inference::Identity(pair), pair))
        });
        let (inference, used) = identity.or_else(|| {
            let &(_, clash) = added.find_map(|entry| {
                graph.entries[entry]
                    .conflicts
                    .iter()
                    .find(|&&(other, _)| self.origins[other].is_some())
            })?;
            Some((Inference::Clash(clash), graph.clashes[clash].entries))
        })?;
        Some(Closed { step: self.steps.push(inference), used: FxHashSet::from_iter(used) })
    }

    fn add(&mut self, entry: EntryId, origin: usize) {
        if self.origins[entry].is_some() {
            return;
        }
        let ground = &self.graph.entries[entry];
        self.origins[entry] = Some(origin);
        self.branch.push((entry, origin));
        self.work += 1 + ground.applications.len();
        ground.applications.iter().for_each(|&application| self.schedule(application));
        ground.conflicts.iter().for_each(|&(other, _)| self.refute(other));
        if self.holders[ground.literal].is_none() {
            self.holders[ground.literal] = Some(entry);
            self.graph.literals[ground.literal.complement()]
                .iter()
                .for_each(|&denial| self.refute(denial));
        }
    }

    fn schedule(&mut self, application: ApplicationId) {
        match self.live[application] {
            0 => self.conflict = Some(application),
            live => self.agendas[usize::from(live > 1)].applications.push(application),
        }
    }

    /// Marks an entry as refuted, and every whole that it leaves with no case.
    fn refute(&mut self, entry: EntryId) {
        let mut pending = SmallVec::<[EntryId; 4]>::from_elem(entry, 1);
        while let Some(entry) = pending.pop() {
            if std::mem::replace(&mut self.is_refuted[entry], true) {
                continue;
            }
            self.refutations.push(entry);
            for &case in &self.graph.entries[entry].cases {
                self.work += 1;
                self.faults[case] += 1;
                if self.faults[case] > 1 {
                    continue;
                }
                let application = self.graph.cases[case].application;
                let whole = self.graph.applications[application].entry;
                self.live[application] -= 1;
                if self.live[application] <= 1 && self.origins[whole].is_some() {
                    self.schedule(application);
                }
                if self.live[application] == 0 {
                    pending.push(whole);
                }
            }
        }
    }

    fn undo(&mut self, mark: Mark) {
        for (entry, _) in self.branch.drain(mark.branch..) {
            self.origins[entry] = None;
            self.holders[self.graph.entries[entry].literal].take_if(|holder| *holder == entry);
        }
        for entry in self.refutations.drain(mark.refutations..) {
            self.is_refuted[entry] = false;
            for &case in &self.graph.entries[entry].cases {
                self.faults[case] -= 1;
                self.live[self.graph.cases[case].application] += u32::from(self.faults[case] == 0);
            }
        }
        for (agenda, (length, done)) in self.agendas.iter_mut().zip(mark.agendas) {
            agenda.applications.truncate(length);
            agenda.done = done;
        }
        self.conflict = None;
    }
}
