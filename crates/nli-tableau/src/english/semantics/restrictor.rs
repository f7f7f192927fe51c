//! Nouns as predicates: *X is a tall student who sings*, and how that comes apart.
//!
//! Modifiers fall into Kamp and Partee's classes. An intersective one is a predicate of its own. A
//! subsective one leaves only the noun, since a small elephant is not small. A privative one, as
//! in *a fake gun*, leaves nothing.

use std::ops::Range;

use model_theory::sentence::{Entry, Expansion, Sign};

use super::draft::{Draft, sentence};
use super::quantity::Quantity;
use super::reference::{accusative, is_predicate, is_term, noun_phrase, possessive, term_text};
use crate::english::clause::{finite_verb, subject, verbs};
use crate::english::lexicon::{
    ADJECTIVES, ANIMALS, FIGURES, MANNERS, MASS_NOUNS, NOT_OF_ANIMALS, PREPOSITIONS, PRIVATIVE,
    SIZES, SUBSECTIVE, among, is_person,
};
use crate::english::morphology::{Form, article, inflect, singular_noun};
use crate::english::quantifier::{Quantifier, is_ranked};
use crate::english::tree::{Relation, Tag, Tree};

const ANYTHING: &str = "thing things everything something anything nothing all";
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
        .dependents(noun, Relation::Relative)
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
    let is_bare = tree.dependent(noun, Relation::Modifier).is_none()
        && phrase.end == noun + 1 + usize::from(is_no_one);
    let mut draft = draft.clone();
    let possessor = tree.dependents(noun, Relation::Determiner).find(|&word| {
        tree[word].is("my your his her its our their")
            || tree.children(word).any(|mark| tree[mark].is("'s '"))
    });
    for determiner in tree.dependents(noun, Relation::Determiner) {
        let is_quantifier = |&word: &usize| Some(determiner) != possessor || tree[word].is("all");
        tree.span(determiner).filter(is_quantifier).for_each(|word| draft.erase(word..word + 1));
    }
    tree.dependents(noun, Relation::Modifier)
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
        draft.put(noun..noun + 1, "something");
    }
    Some(format!("{variable} is {}.", draft.phrase(phrase).trim_end_matches('.')))
}

/// How a modifier bears on its noun.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Intersective,
    /// What is small is a small anything, but a small elephant need not be small.
    Size,
    Subsective,
    Privative,
}

pub(super) fn class(tree: &Tree, modifier: usize) -> Class {
    let word = &*tree[modifier].lower;
    let is_relational = ["al", "ic", "ar", "ary"].iter().any(|end| word.ends_with(end)) && !ADJECTIVES.contains(word)
        // An acoustic guitar is acoustic, but a nuclear physicist is not nuclear.
        && tree[modifier].head.is_some_and(|noun| is_person(&singular_noun(&tree[noun].lower)));
    let is_of_animal = tree[modifier].head.is_some_and(|noun| {
        ANIMALS.contains(&singular_noun(&tree[noun].lower))
            && !tree[noun].is("animal animals turtle turtles")
    });
    // A beautiful dancer dances beautifully, and an old friend has long been one.
    let is_of_role = tree[modifier].head.is_some_and(|noun| {
        let noun = singular_noun(&tree[noun].lower);
        (MANNERS.contains(word) && is_person(&noun) && !FIGURES.contains(&noun) && noun != "person")
            || (word == "old" && among(&noun, "ally classmate colleague enemy friend rival"))
    });
    let is_activity = word.ends_with("ing") && !ADJECTIVES.contains(word);
    match tree[modifier].tag {
        _ if tree.span(modifier).any(|part| PRIVATIVE.contains(&tree[part].lower)) => {
            Class::Privative
        }
        _ if is_of_animal && NOT_OF_ANIMALS.contains(word) => Class::Privative,
        Tag::Adjective if SIZES.contains(word) => Class::Size,
        _ if is_of_role => Class::Subsective,
        Tag::Adjective if !SUBSECTIVE.contains(word) && !is_relational && !is_activity => {
            Class::Intersective
        }
        _ => Class::Subsective,
    }
}

