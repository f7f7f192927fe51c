//! Lists that name one thing, or act as one, and so must stay whole.
//!
//! *Ann and Bob sang* is distributive, and *Ann and Bob met* is collective. Grammar does not tell the
//! two apart, so word lists do. A list of subjects splits only if its predicate is known to distribute.

use super::list::{Level, List};
use crate::english::clause::{agreement, finite_verb, is_passive, negator, subject};
use crate::english::lexicon::{
    ADJECTIVES, CONSEQUENCES, INTRANSITIVE, NOUNS, WordSet, among, is_animate,
};
use crate::english::morphology::{Agreement, Form, is_common_word};
use crate::english::tree::{Conjunction, Deprel, Tag, Tree};

/// Verbs that, without an object, say what their subjects do to each other.
static RECIPROCAL: WordSet = WordSet::new(
    "agree argue assemble battle blend chat clash coexist coincide collaborate collide combine
     communicate compete conflict connect converge converse cooperate correspond date debate
     differ disagree diverge divorce embrace engage fight flirt gather hug interact intersect join
     kiss link marry match meet merge mingle mix negotiate overlap part quarrel reconcile relate
     reunite separate split talk team touch unite wed wrestle",
);

/// Verbs that take their subjects together even with an object.
static JOINT: WordSet = WordSet::new(
    "compose comprise constitute equal exchange form outnumber outweigh share split surround swap
     total",
);

/// Verbs that hold of each of their subjects, even with an object.
static DISTRIBUTIVE: WordSet = WordSet::new(
    "admire attend believe call drink eat enjoy enter fail fear feel hate hear join know leave like
     finish love meet miss need pass prefer read remember see sign smoke speak study take teach
     think understand use visit want watch wear",
);

/// Adjectives that may hold of a mixture or a sum, and of no part of it.
static CUMULATIVE: WordSet = WordSet::new(
    "adequate dangerous deadly enough expensive explosive fatal harmful heavy lethal poisonous
     sufficient toxic unsafe worth",
);

/// Adjectives and nouns that relate their subjects to each other.
static RELATIONAL: WordSet = WordSet::new(
    "acquaintances adjacent alike allies brothers classmates close colleagues compatible connected
     cousins distinct enemies engaged equal equals equivalent friends identical incompatible
     inseparable lovers married neighbors neighbours opponents opposites parallel parents partners
     related relatives rivals roommates separate siblings similar sisters spouses strangers
     synonyms teammates twins unrelated",
);

/// Verbs that take their objects together.
static COMBINING: WordSet = WordSet::new(
    "alternate balance blend combine compare compose comprise confuse connect consist contrast
     distinguish divide equate introduce join link marry merge mix multiply reconcile separate swap
     unite",
);

/// Nouns for a whole made of what follows their *of*.
static WHOLES: WordSet = WordSet::new(
    "alliance alloy average blend border coalition combination comparison compound confluence
     consisting corner couple difference duo fusion hybrid intersection junction marriage merger
     mix mixture number pair product ratio sum team total trio union",
);

static MEASURE_NOUNS: WordSet = WordSet::new(
    "cent cents day days dollar dollars feet foot hour hours inch inches mile miles minute minutes
     month months ounce ounces pence pound pounds second seconds week weeks yard yards year years",
);

static COLOURS: WordSet = WordSet::new(
    "black blue brown gold gray green grey orange pink purple red silver tan white yellow",
);

/// What follows *or* in a bound or an estimate.
const AFTER_OR_IN_BOUND: &str =
    "so not more less fewer greater higher lower later earlier older younger above
    below over under longer otherwise other";

/// Words after which *but* means *except*.
const BEFORE_EXCEPTION: &str =
    "all any anybody anyone anything everybody everyone everything nobody none nothing one";

const IDIOMS: [&str; 24] = [
    "antigua and barbuda",
    "back and forth",
    "bed and breakfast",
    "bosnia and herzegovina",
    "bread and butter",
    "by and large",
    "fish and chips",
    "gin and tonic",
    "give or take",
    "here and there",
    "husband and wife",
    "in and out",
    "law and order",
    "macaroni and cheese",
    "more or less",
    "now and then",
    "off and on",
    "on and off",
    "pros and cons",
    "rhythm and blues",
    "rock and roll",
    "sooner or later",
    "trial and error",
    "trinidad and tobago",
];

