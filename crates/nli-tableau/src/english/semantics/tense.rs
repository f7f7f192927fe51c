//! The tense of a clause, and the same clause in another.

use super::draft::Draft;
use crate::english::clause::{self, finite_verb, subject, verbs};
use crate::english::morphology::{Agreement, Form, finite, inflect};
use crate::english::tree::{Tag, Tree};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tense {
    Past,
    Present,
    Progressive,
    Future,
}

/// The tense of the clause that `head` heads, unless it is a perfect or has a modal.
pub(super) fn tense(tree: &Tree, head: usize) -> Option<Tense> {
    let verb = finite_verb(tree, head)?;
    let is_progressive = tree[head].tag == Tag::Verb(Form::Gerund);
    match tree[verb].tag.form()? {
        _ if tree[verb].lemma == "have" && verb != head => None,
        Form::Present | Form::Third if is_progressive => Some(Tense::Progressive),
        _ if is_progressive => None,
        Form::Past => Some(Tense::Past),
        Form::Present | Form::Third => Some(Tense::Present),
        _ => tree[verb].is("will").then_some(Tense::Future),
    }
}

/// Writes the clause that `head` heads in `tense`, in place of its own tense or modal.
pub(super) fn put(draft: &mut Draft, tree: &Tree, head: usize, tense: Tense) -> Option<()> {
    let first = finite_verb(tree, head)?;
    let is_support = first != head && tree[first].lemma != "be";
    let verb = if is_support { *verbs(tree, head).get(1)? } else { first };
    let is_negated = tree.reads(first + 1, "not");
    let words = first..(verb + 1).max(first + 1 + usize::from(is_negated));
    (words.len() == 1 + usize::from(is_support) + usize::from(is_negated)).then_some(())?;
    let noun = tree.ancestors(head).find_map(|clause| subject(tree, clause));
    let agreement = noun.map_or(Agreement::Singular, |noun| clause::agreement(tree, noun));
    let (lemma, not) = (&*tree[verb].lemma, if is_negated { " not" } else { "" });
    let form = if tense == Tense::Past { Form::Past } else { Form::Present };
    let tensed = |verb| finite(verb, form, agreement).0;
    let text = match tense {
        Tense::Future => format!("will{not} {lemma}"),
        Tense::Progressive => format!("{}{not} {}", tensed("be"), inflect(lemma, Form::Gerund)),
        _ if lemma == "be" || !is_negated => format!("{}{not}", tensed(lemma)),
        _ => format!("{} not {lemma}", tensed("do")),
    };
    draft.put(words, &text);
    Some(())
}
