//! Writes postulates as English sentences, and reads their implications back.
//!
//! A law may nest clauses deeper than a parser can group them. So quotation marks stand for brackets:
//! *If “A” and “B”, then “C”.*

use model_theory::sentence::{Entry, Expansion};

use crate::english::analysis::conjunction;
use crate::english::semantics::draft::sentence;
use crate::english::tree::Tree;

/// The law that `conditions` give `conclusion`. Quotation marks group its clauses as brackets would.
pub(super) fn implication(conditions: &[impl AsRef<str>], conclusion: &str) -> String {
    debug_assert!(!conditions.is_empty(), "an implication has a condition");
    let conditions = Vec::from_iter(conditions.iter().map(AsRef::as_ref));
    format!("If “{}”, then “{conclusion}”.", conditions.join("” and “"))
}

/// Whether a sentence can be a clause of an [`implication`]: it has no quotation marks of its own.
pub(super) fn is_quotable(tree: &Tree) -> bool {
    tree.words.iter().all(|word| !word.text.contains(['"', '“', '”']))
}

pub(super) fn denial(clause: &str) -> String {
    format!("it is not the case that {clause}")
}

/// The rule for an [`implication`].
pub(in crate::english::semantics) fn expansion(entry: &Entry) -> Option<Expansion> {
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
    Some(conjunction("if", !entry.sign, parts))
}

/// That `first` and then `second` make `result`.
pub(super) fn chain(first: &str, second: &str, result: &str) -> String {
    format!("For all x, y and z, if x {first} y and y {second} z, then x {result} z.")
}

/// Transitivity and asymmetry.
pub(super) fn strict_order(relation: &str) -> [String; 2] {
    let asymmetry =
        format!("For all x and y, if x {relation} y, then it is not the case that y {relation} x.");
    [chain(relation, relation, relation), asymmetry]
}

pub(super) fn converse(one: &str, other: &str) -> String {
    format!("For all x and y, x {one} y if and only if y {other} x.")
}
