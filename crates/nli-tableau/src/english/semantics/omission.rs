//! The phrases that a sentence can do without, and whether it then says less or more.

use std::ops::Range;

use super::modifier::{ModifierClass, class};
use super::polarity::{Context, Marking, Polarity};
use super::quantity::Quantity;
use super::terms::is_definite;
use super::tokens::Token;
use super::word_order::double_object;
use crate::english::calendar::Moment;
use crate::english::clause::{
    finite_form, finite_verb, first_conjunct, is_passive, is_past, is_predicate, subject, verbs,
};
use crate::english::coordination::separable_conjuncts;
use crate::english::lexicon::{
    CHANGES_OF_STATE, CONSEQUENCES, DEMONYMS, HEDGES, HEDGING_NOUNS, IMPLICIT_OBJECT, INTENSIFIERS,
    OBJECT_CONTROL, PARTICLES, PERMISSION_VERBS, PRIVATIVE, SUBSECTIVE, UNREAL_SETTINGS,
    is_animate, is_prepositional_verb,
};
use crate::english::morphology::Form;
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::tree::{Conjunction, Deprel, Tag, Tree};
use crate::parameter::is_parameter;

pub(super) struct Omission {
    pub(super) tokens: Range<usize>,
    /// Whether it modifies the main verb.
    pub(super) is_adjunct: bool,
    /// `Up` if the sentence entails what is left, and `Down` if what is left entails it.
    pub(super) polarity: Polarity,
}

pub(super) fn omissions(tree: &Tree, marking: &Marking, tokens: &[Token]) -> Vec<Omission> {
    let mut found: Vec<(Range<usize>, Polarity, bool)> = Vec::new();
    for word in 0..tree.len() {
        if let Some(head) = tree[word].head.filter(|&head| is_optional(tree, word, head)) {
            let place = marking.word[head];
            let is_aside = tree[word].relation != Deprel::Modifier
                && tree[head].tag.is_nominal()
                && tree.first_word(word).is(",");
            if place.polarity != Polarity::Up || !may_be_proviso(tree, word, head, place) {
                let is_adjunct = head == tree.root() && matches!(tree[head].tag, Tag::Verb(_));
                let polarity = if is_aside { Polarity::Up } else { place.polarity };
                found.push((tree.span(word), polarity, is_adjunct));
            }
        }
        for (conjunction, words) in separable_conjuncts(tree, word) {
            let later = tree.dependents(word, Deprel::Conjunct).next_back().unwrap_or(word);
            let connective =
                if conjunction == Conjunction::Or { Polarity::Down } else { Polarity::Up };
            found.push((words, marking.phrase[later].polarity.times(connective), false));
        }
    }
    let omission = |(words, polarity, is_adjunct): (Range<usize>, Polarity, bool)| {
        let is_inside = |token: &Token| words.contains(&token.words.start);
        let (first, last) =
            (tokens.iter().position(is_inside)?, tokens.iter().rposition(is_inside)?);
        let is_whole = tokens[first..=last]
            .iter()
            .all(|token| is_inside(token) && token.words.end <= words.end);
        // A bare noun's determiner stands before its first modifier, and stays with the noun.
        let start = first
            + usize::from(tokens[first].words.is_empty() && !words.contains(&tokens[first].anchor));
        (is_whole && polarity != Polarity::Flat && start <= last).then_some(Omission {
            tokens: start..last + 1,
            is_adjunct,
            polarity,
        })
    };
    found.into_iter().filter_map(omission).collect()
}

/// Whether a phrase may say when its predicate holds, and not how: *may leave with approval*, *is
/// safe in small doses*, *always wins at chess*. Without it the sentence would claim more.
pub(super) fn may_be_proviso(tree: &Tree, word: usize, head: usize, place: Context) -> bool {
    let is_phrase = matches!(tree[word].relation, Deprel::Oblique | Deprel::Adverbial)
        || tree[word].is("indoors outdoors inside outside here there overnight abroad");
    let is_habit = tree.dependents(head, Deprel::Adverb).any(|adverb| {
        matches!(Operator::of(tree, adverb), Some(Operator::Universal | Operator::Increasing))
    });
    let is_ruling = PERMISSION_VERBS.contains(&tree[head].lemma)
        && is_passive(tree, head)
        && !tree.first_word(word).is("by");
    let is_conditioned = tree[head].tag == Tag::Adjective
        || is_habit
        || is_ruling
        || place.is_possibility
        || is_circumstance(tree, word, head);
    !tree[head].tag.is_nominal()
        && (place.is_possibility || !tree.reads(tree.span(word).start, "at all times"))
        && (place.is_norm || (is_phrase && is_conditioned))
}

