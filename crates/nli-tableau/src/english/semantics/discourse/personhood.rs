//! Who counts for *everyone* and *someone*: people, and the animals that a story is about.
//!
//! A name alone does not tell, since *Acme* and *Linux* are names too. It is a person's if the
//! lexicon knows it as one, or if the problem speaks of it as one speaks of people.

use rustc_hash::FxHashSet;

use crate::english::clause::{first_conjunct, is_passive, is_predicate, negator, subject};
use crate::english::lexicon::{
    AGENTIVE, NOUNS, PERSONAL, PLACES, TIME_NOUNS, is_animate, is_person, is_personal_name,
};
use crate::english::morphology::{Form, finite};
use crate::english::semantics::draft::sentence;
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::terms::{self, Term, noun_phrase};
use crate::english::tree::{Deprel, Tag, Tree, Word};

const PERSONAL_QUANTIFIERS: &str =
    "someone somebody anyone anybody everyone everybody nobody one those people person persons";
const HONORIFICS: &str = "dr dr. mr mr. mrs mrs. ms ms. miss prof prof. professor sir";

/// What a problem shows its names to be.
pub(super) struct People {
    people: FxHashSet<String>,
    /// Those that act as people do, and may be firms.
    agents: FxHashSet<String>,
    things: FxHashSet<String>,
}

impl People {
    /// `None` if no sentence quantifies over people. `known` are people whatever `all` say of them.
    pub(super) fn of(
        premises: &[&NormalForm],
        all: &[&NormalForm],
        known: Vec<String>,
    ) -> Option<Self> {
        all.iter().any(|form| quantifies_over_people(&form.tree)).then(|| {
            let subjects = |test: fn(&Tree, usize) -> bool| {
                premises.iter().flat_map(move |form| {
                    let terms = form.terms.iter().filter(move |term| {
                        predicates(&form.tree, term.head)
                            .any(|predicate| test(&form.tree, predicate))
                    });
                    terms.map(|term| term.text.clone())
                })
            };
            Self {
                people: subjects(is_personal).chain(known).collect(),
                agents: subjects(|tree, verb| {
                    AGENTIVE.contains(&tree[verb].lemma) && !is_passive(tree, verb)
                })
                .collect(),
                things: premises.iter().filter_map(|form| classed_as_thing(&form.tree)).collect(),
            }
        })
    }

    /// That the term is a person, or at least someone, if it is.
    pub(super) fn fact(&self, tree: &Tree, term: &Term) -> Option<String> {
        let word = &tree[term.head];
        let kind = match word.tag {
            Tag::Pronoun if word.is("i me you he him she her") => "a person",
            Tag::Name if self.is_personal_name(tree, term) => "a person",
            Tag::Name if self.agents.contains(&term.text) => "someone",
            Tag::Noun if is_person(&word.lower) => "a person",
            Tag::Noun if is_animate(&word.lower) => "someone",
            _ => return None,
        };
        let be = finite("be", Form::Present, terms::agreement(&term.text)).0;
        Some(sentence(&format!("{} {be} {kind}", term.text)))
    }

    fn is_personal_name(&self, tree: &Tree, term: &Term) -> bool {
        let (first, last) = (&tree[term.words.start], &tree[term.head]);
        let is_listed = |word: &Word| is_personal_name(&word.lower);
        // Victoria Station is no woman.
        let is_known = first.is(HONORIFICS)
            || is_listed(last)
            || (is_listed(first) && !NOUNS.contains(&last.lower));
        (is_known || self.people.contains(&term.text))
            && !self.things.contains(&term.text)
            && !tree.has(term.head, Deprel::Determiner)
            && !PLACES.contains(&last.lower)
            && !TIME_NOUNS.contains(&last.lower)
    }
}

fn quantifies_over_people(tree: &Tree) -> bool {
    (0..tree.len()).any(|word| {
        let is_restricted = !is_predicate(tree, word) || noun_phrase(tree, word).len() > 2;
        tree[word].is(PERSONAL_QUANTIFIERS) && tree[word].tag != Tag::Number && is_restricted
    })
}

/// All that is said of a noun as a subject, even if only as one case of several.
fn predicates(tree: &Tree, noun: usize) -> impl Iterator<Item = usize> {
    let head = tree[noun].head.filter(|_| tree[noun].relation == Deprel::Subject);
    let later = head.into_iter().flat_map(|head| tree.dependents(head, Deprel::Conjunct));
    later.filter(|&later| !tree.has(later, Deprel::Subject)).chain(head)
}

/// Whether a predicate is said of people alone.
fn is_personal(tree: &Tree, predicate: usize) -> bool {
    match tree[predicate].tag {
        Tag::Noun | Tag::Pronoun => {
            is_person(&tree[predicate].lower)
                && is_predicate(tree, predicate)
                && negator(tree, first_conjunct(tree, predicate)).is_none()
        }
        Tag::Verb(_) if tree[predicate].is("born") => true,
        // Machines work too, but not for anyone.
        Tag::Verb(_) if tree[predicate].lemma == "work" => {
            tree.mentions(predicate..predicate + 2, "as at for from")
        }
        _ => PERSONAL.contains(&tree[predicate].lemma) && !is_passive(tree, predicate),
    }
}

/// The name that a sentence such as *Rex is a dog* shows to be no person's.
pub(super) fn classed_as_thing(tree: &Tree) -> Option<String> {
    let root = tree.root();
    let name = subject(tree, root).filter(|&name| terms::is_term(tree, name))?;
    let noun = &*tree[root].lower;
    let is_thing = tree[root].tag == Tag::Noun
        && is_predicate(tree, root)
        && !is_person(noun)
        && (NOUNS.contains(noun) || is_animate(noun));
    (is_thing && !tree.mentions(0..root, "not no neither either"))
        .then(|| terms::phrase_text(tree, name))
}
