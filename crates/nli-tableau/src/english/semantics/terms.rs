//! Terms: the noun phrases that stand for one individual, or for one group.

use std::ops::Range;

use crate::english::anaphora::is_impersonal;
use crate::english::clause::{finite_form, is_predicate};
use crate::english::lexicon::among;
use crate::english::morphology::{Agreement, Form, is_plural};
use crate::english::pronoun::{Case, POSSESSIVES, declined, is_personal_pronoun};
use crate::english::quantifier::Quantifier;
use crate::english::tree::{Deprel, Tag, Tree, unindexed};
use crate::parameter::is_parameter;

/// Words that make a description depend on what is quantified over, or on what was said before.
const NOT_IN_TERMS: &str =
    "all any anyone anything each every everyone everything no nobody nothing same whole entire";

/// A term in a sentence.
pub(super) struct Term {
    pub(super) head: usize,
    pub(super) words: Range<usize>,
    /// As it would stand as a subject inside a sentence.
    pub(super) text: String,
}

/// The words of a noun phrase, without its preposition, its clause or an aside after a comma.
pub(super) fn noun_phrase(tree: &Tree, noun: usize) -> Range<usize> {
    let is_own = |&child: &usize| match tree[child].relation {
        Deprel::Determiner | Deprel::Modifier => true,
        Deprel::Oblique
        | Deprel::Relative
        | Deprel::Complement
        | Deprel::Apposition
        | Deprel::Other => {
            let first = tree.first_word(child);
            // "A dog, which is small," says no more than "a dog that is small".
            let is_indefinite = tree[child].relation == Deprel::Relative
                && tree.reads(tree.span(child).start, ", which")
                    | tree.reads(tree.span(child).start, ", who")
                && tree.has_determiner(noun, "a an");
            is_indefinite
                || child > noun && !first.is(", ; : 's ' - – —") && !first.text.starts_with('(')
        }
        Deprel::Adverb => child > noun && tree[child].is("else"),
        _ => false,
    };
    let spans = tree.children(noun).filter(is_own).map(|child| tree.span(child));
    spans.fold(noun..noun + 1, |all, span| all.start.min(span.start)..all.end.max(span.end))
}

/// Whether a noun has *the*, *this*, *my* or a possessor, and no quantifier or number.
pub(super) fn is_definite(tree: &Tree, noun: usize) -> bool {
    let mut determiners = tree.dependents(noun, Deprel::Determiner).peekable();
    determiners.peek().is_some()
        && determiners.all(|word| match tree[word].tag {
            Tag::Number => false,
            Tag::Noun | Tag::Plural | Tag::Name => is_term(tree, word),
            _ => tree[word].is("the this that these those") || tree[word].is(POSSESSIVES),
        })
}

/// Whether a noun phrase refers, as *Ann*, *she* and *the car* do, and is under no quantifier.
pub(super) fn is_term(tree: &Tree, noun: usize) -> bool {
    let word = &tree[noun];
    let is_bare = !tree.has(noun, Deprel::Determiner);
    let refers = match word.tag {
        _ if matches!(word.relation, Deprel::Modifier | Deprel::Marker) => false,
        Tag::Pronoun => {
            is_bare
                && (is_personal_pronoun(&word.lower) || word.is("this that"))
                && !is_impersonal(tree, noun)
        }
        Tag::Name => is_bare || is_definite(tree, noun),
        // A bare singular names a kind or a stuff.
        Tag::Noun if is_bare => {
            word.relation == Deprel::Subject
                || (word.relation != Deprel::Conjunct && noun_phrase(tree, noun).len() == 1)
        }
        // "Twelve is even" is about the number, and "twelve are here" about some things.
        Tag::Number => {
            let is_singular = |head| finite_form(tree, head) == Some(Form::Third);
            word.relation == Deprel::Subject
                && tree.span(noun).len() == 1
                && !word.is("one half")
                && word.head.is_some_and(is_singular)
        }
        Tag::Noun | Tag::Plural => is_definite(tree, noun),
        _ => false,
    };
    refers
        && !tree.mentions(noun_phrase(tree, noun), NOT_IN_TERMS)
        && (is_bare || Quantifier::of(tree, noun).is_referential())
}

/// The outermost terms of a sentence, in order. Every variable is in one.
pub(super) fn terms(tree: &Tree) -> Vec<Term> {
    let mut terms: Vec<Term> = Vec::new();
    for head in 0..tree.len() {
        let is_description = is_predicate(tree, head) && tree[head].tag != Tag::Name;
        let words = match () {
            () if is_parameter(&tree[head].text) => head..head + 1,
            () if tree[head].tag.is_nominal() && !is_description && is_term(tree, head) => {
                noun_phrase(tree, head)
            }
            () => continue,
        };
        if terms.last().is_none_or(|last| last.words.end <= head) {
            terms.retain(|inner| inner.words.end <= words.start);
            terms.push(Term { head, text: term_text(tree, words.clone()), words });
        }
    }
    debug_assert!(terms.is_sorted_by(|one, next| one.words.end <= next.words.start), "no overlap");
    terms
}

/// The [`term_text`] of the whole noun phrase that `noun` heads.
pub(super) fn phrase_text(tree: &Tree, noun: usize) -> String {
    term_text(tree, noun_phrase(tree, noun))
}

/// Some words as they would stand as a subject inside a sentence.
pub(super) fn term_text(tree: &Tree, words: Range<usize>) -> String {
    let mut text = String::new();
    for at in words.clone() {
        let word = &tree[at];
        let is_common =
            at == 0 && word.tag != Tag::Name && !word.text.chars().skip(1).any(char::is_uppercase);
        text.push_str(if word.space_before && at > words.start { " " } else { "" });
        text.push_str(&if is_common { word.text.to_lowercase() } else { word.text.clone() });
    }
    if words.len() == 1 && tree[words.start].tag == Tag::Pronoun {
        declined(&text, Case::Nominative)
    } else {
        text
    }
}

/// What a term, given as text, demands of its verb.
pub(super) fn agreement(term: &str) -> Agreement {
    let words =
        term.split(' ').take_while(|word| !among(word, "of in on at with from for that who which"));
    match words.last().map(unindexed).unwrap_or_default() {
        "I" => Agreement::Speaker,
        "you" | "we" | "they" => Agreement::Plural,
        noun if term.contains(' ') && noun.starts_with(char::is_lowercase) && is_plural(noun) => {
            Agreement::Plural
        }
        _ => Agreement::Singular,
    }
}

/// Whether a term can stand wherever a variable does, as it is.
pub(super) fn is_invariant(term: &str) -> bool {
    !is_personal_pronoun(unindexed(term)) && agreement(term) == Agreement::Singular
}
