//! The rules of English: connectives, negation and quantifiers, and natural logic for the rest.
//!
//! A sentence becomes a dependency tree, by the built-in parser or from CoNLL-U. The rules read
//! the tree, cut it into grammatical sentences, and decline where that would change the meaning.
//! [`Rules`] has the connectives, and [`Semantics`] the quantifiers and the comparison of forms.
//!
//! ```
//! use nli_tableau::english::English;
//! use nli_tableau::{Entry, Rules, Sign};
//!
//! let english = English::default();
//! let split = english.expand(&Entry::new("Ann and Bob are singing.", Sign::True)).unwrap();
//! assert_eq!(split.branches[0][1].sentence, "Bob is singing.");
//! assert_eq!(english.expand(&Entry::new("Ann and Bob met.", Sign::True)), None);
//! ```

mod analysis;
mod anaphora;
mod calendar;
mod clause;
mod conditional;
mod conllu;
mod coordination;
mod lexicon;
mod morphology;
mod negation;
mod numeral;
mod parse;
mod pronoun;
mod qualification;
mod quantifier;
mod semantics;
mod text;
mod tree;

use std::collections::VecDeque;
use std::sync::Arc;

use model_theory::sentence::{Entry, Expansion, Rules, Sign};
use rustc_hash::FxHashMap;

use self::analysis::{Analysis, Connective, Fit, Part, conjunction};
pub use self::conllu::ConlluError;
use self::parse::{Memo, Parse};
pub use self::text::sentences;
use self::tree::{MAX_WORDS, Tree};
use crate::language::Language;
use crate::semantics::Semantics;

/// How many parts of one given tree keep their share of it. The built-in parser reads the rest.
const MAX_DERIVED_TREES: usize = 256;

/// The rules of English.
///
/// Some rules hold in one direction only: *a man sang and danced* gives both its parts, but they
/// do not give it back. Such a rule splits one sign and declines the other.
#[derive(Clone, Debug, Default)]
pub struct English {
    /// The trees that were given, and those of their parts, by [`spelling`].
    trees: FxHashMap<String, Tree>,
    parses: Memo,
}

impl English {
    /// Adds the trees of a CoNLL-U file. A sentence that has one is split by it, and so are its
    /// parts; any other sentence goes to the built-in parser.
    ///
    /// # Errors
    ///
    /// If the text is not CoNLL-U or a sentence is not a tree.
    pub fn with_conllu(mut self, text: &str) -> Result<Self, ConlluError> {
        let sentences = conllu::read(text)?.into_iter();
        let given: Vec<(String, Tree)> = sentences
            .filter(|sentence| sentence.tree.len() <= MAX_WORDS)
            .map(|sentence| (spelling(&sentence.text), conllu::normalised(sentence.tree)))
            .collect();
        self.trees.extend(given.iter().cloned());
        for (_, tree) in given {
            self.add_parts(tree);
        }
        Ok(Self { parses: Memo::default(), ..self })
    }

    /// The sentences of a CoNLL-U file, as text.
    ///
    /// # Errors
    ///
    /// As for [`with_conllu`](Self::with_conllu).
    pub fn conllu_sentences(text: &str) -> Result<Vec<String>, ConlluError> {
        Ok(conllu::read(text)?.into_iter().map(|sentence| sentence.text).collect())
    }

    fn add_parts(&mut self, tree: Tree) {
        let limit = self.trees.len() + MAX_DERIVED_TREES;
        let mut pending = VecDeque::from([tree]);
        while let Some(tree) = pending.pop_front().filter(|_| self.trees.len() < limit) {
            let analyses =
                [Sign::True, Sign::False].into_iter().filter_map(|sign| analyse(&tree, sign));
            for part in analyses.flat_map(|analysis| analysis.parts) {
                self.trees.entry(spelling(&part.tree.sentence())).or_insert_with(|| {
                    pending.push_back(part.tree.clone());
                    part.tree
                });
            }
        }
    }

