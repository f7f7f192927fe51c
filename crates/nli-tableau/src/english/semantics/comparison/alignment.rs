//! Finds edits that turn one sentence into another and each preserve truth.
//!
//! This is MacCartney and Manning's natural logic, cut down to forward entailment. The premise
//! first loses phrases whose loss weakens it. Words then give way to others as their polarity
//! allows, and last come phrases without which the hypothesis would be stronger. A dynamic program
//! over the two rows of tokens finds the edits that need the fewest questions about words.

use crate::english::anaphora::is_noun_phrase;
use crate::english::clause::is_predicate;
use crate::english::coordination::{acts_singly, is_collective_predicate};
use crate::english::lexicon::{SIZES, SUBSECTIVE, TIME_NOUNS, among, is_person};
use crate::english::quantifier::Quantifier;
use crate::english::semantics::genericity::{Genericity, genericity};
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::polarity::{Context, Polarity};
use crate::english::semantics::quantity::{Bound, counted};
use crate::english::semantics::terms::{is_term, noun_phrase};
use crate::english::semantics::tokens::{Kind, Token};
use crate::english::tree::{Deprel, Tag, Tree};
use crate::parameter::is_parameter;

/// More changed words than this make a paraphrase, and each answer is a chance to be wrong.
const MAX_SUBSTITUTIONS: usize = 2;

/// A word that must imply another, by their tokens in the premise and in the hypothesis.
#[derive(Clone, Copy)]
pub(super) struct Substitution {
    pub(super) tokens: [usize; 2],
    /// `Down` if it is the hypothesis's word that must imply the premise's.
    pub(super) polarity: Polarity,
}

#[derive(Clone, Default)]
pub(super) struct Alignment {
    pub(super) substitutions: Vec<Substitution>,
    /// How many phrases were dropped or added.
    pub(super) omissions: usize,
}

impl Alignment {
    fn cost(&self) -> (usize, usize) {
        (self.substitutions.len(), self.omissions)
    }
}

/// The cheapest edits that lead from `premise` to `hypothesis`, if any do.
pub(super) fn align(premise: &NormalForm, hypothesis: &NormalForm) -> Option<Alignment> {
    (premise.is_reliable && hypothesis.is_reliable).then_some(())?;
    // A word that both sentences have was moved, not replaced.
    let is_moved = |from: &Token, to: &Token| {
        premise.tokens.iter().any(|token| token.key == to.key)
            && hypothesis.tokens.iter().any(|token| token.key == from.key)
    };
    // Whoever paid $20 for a hat need not have paid less than $30 in all.
    let is_capped = hypothesis.tokens.iter().any(|token| {
        let noun = &hypothesis.tree[counted(&hypothesis.tree, token.anchor)];
        matches!(token.kind, Kind::Quantity(amount) if amount.has_upper_bound() && !amount.is_moment())
            && noun.relation != Deprel::Subject
            && noun.head == Some(hypothesis.tree.root())
            && polarity(hypothesis, token) == Polarity::Up
    });
    let (rows, columns) = (premise.tokens.len() + 1, hypothesis.tokens.len() + 1);
    let mut best: Vec<Option<Alignment>> = vec![None; rows * columns];
    best[0] = Some(Alignment::default());
    for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
        let Some(here) = best[i * columns + j].clone() else { continue };
        let cell = i * columns + j;
        let mut reach = |i: usize, j: usize, alignment: Alignment| {
            debug_assert!(i * columns + j > cell, "each edit leads to a cell that is yet to come");
            let known = &mut best[i * columns + j];
            if known.as_ref().is_none_or(|known| alignment.cost() < known.cost()) {
                *known = Some(alignment);
            }
        };
        let longer = Alignment { omissions: here.omissions + 1, ..here.clone() };
        // A predicate noun has an article only if it has a modifier.
        let is_article = |form: &NormalForm, at: usize| {
            form.tokens.get(at).is_some_and(|token| {
                token.key == "a"
                    && is_predicate(&form.tree, token.anchor)
                    && form.tree.has(token.anchor, Deprel::Modifier)
            })
        };
        if is_article(premise, i) || is_pluperfect(premise, i) {
            reach(i + 1, j, here.clone());
        }
        if is_article(hypothesis, j) {
            reach(i, j + 1, here.clone());
        }
        for omission in premise.omissions().iter().filter(|it| {
            it.tokens.start == i && it.polarity == Polarity::Up && !(it.is_adjunct && is_capped)
        }) {
            reach(omission.tokens.end, j, longer.clone());
        }
        for omission in hypothesis
            .omissions()
            .iter()
            .filter(|it| it.tokens.start == j && it.polarity == Polarity::Down)
        {
            reach(i, omission.tokens.end, longer.clone());
        }
        let (Some(from), Some(to)) = (premise.tokens.get(i), hypothesis.tokens.get(j)) else {
            continue;
        };
        if let Some(end) = covered(premise, i, (hypothesis, to), Polarity::Up) {
            reach(end, j + 1, longer.clone());
        }
        if let Some(end) = covered(hypothesis, j, (premise, from), Polarity::Down) {
            reach(i + 1, end, longer);
        }
        let polarity =
            [(premise, from), (hypothesis, to)].map(|(form, token)| polarity(form, token));
        let polarity = if polarity[0] == polarity[1] { polarity[0] } else { Polarity::Flat };
        let is_implied = match polarity {
            _ if from.key == to.key => is_meant_alike(from, to),
            Polarity::Up => implies(premise, from, hypothesis, to),
            Polarity::Down => implies(hypothesis, to, premise, from),
            Polarity::Flat => false,
        };
        if is_implied {
            reach(i + 1, j + 1, here.clone());
        } else if polarity != Polarity::Flat
            && is_substitutable(from, to)
            && !is_moved(from, to)
            && !is_comparison_class(&premise.tree, from.anchor)
            && here.substitutions.len() < MAX_SUBSTITUTIONS
        {
            let mut next = here.clone();
            next.substitutions.push(Substitution { tokens: [i, j], polarity });
            reach(i + 1, j + 1, next);
        }
    }
    best.pop()?
}

