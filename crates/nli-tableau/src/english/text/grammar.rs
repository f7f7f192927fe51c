//! A weighted grammar of English phrases and clauses, with one function for each kind of head.

use super::category::Category::{self, *};
use super::category::Link::{self, Left, Right};
use super::category::{self, Cost, Number, Phrase, Production, Stage, when};
use super::lists;
use crate::english::lexicon::{
    CATENATIVE_VERBS, CLAUSE_VERBS, DITRANSITIVE, FEMALE, FLAT_ADVERBS, INTRANSITIVE,
    LINKING_VERBS, MALE, MASS_NOUNS, NOUNS, OBJECT_CONTROL, OBJECT_OPTIONAL, PEOPLE,
    PLURAL_MODIFIERS, PREPOSITIONS, TIME_NOUNS, TRANSITIVE, VERBS, is_animate, is_given_name,
};
use crate::english::morphology::{Form, is_known_noun, is_known_verb, is_plural, singular_noun};
use crate::english::numeral::is_number_word;
use crate::english::tree::{Conjunction, Deprel, Tag, reads};

/// The verbs that take a phrase with *of*, which otherwise belongs to a noun.
const VERBS_WITH_OF: &str =
    "accuse approve compose consist convict deprive die dispose inform make notify think";

/// What a rule makes of two phrases, if it applies to them.
type Combination = Option<(Category, Link, Cost)>;

/// Every phrase that two neighbours make.
pub(super) fn combine(left: &Phrase, right: &Phrase) -> impl Iterator<Item = Production> {
    let rules = match right.stage {
        _ if !left.is_whole() => [None; 3],
        Stage::Tail(_) => [None; 3],
        Stage::AfterComma => [across_comma(left, right), fronted(left, right), None],
        _ => [head_first(left, right), head_last(left, right), fronted(left, right)],
    };
    let plain = |(category, link, cost)| Production { category, stage: Stage::Plain, link, cost };
    rules.into_iter().flatten().map(plain).chain(lists::combine(left, right))
}

/// What else a phrase may serve as.
pub(super) fn promote(phrase: &Phrase) -> [Option<(Category, Cost)>; 2] {
    let first = match phrase.category {
        Noun(number) => {
            // "Gate 9" is a name.
            let is_label =
                matches!(phrase.words, [_, mark] if mark.text.starts_with(char::is_numeric));
            let needs_article =
                phrase.tag == Tag::Noun && !MASS_NOUNS.contains(phrase.lemma) && !is_label;
            Some((NounPhrase(number), when(phrase.tag != Tag::Name, 4) + when(needs_article, 20)))
        }
        Numeral => Some((NounPhrase(Number::Either), 15)),
        Determiner(_) if phrase.tag.is_nominal() => Some((NounPhrase(Number::Either), 30)),
        Verb(form) => {
            let alone =
                INTRANSITIVE.contains(phrase.lemma) || OBJECT_OPTIONAL.contains(phrase.lemma);
            let is_participle = form == Form::Past && TRANSITIVE.contains(phrase.lemma);
            let cost = when(!alone, 10) + when(!alone && VERBS.contains(phrase.lemma), 8);
            Some((VerbPhrase(form), cost + when(is_participle, 25)))
        }
        Transitive(form) => Some((VerbPhrase(form), 0)),
        Auxiliary(_, form) if form.is_finite() => Some((VerbPhrase(form), 40)),
        VerbPhrase(Form::Base) => Some((Clause, 45)),
        VerbPhrase(Form::Present) if reads(phrase.words, 0, "do not") => Some((Clause, 30)),
        Adjective | AdjectivePhrase | Passive | VerbPhrase(Form::Gerund) => Some((Predicate, 0)),
        NounPhrase(_) => Some((Predicate, 5 + as_object(phrase) / 2)),
        PrepositionPhrase => Some((Predicate, 5)),
        Infinitive | Complement => Some((Predicate, 25)),
        Adverb
            if phrase.is("here there home away back up down out in on off over outside inside") =>
        {
            Some((Predicate, 5))
        }
        _ => None,
    };
    let second = match phrase.category {
        Verb(Form::Participle) => Some((Passive, when(INTRANSITIVE.contains(phrase.lemma), 30))),
        NounPhrase(_) if is_time(phrase) => Some((PrepositionPhrase, 8)),
        _ => None,
    };
    [first, second]
}

