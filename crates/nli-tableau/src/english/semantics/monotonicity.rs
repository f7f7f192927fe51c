//! Monotonicity for the quantifiers that first-order logic lacks, such as *most* and *few*.
//!
//! If most A are B, and every A that is B is C, then most A are C (Barwise and Cooper). No tableau
//! rule can say so, since it joins two entries. So where a premise and the hypothesis have one such
//! subject, the law is presupposed for them, and the tableau is left to prove its middle part.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::draft::{Draft, sentence};
use super::reference::noun_phrase;
use super::restrictor::restrictors;
use crate::english::clause::subject;
use crate::english::coordination::{acts_singly, is_collective_predicate};
use crate::english::quantifier::Quantifier;
use crate::english::tree::{Relation, Tag, Tree};

/// The law that would take `premise` to `hypothesis`, if they have the same monotone subject.
pub(super) fn law(premise: &Tree, hypothesis: &Tree) -> Option<String> {
    let ([given, claimed], trees) =
        ([counted(premise)?, counted(hypothesis)?], [premise, hypothesis]);
    let [from, to] = [(premise, given), (hypothesis, claimed)].map(|(tree, noun)| {
        let mut draft = Draft::new(tree);
        let end = noun_phrase(tree, noun).end;
        draft.say_of_one(tree, tree.root());
        (draft.phrase(0..end), draft.phrase(end..tree.len()))
    });
    let (narrow, wide) = match Quantifier::of(premise, given) {
        _ if from.0 != to.0 || from.1 == to.1 => return None,
        Quantifier::Increasing => (from.1, to.1),
        Quantifier::Decreasing => (to.1, from.1),
        _ => return None,
    };
    let members = restrictors(premise, &Draft::new(premise), given, "x");
    let members: String =
        members.iter().map(|member| format!("“{}” and ", member.trim_end_matches('.'))).collect();
    let [premise, hypothesis] = trees.map(|tree| Draft::new(tree).phrase(0..tree.len()));
    let inclusion = format!("for all x, if {members}“x {narrow}”, then “x {wide}”");
    Some(format!("If “{premise}” and “{inclusion}”, then “{hypothesis}”."))
}

/// The plural subject of a clause that says no more than what each of them does or is.
fn counted(tree: &Tree) -> Option<usize> {
    let root = tree.root();
    let is_plain = !tree.mentions(0..tree.len(), "they them their themselves x")
        && !tree.has(root, Relation::Adverbial)
        && !tree.has(root, Relation::Conjunct)
        && !is_collective_predicate(tree, root)
        && acts_singly(tree, root)
        && tree.words.iter().all(|word| !word.text.contains(['"', '“', '”']));
    subject(tree, root).filter(|&noun| {
        is_plain
            && tree[noun].tag == Tag::Plural
            && noun_phrase(tree, noun) == tree.span(noun)
            && tree.span(noun).start == 0
    })
}

/// *If “A” and “B”, then “C”*, where quotation marks group the clauses as brackets would.
pub(super) fn expansion(entry: &Entry) -> Option<Expansion> {
    let text = entry.sentence.strip_prefix("If “")?.strip_suffix("”.")?;
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 1_usize);
    let mut joints = Vec::new();
    for (at, mark) in text.match_indices(['“', '”']) {
        depth = if mark == "“" { depth + 1 } else { depth.checked_sub(1)? };
        match (mark, depth) {
            ("”", 0) => clauses.push(&text[start..at]),
            ("“", 1) => joints.push(&text[start..at]),
            _ => continue,
        }
        start = at + mark.len();
    }
    let (last, others) = joints.split_last()?;
    (*last == ", then " && others.iter().all(|joint| *joint == " and ") && depth == 1)
        .then_some(())?;
    let conditions = clauses.into_iter().map(|clause| Entry::new(sentence(clause), !entry.sign));
    let parts = conditions.chain([Entry::new(sentence(&text[start..]), entry.sign)]);
    Some(if entry.sign == Sign::True {
        Expansion::any("if", parts)
    } else {
        Expansion::all("if", parts)
    })
}
