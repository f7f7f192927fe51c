//! One order for the words of sentences that differ only in where their phrases stand.
//!
//! A passive with an agent becomes active, a particle joins its verb, and a recipient follows what
//! is given. Last come what was fronted, the manner and the time. A phrase moves only if that
//! changes no scope, and gives it nothing new to modify.

use std::ops::Range;

use super::genericity::{Genericity, genericity};
use super::quantity::Quantity;
use crate::english::clause::{subject, verbs};
use crate::english::lexicon::{DATIVE_VERBS, HEDGES, MONTHS, PRIVATIVE, TIME_NOUNS};
use crate::english::morphology::Form;
use crate::english::quantifier::{Operator, Quantifier};
use crate::english::tree::{Deprel, Tag, Tree};

/// Before the verb these judge the deed, and after it they tell its manner.
const JUDGING_ADVERBS: &str = "clearly foolishly frankly happily honestly kindly naturally oddly \
    really rightly sadly simply strangely stupidly wisely";

pub(super) struct WordOrder {
    pub(super) words: Vec<usize>,
    /// The *be* of a passive that is written as an active.
    pub(super) demoted: Option<usize>,
    /// The first word of a recipient, which now needs *to*.
    pub(super) recipient: Option<usize>,
}

impl WordOrder {
    pub(super) fn written(tree: &Tree) -> Self {
        Self { words: (0..tree.len()).collect(), demoted: None, recipient: None }
    }

    pub(super) fn canonical(tree: &Tree) -> Self {
        let (mut order, root) = (Self::written(tree), tree.root());
        let Some(noun) = subject(tree, root) else { return order };
        let particle = tree.dependents(root, Deprel::Adverb).find(|&word| {
            let follows_object =
                tree.dependents(root, Deprel::Object).any(|object| tree.span(object).end == word);
            tree[word].is("up out off down") && (word == root + 1 || follows_object)
        });
        if let Some((be, agent)) = passive(tree, noun) {
            let (patient, agent) = (tree.span(noun), tree.span(agent));
            order.demoted = Some(be);
            order.words.retain(|&word| word != agent.start);
            order.place_after(agent.start + 1..agent.end, patient.end - 1);
            // In "Bob was given a book by Ann", the subject is the recipient.
            let gift = tree
                .dependent(root, Deprel::Object)
                .filter(|_| DATIVE_VERBS.contains(&tree[root].lemma));
            order.recipient = gift.map(|_| patient.start);
            order.place_after(patient, gift.map_or(root, |gift| tree.span(gift).end - 1));
        }
        if let Some([recipient, gift]) = double_object(tree) {
            order.recipient = Some(recipient.start);
            order.place_after(recipient, gift.end - 1);
        }
        if let Some(particle) = particle {
            order.place_after(particle..particle + 1, root);
        }
        // At the end, a phrase would be heard as part of a later clause.
        let is_last_clause = (root + 1..tree.len()).all(|word| tree[word].tag.form().is_none());
        if is_last_clause && !tree.has(root, Deprel::Conjunct) && !verbs(tree, root).is_empty() {
            let mut adjuncts = Vec::from_iter(
                tree.children(root).filter_map(|word| Some((adjunct(tree, word, noun)?, word))),
            );
            adjuncts.sort_unstable();
            for words in adjuncts.into_iter().map(|(_, word)| tree.span(word)) {
                order.words.retain(|word| !words.contains(word));
                order.words.extend(words);
            }
        }
        debug_assert!(
            order.words.iter().enumerate().all(|(at, word)| !order.words[..at].contains(word)),
            "no word is written twice"
        );
        order
    }

    fn place_after(&mut self, phrase: Range<usize>, word: usize) {
        self.words.retain(|other| !phrase.contains(other));
        let at = self
            .words
            .iter()
            .position(|&other| other == word)
            .map_or(self.words.len(), |at| at + 1);
        self.words.splice(at..at, phrase);
    }
}