/// What a phrase costs as a whole sentence. A fragment is a last resort.
pub(super) fn as_sentence(phrase: &Phrase) -> Option<Cost> {
    match (phrase.category, phrase.stage) {
        (_, Stage::AfterComma) => None,
        (Clause, _) => Some(0),
        (NounPhrase(_), Stage::Plain | Stage::Joined(_)) => Some(42),
        (Predicate | Subordinate, Stage::Plain | Stage::Joined(_)) => Some(90),
        _ => None,
    }
}

fn is_time(phrase: &Phrase) -> bool {
    let noun = phrase.lemma.strip_suffix('s').unwrap_or(phrase.lemma);
    TIME_NOUNS.contains(noun) && (phrase.words.len() > 1 || noun.ends_with("day"))
}

fn ends_with_person(phrase: &Phrase) -> bool {
    phrase.words.last().is_some_and(|word| {
        let noun = word.lower.strip_suffix('s').unwrap_or(&word.lower);
        word.is_capitalised()
            || word.is("me you him her it us them")
            || [&PEOPLE, &MALE, &FEMALE].iter().any(|set| set.contains(noun))
    })
}

fn as_object(phrase: &Phrase) -> Cost {
    when(phrase.tag == Tag::Pronoun && phrase.is("i he she we they there"), 70)
        - when(phrase.is_joined() && phrase.is("i he she we they"), 30)
}

fn head_first(left: &Phrase, right: &Phrase) -> Combination {
    let (relation, category, cost) = match (left.category, right.category) {
        (Verb(_) | Transitive(_), _) => complement(left, right)?,
        (VerbPhrase(_) | Passive, _) => adjunct(left, right)?,
        (NounPhrase(_), Aside) => (Deprel::Apposition, left.category, 20),
        (Clause, Aside) => (Deprel::Other, Clause, 25),
        (Aside, Colon) => (Deprel::Other, Aside, 0),
        (NounPhrase(_), Possessive) => (
            Deprel::Other,
            Determiner(Number::Either),
            when(left.ends_in_clause, 60) + when(left.words.len() > 3, 20),
        ),
        (NounPhrase(_), _) => after_noun(left, right)?,
        (Noun(_), Numeral) => (Deprel::Other, left.category, 15 + when(left.tag != Tag::Name, 20)),
        (Adjective | AdjectivePhrase, PrepositionPhrase) => (Deprel::Oblique, AdjectivePhrase, 7),
        (Adjective, Infinitive | Complement) => (Deprel::Complement, AdjectivePhrase, 5),
        (AdjectivePhrase, Infinitive) if left.mentions("for") => {
            (Deprel::Complement, AdjectivePhrase, 5)
        }
        (Auxiliary(kind, form), NounPhrase(_)) if form.is_finite() => {
            (Deprel::Subject, Inversion(kind), 0)
        }
        _ => return None,
    };
    // What follows a list or an embedded clause belongs to its end, other things being equal.
    let shared = match (left.category, left.list) {
        (_, Some(VerbPhrase(_) | Passive | Predicate)) => 16,
        (NounPhrase(_) | Adjective | AdjectivePhrase, Some(_)) => 8,
        _ => 0,
    };
    let skips =
        left.ends_in_clause && matches!(right.category, PrepositionPhrase | Adverb | Infinitive);
    let echoes = right.category == PrepositionPhrase
        && matches!(left.category, VerbPhrase(_) | Passive)
        && left.mentions("and or")
        && left.mentions(&right.words[0].lower);
    Some((category, Left(relation), cost + shared + when(skips, 12) + when(echoes, 14)))
}

