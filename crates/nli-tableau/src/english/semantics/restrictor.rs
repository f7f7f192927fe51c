//! The restrictor of a quantifier, as sentences about its variable: *every tall student who sings*
//! has *X is a tall student* and *X sings*.

use std::ops::Range;

use super::draft::{Draft, sentence};
use super::terms::noun_phrase;
use crate::english::clause::finite_verb;
use crate::english::lexicon::{MASS_NOUNS, PREPOSITIONS};
use crate::english::pronoun::{Case, POSSESSIVES, declined};
use crate::english::tree::{Deprel, Tag, Tree};

pub(super) const ANYTHING: &str = "thing things everything something anything nothing all";
const ANYONE: &str = "everyone everybody someone somebody anyone anybody nobody those";

/// That `variable` is one of what `noun` counts, unless that says nothing.
pub(super) fn restrictor(
    tree: &Tree,
    draft: &Draft,
    noun: usize,
    variable: &str,
) -> Option<String> {
    membership(tree, draft, noun, noun_phrase(tree, noun), variable)
}

/// The same as a conjunction, with a relative clause apart. Left in, a list in that clause could be
/// read as a list of predicates: *X is someone who sings or is rich*.
pub(super) fn restrictors(tree: &Tree, draft: &Draft, noun: usize, variable: &str) -> Vec<String> {
    let phrase = noun_phrase(tree, noun);
    let last = tree
        .dependents(noun, Deprel::Relative)
        .find(|&clause| tree.span(clause).end == phrase.end && finite_verb(tree, clause).is_some());
    let apart = last.and_then(|clause| {
        let mut singular = draft.clone();
        singular.one_of(tree, noun, false);
        Some((tree.span(clause).start, relative_clause(tree, &singular, clause, variable)?))
    });
    match apart {
        Some((end, clause)) => membership(tree, draft, noun, phrase.start..end, variable)
            .into_iter()
            .chain([clause])
            .collect(),
        None => Vec::from_iter(restrictor(tree, draft, noun, variable)),
    }
}

fn membership(
    tree: &Tree,
    draft: &Draft,
    noun: usize,
    phrase: Range<usize>,
    variable: &str,
) -> Option<String> {
    let is_no_one = tree.reads(noun, "no one");
    let is_bare = tree.dependent(noun, Deprel::Modifier).is_none()
        && phrase.end == noun + 1 + usize::from(is_no_one);
    let mut draft = draft.clone();
    let possessor = tree.dependents(noun, Deprel::Determiner).find(|&word| {
        tree[word].is(POSSESSIVES) || tree.children(word).any(|mark| tree[mark].is("'s '"))
    });
    for determiner in tree.dependents(noun, Deprel::Determiner) {
        let is_quantifier = |&word: &usize| Some(determiner) != possessor || tree[word].is("all");
        tree.span(determiner).filter(is_quantifier).for_each(|word| draft.erase(word..word + 1));
    }
    tree.dependents(noun, Deprel::Modifier)
        .filter(|&word| tree[word].is("only"))
        .for_each(|word| draft.erase(word..word + 1));
    let is_mass = tree[noun].tag == Tag::Noun
        && (MASS_NOUNS.contains(&tree[noun].lower) || tree[phrase.start].is("all"));
    draft.one_of(tree, noun, possessor.is_none() && !is_mass && tree[noun].tag != Tag::Pronoun);
    if tree[noun].is(ANYONE) || is_no_one {
        draft.put(noun..noun + 1 + usize::from(is_no_one), "a person");
    } else if tree[noun].is(ANYTHING) && is_bare {
        return None;
    } else if tree[noun].tag == Tag::Pronoun {
        draft.put_word(noun, "something");
    }
    Some(format!("{variable} is {}.", draft.phrase(phrase).trim_end_matches('.')))
}

/// A relative clause with `subject` in its gap.
pub(super) fn relative_clause(
    tree: &Tree,
    draft: &Draft,
    clause: usize,
    subject: &str,
) -> Option<String> {
    let words = tree.span(clause);
    let words = words.start + usize::from(tree[words.start].is(","))..words.end;
    let mut draft = draft.clone();
    let first = &tree[words.start];
    // "Who sings and who dances" needs its subject once.
    let later = tree
        .dependents(clause, Deprel::Conjunct)
        .flat_map(|later| tree.dependents(later, Deprel::Marker));
    later
        .filter(|&word| tree[word].is("who that which"))
        .for_each(|word| draft.erase(word..word + 1));
    if first.is("whose") {
        return Some(sentence(&format!(
            "{} {}",
            declined(subject, Case::Possessive),
            draft.phrase(words.start + 1..words.end)
        )));
    }
    let start = words.start + usize::from(first.is("who whom that which"));
    if !tree.has(clause, Deprel::Subject) {
        return (start > words.start)
            .then(|| sentence(&format!("{subject} {}", draft.phrase(start..words.end))));
    }
    let is_stranded = |&word: &usize| {
        PREPOSITIONS.contains(&tree[word].lower)
            && tree[word].relation == Deprel::Adverb
            && !tree[word].is("up out off down")
    };
    let lacks_object = matches!(tree[clause].tag, Tag::Verb(_))
        && !tree.has(clause, Deprel::Object)
        && !tree.has(clause, Deprel::Complement);
    let gap = words.clone().rfind(is_stranded).or(lacks_object.then_some(clause))?;
    if first.is("where when")
        || PREPOSITIONS.contains(&first.lower)
        || tree.has(clause, Deprel::Conjunct)
    {
        return None;
    }
    draft.append(gap, &declined(subject, Case::Accusative));
    Some(sentence(&draft.phrase(start..words.end)))
}
