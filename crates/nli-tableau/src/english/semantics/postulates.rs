//! Meaning postulates, in Carnap's sense: the laws that words bring with them.
//!
//! Each is an English sentence that a proof can cite, and is stated only if the problem has the
//! words that it is about.

use indexmap::IndexSet;
use model_theory::sentence::{Entry, Expansion, Sign};

use super::degrees::of_degrees;
use super::draft::{Draft, sentence};
use super::normal_form::NormalForm;
use super::quantity::Quantity;
use super::reference::{is_definite, is_predicate, noun_phrase, term_text};
use super::time;
use crate::english::clause::{finite_verb, subject, verbs};
use crate::english::lexicon::{CONVERSES, EXCHANGES, LOCATIVES, SYMMETRIC, is_person};
use crate::english::morphology::{Agreement, Form, inflect};
use crate::english::tree::{Relation, Tag, Tree};

/// The laws of measures and of places grow with a product, so each kind stops at this many.
pub(super) const MAX_LAWS: usize = 64;

pub(super) fn of(forms: &[&NormalForm]) -> Vec<String> {
    let trees = Vec::from_iter(forms.iter().map(|form| &form.tree));
    [
        of_degrees(&trees),
        time::of_order(&trees),
        time::of_periods(&trees),
        of_converses(&trees),
        of_places(&trees),
        of_symmetry(&trees),
        of_existentials(&trees),
        of_exceptions(forms),
    ]
    .concat()
}

/// The law that `conditions` give `conclusion`. Quotation marks group its clauses as brackets would.
pub(super) fn implication(conditions: &[impl AsRef<str>], conclusion: &str) -> String {
    let conditions = Vec::from_iter(conditions.iter().map(AsRef::as_ref));
    format!("If “{}”, then “{conclusion}”.", conditions.join("” and “"))
}

pub(super) fn denial(clause: &str) -> String {
    format!("it is not the case that {clause}")
}

/// The rule for an [`implication`].
pub(super) fn expansion(entry: &Entry) -> Option<Expansion> {
    let text = entry.sentence.strip_prefix("If “")?.strip_suffix("”.")?;
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 1_usize);
    let mut joints = Vec::new();
    for (at, mark) in text.match_indices(['“', '”']) {
        depth = if mark == "“" { depth + 1 } else { depth.checked_sub(1)? };
        match (mark, depth) {
            ("”", 0) => clauses.push(&text[start..at]),
            ("“", 1) => joints.push(&text[start..at]),
            _ => continue,
        }
        start = at + mark.len();
    }
    let (last, others) = joints.split_last()?;
    (*last == ", then " && others.iter().all(|joint| *joint == " and ") && depth == 1)
        .then_some(())?;
    let conditions = clauses.into_iter().map(|clause| Entry::new(sentence(clause), !entry.sign));
    let parts = conditions.chain([Entry::new(sentence(&text[start..]), entry.sign)]);
    Some(if entry.sign == Sign::True {
        Expansion::any("if", parts)
    } else {
        Expansion::all("if", parts)
    })
}