fn complement(verb: &Phrase, next: &Phrase) -> Option<(Deprel, Category, Cost)> {
    let (form, bare) = match verb.category {
        Verb(form) => (form, true),
        Transitive(form) => (form, false),
        _ => return None,
    };
    let lemma = verb.lemma;
    let cost = match next.category {
        NounPhrase(_) if bare => {
            let cost = when(INTRANSITIVE.contains(lemma), 35)
                + when(
                    is_time(next),
                    12 + when(
                        next.words[0].is("every each") && OBJECT_OPTIONAL.contains(lemma),
                        12,
                    ),
                )
                + when(next.tag == Tag::Name && verb.is("say think hope guess suppose"), 40)
                + as_object(next);
            return Some((Deprel::Object, Transitive(form), cost));
        }
        NounPhrase(_) => {
            let cost = if DITRANSITIVE.contains(lemma) {
                // "Made Ann pay" gives her no pay.
                let is_causative =
                    lemma == "make" && next.words.len() == 1 && is_known_verb(next.lemma);
                12 + when(!ends_with_person(verb) || is_causative, 18)
            } else {
                55
            };
            return Some((Deprel::Object, VerbPhrase(form), cost + as_object(next)));
        }
        Adjective | AdjectivePhrase if LINKING_VERBS.contains(lemma) => when(!bare, 15),
        Adjective | AdjectivePhrase => 45,
        Complement => when(!CLAUSE_VERBS.contains(lemma), 20),
        Clause if CLAUSE_VERBS.contains(lemma) && (bare || verb.is("tell warn promise")) => 25,
        Infinitive if bare || OBJECT_CONTROL.contains(lemma) && !verb.is("find get like need") => 0,
        VerbPhrase(Form::Gerund) if CATENATIVE_VERBS.contains(lemma) => when(!bare, 15),
        VerbPhrase(Form::Base) if verb.is("feel have hear help let make see watch") => {
            if bare && !verb.is("help") { 70 } else { 20 + when(verb.is("have"), 30) }
        }
        _ => return None,
    };
    Some((Deprel::Complement, VerbPhrase(form), cost))
}

fn adjunct(verb: &Phrase, next: &Phrase) -> Option<(Deprel, Category, Cost)> {
    let passive = verb.category == Passive;
    let (relation, cost) = match next.category {
        PrepositionPhrase => {
            let one_agent =
                passive && verb.is_joined() && verb.words.len() == 3 && next.words[0].is("by");
            let is_stray_of = next.words[0].is("of") && !verb.is(VERBS_WITH_OF);
            (Deprel::Oblique, 8 + when(is_stray_of, 25) - when(one_agent, 24))
        }
        Adverb => {
            let misplaced = next.is("not never") && !matches!(verb.tag, Tag::Auxiliary(_));
            // In "if it is red then it is ripe", "then" opens the second clause.
            (Deprel::Adverb, 5 + when(misplaced, 50) + when(next.is("then even"), 20))
        }
        Subordinate => {
            let finite = matches!(verb.category, VerbPhrase(form) if form.is_finite());
            (Deprel::Adverbial, 10 + when(!finite, 3))
        }
        Infinitive => {
            (Deprel::Complement, when(!passive || !OBJECT_CONTROL.contains(verb.lemma), 12))
        }
        Complement => (Deprel::Complement, 30),
        VerbPhrase(Form::Gerund) => (Deprel::Adverbial, 35),
        NounPhrase(_) if passive => {
            let cost = if DITRANSITIVE.contains(verb.lemma) { 25 } else { 60 };
            (Deprel::Object, cost + as_object(next))
        }
        Adjective if passive => (Deprel::Complement, 25),
        _ => return None,
    };
    Some((relation, verb.category, cost))
}

fn after_noun(noun: &Phrase, next: &Phrase) -> Option<(Deprel, Category, Cost)> {
    let personal = noun.is("i you he she it we they me him her us them there");
    let specific = when(noun.tag == Tag::Name, 20) + when(personal, 50);
    let (relation, cost) = match next.category {
        PrepositionPhrase if next.words[0].is("of") => {
            // "One of Ann and Bob" takes the whole list, since there is no "one of Ann".
            let lacks_group = noun.is("both each either neither none one")
                && next.tag == Tag::Name
                && !next.mentions("and or");
            (Deprel::Oblique, when(noun.ends_in_clause || lacks_group, 40) - specific / 2)
        }
        PrepositionPhrase => (Deprel::Oblique, 13),
        Relative => (Deprel::Relative, relative(noun, next)),
        Complement if noun.is("case fact idea claim news evidence belief hope chance sign") => {
            (Deprel::Complement, 0)
        }
        Clause if next.words[0].is("i you he she we they") => (Deprel::Relative, 35),
        // A clause whose predicate is a noun has no gap for the relative to fill.
        Clause => (Deprel::Relative, 70 + when(next.tag.is_nominal(), 40)),
        Passive => (Deprel::Relative, 30 + when(next.words.len() == 1, 20)),
        VerbPhrase(Form::Gerund) | Infinitive => (Deprel::Relative, 22),
        AdjectivePhrase => (Deprel::Relative, 30),
        Adjective if noun.tag == Tag::Pronoun && !personal && !noun.ends_in_clause => {
            (Deprel::Relative, 10)
        }
        Adjective if next.is("left available present") && noun.mentions("no any") => {
            (Deprel::Relative, -5)
        }
        Adverb if next.is("ago else alone here there") => (Deprel::Adverb, 10),
        _ => return None,
    };
    Some((relation, noun.category, cost + specific))
}

