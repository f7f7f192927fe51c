//! Marks each word as standing in an upward, a downward or a flat place.
//!
//! In an upward place a word may give way to a more general one, and in a downward place to a more
//! specific one. Marks are projected from the root, each operator acting on what follows it in its
//! clause, as in van Benthem's natural logic and Hu and Moss's ccg2mono. What is in doubt is flat.

use super::genericity::{Genericity, genericity};
use super::quantity::Quantity;
use super::reference::{first_conjunct, is_predicate, noun_phrase};
use super::restrictor::{Class, class};
use crate::english::clause::{finite_verb, verbs};
use crate::english::lexicon::{
    ADVERSE, DOWNWARD_VERBS, FACTIVE, HEDGES, IMPLICATIVE, INTENSIONAL, PROVISOS, is_emotive,
};
use crate::english::morphology::{Form, is_known_noun};
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::tree::{Relation, Tag, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Polarity {
    Up,
    Down,
    Flat,
}

impl Polarity {
    pub(super) fn times(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, _) | (_, Self::Flat) => Self::Flat,
            _ if self == other => Self::Up,
            _ => Self::Down,
        }
    }
}

/// What stands above a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) polarity: Polarity,
    /// Whether it is only supposed, reported, wished for, or one of several alternatives.
    pub(super) is_hypothetical: bool,
    /// Whether it is said of each of several things or occasions.
    pub(super) is_quantified: bool,
    /// Whether it is under *may* or *can*, which grant the whole of a range.
    pub(super) is_possibility: bool,
    /// Whether it is under *may* or *must*, where a modifier may state a condition.
    pub(super) is_norm: bool,
}

impl Place {
    pub(super) const TOP: Self = Self {
        polarity: Polarity::Up,
        is_hypothetical: false,
        is_quantified: false,
        is_possibility: false,
        is_norm: false,
    };

    fn times(self, polarity: Polarity) -> Self {
        Self { polarity: self.polarity.times(polarity), ..self }
    }

    fn supposed(self) -> Self {
        Self { is_hypothetical: true, ..self }
    }
}

pub(super) struct Marks {
    /// The place of the phrase that each word heads.
    pub(super) phrase: Vec<Place>,
    /// The place of the word itself, under its own determiner or negation.
    pub(super) word: Vec<Place>,
    /// The place of a noun's determiner: under its preposition, or its clause's negation.
    pub(super) determiner: Vec<Place>,
}

impl Marks {
    pub(super) fn of(tree: &Tree) -> Self {
        let top = vec![Place::TOP; tree.len()];
        let mut marks = Self { phrase: top.clone(), word: top.clone(), determiner: top };
        let is_doubtful = tree.mentions(0..tree.len(), "? neither nor")
            || (0..tree.len())
                .any(|word| is_stray_negation(tree, word) || opens_proviso(tree, word));
        let top = Place::TOP.times(if is_doubtful { Polarity::Flat } else { Polarity::Up });
        let mut pending = Vec::from_iter((tree.len() > 0).then_some((tree.root(), top)));
        while let Some((head, place)) = pending.pop() {
            marks.phrase[head] = place;
            [marks.determiner[head], marks.word[head]] = project(tree, head, place, &mut pending);
        }
        marks
    }
}

/// Whether a word opens a phrase that is a condition in all but form, wherever the parser hangs it:
/// *subject to approval*, *in an emergency*, *for speeding*. In the past it tells what happened.
fn opens_proviso(tree: &Tree, word: usize) -> bool {
    let noun = word + 1 + usize::from(tree.mentions(word + 1..word + 2, "a an"));
    let is_proviso = tree.words.get(noun).is_some_and(|noun| match &*tree[word].lower {
        "upon" => true,
        "subject" => noun.is("to"),
        "depending" | "conditional" | "contingent" => noun.is("on upon"),
        "for" => noun.lower.ends_with("ing") && !is_known_noun(&noun.lower),
        "after" | "at" | "by" | "during" | "in" | "on" | "with" => PROVISOS.contains(&noun.lower),
        _ => false,
    });
    is_proviso
        && finite_verb(tree, tree.root())
            .is_some_and(|verb| !matches!(tree[verb].tag.form(), Some(Form::Past)))
        && tree[tree.root()].tag != Tag::Verb(Form::Gerund)
}