/// Where the noun phrase that starts at a token of `form` ends, if `pronoun` is a *something* or a
/// *someone* that covers it, and the place of both has this polarity.
fn covered(
    form: &NormalForm,
    at: usize,
    (other, pronoun): (&NormalForm, &Token),
    polarity: Polarity,
) -> Option<usize> {
    let (tree, start) = (&form.tree, form.tokens.get(at)?.words.start);
    among(&pronoun.key, "something someone").then_some(())?;
    let noun = tree
        .ancestors(start)
        .filter(|&noun| is_noun_phrase(tree, noun) && noun_phrase(tree, noun).start == start)
        .last()?;
    let words = noun_phrase(tree, noun);
    let is_covered = match Quantifier::of(tree, noun) {
        Quantifier::Some | Quantifier::Increasing => {
            genericity(tree, noun) == Genericity::Particular
        }
        Quantifier::Individual | Quantifier::Group => is_term(tree, noun),
        _ => false,
    };
    let fits = pronoun.key == "something" || tree[noun].denotes_person();
    let places = [form.marking().phrase[noun], other.marking().phrase[pronoun.anchor]];
    (is_covered
        && fits
        && !tree.has(noun, Deprel::Conjunct)
        && places.iter().all(|place| place.polarity == polarity))
    .then(|| {
        at + form.tokens[at..].iter().take_while(|token| words.contains(&token.words.start)).count()
    })
}

/// Whether a token is the *had* of a past perfect, which says all that the past does.
fn is_pluperfect(form: &NormalForm, at: usize) -> bool {
    form.tokens.get(at).is_some_and(|token| {
        let word = &form.tree[token.anchor];
        token.key == "have"
            && word.is("had")
            && word.head == Some(form.tree.root())
            && word.relation == Deprel::Auxiliary
            && form.marking().word[form.tree.root()] == Context::TOP
            && !form.tree.has(form.tree.root(), Deprel::Adverbial)
            && !form.tree.has_word("by")
    })
}

fn polarity(form: &NormalForm, token: &Token) -> Polarity {
    let (tree, marking) = (&form.tree, form.marking());
    match token.kind {
        Kind::Quantity(quantity) => {
            // To be open before five is to be open until then.
            let is_throughout = quantity.is_moment()
                && quantity.bound != Bound::Bare
                && tree[token.anchor].head.is_some_and(|head| tree[head].tag == Tag::Adjective);
            let place = marking.determiner[counted(tree, token.anchor)];
            // Leave to borrow up to five is no leave to borrow up to ten.
            if place.is_possibility || is_throughout { Polarity::Flat } else { place.polarity }
        }
        Kind::Determiner(_) => marking.determiner[token.anchor].polarity,
        Kind::Tense if tree[token.anchor].relation == Deprel::Auxiliary => {
            marking.phrase[token.anchor].polarity
        }
        _ => marking.word[token.anchor].polarity,
    }
}

/// Whether two tokens with one key are meant alike. *Dogs bark* is about all, *dogs barked* about some.
fn is_meant_alike(from: &Token, to: &Token) -> bool {
    (from.kind, to.kind)
        != (Kind::Determiner(Quantifier::Some), Kind::Determiner(Quantifier::Neither))
}

