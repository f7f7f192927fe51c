//! The tableau rules beyond the connectives.
//!
//! Each reads a tree, and writes its parts as sentences. Where a sentence implies its parts and
//! they do not imply it, the rule takes one sign only. The rules are tried from the widest scope to
//! the narrowest: the subject, the predicate, and last an object.

mod complement;
mod conditions;
mod deontic;
mod determiner;
mod nouns;
mod objects;
mod predicates;
mod prefix;
mod quantification;
mod subjects;

use model_theory::sentence::{Entry, Rules, Sign};

use super::postulates::formula;
use crate::english::{English, clause};
use crate::semantics::Decomposition;

/// The outermost rule for `entry`, with `variable` for what a quantifier ranges over.
pub(super) fn decompose(english: &English, entry: &Entry, variable: &str) -> Option<Decomposition> {
    let sign = entry.sign;
    let by_tree = || {
        let parse = english.parse(&entry.sentence);
        let tree = parse.reliable_tree().filter(|tree| clause::is_sentence(tree))?;
        subjects::expansion(tree, sign)
            .map(Into::into)
            .or_else(|| quantification::of_clause(tree, variable)?.decomposition(sign))
            .or_else(|| predicates::expansion(tree, sign).map(Into::into))
            .or_else(|| nouns::expansion(tree, sign).map(Into::into))
            .or_else(|| complement::expansion(tree, sign).map(Into::into))
            .or_else(|| objects::of_focus(tree, variable)?.decomposition(sign))
            .or_else(|| objects::of_object(tree, variable)?.decomposition(sign))
    };
    let mut decomposition = prefix::quantified(&entry.sentence, variable)
        .and_then(|quantified| quantified.decomposition(sign))
        .or_else(|| formula::expansion(entry).map(Into::into))
        .or_else(by_tree)
        .or_else(|| english.expand(entry).map(Into::into))?;
    if sign == Sign::True {
        conditions::add_past(english, &mut decomposition);
    }
    Some(decomposition)
}