/// Whether a phrase may name the circumstances in which something is disposed to happen: *the door
/// will open with a key*, *the glass breaks under pressure*, *members get a discount with a coupon*.
fn is_circumstance(tree: &Tree, word: usize, head: usize) -> bool {
    let clause = first_conjunct(tree, head);
    let Some(verb) = finite_verb(tree, head).or_else(|| finite_verb(tree, clause)) else {
        return false;
    };
    let is_prediction = tree[verb].is("will would") || tree.reads(verb + 1, "going to");
    let is_general = matches!(tree[verb].tag.form(), Some(Form::Present | Form::Third))
        && (verb == head || tree[verb].lemma != "have")
        && verbs(tree, head).iter().all(|&verb| tree[verb].tag.form() != Some(Form::Gerund));
    let is_agent = |noun: usize| {
        let is_name =
            matches!(tree[noun].tag, Tag::Name | Tag::Pronoun) && !tree[noun].is("it this that");
        is_name || is_animate(&tree[noun].singular())
    };
    let is_disposition = is_general
        && (CHANGES_OF_STATE.contains(&tree[head].lemma) && !tree.has(head, Deprel::Object)
            || (CONSEQUENCES.contains(&tree[head].lemma) && tree[head].lemma != "have"));
    let is_named = tree[word].tag == Tag::Name && !is_parameter(&tree[word].text);
    match &*tree.first_word(word).lower {
        "against" | "without" => is_prediction,
        _ if is_named || tree[word].tag == Tag::Pronoun => false,
        "for" | "after" | "during"
            if !is_definite(tree, word)
                && Quantity::read(tree, tree.span(word).start + 1)
                    .is_none_or(|(amount, _)| amount.is_count) =>
        {
            is_prediction || is_disposition || (is_general && is_passive(tree, head))
        }
        "with" | "under" | "given" | "using" => {
            is_prediction
                || is_disposition
                || (is_general
                    && (is_passive(tree, head) || !subject(tree, clause).is_some_and(is_agent)))
        }
        "after" | "at" | "during" | "in" | "on" | "above" | "below" => {
            let is_date = Moment::read(&tree.words, word).is_some();
            (is_prediction || is_disposition)
                && !is_date
                && (!is_definite(tree, word) || tree[word].is("rain dark cold heat sun wet"))
        }
        _ => false,
    }
}