/// Whether grammar alone says that `narrow` implies `wide`.
fn implies(form: &NormalForm, narrow: &Token, other: &NormalForm, wide: &Token) -> bool {
    use Quantifier::{Decreasing, Every, Group, Increasing, Individual, No};
    let is_singular = |form: &NormalForm, token: &Token| form.tree[token.anchor].tag == Tag::Noun;
    // What the soldiers did together, no one soldier did.
    let is_joint = || {
        let noun =
            if narrow.is_plain() { narrow.anchor } else { counted(&form.tree, narrow.anchor) };
        let (tree, word) = (&form.tree, &form.tree[noun]);
        word.tag == Tag::Plural
            && word.relation == Deprel::Subject
            && word.head.is_some_and(|verb| {
                is_collective_predicate(tree, verb)
                    || (tree[verb].tag == Tag::Adjective && !acts_singly(tree, verb))
            })
    };
    match (narrow.kind, wide.kind) {
        (
            Kind::Determiner(Quantifier::Some | Increasing | Group) | Kind::Quantity(_),
            Kind::Determiner(Quantifier::Some),
        ) if is_singular(other, wide) && is_joint() => false,
        (Kind::Quantity(narrow), Kind::Quantity(wide)) => narrow.implies(wide),
        (Kind::Quantity(quantity), Kind::Determiner(Quantifier::Some)) => {
            quantity.is_count && quantity.is_positive() && wide.lemma() != "another"
        }
        (Kind::Determiner(No), Kind::Quantity(quantity)) => {
            quantity.is_count && quantity.has_upper_bound() && !quantity.is_positive()
        }
        (Kind::Determiner(Quantifier::Some), Kind::Quantity(quantity)) => {
            quantity.is_count
                && quantity.value == 1.0
                && matches!(quantity.bound, Bound::Bare | Bound::AtLeast)
                && is_singular(form, narrow)
        }
        (
            Kind::Determiner(Quantifier::Some | Increasing | Individual | Group),
            Kind::Determiner(Quantifier::Some),
        ) => {
            // Free choice "any" is wider than it looks.
            wide.lemma() != "another"
                && !(wide.lemma() == "any"
                    && other.marking().phrase[wide.anchor].polarity == Polarity::Up)
        }
        (Kind::Determiner(Every), Kind::Determiner(Every)) => wide.lemma() != "both",
        (Kind::Determiner(Every), Kind::Determiner(Increasing)) => wide.lemma() == "most",
        (Kind::Determiner(Increasing), Kind::Determiner(Increasing)) => {
            narrow.lemma() == "many" && among(wide.lemma(), "several")
        }
        (Kind::Determiner(No), Kind::Determiner(Decreasing)) => wide.lemma() == "few",
        (Kind::Noun, Kind::Name) => {
            wide.key == "someone"
                && is_person(&narrow.key)
                && is_predicate(&form.tree, narrow.anchor)
        }
        (Kind::Name, Kind::Noun) => {
            narrow.key == "someone"
                && wide.key == "person"
                && is_predicate(&form.tree, narrow.anchor)
                && is_parameter(&form.tree[0].text)
        }
        (Kind::Verb, Kind::Verb) => {
            let next = |word| form.tree.reads(narrow.anchor + 1, word);
            ((&*narrow.key, &*wide.key) == ("know", "believe") && next("that"))
                || (among(&narrow.key, "cycle drive fly ride sail")
                    && among(&wide.key, "go travel")
                    && next("to"))
        }
        (Kind::Noun, Kind::Noun) => wide.key == "person" && is_person(&narrow.key),
        (Kind::Function, Kind::Function) => matches!(
            (&*narrow.key, &*wide.key),
            ("into" | "inside" | "within", "in")
                | ("onto" | "upon", "on")
                | ("always", "usually" | "often" | "sometimes")
                | ("usually" | "often", "sometimes")
        ),
        (Kind::Tense, Kind::Tense) => {
            let verb = form
                .tree
                .ancestors(narrow.anchor)
                .find(|&word| form.tree[word].relation != Deprel::Auxiliary);
            // What has been idle for a week is idle still.
            let is_ongoing = form.tree[narrow.anchor].is("has have")
                && verb.is_some_and(|verb| {
                    let tree = &form.tree;
                    let is_state =
                        tree[verb].tag == Tag::Adjective || among(&tree[verb].lemma, "live own");
                    is_state
                        && tree.dependents(verb, Deprel::Oblique).any(|span| {
                            tree.first_word(span).is("for")
                                && TIME_NOUNS.contains(&tree[span].singular())
                        })
                });
            matches!(
                (&*narrow.key, &*wide.key),
                ("must", "may" | "should") | ("may" | "able", "can") | ("can", "able")
            ) || (is_ongoing && narrow.key == "+past" && wide.key == "+present")
        }
        _ => false,
    }
}

/// Whether a noun sets the standard for its adjective: a small elephant is no small animal.
pub(super) fn is_comparison_class(tree: &Tree, noun: usize) -> bool {
    let is_relative =
        |word: usize| SIZES.contains(&tree[word].lower) || SUBSECTIVE.contains(&tree[word].lower);
    is_predicate(tree, noun) && tree.dependents(noun, Deprel::Modifier).any(is_relative)
}

fn is_substitutable(from: &Token, to: &Token) -> bool {
    let inflection = |token: &Token| token.key[token.lemma().len()..].to_owned();
    let is_predicate = |token: &Token| token.kind == Kind::Adjective || token.key.ends_with("+en");
    let is_alike =
        from.kind == to.kind && inflection(from) == inflection(to) && from.kind != Kind::Name;
    from.is_content()
        && from.lemma() != to.lemma()
        && (is_alike || (is_predicate(from) && is_predicate(to)))
}
