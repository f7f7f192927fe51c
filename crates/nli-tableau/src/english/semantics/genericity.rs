//! Whether an indefinite or a bare plural subject speaks of some or of all.
//!
//! Carlson's observation decides most cases: an event, or a state at a place, is of some, and a
//! lasting property is of the kind. What could be either is doubtful, and gets no rule.

use super::terms::{is_definite, noun_phrase};
use crate::english::clause::{
    finite_verb, first_conjunct, is_passive, is_past, is_predicate, negator, subject,
};
use crate::english::coordination::is_collective_predicate;
use crate::english::lexicon::{
    ANIMALS, BASIC_PERSON_NOUNS, CATEGORIES, CONSEQUENCES, COVERING, KIND_PREDICATES, MASS_NOUNS,
    NATURAL_KINDS, REPORTS, RULE_SUBJECTS, STAGE_LEVEL_NOUNS, STAGE_LEVEL_STATES, TIME_NOUNS,
    among, is_person,
};
use crate::english::morphology::{Form, is_known_noun};
use crate::english::quantifier::Operator;
use crate::english::tree::{Deprel, Tag, Tree};

/// How an indefinite or a bare plural is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Genericity {
    /// *A dog barked*, *dogs are barking*, and whatever is no indefinite subject.
    Particular,
    /// *Dogs bark*, *a dog is an animal*.
    Generic,
    /// *Dogs are rare*, *a manager must sign*.
    Doubtful,
}

pub(super) fn genericity(tree: &Tree, noun: usize) -> Genericity {
    let first = first_conjunct(tree, noun);
    let Some(head) = tree[first].head.filter(|_| tree[first].relation == Deprel::Subject) else {
        return Genericity::Particular;
    };
    let is_plural = (tree[noun].tag == Tag::Plural || is_restricted_mass(tree, noun))
        && !tree.has(noun, Deprel::Determiner)
        && !tree.has(first, Deprel::Determiner);
    let is_singular = tree.has_determiner(noun, "a an");
    let Some(verb) = finite_verb(tree, head).filter(|_| is_plural || is_singular) else {
        return Genericity::Particular;
    };
    let is_supposed = tree[first_conjunct(tree, head)].relation == Deprel::Adverbial;
    if tree[head].tag == Tag::Verb(Form::Gerund) && !(is_plural && tree.has(noun, Deprel::Relative))
        || tree.reads(verb + 1, "being")
        || (is_singular && is_supposed)
    {
        return Genericity::Particular;
    }
    let is_defined = tree
        .dependents(noun, Deprel::Relative)
        .any(|clause| finite_verb(tree, clause).is_some() && !tree.first_word(clause).is(","));
    let is_restricted = tree.has(noun, Deprel::Relative) || tree.has(noun, Deprel::Oblique);
    let is_classed = tree[head].tag.is_nominal() && is_predicate(tree, head);
    let is_located =
        !is_classed && tree[head].tag.form().is_none() && tree[head].tag != Tag::Adjective;
    let is_hedged = tree.dependents(head, Deprel::Adverb).any(|word| {
        // After "either", it belongs to the first case alone.
        tree.dependent(head, Deprel::Correlative).is_none_or(|either| word < either)
            && !tree[word].is("always only")
            && Operator::of(tree, word).is_some_and(|operator| operator != Operator::Negation)
    });
    let is_of_kind = KIND_PREDICATES.contains(&tree[head].lemma)
        || is_collective_predicate(tree, head)
        || tree[verb].is("might could");
    let is_past = tree[verb].tag.form() == Some(Form::Past);
    let is_modal = tree[verb].tag.form() == Some(Form::Modal);
    let is_perfect = tree[verb].lemma == "have" && verb != head;
    let is_eventive = matches!(tree[head].tag, Tag::Verb(Form::Past | Form::Gerund));
    match () {
        () if is_singular && (is_past || is_perfect || is_located) => Genericity::Particular,
        () if is_hedged || is_of_kind || is_supposed => Genericity::Doubtful,
        // "Men who wore hats walked in" tells of some, and "men who cheated were fined" of all.
        () if is_plural
            && is_defined
            && is_eventive
            && !CONSEQUENCES.contains(&tree[head].lemma) =>
        {
            Genericity::Doubtful
        }
        () if is_plural && (is_defined || is_classed || has_floating_all(tree, head)) => {
            Genericity::Generic
        }
        () if is_plural && (is_past || is_perfect || is_located) => {
            let is_event = matches!(tree[head].tag, Tag::Verb(_)) && negator(tree, head).is_none();
            match () {
                () if is_event && !is_restricted => Genericity::Particular,
                () if is_located && !is_past && !is_modal && is_restricted => Genericity::Generic,
                () => Genericity::Doubtful,
            }
        }
        () if is_plural && tells_of_occasion(tree, noun, head, verb) => Genericity::Doubtful,
        () if is_plural => Genericity::Generic,
        () => of_singular(tree, noun, verb, is_defined),
    }
}

