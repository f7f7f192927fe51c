//! The ground entries of a problem, as an AND/OR graph: an entry demands all its applications, an
//! application one of its cases, and a case all its entries.
//!
//! Every tableau of the problem is a walk over this graph, so the three that a verdict may take share
//! their instances and the clashes found between them.

use std::ops::Range;

use index_vec::IndexVec;
use model_theory::sentence::{Entry, Sign};
use smallvec::SmallVec;

use super::ids::{ApplicationId, CaseId, ClashId, EntryId, LiteralId, SchemaId, TermId};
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
    pub(super) terms: IndexVec<TermId, Term>,
    pub(super) entries: IndexVec<EntryId, GroundEntry>,
    /// The entries that say the same, each in its own words.
    pub(super) literals: IndexVec<LiteralId, SmallVec<[EntryId; 4]>>,
    pub(super) applications: IndexVec<ApplicationId, Application>,
    pub(super) cases: IndexVec<CaseId, Case>,
    pub(super) clashes: IndexVec<ClashId, Clash>,
    pub(super) premises: Vec<EntryId>,
    pub(super) presupposed: Vec<EntryId>,
    /// The hypothesis as true and as false.
    pub(super) hypothesis: Vec<EntryId>,
}

/// The assumption that an entry stems from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    Premise(usize),
    Presupposition(usize),
    Hypothesis,
}

pub(super) struct Term {
    pub(super) text: String,
    /// Its depth as a Skolem term: how many witnesses or descriptions are nested in it.
    pub(super) depth: usize,
    /// Whether it is the witness of several entries. That may build a model, but proves nothing.
    pub(super) is_shared: bool,
}

/// A schema with a term for each of its variables.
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

/// A rule applied to an entry, and to a term if the rule is a quantifier's.
pub(super) struct Application {
    pub(super) entry: EntryId,
    pub(super) term: Option<TermId>,
    /// Its cases are numbered in a row.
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
        Self {
            calculus,
            schemata,
            terms: IndexVec::new(),
            entries: IndexVec::new(),
            literals: IndexVec::new(),
            applications: IndexVec::new(),
            cases: IndexVec::new(),
            clashes: IndexVec::new(),
            premises: Vec::new(),
            presupposed: Vec::new(),
            hypothesis: Vec::new(),
        }
    }

    /// The root of the tableau for `claim`.
    pub(super) fn assumptions(&self, claim: Claim) -> Vec<(EntryId, Origin)> {
        let premises = self.premises.iter().copied().zip((0..).map(Origin::Premise));
        let presupposed = self.presupposed.iter().copied().zip((0..).map(Origin::Presupposition));
        premises.chain(presupposed).chain(self.goal(claim).zip(Some(Origin::Hypothesis))).collect()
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

    /// Whether an entry is worth comparing as it stands. An instance that a connective splits in
    /// two is left to its parts, and so is one that has only some of a row of quantifiers filled in.
    pub(super) fn is_comparable(&self, entry: EntryId) -> bool {
        let schema = self.schema(entry);
        let Some(rule) = schema.rule.as_ref().filter(|_| !schema.is_closed()) else { return true };
        match (&rule.cases[..], rule.binder) {
            ([case], Some(_)) if case.len() == 1 => self.schemata.all[case[0]].rule.is_none(),
            ([case], None) => case.len() == 1,
            (_, binder) => binder.is_some(),
        }
    }

    /// The two entries with a true one first, unless both are false or they have one proposition.
    pub(super) fn ordered(&self, first: EntryId, second: EntryId) -> Option<[EntryId; 2]> {
        let (one, other) = (self.entries[first].literal, self.entries[second].literal);
        match (self.sign(first), self.sign(second)) {
            _ if one == other || one == other.complement() => None,
            (Sign::True, _) => Some([first, second]),
            (Sign::False, Sign::True) => Some([second, first]),
            (Sign::False, Sign::False) => None,
        }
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

    /// Records a clash, for every later search to close on.
    pub(super) fn learn(&mut self, clash: Clash) {
        let [first, second] = clash.entries;
        let id = self.clashes.push(clash);
        self.entries[first].conflicts.push((second, id));
        self.entries[second].conflicts.push((first, id));
    }

    /// Forgets the clashes that rest on the NLI system.
    pub(super) fn forget_judgements(&mut self) {
        for entry in &mut self.entries {
            entry.conflicts.retain(|&(_, clash)| self.clashes[clash].evidence.is_empty());
        }
    }
}
