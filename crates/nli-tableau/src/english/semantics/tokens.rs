//! A sentence as a row of tokens, the same for wordings that mean the same.
//!
//! Words become lemmas and take their [canonical order](WordOrder), tense becomes a token of its own,
//! each noun gets one determiner, and a number with its bound and unit becomes one quantity.

use std::ops::Range;

use super::genericity::{Genericity, genericity};
use super::quantity::{Bound, Quantity};
use super::terms::{self, noun_phrase};
use super::word_order::WordOrder;
use crate::english::clause::{is_passive, is_predicate, verbs};
use crate::english::lexicon::{
    ADJECTIVES, HEDGES, NOUN_ADJECTIVES, PREPOSITIONS, RESULTATIVE, among,
};
use crate::english::morphology::{Form, singular_noun};
use crate::english::quantifier::{Operator, Quantifier};
use crate::english::tree::{Deprel, Tag, Tree, Word, unindexed};

/// Phrases that mean what a modal does, after a present *be* or as the tensed verb. *Able* has a
/// key of its own, since *can* also grants permission and *is able to* does not.
const MODALS: [(&str, &str); 13] = [
    ("have the right to", "may"),
    ("be entitled to", "may"),
    ("be allowed to", "may"),
    ("be permitted to", "may"),
    ("be required to", "must"),
    ("be obliged to", "must"),
    ("be obligated to", "must"),
    ("be able to", "able"),
    ("be going to", "will"),
    ("have to", "must"),
    ("need to", "must"),
    ("ought to", "should"),
    ("shall", "must"),
];

/// Adverbs that change nothing in what is claimed.
const VACUOUS_ADVERBS: &str =
    "actually already also consequently currently ever hence indeed please presently therefore";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Noun,
    Verb,
    Adjective,
    Adverb,
    /// A name, a pronoun, or a numeral that is no quantity.
    Name,
    Determiner(Quantifier),
    Quantity(Quantity),
    /// A tense or a modal.
    Tense,
    Function,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// What is compared: a lemma, perhaps with an inflection after a `+`, as in `sing+ing`.
    pub(super) key: String,
    pub(super) kind: Kind,
    /// The words that it stands for. A bare noun's determiner has none.
    pub(super) words: Range<usize>,
    /// The word whose place it has.
    pub(super) anchor: usize,
}

impl Token {
    pub(super) fn is_content(&self) -> bool {
        matches!(self.kind, Kind::Noun | Kind::Verb | Kind::Adjective | Kind::Adverb | Kind::Name)
    }

    /// Whether it is no part of a quantity.
    pub(super) fn is_plain(&self) -> bool {
        !matches!(self.kind, Kind::Quantity(_))
    }

    /// The key without its inflection.
    pub(super) fn lemma(&self) -> &str {
        self.key.split_once('+').map_or(&self.key, |(lemma, _)| lemma)
    }
}

/// The tokens of a sentence. Its phrases move only if its tree `is_reliable`.
pub(super) fn tokens(tree: &Tree, is_reliable: bool) -> Vec<Token> {
    let order = if is_reliable { WordOrder::canonical(tree) } else { WordOrder::written(tree) };
    let mut writer = Writer { tree, demoted: order.demoted, tokens: Vec::new() };
    for run in
        order.words.chunk_by(|&word, &next| next == word + 1 && Some(next) != order.recipient)
    {
        if Some(run[0]) == order.recipient {
            writer.push(Kind::Function, "to", run[0]..run[0]);
        }
        writer.write(run[0]..run[0] + run.len());
    }
    debug_assert!(writer.tokens.iter().all(|token| token.anchor < tree.len()));
    writer.tokens
}

fn kind(word: &Word) -> Kind {
    match word.tag {
        Tag::Noun | Tag::Plural => Kind::Noun,
        Tag::Verb(_) => Kind::Verb,
        Tag::Adjective => Kind::Adjective,
        Tag::Adverb
            if word.lower.ends_with("ly") && !HEDGES.contains(&word.lower) && !word.is("only") =>
        {
            Kind::Adverb
        }
        Tag::Name | Tag::Number => Kind::Name,
        Tag::Pronoun if word.relation != Deprel::Marker && !word.is("there") => Kind::Name,
        _ => Kind::Function,
    }
}