/// Whether a list is a name, an idiom, a bound or a group, of which no member says its own thing.
pub(super) fn is_indivisible(tree: &Tree, list: &List) -> bool {
    let bounds = tree[list.tail.start - 1].tag == Tag::Number
        && tree
            .mentions(list.tail.start + 1..tree.len().min(list.tail.start + 2), AFTER_OR_IN_BOUND);
    if bounds || is_quoted(tree, list) {
        return true;
    }
    if list.level == Level::Clause {
        // "Move and I will shoot" is a condition.
        return !tree.has(list.head, Deprel::Subject)
            && matches!(tree[list.head].tag, Tag::Verb(Form::Base));
    }
    let (first, last) = (&tree[list.head], list.later[list.later.len() - 1]);
    let idiom = IDIOMS.iter().any(|idiom| tree.reads(list.tail.start - 1, idiom));
    // "Again and again", "bigger and bigger".
    let repeated =
        list.tail.len() == 2 && first.lower == tree[last].lower && first.tag != Tag::Noun;
    let paired = tree.has_word("respectively");
    // "May or may not come".
    let elided = [first, &tree[last]].iter().any(|word| matches!(word.tag, Tag::Auxiliary(_)));
    if idiom
        || repeated
        || paired
        || elided
        || is_title(tree, list)
        || lacks_noun(tree, list.head, last)
    {
        return true;
    }
    match list.conjunction {
        Conjunction::And if first.lemma == "try" && list.tail.start == list.head + 1 => true,
        Conjunction::And => list.level == Level::Phrase && is_collective(tree, list),
        Conjunction::Or => is_vague_or_alias(tree, list, last) || is_half_negated(tree, list, last),
        Conjunction::But => first.is(BEFORE_EXCEPTION),
        Conjunction::Nor => false,
    }
}

/// Whether the first conjunct leaves out its noun, as in *a black and a brown dog*.
fn lacks_noun(tree: &Tree, first: usize, last: usize) -> bool {
    let word = &tree[first];
    let nominalised =
        word.tag == Tag::Noun && ADJECTIVES.contains(&word.lower) && !NOUNS.contains(&word.lower);
    (word.tag == Tag::Adjective || nominalised)
        && tree.has(first, Deprel::Determiner)
        && tree.has(last, Deprel::Modifier)
        && !tree.has(last, Deprel::Marker)
}

fn is_quoted(tree: &Tree, list: &List) -> bool {
    let count = |marks| (0..list.tail.start).filter(|&word| tree[word].is(marks)).count();
    count("\" “ ”") % 2 == 1 || count("( [") > count(") ]")
}

/// Whether common words with capitals flank the conjunction, as in *the Ministry of Trade and
/// Industry*. Surnames can be common words too, but they stand on their own.
fn is_title(tree: &Tree, list: &List) -> bool {
    let (before, after) = (list.tail.start - 1, List::words_of(tree, list.later[0]).start);
    let common = |word: usize| tree[word].is_capitalised() && is_common_word(&tree[word].lower);
    let inside_name =
        tree[list.head].head.is_some_and(|head| head > 0 && tree[head].tag == Tag::Name)
            || tree.has(list.head, Deprel::Modifier);
    before > 0 && common(before) && common(after) && inside_name && !list.is_announced()
}

/// *Ten or so*, *or not*, *or something*; and *the aubergine, or eggplant*.
fn is_vague_or_alias(tree: &Tree, list: &List, last: usize) -> bool {
    let alias =
        list.later.len() == 1 && tree[list.tail.start].is(",") && tree[last].tag.is_nominal();
    let is_tag = tree[last].is("something whatever")
        && (last + 1 == list.tail.end || tree.reads(last + 1, "like that"));
    tree[last].is(AFTER_OR_IN_BOUND)
        || is_tag
        || (alias && list.level == Level::Phrase && !list.is_announced())
}