/// Whether a negation hangs where [`project`] would not carry it to all that it negates.
fn is_stray_negation(tree: &Tree, word: usize) -> bool {
    let Some(head) = tree[word].head.filter(|_| tree[word].is("not never")) else { return false };
    let opens_subject =
        word == 0 && tree.ancestors(word).any(|above| tree[above].relation == Relation::Subject);
    let is_predicate = !verbs(tree, head).is_empty() || tree[head].relation == Relation::Conjunct;
    !opens_subject && (tree[word].relation != Relation::Adverb || !is_predicate)
}

/// The places of `head` before and after its determiner. Its dependents join `pending`, with theirs.
fn project(
    tree: &Tree,
    head: usize,
    outer: Place,
    pending: &mut Vec<(usize, Place)>,
) -> [Place; 2] {
    let is_noun = tree[head].tag.is_nominal();
    let is_conditional =
        tree.dependents(head, Relation::Adverbial).any(|clause| condition(tree, clause).is_some());
    let is_alternative = tree
        .dependents(head, Relation::Conjunct)
        .any(|later| tree.dependents(later, Relation::Conjunction).any(|word| tree[word].is("or")));
    let outer = if is_conditional || is_alternative { outer.supposed() } else { outer };
    // What a later conjunct shares: the subject if it has its own tense, and else the auxiliaries too.
    let (mut place, mut after_subject, mut before_head) = (outer, outer, outer);
    let mut rest = Vec::new();
    for child in tree.children(head) {
        let above = place;
        match tree[child].relation {
            Relation::Subject => {
                // "Smoking indoors is banned" is about all smoking indoors, or about the usual kind.
                let is_kind = matches!(tree[child].tag, Tag::Verb(_))
                    || (is_bare(tree, child)
                        && tree[child].tag == Tag::Noun
                        && is_lasting(tree, head));
                pending.push((child, if is_kind { above.times(Polarity::Flat) } else { above }));
                place = scope(tree, child, place);
                after_subject = place;
            }
            Relation::Object | Relation::Oblique if !is_noun => {
                pending.push((child, governed(tree, head, child, above)));
                place = scope(tree, child, place);
            }
            Relation::Auxiliary | Relation::Adverb | Relation::Marker => {
                pending.push((child, above));
                place = after_function_word(tree, child, place);
            }
            _ => rest.push(child),
        }
        before_head = if child < head { place } else { before_head };
    }
    let own = if is_noun { restrictor(tree, head, place) } else { place };
    for child in rest {
        let below = match tree[child].relation {
            Relation::Conjunct if tree.has(child, Relation::Subject) => outer,
            Relation::Conjunct if finite_verb(tree, child).is_some() => after_subject,
            Relation::Conjunct
                if tree
                    .dependents(child, Relation::Conjunction)
                    .any(|word| tree[word].is("but")) =>
            {
                own.times(Polarity::Flat)
            }
            Relation::Conjunct
                if is_noun
                    && tree.has(head, Relation::Determiner)
                    && !tree.has(child, Relation::Determiner) =>
            {
                own
            }
            Relation::Conjunct => before_head,
            Relation::Adverbial => {
                condition(tree, child).map_or(own, |polarity| after_subject.times(polarity))
            }
            Relation::Determiner => place,
            Relation::Relative
                if !tree[tree.span(child).start].is(",")
                    && finite_verb(tree, child).is_none()
                    && tree.has(child, Relation::Marker) =>
            {
                own.supposed()
            }
            Relation::Complement | Relation::Oblique => governed(tree, head, child, own),
            _ => own,
        };
        pending.push((child, below));
    }
    [place, own]
}

fn is_bare(tree: &Tree, noun: usize) -> bool {
    matches!(tree[noun].tag, Tag::Noun | Tag::Plural) && !tree.has(noun, Relation::Determiner)
}

/// Whether a clause tells how things are, and not what happened or is going on.
fn is_lasting(tree: &Tree, head: usize) -> bool {
    // With nothing after it, "is refreshing" may be an adjective.
    let is_event = |&verb: &usize| match tree[verb].tag.form() {
        Some(Form::Gerund) => verb + 1 < tree.len(),
        form => form == Some(Form::Past),
    };
    !verbs(tree, head).iter().any(is_event)
}