struct Writer<'a> {
    tree: &'a Tree,
    /// The *be* of a passive that is written as an active.
    demoted: Option<usize>,
    tokens: Vec<Token>,
}

impl Writer<'_> {
    fn push(&mut self, kind: Kind, key: impl Into<String>, words: Range<usize>) {
        self.tokens.push(Token { key: key.into(), kind, anchor: words.start, words });
    }

    fn write(&mut self, words: Range<usize>) {
        let mut at = words.start;
        while at < words.end {
            at = self.quantity(at).or_else(|| self.modal(at)).unwrap_or_else(|| self.word(at));
        }
    }

    fn quantity(&mut self, at: usize) -> Option<usize> {
        let tree = self.tree;
        // "Version 2.10" measures nothing.
        (tree[at].relation != Deprel::Other
            || at == 0
            || tree[at].head != Some(at - 1)
            || tree[at].tag != Tag::Number)
            .then_some(())?;
        // "Exceeds 30" is "is more than 30", "weighs 30 kg" is "is 30 kg", and "aged 30" is "30".
        let is_measure =
            among(&tree[at].lemma, "cost exceed weigh") && !tree.has(at, Deprel::Auxiliary);
        let tense = tree[at].tag.form().filter(|form| is_measure && form.is_finite());
        let (mut quantity, mut words) =
            Quantity::read(tree, at + usize::from(tense.is_some() || tree[at].is("aged")))?;
        if let Some(tense) = tense {
            let is_excess = tree[at].lemma == "exceed";
            (if is_excess {
                quantity.bound == Bound::Bare
            } else {
                !quantity.dimension.is_empty()
            })
            .then_some(())?;
            if tree[at].lemma == "cost" && quantity.dimension == "pound" {
                quantity.dimension = "sterling";
            }
            quantity.bound = if is_excess { Bound::MoreThan } else { quantity.bound };
            self.push(
                Kind::Tense,
                if tense == Form::Past { "+past" } else { "+present" },
                at..at + 1,
            );
            self.push(Kind::Function, "be", at..at + 1);
        } else {
            words.start = at;
        }
        let anchor =
            words.clone().find(|&word| tree[word].tag == Tag::Number).unwrap_or(words.end - 1);
        let Quantity { bound, value, last, dimension, .. } = quantity;
        let key = format!("{bound:?} {value} {last} {dimension}");
        self.tokens.push(Token {
            key,
            kind: Kind::Quantity(quantity),
            words: words.clone(),
            anchor,
        });
        Some(words.end)
    }

    fn modal(&mut self, at: usize) -> Option<usize> {
        let word = &self.tree[at];
        word.tag.form().filter(|form| matches!(form, Form::Present | Form::Third | Form::Modal))?;
        MODALS.iter().find_map(|(phrase, modal)| {
            let (verb, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
            let end = at + phrase.split(' ').count();
            let is_infinitive = self
                .tree
                .words
                .get(end)
                .is_some_and(|next| !next.tag.is_nominal() && next.tag != Tag::Determiner);
            (word.lemma == verb
                && is_infinitive
                && (rest.is_empty() || self.tree.reads(at + 1, rest)))
            .then(|| {
                self.push(Kind::Tense, *modal, at..end);
                end
            })
        })
    }

    /// Writes what starts at a word, and says where the next starts.
    fn word(&mut self, at: usize) -> usize {
        let (tree, word, one) = (self.tree, &self.tree[at], at..at + 1);
        if let Some(end) = self.determiner(at).filter(|&end| end > at) {
            return end;
        }
        let is_last = at + 1 == tree.len();
        match word.tag {
            _ if tree.reads(at, "at all") && word.tag == Tag::Adverb => return at + 2,
            _ if tree.reads(at, "no one") => {
                self.push(Kind::Name, "nobody", at..at + 2);
                return at + 2;
            }
            Tag::Adverb if word.is(VACUOUS_ADVERBS) || (is_last && word.is("too either")) => {}
            Tag::Adverb
                if word.is("then")
                    && tree[0].is("if")
                    && word.head == Some(tree.root())
                    && at < tree.root() => {}
            // With one connective, "either" and "both" have nothing to group.
            _ if word.relation == Deprel::Correlative
                && word.is("either both")
                && connectives(tree) == 1 => {}
            Tag::Punctuation if word.is(",") && !is_meaningful_comma(tree, at) => {}
            Tag::Verb(Form::Participle)
                if word.is("located situated")
                    && !is_last
                    && PREPOSITIONS.contains(&tree[at + 1].lower) => {}
            Tag::Verb(form) | Tag::Auxiliary(form) => self.verb(at, form),
            Tag::Noun | Tag::Plural => {
                // A noun's number is in its determiner, unless that is a possessor.
                let index = &word.text[unindexed(&word.text).len()..];
                let is_owned = tree
                    .dependents(at, Deprel::Determiner)
                    .any(|owner| tree[owner].tag.is_nominal() && tree[owner].tag != Tag::Number);
                let number = if is_owned && word.tag == Tag::Plural { "+s" } else { "" };
                self.push(Kind::Noun, noun_key(&word.lower) + index + number, one);
            }
            Tag::Pronoun if word.relation == Deprel::Marker => self.push(
                Kind::Function,
                if word.is("who whom which") { "that" } else { &word.lower },
                one,
            ),
            Tag::Pronoun => self.push(
                kind(word),
                terms::term_text(tree, one.clone())
                    .to_lowercase()
                    .replace("body", "one")
                    .replace("noone", "nobody"),
                one,
            ),
            Tag::Other if is_price_marker(tree, at) => {}
            Tag::Other if word.is("that") && word.relation == Deprel::Marker => {}
            Tag::Adjective | Tag::Adverb if Operator::of(tree, at).is_some() => {
                self.push(Kind::Function, &*word.lower, one)
            }
            _ => self.push(kind(word), word.text.to_lowercase().replace('’', "'"), one),
        }
        at + 1
    }

    /// Writes the determiner of the noun phrase that starts at a word, and says where it ends.
    fn determiner(&mut self, at: usize) -> Option<usize> {
        let tree = self.tree;
        let is_common = |&noun: &usize| {
            matches!(tree[noun].tag, Tag::Noun | Tag::Plural)
                && tree[noun].relation != Deprel::Modifier
        };
        let noun = tree
            .ancestors(at)
            .find(is_common)
            .filter(|&noun| noun_phrase(tree, noun).start == at)?;
        let end = tree
            .dependents(noun, Deprel::Determiner)
            .map(|word| tree.span(word).end)
            .max()
            .unwrap_or(at);
        if (at..end).any(|word| tree[word].tag.is_nominal()) {
            // A possessor or a number is written word by word.
            return None;
        }
        let words: Vec<String> = (at..end).map(|word| tree[word].text.to_lowercase()).collect();
        let is_plural = tree[noun].tag == Tag::Plural;
        let key = match &*words.join(" ") {
            // "Is fish" is "is a fish", but "is patient" is not "is a patient".
            "a" | "an" | ""
                if is_predicate(tree, noun)
                    && end == noun
                    && !has_other_sense(&tree[noun].singular()) =>
            {
                return Some(end);
            }
            "" if is_predicate(tree, noun) => "a".to_owned(),
            "a" | "an" => "a".to_owned(),
            "every" | "each" => "every".to_owned(),
            "no" => "no".to_owned(),
            other => format!("{other}{}", if is_plural { "+s" } else { "+" }),
        };
        let is_particular = genericity(tree, noun) == Genericity::Particular;
        let quantifier = match Quantifier::of(tree, noun) {
            Quantifier::Some | Quantifier::Group if !is_particular => Quantifier::Neither,
            Quantifier::Group | Quantifier::Individual
                if words.is_empty() && (is_plural || tree[noun].relation != Deprel::Subject) =>
            {
                Quantifier::Some
            }
            quantifier => quantifier,
        };
        self.tokens.push(Token {
            key,
            kind: Kind::Determiner(quantifier),
            words: at..end,
            anchor: noun,
        });
        Some(end)
    }

    fn verb(&mut self, at: usize, form: Form) {
        let (tree, word, one) = (self.tree, &self.tree[at], at..at + 1);
        let clause = if word.relation == Deprel::Auxiliary { word.head.unwrap_or(at) } else { at };
        let chain = verbs(tree, clause);
        let place = chain.iter().position(|&verb| verb == at).unwrap_or(0);
        let is_auxiliary = place + 1 < chain.len();
        // "Has signed" is "signed", but "has been working" is not "was working".
        let is_simple_perfect = is_auxiliary
            && word.lemma == "have"
            && matches!(form, Form::Present | Form::Third)
            && tree[clause].tag != Tag::Verb(Form::Gerund);
        // What is written by Ann was written by Ann.
        let is_result = word.lemma == "be"
            && form == Form::Third
            && chain.len() == 2
            && is_passive(tree, clause)
            && RESULTATIVE.contains(&tree[clause].lemma);
        match form {
            Form::Modal => return self.push(Kind::Tense, &*word.lemma, one),
            Form::Past => self.push(Kind::Tense, "+past", one.clone()),
            Form::Present | Form::Third => self.push(
                Kind::Tense,
                if is_simple_perfect || is_result { "+past" } else { "+present" },
                one.clone(),
            ),
            _ => {}
        }
        if is_simple_perfect || (is_auxiliary && word.lemma == "do") || self.demoted == Some(at) {
            return;
        }
        let follows_have = |place: usize| place > 0 && tree[chain[place - 1]].lemma == "have";
        let (form, place) = match self.demoted {
            Some(be) if at == tree.root() => {
                (tree[be].tag.form().unwrap_or(form), place.saturating_sub(1))
            }
            _ => (form, place),
        };
        let inflection = match form {
            Form::Gerund => "+ing",
            Form::Participle if !follows_have(place) => "+en",
            _ => "",
        };
        let kind = if matches!(word.tag, Tag::Verb(_)) && word.lemma != "be" {
            Kind::Verb
        } else {
            Kind::Function
        };
        let lemma = if word.lemma == "permit" { "allow" } else { &word.lemma };
        self.push(kind, format!("{lemma}{inflection}"), one);
    }
}

