//! The grammar of commas and coordination. Conjuncts that look alike cost least.

use super::category::{Category, Cost, Link, Number, Phrase, Production, Stage, when};
use crate::english::lexicon::{INTRANSITIVE, OBJECT_OPTIONAL, PREPOSITIONS, TIME_NOUNS};
use crate::english::morphology::Form;
use crate::english::tree::{Conjunction, Deprel, Tag, Word};

/// What a comma before the conjunction costs in a list of just two small phrases.
const NEEDLESS_COMMA: Cost = 25;
/// What *nor* and a phrasal *but* cost, unless a correlative announces them.
const UNANNOUNCED: Cost = 15;

const DETERMINERS: &str = "a an the some my your his her its our their no every";

pub(super) fn combine(left: &Phrase, right: &Phrase) -> Option<Production> {
    let made = |category, stage, link, cost| Some(Production { category, stage, link, cost });
    match (left.category, left.stage, right.stage) {
        (Category::Comma, Stage::Plain, Stage::Plain | Stage::Joined(_)) => {
            made(right.category, Stage::AfterComma, Link::Right(Deprel::Other), 0)
        }
        (Category::Comma, Stage::Plain, Stage::Tail(_)) if !right.after_comma => {
            made(right.category, right.stage, Link::Right(Deprel::Other), comma_cost(right))
        }
        (Category::Semicolon, Stage::Plain, stage) if right.category == Category::Clause => {
            let stage =
                if matches!(stage, Stage::Tail(_)) { stage } else { Stage::Tail(Conjunction::And) };
            made(right.category, stage, Link::Right(Deprel::Conjunction), 0)
        }
        (Category::Conjunction(conjunction), Stage::Plain, _) => tail(conjunction, right),
        (Category::Correlative(expected), Stage::Plain, Stage::Joined(found)) => {
            let link = Link::Right(Deprel::Correlative);
            made(right.category, Stage::Plain, link, -UNANNOUNCED).filter(|_| expected == found)
        }
        (_, _, Stage::Tail(conjunction)) => {
            let (category, cost) = conjoin(left, right, conjunction)?;
            match left.stage {
                Stage::AfterComma => {
                    let refund = when(right.after_comma, comma_cost(right));
                    made(right.category, right.stage, Link::Siblings, cost - refund)
                }
                Stage::Tail(earlier) => made(right.category, right.stage, Link::Siblings, cost)
                    .filter(|_| earlier == conjunction),
                _ => {
                    let cost = cost + when(left.stage == Stage::Joined(conjunction), 30);
                    made(category, Stage::Joined(conjunction), Link::Left(Deprel::Conjunct), cost)
                }
            }
        }
        _ => None,
    }
}

fn comma_cost(tail: &Phrase) -> Cost {
    match tail.category {
        Category::Clause => 0,
        Category::VerbPhrase(_) | Category::Predicate | Category::Passive => 10,
        _ => NEEDLESS_COMMA,
    }
}

fn tail(conjunction: Conjunction, conjunct: &Phrase) -> Option<Production> {
    let category = match (conjunction, conjunct.category) {
        (Conjunction::Nor, Category::Inverted | Category::Inversion(_)) => Category::Clause,

        (_, category) => category,
    };
    let nested = match conjunct.stage {
        Stage::Plain => 0,
        Stage::Joined(inner) => {
            5 + when(inner == conjunction, 15) + when(conjunct.mentions(","), 15)
        }
        Stage::AfterComma => 20,

        Stage::Tail(_) => return None,
    };
    let nominal = matches!(category, Category::Noun(_) | Category::NounPhrase(_));
    let marked = conjunction == Conjunction::Nor || (conjunction == Conjunction::But && nominal);
    Some(Production {
        category,
        stage: Stage::Tail(conjunction),
        link: Link::Right(Deprel::Conjunction),
        cost: nested + when(marked, UNANNOUNCED),
    })
}

