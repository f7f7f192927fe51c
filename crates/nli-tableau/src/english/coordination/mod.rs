//! *And*, *or*, *nor* and *but*, at any depth of a sentence.

mod list;
mod scope;
mod unity;

use self::list::{Level, List};
use self::scope::Operator;
use super::analysis::{Analysis, Connective, Fit, Part};
use super::anaphora::{is_bound, standalone, without_linkers};
use super::clause::{self, negator};
use super::morphology::{Agreement, article};
use super::negation::{in_positive_context, without_not};
use super::tree::{Conjunction, Relation, Tag, Tree};

/// The analyses of a sentence by each of its lists, outermost first. `negated` chooses the lists
/// under a negation or the others, since a negation has to come out before its lists split.
pub(super) fn analyses(tree: &Tree, negated: bool) -> impl Iterator<Item = Analysis> {
    let mut heads: Vec<usize> =
        (0..tree.len()).filter(|&word| tree.has(word, Relation::Conjunct)).collect();
    heads.sort_by_cached_key(|&head| {
        // A list of subjects has the predicate in its scope, unless that is a whole clause.
        let clauses = tree
            .dependents(head, Relation::Conjunct)
            .any(|later| tree.has(later, Relation::Subject));
        let subjects = tree[head].relation == Relation::Subject;
        (tree.ancestors(head).count() - usize::from(subjects), !clauses, head)
    });
    heads.into_iter().filter_map(move |head| analyse(tree, List::at(tree, head)?, negated))
}

fn analyse(tree: &Tree, list: List, negated: bool) -> Option<Analysis> {
    let beyond = beyond_bound(tree, &list);
    if beyond.is_none() && unity::is_one(tree, &list) {
        return None;
    }
    let mut operators = scope::operators(tree, &list)?;
    let under_not = operators.contains(&Operator::Negation);
    let phrasal = list.level != Level::Clause;
    // In "not a doctor but a lawyer", "not" covers the first conjunct alone.
    let corrects = list.conjunction == Conjunction::But && under_not && list.level == Level::Phrase;
    if negated != (under_not && !corrects) {
        return None;
    }
    let mut parts = vec![Part::affirmed(first_part(tree, &list)?)];
    match beyond {
        Some(tree) => parts.push(Part::affirmed(tree)),
        None => {
            for &conjunct in &list.later {
                parts.push(later_part(tree, &list, conjunct)?);
            }
        }
    }
    let mut connective =
        if list.conjunction == Conjunction::Or { Connective::Or } else { Connective::And };
    match list.conjunction {
        Conjunction::Nor if under_not && !list.is_announced() => connective = Connective::Or,
        Conjunction::Nor if !list.is_announced() && list.level == Level::Phrase => return None,
        Conjunction::Nor => {
            for part in parts.iter_mut().skip(usize::from(!list.is_announced())) {
                part.negated = true;
                part.tree = in_positive_context(&part.tree, 0);
            }
        }
        Conjunction::But if corrects => {
            operators.retain(|&operator| operator != Operator::Negation);
            for Part { tree, .. } in &mut parts[1..] {
                *tree = without_not(tree, negator(tree, tree.root())?);
            }
        }
        Conjunction::But if list.level == Level::Phrase && tree[list.head].tag.is_nominal() => {
            // Otherwise it means "except".
            let predicate = tree.has(list.head, Relation::Auxiliary)
                || tree.has(list.later[0], Relation::Marker);
            (predicate || list.is_announced() || parts[1].negated).then_some(())?;
        }
        _ => {}
    }
    // "Some cats neither purr nor mew" does not say that no cat purrs.
    if parts.iter().any(|part| part.negated)
        && operators.iter().any(|&operator| operator != Operator::Possibility)
    {
        return None;
    }
    let (connective, mut fit) = scope::lift(connective, &operators);
    if !phrasal && tree[list.head].head.is_none() {
        let bound = parts.windows(2).any(|pair| is_bound(&pair[1].tree, &pair[0].tree));
        match connective {
            Connective::And if bound => fit = Fit::Stronger,
            _ if bound => return None,
            _ => parts = standalone_clauses(parts)?,
        }
    }
    Some(Analysis { rule: rule_name(&list), connective, parts, fit })
}

