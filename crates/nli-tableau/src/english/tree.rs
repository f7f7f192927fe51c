//! Dependency trees, in a coarse form of Universal Dependencies: content words are heads.
//!
//! A word is known by its position, since the rules count words to the left and right of one as often
//! as they follow its links. A *list* of words, as in [`Word::is`], has white space between them.

use std::ops::Range;

use super::lexicon::{among, is_person};
use super::morphology::{Form, singular_noun};

/// The most words that a sentence may have and still be analysed. Parsing takes cubic time.
pub(super) const MAX_WORDS: usize = 120;

/// A part of speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Noun,
    Plural,
    Name,
    Pronoun,
    Determiner,
    Number,
    Adjective,
    Adverb,
    Verb(Form),
    /// An auxiliary or a copula.
    Auxiliary(Form),
    Punctuation,
    Other,
}

impl Tag {
    pub(super) fn form(self) -> Option<Form> {
        match self {
            Self::Verb(form) | Self::Auxiliary(form) => Some(form),
            _ => None,
        }
    }

    pub(super) fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Plural | Self::Name | Self::Pronoun | Self::Number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Conjunction {
    And,
    Or,
    Nor,
    But,
}

/// How a word depends on its head: CoNLL-U's `DEPREL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deprel {
    Subject,
    Object,
    /// A prepositional phrase, on a verb or a noun.
    Oblique,
    /// A clause or a predicate that completes a verb.
    Complement,
    /// An adverbial clause.
    Adverbial,
    /// A clause that modifies a noun.
    Relative,
    Adverb,
    /// An auxiliary or a copula.
    Auxiliary,
    /// A preposition, *to*, or the word that opens a subordinate clause.
    Marker,
    /// A determiner, a possessor or a number.
    Determiner,
    /// An adjective or a noun before a noun.
    Modifier,
    Apposition,
    /// In trees that make a preposition the head of its phrase, until they are normalised.
    PrepositionObject,
    /// A later conjunct, on the first.
    Conjunct,
    /// *And*, *or*, *but* or *nor*, on the conjunct that follows.
    Conjunction,
    /// *Either*, *neither*, *both* or *not only*, on the first conjunct.
    Correlative,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) text: String,
    /// `text` in lower case, and without an index such as the *#2* of *it#2*.
    pub(super) lower: String,
    /// The base form of a verb, and otherwise `lower`.
    pub(super) lemma: String,
    pub(super) tag: Tag,
    pub(super) space_before: bool,
    /// `None` for the root.
    pub(super) head: Option<usize>,
    pub(super) relation: Deprel,
}

impl Word {
    /// A word that is not yet tagged or attached.
    pub(super) fn new(text: &str, space_before: bool) -> Self {
        let lower = unindexed(text).to_lowercase().replace('’', "'");
        Self {
            text: text.to_owned(),
            lemma: lower.clone(),
            lower,
            tag: Tag::Other,
            space_before,
            head: None,
            relation: Deprel::Other,
        }
    }

    /// Whether the word is one of those in a list.
    pub(super) fn is(&self, list: &str) -> bool {
        among(&self.lower, list)
    }

    /// The singular of a noun, in lower case.
    pub(super) fn singular(&self) -> String {
        singular_noun(&self.lower)
    }

    /// Whether it is a noun for a person or for people.
    pub(super) fn denotes_person(&self) -> bool {
        is_person(&self.singular())
    }

    pub(super) fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    /// Changes the spelling, and leaves the analysis.
    pub(super) fn respell(&mut self, text: &str) {
        self.text = text.to_owned();
        self.lower = unindexed(text).to_lowercase();
        self.space_before = true;
    }
}

/// A sentence without its final stop. It has one root and no cycle.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub(super) words: Vec<Word>,
}

impl std::ops::Index<usize> for Tree {
    type Output = Word;

    fn index(&self, word: usize) -> &Word {
        &self.words[word]
    }
}

impl std::ops::IndexMut<usize> for Tree {
    fn index_mut(&mut self, word: usize) -> &mut Word {
        &mut self.words[word]
    }
}

