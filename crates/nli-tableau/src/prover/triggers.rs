//! Finds, for each universal, the parts whose denial elsewhere calls for an instance.
//!
//! Give each predicate a default truth value. An open branch then describes a model: what is on
//! the branch holds, and all else has its default. A *guard* of a universal is a set of its
//! predications that agree with the defaults and together make one of its cases true. An instance
//! can fail in the model only if some guard is denied, so no other instance is needed, and the
//! calculus stays complete. This is semantic hyper-linking (Chu and Plaisted), or the hyper
//! tableau of Baumgartner, Furbach and Niemelä with a free choice of defaults.
//!
//! Any defaults are right, but they differ in cost. With *false*, rules fire forward from every
//! fact. With *true*, they fire backward from the hypothesis alone, as magic sets do. So a
//! predicate is true by default unless some universal would then have no guard.

use index_vec::{IndexVec, index_vec};
use model_theory::sentence::Sign;
use rustc_hash::FxHashSet;

use super::ids::{PredicateId, SchemaId};
use super::schema::{Argument, Schema, Schemata};

/// How deep a guard is sought. Finding none is safe: it only costs instances.
const MAX_DEPTH: usize = 10;

#[derive(Clone, Default)]
pub(super) struct Triggers {
    /// `None` if the universal needs an instance for every term.
    pub(super) guard: Option<Vec<SchemaId>>,
    /// All the parts that have the variable.
    pub(super) parts: Vec<SchemaId>,
}

/// The triggers of each schema. Only a universal has any.
pub(super) fn triggers(schemata: &Schemata) -> IndexVec<SchemaId, Triggers> {
    let all = &schemata.all;
    let mut triggers: IndexVec<SchemaId, _> = index_vec![Triggers::default(); all.len()];
    // For each predicate: its default, the universals that have it, and how many of them affirm it.
    let mut defaults: IndexVec<PredicateId, _> = index_vec![Sign::True; schemata.predicates];
    let mut users: IndexVec<PredicateId, _> = index_vec![Vec::new(); schemata.predicates];
    let mut conclusions: IndexVec<PredicateId, _> = index_vec![0; schemata.predicates];
    let facts = Facts::by_predicate(schemata);
    let mut pending: Vec<_> =
        all.indices().filter_map(|id| Some((id, all[id].universal()?))).collect();
    for &(universal, variable) in &pending {
        let parts = schemata.below(universal, |part| part.has_variable[variable]).split_off(1);
        for part in parts.iter().map(|&part| &all[part]) {
            users[part.predicate].push((universal, variable));
            conclusions[part.predicate] += usize::from(part.entry.sign == Sign::True);
        }
        triggers[universal].parts = parts;
    }
    // A default changes at most once, and each change revisits the universals that use it.
    while let Some((universal, variable)) = pending.pop() {
        triggers[universal].guard =
            Guards { schemata, defaults: &defaults, variable }.of_cases(universal, MAX_DEPTH);
        if triggers[universal].guard.is_none() {
            // What no rule concludes is the cheapest to follow forward. A nested universal has an
            // entry for each value of its outer variables, so there the matches of each count most.
            let denied = triggers[universal].parts.iter().map(|&part| &all[part]).filter(|part| {
                part.rule.is_none()
                    && part.entry.sign == Sign::False
                    && defaults[part.predicate] == Sign::True
            });
            let cost = |part: &&Schema| {
                let is_nested = !all[universal].is_closed();
                let matches = is_nested.then(|| facts[part.predicate].matches(part));
                (matches, conclusions[part.predicate])
            };
            if let Some(predicate) = denied.min_by_key(cost).map(|part| part.predicate) {
                defaults[predicate] = Sign::False;
                pending.extend(&users[predicate]);
            }
        }
    }
    triggers
}

/// What the premises affirm of a predicate, from which the size of a join is estimated.
#[derive(Clone, Default)]
struct Facts<'a> {
    count: usize,
    constants: FxHashSet<&'a str>,
}

impl<'a> Facts<'a> {
    fn by_predicate(schemata: &'a Schemata) -> IndexVec<PredicateId, Self> {
        let mut all: IndexVec<PredicateId, Self> = index_vec![Self::default(); schemata.predicates];
        let parts = schemata.premises.iter().flat_map(|&premise| schemata.below(premise, |_| true));
        for part in parts.map(|id| &schemata.all[id]).filter(|part| part.entry.sign == Sign::True) {
            all[part.predicate].count += 1;
            all[part.predicate]
                .constants
                .extend(part.arguments.iter().filter_map(Argument::constant));
        }
        all
    }

    /// About how many of them `part` matches once its outer variables have values: all of them if
    /// it has no such variable, and otherwise the share of one constant.
    fn matches(&self, part: &Schema) -> usize {
        let is_joined = part.has_variable.iter().filter(|&&has| has).count() > 1;
        if is_joined { self.count / self.constants.len().max(1) } else { self.count }
    }
}

struct Guards<'a> {
    schemata: &'a Schemata,
    defaults: &'a IndexVec<PredicateId, Sign>,
    variable: usize,
}

impl Guards<'_> {
    /// The guard of the last case that has one. Restrictors come first and are often wide, as
    /// *person* is, so a later case tends to be denied less often.
    fn of_cases(&self, schema: SchemaId, depth: usize) -> Option<Vec<SchemaId>> {
        let cases = &self.schemata.all[schema].rule.as_ref()?.cases;
        let depth = depth.checked_sub(1)?;
        cases.iter().rev().find_map(|case| {
            let guards = case.iter().map(|&part| self.of_part(part, depth));
            Some(guards.collect::<Option<Vec<_>>>()?.concat())
        })
    }

    fn of_part(&self, id: SchemaId, depth: usize) -> Option<Vec<SchemaId>> {
        let schema = &self.schemata.all[id];
        let mut guard = match schema.rule {
            _ if !schema.has_variable[self.variable] => None,
            Some(_) => self.of_cases(id, depth),
            None => (self.defaults[schema.predicate] == schema.entry.sign).then(Vec::new),
        }?;
        // A whole may be denied as it stands, where a rule splits only one of its signs.
        guard.push(id);
        Some(guard)
    }
}
