//! Which pairs on an open branch to put to the NLI system, in a language that has semantics.
//!
//! The system is slow and may be wrong, so it gets a few pairs only. They are those nearest the
//! hypothesis in the connection graph, as in the set-of-support strategy, and of those the most
//! alike. Neither the cost nor the chance of a false closure then grows with the premises.

use std::cmp::Reverse;
use std::collections::VecDeque;

use cfg_core::run::Interrupt;
use index_vec::{IndexVec, index_vec};
use model_theory::sentence::{Relation, Sign};
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, STEPS_PER_SENTENCE};
use super::graph::{Graph, Origin};
use super::ids::{CaseId, EntryId, PredicateId};
use super::oracle::Candidate;
use super::schema::Argument;
use super::search::Branch;
use super::vocabulary::Vocabulary;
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

/// Two entries of a branch, the true one first.
struct RankedPair {
    entries: [EntryId; 2],
    /// Whether they are a whole premise and the hypothesis.
    is_direct: bool,
    /// Whether either stems from a presupposition.
    is_presupposed: bool,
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
    let (usage, mut candidates) = (Usage::of_premises(graph), Vec::new());
    for pair in best_pairs(graph, vocabulary, branch, goal, budget)? {
        budget.spend(STEPS_PER_SENTENCE)?;
        let RankedPair { entries, is_direct, is_presupposed } = pair;
        let [first, second] = entries.map(|entry| graph.text(entry));
        let is_entailment = second.sign == Sign::False;
        let (questions, threshold) = match semantics.compare(&first, &second) {
            Comparison::Incompatible => (Vec::new(), 0.0),
            _ if usage.tells_apart(graph, entries) => continue,
            Comparison::Lexical(questions) => (questions, LEXICAL),
            Comparison::Paraphrase(questions) if is_direct => {
                (questions, if is_entailment { ENTAILMENT } else { CONTRADICTION })
            }
            Comparison::Paraphrase(questions)
                if goal.is_some() && is_entailment && !is_presupposed =>
            {
                (questions, BETWEEN_PARTS)
            }
            Comparison::Paraphrase(_) | Comparison::Compatible => continue,
        };
        let checks = match &questions[..] {
            // Premises may tell of two occasions, where a premise and the hypothesis tell of one.
            [Question { premise, hypothesis, relation: Relation::Contradiction }]
                if goal.is_none() =>
            {
                let addition = graph.calculus.language.as_addition(hypothesis);
                vec![Question::new(premise, Relation::Contradiction, &addition)]
            }
            _ => Vec::new(),
        };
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

/// The pairs to compare, by their distance from `goal` and then by the words that they share.
fn best_pairs(
    graph: &Graph,
    vocabulary: &Vocabulary,
    branch: &Branch,
    goal: Option<EntryId>,
    budget: &mut Budget,
) -> Result<Vec<RankedPair>, Interrupt> {
    let distances = goal.map_or_else(|| stated(graph), |goal| distances(graph, goal));
    let members = Vec::from_iter(branch.iter().copied().filter(|&(entry, _)| {
        graph.is_comparable(entry) && (goal.is_some() || distances[entry].is_some())
    }));
    let mut subgoals = Vec::from_iter(
        members.iter().filter_map(|&(entry, origin)| Some((distances[entry]?, entry, origin))),
    );
    subgoals.sort_by_key(|&(distance, ..)| distance);
    subgoals.truncate((MAX_RANKED / members.len().max(1)).clamp(1, MAX_GOALS));
    budget.tick(graph.entries.len() / 8 + subgoals.len() * members.len() / 8)?;

    // A negative hypothesis is refuted through what it denies.
    let denied = goal
        .filter(|&goal| graph.schema(goal).rule.as_ref().is_some_and(|rule| rule.binder.is_none()))
        .and_then(|goal| match graph.cases_of(goal).collect::<Vec<_>>()[..] {
            [&[part]] if graph.sign(part) == Sign::False => Some(part),
            _ => None,
        });
    let mut ranked = Vec::new();
    for &(distance, subgoal, subgoal_origin) in &subgoals {
        for &(partner, origin) in &members {
            let (overlap, origins) =
                (vocabulary.overlap(subgoal, partner), [origin, subgoal_origin]);
            let is_direct = [goal, denied].contains(&Some(subgoal))
                && matches!(origin, Origin::Premise(at) if graph.premises[at] == partner);
            // A paraphrase need not keep a word, but among many premises one would pass by chance.
            let is_related = overlap > 0 || (is_direct && graph.premises.len() == 1);
            if is_related
                && origins != [Origin::Hypothesis; 2]
                && let Some(entries) = graph.ordered(partner, subgoal)
            {
                let is_presupposed =
                    origins.iter().any(|it| matches!(it, Origin::Presupposition(_)));
                let pair = RankedPair { entries, is_direct, is_presupposed };
                ranked.push(((distance, Reverse(overlap)), pair));
            }
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut seen = FxHashSet::default();
    let is_new = |&RankedPair { entries: [one, other], .. }: &RankedPair| {
        seen.insert([one.min(other), one.max(other)])
    };
    Ok(ranked.into_iter().map(|(_, pair)| pair).filter(is_new).take(MAX_COMPARED).collect())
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
        let premises = &schemata.premises;
        let parts = premises.iter().enumerate().flat_map(|(at, &premise)| {
            schemata.below(premise, |_| true).into_iter().map(move |id| (at, &schemata.all[id]))
        });
        for (at, schema) in parts {
            if schemata.all[premises[at]].universal().is_some() && schema.rule.is_none() {
                usage.rules.entry(schema.predicate).or_default().push(at);
            }
            usage.predicates.insert((schema.predicate, schema.entry.sign));
            usage.terms.extend(schema.arguments.iter().filter_map(Argument::constant));
        }
        usage
    }

    /// Whether the premises themselves keep the words of two entries apart, whatever a dictionary
    /// would say. They do if they speak of both *the van* and *the vehicle*, if one rule says how
    /// the two predicates relate, or if both are stated of something and a rule tests the first.
    fn tells_apart(&self, graph: &Graph, entries: [EntryId; 2]) -> bool {
        let [first, second] = entries.map(|entry| graph.schema(entry).predicate);
        let is_used = |predicate, sign| self.predicates.contains(&(predicate, sign));
        let mut terms = entries.iter().flat_map(|&entry| &graph.entries[entry].arguments);
        debug_assert_eq!(graph.sign(entries[0]), Sign::True);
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

/// For each entry whose refutation would help to refute `goal`, through how many other rules. The
/// search is breadth first, with the parts of an entry at the front since they cost no rule.
fn distances(graph: &Graph, goal: EntryId) -> IndexVec<EntryId, Option<usize>> {
    let mut distances: IndexVec<EntryId, _> = index_vec![None; graph.entries.len()];
    let mut is_visited: IndexVec<CaseId, _> = index_vec![false; graph.cases.len()];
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
                if !std::mem::replace(&mut is_visited[case], true) {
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
fn stated(graph: &Graph) -> IndexVec<EntryId, Option<usize>> {
    let mut distances: IndexVec<EntryId, _> = index_vec![None; graph.entries.len()];
    let mut pending = graph.premises.clone();
    while let Some(entry) = pending.pop() {
        let is_plain =
            graph.schema(entry).universal().is_none() && graph.cases_of(entry).count() == 1;
        if distances[entry].replace(0).is_none() && is_plain {
            pending.extend(graph.cases_of(entry).flatten());
        }
    }
    distances
}
