//! The ways in which a text gives one thing a second name.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::personhood::classed_as_thing;
use crate::english::anaphora::is_noun_phrase;
use crate::english::clause::{is_predicate, subject};
use crate::english::lexicon::{PLACES, is_given_name, is_person, is_personal_name};
use crate::english::semantics::binding::local_subject;
use crate::english::semantics::terms::{is_term, noun_phrase, phrase_text, term_text};
use crate::english::tree::{Deprel, Tag, Tree};

/// The name of unknown sex that an *its* is about, or the name that a *their* may be about, as the
/// subject of its clause.
pub(super) fn named_owner(tree: &Tree, pronoun: usize) -> Option<usize> {
    // In "Ann is someone who likes their job", the clause is about Ann.
    let owner = local_subject(tree, pronoun).map(|noun| {
        if is_predicate(tree, noun) { local_subject(tree, noun).unwrap_or(noun) } else { noun }
    });
    let name = owner.filter(|&noun| tree[noun].tag == Tag::Name && noun < pronoun)?;
    let has_competitor =
        (0..pronoun).any(|noun| tree[noun].tag == Tag::Noun && is_noun_phrase(tree, noun));
    let is_thing = !is_person(&tree[name].lower) && !has_competitor;
    (!tree.has(name, Deprel::Conjunct)
        && (tree[pronoun].is("their") || (tree[pronoun].is("its") && is_thing)))
        .then_some(name)
}

/// The name that *himself* or *herself* stands for, as the object of its clause.
pub(super) fn reflexive_name(tree: &Tree, word: usize) -> Option<String> {
    let is_object = tree[word].is("himself herself") && tree[word].relation == Deprel::Object;
    let name = subject(tree, tree[word].head.filter(|_| is_object)?)?;
    (tree[name].tag == Tag::Name && !tree.has(name, Deprel::Conjunct))
        .then(|| phrase_text(tree, name))
}

/// The kind and the name in *the novel Emma* or *the city of Paris*.
pub(super) fn classified_name(tree: &Tree, noun: usize) -> Option<(&str, String)> {
    let words = noun_phrase(tree, noun);
    let [the, kind, rest @ ..] = &tree.words[words.clone()] else { return None };
    let has_of = kind.is("city province state town village") && rest.first()?.is("of");
    let name = &rest[usize::from(has_of)..];
    let is_named = !name.is_empty()
        && name.iter().all(|word| word.tag == Tag::Name && (word.text.len() > 1 || has_of));
    (the.is("the") && kind.tag == Tag::Noun && !kind.is_capitalised() && is_named)
        .then(|| (&*kind.lower, term_text(tree, words.end - name.len()..words.end)))
}

/// The description and the name in *Tom is the manager* or *The manager is Tom*.
pub(super) fn identity(tree: &Tree) -> Option<[String; 2]> {
    let root = tree.words.first().map(|_| tree.root())?;
    let mut nouns = [root, tree.dependent(root, Deprel::Subject)?];
    let [after, before] = nouns.map(|noun| noun_phrase(tree, noun));
    let is_plain =
        before.start == 0 && after == (before.end + 1..tree.len()) && tree[before.end].is("is");
    nouns.sort_by_key(|&noun| tree[noun].tag == Tag::Name);
    let is_description =
        tree[nouns[0]].tag == Tag::Noun && tree[noun_phrase(tree, nouns[0]).start].is("the");
    let is_name = tree[nouns[1]].tag == Tag::Name && !tree.has(nouns[1], Deprel::Determiner);
    // "Tom is Catholic" gives no second name, as "Mark Twain is Samuel Clemens" does.
    let is_alias = tree[nouns[0]].tag == Tag::Name
        && after.len() > 1
        && is_personal_name(&tree[after.start].lower);
    (is_plain
        && (is_description || is_alias)
        && is_name
        && nouns.iter().all(|&noun| is_term(tree, noun)))
    .then(|| nouns.map(|noun| phrase_text(tree, noun)))
}

/// The names that the problem also writes more fully or more briefly: *Smith* for its one *Ann
/// Smith*, and *the Titanic* for *Titanic*.
pub(super) fn short_names(trees: &[&Tree]) -> Vec<(String, (Option<usize>, String))> {
    let names = trees.iter().flat_map(|&tree| {
        let nouns =
            (0..tree.len()).filter(move |&noun| tree[noun].tag == Tag::Name && is_term(tree, noun));
        nouns.map(move |noun| (phrase_text(tree, noun), tree[noun].relation))
    });
    // A surname that never acts may be a place's.
    let subjects = IndexSet::<String>::from_iter(
        names.clone().filter(|(_, relation)| *relation == Deprel::Subject).map(|(name, _)| name),
    );
    let things =
        IndexSet::<String>::from_iter(trees.iter().filter_map(|tree| classed_as_thing(tree)));
    let names = IndexSet::<String>::from_iter(names.map(|(name, _)| name));
    let mut bearers = FxHashMap::<&str, Vec<&String>>::default();
    for name in &names {
        bearers.entry(name.rsplit(' ').next().unwrap_or(name)).or_default().push(name);
    }
    let alias = |name: &String| {
        let other = match (name.strip_prefix("the "), bearers.get(&**name).map(Vec::as_slice)) {
            (Some(bare), _) => names.get(bare)?,
            (None, Some(&[one, other])) => {
                let full = if one == name { other } else { one };
                let first = full.split(' ').next()?.to_lowercase();
                // Beside "Ann James", "James" is someone else.

                (is_given_name(&first)
                    && !is_given_name(&name.to_lowercase())
                    && subjects.contains(name)
                    && !things.contains(name)
                    && !PLACES.contains(&name.to_lowercase()))
                .then_some(full)?
            }
            _ => return None,
        };
        Some((name.clone(), (None, other.clone())))
    };
    names.iter().filter_map(alias).collect()
}
