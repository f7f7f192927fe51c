//! Which pairs of entries to compare, in a language that has semantics.
//!
//! Clashes of form are sure and cheap, so all are sought, through an index of words. The NLI
//! system is neither, so it gets a few pairs only: those nearest the hypothesis in the connection
//! graph, and most alike. The chance of a false closure then does not grow with the premises.

use std::cmp::Reverse;
use std::collections::VecDeque;

use cfg_core::run::Interrupt;
use indexmap::IndexSet;
use model_theory::sentence::{Relation, Sign};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::budget::{Budget, STEPS_PER_SENTENCE};
use super::graph::{Clash, Graph};
use super::ids::{EntryId, IdVec, PredicateId};
use super::oracle::Candidate;
use super::schema::Argument;
use super::search::Branch;
use crate::nli::Question;
use crate::semantics::{Comparison, Semantics};

/// How many entries near the hypothesis look for a partner on a branch.
const MAX_GOALS: usize = 64;
/// On a long branch fewer do, so that about this many pairs are ranked.
const MAX_RANKED: usize = 50_000;
/// How many of the best pairs are compared.
const MAX_COMPARED: usize = 128;
/// How many of them may go to the NLI system. Three tableaux then cost it about 0.3 s.
const MAX_ASKED: usize = 10;

/// The least probabilities, chosen for the default model: of an answer about words, of a premise
/// entailing the hypothesis, of its contradicting it, and of a paraphrase between other entries.
/// A contradiction is asked in two wordings, and seldom passes both by chance.
const LEXICAL: f32 = 0.95;
const ENTAILMENT: f32 = 0.9;
const CONTRADICTION: f32 = 0.7;
const BETWEEN_PARTS: f32 = 0.98;

/// The words of each entry's predicate and terms.
pub(super) struct Vocabulary(IdVec<EntryId, Words>);

struct Words {
    /// The words by number, in order.
    all: SmallVec<[u32; 6]>,
    /// A Bloom filter of them, which refutes most inclusions at once.
    filter: u64,
}

impl Vocabulary {
    pub(super) fn of(graph: &Graph) -> Self {
        let mut numbers = IndexSet::<String, FxBuildHasher>::default();
        let mut number = |word: &str| numbers.insert_full(word.to_lowercase()).0 as u32;
        let of_terms = graph.terms.map(|term| {
            // Articles would make all descriptions look alike.
            let (first, rest) = term.text.split_once(' ').unwrap_or(("", &term.text));
            let name = first.starts_with(char::is_uppercase).then_some(first);
            rest.split(' ').chain(name).map(&mut number).collect::<Vec<_>>()
        });
        let of_schemata = graph
            .schemata
            .all
            .map(|schema| schema.words.iter().map(|word| number(word)).collect::<Vec<_>>());
        Self(graph.entries.map(|entry| {
            let of_arguments = entry.arguments.iter().flat_map(|&term| &of_terms[term]);
            let mut all: SmallVec<[u32; 6]> =
                of_schemata[entry.schema].iter().chain(of_arguments).copied().collect();
            all.sort_unstable();
            all.dedup();
            Words {
                filter: all.iter().fold(0, |filter, word| filter | 1 << (word % u64::BITS)),
                all,
            }
        }))
    }

    fn shared(&self, first: EntryId, second: EntryId) -> usize {
        self.0[first].all.iter().filter(|word| self.0[second].all.contains(word)).count()
    }

    fn includes(&self, longer: EntryId, shorter: EntryId) -> bool {
        self.0[shorter].filter & !self.0[longer].filter == 0
            && self.shared(shorter, longer) == self.0[shorter].all.len()
    }

    /// The share of their words that two entries have in common, in thousandths.
    fn overlap(&self, first: EntryId, second: EntryId) -> usize {
        2000 * self.shared(first, second)
            / (self.0[first].all.len() + self.0[second].all.len()).max(1)
    }
}