impl Tree {
    pub(super) fn word(text: &str, tag: Tag) -> Self {
        Self { words: vec![Word { tag, ..Word::new(text, true) }] }
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn root(&self) -> usize {
        self.words.iter().position(|word| word.head.is_none()).unwrap_or(0)
    }

    pub(super) fn children(&self, head: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(move |&word| self[word].head == Some(head))
    }

    pub(super) fn dependents(
        &self,
        head: usize,
        relation: Deprel,
    ) -> impl DoubleEndedIterator<Item = usize> {
        self.children(head).filter(move |&word| self[word].relation == relation)
    }

    pub(super) fn dependent(&self, head: usize, relation: Deprel) -> Option<usize> {
        self.dependents(head, relation).next()
    }

    pub(super) fn has(&self, head: usize, relation: Deprel) -> bool {
        self.dependent(head, relation).is_some()
    }

    /// The later members of the list that `first` starts, and then `first` itself.
    pub(super) fn conjuncts(&self, first: usize) -> impl Iterator<Item = usize> {
        self.dependents(first, Deprel::Conjunct).chain([first])
    }

    /// Whether a later conjunct has one of the listed conjunctions before it.
    pub(super) fn is_joined_by(&self, conjunct: usize, list: &str) -> bool {
        self.dependents(conjunct, Deprel::Conjunction).any(|word| self[word].is(list))
    }

    /// Whether a noun has one of the listed determiners.
    pub(super) fn has_determiner(&self, noun: usize, list: &str) -> bool {
        self.dependents(noun, Deprel::Determiner).any(|word| self[word].is(list))
    }

    /// Whether a word is a common noun with no determiner.
    pub(super) fn is_bare(&self, noun: usize) -> bool {
        matches!(self[noun].tag, Tag::Noun | Tag::Plural) && !self.has(noun, Deprel::Determiner)
    }

    /// Whether a word is a plural with no determiner, as in *dogs bark*.
    pub(super) fn is_bare_plural(&self, noun: usize) -> bool {
        self[noun].tag == Tag::Plural && !self.has(noun, Deprel::Determiner)
    }

    /// The word, its head, and so on up to the root.
    pub(super) fn ancestors(&self, word: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(word), |&word| self[word].head)
    }

    /// From the first word of the phrase that `head` heads to its last.
    pub(super) fn span(&self, head: usize) -> Range<usize> {
        let inside = |&word: &usize| self.ancestors(word).any(|above| above == head);
        let first = (0..head).find(inside).unwrap_or(head);
        let last = (head..self.len()).rfind(inside).unwrap_or(head);
        first..last + 1
    }

    /// The first word of the phrase that `head` heads, which may be a comma.
    pub(super) fn first_word(&self, head: usize) -> &Word {
        &self[self.span(head).start]
    }

    /// The first word of that phrase after any comma, such as the *if* of a condition.
    pub(super) fn opener(&self, head: usize) -> Option<usize> {
        self.span(head).find(|&word| !self[word].is(","))
    }

    /// Whether every chain of heads ends, within the sentence.
    fn is_acyclic(&self) -> bool {
        (0..self.len()).all(|word| self.ancestors(word).nth(self.len()).is_none())
    }

    /// Whether every phrase is an unbroken run of words, as the built-in parser's are.
    pub(super) fn is_projective(&self) -> bool {
        (0..self.len())
            .all(|head| self.span(head).all(|word| self.ancestors(word).any(|above| above == head)))
    }

    /// Whether the words from `start` on are those of `phrase`.
    pub(super) fn reads(&self, start: usize, phrase: &str) -> bool {
        reads(&self.words, start, phrase)
    }

    /// Whether any word in `span` is in a list.
    pub(super) fn mentions(&self, span: Range<usize>, list: &str) -> bool {
        self.words.iter().take(span.end).skip(span.start).any(|word| word.is(list))
    }

    /// Whether any word of the sentence is in a list.
    pub(super) fn has_word(&self, list: &str) -> bool {
        self.words.iter().any(|word| word.is(list))
    }

