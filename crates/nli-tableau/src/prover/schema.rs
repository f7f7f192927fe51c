//! Takes each sentence of a problem apart, once, down to its predications.
//!
//! The parts of a quantified sentence keep their variables, so a rule is read once however many
//! terms it is applied to.

use cfg_core::run::Interrupt;
use index_vec::IndexVec;
use indexmap::IndexSet;
use model_theory::sentence::{Entry, Sign};
use rustc_hash::FxBuildHasher;

use super::budget::{Budget, STEPS_PER_SENTENCE};
use super::ids::{PredicateId, SchemaId};
use crate::calculus::{Calculus, MAX_VARIABLES};
use crate::semantics::Force;

/// A signed sentence that may have variables.
pub(super) struct Schema {
    pub(super) entry: Entry,
    pub(super) has_variable: [bool; MAX_VARIABLES],
    pub(super) predicate: PredicateId,
    pub(super) arguments: Vec<Argument>,
    pub(super) words: Vec<String>,
    pub(super) rule: Option<Rule>,
    /// Whether it is part of a universal, and so may be needed for any number of terms.
    pub(super) is_dependent: bool,
}

pub(super) enum Argument {
    Constant(String),
    Variable(usize),
    /// A description with variables in it, such as *X₁'s mother*.
    Function(String),
}

impl Argument {
    pub(super) fn constant(&self) -> Option<&str> {
        match self {
            Self::Constant(text) => Some(text),
            Self::Variable(_) | Self::Function(_) => None,
        }
    }
}

/// The outermost rule of a schema, with schemata for its parts.
pub(super) struct Rule {
    pub(super) name: &'static str,
    /// A quantifier's force, and the index of its variable.
    pub(super) binder: Option<(Force, usize)>,
    pub(super) cases: Vec<Vec<SchemaId>>,
}

impl Schema {
    pub(super) fn parts(&self) -> impl Iterator<Item = SchemaId> {
        self.rule.iter().flat_map(|rule| rule.cases.iter().flatten().copied())
    }

    /// Whether it has no free variable.
    pub(super) fn is_closed(&self) -> bool {
        !self.has_variable.contains(&true)
    }

    /// The variable that it holds for every value of.
    pub(super) fn universal(&self) -> Option<usize> {
        let (force, variable) = self.rule.as_ref()?.binder?;
        (force == Force::Universal).then_some(variable)
    }
}

pub(super) struct Schemata {
    pub(super) all: IndexVec<SchemaId, Schema>,
    /// How many distinct predicates they have.
    pub(super) predicates: usize,
    pub(super) premises: Vec<SchemaId>,
    pub(super) presupposed: Vec<SchemaId>,
    /// The hypothesis as true and as false.
    pub(super) hypothesis: [SchemaId; 2],
}

impl Schemata {
    pub(super) fn read(calculus: &Calculus, budget: &mut Budget) -> Result<Self, Interrupt> {
        let mut entries = IndexSet::<Entry, FxBuildHasher>::default();
        let mut predicates = IndexSet::<String, FxBuildHasher>::default();
        let (problem, presupposed) =
            (&calculus.interpretation.problem, &calculus.interpretation.presupposed);
        let mut assume =
            |sentence, sign| SchemaId::new(entries.insert_full(Entry::new(sentence, sign)).0);
        let [premises, presupposed] = [&problem.premises, presupposed].map(|sentences| {
            sentences.iter().map(|sentence| assume(sentence, Sign::True)).collect()
        });
        let hypothesis = [Sign::True, Sign::False].map(|sign| assume(&problem.hypothesis, sign));

        let mut all = IndexVec::new();
        while let Some(entry) = entries.get_index(all.len()).cloned() {
            budget.spend(STEPS_PER_SENTENCE)?;
            let rule = calculus.decompose(&entry).map(|(found, variable)| {
                let mut intern = |part| SchemaId::new(entries.insert_full(part).0);
                let cases = found.expansion.branches.into_iter();
                Rule {
                    name: found.expansion.rule,
                    binder: found.force.map(|force| (force, variable)),
                    cases: cases.map(|case| case.into_iter().map(&mut intern).collect()).collect(),
                }
            });
            let mut has_variable = [false; MAX_VARIABLES];
            calculus.variables_in(&entry.sentence).for_each(|index| has_variable[index] = true);
            debug_assert!(
                rule.as_ref()
                    .and_then(|rule| rule.binder)
                    .is_none_or(|(_, bound)| !has_variable[bound]),
                "a quantifier captures no free variable"
            );
            let predication = calculus.predication(&entry.sentence);
            all.push(Schema {
                entry,
                has_variable,
                predicate: PredicateId::new(predicates.insert_full(predication.predicate).0),
                arguments: predication
                    .arguments
                    .into_iter()
                    .map(|text| argument(text, calculus))
                    .collect(),
                words: predication.words,
                rule,
                is_dependent: false,
            });
        }
        mark_dependents(&mut all);
        Ok(Self { all, predicates: predicates.len(), premises, presupposed, hypothesis })
    }

    /// The schema and its parts at any depth, as far as `enters` allows.
    pub(super) fn below(&self, top: SchemaId, enters: impl Fn(&Schema) -> bool) -> Vec<SchemaId> {
        let mut found = IndexSet::<SchemaId, FxBuildHasher>::from_iter([top]);
        let mut next = 0;
        while let Some(&schema) = found.get_index(next) {
            found.extend(self.all[schema].parts().filter(|&part| enters(&self.all[part])));
            next += 1;
        }
        found.into_iter().collect()
    }
}

fn argument(text: String, calculus: &Calculus) -> Argument {
    let variable = calculus.variables_in(&text).next();
    match variable {
        None => Argument::Constant(text),
        Some(index) if text == calculus.variable(index) => Argument::Variable(index),
        Some(_) => Argument::Function(text),
    }
}

fn mark_dependents(all: &mut IndexVec<SchemaId, Schema>) {
    let universals = all.indices().filter(|&id| all[id].universal().is_some());
    let mut pending: Vec<SchemaId> = universals.flat_map(|id| all[id].parts()).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut all[id].is_dependent, true) {
            pending.extend(all[id].parts());
        }
    }
}