/// In *no notice of me or my sister*, the *no* reaches the later conjunct in some way not known.
fn is_half_negated(tree: &Tree, list: &List, last: usize) -> bool {
    let no = tree.dependents(list.head, Deprel::Determiner).find(|&word| tree[word].is("no"));
    no.is_some_and(|no| no >= list.shared_until(tree, last)) && !list.is_announced()
}

fn is_collective(tree: &Tree, list: &List) -> bool {
    let (first, second) = (&tree[list.head], &tree[list.later[0]]);
    let both = |set: &WordSet| set.contains(&first.lower) && set.contains(&second.lower);
    let counted =
        tree.dependents(list.head, Deprel::Determiner).any(|word| tree[word].tag == Tag::Number);
    let one_count =
        counted && second.tag == Tag::Plural && !tree.has(list.later[0], Deprel::Determiner);
    let one_number =
        second.is("half") || (first.is("hundred thousand million") && second.tag == Tag::Number);
    if both(&COLOURS) || both(&MEASURE_NOUNS) || one_count || one_number {
        return true;
    }
    if says_together(tree) && first.tag.is_nominal() {
        return true;
    }
    // In "the judges were Ann and Bob", neither alone was the judges.
    let plural_subject =
        subject(tree, list.head).is_some_and(|noun| agreement(tree, noun) == Agreement::Plural);
    if plural_subject
        && matches!(first.tag, Tag::Name | Tag::Noun)
        && !tree.has(list.head, Deprel::Marker)
    {
        return true;
    }
    let Some(head) = first.head else { return false };
    match first.relation {
        Deprel::Subject => acts_as_one(tree, list, head),
        Deprel::Object | Deprel::Oblique if !list.is_announced() => {
            let governor = &tree[head];
            let completed = first.relation == Deprel::Object
                && tree
                    .dependents(head, Deprel::Oblique)
                    .any(|other| tree.mentions(tree.span(other), "with to from"));
            let member = first.relation == Deprel::Object
                || tree.mentions(tree.span(list.head).start..list.head, "of into");
            member
                && (WHOLES.contains(&governor.lower)
                    || (COMBINING.contains(&governor.lemma) && !completed))
        }
        _ => false,
    }
}

fn says_together(tree: &Tree) -> bool {
    (0..tree.len()).any(|word| {
        ["each other", "one another", "in total", "in all", "the same", "get along"]
            .iter()
            .any(|words| tree.reads(word, words) && !tree.reads(word, "the same day"))
            || tree[word].is("together jointly combined altogether apart collectively mutually")
    })
}

/// Whether `predicate` surely says what its subjects do as a group, or to each other.
pub(in crate::english) fn is_collective_predicate(tree: &Tree, predicate: usize) -> bool {
    let word = &tree[predicate];
    let partner = tree.has(predicate, Deprel::Object)
        || tree
            .dependents(predicate, Deprel::Oblique)
            .any(|other| tree.first_word(other).is("with to against from of"));
    let is_mutual = RECIPROCAL.contains(&word.lemma)
        || word.is("alike different distinct equal identical similar");
    says_together(tree)
        || JOINT.contains(&word.lemma)
        || (is_mutual
            && !partner
            && !tree.has(predicate, Deprel::Complement)
            && !word.is("married engaged divorced talk talks"))
}

/// Whether `predicate` is known to hold of each subject if it holds of them all. *Bleach and ammonia
/// produce a gas* and *Ann and Bob own a house* do not, and no list of such verbs could be whole.
fn distributes(tree: &Tree, list: &List, predicate: usize) -> bool {
    let word = &tree[predicate];
    let is_agent = |&noun: &usize| {
        matches!(tree[noun].tag, Tag::Name | Tag::Pronoun) || is_animate(&tree[noun].singular())
    };
    let are_agents = list.later.iter().chain([&list.head]).all(is_agent);
    let is_active = matches!(word.tag, Tag::Verb(_)) && !is_passive(tree, predicate);
    let is_of_things = !is_active
        || (!tree.has(predicate, Deprel::Object)
            && (INTRANSITIVE.contains(&word.lemma) || among(&word.lemma, "fail work")));
    // What cats and dogs have, get or may do as kinds, each kind does.
    let are_kinds = list.later.iter().chain([&list.head]).all(|&noun| tree.is_bare_plural(noun));
    let is_norm = are_agents
        && finite_verb(tree, predicate).is_some_and(|verb| tree[verb].is("can may must should"));
    let is_kind_property = are_kinds
        && (is_norm
            || (word.tag == Tag::Verb(Form::Present)
                && CONSEQUENCES.contains(&word.lemma)
                && word.lemma != "cost"));
    // What the two do not do, neither does.
    (are_agents || is_of_things)
        && (acts_singly(tree, predicate) || is_kind_property || negator(tree, predicate).is_some())
}

