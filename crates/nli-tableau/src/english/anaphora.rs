//! Making a clause stand alone: its word order, its elided verb phrase and its pronouns.

use super::analysis::Part;
use super::clause::{self, finite_verb, negator, subject, verbs};
use super::lexicon::{ANIMALS, FEMALE, MALE, NOUNS, PLACES, TIME_NOUNS, WordSet, among, is_person};
use super::morphology::{Form, inflect};
use super::negation::{in_positive_context, without_not};
use super::pronoun::THIRD_PERSON;
use super::quantifier::Quantifier;
use super::text;
use super::tree::{Deprel, Tag, Tree, Word};
use crate::parameter::is_parameter;

/// What an *it* that stands for nothing is said to do or be.
static IMPERSONAL: WordSet = WordSet::new(
    "appear case cloudy cold dark early false follow freeze hail hot late likely necessary
     possible rain rainy seem snow sunny time true warm windy",
);

/// `clause` as a sentence of its own, given the clause that came before it.
pub(super) fn standalone(clause: &Tree, earlier: Option<&Tree>) -> Option<Part> {
    let mut tree = clause.trimmed();
    tree.words.first()?;
    let root = tree.root();
    let inverted =
        subject(&tree, root).zip(finite_verb(&tree, root)).is_some_and(|(noun, verb)| {
            verb < noun
                && matches!(tree[verb].tag, Tag::Auxiliary(_))
                && !tree.mentions(0..verb, "there here")
        });
    let negated = inverted && tree[0].is("neither never");
    if tree[0].is("otherwise") || (inverted && tree[0].is("not") && !tree.reads(1, "only")) {
        return None;
    }
    if inverted {
        tree = uninverted(&tree)?;
    }
    if earlier.is_some() {
        tree = without_linkers(&tree);
    }
    if is_elliptical(&tree) {
        tree = completed(&tree, earlier?)?;
    }
    if inverted {
        tree = clause::without_do(&in_positive_context(&tree, 0), tree.root());
    }
    let tree = earlier.and_then(|earlier| with_antecedent(&tree, earlier)).unwrap_or(tree);
    Some(Part { tree, negated })
}

/// The clause without the adverbs that only tie it to the one before.
pub(super) fn without_linkers(tree: &Tree) -> Tree {
    let last = tree.len().saturating_sub(1);
    let as_well = last > 1 && tree.reads(last - 1, "as well");
    let linker = |word: usize| {
        (word == 0
            && tree[word].is("then therefore thus hence so else however")
            && !tree.reads(0, "so far"))
            || (tree[word].is("also") && tree[word].head == Some(tree.root()))
            || (word == last && tree[word].is("too either"))
            || (as_well && word + 1 >= last)
    };
    tree.keep(|word| word == tree.root() || !linker(word)).trimmed()
}

/// Turns *so will Ann* into *Ann will*.
fn uninverted(tree: &Tree) -> Option<Tree> {
    let root = tree.root();
    let verb = finite_verb(tree, root)?;
    let noun = tree.span(subject(tree, root)?);
    let mut upright = tree.clone();
    upright[verb].respell(&tree[verb].lower);
    upright.insert(verb, tree.slice(noun.clone()), root, Deprel::Subject);
    let old = noun.start + noun.len()..noun.end + noun.len();
    let opener = tree.mentions(0..verb, "so neither never not");
    Some(upright.keep(|word| !old.contains(&word) && (word >= verb || !opener)))
}

/// Whether the clause stops at its auxiliary, as *Ann did not* does.
pub(super) fn is_elliptical(tree: &Tree) -> bool {
    let root = tree.root();
    let is_auxiliary =
        |word: &Word| matches!(word.tag, Tag::Auxiliary(_)) || among(&word.lemma, "do have");
    let [verb, rest @ ..] = &tree.words[root..] else { return false };
    is_auxiliary(verb)
        && !clause::is_passive(tree, root)
        && rest.iter().all(|word| word.is("not so"))
}

