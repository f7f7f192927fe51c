//! Which pairs on an open branch to ask about, in what order, and how far to trust the answers.
//!
//! A real model errs, and a branch has quadratically many pairs for it to err on. So the prover
//! uses fewer closures than the policy allows. None is lost with a system that is right and sure.

use std::cmp::Reverse;

use cfg_core::run::{Interrupt, Meter};
use indexmap::IndexSet;
use model_theory::sentence::{Entry, Ground, Sign};
use rustc_hash::FxHashSet;

use super::search::Branch;
use super::store::{Id, Store};
use crate::closure::Closure;
use crate::language::Language;

/// The pairs of entries that can be ranked for one step.
const RANKED_PER_STEP: usize = 16;

/// Two entries that may clash, in the order in which the policy takes them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Candidate {
    pub(super) entries: [Id; 2],
    pub(super) doubt: Doubt,
}

/// How unlikely a clash is before the system is asked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Doubt {
    /// A premise against the hypothesis, which is what models are trained on.
    None,
    /// Two premises, which seldom clash, or a negated sentence, which models misread.
    Some,
    /// One sentence against itself, or parts against what was said of their whole.
    Great,
}

impl Doubt {
    /// The least probability that overcomes it.
    pub(super) fn threshold(self) -> f32 {
        match self {
            Self::None => 0.0,
            Self::Some => 0.9,
            Self::Great => 0.99,
        }
    }
}

/// The pairs worth asking about, the likeliest to clash first. `hypothesis` is the position that
/// the hypothesis has, or would have, among the assumptions.
pub(super) fn candidates<L: Language>(
    store: &Store<'_, L>,
    branch: &Branch,
    hypothesis: usize,
    closure: Closure,
    meter: &mut Meter,
) -> Result<Vec<Candidate>, Interrupt> {
    let members = members(store, branch, hypothesis);
    meter.spend((members.len().pow(2) / RANKED_PER_STEP) as u64)?;
    let mut ranked = Vec::new();
    for first in &members {
        for second in &members {
            if let Some(doubt) = doubt(first, second, closure) {
                let spans = first.is_hypothesis != second.is_hypothesis;
                let rank = (spans, doubt != Doubt::Great, overlap(&first.words, &second.words));
                ranked.push((Reverse(rank), Candidate { entries: [first.id, second.id], doubt }));
            }
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    Ok(ranked.into_iter().map(|(_, candidate)| candidate).collect())
}

/// An entry that the system may be asked about.
struct Member {
    id: Id,
    sign: Sign,
    origin: usize,
    is_hypothesis: bool,
    form: Form,
    /// Whether it is part of a whole that is asked about too.
    is_part: bool,
    words: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Atom,
    /// A conjunction, which keeps the context that its parts lose.
    Whole,
    /// A negation, or a conjunction with one inside.
    NegatedWhole,
}

fn members<L: Language>(store: &Store<'_, L>, branch: &Branch, hypothesis: usize) -> Vec<Member> {
    let (mut members, mut all_parts) = (Vec::new(), FxHashSet::default());
    for (&id, &origin) in branch {
        let Entry { sentence, sign } = store.entry(id);
        let Some(parts) = plain_parts(store, id) else { continue };
        let form = match parts.iter().any(|&part| store.entry(part).sign != *sign) {
            _ if parts.is_empty() => Form::Atom,
            true => Form::NegatedWhole,
            false => Form::Whole,
        };
        all_parts.extend(parts);
        let words = sentence.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let (words, is_hypothesis) = (words.map(str::to_lowercase).collect(), origin == hypothesis);
        members.push(Member {
            id,
            sign: *sign,
            origin,
            is_hypothesis,
            form,
            is_part: false,
            words,
        });
    }
    for member in &mut members {
        member.is_part = all_parts.contains(&member.id);
    }
    members
}

/// All the parts of an entry, unless it has a disjunction or a conditional in it. Those are what
/// models get wrong, so they are left to the rules.
fn plain_parts<L: Language>(store: &Store<'_, L>, id: Id) -> Option<Vec<Id>> {
    let mut found = IndexSet::<Id>::from([id]);
    let mut next = 0;
    while let Some(&entry) = found.get_index(next) {
        next += 1;
        let Some(expansion) = store.expansion(entry) else { continue };
        let [case] = &expansion.cases[..] else { return None };
        // A false disjunction has one case too. If the rules cannot split it when it is true,
        // its parts may say less than it does, and it is kept.
        let Entry { sentence, sign } = store.entry(entry);
        let splits_if_true =
            || store.language().expand(&Entry::new(sentence, Sign::True)).is_some();
        if *sign == Sign::False && case.len() > 1 && splits_if_true() {
            return None;
        }
        found.extend(case);
    }
    Some(found.into_iter().skip(1).collect())
}

/// How to take a clash of the two in this order, or `None` if it is not to be sought.
fn doubt(first: &Member, second: &Member, closure: Closure) -> Option<Doubt> {
    let ground = Ground::for_signs(first.sign, second.sign);
    let spans = first.is_hypothesis != second.is_hypothesis;
    let are_atoms = first.form == Form::Atom && second.form == Form::Atom;
    // Entries of one sign clash in either order, so one order is enough.
    let place = |member: &Member| (member.origin, member.id);
    let is_sought = match ground {
        Ground::Contradiction => place(first) < place(second) && (spans || are_atoms),
        Ground::Exhaustion => place(first) <= place(second) && are_atoms,
        Ground::Entailment | Ground::Identity => spans || are_atoms,
    };
    if !is_sought || !closure.applies(first.sign, second.sign) {
        return None;
    }
    let has_negation = first.form == Form::NegatedWhole || second.form == Form::NegatedWhole;
    let overrules_whole = ground == Ground::Contradiction && (first.is_part || second.is_part);
    Some(match closure {
        _ if first.origin == second.origin => Doubt::Great,
        _ if !spans => Doubt::Some,
        Closure::Strict if has_negation => Doubt::Some,
        Closure::Paper if overrules_whole => Doubt::Great,
        _ => Doubt::None,
    })
}

/// The share of their words that two sentences have in common, in thousandths.
fn overlap(first: &FxHashSet<String>, second: &FxHashSet<String>) -> usize {
    2000 * first.intersection(second).count() / (first.len() + second.len()).max(1)
}