/// The polarity of an adverbial clause that is a condition.
fn condition(tree: &Tree, clause: usize) -> Option<Polarity> {
    let start = tree.span(clause).find(|&word| !tree[word].is(","))?;
    let is_habitual =
        finite_verb(tree, clause).is_some_and(|verb| tree[verb].tag.form() != Some(Form::Past));
    match tree[start].lower.as_str() {
        "if" if tree.reads(start, "if and only if") => Some(Polarity::Flat),
        "if" | "whenever" | "provided" | "providing" | "assuming" | "should" | "had" | "were" => {
            Some(Polarity::Down)
        }
        "when" | "once" | "where" if is_habitual => Some(Polarity::Down),
        "unless" => Some(Polarity::Up),
        "only" | "until" | "whether" | "even" if !tree.reads(start + 1, "though") => {
            Some(Polarity::Flat)
        }
        _ if tree.reads(start + 1, "long as") => Some(Polarity::Down),
        _ => (tree.reads(start, "in case")
            || tree.reads(start, "as if")
            || tree.reads(start, "on condition"))
        .then_some(Polarity::Flat),
    }
}

/// The place of what a verb, an adjective or a noun takes as its object or complement.
fn governed(tree: &Tree, head: usize, child: usize, place: Place) -> Place {
    let lemma = &*tree[head].lemma;
    let is_clause = tree[child].relation == Relation::Complement && !verbs(tree, child).is_empty();
    let is_tensed = finite_verb(tree, child).is_some();
    let is_own_view = tree.dependents(head, Relation::Subject).any(|subject| tree[subject].is("i"))
        && tree[head].is("think guess mean suppose believe");
    match () {
        () if is_clause && is_tensed && is_emotive(&tree[head]) => place.times(Polarity::Flat),
        () if is_clause
            && is_tensed
            && FACTIVE.contains(lemma)
            && !tree.mentions(tree.span(child), "whether if") =>
        {
            place
        }
        () if DOWNWARD_VERBS.contains(lemma)
            && (is_clause || tree[child].relation == Relation::Object) =>
        {
            place.times(Polarity::Down).supposed()
        }
        () if ADVERSE.contains(lemma) && tree[child].relation != Relation::Oblique => {
            place.times(Polarity::Flat).supposed()
        }
        () if tree[child].relation == Relation::Oblique
            && (ADVERSE.contains(lemma) && tree[head].tag == Tag::Adjective
                || tree[head].is("lack absence shortage ban instead")) =>
        {
            place.times(Polarity::Flat).supposed()
        }
        // Whoever is allergic to raw nuts need not be allergic to nuts.
        () if tree[head].tag == Tag::Adjective
            && is_bare(tree, child)
            && place.polarity == Polarity::Up =>
        {
            place.times(Polarity::Flat)
        }
        () if is_clause && (IMPLICATIVE.contains(lemma) || is_own_view) => place,
        () if is_clause && tree[head].tag == Tag::Adjective && !tree[head].is("able") => {
            place.times(Polarity::Flat).supposed()
        }
        () if is_clause => {
            let is_permission = ["allow", "permit", "entitle"].contains(&lemma);
            let is_norm = place.is_norm
                || is_permission
                || ["require", "oblige", "have", "need"].contains(&lemma);
            Place {
                is_norm,
                is_possibility: place.is_possibility || is_permission,
                ..place.supposed()
            }
        }
        () if INTENSIONAL.contains(lemma) && tree[child].relation == Relation::Object => {
            Place { is_quantified: true, ..place }
        }
        () => place,
    }
}

