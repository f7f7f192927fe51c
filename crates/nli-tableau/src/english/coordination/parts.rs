//! Cutting a sentence down to one conjunct of a list, and mending its grammar.

use super::list::{Level, List};
use crate::english::analysis::Part;
use crate::english::anaphora::{standalone, without_linkers};
use crate::english::clause;
use crate::english::morphology::{Agreement, article};
use crate::english::pronoun::{Case, in_case};
use crate::english::tree::{Conjunction, Deprel, Tag, Tree};

/// A sentence for each conjunct.
pub(super) fn all(tree: &Tree, list: &List) -> Option<Vec<Part>> {
    let first = first_part(tree, list).map(Part::affirmed);
    let later = list.later.iter().map(|&conjunct| {
        beyond_bound(tree, list).map(Part::affirmed).or_else(|| later_part(tree, list, conjunct))
    });
    std::iter::once(first).chain(later).collect()
}

/// The second case of *seven or more points* or *seven points or more*: *more than seven points*.
pub(super) fn beyond_bound(tree: &Tree, list: &List) -> Option<Tree> {
    let comparative = &tree[list.tail.end - 1];
    let is_bound = list.tail.len() == 2
        && list.conjunction == Conjunction::Or
        && comparative.is("more fewer less");
    let mut words = tree.dependents(list.head, Deprel::Determiner).chain([list.head]);
    // "One or more cats" would leave "more than one cats".
    let number =
        words.find(|&word| is_bound && tree[word].tag == Tag::Number && !tree[word].is("one 1"))?;
    let mut part = tree.clone();
    part[number].respell(&tree[number].lower);
    let than = Tree::word(&format!("{} than", comparative.lower), Tag::Adverb);
    part.insert(tree.span(number).start, than, number, Deprel::Adverb);
    Some(part.without(list.tail.start + 1..list.tail.end + 1))
}

fn first_part(tree: &Tree, list: &List) -> Option<Tree> {
    let inverts = list.level == Level::Clause
        && tree
            .words
            .get(list.correlative.end)
            .is_some_and(|word| matches!(word.tag, Tag::Auxiliary(_)));
    let wanted = |word: usize| !list.tail.contains(&word) && !list.correlative.contains(&word);
    let part = cut(tree, list, list.head, wanted)?;
    Some(match list.conjunction {
        _ if inverts => standalone(&part, None)?.tree,
        Conjunction::But if list.is_announced() => without_linkers(&part),
        _ => part,
    })
}

fn later_part(tree: &Tree, list: &List, conjunct: usize) -> Option<Part> {
    let shared = list.shared_until(tree, conjunct);
    let mut own = List::words_of(tree, conjunct);
    let negated = list.level == Level::Phrase && tree[own.start].is("not") && own.start < conjunct;
    own.start += usize::from(negated);
    let wanted = |word: usize| {
        (word < shared && !list.correlative.contains(&word))
            || own.contains(&word)
            || word >= list.tail.end
    };
    let part = cut(tree, list, conjunct, wanted)?;
    Some(Part {
        tree: if list.level == Level::Clause { part } else { without_linkers(&part) },
        negated,
    })
}

/// The sentence of the `wanted` words, with `conjunct` alone in the place of the list.
fn cut(tree: &Tree, list: &List, conjunct: usize, wanted: impl Fn(usize) -> bool) -> Option<Tree> {
    let wanted = |word: usize| wanted(word) && !is_floating(tree, list, word);
    let mut part = tree.keep(wanted);
    let noun = (0..conjunct).filter(|&word| wanted(word)).count();
    let head = part.words.get(noun)?.head;
    for word in 0..noun {
        if part[word].is("a an")
            && part[word].relation == Deprel::Determiner
            && [Some(noun), head].contains(&part[word].head)
            && conjunct != list.head
        {
            let fitting = article(&part[word + 1].lower);
            part[word].respell(fitting);
        }
    }
    if list.level == Level::Phrase {
        fit_noun(&mut part, noun)?;
    }
    Some(part.trimmed())
}

/// Whether a word is like the *both* of *Ann and Bob are both tall*.
fn is_floating(tree: &Tree, list: &List, word: usize) -> bool {
    let first = &tree[list.head];
    let before_predicate = first.head.is_some_and(|verb| (list.tail.end..verb).contains(&word));
    first.relation == Deprel::Subject && before_predicate && tree[word].is("both each all")
}

/// Restores case and agreement around a noun that was one of a list.
fn fit_noun(part: &mut Tree, mut noun: usize) -> Option<()> {
    if let Some(counted) = part[noun].head.filter(|&head| {
        part[noun].relation == Deprel::Determiner
            && part[head].tag == Tag::Plural
            && part[noun].is("one 1")
    }) {
        clause::make_singular(&mut part[counted]);
        noun = counted;
    }
    let relation = part[noun].relation;
    let case = if relation == Deprel::Subject { Case::Nominative } else { Case::Accusative };
    if part[noun].head.is_some()
        && part[noun].is("i me he him she her we us they them")
        && let Some(form) = in_case(&part[noun].lower, case)
    {
        part[noun].respell(form);
    }
    if clause::subject(part, noun).is_some_and(|subject| part[subject].is("there")) {
        clause::agree(part, noun, noun);
    } else if let (Deprel::Subject, Some(head)) = (relation, part[noun].head) {
        clause::agree(part, head, noun);
        let predicate = part[head].tag == Tag::Plural && !part.has(head, Deprel::Marker);
        if predicate && clause::agreement(part, noun) != Agreement::Plural {
            clause::make_one_of(part, head)?;
        }
    }
    Some(())
}