/// Whether a present or a future tells of one occasion, or of what some do for all: *guests are
/// angry today*, *scientists say*, *engineers will inspect it*, *trees line the street*.
fn tells_of_occasion(tree: &Tree, noun: usize, head: usize, verb: usize) -> bool {
    let (predicate, rest) = (&*tree[head].lemma, verb..tree.span(head).end);
    if tree[verb].is("can may must shall should") || negator(tree, head).is_some() {
        return false;
    }
    let is_dated = rest.clone().any(|word| {
        tree[word].is("today tomorrow tonight me my")
            || tree.reads(word, "next door")
            || (tree[word].is("this next")
                && tree[word].head.is_some_and(|noun| TIME_NOUNS.contains(&tree[noun].lower)))
    });
    let is_granted = CONSEQUENCES.contains(predicate) && !is_passive(tree, head);
    let is_bare = noun_phrase(tree, noun).len() == 1;
    let is_planned = tree[verb].is("will")
        && matches!(tree[head].tag, Tag::Verb(_))
        && !is_passive(tree, head)
        && !tree.has(head, Deprel::Adverbial);
    // A rule base may say that cats are hungry, but no rule says where they are stranded.
    let is_stage_level = STAGE_LEVEL_STATES.contains(&tree[head].lower)
        && (tree.has(head, Deprel::Oblique)
            || tree.mentions(rest.clone(), "here inside nearby outside there"));
    let is_report = !is_passive(tree, head)
        && (REPORTS.contains(predicate)
            || (among(predicate, "believe expect fear hope think")
                && tree.reads(head + 1, "that")));
    let is_spread = COVERING.contains(predicate)
        && tree.dependents(head, Deprel::Object).any(|object| is_definite(tree, object));
    let is_news = tree[head]
        .is("alarmed baffled furious needed outraged puzzled shocked sought stunned wanted")
        && is_bare;
    !is_granted
        && (is_dated
            || is_report
            || is_spread
            || is_news
            || (is_bare && (is_planned || is_stage_level)))
}

/// Whether *all* or *each* stands among the verbs, as in *the guests have all left*.
pub(super) fn has_floating_all(tree: &Tree, head: usize) -> bool {
    negator(tree, head).is_none()
        && tree
            .dependents(head, Deprel::Adverb)
            .any(|word| word < head && tree[word].is("all each"))
}

/// How *a dog* is meant, as the subject of a present or a modal `verb`.
///
/// It states a rule in a definition, a division into cases, or a law. Since the same frames tell of
/// one thing in *a passenger is a spy* and *a man who wears a hat walks in*, the words must agree.
fn of_singular(tree: &Tree, noun: usize, verb: usize, is_defined: bool) -> Genericity {
    let head = if tree[verb].relation == Deprel::Auxiliary {
        tree[verb].head.unwrap_or(verb)
    } else {
        verb
    };
    let (kind, predicate) = (&*tree[noun].lower, &*tree[head].lemma);
    let is_modal = tree[verb].tag.form() == Some(Form::Modal);
    let is_negated = negator(tree, head).is_some();
    let is_restricted = tree.has(noun, Deprel::Relative) || tree.has(noun, Deprel::Oblique);
    let is_norm = tree[verb].is("may must shall should");
    let is_basic =
        BASIC_PERSON_NOUNS.contains(kind) || (ANIMALS.contains(kind) && !is_predicate(tree, head));
    // Deixis ties a sentence to one occasion.
    let is_dated =
        tree.mentions(noun..tree.span(head).end, "here now today tomorrow tonight i me my mine");
    let is_episodic =
        is_dated || (is_basic && !is_norm) || STAGE_LEVEL_STATES.contains(&tree[head].lower);
    let is_verbal = matches!(tree[head].tag, Tag::Verb(_));
    let is_consequence = is_negated
        || is_passive(tree, head)
        || (CONSEQUENCES.contains(predicate) && predicate != "have")
        || (is_modal && !tree[verb].is("will would"));
    // "A lawyer who lives in Rome is rich" is gossip, and "a member who has paid is eligible" a rule.
    let is_of_class = !is_person(kind) || RULE_SUBJECTS.contains(kind);
    let is_lawlike = is_consequence
        || (is_of_class && (!is_verbal || predicate == "have") && !is_definite(tree, head));
    let generic_if = |holds| if holds { Genericity::Generic } else { Genericity::Doubtful };
    let is_division = tree.mentions(verb.saturating_sub(1)..tree.span(head).end, "either");
    match () {
        () if is_division || (among(kind, "person thing") && is_choice(tree, head)) => {
            generic_if(!is_dated)
        }
        () if is_defined && (is_modal || !tree.mentions(noun_phrase(tree, noun), "was were")) => {
            if is_episodic && !is_lawlike && !is_modal {
                Genericity::Particular
            } else {
                generic_if(is_lawlike && !is_episodic)
            }
        }
        // "To vote, a member must register."
        () if is_norm
            && tree
                .dependents(head, Deprel::Adverbial)
                .any(|aim| tree.first_word(aim).is("to in")) =>
        {
            generic_if(is_of_class && !is_episodic)
        }
        () if tree[head].tag.is_nominal() && is_predicate(tree, head) => {
            generic_if(is_definition(tree, noun, head))
        }

        () if is_modal && (is_restricted || is_negated) => generic_if(is_lawlike && !is_episodic),
        // "A user with an expired token is logged out."
        () if RULE_SUBJECTS.contains(kind)
            && !is_episodic
            && is_consequence
            && tree.mentions(noun..verb, "with without") =>
        {
            Genericity::Generic
        }
        // "A triangle has three sides."
        () if verb == head
            && predicate == "have"
            && NATURAL_KINDS.contains(kind)
            && noun_phrase(tree, noun).len() == 2
            && tree
                .dependents(head, Deprel::Object)
                .any(|part| tree[part].tag == Tag::Plural && !is_definite(tree, part)) =>
        {
            Genericity::Generic
        }
        () if is_modal => generic_if(tree[verb].is("may") && is_person(kind)),
        () if is_negated && verb != head && tree[verb].lemma == "do" => Genericity::Doubtful,
        () => Genericity::Particular,
    }
}

