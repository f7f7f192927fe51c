//! The postulates of relations: places within places, converses and symmetry.

use indexmap::IndexSet;

use super::formula::{converse, implication, strict_order};
use super::{max_named_laws, words};
use crate::english::clause::{finite_verb, is_predicate, subject, verbs};
use crate::english::lexicon::{CONVERSES, DEPICTIONS, EXCHANGES, LOCATIVES, SYMMETRIC, is_person};
use crate::english::morphology::{Agreement, Form, inflect};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::terms::{is_definite, noun_phrase, phrase_text, term_text};
use crate::english::tree::{Deprel, Tag, Tree};

/// Whoever lives in Paris lives in France, if Paris is in France.
pub(super) fn of_places(trees: &[&Tree]) -> Vec<String> {
    let is_location = |tree: &Tree, noun: usize| {
        tree[noun].tag == Tag::Name
            || (tree[noun].tag == Tag::Noun
                && is_definite(tree, noun)
                && !is_person(&tree[noun].lower))
    };
    let place = |tree: &Tree, noun: usize| {
        let words = noun_phrase(tree, noun);
        (is_location(tree, noun) && words.start > 0 && tree[words.start - 1].is("in"))
            .then(|| term_text(tree, words))
    };
    let inclusion = |tree: &&Tree| {
        let root = tree.root();
        let part = subject(tree, root).filter(|&noun| {
            is_location(tree, noun)
                && !DEPICTIONS.contains(&tree[noun].lower)
                && finite_verb(tree, root).is_some_and(|verb| tree[verb].is("is"))
        })?;
        let is_located = is_predicate(tree, root) || tree[root].is("located situated");
        let whole = tree
            .dependents(root, Deprel::Oblique)
            .filter(|_| is_located)
            .chain([root])
            .find_map(|noun| place(tree, noun))?;
        Some((phrase_text(tree, part), whole))
    };
    let inclusions = IndexSet::<_>::from_iter(trees.iter().filter_map(inclusion));
    let frame = |(tree, noun): (&Tree, usize)| {
        let place = place(tree, noun)?;
        let head = if tree.has(noun, Deprel::Auxiliary) { noun } else { tree[noun].head? };
        let verb = finite_verb(tree, head)
            .filter(|_| head == noun || LOCATIVES.contains(&tree[head].lemma))?;
        let (mut draft, end) = (Draft::new(tree), noun_phrase(tree, noun).start);
        draft.agree(head, Agreement::Singular);
        (verb + verbs(tree, head).len() + 2 >= end
            && verb < end
            && !tree.mentions(verb..end, "not"))
        .then(|| (draft.phrase(verb..end), place))
    };
    let stated =
        IndexSet::<_>::from_iter(words(trees).filter(|_| !inclusions.is_empty()).filter_map(frame));
    let frames = IndexSet::<_>::from_iter(stated.iter().map(|(frame, _)| frame));
    let wholes = IndexSet::<_>::from_iter(inclusions.iter().map(|(_, whole)| whole));
    let laws = inclusions.iter().flat_map(|(part, whole)| {
        // A law is of use only if some sentence, or another such law, puts something in the part.
        let is_used = |frame: &&&String| {
            wholes.contains(part) || stated.contains(&(frame.to_string(), part.clone()))
        };
        frames.iter().filter(is_used).map(move |frame| {
            let law = format!("for all x, if x {frame} {part}, then x {frame} {whole}");
            implication(&[format!("{part} is in {whole}")], &law)
        })
    });
    laws.take(max_named_laws(trees.len())).collect()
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
pub(super) fn of_converses(trees: &[&Tree]) -> Vec<String> {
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

pub(super) fn of_symmetry(trees: &[&Tree]) -> Vec<String> {
    let general = SYMMETRIC
        .split(',')
        .filter(|relation| is_used(trees, relation))
        .map(|relation| format!("For all x and y, if x {relation} y, then y {relation} x."));
    // A plan may meet a goal and a priest marry a couple, so these hold between names alone.
    let named = words(trees).filter(|&(tree, verb)| tree[verb].is("met married")).filter_map(
        |(tree, verb)| {
            let nouns = [subject(tree, verb)?, tree.dependent(verb, Deprel::Object)?];
            let [one, other] = nouns.map(|noun| phrase_text(tree, noun));
            let verb = &tree[verb].lower;
            nouns.iter().all(|&noun| tree[noun].tag == Tag::Name).then(|| {
                implication(&[format!("{one} {verb} {other}")], &format!("{other} {verb} {one}"))
            })
        },
    );
    general.chain(named).collect()
}
