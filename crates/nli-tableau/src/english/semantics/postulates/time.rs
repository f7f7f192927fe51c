//! The postulates of *before*, *after*, *since* and *from … to*.
//!
//! After Anscombe, *before* compares with all of the later event and *after* with some of the
//! earlier. So *before* is always transitive and *after* is not, and the two are converses only for
//! events that come to an end at one moment.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::formula::{denial, implication};
use super::{max_named_laws, words};
use crate::english::calendar::Moment;
use crate::english::clause::{self, finite_verb, subject, verbs};
use crate::english::lexicon::{ATTITUDES, PUNCTUAL, among};
use crate::english::morphology::{Form, finite};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::quantity::{Bound, Quantity};
use crate::english::semantics::terms::is_term;
use crate::english::tree::{Deprel, Tree};

/// The laws of order grow with the cube of the events, so only this many are ordered.
const MAX_EVENTS: usize = 5;

struct Event {
    predicate: String,
    /// Whether it happens once, at a moment.
    is_punctual: bool,
}

pub(super) fn of_order(trees: &[&Tree]) -> Vec<String> {
    let mut events =
        IndexMap::<_, _>::from_iter(trees.iter().filter_map(|tree| ordered_events(tree)).flatten());
    events.truncate(MAX_EVENTS);
    let dates = Vec::from_iter(
        trees
            .iter()
            .filter_map(|tree| dated_event(tree))
            .filter(|(event, ..)| events.contains_key(event))
            .take(MAX_EVENTS),
    );
    let mut laws = Vec::new();
    let pairs = events.iter().flat_map(|a| events.iter().map(move |b| (a, b)));
    for ((a, first), (b, second)) in pairs.filter(|(a, b)| a.0 != b.0) {
        let [before, after] = ["before", "after"].map(|order| format!("{a} {order} {b}"));
        let converse = format!("{b} after {a}");
        let are_punctual = first.is_punctual && second.is_punctual;
        laws.push(implication(&[&before], a));
        // What Ann left before need never have happened, unless it is another's leaving.
        let happened = (first.predicate != second.predicate).then_some(b);
        laws.push(implication(&Vec::from_iter([&before].into_iter().chain(happened)), &converse));
        if are_punctual {
            laws.push(implication(&[&converse], &before));
            laws.push(implication(&[&after], &denial(&before)));
            // What has two dates happened twice.
            let date = |event: &String| {
                let mut all = dates.iter().filter(|date| date.0 == *event);
                all.next().filter(|_| all.next().is_none())
            };
            if let Some(((_, earlier, from), (_, later, to))) = date(a).zip(date(b)) {
                let is_earlier = from.dimension == to.dimension && from.last < to.value;
                laws.extend(is_earlier.then(|| implication(&[earlier, later], &before)));
                laws.extend(is_earlier.then(|| implication(&[earlier, later], &converse)));
            }
        }
        for (c, third) in events.iter().filter(|&(c, _)| c != a && c != b) {
            let orders = std::iter::once("before")
                .chain((are_punctual && third.is_punctual).then_some("after"));
            laws.extend(orders.map(|order| {
                implication(
                    &[format!("{a} {order} {b}"), format!("{b} {order} {c}")],
                    &format!("{a} {order} {c}"),
                )
            }));
        }
    }
    laws
}

