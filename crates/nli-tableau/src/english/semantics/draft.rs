//! Writing a new sentence by editing the words of a parsed one, whose places stay as they are.

use std::ops::Range;

use crate::english::clause;
use crate::english::morphology::{Agreement, article, singular_noun};
use crate::english::negation::positive_spellings;
use crate::english::tree::{Deprel, Tag, Tree, capitalised};

/// A tree whose words have new spellings. A word that is erased has an empty one.
#[derive(Clone)]
pub(super) struct Draft(Tree);

impl Draft {
    pub(super) fn new(tree: &Tree) -> Self {
        let mut tree = tree.clone();
        tree.uncapitalise();
        Self(tree)
    }

    /// Writes `text` in the place of some words.
    pub(super) fn put(&mut self, words: Range<usize>, text: &str) {
        self.erase(words.clone());
        if let Some(first) = self.0.words.get_mut(words.start).filter(|_| !words.is_empty()) {
            (first.text, first.space_before) = (text.to_owned(), true);
        }
    }

    pub(super) fn put_word(&mut self, word: usize, text: &str) {
        self.put(word..word + 1, text);
    }

    /// Replaces the words from `start` on that need a negation above them, as *any* does.
    pub(super) fn make_positive(&mut self, tree: &Tree, start: usize) {
        debug_assert_eq!(tree.len(), self.0.len(), "a draft keeps the places of its tree");
        positive_spellings(tree, start).iter().for_each(|(word, text)| self.put_word(*word, text));
    }

    pub(super) fn erase(&mut self, words: Range<usize>) {
        words.for_each(|word| self.0[word].text.clear());
    }

    /// Writes `text` after a word.
    pub(super) fn append(&mut self, word: usize, text: &str) {
        self.0[word].text.extend([" ", text]);
    }

    /// Makes the tensed verbs of the clause that `head` heads agree with a new subject.
    pub(super) fn agree(&mut self, head: usize, agreement: Agreement) {
        clause::agree_with(&mut self.0, head, agreement);
    }

    /// Makes the clause that `head` heads fit a singular subject: *are dogs* becomes *is a dog*.
    pub(super) fn say_of_one(&mut self, tree: &Tree, head: usize) {
        self.agree(head, Agreement::Singular);
        let later = tree
            .dependents(head, Deprel::Conjunct)
            .filter(|&later| !tree.has(later, Deprel::Subject));
        // "Used to be bankers."
        let infinitives = tree.dependents(head, Deprel::Complement).filter(|&clause| {
            tree.has(clause, Deprel::Auxiliary)
                && !tree.has(clause, Deprel::Subject)
                && !tree.has(head, Deprel::Object)
        });
        for predicate in later.chain(infinitives).chain([head]) {
            let is_copular =
                tree.has(head, Deprel::Auxiliary) || tree.has(predicate, Deprel::Auxiliary);
            let is_bare = !tree.has(predicate, Deprel::Determiner)
                && clause::preposition(tree, predicate).is_none();
            if tree[predicate].tag == Tag::Plural && is_copular && is_bare {
                self.one_of(tree, predicate, true);
            }
        }
    }

    /// Makes a noun and its relative clauses singular, perhaps after *a*.
    pub(super) fn one_of(&mut self, tree: &Tree, noun: usize, with_article: bool) {
        if tree[noun].tag == Tag::Plural {
            self.0[noun].text = singular_noun(&self.0[noun].text);
        }
        for relative in
            tree.dependents(noun, Deprel::Relative).filter(|&head| !tree.has(head, Deprel::Subject))
        {
            self.say_of_one(tree, relative);
        }
        if with_article {
            let first =
                tree.dependent(noun, Deprel::Modifier).map_or(noun, |word| tree.span(word).start);
            let text = format!("{} {}", article(&tree[first].lower), self.0[first].text);
            self.put_word(first, &text);
        }
    }

    /// Some of the words, without loose commas at their ends.
    pub(super) fn phrase(&self, words: Range<usize>) -> String {
        let mut text = String::new();
        for word in
            self.0.words.get(words).into_iter().flatten().filter(|word| !word.text.is_empty())
        {
            let is_joined = !word.space_before || (word.lower == "not" && text.ends_with(" can"));
            text.extend([if is_joined { "" } else { " " }, &word.text]);
        }
        text.trim_matches([' ', ',', ';']).to_owned()
    }

    /// All the words, as a clause that can stand inside another.
    pub(super) fn text(&self) -> String {
        self.phrase(0..self.0.len())
    }

    pub(super) fn sentence(&self) -> String {
        sentence(&self.text())
    }
}

/// `text` with a capital and a full stop.
pub(super) fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with(['.', '?', '!']) { "" } else { "." }
}