fn after_function_word(tree: &Tree, word: usize, place: Place) -> Place {
    // The "than" of "more than five" is part of the number.
    if (word.saturating_sub(3)..=word)
        .any(|start| Quantity::read(tree, start).is_some_and(|(_, words)| words.contains(&word)))
    {
        return place;
    }
    let place = if HEDGES.contains(&tree[word].lower) { place.supposed() } else { place };
    let is_norm = place.is_norm || tree[word].is("may must shall should");
    let quantified = Place { is_quantified: true, is_norm, ..place };
    match Operator::of(tree, word) {
        None if tree[word].is("too less before")
            && tree[word].head.is_some_and(|head| head > word) =>
        {
            place.times(Polarity::Flat)
        }
        None if is_norm => quantified,
        None => place,
        Some(Operator::Negation) => place.times(Polarity::Down),
        Some(Operator::Decreasing) => quantified.times(Polarity::Down),
        Some(Operator::Possibility) => Place { is_possibility: true, ..quantified },
        // The clause that *if* opens is marked as a whole.
        Some(Operator::Opaque)
            if tree[word].is("if")
                && tree[word]
                    .head
                    .is_some_and(|head| tree[head].relation == Relation::Adverbial) =>
        {
            place
        }
        Some(Operator::Opaque) => place.times(Polarity::Flat),
        Some(Operator::Existential | Operator::Universal | Operator::Increasing) => quantified,
    }
}

/// The place of what a noun phrase has in its scope.
fn scope(tree: &Tree, noun: usize, place: Place) -> Place {
    if !tree[noun].tag.is_nominal() {
        return place;
    }
    let quantified = Place { is_quantified: true, ..place };
    let is_inner = |word: usize| {
        let mut path = tree.ancestors(word).take_while(|&above| above != noun);
        word != noun
            && tree[word].tag.is_nominal()
            && path.all(|above| tree[above].relation != Relation::Relative)
    };
    let has_negative_part = tree
        .span(noun)
        .filter(|&word| {
            is_inner(word)
                && tree[word].relation != Relation::Modifier
                && tree[word].tag != Tag::Number
        })
        .any(|word| {
            matches!(
                Quantifier::of(tree, word),
                Quantifier::No | Quantifier::Decreasing | Quantifier::Neither
            )
        });
    match Quantifier::of(tree, noun) {
        _ if has_negative_part => quantified.times(Polarity::Flat),
        Quantifier::Individual | Quantifier::Some
            if genericity(tree, noun) != Genericity::Generic =>
        {
            place
        }
        Quantifier::No | Quantifier::Decreasing => quantified.times(Polarity::Down),
        Quantifier::Neither => quantified.times(Polarity::Flat),
        _ => quantified,
    }
}

/// The place of a noun and its modifiers, under its determiner.
fn restrictor(tree: &Tree, noun: usize, place: Place) -> Place {
    let words = noun_phrase(tree, noun).start..noun + 1;
    let has = |list| tree.mentions(words.clone(), list);
    let is_counted = words.clone().any(|word| tree[word].tag == Tag::Number);
    let is_subject = tree[first_conjunct(tree, noun)].relation == Relation::Subject;
    let is_definite = has("the this that these those my your his her its our their 's '");
    let polarity = match Quantifier::of(tree, noun) {
        _ if is_ranked(tree, noun) => Polarity::Flat,
        Quantifier::Every | Quantifier::No if !has("both") => Polarity::Down,
        Quantifier::Decreasing
            if is_counted
                && !has("half percent")
                && !words.clone().any(|word| tree[word].text.ends_with('%')) =>
        {
            Polarity::Down
        }
        Quantifier::Every | Quantifier::No | Quantifier::Decreasing | Quantifier::Neither => {
            Polarity::Flat
        }
        Quantifier::Increasing if has("most half majority every all percent") => Polarity::Flat,
        _ if tree[noun].text.ends_with('%') => Polarity::Flat,
        // Outside a negation or a condition, "any" is "every".
        Quantifier::Some
            if has("any anyone anybody anything")
                && place.polarity == Polarity::Up
                && !place.is_hypothetical =>
        {
            if is_subject {
                Polarity::Down
            } else {
                Polarity::Flat
            }
        }
        Quantifier::Group
            if is_definite && place.polarity == Polarity::Up && !is_predicate(tree, noun) =>
        {
            Polarity::Flat
        }
        _ => match genericity(tree, noun) {
            Genericity::Generic => Polarity::Down,
            Genericity::Doubtful => Polarity::Flat,
            Genericity::Particular => Polarity::Up,
        },
    };
    let is_privative =
        tree.dependents(noun, Relation::Modifier).any(|word| class(tree, word) == Class::Privative);
    if is_privative { place.times(Polarity::Flat).supposed() } else { place.times(polarity) }
}
