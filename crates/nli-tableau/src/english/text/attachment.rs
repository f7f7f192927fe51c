//! Corrects the tags and attachments of the cheapest parse, where a wrong one would change its logic.
//!
//! The grammar's costs see two neighbouring phrases at a time. These corrections see the whole tree,
//! and where both attachments are possible they take the one that claims less.

use crate::english::clause;
use crate::english::lexicon::{DEMONYMS, INVARIANT_PLURALS, MALE, TIME_NOUNS, VERB_NOUNS, among};
use crate::english::morphology::{Agreement, Form, is_known_verb, verb_readings};
use crate::english::quantifier::{Quantifier, is_ranked};
use crate::english::tree::{Deprel, Tag, Tree};

/// Verbs whose phrase after the object says where it goes.
const PLACING: &str =
    "add bring give hand hang lay leave move pay place pour put send set show store take throw";

pub(super) fn correct(tree: &mut Tree) {
    retag(tree);
    restore_passive(tree);
    determine_by_only(tree);
    determine_by_most(tree);
    modify_quantifier(tree);
    float_all(tree);
    restrict_universals(tree);
    widen_condition(tree);
}

/// Tells *a French cook* from a name, *Bill* from a bill, and the present of *cost* and *cut*
/// from their past.
fn retag(tree: &mut Tree) {
    let is_present = tree
        .words
        .iter()
        .any(|word| matches!(word.tag.form(), Some(Form::Present | Form::Third | Form::Modal)));
    for at in 0..tree.len() {
        let word = &tree[at];
        let subject =
            clause::subject(tree, at).or(word.head.filter(|_| word.relation == Deprel::Relative));
        let is_plural =
            subject.is_some_and(|noun| clause::agreement(tree, noun) != Agreement::Singular);

        let first = word.head.filter(|_| word.relation == Deprel::Conjunct).unwrap_or(at);
        tree[at].tag = match word.tag {
            Tag::Verb(Form::Past)
                if word.lower == word.lemma && is_plural && (is_present || word.is("cost fit")) =>
            {
                Tag::Verb(Form::Present)
            }
            Tag::Noun if word.is(INVARIANT_PLURALS) && is_plural_subject(tree, at) => Tag::Plural,
            // "Smoking" names an activity.
            Tag::Verb(Form::Gerund)
                if word.relation == Deprel::Subject && tree.span(at).len() == 1 =>
            {
                Tag::Noun
            }
            Tag::Name if DEMONYMS.contains(&word.lower) && word.relation == Deprel::Modifier => {
                Tag::Adjective
            }
            Tag::Name if DEMONYMS.contains(&word.lower) && clause::is_copular(tree, first) => {
                Tag::Adjective
            }
            Tag::Name if word.lower.strip_suffix('s').is_some_and(|one| DEMONYMS.contains(one)) => {
                Tag::Plural
            }
            Tag::Noun
                if word.is_capitalised()
                    && MALE.contains(&word.lower)
                    && VERB_NOUNS.contains(&word.lower)
                    && !tree.has(at, Deprel::Determiner) =>
            {
                Tag::Name
            }
            // "A Ferrari" and "every APP" are of a kind.
            Tag::Name
                if tree.has_determiner(at, "a an every each no")
                    && !word.text.starts_with(['"', '“']) =>
            {
                Tag::Noun
            }
            tag => tag,
        };
        // The number in "a 9-year-old child" counts no children.
        if tree[at].relation == Deprel::Determiner
            && tree[at].lower.starts_with(char::is_numeric)
            && tree[at]
                .lower
                .split_once('-')
                .is_some_and(|(_, unit)| unit.starts_with(char::is_alphabetic))
        {
            (tree[at].tag, tree[at].relation) = (Tag::Adjective, Deprel::Modifier);
        }
        if DEMONYMS.contains(&tree[at].lower) && tree.has_determiner(at, "a an") {
            tree[at].tag = Tag::Noun;
        }
    }
}

/// Makes a verb of the *broken* in *was broken by a ball*, which is listed as an adjective.
fn restore_passive(tree: &mut Tree) {
    let root = tree.root();
    let has_agent =
        tree.dependents(root, Deprel::Oblique).any(|agent| tree.first_word(agent).is("by"));
    if tree[root].tag == Tag::Adjective
        && has_agent
        && let Some((base, form)) =
            verb_readings(&tree[root].lower).into_iter().find(|(base, form)| {
                *form == Form::Participle && is_known_verb(base) && *base != tree[root].lower
            })
    {
        (tree[root].tag, tree[root].lemma) = (Tag::Verb(form), base);
    }
}

fn is_plural_subject(tree: &Tree, noun: usize) -> bool {
    let verb = tree[noun]
        .head
        .filter(|_| tree[noun].relation == Deprel::Subject)
        .and_then(|head| clause::finite_verb(tree, head));
    verb.is_some_and(|verb| tree[verb].tag.form() == Some(Form::Present) || tree[verb].is("were"))
        && !tree.has(noun, Deprel::Conjunct)
}

