//! Terms: the noun phrases that stand for one individual, or for one group.

use std::ops::Range;

use crate::english::anaphora::is_impersonal;
use crate::english::clause::{finite_verb, preposition};
use crate::english::lexicon::among;
use crate::english::morphology::{Agreement, Form, is_plural};
use crate::english::quantifier::Quantifier;
use crate::english::tree::{Relation, Tag, Tree, unindexed};
use crate::parameter::is_parameter;

/// Nominative, accusative and possessive.
const PRONOUNS: [[&str; 3]; 7] = [
    ["I", "me", "my"],
    ["you", "you", "your"],
    ["he", "him", "his"],
    ["she", "her", "her"],
    ["it", "it", "its"],
    ["we", "us", "our"],
    ["they", "them", "their"],
];

pub(super) const REFLEXIVES: &str =
    "myself yourself himself herself itself ourselves yourselves themselves themself";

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
        Relation::Determiner | Relation::Modifier => true,
        Relation::Oblique
        | Relation::Relative
        | Relation::Complement
        | Relation::Apposition
        | Relation::Other => {
            let first = &tree[tree.span(child).start];
            // "A dog, which is small," says no more than "a dog that is small".
            let is_indefinite = tree[child].relation == Relation::Relative
                && tree.reads(tree.span(child).start, ", which")
                    | tree.reads(tree.span(child).start, ", who")
                && tree.dependents(noun, Relation::Determiner).any(|word| tree[word].is("a an"));
            is_indefinite
                || child > noun && !first.is(", ; : 's ' - – —") && !first.text.starts_with('(')
        }
        Relation::Adverb => child > noun && tree[child].is("else"),
        _ => false,
    };
    let spans = tree.children(noun).filter(is_own).map(|child| tree.span(child));
    spans.fold(noun..noun + 1, |all, span| all.start.min(span.start)..all.end.max(span.end))
}

/// Whether a noun is what its clause says of its subject, as in *Ann is a doctor*.
pub(super) fn is_predicate(tree: &Tree, noun: usize) -> bool {
    let first = first_conjunct(tree, noun);
    let is_copular =
        |noun| tree.has(noun, Relation::Auxiliary) && preposition(tree, noun).is_none();
    is_copular(noun) || (is_copular(first) && preposition(tree, noun).is_none())
}

pub(super) fn first_conjunct(tree: &Tree, word: usize) -> usize {
    tree.ancestors(word).find(|&above| tree[above].relation != Relation::Conjunct).unwrap_or(word)
}

/// Whether a noun has *the*, *this*, *my* or a possessor, and no quantifier or number.
pub(super) fn is_definite(tree: &Tree, noun: usize) -> bool {
    let mut determiners = tree.dependents(noun, Relation::Determiner).peekable();
    determiners.peek().is_some()
        && determiners.all(|word| match tree[word].tag {
            Tag::Number => false,
            Tag::Noun | Tag::Plural | Tag::Name => is_term(tree, word),
            _ => tree[word].is("the this that these those my your his her its our their"),
        })
}

pub(super) fn is_term(tree: &Tree, noun: usize) -> bool {
    let word = &tree[noun];
    let is_bare = !tree.has(noun, Relation::Determiner);
    let refers = match word.tag {
        _ if matches!(word.relation, Relation::Modifier | Relation::Marker) => false,
        Tag::Pronoun => {
            is_bare
                && (pronoun(&word.lower).is_some() || word.is("this that"))
                && !is_impersonal(tree, noun)
        }
        Tag::Name => is_bare || is_definite(tree, noun),
        // A bare singular names a kind or a stuff.
        Tag::Noun if is_bare => {
            word.relation == Relation::Subject
                || (word.relation != Relation::Conjunct && noun_phrase(tree, noun).len() == 1)
        }
        // "Twelve is even" is about the number, and "twelve are here" about some things.
        Tag::Number => {
            let is_singular = |head| {
                finite_verb(tree, head)
                    .is_some_and(|verb| tree[verb].tag.form() == Some(Form::Third))
            };
            word.relation == Relation::Subject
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
    terms
}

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
        inflected(&text, 0).unwrap_or(text)
    } else {
        text
    }
}

/// The forms of the personal pronoun that `word` is a form of.
pub(super) fn pronoun(word: &str) -> Option<[&'static str; 3]> {
    PRONOUNS.into_iter().find(|forms| forms.iter().any(|form| form.eq_ignore_ascii_case(word)))
}

/// A pronoun in another case, with its index.
fn inflected(term: &str, case: usize) -> Option<String> {
    let word = unindexed(term);
    Some(format!("{}{}", pronoun(word)?[case], &term[word.len()..]))
}

pub(super) fn accusative(term: &str) -> String {
    inflected(term, 1).unwrap_or_else(|| term.to_owned())
}

pub(super) fn possessive(term: &str) -> String {
    inflected(term, 2).unwrap_or_else(|| format!("{term}'s"))
}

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
    pronoun(unindexed(term)).is_none() && agreement(term) == Agreement::Singular
}