    /// The sentences of a text, if it has more than one and no tree says otherwise.
    fn several<'a>(&self, text: &'a str) -> Option<Vec<&'a str>> {
        Some(sentences(text))
            .filter(|all| all.len() > 1 && !self.trees.contains_key(&spelling(text)))
    }

    /// The analysis of *A or B, but not both*.
    fn exclusive_or(&self, sentence: &str) -> Option<Analysis> {
        let rest = sentence.trim_end_matches(['.', ' ']).strip_suffix(" but not both")?;
        let or = analyse(self.parse(rest.trim_end_matches(',')).tree.as_ref()?, Sign::True)
            .filter(|or| {
                or.rule == "or" && or.connective == Connective::Or && or.fit == Fit::Exact
            })?;
        let [first, second] = <[Part; 2]>::try_from(or.parts).ok()?;
        Some(Analysis {
            rule: "exclusive or",
            connective: Connective::Equivalent,
            parts: vec![first, second.flipped()],
            fit: Fit::Exact,
        })
    }

    /// The given tree of a sentence, or else the built-in parser's. Several sentences have none.
    fn parse(&self, sentence: &str) -> Arc<Parse> {
        self.parses.get_or(sentence, || {
            let given =
                (!self.trees.is_empty()).then(|| self.trees.get(&spelling(sentence))).flatten();
            let found = || self.several(sentence).is_none().then(|| text::parse(sentence))?;
            Parse::new(
                sentence,
                given.map(|tree| (tree.clone(), tree.is_projective())).or_else(found),
            )
        })
    }
}

impl Rules for English {
    fn expand(&self, entry: &Entry) -> Option<Expansion> {
        if let Some(sentences) = self.several(&entry.sentence) {
            let entries = sentences.into_iter().map(|sentence| Entry::new(sentence, entry.sign));
            return Some(conjunction("and", entry.sign, entries));
        }
        let analysis = self
            .exclusive_or(&entry.sentence)
            .or_else(|| analyse(self.parse(&entry.sentence).tree.as_ref()?, entry.sign))?;
        Some(analysis.expansion(entry.sign))
    }
}

impl Language for English {
    /// Negates the main verb, or takes its negation away. A sentence with no single main verb
    /// gets *It is not true that* before it.
    fn negate(&self, sentence: &str) -> String {
        let tree = self.parse(sentence).tree.clone();
        if let Some(negated) = tree.as_ref().and_then(negation::negate) {
            return negated.sentence();
        }
        let text = tree.map(|mut tree| {
            tree.uncapitalise();
            tree.text()
        });
        format!("It is not true that {}", text.as_deref().unwrap_or(sentence.trim()))
    }

    /// Puts *In addition,* before the sentence.
    fn as_addition(&self, sentence: &str) -> String {
        let whole = || Tree { words: text::words(sentence) };
        let mut tree = self.parse(sentence).tree.clone().unwrap_or_else(whole);
        tree.uncapitalise();
        format!("In addition, {}", tree.text())
    }

    /// Ignores letter case, spacing, the final stop and contractions.
    fn key(&self, sentence: &str) -> String {
        let spelling = spelling(sentence);
        let ambiguous = spelling.split(' ').any(|word| word == "'s" || word == "'d");
        let resolved = ambiguous.then(|| self.parse(sentence).tree.clone()).flatten();
        resolved.map_or(spelling, |tree| self::spelling(&tree.sentence()))
    }

    fn semantics(&self) -> Option<&dyn Semantics> {
        Some(self)
    }
}

/// The words of a sentence in lower case, with one space between them.
fn spelling(sentence: &str) -> String {
    let words: Vec<String> = text::words(sentence)
        .into_iter()
        .map(|word| word.text.to_lowercase().replace('’', "'"))
        .collect();
    words.join(" ")
}

/// The outermost analysis of a sentence that holds for a sign.
fn analyse(tree: &Tree, sign: Sign) -> Option<Analysis> {
    if !clause::is_sentence(tree) {
        return None;
    }
    let whole = negation::of_statement(tree).or_else(|| conditional::analyse(tree));
    whole
        .into_iter()
        .chain(coordination::analyses(tree, false))
        .chain(std::iter::once_with(|| negation::of_clause(tree)).flatten())
        .chain(coordination::analyses(tree, true))
        .find(|analysis| {
            analysis.applies(sign) && analysis.parts.iter().all(|part| part.tree.len() > 0)
        })
}