/// The cost of a relative clause, which seldom says *who* of a thing.
fn relative(noun: &Phrase, clause: &Phrase) -> Cost {
    let is_thing = || {
        let singular = singular_noun(noun.lemma);
        noun.tag != Tag::Name && NOUNS.contains(&singular) && !is_animate(&singular)
    };
    10 + when(clause.words[0].is("who whom") && is_thing(), 25)
}

fn head_last(left: &Phrase, right: &Phrase) -> Combination {
    let (relation, category, cost) = match (left.category, right.category) {
        (_, Noun(_)) => before_noun(left, right)?,
        (Determiner(_), Numeral) => (Deprel::Determiner, NounPhrase(Number::Either), 20),
        (Determiner(_), Adjective) => (Deprel::Determiner, NounPhrase(Number::Either), 45),
        (Determiner(_), Determiner(_)) => {
            (Deprel::Determiner, right.category, when(!left.is("all both"), 40))
        }
        (Numeral, Numeral) => (Deprel::Determiner, Numeral, 5),
        (Degree, Numeral | Adjective | Adverb) => (Deprel::Adverb, right.category, 0),
        (Degree, Determiner(_)) => (Deprel::Adverb, right.category, 3),
        (Degree, NounPhrase(_) | PrepositionPhrase) if left.is("not only even just almost") => {
            (Deprel::Adverb, right.category, 10)
        }
        (Degree | Adverb, NounPhrase(_) | PrepositionPhrase) => {
            (Deprel::Adverb, right.category, 40)
        }
        (Adverb, VerbPhrase(_) | Passive | Predicate | Infinitive) => {
            // In "those who arrive late wait", "late" is not said of the waiting.
            let is_trailing = (FLAT_ADVERBS.contains(left.lemma) && !left.is("first last"))
                || left.is("abroad away back here home indoors outdoors overseas there together")
                || left.is_joined();
            // A tensed verb takes its "not" after an auxiliary.
            let lacks_do =
                left.is("not") && matches!(right.category, VerbPhrase(form) if form.is_finite());
            // "Either" belongs to the whole of a list, and seldom to one deep inside its phrase.
            let is_astray = left.is("either") && right.mentions("or") && right.ends_in_clause;
            (
                Deprel::Adverb,
                right.category,
                4 + when(is_trailing, 15)
                    + when(PREPOSITIONS.contains(left.lemma), 40)
                    + when(is_astray, 25)
                    + when(lacks_do, 40),
            )
        }
        (NounPhrase(_), Adjective)
            if right.is("old long tall wide high deep")
                && left.words.len() <= 5
                && !left.ends_in_clause
                && left.tag != Tag::Name =>
        {
            (Deprel::Oblique, AdjectivePhrase, 15)
        }
        (Auxiliary(kind, form), _) if follows(kind, right.category) => {
            (Deprel::Auxiliary, VerbPhrase(form), -5)
        }
        (Inversion(kind), _) if follows(kind, right.category) => (Deprel::Auxiliary, Inverted, 0),
        (_, VerbPhrase(form)) if form.is_finite() && left.category != Relativizer => {
            subject(left, form)?
        }
        _ => marked(left, right).map(|(category, cost)| (Deprel::Marker, category, cost))?,
    };
    Some((category, Right(relation), cost))
}

fn follows(auxiliary: category::Auxiliary, next: Category) -> bool {
    next == match auxiliary {
        category::Auxiliary::Be => Predicate,
        category::Auxiliary::Have => VerbPhrase(Form::Participle),
        category::Auxiliary::Modal => VerbPhrase(Form::Base),
    }
}

