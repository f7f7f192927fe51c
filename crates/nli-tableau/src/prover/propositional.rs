//! Which pairs on an open branch to ask about, and how far to trust the answers, when the NLI
//! system judges whole sentences: under the paper's policies, or in a language without semantics.
//!
//! A real model errs, and a branch has quadratically many pairs for it to err on. So pairs that
//! are unlikely to clash need surer answers. No clash is lost with a system that is right and sure.

use std::cmp::Reverse;

use cfg_core::run::Interrupt;
use indexmap::IndexSet;
use model_theory::sentence::{Entry, Ground, Relation, Sign};
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::graph::{Graph, Origin};
use super::ids::EntryId;
use super::oracle::Candidate;
use super::search::Branch;
use super::vocabulary::dice;
use crate::closure::Closure;
use crate::nli::Question;

/// How likely a clash is before the system is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prior {
    /// A premise against the hypothesis, which is what models are trained on.
    Even,
    /// Two premises, which seldom clash, a negative whole, or a part that entails what its whole
    /// may not.
    Low,
    /// One sentence against itself, or a part that contradicts what its whole may not.
    VeryLow,
}

impl Prior {
    /// The least probability that overcomes it.
    fn threshold(self) -> f32 {
        match self {
            Self::Even => 0.0,
            Self::Low => 0.9,
            Self::VeryLow => 0.99,
        }
    }
}

/// The pairs worth asking about, the likeliest to clash first.
pub(super) fn candidates<'a>(
    graph: &'a Graph,
    branch: &Branch,
    budget: &mut Budget,
) -> Result<impl Iterator<Item = Candidate> + use<'a>, Interrupt> {
    let members = members(graph, branch);
    budget.tick(2 * members.len().pow(2))?;
    let mut ranked = Vec::new();
    for first in &members {
        for second in &members {
            if let Some(prior) = prior(first, second, graph.calculus.closure) {
                let is_against_hypothesis = has_one_from_hypothesis(first, second);
                let rank = (
                    is_against_hypothesis,
                    prior != Prior::VeryLow,
                    dice(
                        first.words.intersection(&second.words).count(),
                        first.words.len() + second.words.len(),
                    ),
                );
                ranked.push((Reverse(rank), [first.id, second.id], prior));
            }
        }
    }
    ranked.sort_by_key(|&(rank, ..)| rank);
    Ok(ranked.into_iter().map(|(_, entries, prior)| candidate(graph, entries, prior)))
}

fn candidate(graph: &Graph, entries: [EntryId; 2], prior: Prior) -> Candidate {
    let ([first, second], language) =
        (entries.map(|id| &graph.schema(id).entry), graph.calculus.language);
    // A system that does not see a negation says that it entails the sentence itself.
    let sees_negation = |Entry { sentence, .. }: &Entry| {
        Question::new(sentence, Relation::Contradiction, &language.negate(sentence))
    };
    let strictly = |first, second| Closure::Strict.questions(first, second, language);
    let checks = match Ground::for_signs(first.sign, second.sign) {
        Ground::Contradiction if prior != Prior::Even => {
            [strictly(first, second), strictly(second, first)].concat()
        }
        Ground::Exhaustion => {
            [strictly(first, second), vec![sees_negation(first), sees_negation(second)]].concat()
        }
        _ => Vec::new(),
    };
    let questions = graph.calculus.closure.questions(first, second, language);
    Candidate { entries, questions, checks, threshold: prior.threshold() }
}

/// An entry that the system may be asked about.
struct Member {
    id: EntryId,
    sign: Sign,
    origin: Origin,
    shape: Shape,
    /// Whether it is part of a whole that is asked about too.
    is_part: bool,
    words: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Atom,
    /// A true conjunction, which keeps the context that its parts lose.
    Conjunction,
    /// A whole that is false or has a negation in it, which models often misread.
    Negative,
}