/// Whether a word is the *for* of *the bill is for $90*, which says that the bill is $90.
fn is_price_marker(tree: &Tree, at: usize) -> bool {
    tree[at].is("for")
        && at > 0
        && tree[at - 1].lemma == "be"
        && Quantity::read(tree, at + 1).is_some_and(|(amount, _)| amount.is_money())
}

/// Whether a noun is spelled like an adjective that means something else.
fn has_other_sense(noun: &str) -> bool {
    ADJECTIVES.contains(noun) && !NOUN_ADJECTIVES.contains(noun)
}

/// The singular of a noun. Of an unknown *-ses* or *-ies* it cannot be told, so both guesses meet.
fn noun_key(noun: &str) -> String {
    let singular = singular_noun(noun);
    match singular.strip_suffix("ie") {
        Some(stem) if stem.len() > 2 => format!("{stem}y"),
        _ => singular
            .strip_suffix('e')
            .filter(|stem| stem.len() > 4 && stem.ends_with("us"))
            .map_or(singular.clone(), str::to_owned),
    }
}

/// Whether a comma bears on the meaning: it sets off a relative clause, or may group connectives.
fn is_meaningful_comma(tree: &Tree, comma: usize) -> bool {
    tree.words.get(comma + 1).is_some_and(|next| next.is("who which")) || connectives(tree) > 1
}

fn connectives(tree: &Tree) -> usize {
    tree.words.iter().filter(|word| word.is("and or but if unless not")).count()
}