/// Turns *Ann did not*, after *Bob left*, into *Ann did not leave*.
fn completed(tree: &Tree, earlier: &Tree) -> Option<Tree> {
    let mut earlier = match negator(earlier, earlier.root()) {
        Some(negation) => without_not(earlier, negation),
        None => earlier.clone(),
    };
    // In "Ann hoped to win, but she did not", what she did not do is win.
    let doer = |tree: &Tree| subject(tree, tree.root()).map(|noun| tree[noun].lower.clone());
    let is_same_doer = doer(tree).is_some_and(|doer| among(&doer, "he she it they"))
        || doer(tree) == doer(&earlier);
    let infinitive = earlier.dependents(earlier.root(), Deprel::Complement).find(|&clause| {
        is_same_doer
            && earlier.span(clause).start == earlier.root() + 1
            && earlier.reads(earlier.root() + 1, "to")
    });
    let chain = verbs(&earlier, infinitive.unwrap_or(earlier.root()));
    let be = chain.iter().copied().find(|&verb| earlier[verb].lemma == "be");
    let verb = be.or(chain.last().copied())?;
    let (base, auxiliary) = (earlier[verb].lemma.clone(), tree[tree.root()].lemma.as_str());
    let start = match auxiliary {
        "be" => be? + 1,
        "do" if be.is_some() => return None,
        _ => verb,
    };
    let form = if auxiliary == "have" { Form::Participle } else { Form::Base };
    clause::respell_verb(&mut earlier[verb], &inflect(&base, form), form);
    if start == earlier.len() || earlier.has(earlier.root(), Deprel::Conjunct) {
        return None;
    }
    let mut whole = tree.keep(|word| !tree[word].is("so"));
    whole.insert(
        whole.len(),
        earlier.slice(start..earlier.len()),
        whole.root(),
        Deprel::Complement,
    );
    let (whole, _) = text::parse(&whole.sentence())?;
    let root = whole.root();
    Some(if negator(&whole, root).is_some() { whole } else { clause::without_do(&whole, root) })
}

/// The clause with the earlier subject for its own *he*, *she*, *it* or *they*, if nothing else
/// could be meant.
fn with_antecedent(tree: &Tree, earlier: &Tree) -> Option<Tree> {
    let pronoun = subject(tree, tree.root())?;
    let noun = subject(earlier, earlier.root())?;
    let span = earlier.span(noun);
    let rivals = (0..earlier.len()).filter(|word| !span.contains(word));
    let sole = rivals.filter(|&word| is_noun_phrase(earlier, word)).all(|rival| {
        // A name of unknown sex after the verb is more often a place than the one meant.
        !may_stand_for(tree, pronoun, earlier, rival)
            || (earlier[rival].tag == Tag::Name
                && sex(earlier, rival).is_none()
                && sex(earlier, noun).is_some())
    });
    let definite =
        Quantifier::of(earlier, noun).is_referential() && earlier[noun].tag != Tag::Pronoun;
    let definite = definite && !is_parameter(&earlier[noun].text);
    let simple = !earlier.has(noun, Deprel::Conjunct) && !tree.has(pronoun, Deprel::Conjunct);
    (sole && definite && simple && may_stand_for(tree, pronoun, earlier, noun)).then(|| {
        let mut phrase = earlier.slice(span);
        phrase.uncapitalise();
        tree.replace(pronoun, phrase)
    })
}

/// Whether a pronoun in `clause` may be bound by a quantifier in `earlier`, as in *if a farmer
/// owns a donkey, he feeds it*. Such a clause says nothing on its own.
pub(super) fn is_bound(clause: &Tree, earlier: &Tree) -> bool {
    let quantified = |&word: &usize| {
        is_noun_phrase(earlier, word)
            && word != earlier.root()
            && (!Quantifier::of(earlier, word).is_referential()
                || (earlier[word].tag == Tag::Plural && !earlier.has(word, Deprel::Determiner)))
    };
    let binders: Vec<usize> = (0..earlier.len()).filter(quantified).collect();
    (0..clause.len())
        .any(|word| binders.iter().any(|&noun| may_stand_for(clause, word, earlier, noun)))
}

