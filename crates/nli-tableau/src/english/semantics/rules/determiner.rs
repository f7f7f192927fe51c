//! The determiners that first-order logic has, and their tableau rules.

use model_theory::sentence::{Entry, Expansion, Sign};

use crate::english::clause::is_predicate;
use crate::english::lexicon::among;
use crate::english::quantifier::is_ranked;
use crate::english::semantics::genericity::is_restricted_mass;
use crate::english::semantics::quantity::Quantity;
use crate::english::semantics::terms::noun_phrase;
use crate::english::tree::{Deprel, Tag, Tree};
use crate::semantics::{Decomposition, Force};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Determiner {
    Every,
    NotEvery,
    Some,
    /// *Three*, *many*: it implies *some*, and *some* does not imply it.
    Several,
    No,
    Only,
}

/// A sentence as *every restrictor is a body*, or the like.
pub(super) struct Quantified {
    pub(super) rule: &'static str,
    pub(super) determiner: Determiner,
    /// A conjunction, which is empty for *everything* and *something*.
    pub(super) restrictor: Vec<String>,
    pub(super) body: String,
    /// Whether it tells of the past, so that whoever *was* in the restrictor counts too.
    pub(super) is_past: bool,
}

impl Quantified {
    pub(super) fn decomposition(self, sign: Sign) -> Option<Decomposition> {
        let Self { rule, determiner, restrictor, body, is_past } = self;
        let member: Vec<Entry> =
            restrictor.iter().map(|text| Entry::new(text, Sign::True)).collect();
        // The ways to be no member. The noun must then fail in both tenses.
        let outsider = restrictor.iter().enumerate().map(|(at, text)| {
            let was = (is_past && at == 0)
                .then(|| text.replacen(" is ", " was ", 1))
                .filter(|was| was != text);
            std::iter::once(text.clone())
                .chain(was)
                .map(|text| Entry::new(text, Sign::False))
                .collect::<Vec<_>>()
        });
        let body = |sign| vec![Entry::new(&body, sign)];
        let (force, branches) = match (determiner, sign) {
            (Determiner::Several, Sign::False) => return None,
            (Determiner::Some | Determiner::Several, Sign::True)
            | (Determiner::No, Sign::False) => {
                (Force::Existential, vec![[member, body(Sign::True)].concat()])
            }
            (Determiner::Some, Sign::False) | (Determiner::No, Sign::True) => {
                (Force::Universal, outsider.chain([body(Sign::False)]).collect())
            }
            (Determiner::Every, Sign::True) | (Determiner::NotEvery, Sign::False) => {
                (Force::Universal, outsider.chain([body(Sign::True)]).collect())
            }
            (Determiner::Every, Sign::False) | (Determiner::NotEvery, Sign::True) => {
                // "Everyone at the dinner left" is about those who were at it.
                let placed = restrictor
                    .first()
                    .filter(|text| is_past && text.split(' ').any(|word| among(word, "at in on")));
                let was =
                    placed.map(|text| Entry::new(text.replacen(" is ", " was ", 1), Sign::True));
                (
                    Force::Existential,
                    vec![[member, Vec::from_iter(was), body(Sign::False)].concat()],
                )
            }
            (Determiner::Only, Sign::True) => (Force::Universal, vec![body(Sign::False), member]),
            (Determiner::Only, Sign::False) => (
                Force::Existential,
                outsider.map(|case| [body(Sign::True), case].concat()).collect(),
            ),
        };
        let expansion = Expansion { rule, branches };
        Some(Decomposition { force: Some(force), expansion })
    }
}