/// Whether an entry is worth comparing as it stands. An instance that a connective splits in two is
/// left to its parts.
fn is_comparable(graph: &Graph, entry: EntryId) -> bool {
    let schema = graph.schema(entry);
    !schema.has_variable.contains(&true)
        || schema.rule.as_ref().is_none_or(|rule| {
            rule.binder.is_some() || matches!(&rule.cases[..], [case] if case.len() == 1)
        })
}

/// The two entries as [`Semantics::compare`] takes them, unless both are false or they say the same.
fn ordered(graph: &Graph, first: EntryId, second: EntryId) -> Option<[EntryId; 2]> {
    let (one, other) = (graph.entries[first].literal, graph.entries[second].literal);
    match (graph.sign(first), graph.sign(second)) {
        _ if one == other || one == other.complement() => None,
        (Sign::True, _) => Some([first, second]),
        (Sign::False, Sign::True) => Some([second, first]),
        (Sign::False, Sign::False) => None,
    }
}

/// The clashes of form between entries that have one head, and of which one has all the other's words.
pub(super) fn clashes_of_form(
    graph: &Graph,
    semantics: &dyn Semantics,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Vec<Clash>, Interrupt> {
    let head = |entry| graph.schema(entry).words.first();
    let entries: Vec<EntryId> =
        graph.entries.ids().filter(|&entry| is_comparable(graph, entry)).collect();
    let mut index = FxHashMap::<_, Vec<EntryId>>::default();
    for &entry in &entries {
        vocabulary.0[entry]
            .all
            .iter()
            .for_each(|&word| index.entry((head(entry), word)).or_default().push(entry));
    }
    let (mut seen, mut clashes) = (FxHashSet::default(), Vec::new());
    for &shorter in &entries {
        let words = &vocabulary.0[shorter].all;
        let Some(rarest) =
            words.iter().map(|&word| &index[&(head(shorter), word)]).min_by_key(|all| all.len())
        else {
            continue;
        };
        budget.tick(1 + rarest.len() / 32)?;
        for &longer in rarest.iter().filter(|&&longer| vocabulary.includes(longer, shorter)) {
            let (one, other) = (&graph.entries[shorter], &graph.entries[longer]);
            // One predicate of the same terms in another order.
            let is_permutation = graph.schema(shorter).predicate == graph.schema(longer).predicate
                && other.arguments.iter().all(|term| one.arguments.contains(term));
            if let Some(pair) = ordered(graph, shorter.min(longer), shorter.max(longer))
                && !is_permutation
                && seen.insert(pair)
            {
                budget.spend(STEPS_PER_SENTENCE)?;
                if semantics.compare(&graph.text(pair[0]), &graph.text(pair[1]))
                    == Comparison::Incompatible
                {
                    clashes.push(Clash { entries: pair, evidence: Vec::new() });
                }
            }
        }
    }
    Ok(clashes)
}

/// The pairs on `branch` that are likeliest to close it, the best first. Without a `goal` only what
/// the premises state is paired, since a long chain of rules will reach words that seem to clash.
pub(super) fn candidates(
    graph: &Graph,
    semantics: &dyn Semantics,
    vocabulary: &Vocabulary,
    branch: &Branch,
    goal: Option<EntryId>,
    budget: &mut Budget,
) -> Result<Vec<Candidate>, Interrupt> {
    let distances = match goal {
        Some(goal) => distances(graph, goal),
        None => stated(graph),
    };
    let members = branch.iter().copied().filter(|&(entry, _)| {
        is_comparable(graph, entry) && (goal.is_some() || distances[entry].is_some())
    });
    let members: Vec<(EntryId, usize)> = members.collect();
    let mut goals: Vec<_> = members
        .iter()
        .filter_map(|&(entry, origin)| Some((distances[entry]?, entry, origin)))
        .collect();
    goals.sort_by_key(|&(distance, ..)| distance);
    goals.truncate((MAX_RANKED / members.len().max(1)).clamp(1, MAX_GOALS));
    budget.tick(graph.entries.len() / 8 + goals.len() * members.len() / 8)?;

    let (premises, of_hypothesis) =
        (graph.calculus.interpretation.problem.premises.len(), graph.given.len());
    // A negative hypothesis is refuted through what it denies.
    let affirmed = goal
        .filter(|&goal| graph.schema(goal).rule.as_ref().is_some_and(|rule| rule.binder.is_none()))
        .and_then(|goal| match graph.cases_of(goal).collect::<Vec<_>>()[..] {
            [&[part]] if graph.sign(part) == Sign::False => Some(part),
            _ => None,
        });
    let mut ranked = Vec::new();
    for &(distance, wanted, wanted_origin) in &goals {
        for &(partner, origin) in &members {
            let overlap = vocabulary.overlap(wanted, partner);
            let is_direct = (Some(wanted) == goal || Some(wanted) == affirmed)
                && origin < premises
                && graph.given[origin] == partner;
            // A paraphrase need not keep a word, but among many premises one would pass by chance.
            let is_related = overlap > 0 || (is_direct && premises == 1);
            let is_apart = origin != wanted_origin || origin != of_hypothesis;
            if let Some(pair) = ordered(graph, partner, wanted).filter(|_| is_related && is_apart) {
                let is_presupposed = [origin, wanted_origin]
                    .iter()
                    .any(|origin| (premises..of_hypothesis).contains(origin));
                ranked.push(((distance, Reverse(overlap)), pair, (is_direct, is_presupposed)));
            }
        }
    }
    ranked.sort_by_key(|&(rank, ..)| rank);

    let (mut seen, mut candidates) = (FxHashSet::default(), Vec::new());
    let usage = Usage::of_premises(graph);
    let fresh = ranked
        .into_iter()
        .filter(|&(_, [first, second], _)| seen.insert([first.min(second), first.max(second)]));
    for (_, entries, (is_direct, is_presupposed)) in fresh.take(MAX_COMPARED) {
        budget.spend(STEPS_PER_SENTENCE)?;
        let (questions, threshold) = match semantics
            .compare(&graph.text(entries[0]), &graph.text(entries[1]))
        {
            Comparison::Incompatible => (Vec::new(), 0.0),
            _ if usage.tells_apart(graph, entries) => continue,
            Comparison::Lexical(questions) => (questions, LEXICAL),
            Comparison::Paraphrase(questions) if is_direct => (
                questions,
                if graph.sign(entries[1]) == Sign::False { ENTAILMENT } else { CONTRADICTION },
            ),
            Comparison::Paraphrase(questions)
                if goal.is_some() && !is_presupposed && graph.sign(entries[1]) == Sign::False =>
            {
                (questions, BETWEEN_PARTS)
            }
            Comparison::Paraphrase(_) | Comparison::Compatible => continue,
        };
        // Premises may tell of two occasions, where a premise and the hypothesis tell of one.
        let is_contradiction =
            |question: &&Question| goal.is_none() && question.relation == Relation::Contradiction;
        let checks = Vec::from_iter(
            questions.iter().find(is_contradiction).filter(|_| questions.len() == 1).map(
                |question| {
                    Question::new(
                        &question.premise,
                        question.relation,
                        &graph.calculus.language.as_addition(&question.hypothesis),
                    )
                },
            ),
        );
        candidates.push(Candidate { entries, questions, checks, threshold });
    }
    // A paraphrase between parts is the least likely to hold, so it gets what room is left.
    candidates.sort_by_key(|candidate| {
        (!candidate.questions.is_empty(), candidate.threshold == BETWEEN_PARTS)
    });
    let mut asked = FxHashSet::default();
    candidates.retain(|Candidate { questions, .. }| {
        let first =
            questions.first().map(|first| (first.premise.clone(), first.hypothesis.clone()));
        first.is_none_or(|pair| {
            asked.contains(&pair) || (asked.len() < MAX_ASKED && asked.insert(pair))
        })
    });
    Ok(candidates)
}

/// The predicates, by sign, and the terms that the premises use.
#[derive(Default)]
struct Usage<'a> {
    predicates: FxHashSet<(PredicateId, Sign)>,
    terms: FxHashSet<&'a str>,
    /// The universal premises that each predicate is in, in order.
    rules: FxHashMap<PredicateId, Vec<usize>>,
}

