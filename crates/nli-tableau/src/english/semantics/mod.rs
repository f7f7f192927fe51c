//! The first-order side of English: quantifiers, predications and natural logic.
//!
//! | Module | Job |
//! |---|---|
//! | [`discourse`] | Makes each sentence of a problem stand alone, and finds what it presupposes |
//! | [`postulates`] | States the laws that its words bring with them |
//! | [`rules`] | Takes a sentence apart |
//! | [`comparison`] | Says whether two sentences clash, or what to ask about them |
//!
//! The other modules tell these four what a tree means. [`normal_form`] gathers most of that.

mod binding;
mod comparison;
mod discourse;
mod draft;
mod genericity;
mod modifier;
mod normal_form;
mod omission;
mod polarity;
mod postulates;
mod quantity;
mod restrictor;
mod rules;
mod tense;
mod terms;
mod tokens;
mod word_order;

use model_theory::sentence::Entry;

use self::draft::Draft;
pub(super) use self::normal_form::NormalForm;
use super::lexicon::TIME_NOUNS;
use super::pronoun::{Case, declined};
use super::text;
use super::tree::{Deprel, capitalised};
use super::{English, clause};
use crate::parameter::fill;
use crate::problem::Problem;
use crate::semantics::{Comparison, Decomposition, Interpretation, Predication, Semantics};

/// Words that carry logic. One that is left in a sentence that no rule splits was not read.
const LOGICAL_WORDS: &str = "all and any anyone anything but each either every everyone everything \
    except few if most neither never no nobody none nor not nothing only or unless when whenever";

impl Semantics for English {
    fn interpret(&self, problem: &Problem) -> Interpretation {
        discourse::interpret(self, problem)
    }

    fn decompose(&self, entry: &Entry, variable: &str) -> Option<Decomposition> {
        debug_assert!(!entry.sentence.contains(variable), "the variable is new");
        rules::decompose(self, entry, variable)
    }

    fn predication(&self, sentence: &str) -> Predication {
        match self.parse(sentence).normal_form() {
            form if form.tree.len() == 0 => normal_form::verbatim(&text::words(sentence)),
            form => form.predication(),
        }
    }

    /// Also mends case and agreement, for terms such as *I* and *the twins*.
    fn substitute(&self, sentence: &str, bindings: &[(&str, &str)]) -> String {
        let is_plain = bindings.iter().all(|(_, term)| terms::is_invariant(term));
        let parse = (!is_plain).then(|| self.parse(sentence));
        let Some(tree) = parse.as_ref().and_then(|parse| parse.tree.as_ref()) else {
            return capitalised(&fill(sentence, bindings));
        };
        let mut draft = Draft::new(tree);
        for (at, word) in tree.words.iter().enumerate() {
            let Some(&(_, term)) = bindings.iter().find(|(name, _)| *name == word.text) else {
                continue;
            };
            match word.head {
                Some(head) if word.relation == Deprel::Subject => {
                    draft.put_word(at, term);
                    draft.agree(head, terms::agreement(term));
                }
                _ if tree.reads(at + 1, "'s") => {
                    draft.put(at..at + 2, &declined(term, Case::Possessive))
                }
                _ => draft.put_word(at, &declined(term, Case::Accusative)),
            }
        }
        draft.sentence()
    }

    fn compare(&self, first: &Entry, second: &Entry) -> Comparison {
        comparison::compare(self, first, second)
    }

    fn is_understood(&self, sentence: &str) -> bool {
        let parse = self.parse(sentence);
        parse.reliable_tree().is_some_and(|tree| {
            let tokens = &parse.normal_form().tokens;
            let is_logical = |token: &tokens::Token| {
                token.is_plain()
                    && tree.mentions(token.words.clone(), LOGICAL_WORDS)
                    && !TIME_NOUNS.contains(&tree[token.anchor].lower)
            };
            clause::is_sentence(tree)
                && !tokens.iter().any(is_logical)
                && !genericity::has_general_subject(tree)
        })
    }
}
