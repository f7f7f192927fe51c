//! *And*, *or*, *nor* and *but*, at any depth of a sentence.

mod collectivity;
mod list;
mod parts;
mod scope;

use std::ops::Range;

pub(super) use self::collectivity::{acts_singly, is_collective_predicate};
use self::list::{Level, List};
use super::analysis::{Analysis, Connective, Fit, Part};
use super::anaphora::{is_bound, standalone};
use super::clause::{negator, subject};
use super::negation::{in_positive_context, without_not};
use super::quantifier::Operator;
use super::text::is_gapped;
use super::tree::{Conjunction, Deprel, Tree};

/// The analyses of a sentence by each of its lists, outermost first. `negated` chooses the lists
/// under a negation or the others, since a negation has to come out before its lists split.
pub(super) fn analyses(tree: &Tree, negated: bool) -> impl Iterator<Item = Analysis> {
    let mut heads: Vec<usize> =
        (0..tree.len()).filter(|&word| tree.has(word, Deprel::Conjunct)).collect();
    if !heads.is_empty() && is_gapped(tree) {
        heads.clear();
    }
    heads.sort_by_cached_key(|&head| {
        // A list of subjects has the predicate in its scope, unless that is a whole clause.
        let clauses =
            tree.dependents(head, Deprel::Conjunct).any(|later| tree.has(later, Deprel::Subject));
        let subjects = tree[head].relation == Deprel::Subject;
        (tree.ancestors(head).count() - usize::from(subjects), !clauses, head)
    });
    heads.into_iter().filter_map(move |head| analyse(tree, List::at(tree, head)?, negated))
}

/// The words to take out of a sentence to leave out one member of the list that `head` starts, for
/// each member that says something of its own.
pub(super) fn separable_conjuncts(tree: &Tree, head: usize) -> Vec<(Conjunction, Range<usize>)> {
    let is_separable = |list: &List| {
        matches!(list.conjunction, Conjunction::And | Conjunction::Or)
            && !list.is_announced()
            && !collectivity::is_indivisible(tree, list)
    };
    let Some(list) = List::at(tree, head).filter(is_separable) else { return Vec::new() };
    let second = list.later[0];
    // What stands before the first clause, as a condition does, may bear on them all.
    let clause = subject(tree, head)
        .filter(|_| list.level == Level::Clause)
        .map_or(0, |noun| tree.span(noun).start);
    let first = list.shared_until(tree, second).max(clause)..List::words_of(tree, second).start;
    let later = list.later.iter().map(|&later| tree.span(later));
    later.chain([first]).map(|words| (list.conjunction, words)).collect()
}

/// Whether `head` starts a list that names one thing, or acts as one.
pub(super) fn is_unit(tree: &Tree, head: usize) -> bool {
    List::at(tree, head).is_some_and(|list| collectivity::is_indivisible(tree, &list))
}

fn analyse(tree: &Tree, list: List, negated: bool) -> Option<Analysis> {
    if collectivity::is_indivisible(tree, &list) && parts::beyond_bound(tree, &list).is_none() {
        return None;
    }
    let mut operators = scope::operators(tree, &list)?;
    let under_not = operators.contains(&Operator::Negation);
    let phrasal = list.level != Level::Clause;
    // In "not a doctor but a lawyer", "not" covers the first conjunct alone.
    let corrects = list.conjunction == Conjunction::But && under_not && list.level == Level::Phrase;
    if negated != (under_not && !corrects) {
        return None;
    }
    let mut parts = parts::all(tree, &list)?;
    let mut connective =
        if list.conjunction == Conjunction::Or { Connective::Or } else { Connective::And };
    match list.conjunction {
        Conjunction::Nor if under_not && !list.is_announced() => connective = Connective::Or,
        Conjunction::Nor if !list.is_announced() && list.level == Level::Phrase => return None,
        Conjunction::Nor => {
            for part in parts.iter_mut().skip(usize::from(!list.is_announced())) {
                part.negated = true;
                part.tree = in_positive_context(&part.tree, 0);
            }
        }
        Conjunction::But if corrects => {
            operators.retain(|&operator| operator != Operator::Negation);
            for Part { tree, .. } in &mut parts[1..] {
                *tree = without_not(tree, negator(tree, tree.root())?);
            }
        }
        Conjunction::But if list.level == Level::Phrase && tree[list.head].tag.is_nominal() => {
            // Otherwise it means "except".
            let predicate =
                tree.has(list.head, Deprel::Auxiliary) || tree.has(list.later[0], Deprel::Marker);
            let contrast =
                parts[1].negated || tree[List::words_of(tree, list.later[0]).start].is("no");
            (predicate || list.is_announced() || contrast).then_some(())?;
        }
        _ => {}
    }
    // "Some cats neither purr nor mew" does not say that no cat purrs.
    if parts.iter().any(|part| part.negated)
        && operators.iter().any(|&operator| operator != Operator::Possibility)
    {
        return None;
    }
    let (connective, mut fit) = scope::lift(connective, &operators);
    if !phrasal && tree[list.head].head.is_none() {
        let bound = parts.windows(2).any(|pair| is_bound(&pair[1].tree, &pair[0].tree));
        match connective {
            Connective::And if bound => fit = Fit::Stronger,
            _ if bound => return None,
            _ => parts = standalone_clauses(parts)?,
        }
    }
    Some(Analysis { rule: rule_name(&list), connective, parts, fit })
}

fn rule_name(list: &List) -> &'static str {
    match (list.conjunction, list.is_announced()) {
        (Conjunction::And, _) => "and",
        (Conjunction::Or, _) => "or",
        (Conjunction::Nor, true) => "neither",
        (Conjunction::Nor, false) => "nor",
        (Conjunction::But, _) => "but",
    }
}

fn standalone_clauses(parts: Vec<Part>) -> Option<Vec<Part>> {
    let mut done: Vec<Part> = Vec::new();
    for part in parts {
        let alone = standalone(&part.tree, done.last().map(|earlier| &earlier.tree))?;
        done.push(Part { negated: alone.negated || part.negated, ..alone });
    }
    Some(done)
}