impl<'a> Usage<'a> {
    fn of_premises(graph: &Graph<'a>) -> Self {
        let (schemata, mut usage) = (graph.schemata, Self::default());
        let premises = &schemata.given[..graph.calculus.interpretation.problem.premises.len()];
        let parts = premises.iter().enumerate().flat_map(|(at, &premise)| {
            schemata.below(premise, |_| true).into_iter().map(move |id| (at, &schemata.all[id]))
        });
        for (at, schema) in parts {
            if schemata.all[premises[at]].universal().is_some() && schema.rule.is_none() {
                usage.rules.entry(schema.predicate).or_default().push(at);
            }
            usage.predicates.insert((schema.predicate, schema.entry.sign));
            usage.terms.extend(schema.arguments.iter().filter_map(|argument| match argument {
                Argument::Constant(text) => Some(text.as_str()),
                _ => None,
            }));
        }
        usage
    }

    /// Whether the premises themselves keep the words of two entries apart, whatever a dictionary
    /// would say: they speak of both *the lion* and *the cat*, or they have rules both about who
    /// *likes* and about who *sees*, and say who does each, or one rule says how the two relate.
    fn tells_apart(&self, graph: &Graph, entries: [EntryId; 2]) -> bool {
        let [first, second] = entries.map(|entry| graph.schema(entry).predicate);
        let is_used = |predicate, sign| self.predicates.contains(&(predicate, sign));
        let mut terms = entries.iter().flat_map(|&entry| &graph.entries[entry].arguments);
        let rules = |predicate| self.rules.get(&predicate).map_or(&[][..], Vec::as_slice);
        match first == second {
            false if rules(first).iter().any(|rule| rules(second).binary_search(rule).is_ok()) => {
                true
            }
            true => terms.all(|&term| self.terms.contains(&*graph.terms[term].text)),
            false => {
                is_used(first, Sign::False)
                    && is_used(second, Sign::True)
                    && is_used(first, Sign::True)
                    && graph.sign(entries[1]) == Sign::False
            }
        }
    }
}