/// The two clauses of *Ann left after Bob arrived*.
fn ordered_events(tree: &Tree) -> Option<[(String, Event); 2]> {
    let root = tree.root();
    let clause = tree.dependents(root, Deprel::Adverbial).next_back()?;
    let words = tree.span(clause);
    let is_plain = words.end == tree.len()
        && tree[words.start].is("before after")
        && !tree.has_word("not never and or every each often always");
    let event = |verb: usize, words: Range<usize>| {
        let first =
            finite_verb(tree, verb).filter(|&first| tree[first].tag.form() == Some(Form::Past))?;
        subject(tree, verb).filter(|&noun| {
            is_plain && (first == verb || tree[verb].tag.form().is_none()) && is_term(tree, noun)
        })?;
        let lemma = &*tree[verb].lemma;
        let has_end = tree.children(verb).any(|noun| {
            let is_goal = tree[noun].relation == Deprel::Oblique && tree.first_word(noun).is("to");
            (is_goal || tree[noun].relation == Deprel::Object) && is_term(tree, noun)
        });
        let is_state =
            ATTITUDES.contains(lemma) || among(lemma, "belong hate have hold need own use want");
        let draft = Draft::new(tree);
        let is_punctual = first == verb && (PUNCTUAL.contains(lemma) || (has_end && !is_state));
        Some((
            draft.phrase(words.clone()),
            Event { predicate: draft.phrase(first..words.end), is_punctual },
        ))
    };
    Some([event(root, 0..words.start)?, event(clause, words.start + 1..words.end)?])
}

/// *Ann left*, the whole of *Ann left at noon*, and its moment.
fn dated_event(tree: &Tree) -> Option<(String, String, Quantity)> {
    let (moment, words) = (1..tree.len()).find_map(|start| {
        Quantity::read(tree, start).filter(|(moment, words)| {
            moment.is_moment() && moment.bound == Bound::Bare && words.end == tree.len()
        })
    })?;
    let draft = Draft::new(tree);
    Some((draft.phrase(0..words.start), draft.text(), moment))
}

/// What lasted *from 2001 to 2010*, or has lasted *since 2001*, held in each year between.
pub(super) fn of_periods(trees: &[&Tree]) -> Vec<String> {
    let year = |tree: &Tree, word: usize, opener: &str| {
        let is_year = tree.reads(word, opener)
            && matches!(Moment::read(&tree.words, word + 1), Some((Moment::Days(..), 1)));
        is_year.then(|| tree[word + 1].lower.parse::<u32>().ok())?
    };
    let asked =
        IndexSet::<u32>::from_iter(words(trees).filter_map(|(tree, word)| year(tree, word, "in")));
    let now = trees.iter().find_map(|tree| year(tree, 2, "now").filter(|_| tree.reads(0, "it is")));
    let laws = |(tree, word): (&Tree, usize)| {
        let (root, mut past) = (tree.root(), Draft::new(tree));
        let verb = finite_verb(tree, root)
            .filter(|_| tree.words.get(word + 1).is_some_and(|year| year.head == Some(root)))?;
        let years = if let Some(first) = year(tree, word, "since") {
            let state = *verbs(tree, root)
                .get(1)
                .filter(|&&state| state == verb + 1 && tree[verb].is("has have"))?;
            past.put(
                verb..state + 1,
                &finite(
                    &tree[state].lemma,
                    Form::Past,
                    clause::agreement(tree, subject(tree, root)?),
                )
                .0,
            );
            past.erase(word..word + 2);
            first + 1..now?
        } else {
            let years = year(tree, word, "from")? + 1..year(tree, word + 2, "to")?;
            past.erase(word..word + 4);
            years
        };
        // Whoever has visited Rome since 2001 need not have done so every year.
        let is_state = tree[root].tag.form().is_none_or(|form| form == Form::Gerund)
            || among(&tree[root].lemma, "belong have live own serve work");
        // Nor need whoever has been to Rome.
        let is_visit = tree.reads(verb + 1, "been to");
        let is_plain = subject(tree, root).is_some_and(|noun| is_term(tree, noun))
            && !tree.has_word("not never no once twice times");
        let [given, past] = [Draft::new(tree), past].map(|draft| draft.text());
        let laws = asked
            .iter()
            .filter(move |year| years.contains(year))
            .map(move |year| implication(&[&given], &format!("{past} in {year}")));
        (is_state && is_plain && !is_visit).then_some(laws)
    };
    words(trees)
        .filter(|_| !asked.is_empty())
        .filter_map(laws)
        .flatten()
        .take(max_named_laws(trees.len()))
        .collect()
}