/// The determiner of a noun phrase, the rule's name, and the noun that it counts.
pub(super) fn determiner(tree: &Tree, noun: usize) -> Option<(Determiner, &'static str, usize)> {
    let phrase = noun_phrase(tree, noun);
    let start = tree
        .dependents(noun, Deprel::Adverb)
        .filter(|&word| word < noun && !is_predicate(tree, noun))
        .fold(phrase.start, usize::min);
    let start = start
        - usize::from(
            start == 1 && tree[0].tag == Tag::Adverb && tree[0].is("only not almost nearly"),
        );
    // In "each of the dogs", the dogs are counted.
    let whole = tree.dependents(noun, Deprel::Oblique).find(|&whole| {
        tree[noun].is("all each some any none one both neither many most several")
            && tree.reads(noun + 1, "of")
            && tree[whole].tag == Tag::Plural
    });
    let counted = whole.unwrap_or(noun);
    let opening = start
        ..tree.dependent(noun, Deprel::Modifier).map_or(
            noun + usize::from(tree[noun].tag == Tag::Pronoun || whole.is_some()),
            |word| tree.span(word).start,
        );
    let mut words: Vec<&str> = opening.clone().map(|word| &*tree[word].lower).collect();
    if words.first() == Some(&"all")
        && words.last().is_some_and(|last| among(last, "the my your his her its our their 's '"))
    {
        words.truncate(1);
    }
    let is_bare_plural = tree[noun].tag == Tag::Plural;
    let (determiner, rule) = match words[..] {
        ["every" | "everyone" | "everybody" | "everything"] | ["every", "one"] => {
            (Determiner::Every, "every")
        }
        ["not", "all" | "every" | "everyone" | "everybody" | "everything"] => {
            (Determiner::NotEvery, "not all")
        }
        ["both"] => (Determiner::Every, "both"),
        ["neither"] => (Determiner::No, "neither"),
        ["many" | "most" | "several"]
        | ["a", "few"]
        | ["at", "least", "a", "few"]
        | ["a", "lot", "of"]
        | ["lots" | "plenty", "of"] => (Determiner::Several, "some"),
        [_, ..]
            if Quantity::read(tree, start).is_some_and(|(count, words)| {
                words == opening && count.is_count && count.is_positive()
            }) && words != ["at", "least", "one"]
                && whole.is_none() =>
        {
            (Determiner::Several, "some")
        }
        ["all"] => (Determiner::Every, "all"),
        ["each"] | ["each", "one"] => (Determiner::Every, "each"),
        ["any" | "anyone" | "anybody" | "anything"] => (Determiner::Every, "any"),
        ["those"]
            if tree[noun].is("those")
                && (tree.has(noun, Deprel::Relative)
                    || tree.mentions(noun + 1..noun + 2, "over under with without")) =>
        {
            (Determiner::Every, "all")
        }
        ["no" | "none" | "nobody" | "nothing"] | ["no", "one"] => (Determiner::No, "no"),
        ["only"] if is_bare_plural => (Determiner::Only, "only"),
        ["only", "those"] if tree[noun].is("those") => (Determiner::Only, "only"),
        ["some" | "someone" | "somebody" | "something"] | ["at", "least", "one"] => {
            (Determiner::Some, "some")
        }
        ["one"] if whole.is_some() => (Determiner::Some, "some"),
        ["a" | "an"]
            if !(tree[noun]
                .is("lot few couple number majority bit little half third quarter total")
                && tree.reads(noun + 1, "of")) =>
        {
            (Determiner::Some, "a")
        }
        ["the"] if is_bare_plural && tree[noun].relation == Deprel::Subject => {
            (Determiner::Several, "the")
        }
        [] if is_restricted_mass(tree, noun) => (Determiner::Some, "plural"),
        [] if is_bare_plural && !tree[noun].is("lots dozens hundreds thousands millions") => {
            (Determiner::Some, "plural")
        }
        _ => return None,
    };
    let is_simple = !tree.has(counted, Deprel::Conjunct)
        && !tree.has(noun, Deprel::Conjunct)
        && (rule == "only" || !is_ranked(tree, counted));
    is_simple.then_some((determiner, rule, counted))
}