fn before_noun(left: &Phrase, noun: &Phrase) -> Option<(Deprel, Category, Cost)> {
    let Noun(number) = noun.category else { return None };
    let first = &noun.words[0];
    let counted =
        first.text.starts_with(char::is_numeric) || is_number_word(&first.lower) || first.is("at");
    Some(match left.category {
        Determiner(wanted) => {
            let ends_plural =
                noun.is_joined() && noun.words.last().is_some_and(|last| is_plural(&last.lower));
            let clash = !agree(wanted, if ends_plural { Number::Plural } else { number })
                && !noun.mentions("dozen hundred thousand million");
            let number =
                if number == Number::Either && !noun.is_joined() { wanted } else { number };
            (
                Deprel::Determiner,
                NounPhrase(number),
                when(clash, 45) + when(noun.tag == Tag::Name, 8),
            )
        }
        // In "in 2013 Ann left", the year counts nothing.
        Numeral => (Deprel::Determiner, noun.category, when(noun.tag == Tag::Name, 30)),
        Adjective => (Deprel::Modifier, noun.category, when(noun.tag == Tag::Name, 10)),
        Noun(_) => {
            let cost = match (left.tag, noun.tag) {
                (Tag::Name, Tag::Name) => when(left.list.is_some(), 15),
                (Tag::Noun, _)
                    if left.is_joined()
                        && left.words.last().is_some_and(|last| is_plural(&last.lower)) =>
                {
                    45
                }
                (Tag::Plural, _) if !PLURAL_MODIFIERS.contains(left.lemma) => 35,
                (_, Tag::Name) => 22,
                // "Saw Ann pay" has no "Ann pay" in it.
                (Tag::Name, Tag::Noun)
                    if is_given_name(left.lemma) && is_known_verb(noun.lemma) =>
                {
                    40
                }
                (Tag::Name, _) => 16,
                _ => 14 + when(left.list.is_some(), 3),
            };
            (
                Deprel::Modifier,
                noun.category,
                cost + when(counted, 20)
                    + when(
                        noun.words.len() > 1
                            && ["ing", "ed"].iter().any(|end| noun.words[0].lower.ends_with(end))
                            && !is_known_noun(&noun.words[0].lower),
                        20,
                    )
                    + when(noun.is_joined(), 1),
            )
        }
        _ => return None,
    })
}

fn agree(a: Number, b: Number) -> bool {
    a == b || a == Number::Either || b == Number::Either
}

fn subject(subject: &Phrase, verb: Form) -> Option<(Deprel, Category, Cost)> {
    let wanted = match verb {
        Form::Third => Number::Singular,
        Form::Present => Number::Plural,
        _ => Number::Either,
    };
    let (number, cost) = match subject.category {
        NounPhrase(number) => (
            number,
            when(subject.is("me him her us them"), 50)
                + when(
                    subject.tag == Tag::Number && verb == Form::Past && !subject.mentions("of"),
                    25,
                ),
        ),
        VerbPhrase(Form::Gerund) => (Number::Singular, 30),
        Infinitive | Complement => (Number::Singular, 45),
        Complementizer if subject.is("what whatever") => {
            return Some((Deprel::Subject, Complement, 10));
        }
        _ => return None,
    };
    let clash = if subject.is_joined() { 45 } else { 60 };
    Some((Deprel::Subject, Clause, cost + when(!agree(number, wanted), clash)))
}

/// A phrase after the function word that introduces it.
fn marked(marker: &Phrase, next: &Phrase) -> Option<(Category, Cost)> {
    // A comma or "but" tends to close a subordinate clause.
    let runs_on = when(next.is_joined() && next.mentions(", ;"), 20)
        + when(next.stage == Stage::Joined(Conjunction::But), 15);
    Some(match (marker.category, next.category) {
        (Preposition, NounPhrase(_)) => {
            let pair = marker.is("between") && next.stage == Stage::Joined(Conjunction::And);
            (PrepositionPhrase, as_object(next) - when(pair, 30))
        }
        (Colon, NounPhrase(_) | Predicate | Clause) => (Aside, 0),
        (Preposition, VerbPhrase(Form::Gerund)) => (PrepositionPhrase, 8),
        // The "out" of "found out that" is its verb's.
        (Preposition, Complement) if marker.is("out") => return None,
        (Preposition, PrepositionPhrase | Complement | Adverb) => (PrepositionPhrase, 30),
        (Preposition, Adjective | Passive) => (PrepositionPhrase, 45),
        (Preposition, Relative) if next.words[0].is("which whom") => (Relative, 0),
        (To, VerbPhrase(Form::Base)) => (Infinitive, 0),
        (Subordinator, Clause) => (Subordinate, runs_on),
        (Subordinator, Predicate) => (Subordinate, 35),
        (Complementizer, Clause) => (Complement, runs_on),
        (Complementizer, Infinitive) if !marker.is("that") => (Complement, 5),
        (Relativizer, VerbPhrase(form)) if form.is_finite() => (Relative, runs_on),
        (Relativizer, Clause) => (Relative, 12 + runs_on),
        _ => return None,
    })
}

