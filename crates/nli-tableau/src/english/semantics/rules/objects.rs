//! The quantifier rules for a noun phrase after the verb, once the subject is a term.

use super::determiner::{Determiner, Quantified, determiner};
use super::quantification::{
    EXCEPTIONS, abstracted, is_bound_anywhere, is_contrastive, quantified_phrases,
};
use crate::english::clause::{finite_verb, is_passive, is_past, negator, subject};
use crate::english::lexicon::{
    ADVERSATIVE, ATTITUDES, CREATIONS, INTENSIONAL, REPRESENTING, SANCTIONS, TIME_NOUNS, among,
};
use crate::english::morphology::Form;
use crate::english::quantifier::{Operator, Quantifier};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::polarity::{Context, Marking, Polarity};
use crate::english::semantics::restrictor::restrictors;
use crate::english::semantics::terms::{is_term, noun_phrase};
use crate::english::tree::{Deprel, Tag, Tree};

/// *The library lends only to members*.
pub(super) fn of_focus(tree: &Tree, variable: &str) -> Option<Quantified> {
    let root = tree.root();
    let only = (root + 1..tree.len()).find(|&word| tree[word].is("only"))?;
    let noun = tree.children(root).find(|&noun| {
        matches!(tree[noun].relation, Deprel::Object | Deprel::Oblique)
            && (only..=only + 1).contains(&tree.span(noun).start)
            && tree.span(noun).end == tree.len()
    })?;
    let is_class = tree[noun].tag == Tag::Plural
        && tree.dependents(noun, Deprel::Determiner).all(|word| word == only)
        && !tree.has(noun, Deprel::Conjunct)
        && !TIME_NOUNS.contains(&tree[noun].singular());
    let is_plain = subject(tree, root).is_some_and(|noun| is_term(tree, noun))
        && negator(tree, root).is_none()
        && tree
            .children(root)
            .all(|word| !matches!(tree[word].relation, Deprel::Adverbial | Deprel::Conjunct));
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
        .filter(|&noun| is_term(tree, noun) && !tree.has(noun, Deprel::Conjunct))?;
    let is_argument = |&noun: &usize| {
        let governor = tree[noun]
            .head
            .filter(|_| matches!(tree[noun].relation, Deprel::Object | Deprel::Oblique));
        let is_of_predicate = governor == Some(root)
            && (!tree[root].tag.is_nominal() || !tree.has(root, Deprel::Marker));
        is_of_predicate || (noun == root && tree.has(root, Deprel::Marker))
    };
    let mut phrases = quantified_phrases(tree, agent)
        .filter(is_argument)
        .filter(|&noun| tree[noun].tag != Tag::Noun || tree.has(noun, Deprel::Determiner));
    let noun = phrases.next()?;
    let (mut determiner, mut rule, counted) = determiner(tree, noun)?;
    // "The bank charges customers who overdraw" states its practice with each of them.
    let is_practice = rule == "plural"
        && tree[root].tag.form().is_some_and(|form| matches!(form, Form::Present | Form::Third))
        && SANCTIONS.contains(&tree[root].lemma)
        && tree[noun].relation == Deprel::Object
        && tree
            .dependents(noun, Deprel::Relative)
            .any(|clause| finite_verb(tree, clause).is_some());
    // "Entry is free for members" and "the rule applies to guests" are about each of them too.
    let is_addressed = rule == "plural"
        && !is_past(tree)
        && negator(tree, root).is_none()
        && tree[root].is("applies apply available compulsory free mandatory open optional")
        && noun_phrase(tree, noun).start == root + 2
        && tree[root + 1].is("for to")
        && tree[root].is("applies apply") != tree.has(root, Deprel::Auxiliary)
        && tree[noun].denotes_person();
    let is_practice = is_practice || is_addressed;
    // What is faster than horses is faster than each.
    let is_compared_with = rule == "plural" && tree.first_word(noun).is("than") && !is_past(tree);
    if is_practice || is_compared_with {
        (determiner, rule) = (Determiner::Every, "generic");
    }
    let place = Marking::of(tree).phrase[noun];
    let lemma = &*tree[root].lemma;
    let has_operator =
        tree.children(root).chain(tree.dependents(noun, Deprel::Marker)).any(|word| {
            matches!(tree[word].relation, Deprel::Adverb | Deprel::Marker)
                && (Operator::of(tree, word).is_some() || tree[word].is("as like"))
                && !(tree[word].is("than") && among(rule, "every all each some any generic"))
        });
    let is_opaque = (ADVERSATIVE.contains(lemma)
        && !is_practice
        && !(is_passive(tree, root) && determiner == Determiner::Every))
        || has_operator
        || tree.has(root, Deprel::Adverbial)
        || TIME_NOUNS.contains(&tree[counted].singular());
    // What is taller than any is taller than each.
    let is_standard = tree[root].tag == Tag::Adjective && tree.first_word(noun).is("than");
    let is_sound = match determiner {
        Determiner::Every => {
            (is_practice || (place.polarity == Polarity::Up && !place.is_hypothetical))
                && (rule != "any"
                    || place.is_possibility
                    || is_standard
                    || tree.has(noun, Deprel::Relative))
        }
        Determiner::Some | Determiner::Several => {
            let is_sought = INTENSIONAL.contains(lemma) && !ATTITUDES.contains(lemma)
                || (tree[noun].relation == Deprel::Oblique && tree.first_word(noun).is("for"));
            // What is being built is not there yet.
            let is_unreal = REPRESENTING.contains(lemma)
                && (tree[noun].relation == Deprel::Object
                    || tree.first_word(noun).is("about in of"))
                || (CREATIONS.contains(lemma) && tree[root].tag == Tag::Verb(Form::Gerund));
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
            Context { is_quantified: false, ..place } == Context::TOP
                && (!place.is_quantified || ATTITUDES.contains(lemma))
                && !is_sought
                && !is_unreal
                && !is_kind
                && !is_outscoped
        }
        Determiner::NotEvery | Determiner::No | Determiner::Only => false,
    };
    // A list of predicates splits first, unless the object binds into it.
    let is_list = tree.has(root, Deprel::Conjunct)
        && !(determiner == Determiner::Some && is_bound_anywhere(tree, noun));
    if !is_sound
        || is_opaque
        || is_list
        || tree.mentions(noun_phrase(tree, noun).start..tree.len(), EXCEPTIONS)
        || is_contrastive(tree, noun)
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
