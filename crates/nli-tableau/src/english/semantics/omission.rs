//! The phrases that a sentence can do without, and whether it then says less or more.

use std::ops::Range;

use super::normal_form::NormalForm;
use super::polarity::Polarity;
use super::reference::{is_definite, is_predicate};
use super::restrictor::{Class, class};
use crate::english::clause::finite_verb;
use crate::english::coordination::separable_conjuncts;
use crate::english::lexicon::{
    DEMONYMS, HEDGES, IMPLICIT_OBJECT, OBJECT_CONTROL, PARTICLES, PRIVATIVE, SUBSECTIVE,
    UNREAL_SETTINGS,
};
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::tree::{Conjunction, Relation, Tag, Tree};

pub(super) struct Omission {
    pub(super) tokens: Range<usize>,
    /// `Up` if the sentence entails what is left, and `Down` if what is left entails it.
    pub(super) polarity: Polarity,
}

pub(super) fn omissions(form: &NormalForm) -> Vec<Omission> {
    let (tree, marks) = (&form.tree, form.marks());
    let mut found: Vec<(Range<usize>, Polarity)> = Vec::new();
    for word in 0..tree.len() {
        if let Some(head) = tree[word].head.filter(|&head| is_optional(tree, word, head)) {
            let place = marks.word[head];
            // "May work from home with approval" grants nothing without the approval.
            let is_proviso =
                place.is_norm && place.polarity == Polarity::Up && !tree[head].tag.is_nominal();
            let is_aside = tree[word].relation != Relation::Modifier
                && tree[head].tag.is_nominal()
                && tree[tree.span(word).start].is(",");
            found.extend(
                (!is_proviso).then(|| {
                    (tree.span(word), if is_aside { Polarity::Up } else { place.polarity })
                }),
            );
        }
        for (conjunction, words) in separable_conjuncts(tree, word) {
            let later = tree.dependents(word, Relation::Conjunct).next_back().unwrap_or(word);
            let connective =
                if conjunction == Conjunction::Or { Polarity::Down } else { Polarity::Up };
            found.push((words, marks.phrase[later].polarity.times(connective)));
        }
    }
    let tokens = |(words, polarity): (Range<usize>, Polarity)| {
        let is_inside = |token: &super::normal_form::Token| words.contains(&token.words.start);
        let tokens =
            form.tokens.iter().position(is_inside)?..form.tokens.iter().rposition(is_inside)? + 1;
        let is_whole = form.tokens[tokens.clone()]
            .iter()
            .all(|token| is_inside(token) && token.words.end <= words.end);
        // A bare noun's determiner stands before its first modifier, and stays with the noun.
        let first = &form.tokens[tokens.start];
        let start = tokens.start
            + usize::from(
                first.words.is_empty()
                    && tree[words.start].head.is_some()
                    && !words.contains(&first.anchor),
            );
        (is_whole && polarity != Polarity::Flat && start < tokens.end)
            .then_some(Omission { tokens: start..tokens.end, polarity })
    };
    found.into_iter().filter_map(tokens).collect()
}

/// Whether `word` heads a phrase that only narrows what `head` says.
fn is_optional(tree: &Tree, word: usize, head: usize) -> bool {
    let words = tree.span(word);
    let opener =
        words.clone().find(|&word| !tree[word].is(",")).map_or(&tree[word], |first| &tree[first]);
    let is_noun = tree[head].tag.is_nominal();
    let is_increasing = || {
        !tree[word].tag.is_nominal()
            || !matches!(
                Quantifier::of(tree, word),
                Quantifier::No | Quantifier::Decreasing | Quantifier::Neither
            )
    };
    match tree[word].relation {
        Relation::Modifier => {
            // The assistant manager is not the manager, nor is New York York.
            let is_title = tree[word].tag != Tag::Adjective
                && is_definite(tree, head)
                && tree[head].relation == Relation::Subject;
            let is_name = tree[head].tag == Tag::Name
                && !DEMONYMS.contains(&tree[head].lower)
                && (tree[word].is_capitalised() || tree[word].tag != Tag::Adjective);
            class(tree, word) != Class::Privative
                && !is_title
                && !is_name
                && !is_ranked(tree, head)
                && !tree[word].is("other same")
        }
        Relation::Relative => tree[head].tag != Tag::Pronoun || !tree[head].is("those all"),
        Relation::Apposition => true,
        Relation::Oblique
            if is_noun && (is_predicate(tree, head) || !tree.has(head, Relation::Auxiliary)) =>
        {
            let is_partitive =
                matches!(tree[head].tag, Tag::Pronoun | Tag::Number) && opener.is("of");
            let is_identity = is_predicate(tree, head) && is_definite(tree, head);
            !is_partitive && !is_identity && !opener.is("except than but") && is_increasing()
        }
        Relation::Oblique => {
            let is_hedge = opener.is("according except than unlike instead")
                || words.clone().any(|word| UNREAL_SETTINGS.contains(&tree[word].lower));
            // Whoever is good at chess need not be good.
            (tree[head].tag != Tag::Adjective
                || opener.is("at in on") && !is_relative_adjective(tree, head))
                && !is_hedge
                && is_increasing()
        }
        Relation::Adverb => {
            let is_particle =
                PARTICLES.contains(&tree[word].lower) && !tree[word].is("outside inside");
            let is_operator = Operator::of(tree, word).is_some_and(|operator| {
                !matches!(operator, Operator::Universal | Operator::Increasing)
            });
            let is_hedge = HEDGES.contains(&tree[word].lower)
                || PRIVATIVE.contains(&tree[word].lower)
                || tree[word].is("too more less most least as so enough how");
            !is_particle && !is_operator && !is_hedge && !tree.mentions(words, "not never no")
        }
        Relation::Object => {
            IMPLICIT_OBJECT.contains(&tree[head].lemma)
                && is_increasing()
                && tree[word].tag != Tag::Pronoun
        }
        Relation::Adverbial => {
            opener.is("because after although though while whereas since")
                || (finite_verb(tree, word).is_none() && words.start == word)
        }
        Relation::Complement => {
            opener.is("to")
                && (tree.has(head, Relation::Object) || tree.has(head, Relation::Oblique))
                && is_purpose(tree, head)
        }
        Relation::Other => tree[word].text.starts_with('('),
        _ => false,
    }
}

fn is_relative_adjective(tree: &Tree, adjective: usize) -> bool {
    SUBSECTIVE.contains(&tree[adjective].lower)
        || tree[adjective].is("interested involved rich poor low high keen dependent")
}

/// Whether an infinitive after this verb and its object tells why, and not what is asked of the object.
fn is_purpose(tree: &Tree, verb: usize) -> bool {
    !OBJECT_CONTROL.contains(&tree[verb].lemma)
}