/// The words of every sentence, each with its tree.
pub(super) fn words<'a>(trees: &[&'a Tree]) -> impl Iterator<Item = (&'a Tree, usize)> {
    trees.iter().flat_map(|&tree| (0..tree.len()).map(move |word| (tree, word)))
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

/// Whether the problem has the words of a relation, after any *is*.
fn is_used(trees: &[&Tree], relation: &str) -> bool {
    let rest = relation.split_once(' ').map_or(relation, |(_, rest)| rest);
    words(trees).any(|(tree, word)| {
        tree.reads(word, rest)
            && (word == 0
                || rest.contains(' ')
                || rest == relation
                || tree[word - 1].is("is was not"))
    })
}

/// *Above* and *below* are one strict order seen from its two ends, and so selling is buying.
fn of_converses(trees: &[&Tree]) -> Vec<String> {
    let mut laws = Vec::new();
    for pair in CONVERSES {
        // Whoever is behind a plot or after the money stands in no row with it.
        let is_figurative = words(trees).any(|(tree, word)| {
            let mut nouns = tree[word]
                .head
                .into_iter()
                .flat_map(|noun| [Some(noun), subject(tree, noun)])
                .flatten();
            let mut is_name = || nouns.next().map(|noun| tree[noun].tag == Tag::Name);
            tree[word].is("after behind")
                && pair[1].ends_with(&tree[word].lower)
                && is_name().zip(is_name()).is_some_and(|(one, other)| one != other)
        });
        let used = Vec::from_iter(
            pair.into_iter().filter(|relation| !is_figurative && is_used(trees, relation)),
        );
        laws.extend(used.iter().flat_map(|relation| strict_order(relation)));
        if let [one, other] = used[..] {
            laws.push(converse(one, other));
        }
    }
    let has_verb = |lemma: &str| words(trees).any(|(tree, word)| tree[word].lemma == lemma);
    for verbs in EXCHANGES.into_iter().filter(|verbs| verbs.iter().all(|verb| has_verb(verb))) {
        let [gave, got] = verbs.map(|verb| inflect(verb, Form::Past));
        let [giving, getting] = [format!("x {gave} z to y"), format!("y {got} z from x")];
        laws.push(format!("For all x, y and z, if {giving}, then {getting}."));
        laws.push(format!("For all x, y and z, if {giving}, then y {got} z."));
        // Whoever received it may have had to pay for it.
        laws.extend(
            (verbs[0] != "give")
                .then(|| format!("For all x, y and z, if {getting}, then {giving}.")),
        );
    }
    laws
}

/// That `first` and then `second` make `result`.
pub(super) fn chain(first: &str, second: &str, result: &str) -> String {
    format!("For all x, y and z, if x {first} y and y {second} z, then x {result} z.")
}

/// Transitivity and asymmetry.
pub(super) fn strict_order(relation: &str) -> [String; 2] {
    let asymmetry =
        format!("For all x and y, if x {relation} y, then it is not the case that y {relation} x.");
    [chain(relation, relation, relation), asymmetry]
}

pub(super) fn converse(one: &str, other: &str) -> String {
    format!("For all x and y, x {one} y if and only if y {other} x.")
}

fn of_symmetry(trees: &[&Tree]) -> Vec<String> {
    let general = SYMMETRIC
        .split(',')
        .filter(|relation| is_used(trees, relation))
        .map(|relation| format!("For all x and y, if x {relation} y, then y {relation} x."));
    // A plan may meet a goal and a priest marry a couple, so these hold between names alone.
    let named = words(trees).filter(|&(tree, verb)| tree[verb].is("met married")).filter_map(
        |(tree, verb)| {
            let nouns = [subject(tree, verb)?, tree.dependent(verb, Relation::Object)?];
            let [one, other] = nouns.map(|noun| term_text(tree, noun_phrase(tree, noun)));
            let verb = &tree[verb].lower;
            nouns.iter().all(|&noun| tree[noun].tag == Tag::Name).then(|| {
                implication(&[format!("{one} {verb} {other}")], &format!("{other} {verb} {one}"))
            })
        },
    );
    general.chain(named).take(MAX_LAWS).collect()
}

/// *There are few poets who sing* is *few poets sing*, since determiners are conservative.
fn of_existentials(trees: &[&Tree]) -> Vec<String> {
    let laws = |tree: &&Tree| {
        let (noun, draft) = (tree.root(), Draft::new(tree));
        let words = tree.span(tree.dependent(noun, Relation::Relative)?);
        let is_counted =
            Quantity::read(tree, 2).is_some() || tree.mentions(2..4, "few many several");
        let is_plain = tree[0].is("there")
            && tree[1].lemma == "be"
            && words.end == tree.len()
            && tree[words.start].is("who that which")
            && tree.words.get(words.start + 1).is_some_and(|verb| verb.tag.form().is_some())
            && !tree.mentions(0..words.start, "not no");
        let whole = draft.phrase(0..tree.len());
        let plain = format!(
            "{} {}",
            draft.phrase(2..words.start),
            draft.phrase(words.start + 1..words.end)
        );
        // "Two guards stand at every gate" need not be about the same two.
        let is_scoped = tree.mentions(words, "all each every");
        let converse = (!is_scoped).then(|| implication(&[&plain], &whole));
        (is_counted && is_plain)
            .then(|| converse.into_iter().chain([implication(&[&whole], &plain)]))
    };
    trees.iter().filter_map(laws).flatten().take(MAX_LAWS).collect()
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
