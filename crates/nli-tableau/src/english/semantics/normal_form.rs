//! All that is compared of a sentence: its tokens, its terms, and the polarity of each place.

use std::sync::OnceLock;

use super::binding::local_subject;
use super::omission::{Omission, omissions};
use super::polarity::{Context, Marking};
use super::terms::{self, Term};
use super::tokens::{Kind, Token, tokens};
use crate::english::pronoun::REFLEXIVES;
use crate::english::tree::{Deprel, Tree, Word};
use crate::parameter::is_parameter;
use crate::semantics::Predication;

/// Marks the place of an argument in a predicate. No word is white space.
const ARGUMENT: &str = "\n";

pub(in crate::english) struct NormalForm {
    pub(super) tree: Tree,
    /// Whether the tree may be relied on. If not, the sentence is the same only as its own words.
    pub(super) is_reliable: bool,
    pub(super) tokens: Vec<Token>,
    pub(super) terms: Vec<Term>,
    marking: OnceLock<Marking>,
    omissions: OnceLock<Vec<Omission>>,
}

impl NormalForm {
    pub(in crate::english) fn new(tree: Tree, is_reliable: bool) -> Self {
        let tokens = tokens(&tree, is_reliable);
        let terms = if is_reliable { terms::terms(&tree) } else { Vec::new() };
        Self {
            tree,
            is_reliable,
            tokens,
            terms,
            marking: OnceLock::new(),
            omissions: OnceLock::new(),
        }
    }

    pub(super) fn marking(&self) -> &Marking {
        self.marking.get_or_init(|| Marking::of(&self.tree))
    }

    /// Whether no word stands under a negation, a quantifier or a supposition.
    pub(super) fn is_affirmative(&self) -> bool {
        self.marking().word.iter().all(|&place| place == Context::TOP)
    }

    pub(super) fn omissions(&self) -> &[Omission] {
        self.omissions.get_or_init(|| {
            if self.is_reliable {
                omissions(&self.tree, self.marking(), &self.tokens)
            } else {
                Vec::new()
            }
        })
    }

    pub(super) fn predication(&self) -> Predication {
        let tree = &self.tree;
        if !self.is_reliable {
            let content = self.tokens.iter().filter(|token| token.is_content());
            let words = content.map(|token| token.lemma().to_owned()).collect();
            return Predication { words, ..verbatim(&tree.words) };
        }
        let mut found = Predication::default();
        let mut last = None;
        for token in &self.tokens {
            let is_reflexive = token.kind == Kind::Name
                && tree[token.anchor].is(REFLEXIVES)
                && tree[token.anchor].relation != Deprel::Other;
            let referent = if is_reflexive { local_subject(tree, token.anchor) } else { None };
            let term = self.terms.iter().position(|term| match referent {
                Some(noun) => term.head == noun,
                // The term "noon" is not all of the quantity "before noon".
                None => {
                    term.words.contains(&token.anchor)
                        && (token.is_plain() || term.words.start <= token.words.start)
                }
            });
            match term {
                Some(term) if last == Some(term) && !is_reflexive => {}
                Some(term) => {
                    found.predicate.extend([ARGUMENT, " "]);
                    found.arguments.push(self.terms[term].text.clone());
                }
                None => {
                    found.predicate.extend([&token.key, " "]);
                    if token.is_content() && token.key != "someone" {
                        let is_head = token.anchor == tree.root();
                        found.words.insert(
                            if is_head { 0 } else { found.words.len() },
                            token.lemma().to_owned(),
                        );
                    }
                }
            }
            last = term;
        }
        // All that is said with a noun has one head, so that *is a clerk* meets *is someone*.
        if tree.len() > 0 && (tree[tree.root()].tag.is_nominal() || found.words.is_empty()) {
            found.words.insert(0, "be".to_owned());
        }
        found
    }
}

/// The predication that is the same only as these very words.
pub(super) fn verbatim(words: &[Word]) -> Predication {
    let mut found = Predication::default();
    for Word { text, .. } in words {
        let lower = text.to_lowercase();
        found.predicate.extend([if is_parameter(text) { ARGUMENT } else { &lower }, " "]);
        found.arguments.extend(is_parameter(text).then(|| text.clone()));
    }
    found
}
