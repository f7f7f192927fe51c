//! Writing a new sentence by editing the words of a parsed one, whose places stay as they are.

use std::ops::Range;

use model_theory::sentence::{Entry, Expansion, Sign};

use crate::english::clause;
use crate::english::morphology::{Agreement, article, singular_noun};
use crate::english::tree::{Relation, Tag, Tree, capitalised};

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
            .dependents(head, Relation::Conjunct)
            .filter(|&later| !tree.has(later, Relation::Subject));
        // "Used to be bankers."
        let infinitives = tree.dependents(head, Relation::Complement).filter(|&clause| {
            tree.has(clause, Relation::Auxiliary)
                && !tree.has(clause, Relation::Subject)
                && !tree.has(head, Relation::Object)
        });
        for predicate in later.chain(infinitives).chain([head]) {
            let is_copular =
                tree.has(head, Relation::Auxiliary) || tree.has(predicate, Relation::Auxiliary);
            let is_bare = !tree.has(predicate, Relation::Determiner)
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
        for relative in tree
            .dependents(noun, Relation::Relative)
            .filter(|&head| !tree.has(head, Relation::Subject))
        {
            self.say_of_one(tree, relative);
        }
        if with_article {
            let first =
                tree.dependent(noun, Relation::Modifier).map_or(noun, |word| tree.span(word).start);
            let text = format!("{} {}", article(&tree[first].lower), self.0[first].text);
            self.put(first..first + 1, &text);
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

    pub(super) fn sentence(&self) -> String {
        sentence(&self.phrase(0..self.0.len()))
    }
}

/// `text` with a capital and a full stop.
pub(super) fn sentence(text: &str) -> String {
    capitalised(text) + if text.ends_with(['.', '?', '!']) { "" } else { "." }
}

/// The rule for a sentence of this sign that is the conjunction of `parts`.
pub(super) fn conjunction(
    rule: &'static str,
    sign: Sign,
    parts: impl IntoIterator<Item = Entry>,
) -> Expansion {
    if sign == Sign::True { Expansion::all(rule, parts) } else { Expansion::any(rule, parts) }
}