/// Makes the *only* of *only old members vote* the determiner of the subject.
fn determine_by_only(tree: &mut Tree) {
    let subject = clause::subject(tree, tree.root()).filter(|&noun| tree.is_bare_plural(noun));
    if let Some(noun) = subject
        .filter(|&noun| tree[0].is("only") && tree.span(noun).start <= 1 && tree.span(0).len() == 1)
    {
        (tree[0].head, tree[0].relation, tree[0].tag) =
            (Some(noun), Deprel::Determiner, Tag::Determiner);
    }
}

/// Makes the *most* of *most good cooks* a determiner. A superlative would have *the*.
fn determine_by_most(tree: &mut Tree) {
    for most in 0..tree.len() {
        let adjective = tree[most]
            .head
            .filter(|&word| tree[most].is("most") && tree[word].relation == Deprel::Modifier);
        let noun =
            adjective.and_then(|word| tree[word].head).filter(|&noun| tree.is_bare_plural(noun));
        if noun.is_some() {
            (tree[most].head, tree[most].relation, tree[most].tag) =
                (noun, Deprel::Determiner, Tag::Determiner);
        }
    }
}

/// Takes the *all* of *the guests are all doctors* from the predicate, since it counts the subject.
fn float_all(tree: &mut Tree) {
    let root = tree.root();
    let all = tree.dependent(root, Deprel::Determiner).filter(|&word| {
        tree[word].is("all")
            && tree[root].tag == Tag::Plural
            && word > 0
            && tree[word - 1].is("are were")
            && tree.dependents(root, Deprel::Determiner).count() == 1
            && tree.span(word).len() == 1
    });
    if let Some(all) = all {
        (tree[all].relation, tree[all].tag) = (Deprel::Adverb, Tag::Adverb);
    }
}

/// Gives the *almost* of *almost nobody left* to the subject.
fn modify_quantifier(tree: &mut Tree) {
    let subject = clause::subject(tree, tree.root()).filter(|&noun| tree.span(noun).start == 1);
    if subject.is_some()
        && tree[0].is("almost exactly hardly nearly scarcely")
        && tree[0].head == Some(tree.root())
    {
        tree[0].head = subject;
    }
}

/// Whether it is like *they do not pay and leave*, where *not* may or may not reach the second verb.
pub(super) fn has_unclear_negation(tree: &Tree) -> bool {
    (0..tree.len()).any(|verb| {
        let has_do_not =
            tree.dependents(verb, Deprel::Auxiliary).any(|word| tree.reads(word, "do not"));
        let is_bare = |later: usize| {
            tree[later].tag == Tag::Verb(Form::Base)
                && tree.is_joined_by(later, "and")
                && !tree.has(later, Deprel::Auxiliary)
        };
        has_do_not
            && !tree.has(verb, Deprel::Correlative)
            && tree.dependents(verb, Deprel::Conjunct).any(is_bare)
    })
}

/// Gives the condition of *A and B if C* to the whole list, unless a comma sets *B* apart. Left on
/// *B*, it would have the sentence assert *A*.
fn widen_condition(tree: &mut Tree) {
    let root = tree.root();
    let is_condition = |tree: &Tree, clause: usize| {
        let opener = tree.opener(clause);
        tree[clause].relation == Deprel::Adverbial
            && opener.is_some_and(|word| tree[word].is("if unless only provided whenever"))
    };
    let Some(last) = tree.dependents(root, Deprel::Conjunct).next_back() else { return };
    let is_apart =
        tree.first_word(last).is(", ;") && tree.dependents(root, Deprel::Conjunct).count() == 1;
    let mut conditions = (0..tree.len()).filter(|&clause| is_condition(tree, clause));
    if let (Some(clause), None) = (conditions.next(), conditions.next())
        && tree[clause].head == Some(last)
        && clause > last
        && !is_apart
    {
        tree[clause].head = Some(root);
    }
}

/// Gives the phrase after *every book* to the noun. Left on the verb, *read every book on the shelf*
/// would be about all books. On the noun it only makes the sentence say less.
fn restrict_universals(tree: &mut Tree) {
    for phrase in 0..tree.len() {
        let Some(verb) = tree[phrase].head.filter(|&verb| {
            tree[phrase].relation == Deprel::Oblique && matches!(tree[verb].tag, Tag::Verb(_))
        }) else {
            continue;
        };
        let start = tree.span(phrase).start;
        let is_argument = |&noun: &usize| {
            matches!(tree[noun].relation, Deprel::Object | Deprel::Oblique)
                && tree.span(noun).end == start
        };
        let Some(noun) =
            tree.children(verb).find(is_argument).filter(|&noun| tree[noun].tag.is_nominal())
        else {
            continue;
        };
        let is_wide = Quantifier::of(tree, noun) == Quantifier::Every
            || tree.mentions(tree.span(noun), "most")
            || is_ranked(tree, noun);
        let is_goal = tree[start].is("to into onto")
            || (among(&tree[verb].lemma, PLACING) && !tree[start].is("from with"));
        if is_wide
            && !is_goal
            && tree.has(phrase, Deprel::Marker)
            && !TIME_NOUNS.contains(&tree[noun].lower)
        {
            tree[phrase].head = Some(noun);
        }
    }
}