/// The second case of *seven or more points* or *seven points or more*: *more than seven points*.
fn beyond_bound(tree: &Tree, list: &List) -> Option<Tree> {
    let comparative = &tree[list.tail.end - 1];
    let is_bound = list.tail.len() == 2
        && list.conjunction == Conjunction::Or
        && comparative.is("more fewer less");
    let mut words = tree.dependents(list.head, Relation::Determiner).chain([list.head]);
    // "One or more cats" would leave "more than one cats".
    let number =
        words.find(|&word| is_bound && tree[word].tag == Tag::Number && !tree[word].is("one 1"))?;
    let mut part = tree.clone();
    part[number].respell(&tree[number].lower);
    let than = Tree::word(&format!("{} than", comparative.lower), Tag::Adverb);
    part.insert(tree.span(number).start, than, number, Relation::Adverb);
    Some(part.without(list.tail.start + 1..list.tail.end + 1))
}

fn rule_name(list: &List) -> &'static str {
    match (list.conjunction, list.is_announced()) {
        (Conjunction::And, _) => "and",
        (Conjunction::Or, _) => "or",
        (Conjunction::Nor, true) => "neither",
        (Conjunction::Nor, false) => "nor",
        (Conjunction::But, _) => "but",
    }
}

fn standalone_clauses(parts: Vec<Part>) -> Option<Vec<Part>> {
    let mut done: Vec<Part> = Vec::new();
    for part in parts {
        let alone = standalone(&part.tree, done.last().map(|earlier| &earlier.tree))?;
        done.push(Part { negated: alone.negated || part.negated, ..alone });
    }
    Some(done)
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
    let relation = tree[list.head].relation;
    let verb = tree[list.head].head.filter(|_| relation == Relation::Subject);
    let floating = |word: usize| {
        verb.is_some_and(|verb| (list.tail.end..verb).contains(&word))
            && tree[word].is("both each all")
            && tree[word].tag != Tag::Determiner
            || verb.is_some_and(|verb| {
                word < verb
                    && tree[verb].tag != Tag::Noun
                    && tree[word].head == Some(verb)
                    && tree[word].is("both")
            })
    };
    let wanted = |word: usize| wanted(word) && !floating(word);
    let mut part = tree.keep(wanted);
    let noun = (0..conjunct).filter(|&word| wanted(word)).count();
    for word in 1..=noun.min(part.len().checked_sub(1)?) {
        if part[word - 1].is("a an")
            && part[word - 1].tag == Tag::Determiner
            && conjunct != list.head
        {
            let fitting = article(&part[word].lower);
            if part[word - 1].head == Some(noun) || part[word - 1].head == part[noun].head {
                part[word - 1].respell(fitting);
            }
        }
    }
    if list.level == Level::Phrase {
        fit_noun(&mut part, noun)?;
    }
    Some(part.trimmed())
}

/// Restores case and agreement around a noun that was one of a list.
fn fit_noun(part: &mut Tree, mut noun: usize) -> Option<()> {
    const CASES: [(&str, &str); 5] =
        [("I", "me"), ("he", "him"), ("she", "her"), ("we", "us"), ("they", "them")];
    if let Some(counted) = part[noun].head.filter(|&head| {
        part[noun].relation == Relation::Determiner
            && part[head].tag == Tag::Plural
            && part[noun].is("one 1")
    }) {
        clause::make_singular(&mut part[counted])?;
        noun = counted;
    }
    let relation = part[noun].relation;
    let case = CASES.iter().find(|(nominative, accusative)| {
        part[noun].text.eq_ignore_ascii_case(nominative) || part[noun].is(accusative)
    });
    if let (Some((nominative, accusative)), Some(_)) = (case, part[noun].head) {
        part[noun].respell(if relation == Relation::Subject { nominative } else { accusative });
    }
    if clause::subject(part, noun).is_some_and(|subject| part[subject].is("there")) {
        clause::agree(part, noun, noun);
    } else if let (Relation::Subject, Some(head)) = (relation, part[noun].head) {
        clause::agree(part, head, noun);
        let predicate = part[head].tag == Tag::Plural && !part.has(head, Relation::Marker);
        if predicate && clause::agreement(part, noun) != Agreement::Plural {
            clause::make_one_of(part, head)?;
        }
    }
    Some(())
}
