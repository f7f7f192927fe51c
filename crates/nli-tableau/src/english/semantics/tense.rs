//! Moves a clause to another tense, and applies a timeless conditional to the times of a problem.
//!
//! *If it rains, the ground gets wet* holds of every occasion. So it has an instance for *it is
//! raining*, one for *it will rain* and one for *it rained*. Each is stated only if another sentence
//! speaks of that time.

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::postulates::{MAX_LAWS, implication};
use crate::english::clause::{self, finite_verb, subject, verbs};
use crate::english::conditional;
use crate::english::lexicon::ACTIVITIES;
use crate::english::morphology::{Agreement, Form, finite, inflect};
use crate::english::tree::{Relation, Tag, Tree};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tense {
    Past,
    Present,
    Progressive,
    Future,
}

/// The tense of the clause that `head` heads, unless it is a perfect or has a modal.
fn tense(tree: &Tree, head: usize) -> Option<Tense> {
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

/// The heads of the clause that `head` heads, and of the tensed clauses that are joined to it.
fn clauses(tree: &Tree, head: usize) -> impl Iterator<Item = usize> + Clone {
    let later = tree.dependents(head, Relation::Conjunct);
    Vec::from_iter(later.filter(|&later| finite_verb(tree, later).is_some()).chain([head]))
        .into_iter()
}

pub(super) fn laws(premises: &[&Tree], hypothesis: Option<&Tree>) -> Vec<String> {
    let told = |trees: &[&Tree]| {
        let heads =
            trees.iter().flat_map(|&tree| clauses(tree, tree.root()).map(move |head| (tree, head)));
        FxHashSet::from_iter(
            heads.filter_map(|(tree, head)| Some((tree[head].lemma.clone(), tense(tree, head)?))),
        )
    };
    let (stated, claimed) = (told(premises), told(hypothesis.as_slice()));
    let instances = |tree: &&Tree| {
        let (root, condition) = (tree.root(), conditional::governing(tree)?);
        let consequence =
            tense(tree, root).filter(|tense| matches!(tense, Tense::Present | Tense::Future))?;
        let is_timeless = clauses(tree, condition)
            .all(|head| tense(tree, head) == Some(Tense::Present))
            && clauses(tree, root).all(|head| tense(tree, head) == Some(consequence))
            && !tree.mentions(0..tree.len(), "now today tomorrow tonight next this")
            && tree.words.iter().all(|word| !word.text.contains(['"', '“', '”']));
        is_timeless.then_some(())?;
        let is_in = |told: &FxHashSet<_>, head: usize, tense| {
            told.contains(&(tree[head].lemma.clone(), tense))
        };
        let is_told = |head, tense| is_in(&stated, head, tense) || is_in(&claimed, head, tense);
        let (mut instances, rule) = (Vec::new(), Draft::new(tree).phrase(0..tree.len()));
        for tense in [Tense::Past, Tense::Progressive, Tense::Future] {
            let mut moved =
                Vec::from_iter(clauses(tree, condition).filter(|&head| is_told(head, tense)));
            let applies = match tense {
                // What will happen if Ann pays need not have happened yet, though she has paid.
                Tense::Past => clauses(tree, root).any(|head| {
                    is_in(&stated, head, tense)
                        || (consequence == Tense::Present && is_told(head, tense))
                }),
                Tense::Progressive => {
                    moved.iter().all(|&head| ACTIVITIES.contains(&tree[head].lemma))
                }
                _ => consequence == Tense::Future,
            };
            let mut draft = Draft::new(tree);
            if applies && !moved.is_empty() {
                moved.extend(clauses(tree, root).filter(|_| tense == Tense::Past));
                moved.into_iter().try_for_each(|head| put(&mut draft, tree, head, tense))?;
                instances.push(implication(&[&rule], &draft.phrase(0..tree.len())));
            }
        }
        Some(instances)
    };
    premises.iter().filter_map(instances).flatten().take(MAX_LAWS).collect()
}
