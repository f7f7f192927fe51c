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
use super::store::{Cases, Id, Store};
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
    /// Two premises, which seldom clash, a tricky whole, or a part that entails what its whole
    /// may not.
    Some,
    /// One sentence against itself, or a part that contradicts what its whole may not.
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
    /// A true conjunction, which keeps the context that its parts lose.
    Conjunction,
    /// A whole that is false or has a negation in it, which models often misread.
    Tricky,
}

fn members<L: Language>(store: &Store<'_, L>, branch: &Branch, hypothesis: usize) -> Vec<Member> {
    let (mut members, mut all_parts) = (Vec::new(), FxHashSet::default());
    for (&id, &origin) in branch {
        let Entry { sentence, sign } = store.entry(id);
        let Some(parts) = plain_parts(store, id) else { continue };
        let is_true = |&entry: &Id| store.entry(entry).sign == Sign::True;
        let form = if parts.is_empty() {
            Form::Atom
        } else if is_true(&id) && parts.iter().all(is_true) {
            Form::Conjunction
        } else {
            Form::Tricky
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
        let Some(Cases { cases, .. }) = store.expansion(entry) else { continue };
        let Entry { sentence, sign } = store.entry(entry);
        let is_false =
            |case: &Vec<Id>| matches!(case[..], [part] if store.entry(part).sign == Sign::False);
        let is_plain = match (sign, &cases[..]) {
            (Sign::True, cases) => cases.len() == 1,
            (Sign::False, [case]) if case.len() == 1 => true,
            // A false disjunction is kept only if the rules cannot split it when it is true,
            // since its parts may then say less than it does.
            (Sign::False, [_]) => {
                store.language().expand(&Entry::new(sentence, Sign::True)).is_none()
            }
            // A false conjunction asks only whether something entails it, unless it is negated.
            (Sign::False, cases) => {
                store.entry(id).sign == Sign::False && cases.iter().all(is_false)
            }
        };
        if !is_plain {
            return None;
        }
        found.extend(cases.iter().flatten());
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
    let has_part = first.is_part || second.is_part;
    let is_tricky = first.form == Form::Tricky || second.form == Form::Tricky;
    Some(if first.origin == second.origin {
        Doubt::Great
    } else if !spans {
        Doubt::Some
    } else if has_part && ground == Ground::Contradiction {
        Doubt::Great
    } else if has_part || (is_tricky && closure == Closure::Strict) {
        Doubt::Some
    } else {
        Doubt::None
    })
}

/// The share of their words that two sentences have in common, in thousandths.
fn overlap(first: &FxHashSet<String>, second: &FxHashSet<String>) -> usize {
    2000 * first.intersection(second).count() / (first.len() + second.len()).max(1)
}
