//! Which pronouns and descriptions a quantified noun phrase binds.
//!
//! In *if a farmer owns a donkey, he feeds it*, both indefinites bind across the clauses, and so
//! take universal force (Kamp's discourse representation theory). A rule that cannot tell which of
//! two noun phrases a pronoun means declines.

use std::ops::Range;

use super::draft::Draft;
use super::terms::{is_term, noun_phrase};
use crate::english::anaphora::{is_noun_phrase, may_stand_for};
use crate::english::clause::{first_conjunct, is_predicate, subject};
use crate::english::lexicon::among;
use crate::english::pronoun::REFLEXIVES;
use crate::english::tree::{Deprel, Tag, Tree};
use crate::parameter::is_parameter;

/// A phrase that stands for a binder.
pub(super) struct Anaphor {
    pub(super) head: usize,
    pub(super) words: Range<usize>,
}

/// The subject of the nearest clause above a word, other than the word's own phrase.
pub(super) fn local_subject(tree: &Tree, word: usize) -> Option<usize> {
    let mut above = tree.ancestors(word);
    above.find_map(|head| match subject(tree, head) {
        Some(noun) if tree.span(noun).contains(&word) => Some(None),
        Some(noun) => Some(Some(noun)),
        None => (tree[head].relation == Deprel::Relative).then_some(tree[head].head),
    })?
}

/// Whether a pronoun is an object of the clause whose subject is `noun`, and so is someone else.
pub(super) fn is_disjoint(tree: &Tree, pronoun: usize, noun: usize) -> bool {
    let is_argument = !matches!(tree[pronoun].relation, Deprel::Subject | Deprel::Determiner);
    is_argument && local_subject(tree, pronoun) == Some(noun)
}

/// All that stands for `binder` after it, or `None` if some pronoun may or may not.
pub(super) fn anaphors(tree: &Tree, binder: usize) -> Option<Vec<Anaphor>> {
    let mut found: Vec<Anaphor> = Vec::new();
    for word in binder + 1..tree.len() {
        if found.last().is_some_and(|last| last.words.contains(&word)) {
            continue;
        }
        let is_bound =
            |noun: usize| noun == binder || found.iter().any(|anaphor| anaphor.head == noun);
        let has_bound_subject = local_subject(tree, word).is_some_and(is_bound);
        let words = if tree[word].is(REFLEXIVES) {
            has_bound_subject.then_some(word..word + 1)
        } else if may_stand_for(tree, word, tree, binder) {
            let is_other = local_subject(tree, word)
                .is_some_and(|noun| is_bound(noun) && is_disjoint(tree, word, noun));
            let is_own = has_bound_subject && tree[word].relation == Deprel::Determiner;
            if !is_other && !is_own && has_competitor(tree, word, binder, is_bound) {
                return None;
            }
            let is_pair =
                ["he or she", "him or her", "his or her"].iter().any(|pair| tree.reads(word, pair));
            (!is_other).then_some(word..word + if is_pair { 3 } else { 1 })
        } else {
            repeats(tree, word, binder).then(|| noun_phrase(tree, word).start..word + 1)
        };
        found.extend(words.map(|words| Anaphor { head: word, words }));
    }
    Some(found)
}

/// Whether another noun phrase before `pronoun` has as good a claim on it as `binder`.
fn has_competitor(
    tree: &Tree,
    pronoun: usize,
    binder: usize,
    is_bound: impl Fn(usize) -> bool,
) -> bool {
    // A subject pronoun goes on with the subject, unless another newcomer has as much life in it.
    let is_parallel = tree[binder].relation == Deprel::Subject
        && (tree[pronoun].relation == Deprel::Subject
            || tree[pronoun].relation == Deprel::Determiner);
    let is_reported =
        tree.ancestors(pronoun).any(|above| tree[above].relation == Deprel::Complement);
    let mut rivals = (0..pronoun).filter(|&noun| {
        is_noun_phrase(tree, noun) && !is_bound(noun) && !is_parameter(&tree[noun].text)
    });
    rivals.any(|noun| {
        let is_person = |noun: usize| tree[noun].denotes_person() || tree[noun].is("those");
        let yields = is_parallel
            && if is_term(tree, noun) {
                !is_reported
            } else {
                let first = first_conjunct(tree, noun);
                // It is deep in the clause, or "they" fits the binder better.
                let is_remote = tree[first].relation == Deprel::Oblique
                    || tree[first]
                        .head
                        .is_some_and(|verb| tree[verb].relation == Deprel::Complement);
                let is_outnumbered = tree[binder].tag == Tag::Plural && tree[noun].tag == Tag::Noun;
                // In "if a file contains a virus, it is deleted", the virus only describes the file.
                let is_attribute = tree[first].head.is_some_and(|verb| {
                    among(&tree[verb].lemma, "contain have include lack")
                        && tree[binder].head == Some(verb)
                });
                is_remote
                    || is_outnumbered
                    || is_attribute
                    || (is_person(binder) && !is_person(noun))
            };
        may_stand_for(tree, pronoun, tree, noun)
            && !is_predicate(tree, noun)
            && !is_disjoint(tree, pronoun, noun)
            && !is_its_phrase(tree, pronoun, noun)
            && !yields
    })
}

/// Whether a pronoun ends the phrase right after `noun`, as in *a licence for it*, and so is
/// another thing.
fn is_its_phrase(tree: &Tree, pronoun: usize, noun: usize) -> bool {
    tree[pronoun].relation == Deprel::Oblique
        && pronoun == noun + 2
        && tree[noun].relation == Deprel::Object
}

/// Whether `noun` is *the* or *that* with the antecedent's own noun, and no new modifier.
pub(super) fn repeats(tree: &Tree, noun: usize, antecedent: usize) -> bool {
    describes(tree, noun, tree, antecedent)
        || (tree[antecedent].is("someone somebody anyone anybody")
            && tree.reads(noun.saturating_sub(1), "that person"))
}

/// The same, for an antecedent in any sentence.
pub(super) fn describes(tree: &Tree, noun: usize, earlier: &Tree, antecedent: usize) -> bool {
    let phrase = noun_phrase(tree, noun);
    let is_old = |word: usize| {
        noun_phrase(earlier, antecedent).any(|old| earlier[old].lower == tree[word].lower)
    };
    matches!(tree[noun].tag, Tag::Noun | Tag::Plural)
        && tree[phrase.start].is("the that this those these such")
        && is_noun_phrase(tree, noun)
        && tree[noun].singular() == earlier[antecedent].singular()
        && (phrase.start + 1..phrase.end).all(|word| word == noun || is_old(word))
}

/// Writes `variable` for each anaphor.
pub(super) fn bind(draft: &mut Draft, tree: &Tree, anaphors: &[Anaphor], variable: &str) {
    for Anaphor { head, words } in anaphors {
        let is_possessive = tree[*head].is("his its their his/her")
            || (tree[*head].is("her") && tree[*head].relation == Deprel::Determiner);
        draft.put(words.clone(), &format!("{variable}{}", if is_possessive { "'s" } else { "" }));
        if is_possessive && tree.reads(words.end, "own") {
            draft.erase(words.end..words.end + 1);
        }
        if let (Deprel::Subject, Some(clause)) = (tree[*head].relation, tree[*head].head) {
            draft.say_of_one(tree, clause);
        }
    }
}