/// The category of two phrases joined, if they can be, and the cost.
fn conjoin(left: &Phrase, right: &Phrase, conjunction: Conjunction) -> Option<(Category, Cost)> {
    use Category::{
        Adjective, AdjectivePhrase, Adverb, Clause, Complement, Determiner, Infinitive, Noun,
        NounPhrase, Numeral, Passive, Predicate, Preposition, PrepositionPhrase, Relative,
        Subordinate, Verb, VerbPhrase,
    };
    let tenses = |a: Form, b: Form| match (a, b) {
        _ if a == b => Some(0),
        (Form::Present, Form::Third) | (Form::Third, Form::Present) => None,
        _ => (a.is_finite() && b.is_finite()).then_some(12),
    };
    let (category, cost) = match (left.category, right.category) {
        (Noun(a), Noun(b)) => (Noun(Number::Either), when(a != b, 9) + nouns(left, right)),
        (NounPhrase(_), NounPhrase(_)) => {
            let number =
                if conjunction == Conjunction::And { Number::Plural } else { Number::Either };
            let mixed = (left.tag == Tag::Plural) != (right.tag == Tag::Plural);
            (NounPhrase(number), nouns(left, right) + when(mixed, 5))
        }
        (Verb(a), Verb(b)) if a == b => {
            // In "sings but needs help", the help is not sung.
            let stands_alone = |verb: &Phrase| {
                INTRANSITIVE.contains(verb.lemma) || OBJECT_OPTIONAL.contains(verb.lemma)
            };
            (left.category, 8 + when(stands_alone(left) && !stands_alone(right), 12))
        }
        (VerbPhrase(a), VerbPhrase(b)) => {
            let perfect_and_past =
                (left.tag, right.tag) == (Tag::Verb(Form::Participle), Tag::Verb(Form::Past));
            (left.category, tenses(a, b)? + when(perfect_and_past, 12) - 3)
        }
        (Clause, Clause) => {
            // After "that" or "if", a clause joins the embedded one unless a comma closes it.
            let embeds = |clause: &Phrase| clause.mentions("that if unless");
            // So in "left after Ann and Bob arrived", "after" opens a clause.
            let straddles = left.words.last_chunk().is_some_and(|[word, name]| {
                word.is("after before since until")
                    && name.is_capitalised()
                    && !TIME_NOUNS.contains(&name.lower)
            });
            let open = (straddles || (embeds(left) && !embeds(right))) && !right.after_comma;
            (
                Clause,
                when(open, 22) + when(is_imperative(right) && !is_imperative(left), 30)
                    - when(opens_clearly(right), 10),
            )
        }
        (Predicate, Predicate) => {
            // In "is sent to Ann or Bob" and "is run by Ann or by Bob", the verb is shared.
            let opener = &right.words[0].lower;
            let is_echo = PREPOSITIONS.contains(opener)
                && left.words[1..].iter().any(|word| word.lower == *opener);
            let is_name = right.tag == Tag::Name && !left.tag.is_nominal();
            (Predicate, 15 + when(is_echo || is_name, 30))
        }
        (a, b) if a != b => return None,
        (Numeral, _) if right.tag == Tag::Adjective => (Numeral, -20),
        (Numeral | Adjective | AdjectivePhrase | PrepositionPhrase | Passive, _) => {
            (left.category, 0)
        }
        (Infinitive | Complement | Relative | Subordinate, _) => (left.category, -5),
        (Adverb, _) => (Adverb, 5),
        (Preposition | Determiner(_), _) => (left.category, 15),
        _ => return None,
    };
    // In "passes if she studies and is lucky", both are the condition, unless a comma closes it.
    // So too after "it is false that".
    let is_conditioned = |phrase: &Phrase| {
        phrase.mentions("if unless when whenever provided")
            || (phrase.is("case false true untrue") && phrase.mentions("that"))
    };
    let leaves_condition = matches!(category, VerbPhrase(_) | Predicate | Passive)
        && left.ends_in_clause
        && is_conditioned(left)
        && !is_conditioned(right)
        && !right.after_comma;
    Some((
        category,
        cost + when(leaves_condition, 50) + unlikeness(left.words, right.words)
            - when(right.lemma.rsplit('-').next() == Some(left.lemma), 15),
    ))
}

/// Whether a clause starts with a name or a function word, which can be no verb.
fn opens_clearly(clause: &Phrase) -> bool {
    let first = &clause.words[0];
    first.is_capitalised()
        || first.is(DETERMINERS)
        || first.is("i you he she it we they there then if")
}

fn is_imperative(clause: &Phrase) -> bool {
    clause.tag == Tag::Verb(Form::Base) && clause.words[0].lower == clause.lemma
}

fn nouns(left: &Phrase, right: &Phrase) -> Cost {
    let kind = |phrase: &Phrase| match phrase.tag {
        Tag::Name | Tag::Pronoun => 0,
        Tag::Number => 1,
        _ => 2,
    };
    let determined = |phrase: &Phrase| phrase.words[0].is(DETERMINERS);
    let numbers = (left.tag == Tag::Number) != (right.tag == Tag::Number);
    when(kind(left) != kind(right) && !determined(left) && !determined(right), 12)
        + when(numbers, 20)
        + when(right.is("mr mr. mrs mrs. ms ms. dr dr. prof."), 40)
        + when(determined(left) != determined(right), 8)
}

fn unlikeness(left: &[Word], right: &[Word]) -> Cost {
    // A likeness far into two phrases says little, and is slow to find.
    let inner = |words: &[Word]| 1..words.len().min(12);
    let echoed = |word: &Word| {
        PREPOSITIONS.contains(&word.lower)
            && right[inner(right)].iter().any(|other| other.lower == word.lower)
    };
    let lengths = left.len().abs_diff(right.len()).min(8) as Cost;
    lengths
        - when(left[0].lower == right[0].lower, 8)
        - when(left[inner(left)].iter().any(echoed), 20)
}
