//! The categories of the grammar.

use crate::english::lexicon::among;
use crate::english::morphology::Form;
use crate::english::tree::{Conjunction, Deprel, Tag, Word};

/// A cost is ten times the surprise of a choice, roughly in nats. The cheapest parse wins.
pub(super) type Cost = i32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Singular,
    Plural,
    Either,
}

/// What an auxiliary demands of what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Auxiliary {
    Be,
    Have,
    /// *Do* and the modals, which take the base form.
    Modal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Category {
    Determiner(Number),
    Numeral,
    Adjective,
    /// An adjective with a complement, which cannot stand before a noun.
    AdjectivePhrase,
    Adverb,
    /// An adverb that modifies an adjective, an adverb or a number.
    Degree,
    /// A noun with the modifiers before it.
    Noun(Number),
    NounPhrase(Number),
    /// The *'s* of a possessor.
    Possessive,
    Preposition,
    PrepositionPhrase,
    To,
    Infinitive,
    Auxiliary(Auxiliary, Form),
    /// A verb that has no complement yet.
    Verb(Form),
    /// A verb with one object.
    Transitive(Form),
    VerbPhrase(Form),
    /// A participle with its complements, in the passive voice.
    Passive,
    /// Whatever may follow *be*.
    Predicate,
    Clause,
    /// An auxiliary and then its subject.
    Inversion(Auxiliary),
    /// A clause that starts with an inversion.
    Inverted,
    Subordinator,
    Subordinate,
    /// *That*, *whether* or a question word.
    Complementizer,
    Complement,
    Relativizer,
    Relative,
    Conjunction(Conjunction),
    Correlative(Conjunction),
    Comma,
    Semicolon,
    /// A colon or a dash.
    Colon,
    /// A colon or a dash, and the phrase after it.
    Aside,
}

impl Category {
    pub(super) fn is_embedded(self) -> bool {
        matches!(self, Self::Subordinate | Self::Complement | Self::Relative | Self::Infinitive)
    }
}

/// Where a phrase stands in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Plain,
    /// `, b`
    AfterComma,
    /// `and c`, or `, b and c`
    Tail(Conjunction),
    /// `a, b and c`
    Joined(Conjunction),
}

/// How the heads of two neighbouring phrases are linked.
#[derive(Clone, Copy, Debug)]
pub(super) enum Link {
    /// The left one is the head.
    Left(Deprel),
    /// The right one is the head.
    Right(Deprel),
    /// Both are later conjuncts of one list.
    Siblings,
}

/// What the grammar sees of a stretch of the sentence.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub(super) category: Category,
    pub(super) stage: Stage,
    /// The base form of the head word.
    pub(super) lemma: &'a str,
    /// The tag of the head word.
    pub(super) tag: Tag,
    /// The words, without a leading comma or conjunction; of a tail, its first conjunct's.
    pub(super) words: &'a [Word],
    pub(super) after_comma: bool,
    /// Whether the phrase ends in an embedded clause.
    pub(super) ends_in_clause: bool,
    /// The category of the last list that the head was made the first member of.
    pub(super) list: Option<Category>,
}

impl Phrase<'_> {
    /// Whether the head word is one of those in a list.
    pub(super) fn is(&self, list: &str) -> bool {
        among(self.lemma, list)
    }

    pub(super) fn mentions(&self, list: &str) -> bool {
        list.split(' ').any(|listed| self.words.iter().any(|word| word.lower == listed))
    }

    pub(super) fn is_joined(&self) -> bool {
        matches!(self.stage, Stage::Joined(_))
    }

    /// Whether the phrase is no mere piece of a list.
    pub(super) fn is_whole(&self) -> bool {
        self.stage == Stage::Plain || self.is_joined()
    }
}

/// One way to make a phrase of two.
pub(super) struct Production {
    pub(super) category: Category,
    pub(super) stage: Stage,
    pub(super) link: Link,
    pub(super) cost: Cost,
}

/// `cost` if `condition` holds, and otherwise nothing.
pub(super) fn when(condition: bool, cost: Cost) -> Cost {
    if condition { cost } else { 0 }
}