pub(super) fn is_noun_phrase(tree: &Tree, word: usize) -> bool {
    tree[word].tag.is_nominal()
        && !matches!(tree[word].relation, Deprel::Modifier | Deprel::Determiner | Deprel::Marker)
}

fn sex(tree: &Tree, noun: usize) -> Option<&'static str> {
    let names = tree.dependents(noun, Deprel::Modifier).chain([noun]);
    let names = names.filter(|&word| tree[word].is_capitalised() || is_person(&tree[word].lower));
    names.map(|word| &tree[word].lower).find_map(|name| match () {
        () if MALE.contains(name) => Some("he him his"),
        () if FEMALE.contains(name) => Some("she her"),
        () => None,
    })
}

/// Whether a word is an *it* that stands for nothing, as in *it rains*.
pub(super) fn is_impersonal(tree: &Tree, pronoun: usize) -> bool {
    let word = &tree[pronoun];
    word.is("it")
        && word.relation == Deprel::Subject
        && word.head.is_some_and(|head| {
            let has_clause = tree.has(head, Deprel::Complement)
                && (tree[head].tag == Tag::Adjective
                    || tree[head].is("case seems appears follows means"));
            let is_date = tree[head].tag == Tag::Number && tree.reads(pronoun + 2, "now");
            has_clause || is_date || IMPERSONAL.contains(&tree[head].lemma)
        })
}

/// Whether a word is a pronoun that agrees with a noun.
pub(super) fn may_stand_for(tree: &Tree, pronoun: usize, earlier: &Tree, noun: usize) -> bool {
    let (word, antecedent) = (&tree[pronoun], &earlier[noun]);
    if !word.is(THIRD_PERSON) && !word.is("he/she him/her his/her") {
        return false;
    }
    let is_anyone = antecedent.tag == Tag::Pronoun
        && (is_person(&antecedent.lower) || antecedent.is("those no"));
    let is_anything = antecedent.is("something anything everything nothing");
    let sex = sex(earlier, noun);
    let is_person = is_anyone || sex.is_some() || is_person(&antecedent.lower);
    match word.lower.as_str() {
        "it" | "its" => {
            // "If something is big, it is cold" is not about the weather.
            let is_empty = is_impersonal(tree, pronoun)
                && !(is_anything
                    && word.head.is_some_and(|head| {
                        tree[head].tag == Tag::Adjective && !tree.has(head, Deprel::Complement)
                    }));
            // A name is seldom a thing's, so any noun beside it is likelier to be meant.
            let is_sole_name = antecedent.tag == Tag::Name
                && antecedent.relation == Deprel::Subject
                && (noun..earlier.len()).all(|other| {
                    earlier[other].tag != Tag::Noun
                        || !matches!(earlier[other].relation, Deprel::Object | Deprel::Oblique)
                });
            !is_empty && !is_person && (antecedent.tag == Tag::Noun || is_anything || is_sole_name)
        }
        "he/she" | "him/her" | "his/her" => is_person,
        "they" | "them" | "their" => {
            let is_unknown = antecedent.tag == Tag::Noun
                && is_person
                && sex.is_none()
                && !Quantifier::of(earlier, noun).is_referential();
            is_anyone || is_unknown || antecedent.tag == Tag::Plural
        }
        _ => {
            let is_animate = antecedent.relation == Deprel::Subject
                && antecedent.tag == Tag::Noun
                && (ANIMALS.contains(&antecedent.lower) || !NOUNS.contains(&antecedent.lower));
            let is_name = antecedent.tag == Tag::Name
                && antecedent.text.contains(char::is_lowercase)
                && !PLACES.contains(&antecedent.lower)
                && !TIME_NOUNS.contains(&antecedent.lower);
            sex.map_or(is_person || is_name || is_animate, |pronouns| word.is(pronouns))
        }
    }
}