    /// The tree of the words that `wanted` accepts. A word that goes leaves its place to a
    /// surviving conjunct, or else to the dependent most like a clause.
    pub(super) fn keep(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let mut tree = self.clone();
        let mut gone: Vec<usize> = (0..self.len()).filter(|&word| !wanted(word)).collect();
        gone.sort_by_cached_key(|&word| std::cmp::Reverse(self.ancestors(word).count()));
        for word in gone {
            let orphans: Vec<usize> = tree.children(word).filter(|&child| wanted(child)).collect();
            let heir = orphans.iter().copied().min_by_key(|&child| match tree[child].relation {
                Deprel::Conjunct => 0,
                Deprel::Complement | Deprel::Adverbial => 1,
                _ if tree[child].tag == Tag::Punctuation => 3,
                _ => 2,
            });
            let Some(heir) = heir else { continue };
            for orphan in orphans {
                tree[orphan].head = Some(heir);
            }
            (tree[heir].head, tree[heir].relation) = (self[word].head, self[word].relation);
        }
        let place = |old: usize| (0..old).filter(|&word| wanted(word)).count();
        let kept = (0..self.len()).filter(|&word| wanted(word)).map(|old| Word {
            head: tree[old].head.map(place),
            space_before: tree[old].space_before
                || (old > 0 && !wanted(old - 1) && tree[old].tag != Tag::Punctuation),
            ..tree[old].clone()
        });
        let kept = Self { words: kept.collect() };
        debug_assert!(kept.is_acyclic(), "taking words out makes no cycle");
        kept
    }

    pub(super) fn without(&self, span: Range<usize>) -> Self {
        self.keep(|word| !span.contains(&word))
    }

    pub(super) fn slice(&self, span: Range<usize>) -> Self {
        self.keep(|word| span.contains(&word))
    }

    /// Puts `phrase` before the word at `place`, with its root attached to `head`.
    pub(super) fn insert(&mut self, place: usize, phrase: Self, head: usize, relation: Deprel) {
        let added = phrase.len();
        let shift = |word: usize| if word >= place { word + added } else { word };
        for word in &mut self.words {
            word.head = word.head.map(shift);
        }
        if let Some(next) = self.words.get_mut(place) {
            next.space_before |= place == 0;
        }
        let words = phrase.words.into_iter().enumerate().map(|(index, word)| Word {
            head: Some(word.head.map_or(shift(head), |inner| inner + place)),
            relation: if word.head.is_none() { relation } else { word.relation },
            space_before: word.space_before || index == 0,
            ..word
        });
        self.words.splice(place..place, words);
        debug_assert!(self.is_acyclic(), "a phrase hangs on a word outside it");
    }

    /// Puts `phrase` in the place of one word.
    pub(super) fn replace(&self, word: usize, phrase: Self) -> Self {
        let mut tree = self.clone();
        tree.insert(word + 1, phrase, word, Deprel::Conjunct);
        tree.without(word..word + 1)
    }

    /// The tree without the commas and dashes that a cut left at its ends or side by side.
    pub(super) fn trimmed(&self) -> Self {
        let loose = |word: usize| self[word].is(", ; : - -- – — . !");
        let first = (0..self.len()).find(|&word| !loose(word)).unwrap_or(0);
        self.keep(|word| {
            let doubled = loose(word) && (word + 1 == self.len() || loose(word + 1));
            word == first || (word > first && !doubled)
        })
    }

    /// Writes the first word in lower case, unless it is a name, so that it can stand inside.
    pub(super) fn uncapitalise(&mut self) {
        if let Some(first) = self.words.first_mut()
            && first.tag != Tag::Name
            && !first.is("i")
            && !first.text.chars().skip(1).any(char::is_uppercase)
        {
            first.text = first.text.to_lowercase();
        }
    }

    /// The words, with a full stop.
    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for (index, word) in self.words.iter().enumerate() {
            let spaced = index > 0 && word.space_before && !self.reads(index - 1, "can not");
            text.extend([if spaced { " " } else { "" }, &word.text]);
        }
        text.extend(
            (!text.trim_end_matches(['"', '”', '\'']).ends_with(['.', '?', '!'])).then_some('.'),
        );
        text
    }

    /// The words, with a capital and a full stop.
    pub(super) fn sentence(&self) -> String {
        capitalised(&self.text())
    }
}

/// `text` with a capital, unless it starts with a name such as *iPhone*.
pub(super) fn capitalised(text: &str) -> String {
    if text.split(' ').next().is_some_and(|first| first.contains(char::is_uppercase)) {
        return text.to_owned();
    }
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether `words`, from `start` on, are those of `phrase`.
pub(super) fn reads(words: &[Word], start: usize, phrase: &str) -> bool {
    let mut words = words.iter().skip(start);
    phrase.split(' ').all(|expected| words.next().is_some_and(|word| word.lower == expected))
}

/// A word without the index that tells one *it#2* or *car#2* from another.
pub(super) fn unindexed(word: &str) -> &str {
    match word.split_once('#') {
        Some((plain, index)) if !plain.is_empty() && index.parse::<u32>().is_ok() => plain,
        _ => word,
    }
}