fn members(graph: &Graph, branch: &Branch) -> Vec<Member> {
    let (mut members, mut all_parts) = (Vec::new(), FxHashSet::default());
    for &(id, origin) in branch {
        let Entry { sentence, sign } = &graph.schema(id).entry;
        let Some(parts) = plain_parts(graph, id) else { continue };
        let is_true = |&entry: &EntryId| graph.sign(entry) == Sign::True;
        let shape = if parts.is_empty() {
            Shape::Atom
        } else if is_true(&id) && parts.iter().all(is_true) {
            Shape::Conjunction
        } else {
            Shape::Negative
        };
        all_parts.extend(parts);
        let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.map(str::to_lowercase).collect();
        members.push(Member { id, sign: *sign, origin, shape, is_part: false, words });
    }
    for member in &mut members {
        member.is_part = all_parts.contains(&member.id);
    }
    members
}

/// All the parts of an entry, unless it has a disjunction or a conditional in it. Those are what
/// models get wrong, so they are left to the rules.
fn plain_parts(graph: &Graph, id: EntryId) -> Option<Vec<EntryId>> {
    let mut found = IndexSet::<EntryId>::from([id]);
    let mut next = 0;
    while let Some(&entry) = found.get_index(next) {
        next += 1;
        let cases: Vec<&[EntryId]> = graph.cases_of(entry).collect();
        let Entry { sentence, sign } = &graph.schema(entry).entry;
        let is_false =
            |case: &&[EntryId]| matches!(case[..], [part] if graph.sign(part) == Sign::False);
        let is_plain = match (sign, &cases[..]) {
            (_, []) => true,
            _ if graph.calculus.closure == Closure::PaperExact => false,
            (Sign::True, cases) => cases.len() == 1,
            (Sign::False, [case]) if case.len() == 1 => true,
            // A false disjunction is kept only if the rules cannot split it when it is true,
            // since its parts may then say less than it does.
            (Sign::False, [_]) => {
                graph.calculus.language.expand(&Entry::new(sentence, Sign::True)).is_none()
            }
            // A false conjunction asks only whether something entails it, unless it is negated.
            (Sign::False, cases) => graph.sign(id) == Sign::False && cases.iter().all(is_false),
        };
        if !is_plain {
            return None;
        }
        found.extend(cases.into_iter().flatten());
    }
    Some(found.into_iter().skip(1).collect())
}

/// How to take a clash of the two in this order, or `None` if it is not to be sought.
fn prior(first: &Member, second: &Member, closure: Closure) -> Option<Prior> {
    let ground = Ground::for_signs(first.sign, second.sign);
    let is_against_hypothesis = has_one_from_hypothesis(first, second);
    let are_atoms = first.shape == Shape::Atom && second.shape == Shape::Atom;
    if closure == Closure::PaperExact {
        return closure.applies(first.sign, second.sign).then_some(Prior::Even);
    }
    // Entries of one sign clash in either order, so one order is enough.
    let place = |member: &Member| (member.origin, member.id);
    let is_sought = match ground {
        Ground::Contradiction => {
            place(first) < place(second) && (is_against_hypothesis || are_atoms)
        }
        Ground::Exhaustion => place(first) <= place(second) && are_atoms,
        Ground::Entailment | Ground::Identity => is_against_hypothesis || are_atoms,
    };
    if !is_sought || !closure.applies(first.sign, second.sign) {
        return None;
    }
    let has_part = first.is_part || second.is_part;
    let is_negative = first.shape == Shape::Negative || second.shape == Shape::Negative;
    Some(if first.origin == second.origin {
        Prior::VeryLow
    } else if !is_against_hypothesis {
        Prior::Low
    } else if has_part && ground == Ground::Contradiction {
        Prior::VeryLow
    } else if has_part || (is_negative && closure == Closure::Strict) {
        Prior::Low
    } else {
        Prior::Even
    })
}

fn has_one_from_hypothesis(first: &Member, second: &Member) -> bool {
    (first.origin == Origin::Hypothesis) != (second.origin == Origin::Hypothesis)
}