/// For each entry whose refutation would help to refute `goal`, through how many other rules.
fn distances(graph: &Graph, goal: EntryId) -> IdVec<EntryId, Option<usize>> {
    let mut distances = graph.entries.map(|_| None);
    let mut is_climbed = graph.cases.map(|_| false);
    let mut pending = VecDeque::from([(goal, 0)]);
    while let Some((entry, distance)) = pending.pop_front() {
        if distances[entry].is_some() {
            continue;
        }
        distances[entry] = Some(distance);
        graph.cases_of(entry).flatten().for_each(|&part| pending.push_front((part, distance)));
        // A denial of the entry is forced once the other cases of the rules above it are refuted.
        let ground = &graph.entries[entry];
        let mut denials = graph.literals[ground.literal.complement()].to_vec();
        denials.extend(ground.conflicts.iter().map(|&(other, _)| other));
        while let Some(denial) = denials.pop() {
            for &case in &graph.entries[denial].cases {
                if !std::mem::replace(&mut is_climbed[case], true) {
                    let application = &graph.applications[graph.cases[case].application];
                    let others = application.cases().filter(|&other| other != case);
                    pending.extend(
                        others
                            .flat_map(|other| &graph.cases[other].entries)
                            .map(|&part| (part, distance + 1)),
                    );
                    denials.push(application.entry);
                }
            }
        }
    }
    distances
}

/// Distance 0 for the premises and those of their parts that take no universal and no choice.
fn stated(graph: &Graph) -> IdVec<EntryId, Option<usize>> {
    let mut distances = graph.entries.map(|_| None);
    let mut pending = graph.given[..graph.calculus.interpretation.problem.premises.len()].to_vec();
    while let Some(entry) = pending.pop() {
        let is_plain =
            graph.schema(entry).universal().is_none() && graph.cases_of(entry).count() == 1;
        if distances[entry].replace(0).is_none() && is_plain {
            pending.extend(graph.cases_of(entry).flatten());
        }
    }
    distances
}
