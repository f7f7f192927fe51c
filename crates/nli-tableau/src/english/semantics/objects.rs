//! The quantifier rules for a noun phrase after the verb, once the subject is a term.

use super::determiner::{Determiner, Quantified, determiner};
use super::draft::Draft;
use super::polarity::{Marks, Place, Polarity};
use super::quantification::{
    EXCEPTIONS, abstracted, is_bound_anywhere, is_past, is_relative, quantified_phrases,
};
use super::reference::{is_term, noun_phrase};
use super::restrictor::restrictors;
use crate::english::clause::{finite_verb, is_passive, negator, subject};
use crate::english::lexicon::{
    ADVERSE, ATTITUDES, INTENSIONAL, TIME_NOUNS, TREATMENTS, among, is_person,
};
use crate::english::morphology::{Form, singular_noun};
use crate::english::quantifier::{Operator, Quantifier};
use crate::english::tree::{Relation, Tag, Tree};

/// *The library lends only to members*.
pub(super) fn of_focus(tree: &Tree, variable: &str) -> Option<Quantified> {
    let root = tree.root();
    let only = (root + 1..tree.len()).find(|&word| tree[word].is("only"))?;
    let noun = tree.children(root).find(|&noun| {
        matches!(tree[noun].relation, Relation::Object | Relation::Oblique)
            && (only..=only + 1).contains(&tree.span(noun).start)
            && tree.span(noun).end == tree.len()
    })?;
    let is_class = tree[noun].tag == Tag::Plural
        && tree.dependents(noun, Relation::Determiner).all(|word| word == only)
        && !tree.has(noun, Relation::Conjunct)
        && !TIME_NOUNS.contains(&singular_noun(&tree[noun].lower));
    let is_plain = subject(tree, root).is_some_and(|noun| is_term(tree, noun))
        && negator(tree, root).is_none()
        && tree
            .children(root)
            .all(|word| !matches!(tree[word].relation, Relation::Adverbial | Relation::Conjunct));
    let mut body = Draft::new(tree);
    body.erase(only..only + 1);
    let restrictor = restrictors(tree, &body, noun, variable);
    body.put(noun_phrase(tree, noun), variable);
    (is_class && is_plain).then(|| Quantified {
        rule: "only",
        determiner: Determiner::Only,
        restrictor,
        body: body.sentence(),
        is_past: false,
    })
}

/// The first quantifier in the predicate, if the subject is a term and nothing stands between.
pub(super) fn of_object(tree: &Tree, variable: &str) -> Option<Quantified> {
    let root = tree.root();
    let agent = subject(tree, root)
        .filter(|&noun| is_term(tree, noun) && !tree.has(noun, Relation::Conjunct))?;
    let is_argument = |&noun: &usize| {
        let governor = tree[noun]
            .head
            .filter(|_| matches!(tree[noun].relation, Relation::Object | Relation::Oblique));
        let is_of_predicate = governor == Some(root)
            && (!tree[root].tag.is_nominal() || !tree.has(root, Relation::Marker));
        is_of_predicate || (noun == root && tree.has(root, Relation::Marker))
    };
    let mut phrases = quantified_phrases(tree, agent)
        .filter(is_argument)
        .filter(|&noun| tree[noun].tag != Tag::Noun || tree.has(noun, Relation::Determiner));
    let noun = phrases.next()?;
    let (mut determiner, mut rule, counted) = determiner(tree, noun)?;
    // "The bank charges customers who overdraw" states its practice with each of them.
    let is_practice = rule == "plural"
        && tree[root].tag.form().is_some_and(|form| matches!(form, Form::Present | Form::Third))
        && TREATMENTS.contains(&tree[root].lemma)
        && tree[noun].relation == Relation::Object
        && tree
            .dependents(noun, Relation::Relative)
            .any(|clause| finite_verb(tree, clause).is_some());
    // "Entry is free for members" and "the rule applies to guests" are about each of them too.
    let is_addressed = rule == "plural"
        && !is_past(tree)
        && negator(tree, root).is_none()
        && tree[root].is("applies apply available compulsory free mandatory open optional")
        && noun_phrase(tree, noun).start == root + 2
        && tree[root + 1].is("for to")
        && tree[root].is("applies apply") != tree.has(root, Relation::Auxiliary)
        && is_person(&singular_noun(&tree[noun].lower));
    let is_practice = is_practice || is_addressed;
    // What is faster than horses is faster than each.
    let is_yardstick = rule == "plural" && tree[tree.span(noun).start].is("than") && !is_past(tree);
    if is_practice || is_yardstick {
        (determiner, rule) = (Determiner::Every, "generic");
    }
    let place = Marks::of(tree).phrase[noun];
    let lemma = &*tree[root].lemma;
    let has_operator =
        tree.children(root).chain(tree.dependents(noun, Relation::Marker)).any(|word| {
            matches!(tree[word].relation, Relation::Adverb | Relation::Marker)
                && (Operator::of(tree, word).is_some() || tree[word].is("as like"))
                && !(tree[word].is("than") && among(rule, "every all each some any generic"))
        });
    let is_opaque = (ADVERSE.contains(lemma)
        && !is_practice
        && !(is_passive(tree, root) && determiner == Determiner::Every))
        || has_operator
        || tree.has(root, Relation::Adverbial)
        || TIME_NOUNS.contains(&singular_noun(&tree[counted].lower));
    // What is taller than any is taller than each.
    let is_standard = tree[root].tag == Tag::Adjective && tree[tree.span(noun).start].is("than");
    let is_sound = match determiner {
        Determiner::Every => {
            (is_practice || (place.polarity == Polarity::Up && !place.is_hypothetical))
                && (rule != "any"
                    || place.is_possibility
                    || is_standard
                    || tree.has(noun, Relation::Relative))
        }
        Determiner::Some | Determiner::Several => {
            let is_sought = INTENSIONAL.contains(lemma) && !ATTITUDES.contains(lemma)
                || (tree[noun].relation == Relation::Oblique
                    && tree[tree.span(noun).start].is("for"));
            let is_kind = rule == "plural"
                && (ATTITUDES.contains(lemma) || tree[root].tag.form().is_none() && noun != root);
            let is_outscoped = quantified_phrases(tree, agent).any(|other| {
                !matches!(
                    Quantifier::of(tree, other),
                    Quantifier::Some
                        | Quantifier::Individual
                        | Quantifier::Group
                        | Quantifier::Increasing
                )
            });
            Place { is_quantified: false, ..place } == Place::TOP
                && (!place.is_quantified || ATTITUDES.contains(lemma))
                && !is_sought
                && !is_kind
                && !is_outscoped
        }
        Determiner::NotEvery | Determiner::No | Determiner::Only => false,
    };
    // A list of predicates splits first, unless the object binds into it.
    let is_list = tree.has(root, Relation::Conjunct)
        && !(determiner == Determiner::Some && is_bound_anywhere(tree, noun));
    if !is_sound
        || is_opaque
        || is_list
        || tree.mentions(noun_phrase(tree, noun).start..tree.len(), EXCEPTIONS)
        || is_relative(tree, noun)
    {
        return None;
    }
    let (bound, body) = abstracted(tree, noun, variable)?;
    Some(Quantified {
        rule,
        determiner,
        restrictor: restrictors(tree, &bound, counted, variable),
        body: body.sentence(),
        is_past: is_past(tree),
    })
}