/// What stands before a clause, with or without a comma.
fn fronted(left: &Phrase, clause: &Phrase) -> Combination {
    let comma = clause.stage == Stage::AfterComma;
    let (relation, cost) = match (left.category, clause.category) {
        (Adverb, Clause) => {
            (Deprel::Adverb, 5 + when(!comma && !left.is("then"), 6) + when(left.is("not"), 30))
        }
        (PrepositionPhrase, Clause) => {
            // "To vote, you must register" opens with a purpose.
            let is_purpose = left.words[0].is("to")
                && left.tag == Tag::Noun
                && left.words.get(1).is_some_and(|word| is_known_verb(&word.lower));
            (Deprel::Oblique, 5 + when(!comma, 15) + when(is_purpose, 30))
        }
        (Subordinate, Clause) => (Deprel::Adverbial, when(!comma, 10)),
        (Infinitive | Passive | VerbPhrase(Form::Gerund) | AdjectivePhrase, Clause) if comma => {
            (Deprel::Adverbial, 20)
        }
        (Inverted, Clause) if comma && left.words[0].is("had should were") => {
            (Deprel::Adverbial, 0)
        }
        (Subordinate, Inverted) if left.words[0].is("only") => (Deprel::Adverbial, 0),
        (Adverb | Correlative(_), Inverted | Inversion(_))
            if left.is("so neither never") || left.lemma == "not only" =>
        {
            (Deprel::Adverb, when(left.is("neither"), -30))
        }
        _ => return None,
    };
    Some((Clause, Right(relation), cost))
}

/// What follows its head after a comma, and a verb after a subject that ends in one.
fn across_comma(left: &Phrase, right: &Phrase) -> Combination {
    let (relation, cost) = match (left.category, right.category) {
        (NounPhrase(_), VerbPhrase(form)) if form.is_finite() => {
            let (relation, category, cost) = subject(left, form)?;
            return Some((
                category,
                Right(relation),
                cost + if left.mentions(",") { -15 } else { 45 },
            ));
        }
        (Adjective, Noun(_)) => return Some((right.category, Right(Deprel::Modifier), 15)),
        (NounPhrase(_), NounPhrase(_)) => {
            let place_or_date =
                left.tag == Tag::Name && matches!(right.tag, Tag::Name | Tag::Number);
            (Deprel::Apposition, if place_or_date { 32 } else { 45 } + as_object(right))
        }
        (NounPhrase(_), Relative) => (Deprel::Relative, relative(left, right)),
        (NounPhrase(_), Passive | VerbPhrase(Form::Gerund) | AdjectivePhrase) => {
            (Deprel::Relative, 35)
        }
        (NounPhrase(_), PrepositionPhrase) => (Deprel::Oblique, 30),
        (NounPhrase(_), Adverb) => (Deprel::Adverb, 35),
        (NounPhrase(_), Subordinate) => (Deprel::Relative, 50),
        (Clause, Subordinate) => (Deprel::Adverbial, 10),
        (Clause, Clause) => (Deprel::Other, 65),
        (Clause, Relative | NounPhrase(_) | Adjective) => (Deprel::Other, 55),
        (
            VerbPhrase(_) | Passive,
            PrepositionPhrase | Adverb | VerbPhrase(Form::Gerund) | Infinitive,
        ) => {
            let (relation, _, cost) = adjunct(left, right)?;
            (relation, cost.min(15) + 12)
        }
        (VerbPhrase(_), Passive | Subordinate) => (Deprel::Adverbial, 30),
        _ => return None,
    };
    Some((left.category, Left(relation), cost))
}