/// The phrases that may stand anywhere in their clause, in the order in which they are put last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Adjunct {
    Fronted,
    Manner,
    Time,
}

fn adjunct(tree: &Tree, word: usize, subject: usize) -> Option<Adjunct> {
    let (root, words) = (tree.root(), tree.span(word));
    let has_operator =
        |words: Range<usize>| words.into_iter().any(|word| Operator::of(tree, word).is_some());
    match tree[word].relation {
        _ if has_operator(words.clone())
            || tree.mentions(words.end..tree.len().min(words.end + 1), "of") =>
        {
            None
        }
        Deprel::Adverb if tree[word].is("yesterday today tomorrow tonight") => Some(Adjunct::Time),
        Deprel::Adverbial
            if word < subject
                && tree[words.start].is("after before")
                && !has_operator(0..tree.len()) =>
        {
            Some(Adjunct::Time)
        }
        Deprel::Adverb => {
            let lower = &tree[word].lower;
            let is_manner = lower.ends_with("ly")
                && !tree[word].is(JUDGING_ADVERBS)
                && !HEDGES.contains(lower)
                && !PRIVATIVE.contains(lower);
            let is_free = word > subject
                && matches!(tree[root].tag, Tag::Verb(_))
                && !has_operator(0..tree.len());
            (is_manner && is_free).then_some(Adjunct::Manner)
        }
        Deprel::Oblique
            if tree[word].tag.is_nominal() && Quantifier::of(tree, word).is_referential() =>
        {
            let is_date =
                Quantity::read(tree, words.start).is_some_and(|(quantity, _)| quantity.is_moment());
            let is_named = tree[word].tag == Tag::Name
                && (TIME_NOUNS.contains(&tree[word].lower) || tree[word].is(MONTHS));
            match () {
                () if is_date || is_named => Some(Adjunct::Time),
                () => (word < subject && tree[words.start].is("in at on during"))
                    .then_some(Adjunct::Fronted),
            }
        }
        _ => None,
    }
}

/// Whether two quantifiers mean the same in either order.
fn commute(first: Quantifier, second: Quantifier) -> bool {
    let is_free = |quantifier| matches!(quantifier, Quantifier::Some | Quantifier::Group);
    first == Quantifier::Individual
        || second == Quantifier::Individual
        || (is_free(first) && is_free(second))
}

/// The last *be* and the agent of a passive that can be turned round.
fn passive(tree: &Tree, patient: usize) -> Option<(usize, usize)> {
    let root = tree.root();
    let be = tree
        .dependents(root, Deprel::Auxiliary)
        .next_back()
        .filter(|&be| tree[be].lemma == "be" && tree[root].tag == Tag::Verb(Form::Participle))?;
    let agent = tree.dependents(root, Deprel::Oblique).find(|&noun| {
        let is_time = TIME_NOUNS.contains(&tree[noun].lower) || tree[noun].tag == Tag::Number;
        noun > root && tree.first_word(noun).is("by") && tree[noun].tag.is_nominal() && !is_time
    })?;
    let [first, second] = [patient, agent].map(|noun| Quantifier::of(tree, noun));
    let has_operator = tree.children(root).any(|word| Operator::of(tree, word).is_some());
    let is_safe = genericity(tree, patient) == Genericity::Particular
        && commute(first, second)
        && (!has_operator || [first, second] == [Quantifier::Individual; 2]);
    (is_safe && !tree.has(root, Deprel::Conjunct) && tree.span(patient).end <= be)
        .then_some((be, agent))
}

/// The recipient and the gift in *gave Bob a book*.
pub(super) fn double_object(tree: &Tree) -> Option<[Range<usize>; 2]> {
    let root = tree.root();
    let objects =
        <[usize; 2]>::try_from(Vec::from_iter(tree.dependents(root, Deprel::Object))).ok()?;
    let [first, second] = objects.map(|noun| Quantifier::of(tree, noun));
    (DATIVE_VERBS.contains(&tree[root].lemma) && commute(first, second))
        .then(|| objects.map(|noun| tree.span(noun)))
}