/// Takes the outermost modifiers off a noun that is said of a term.
pub(super) fn of_predicate(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let noun = tree.root();
    let term = subject(tree, noun)
        .filter(|&term| is_term(tree, term) && !tree.has(term, Relation::Conjunct))?;
    let [copula] = verbs(tree, noun)[..] else { return None };
    let phrase = noun_phrase(tree, noun);
    let is_plain = tree[noun].tag.is_nominal()
        && tree[copula].lemma == "be"
        && is_predicate(tree, noun)
        && tree.span(term) == (0..copula)
        && phrase == (copula + 1..tree.len());
    if !is_plain
        || tree.has(noun, Relation::Conjunct)
        || is_ranked(tree, noun)
        || tree.mentions(phrase.start..noun + 1, "no nobody nothing none")
    {
        return None;
    }
    let draft = Draft::new(tree);
    let clause = CopularClause { tree, draft: &draft, subject: term_text(tree, 0..copula), copula };
    if let Some(whole) = tree
        .dependent(noun, Relation::Oblique)
        .filter(|&whole| tree.reads(copula + 1, "one of the") && tree[whole].tag == Tag::Plural)
    {
        let text = restrictor(tree, &draft, whole, &clause.subject)
            .filter(|_| !is_ranked(tree, whole) && tree[copula].is("is was"))?
            .replacen(" is ", &format!(" {} ", tree[copula].lower), 1);
        return Some(Expansion::all("one of", [Entry::new(sentence(&text), sign)]));
    }
    if let Some(the) = tree
        .dependent(noun, Relation::Determiner)
        .filter(|&word| tree[word].is("the") && tree[noun].tag == Tag::Noun)
    {
        // The manager is a manager, but not every manager is the manager.
        let mut one = draft.clone();
        one.put(the..the + 1, article(&tree[the + 1].lower));
        return (sign == Sign::True)
            .then(|| Expansion::all("the", [Entry::new(one.sentence(), sign)]));
    }
    let is_indefinite =
        tree.dependents(noun, Relation::Determiner).all(|word| tree[word].is("a an"));
    if !is_indefinite
        || tree[noun].tag == Tag::Number
        || (tree[noun].tag == Tag::Name && !tree.has(noun, Relation::Determiner))
    {
        return None;
    }
    let is_trailing = |&child: &usize| {
        child > noun && matches!(tree[child].relation, Relation::Relative | Relation::Oblique)
    };
    let modifier = tree
        .children(noun)
        .rfind(is_trailing)
        .or_else(|| tree.dependent(noun, Relation::Modifier))?;
    let mut rest = draft.clone();
    rest.erase(tree.span(modifier));
    if modifier < noun {
        let next = (tree.span(modifier).end..=noun).find(|&word| !tree[word].is(","))?;
        rest.erase(tree.span(modifier).end..next);
        if tree[phrase.start].is("a an") {
            rest.put(phrase.start..phrase.start + 1, article(&tree[next].lower));
        }
    }
    let is_last = tree
        .children(noun)
        .filter(|child| is_trailing(child) || tree[*child].relation == Relation::Modifier)
        .count()
        == 1;
    let is_empty_noun = is_last && tree[noun].is(ANYTHING);
    let head = (!is_empty_noun).then(|| Entry::new(rest.sentence(), sign));
    let (class, readings) = if modifier < noun {
        let class = if tree[noun].is("thing things person people")
            && class(tree, modifier) != Class::Privative
            && tree[modifier].tag == Tag::Adjective
        {
            Class::Intersective
        } else {
            class(tree, modifier)
        };
        (
            class,
            vec![
                clause.being(&draft.phrase(tree.span(modifier)).replace("-year-old", " years old")),
            ],
        )
    } else {
        clause
            .trailing(modifier)
            .map_or((Class::Subsective, Vec::new()), |readings| (Class::Intersective, readings))
    };
    let mut readings = readings.into_iter().map(|text| Entry::new(text, sign));
    let rule = if modifier < noun { "modifier" } else { "relative" };
    match (class, sign) {
        (Class::Intersective, Sign::True) => {
            Some(Expansion::all(rule, head.into_iter().chain(readings.next())))
        }
        (Class::Size | Class::Subsective, Sign::True) => Some(Expansion::all(rule, [head?])),
        (Class::Intersective | Class::Size, Sign::False) => Some(Expansion {
            rule,
            branches: head.map(|head| vec![head]).into_iter().chain([readings.collect()]).collect(),
        }),
        (Class::Subsective, Sign::False) | (Class::Privative, _) => None,
    }
}

/// A copular sentence, whose subject is to be given other predicates.
struct CopularClause<'a> {
    tree: &'a Tree,
    draft: &'a Draft,
    subject: String,
    copula: usize,
}