/// Whether `word` heads a phrase that only narrows what `head` says.
fn is_optional(tree: &Tree, word: usize, head: usize) -> bool {
    let words = tree.span(word);
    let opener = &tree[tree.opener(word).unwrap_or(word)];
    let is_noun = tree[head].tag.is_nominal();
    let is_unreal = || {
        opener.is("according")
            || (opener.is("by in to") && HEDGING_NOUNS.contains(&tree[word].lower))
            || words.clone().any(|word| UNREAL_SETTINGS.contains(&tree[word].lower))
    };
    let is_increasing = || {
        !tree[word].tag.is_nominal()
            || !matches!(
                Quantifier::of(tree, word),
                Quantifier::No | Quantifier::Decreasing | Quantifier::Neither
            )
    };
    match tree[word].relation {
        Deprel::Modifier => {
            // The assistant manager is not the manager, nor is New York York.
            let is_title = tree[word].tag != Tag::Adjective
                && is_definite(tree, head)
                && tree[head].relation == Deprel::Subject;
            let is_name = tree[head].tag == Tag::Name
                && !DEMONYMS.contains(&tree[head].lower)
                && (tree[word].is_capitalised() || tree[word].tag != Tag::Adjective);
            class(tree, word) != ModifierClass::Privative
                && !is_title
                && !is_name
                && !is_ranked(tree, head)
                && !tree[word].is("other same")
        }
        Deprel::Relative => tree[head].tag != Tag::Pronoun || !tree[head].is("those all"),
        Deprel::Apposition => true,
        Deprel::Oblique
            if is_noun && (is_predicate(tree, head) || !tree.has(head, Deprel::Auxiliary)) =>
        {
            let is_partitive =
                matches!(tree[head].tag, Tag::Pronoun | Tag::Number) && opener.is("of");
            let is_identity = is_predicate(tree, head) && is_definite(tree, head);
            let is_distributed = opener.is("of") && Quantifier::of(tree, word) == Quantifier::Every;
            let is_essential =
                is_partitive || is_identity || is_distributed || (word < head && is_unreal());
            !is_essential && !opener.is("except than but") && is_increasing()
        }
        Deprel::Oblique => {
            let is_hedge = opener.is("except than unlike instead per") || is_unreal();
            // "The moment that Ann calls" is a condition.
            let is_condition =
                tree[word].is("time moment") && tree.has(word, Deprel::Relative) && !is_past(tree);
            let is_idiom = is_prepositional_verb(&tree[head].lemma, &opener.lower)
                && Quantity::read(tree, words.start + 1).is_none();
            // Whoever is good at chess need not be good.
            (tree[head].tag != Tag::Adjective
                || opener.is("at in on") && !is_relative_adjective(tree, head))
                && !(is_hedge || is_condition || is_idiom)
                && is_increasing()
        }
        Deprel::Adverb => {
            let is_particle =
                PARTICLES.contains(&tree[word].lower) && !tree[word].is("outside inside");
            let is_operator =
                Operator::of(tree, word).is_some_and(|operator| operator != Operator::Universal);
            let is_hedge = HEDGES.contains(&tree[word].lower)
                || PRIVATIVE.contains(&tree[word].lower)
                || tree[word].is("too more less most least as so enough how");
            // Whoever sometimes drinks drinks, but who is sometimes late need not be late.
            let is_habit = match Operator::of(tree, word) {
                Some(Operator::Increasing) => {
                    tree[head].tag != Tag::Adjective && !is_passive(tree, head)
                }
                _ => {
                    tree[word].is("occasionally sometimes")
                        && matches!(tree[head].tag, Tag::Verb(Form::Present | Form::Third))
                }
            };
            // Whoever is very blind is blind, but not whoever is legally blind.
            let is_qualifier = tree[head].tag == Tag::Adjective
                && tree[word].lower.ends_with("ly")
                && Operator::of(tree, word).is_none()
                && !INTENSIFIERS.contains(&tree[word].lower);
            !is_particle
                && !is_qualifier
                && (!is_operator || is_habit)
                && !is_hedge
                && !tree.mentions(words, "not never no")
        }
        Deprel::Object if tree.dependents(head, Deprel::Object).any(|gift| gift > word) => {
            head == tree.root() && double_object(tree).is_some() && is_increasing()
        }
        Deprel::Object => {
            IMPLICIT_OBJECT.contains(&tree[head].lemma)
                && tree.dependents(head, Deprel::Object).count() == 1
                && is_increasing()
                && tree[word].tag != Tag::Pronoun
        }
        Deprel::Adverbial => {
            // In the present, "after" and "when" state a rule.
            let is_event = finite_form(tree, word) == Some(Form::Past);
            // So does a participle before a clause that tells of no one occasion, as in
            // "left alone, the dog barks".
            let is_condition = word < head
                && matches!(tree[head].tag, Tag::Verb(form) if form != Form::Gerund)
                && !is_past(tree);
            opener.is("because although though whereas since")
                || (opener.is("after when while") && is_event)
                || (finite_verb(tree, word).is_none() && words.start == word && !is_condition)
        }
        Deprel::Complement => {
            opener.is("to")
                && (tree.has(head, Deprel::Object) || tree.has(head, Deprel::Oblique))
                && is_purpose(tree, head)
        }
        Deprel::Other => tree[word].text.starts_with('('),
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
