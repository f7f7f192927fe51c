//! Meaning postulates, in Carnap's sense: the laws that words bring with them.
//!
//! Each is an English sentence that a proof can cite, and is stated only if the problem has the
//! words that it is about.

use indexmap::IndexSet;

use super::degrees::of_degrees;
use super::draft::{Draft, sentence};
use super::normal_form::NormalForm;
use super::reference::{is_definite, is_predicate, is_term, noun_phrase, term_text};
use crate::english::calendar::Moment;
use crate::english::clause::{self, finite_verb, subject, verbs};
use crate::english::lexicon::{LOCATIVES, PUNCTUAL, SYMMETRIC, among, is_person};
use crate::english::morphology::{Agreement, Form, finite};
use crate::english::tree::{Relation, Tag, Tree};

/// The laws of time grow with the cube of the events, so only this many are ordered.
const MAX_EVENTS: usize = 5;
/// The laws of measures and of places grow with a product, so each kind stops at this many.
pub(super) const MAX_LAWS: usize = 64;

pub(super) fn of(forms: &[&NormalForm]) -> Vec<String> {
    let trees = Vec::from_iter(forms.iter().map(|form| &form.tree));
    [
        of_degrees(&trees),
        of_time(&trees),
        of_periods(&trees),
        of_places(&trees),
        of_symmetry(&trees),
        of_exceptions(forms),
    ]
    .concat()
}

/// The words of every sentence, each with its tree.
pub(super) fn words<'a>(trees: &[&'a Tree]) -> impl Iterator<Item = (&'a Tree, usize)> {
    trees.iter().flat_map(|&tree| (0..tree.len()).map(move |word| (tree, word)))
}

/// *Before* and *after* order the things that happened at one moment, and are each other's converse.
fn of_time(trees: &[&Tree]) -> Vec<String> {
    let events = IndexSet::<String>::from_iter(
        trees.iter().filter_map(|tree| ordered_events(tree)).flatten(),
    );
    let events = Vec::from_iter(events.iter().take(MAX_EVENTS));
    let mut laws = Vec::new();
    for (&a, &b) in
        events.iter().flat_map(|a| events.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
    {
        laws.push(format!("If “{a} after {b}”, then “{b} before {a}”."));
        // What Ann left before need never have happened.
        laws.push(format!("If “{b} before {a}” and “{a}”, then “{a} after {b}”."));
        laws.push(format!("If “{a} after {b}”, then “it is not the case that {a} before {b}”."));
        laws.push(format!("If “{a} before {b}”, then “{a}”."));
        for &c in events.iter().filter(|&&c| c != a && c != b) {
            laws.extend(["after", "before"].map(|order| {
                format!("If “{a} {order} {b}” and “{b} {order} {c}”, then “{a} {order} {c}”.")
            }));
        }
    }
    laws
}

/// What lasted *from 2001 to 2010*, or has lasted *since 2001*, held in each year between.
fn of_periods(trees: &[&Tree]) -> Vec<String> {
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
        let is_state = tree[root].tag.form().is_none()
            || among(&tree[root].lemma, "belong have live own serve work");
        // Nor need whoever has been to Rome.
        let is_visit = tree.reads(verb + 1, "been to");
        let is_plain = subject(tree, root).is_some_and(|noun| is_term(tree, noun))
            && !tree.mentions(0..tree.len(), "not never no once twice times");
        let [given, past] = [Draft::new(tree), past].map(|draft| draft.phrase(0..tree.len()));
        let laws = asked
            .iter()
            .filter(move |year| years.contains(year))
            .map(move |year| format!("If “{given}”, then “{past} in {year}”."));
        (is_state && is_plain && !is_visit).then_some(laws)
    };
    words(trees).filter(|_| !asked.is_empty()).filter_map(laws).flatten().take(MAX_LAWS).collect()
}

/// The two clauses of *Ann left after Bob arrived*.
fn ordered_events(tree: &Tree) -> Option<[String; 2]> {
    let root = tree.root();
    let clause = tree.dependents(root, Relation::Adverbial).next_back()?;
    let words = tree.span(clause);
    let is_punctual = |verb: usize| {
        tree[verb].tag == Tag::Verb(Form::Past)
            && PUNCTUAL.contains(&tree[verb].lemma)
            && subject(tree, verb).is_some_and(|noun| is_term(tree, noun))
    };
    let is_plain = words.end == tree.len()
        && !tree.mentions(0..tree.len(), "not never and or every each often always");
    let draft = Draft::new(tree);
    (tree[words.start].is("before after") && is_plain && is_punctual(root) && is_punctual(clause))
        .then(|| [draft.phrase(0..words.start), draft.phrase(words.start + 1..words.end)])
}