/// Whether a noun is like *data that is personal*, which is counted in portions as a plural is.
pub(super) fn is_restricted_mass(tree: &Tree, noun: usize) -> bool {
    tree[noun].tag == Tag::Noun
        && MASS_NOUNS.contains(&tree[noun].lower)
        && tree[noun].relation == Deprel::Subject
        && tree
            .dependents(noun, Deprel::Relative)
            .any(|clause| tree.first_word(clause).is("that which"))
}

/// Whether a predicate is a list with *or*.
fn is_choice(tree: &Tree, head: usize) -> bool {
    let mut conjunctions = tree
        .dependents(head, Deprel::Conjunct)
        .flat_map(|later| tree.dependents(later, Deprel::Conjunction));
    tree[head].tag != Tag::Verb(Form::Gerund) && conjunctions.any(|word| tree[word].is("or"))
}

/// Whether *a `noun` is a `class`* says what the noun means, or where it belongs in a taxonomy.
fn is_definition(tree: &Tree, noun: usize, class: usize) -> bool {
    let (kind, genus) = (&*tree[noun].lower, &*tree[class].lower);
    let is_indefinite = !is_definite(tree, class) && tree[class].tag != Tag::Name;
    let is_spelled_out =
        tree.has(class, Deprel::Relative) && (kind == genus || CATEGORIES.contains(genus));
    let is_of_occasion = STAGE_LEVEL_NOUNS.contains(kind) || BASIC_PERSON_NOUNS.contains(kind);
    let is_term_of_art = !is_known_noun(kind) && !is_person(kind);
    is_indefinite
        && (is_spelled_out
            || kind == genus
            || among(genus, "person human")
            || (!is_of_occasion && (CATEGORIES.contains(genus) || is_term_of_art)))
}

/// Whether the subject speaks of some or all of a kind.
pub(super) fn has_general_subject(tree: &Tree) -> bool {
    subject(tree, tree.root()).is_some_and(|noun| genericity(tree, noun) != Genericity::Particular)
}

/// Whether *the* with a plural speaks of every one: a clause or a phrase says which they are, and the
/// sentence tells how they stand. Of what a crowd did, *the* allows exceptions.
pub(super) fn is_exhaustive(tree: &Tree, noun: usize) -> bool {
    let is_delimited = noun_phrase(tree, noun).end > noun + 1;
    let is_defined = tree
        .dependents(noun, Deprel::Relative)
        .any(|clause| tree.first_word(clause).is("who that which whose"));
    let root = tree.root();
    let is_event = is_past(tree) || tree[root].tag == Tag::Verb(Form::Gerund);
    // A body votes and decides over the heads of some of its members.
    let is_decision = among(&tree[root].lemma, "decide elect vote");
    let is_total =
        has_floating_all(tree, root) || (is_delimited && (is_defined || !is_event) && !is_decision);
    tree[noun].tag == Tag::Plural
        && tree[0].is("the")
        && is_total && !KIND_PREDICATES.contains(&tree[root].lemma)
        // "The judges are Ann and Bob", "are twelve" and "are a team" tell of them as one.
        && !(is_predicate(tree, root) && matches!(tree[root].tag, Tag::Name | Tag::Number | Tag::Noun))
        && !tree.mentions(noun..tree.len(), "different generally largely mainly mostly usually various")
}