/// Whether each of some people does or is what `predicate` says that they do or are.
pub(in crate::english) fn acts_singly(tree: &Tree, predicate: usize) -> bool {
    let word = &tree[predicate];
    match word.tag {
        Tag::Adjective => {
            !CUMULATIVE.contains(&word.lower) && !tree.mentions(tree.span(predicate), "too enough")
        }
        // Whoever is doing something with others is doing it.
        Tag::Verb(Form::Gerund) => true,
        Tag::Verb(_) if is_passive(tree, predicate) => !COMBINING.contains(&word.lemma),
        Tag::Verb(_) => {
            // A habit of cooking pasta is each cook's own.
            let is_habit = word.tag == Tag::Verb(Form::Present)
                && !among(&word.lemma, "have own")
                && tree.dependents(predicate, Deprel::Object).all(|object| tree.is_bare(object));
            !tree.has(predicate, Deprel::Object)
                || DISTRIBUTIVE.contains(&word.lemma)
                || is_habit
                || tree.reads(predicate + 1, "the right to")
        }
        _ => true,
    }
}

/// Whether a list of subjects does what `predicate` says as a group.
fn acts_as_one(tree: &Tree, list: &List, predicate: usize) -> bool {
    let word = &tree[predicate];
    let rest = list.tail.end..tree.span(predicate).end;
    if predicate < list.head {
        return false;
    }
    let plurals = list.later.iter().chain([&list.head]).all(|&noun| tree[noun].tag == Tag::Plural);
    if !plurals && tree.mentions(rest.clone(), "their them themselves they our ourselves") {
        return true;
    }
    if (list.tail.end..predicate).any(|word| tree.reads(word, "not both")) {
        return true;
    }
    if list.is_announced() || tree.mentions(list.tail.end..predicate, "both each") {
        return false;
    }
    let singular = finite_verb(tree, predicate)
        .is_some_and(|verb| tree[verb].tag.form() == Some(Form::Third) || tree[verb].is("was"));
    let partner = tree.has(predicate, Deprel::Object)
        || tree
            .dependents(predicate, Deprel::Oblique)
            .any(|other| tree.first_word(other).is("with to against"));
    let reciprocal = |head: usize| {
        RECIPROCAL.contains(&tree[head].lemma) || RELATIONAL.contains(&tree[head].lower)
    };
    let inner = tree
        .dependents(predicate, Deprel::Complement)
        .chain(tree.dependents(predicate, Deprel::Conjunct));
    let mutual = (reciprocal(predicate) && !partner && !tree.has(predicate, Deprel::Complement))
        || inner.into_iter().any(|verb| reciprocal(verb) && !tree.has(verb, Deprel::Object))
        || tree.dependents(predicate, Deprel::Object).any(|noun| {
            RELATIONAL.contains(&tree[noun].lower) && among(&word.lemma, "become remain")
                || tree[noun].is("hands")
        });
    let one_thing = word.tag == Tag::Noun && !tree.has(predicate, Deprel::Marker);
    // Between them, Ann and Bob ate three pies, or the whole pie.
    let cumulative = rest.clone().any(|word| {
        let counts = tree[word].tag == Tag::Number
            && tree[word].relation == Deprel::Determiner
            && !tree[word].is("one");
        let measure = tree[word].head.is_some_and(|noun| {
            MEASURE_NOUNS.contains(&tree[noun].lower) && tree[noun].relation != Deprel::Object
        });
        (counts && !measure)
            || tree[word].is("entire whole different")
            || tree.reads(word, "all the")
    });
    singular
        || mutual
        || one_thing
        || cumulative
        || JOINT.contains(&word.lemma)
        || !distributes(tree, list, predicate)
}
