//! Builds the graph of every entry that a tableau may need, by filling schemata with terms.
//!
//! These are Smullyan's γ and δ rules, applied before the search and not during it. A universal gets
//! an instance when one of its [triggers](super::triggers) matches a literal of the other sign
//! anywhere in the graph. An existential gets a witness of its own, until witnesses nest past a given
//! depth. From there on all the entries of a schema share one, so the graph is finite. Sharing only
//! adds constraints: an open branch is still a model, but a closed tableau may be no proof.

use cfg_core::run::Interrupt;
use index_vec::IndexVec;
use model_theory::sentence::Sign;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::budget::Budget;
use super::graph::{Application, Bindings, Case, Graph, GroundEntry, Term, Terms};
use super::ids::{EntryId, LiteralId, PredicateId, SchemaId, TermId};
use super::schema::{Argument, Schemata};
use super::triggers::Triggers;
use crate::calculus::Calculus;
use crate::closure::Closure;
use crate::parameter::{Parameter, fill};
use crate::problem::Claim;
use crate::semantics::Force;

/// Guards foresee clashes by identity alone. Up to this many schemata, every part of a universal
/// is a trigger, so that clashes between different words get their instances too. That may take
/// the square of this many entries, which the default steps still pay for.
const SMALL_PROBLEM: usize = 1_000;
/// Up to this many schemata, which a handful of sentences have, each closed universal is also tried
/// on the witness of each closed existential. *No dog is asleep* then meets *a puppy is sleeping*,
/// though the two have no predicate in common.
const TINY_PROBLEM: usize = 48;
/// What making an entry costs, with its share of the look-ups.
const TICKS_PER_ENTRY: usize = 4;

/// The graph in which witnesses nest up to `depth` deep.
pub(super) fn ground<'a>(
    calculus: &'a Calculus,
    schemata: &'a Schemata,
    triggers: &'a IndexVec<SchemaId, Triggers>,
    depth: usize,
    budget: &mut Budget,
) -> Result<Graph<'a>, Interrupt> {
    let mut grounder = Grounder {
        graph: Graph::new(calculus, schemata),
        triggers,
        depth,
        index: Index::default(),
    };
    let unbound = Bindings::default();
    grounder.graph.hypothesis =
        schemata.hypothesis.iter().map(|&id| grounder.entry(id, unbound)).collect();
    let goal_terms = grounder.graph.entries[grounder.graph.hypothesis[0]].arguments.clone();
    [grounder.graph.premises, grounder.graph.presupposed] =
        [&schemata.premises, &schemata.presupposed]
            .map(|all| all.iter().map(|&id| grounder.entry(id, unbound)).collect());
    for (premise, _) in grounder.graph.assumptions(Claim::Inconsistency) {
        // A rule may be worded otherwise than both the facts and the hypothesis, so that nothing
        // triggers it. It is tried on the terms of the hypothesis all the same.
        if grounder.graph.schema(premise).universal().is_some() {
            goal_terms.iter().for_each(|&term| grounder.instantiate(premise, term));
        }
    }
    grounder.saturate(budget)?;
    Ok(grounder.graph)
}

/// Literals by predicate and sign, and perhaps by the term in one place.
type Key = (PredicateId, Sign, Option<(usize, TermId)>);

#[derive(Default)]
struct Index {
    /// By text in lower case.
    terms: FxHashMap<String, TermId>,
    entries: FxHashMap<(SchemaId, Bindings), EntryId>,
    /// The true literal of each proposition.
    literals: FxHashMap<(PredicateId, Terms), LiteralId>,
    instances: FxHashSet<(EntryId, TermId)>,
    shared_witnesses: FxHashMap<SchemaId, TermId>,
    witnesses: usize,
    /// One entry for each literal that has been visited.
    occurrences: FxHashMap<Key, Vec<EntryId>>,
    watchers: FxHashMap<Key, Vec<Watcher>>,
    /// The universals without a guard, each with the number of terms that it has had.
    unguarded: Vec<(EntryId, usize)>,
}

/// A universal that waits for the denial of one of its parts.
#[derive(Clone, Copy)]
struct Watcher {
    universal: EntryId,
    variable: usize,
    trigger: SchemaId,
    is_guard: bool,
}

struct Grounder<'a> {
    graph: Graph<'a>,
    triggers: &'a IndexVec<SchemaId, Triggers>,
    depth: usize,
    index: Index,
}

