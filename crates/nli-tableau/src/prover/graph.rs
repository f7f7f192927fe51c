//! The ground entries of a problem, as a graph: an entry demands all its applications, an
//! application one of its cases, and a case all its entries.

use std::ops::Range;

use model_theory::sentence::{Entry, Sign};
use smallvec::SmallVec;

use super::ids::{ApplicationId, CaseId, ClashId, EntryId, Id, IdVec, LiteralId, SchemaId, TermId};
use super::schema::{Schema, Schemata};
use crate::calculus::{Calculus, MAX_VARIABLES};
use crate::problem::Claim;
use crate::proof::Evidence;

/// The term for each variable.
pub(super) type Bindings = [Option<TermId>; MAX_VARIABLES];
pub(super) type Terms = SmallVec<[TermId; 4]>;

pub(super) struct Graph<'a> {
    pub(super) calculus: &'a Calculus<'a>,
    pub(super) schemata: &'a Schemata,
    pub(super) terms: IdVec<TermId, Term>,
    pub(super) entries: IdVec<EntryId, GroundEntry>,
    /// The entries that say the same, each in its own words.
    pub(super) literals: IdVec<LiteralId, SmallVec<[EntryId; 4]>>,
    pub(super) applications: IdVec<ApplicationId, Application>,
    pub(super) cases: IdVec<CaseId, Case>,
    pub(super) clashes: IdVec<ClashId, Clash>,
    /// The premises in order, and then what is presupposed.
    pub(super) given: Vec<EntryId>,
    /// The hypothesis as true and as false.
    pub(super) hypothesis: Vec<EntryId>,
}

pub(super) struct Term {
    pub(super) text: String,
    /// How many rounds of universals it took to come about.
    pub(super) depth: usize,
    /// Whether it is the witness of several entries. That may build a model, but proves nothing.
    pub(super) is_shared: bool,
}

pub(super) struct GroundEntry {
    pub(super) schema: SchemaId,
    pub(super) bindings: Bindings,
    pub(super) arguments: Terms,
    pub(super) literal: LiteralId,
    pub(super) applications: SmallVec<[ApplicationId; 4]>,
    /// The cases that it is in.
    pub(super) cases: SmallVec<[CaseId; 4]>,
    /// The entries that clash with it other than by identity.
    pub(super) conflicts: Vec<(EntryId, ClashId)>,
}

pub(super) struct Application {
    pub(super) entry: EntryId,
    pub(super) term: Option<TermId>,
    pub(super) cases: Range<usize>,
}

impl Application {
    pub(super) fn cases(&self) -> impl DoubleEndedIterator<Item = CaseId> + use<> {
        self.cases.clone().map(CaseId::new)
    }
}

pub(super) struct Case {
    pub(super) application: ApplicationId,
    pub(super) entries: SmallVec<[EntryId; 4]>,
}

/// Two entries that cannot both hold, and what the NLI system said of them, if it was asked.
pub(super) struct Clash {
    pub(super) entries: [EntryId; 2],
    pub(super) evidence: Vec<Evidence>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(calculus: &'a Calculus, schemata: &'a Schemata) -> Self {
        let (terms, entries, literals, applications, cases, clashes, given, hypothesis) =
            Default::default();
        Self {
            calculus,
            schemata,
            terms,
            entries,
            literals,
            applications,
            cases,
            clashes,
            given,
            hypothesis,
        }
    }

    /// What `claim` assumes of the hypothesis.
    pub(super) fn goal(&self, claim: Claim) -> Option<EntryId> {
        match claim {
            Claim::Contradiction => Some(self.hypothesis[0]),
            Claim::Entailment => Some(self.hypothesis[1]),
            Claim::Inconsistency => None,
        }
    }

    pub(super) fn schema(&self, entry: EntryId) -> &'a Schema {
        &self.schemata.all[self.entries[entry].schema]
    }

    pub(super) fn sign(&self, entry: EntryId) -> Sign {
        self.schema(entry).entry.sign
    }

    /// Each bound variable with its term, as text.
    pub(super) fn spelled(&self, bindings: &Bindings) -> Vec<(&str, &str)> {
        let spell = |(index, term): (usize, &Option<TermId>)| {
            Some((self.calculus.variable(index), &*self.terms[(*term)?].text))
        };
        bindings.iter().enumerate().filter_map(spell).collect()
    }

    /// The entry in words.
    pub(super) fn text(&self, entry: EntryId) -> Entry {
        self.calculus
            .instance(&self.schema(entry).entry, &self.spelled(&self.entries[entry].bindings))
    }

    /// The cases of all the entry's applications.
    pub(super) fn cases_of(&self, entry: EntryId) -> impl Iterator<Item = &[EntryId]> {
        let applications = self.entries[entry].applications.iter();
        applications
            .flat_map(|&id| self.applications[id].cases())
            .map(|case| &self.cases[case].entries[..])
    }

    pub(super) fn learn(&mut self, clash: Clash) {
        let [first, second] = clash.entries;
        let id = self.clashes.push(clash);
        self.entries[first].conflicts.push((second, id));
        self.entries[second].conflicts.push((first, id));
    }

    /// Forgets the clashes that rest on the NLI system.
    pub(super) fn forget_judgements(&mut self) {
        for entry in self.entries.ids() {
            self.entries[entry]
                .conflicts
                .retain(|&(_, clash)| self.clashes[clash].evidence.is_empty());
        }
    }
}
