//! What a problem's wording takes for granted, as sentences that a proof can cite.

use indexmap::IndexSet;

use super::personhood::People;
use crate::english::English;
use crate::english::clause::{finite_form, subject};
use crate::english::morphology::{Form, article, finite, is_known_noun};
use crate::english::quantifier::{Quantifier, is_ranked};
use crate::english::semantics::binding::repeats;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::genericity::is_exhaustive;
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::polarity::Context;
use crate::english::semantics::postulates;
use crate::english::semantics::restrictor::restrictor;
use crate::english::semantics::terms::{self, Term, is_definite};
use crate::english::tree::{Deprel, Tag, Tree, unindexed};
use crate::semantics::Interpretation;

/// Adds what the sentences presuppose. `people` are the terms that *he* or *she* stood for.
pub(super) fn add(english: &English, interpretation: &mut Interpretation, people: Vec<String>) {
    let parses: Vec<_> =
        interpretation.problem.sentences().map(|sentence| english.parse(sentence)).collect();
    let (premises, hypothesis) = parses.split_at(parses.len() - 1);
    let [of_premises, of_hypothesis] = [premises, hypothesis].map(|parses| {
        Vec::from_iter(
            parses.iter().map(|parse| parse.normal_form()).filter(|form| form.is_reliable),
        )
    });
    let forms = [&of_premises[..], &of_hypothesis].concat();
    let people = People::of(&of_premises, &forms, people);
    let speaks_of_having = forms.iter().any(|form| form.tree.has_word("has have with"));

    let mut found = IndexSet::<String>::from_iter(std::mem::take(&mut interpretation.presupposed));
    for form in &of_premises {
        found.extend(of_terms(form, people.as_ref()));
        found.extend(existence(&form.tree));
        found.extend(
            form.terms
                .iter()
                .filter(|_| speaks_of_having)
                .filter_map(|term| possession(form, term)),
        );
    }
    found.extend(postulates::laws(&of_premises, of_hypothesis.first().copied()));
    let given = found.len();
    found.extend(of_hypothesis.iter().flat_map(|form| of_terms(form, people.as_ref())));
    interpretation.accommodated = found[given..].iter().cloned().collect();
    interpretation.presupposed = found.into_iter().collect();
}

/// What each term is.
fn of_terms(form: &NormalForm, people: Option<&People>) -> Vec<String> {
    let tree = &form.tree;
    let is_free = |term: &&Term| {
        let binds =
            |antecedent| repeats(tree, term.head, antecedent) && !terms::is_term(tree, antecedent);
        !(0..term.words.start).any(binds) && !tree.mentions(term.words.clone(), "his her its their")
    };
    let facts = |term| {
        [
            description(tree, term).or_else(|| label(tree, term)),
            people.and_then(|people| people.fact(tree, term)),
        ]
    };
    form.terms.iter().filter(is_free).flat_map(facts).flatten().collect()
}

/// Flight 12 is a flight, and Gate B a gate.
fn label(tree: &Tree, term: &Term) -> Option<String> {
    let [noun, mark] = &tree.words[term.words.clone()] else { return None };
    let is_mark = mark.tag == Tag::Number || (mark.tag == Tag::Name && mark.text.len() == 1);
    (is_mark && is_known_noun(&noun.lower))
        .then(|| sentence(&format!("{} is {} {}", term.text, article(&noun.lower), noun.lower)))
}

/// Ann has Ann's car, unless the sentence only supposes that there is one.
fn possession(form: &NormalForm, term: &Term) -> Option<String> {
    let tree = &form.tree;
    let owner = tree.dependent(term.head, Deprel::Determiner).filter(|&owner| {
        tree[term.head].tag == Tag::Noun
            && tree.reads(owner + 1, "'s")
            && terms::is_term(tree, owner)
    })?;
    let owner = terms::term_text(tree, term.words.start..owner + 1);
    let has = finite("have", Form::Present, terms::agreement(&owner)).0;
    let is_present = matches!(finite_form(tree, tree.root()), Some(Form::Present | Form::Third));
    (is_present && form.marking().phrase[term.head] == Context::TOP)
        .then(|| sentence(&format!("{owner} {has} {}", term.text)))
}

/// The old clerk is an old clerk, and the oldest clerk is a clerk.
fn description(tree: &Tree, term: &Term) -> Option<String> {
    let is_plain = tree[term.head].tag == Tag::Noun && is_definite(tree, term.head);
    if is_plain && is_ranked(tree, term.head) {
        let noun = &tree[term.head].lower;
        let is_bare = tree.dependents(term.head, Deprel::Modifier).count() == 1
            && tree[term.words.start].is("the")
            && !tree.mentions(term.words.clone(), "next");
        return is_bare.then(|| sentence(&format!("{} is {} {noun}", term.text, article(noun))));
    }
    let mut draft = Draft::new(tree);
    let noun = unindexed(&tree[term.head].text);
    draft.put(term.head..term.head + 1, noun);
    let text = restrictor(tree, &draft, term.head, &term.text).filter(|_| is_plain)?;
    let possessor = tree
        .dependent(term.head, Deprel::Determiner)
        .filter(|&word| !tree[word].is("the this that"));
    Some(sentence(&match possessor {
        Some(possessor) => {
            let rest = draft.phrase(tree.span(possessor).end..term.words.end);
            format!("{} is {} {rest}", term.text, article(&rest))
        }
        None => text,
    }))
}

/// *All the guests left* and *every guest left* tell of some guests. A rule, such as *all
/// trespassers are fined*, may have no instance.
fn existence(tree: &Tree) -> Option<String> {
    let root = tree.root();
    let noun = subject(tree, root).filter(|&noun| {
        (Quantifier::of(tree, noun) == Quantifier::Every
            || tree[0].is("neither")
            || is_exhaustive(tree, noun))
            && !tree.has(noun, Deprel::Conjunct)
    })?;
    let is_past = finite_form(tree, root) == Some(Form::Past);
    let counted = tree
        .dependent(noun, Deprel::Oblique)
        .filter(|_| tree[noun].tag == Tag::Pronoun && tree.reads(noun + 1, "of"))
        .unwrap_or(noun);
    let is_definite = tree.mentions(0..counted, "the both neither");
    let is_plain = matches!(tree[counted].tag, Tag::Noun | Tag::Plural)
        && tree.span(noun).start == 0
        && !tree.has(root, Deprel::Adverbial);
    restrictor(tree, &Draft::new(tree), counted, "There")
        .filter(|_| is_plain && (is_past || is_definite))
}