impl Grounder<'_> {
    /// Visits each entry, those that the visits add included, until no rule gives a new one.
    fn saturate(&mut self, budget: &mut Budget) -> Result<(), Interrupt> {
        let mut visited = 0;
        loop {
            while visited < self.graph.entries.len() {
                let matches = self.visit(EntryId::new(visited));
                budget.tick(TICKS_PER_ENTRY + matches)?;
                visited += 1;
            }
            if self.graph.terms.is_empty() && !self.index.unguarded.is_empty() {
                // No domain is empty.
                self.witness(0, false);
            }
            for at in 0..self.index.unguarded.len() {
                let (universal, done) = self.index.unguarded[at];
                self.index.unguarded[at].1 = self.graph.terms.len();
                budget.tick(1 + TICKS_PER_ENTRY * (self.graph.terms.len() - done))?;
                self.graph
                    .terms
                    .indices()
                    .skip(done)
                    .for_each(|term| self.instantiate(universal, term));
            }
            if self.graph.schemata.all.len() <= TINY_PROBLEM {
                self.try_witnesses();
            }
            if visited == self.graph.entries.len() {
                return Ok(());
            }
        }
    }

    /// Instantiates the universals that have no free variable with the witnesses of such entries.
    fn try_witnesses(&mut self) {
        let graph = &self.graph;
        let is_closed = |entry: EntryId| graph.schema(entry).is_closed();
        let (universals, others): (Vec<_>, Vec<_>) = graph
            .entries
            .indices()
            .filter(|&entry| is_closed(entry))
            .partition(|&entry| graph.schema(entry).universal().is_some());
        let applications = others.iter().flat_map(|&entry| &graph.entries[entry].applications);
        let witnesses = Vec::from_iter(
            applications.filter_map(|&application| graph.applications[application].term),
        );
        for universal in universals {
            witnesses.iter().for_each(|&witness| self.instantiate(universal, witness));
        }
    }

    /// Applies the entry's rule, and the universals that it triggers. Counts the matches tried.
    fn visit(&mut self, entry: EntryId) -> usize {
        let schema = self.graph.schema(entry);
        let mut pairs = self.index_literal(entry);
        match schema.rule.as_ref().map(|rule| rule.binder) {
            None => {}
            Some(None) => self.apply(entry, None),
            Some(Some((Force::Existential, _))) => {
                let witness = self.witness_for(entry);
                self.apply(entry, Some(witness));
            }
            Some(Some((Force::Universal, variable))) => pairs.extend(self.watch(entry, variable)),
        }
        for &(watcher, denial) in &pairs {
            let term = self.matching_term(watcher, denial);
            if let Some(term) =
                term.filter(|&term| watcher.is_guard || self.graph.terms[term].depth == 0)
            {
                self.instantiate(watcher.universal, term);
            }
        }
        pairs.len()
    }

    /// Indexes the entry's literal, and pairs it with the watchers that wait for it.
    fn index_literal(&mut self, entry: EntryId) -> Vec<(Watcher, EntryId)> {
        let (schema, ground) = (self.graph.schema(entry), &self.graph.entries[entry]);
        let mut pairs = Vec::new();
        if self.graph.literals[ground.literal][0] == entry {
            for place in ground.arguments.iter().copied().enumerate().map(Some).chain([None]) {
                let key = (schema.predicate, schema.entry.sign, place);
                self.index.occurrences.entry(key).or_default().push(entry);
                pairs.extend(
                    self.index
                        .watchers
                        .get(&key)
                        .into_iter()
                        .flatten()
                        .map(|&watcher| (watcher, entry)),
                );
            }
        }
        pairs
    }

    /// Indexes the universal's watchers, and pairs them with the literals that they wait for.
    fn watch(&mut self, universal: EntryId, variable: usize) -> Vec<(Watcher, EntryId)> {
        let GroundEntry { schema, bindings, .. } = self.graph.entries[universal];
        let Triggers { guard, parts } = &self.triggers[schema];
        let Some(guard) = guard else {
            self.index.unguarded.push((universal, 0));
            return Vec::new();
        };
        let all = &self.graph.schemata.all;
        let mut pairs = Vec::new();
        for &trigger in if all.len() <= SMALL_PROBLEM { parts } else { guard } {
            let watcher =
                Watcher { universal, variable, trigger, is_guard: guard.contains(&trigger) };
            let mut arguments = all[trigger].arguments.iter().enumerate();
            let place = arguments
                .find_map(|(place, argument)| Some((place, self.known(argument, &bindings)?)));
            let key = (all[trigger].predicate, !all[trigger].entry.sign, place);
            self.index.watchers.entry(key).or_default().push(watcher);
            pairs.extend(
                self.index
                    .occurrences
                    .get(&key)
                    .into_iter()
                    .flatten()
                    .map(|&denial| (watcher, denial)),
            );
        }
        pairs
    }

    /// The term of an argument that is a constant or a bound variable.
    fn known(&mut self, argument: &Argument, bindings: &Bindings) -> Option<TermId> {
        match argument {
            Argument::Constant(text) => Some(self.term(text, 0)),
            Argument::Variable(index) => bindings[*index],
            Argument::Function(_) => None,
        }
    }

    /// The value of the watcher's variable at which its trigger may be the denial of `denial`.
    fn matching_term(&mut self, watcher: Watcher, denial: EntryId) -> Option<TermId> {
        let bindings = self.graph.entries[watcher.universal].bindings;
        let mut found = None;
        for (place, argument) in
            self.graph.schemata.all[watcher.trigger].arguments.iter().enumerate()
        {
            let term = *self.graph.entries[denial].arguments.get(place)?;
            match argument {
                Argument::Variable(index) if *index == watcher.variable => found = Some(term),
                Argument::Function(text) if found.is_none() => {
                    let pattern = fill(text, &self.graph.spelled(&bindings));
                    if let Some((before, after)) =
                        pattern.split_once(self.graph.calculus.variable(watcher.variable))
                    {
                        let Term { text, depth, .. } = &self.graph.terms[term];
                        let (inner, depth) =
                            (text.strip_prefix(before)?.strip_suffix(after)?.to_owned(), *depth);
                        found = Some(self.term(&inner, depth));
                    }
                }
                _ if self.known(argument, &bindings).is_some_and(|known| known != term) => {
                    return None;
                }
                _ => {}
            }
        }
        found
    }

    fn instantiate(&mut self, universal: EntryId, term: TermId) {
        // Descriptions nest without end too, as in *Ann's mother's mother*.
        if self.graph.terms[term].depth <= self.depth + 1
            && self.index.instances.insert((universal, term))
        {
            self.apply(universal, Some(term));
        }
    }

    fn apply(&mut self, entry: EntryId, term: Option<TermId>) {
        let Some(rule) = &self.graph.schema(entry).rule else { return };
        debug_assert_eq!(rule.binder.is_some(), term.is_some(), "only a quantifier takes a term");
        let mut bindings = self.graph.entries[entry].bindings;
        if let Some((_, variable)) = rule.binder {
            bindings[variable] = term;
        }
        let first = self.graph.cases.len();
        let application = self.graph.applications.push(Application {
            entry,
            term,
            cases: first..first + rule.cases.len(),
        });
        self.graph.entries[entry].applications.push(application);
        for parts in &rule.cases {
            let entries: SmallVec<_> =
                parts.iter().map(|&part| self.entry(part, bindings)).collect();
            let case = self.graph.cases.push(Case { application, entries: entries.clone() });
            entries.into_iter().for_each(|part| self.graph.entries[part].cases.push(case));
        }
    }

    /// The entry for a schema under some bindings, which is made if it is new.
    fn entry(&mut self, id: SchemaId, bindings: Bindings) -> EntryId {
        let schema = &self.graph.schemata.all[id];
        let bindings =
            std::array::from_fn(|index| bindings[index].filter(|_| schema.has_variable[index]));
        if let Some(&entry) = self.index.entries.get(&(id, bindings)) {
            return entry;
        }
        let arguments: Terms =
            schema.arguments.iter().map(|argument| self.argument(argument, &bindings)).collect();
        let literals = &mut self.graph.literals;
        let mut new_pair = || [literals.push(SmallVec::new()), literals.push(SmallVec::new())][0];
        let affirmed =
            if self.graph.calculus.closure == Closure::PaperExact && schema.rule.is_some() {
                // The paper closes on no entry that a rule expands, so this one has no denial.
                new_pair()
            } else {
                *self
                    .index
                    .literals
                    .entry((schema.predicate, arguments.clone()))
                    .or_insert_with(new_pair)
            };
        debug_assert!(
            affirmed < affirmed.complement(),
            "literals come in pairs, the true one first"
        );
        let literal =
            if schema.entry.sign == Sign::True { affirmed } else { affirmed.complement() };
        let (applications, cases, conflicts) = Default::default();
        let entry = self.graph.entries.push(GroundEntry {
            schema: id,
            bindings,
            arguments,
            literal,
            applications,
            cases,
            conflicts,
        });
        self.graph.literals[literal].push(entry);
        self.index.entries.insert((id, bindings), entry);
        entry
    }

    fn argument(&mut self, argument: &Argument, bindings: &Bindings) -> TermId {
        if let Argument::Function(text) = argument {
            let text = fill(text, &self.graph.spelled(bindings));
            return self.term(&text, self.depth_of(bindings) + 1);
        }
        self.known(argument, bindings)
            .expect("a part has no variables but its whole's and its rule's")
    }

    fn depth_of(&self, bindings: &Bindings) -> usize {
        bindings.iter().flatten().map(|&term| self.graph.terms[term].depth).max().unwrap_or(0)
    }

    fn term(&mut self, text: &str, depth: usize) -> TermId {
        let new = || self.graph.terms.push(Term { text: text.to_owned(), depth, is_shared: false });
        *self.index.terms.entry(text.to_lowercase()).or_insert_with(new)
    }

    fn witness_for(&mut self, entry: EntryId) -> TermId {
        let GroundEntry { schema, bindings, .. } = self.graph.entries[entry];
        let depth = self.depth_of(&bindings) + usize::from(self.graph.schema(entry).is_dependent);
        if depth <= self.depth {
            return self.witness(depth, false);
        }
        let known = self.index.shared_witnesses.get(&schema).copied();
        let witness = known.unwrap_or_else(|| self.witness(self.depth + 1, true));
        self.index.shared_witnesses.insert(schema, witness);
        witness
    }

    fn witness(&mut self, depth: usize, is_shared: bool) -> TermId {
        let name = Parameter::Witness.name(self.graph.calculus.first_number + self.index.witnesses);
        debug_assert!(!self.index.terms.contains_key(&name.to_lowercase()), "a witness is new");
        self.index.witnesses += 1;
        let witness = self.term(&name, depth);
        self.graph.terms[witness].is_shared = is_shared;
        witness
    }
}
