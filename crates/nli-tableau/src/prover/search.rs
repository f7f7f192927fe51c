//! Builds a tableau over a [`Graph`], from the clashes already known. It never asks the NLI system.
//!
//! The search is depth first, with the two devices of the Davis–Putnam family that keep a proof a
//! tree. *Unit propagation:* an entry is refuted if the branch denies it or if some application of
//! it has no case left, and applications with one case left go first. So Horn rules take linear
//! time. *Backjumping:* a case that closes without using its own entries replaces the whole
//! application, so an irrelevant disjunction costs one case and leaves no trace.

use cfg_core::run::Interrupt;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::budget::Budget;
use super::graph::{Graph, Origin};
use super::ids::{ApplicationId, CaseId, ClashId, EntryId, LiteralId, StepId};

/// The entries on a branch, in order, each with the assumption that it stems from.
pub(super) type Branch = Vec<(EntryId, Origin)>;

pub(super) enum Tableau {
    Closed(Refutation),
    /// A branch with nothing left to expand and no known clash.
    Open(Branch),
}

/// A closed tableau.
pub(super) struct Refutation {
    /// Children before parents, among steps that were later pruned.
    pub(super) steps: IndexVec<StepId, Inference>,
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
    before: Checkpoint,
    /// The cases still open, the current one last.
    open: SmallVec<[CaseId; 2]>,
    closed: SmallVec<[(CaseId, StepId); 2]>,
    used: FxHashSet<EntryId>,
}

/// A state of the search to come back to.
#[derive(Clone, Copy)]
struct Checkpoint {
    branch: usize,
    trail: usize,
    /// The length of each agenda, and how much of it was done.
    agendas: [(usize, usize); 2],
}

#[derive(Default)]
struct Agenda {
    applications: Vec<ApplicationId>,
    done: usize,
}

/// The tableau whose root has `assumptions`: closed, or else one of its open branches.
pub(super) fn search(
    graph: &Graph,
    assumptions: &[(EntryId, Origin)],
    budget: &mut Budget,
) -> Result<Tableau, Interrupt> {
    budget.tick(graph.entries.len() / 8)?;
    let mut search = Search::new(graph);
    let mut closed = search.extend(assumptions.iter().copied());
    loop {
        budget.tick(1 + std::mem::take(&mut search.work))?;
        if let Some(subtree) = closed {
            let Some(split) = search.splits.pop() else {
                debug_assert!(
                    subtree.used.iter().all(|&entry| search.origins[entry].is_some()),
                    "a closed tableau rests on its assumptions alone"
                );
                return Ok(Tableau::Closed(Refutation { steps: search.steps, root: subtree }));
            };
            closed = search.leave_case(split, subtree);
        } else if let Some(application) = search.choose() {
            closed = search.split(application);
        } else {
            debug_assert!(search.is_saturated(), "an open branch is a Hintikka set");
            return Ok(Tableau::Open(search.branch));
        }
    }
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    branch: Branch,
    /// The assumption that each entry on the branch stems from.
    origins: IndexVec<EntryId, Option<Origin>>,
    /// The first entry on the branch with each literal.
    holders: IndexVec<LiteralId, Option<EntryId>>,
    is_refuted: IndexVec<EntryId, bool>,
    /// The refuted entries in order, so that backtracking can undo them.
    trail: Vec<EntryId>,
    /// How many entries of each case are refuted.
    refuted_parts: IndexVec<CaseId, u32>,
    /// How many cases of each application have no refuted entry.
    live_cases: IndexVec<ApplicationId, u32>,
    /// An application on the branch with no case left.
    conflict: Option<ApplicationId>,
    /// The applications with one case left, and those with more.
    agendas: [Agenda; 2],
    splits: Vec<Split>,
    steps: IndexVec<StepId, Inference>,
    /// The work not yet charged.
    work: usize,
}

impl<'a> Search<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (branch, trail, conflict, agendas, splits, steps, work) = Default::default();
        Self {
            origins: index_vec![None; graph.entries.len()],
            holders: index_vec![None; graph.literals.len()],
            is_refuted: index_vec![false; graph.entries.len()],
            refuted_parts: index_vec![0; graph.cases.len()],
            live_cases: graph.applications.iter().map(|it| it.cases.len() as u32).collect(),
            graph,
            branch,
            trail,
            conflict,
            agendas,
            splits,
            steps,
            work,
        }
    }

    /// Whether the branch has a case of each of its applications, and no two entries that clash.
    fn is_saturated(&self) -> bool {
        let graph = self.graph;
        let is_on_branch = |&entry: &EntryId| self.origins[entry].is_some();
        self.branch.iter().map(|&(entry, _)| &graph.entries[entry]).all(|entry| {
            let is_met = |&application: &ApplicationId| {
                let mut cases = graph.applications[application].cases();
                cases.any(|case| graph.cases[case].entries.iter().all(is_on_branch))
            };
            entry.applications.iter().all(is_met)
                && self.holders[entry.literal.complement()].is_none()
                && !entry.conflicts.iter().any(|(other, _)| is_on_branch(other))
        })
    }

    /// The next application that no case on the branch satisfies yet.
    fn choose(&mut self) -> Option<ApplicationId> {
        let graph = self.graph;
        let is_met = |case: CaseId| {
            graph.cases[case].entries.iter().all(|&part| self.origins[part].is_some())
        };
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
        open.sort_by_key(|&case| self.refuted_parts[case] == 0);
        let before = Checkpoint {
            branch: self.branch.len(),
            trail: self.trail.len(),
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
            self.conflict = applications.find(|&application| self.live_cases[application] == 0);
            debug_assert!(closed.is_some() || self.conflict.is_some(), "a refutation has a reason");
        }
        closed
    }

    /// Takes in a closed case, and goes on to the next, or backjumps if the case went unused.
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

    /// Adds entries to the branch, and closes it if it can. Identity is preferred to a clash.
    fn extend(&mut self, entries: impl Iterator<Item = (EntryId, Origin)>) -> Option<Closed> {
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

    fn add(&mut self, entry: EntryId, origin: Origin) {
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
        match self.live_cases[application] {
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
            self.trail.push(entry);
            for &case in &self.graph.entries[entry].cases {
                self.work += 1;
                self.refuted_parts[case] += 1;
                if self.refuted_parts[case] > 1 {
                    continue;
                }
                let application = self.graph.cases[case].application;
                let whole = self.graph.applications[application].entry;
                self.live_cases[application] -= 1;
                if self.live_cases[application] <= 1 && self.origins[whole].is_some() {
                    self.schedule(application);
                }
                if self.live_cases[application] == 0 {
                    pending.push(whole);
                }
            }
        }
    }

    fn undo(&mut self, checkpoint: Checkpoint) {
        for (entry, _) in self.branch.drain(checkpoint.branch..) {
            self.origins[entry] = None;
            self.holders[self.graph.entries[entry].literal].take_if(|holder| *holder == entry);
        }
        for entry in self.trail.drain(checkpoint.trail..) {
            self.is_refuted[entry] = false;
            for &case in &self.graph.entries[entry].cases {
                self.refuted_parts[case] -= 1;
                self.live_cases[self.graph.cases[case].application] +=
                    u32::from(self.refuted_parts[case] == 0);
            }
        }
        for (agenda, (length, done)) in self.agendas.iter_mut().zip(checkpoint.agendas) {
            agenda.applications.truncate(length);
            agenda.done = done;
        }
        self.conflict = None;
    }
}