impl CopularClause<'_> {
    fn saying(&self, predicate: &str) -> String {
        sentence(&format!("{} {predicate}", self.subject))
    }

    fn being(&self, predicate: &str) -> String {
        self.saying(&format!("{} {predicate}", self.tree[self.copula].lower))
    }

    /// `verb` with the copula's tense and agreement.
    fn tensed(&self, verb: &str) -> String {
        inflect(verb, self.tree[self.copula].tag.form().unwrap_or(Form::Third))
    }

    /// What a phrase after the noun says of the subject. One without a tense has several readings,
    /// of which any makes it true. The likeliest is first.
    fn trailing(&self, modifier: usize) -> Option<Vec<String>> {
        let (tree, words) = (self.tree, self.tree.span(modifier));
        let (first, after_first) =
            (&tree[words.start], self.draft.phrase(words.start + 1..words.end));
        let whole = self.draft.phrase(words.clone());
        if tree[modifier].relation == Relation::Oblique {
            let is_owned = matches!(
                Quantifier::of(tree, modifier),
                Quantifier::Some | Quantifier::Increasing | Quantifier::No
            ) || !tree.has(modifier, Relation::Determiner)
                && tree[modifier].tag != Tag::Name
                && tree[modifier].tag != Tag::Pronoun;
            let amount = Quantity::read(tree, words.start + 1)
                .filter(|(amount, span)| span.end == words.end && amount.is_money());
            return match &*first.lower {
                "of" | "for" | "worth" if amount.is_some() => Some(vec![self.being(&after_first)]),
                "not" if tree[words.start + 1].is("in at on from") => {
                    Some(vec![self.being(&whole)])
                }
                "with" if is_owned => {
                    Some(vec![self.saying(&format!("{} {after_first}", self.tensed("have")))])
                }
                "without" if is_owned => Some(vec![
                    self.saying(&format!("{} not have {after_first}", self.tensed("do"))),
                ]),
                place
                    if among(
                        place,
                        "about aged between in at on from near under over above below inside outside behind within",
                    ) =>
                {
                    Some(vec![self.being(&whole)])
                }
                _ => None,
            };
        }
        if finite_verb(tree, modifier).is_some() {
            return relative_clause(tree, self.draft, modifier, &self.subject)
                .map(|text| vec![text]);
        }
        let is_bare_verb = words.start == modifier && !tree.has(modifier, Relation::Conjunct);
        match tree[modifier].tag {
            _ if tree.has(modifier, Relation::Marker) => None,
            Tag::Verb(Form::Gerund) if is_bare_verb => Some(vec![
                self.being(&whole),
                self.saying(format!("{} {after_first}", self.tensed(&first.lemma)).trim_end()),
            ]),
            Tag::Verb(Form::Participle) if tree[self.copula].is("is") => {
                let mut readings = vec![self.being(&whole), self.saying(&format!("was {whole}"))];
                if tree.mentions(words, "by born built made written founded") {
                    readings.reverse();
                }
                Some(readings)
            }
            Tag::Verb(Form::Gerund | Form::Participle) | Tag::Adjective => {
                Some(vec![self.being(&whole)])
            }
            _ => None,
        }
    }
}

/// A relative clause with `subject` in its gap.
fn relative_clause(tree: &Tree, draft: &Draft, clause: usize, subject: &str) -> Option<String> {
    let words = tree.span(clause);
    let words = words.start + usize::from(tree[words.start].is(","))..words.end;
    let mut draft = draft.clone();
    let first = &tree[words.start];
    // "Who sings and who dances" needs its subject once.
    let later = tree
        .dependents(clause, Relation::Conjunct)
        .flat_map(|later| tree.dependents(later, Relation::Marker));
    later
        .filter(|&word| tree[word].is("who that which"))
        .for_each(|word| draft.erase(word..word + 1));
    if first.is("whose") {
        return Some(sentence(&format!(
            "{} {}",
            possessive(subject),
            draft.phrase(words.start + 1..words.end)
        )));
    }
    let start = words.start + usize::from(first.is("who whom that which"));
    if !tree.has(clause, Relation::Subject) {
        return (start > words.start)
            .then(|| sentence(&format!("{subject} {}", draft.phrase(start..words.end))));
    }
    let is_stranded = |&word: &usize| {
        PREPOSITIONS.contains(&tree[word].lower)
            && tree[word].relation == Relation::Adverb
            && !tree[word].is("up out off down")
    };
    let lacks_object = matches!(tree[clause].tag, Tag::Verb(_))
        && !tree.has(clause, Relation::Object)
        && !tree.has(clause, Relation::Complement);
    let gap = words.clone().rfind(is_stranded).or(lacks_object.then_some(clause))?;
    if first.is("where when")
        || PREPOSITIONS.contains(&first.lower)
        || tree.has(clause, Relation::Conjunct)
    {
        return None;
    }
    draft.append(gap, &accusative(subject));
    Some(sentence(&draft.phrase(start..words.end)))
}
