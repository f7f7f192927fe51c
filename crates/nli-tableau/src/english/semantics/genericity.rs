//! Whether an indefinite or a bare plural subject speaks of some or of all.
//!
//! Carlson's observation decides most cases: an event, or a state at a place, is of some, and a
//! lasting property is of the kind. What could be either is doubtful, and gets no rule.

use super::reference::{first_conjunct, is_predicate, noun_phrase};
use crate::english::clause::{finite_verb, negator, subject, verbs};
use crate::english::coordination::is_collective_predicate;
use crate::english::lexicon::{KIND_PREDICATES, is_person};
use crate::english::morphology::Form;
use crate::english::quantifier::Operator;
use crate::english::tree::{Relation, Tag, Tree};

/// How an indefinite or a bare plural is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Genericity {
    /// *A dog barked*, *dogs are barking*, and whatever is no indefinite subject.
    Particular,
    /// *Dogs bark*, *a dog is an animal*.
    Generic,
    /// *Dogs are rare*, *a manager must sign*.
    Doubtful,
}

pub(super) fn genericity(tree: &Tree, noun: usize) -> Genericity {
    let first = first_conjunct(tree, noun);
    let Some(head) = tree[first].head.filter(|_| tree[first].relation == Relation::Subject) else {
        return Genericity::Particular;
    };
    let is_plural = tree[noun].tag == Tag::Plural
        && !tree.has(noun, Relation::Determiner)
        && !tree.has(first, Relation::Determiner);
    let is_singular = tree.dependents(noun, Relation::Determiner).any(|word| tree[word].is("a an"));
    let Some(verb) = finite_verb(tree, head).filter(|_| is_plural || is_singular) else {
        return Genericity::Particular;
    };
    let is_supposed = tree[first_conjunct(tree, head)].relation == Relation::Adverbial;
    if tree[head].tag == Tag::Verb(Form::Gerund)
        && !(is_plural && tree.has(noun, Relation::Relative))
        || tree.reads(verb + 1, "being")
        || (is_singular && is_supposed)
    {
        return Genericity::Particular;
    }
    let is_defined = tree.dependents(noun, Relation::Relative).any(|clause| {
        finite_verb(tree, clause).is_some() && !tree[tree.span(clause).start].is(",")
    });
    let is_restricted = tree.has(noun, Relation::Relative) || tree.has(noun, Relation::Oblique);
    let is_classed = tree[head].tag.is_nominal() && is_predicate(tree, head);
    let is_located =
        !is_classed && tree[head].tag.form().is_none() && tree[head].tag != Tag::Adjective;
    let is_hedged = tree.dependents(head, Relation::Adverb).any(|word| {
        !tree[word].is("always only")
            && Operator::of(tree, word).is_some_and(|operator| operator != Operator::Negation)
    });
    let is_of_kind = KIND_PREDICATES.contains(&tree[head].lemma)
        || is_collective_predicate(tree, head)
        || tree[verb].is("might could");
    let is_past = tree[verb].tag.form() == Some(Form::Past);
    let is_modal = tree[verb].tag.form() == Some(Form::Modal);
    let is_perfect = tree[verb].lemma == "have" && verb != head;
    match () {
        () if is_singular && (is_past || is_perfect || is_located) => Genericity::Particular,
        () if is_hedged || is_of_kind || is_supposed => Genericity::Doubtful,
        () if is_plural && (is_defined || is_classed) => Genericity::Generic,
        () if is_plural && (is_past || is_perfect || is_located) => {
            let is_event = matches!(tree[head].tag, Tag::Verb(_)) && negator(tree, head).is_none();
            match () {
                () if is_event && !is_restricted => Genericity::Particular,
                () if is_located && !is_past && !is_modal && is_restricted => Genericity::Generic,
                () => Genericity::Doubtful,
            }
        }
        () if is_plural => Genericity::Generic,
        () if is_classed
            || tree.mentions(verb.saturating_sub(1)..tree.span(head).end, "either") =>
        {
            Genericity::Generic
        }
        () if is_defined && (is_modal || !tree.mentions(noun_phrase(tree, noun), "was were")) => {
            Genericity::Generic
        }
        () if is_modal
            && (is_restricted
                || negator(tree, head).is_some()
                || (tree[verb].is("may") && is_person(&tree[noun].lower))) =>
        {
            Genericity::Generic
        }
        () if is_modal
            || negator(tree, head).is_some()
                && verbs(tree, head).len() > 1
                && tree[verb].lemma == "do" =>
        {
            Genericity::Doubtful
        }
        () => Genericity::Particular,
    }
}

/// Whether the subject speaks of some or all of a kind.
pub(super) fn has_general_subject(tree: &Tree) -> bool {
    subject(tree, tree.root()).is_some_and(|noun| genericity(tree, noun) != Genericity::Particular)
}