/// Whoever lives in Paris lives in France, if Paris is in France.
fn of_places(trees: &[&Tree]) -> Vec<String> {
    let is_spot = |tree: &Tree, noun: usize| {
        tree[noun].tag == Tag::Name
            || (tree[noun].tag == Tag::Noun
                && is_definite(tree, noun)
                && !is_person(&tree[noun].lower))
    };
    let place = |tree: &Tree, noun: usize| {
        let words = noun_phrase(tree, noun);
        (is_spot(tree, noun) && words.start > 0 && tree[words.start - 1].is("in"))
            .then(|| term_text(tree, words))
    };
    let inclusion = |tree: &&Tree| {
        let root = tree.root();
        let part = subject(tree, root).filter(|&noun| {
            is_spot(tree, noun) && finite_verb(tree, root).is_some_and(|verb| tree[verb].is("is"))
        })?;
        let is_located = is_predicate(tree, root) || tree[root].is("located situated");
        let whole = tree
            .dependents(root, Relation::Oblique)
            .filter(|_| is_located)
            .chain([root])
            .find_map(|noun| place(tree, noun))?;
        Some((term_text(tree, noun_phrase(tree, part)), whole))
    };
    let inclusions = IndexSet::<_>::from_iter(trees.iter().filter_map(inclusion));
    let frame = |(tree, noun): (&Tree, usize)| {
        place(tree, noun)?;
        let head = if tree.has(noun, Relation::Auxiliary) { noun } else { tree[noun].head? };
        let verb = finite_verb(tree, head)
            .filter(|_| head == noun || LOCATIVES.contains(&tree[head].lemma))?;
        let (mut draft, end) = (Draft::new(tree), noun_phrase(tree, noun).start);
        draft.agree(head, Agreement::Singular);
        (verb + verbs(tree, head).len() + 2 >= end
            && verb < end
            && !tree.mentions(verb..end, "not"))
        .then(|| draft.phrase(verb..end))
    };
    let frames =
        IndexSet::<_>::from_iter(words(trees).filter(|_| !inclusions.is_empty()).filter_map(frame));
    let laws = inclusions.iter().flat_map(|(part, whole)| {
        frames.iter().map(move |frame| format!("If “{part} is in {whole}”, then “for all x, if x {frame} {part}, then x {frame} {whole}”."))
    });
    laws.take(MAX_LAWS).collect()
}

fn of_symmetry(trees: &[&Tree]) -> Vec<String> {
    let is_used = |relation: &&str| {
        let words = relation.split_once(' ').map_or(*relation, |(_, rest)| rest);
        self::words(trees).any(|(tree, word)| tree.reads(word, words))
    };
    let general = SYMMETRIC
        .split(',')
        .filter(is_used)
        .map(|relation| format!("For all x and y, if x {relation} y, then y {relation} x."));
    // A plan may meet a goal and a priest marry a couple, so these hold between names alone.
    let named = words(trees).filter(|&(tree, verb)| tree[verb].is("met married")).filter_map(
        |(tree, verb)| {
            let nouns = [subject(tree, verb)?, tree.dependent(verb, Relation::Object)?];
            let [one, other] = nouns.map(|noun| term_text(tree, noun_phrase(tree, noun)));
            let verb = &tree[verb].lower;
            nouns
                .iter()
                .all(|&noun| tree[noun].tag == Tag::Name)
                .then(|| format!("If “{one} {verb} {other}”, then “{other} {verb} {one}”."))
        },
    );
    general.chain(named).take(MAX_LAWS).collect()
}

/// In *everyone except Tom*, whoever has another name is someone else.
fn of_exceptions(forms: &[&NormalForm]) -> Vec<String> {
    let names = || {
        forms
            .iter()
            .flat_map(|form| form.terms.iter().map(|term| (&form.tree, term)))
            .filter(|(tree, term)| tree[term.head].tag == Tag::Name)
    };
    let excepted = names()
        .filter(|(tree, term)| term.words.start > 0 && tree[term.words.start - 1].is("except but"));
    let pairs =
        excepted.flat_map(|(_, one)| names().map(move |(_, other)| (&one.text, &other.text)));
    // Tom Smith may be Tom.
    let distinct = pairs.filter(|(one, other)| !one.contains(*other) && !other.contains(*one));
    distinct.map(|(one, other)| sentence(&format!("{other} is not {one}"))).take(MAX_LAWS).collect()
}
