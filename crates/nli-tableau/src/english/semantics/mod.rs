//! The first-order side of English: quantifiers, predications and natural logic.

mod alignment;
mod arithmetic;
mod binding;
mod comparison;
mod complement;
mod degrees;
mod deontic;
mod determiner;
mod discourse;
mod draft;
mod ellipsis;
mod genericity;
mod markers;
mod monotonicity;
mod naming;
mod normal_form;
mod objects;
mod omission;
mod open_rules;
mod paraphrase;
mod personhood;
mod polarity;
mod postulates;
mod predicates;
mod presupposition;
mod quantification;
mod quantity;
mod reference;
mod restrictor;
mod subjects;
mod tense;
mod time;
mod tokens;
mod word_order;

use model_theory::sentence::{Entry, Rules};

use self::draft::Draft;
pub(super) use self::normal_form::NormalForm;
use super::English;
use super::clause;
use super::lexicon::TIME_NOUNS;
use super::tree::{Relation, capitalised};
use crate::parameter::fill;
use crate::problem::Problem;
use crate::semantics::{Comparison, Decomposition, Interpretation, Predication, Semantics};

/// Words that carry logic. One that is left in a sentence that no rule splits was not read.
const LOGICAL_WORDS: &str = "all and any anyone anything but each either every everyone everything \
    except few if most neither never no nobody none nor not nothing only or unless when whenever";

impl Semantics for English {
    fn interpret(&self, problem: &Problem) -> Interpretation {
        let problem = ellipsis::complete(self, &markers::strip(self, problem));
        let problem = degrees::index_standards(self, open_rules::close(self, problem));
        let (mut interpretation, people) = discourse::resolve(self, &problem);
        presupposition::add(self, &mut interpretation, people);
        interpretation
    }

    fn decompose(&self, entry: &Entry, variable: &str) -> Option<Decomposition> {
        let Entry { sentence, sign } = entry;
        let first_order = || {
            let parse = self.parse(sentence);
            let tree = parse.sure_tree().filter(|tree| clause::is_sentence(tree))?;
            let quantified = || quantification::of_clause(tree, variable)?.decomposition(*sign);
            subjects::expansion(tree, *sign)
                .map(Into::into)
                .or_else(quantified)
                .or_else(|| predicates::expansion(tree, *sign).map(Into::into))
                .or_else(|| restrictor::of_predicate(tree, *sign).map(Into::into))
                .or_else(|| complement::expansion(tree, *sign).map(Into::into))
                .or_else(|| objects::of_focus(tree, variable)?.decomposition(*sign))
                .or_else(|| objects::of_object(tree, variable)?.decomposition(*sign))
        };
        quantification::of_prefix(sentence, variable)
            .and_then(|quantified| quantified.decomposition(*sign))
            .or_else(|| postulates::expansion(entry).map(Into::into))
            .or_else(first_order)
            .or_else(|| self.expand(entry).map(Into::into))
    }

    fn predication(&self, sentence: &str) -> Predication {
        self.parse(sentence).normal_form().predication()
    }

    /// Also mends case and agreement, for terms such as *I* and *the twins*.
    fn substitute(&self, sentence: &str, bindings: &[(&str, &str)]) -> String {
        let is_plain = bindings.iter().all(|(_, term)| reference::is_invariant(term));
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
                Some(head) if word.relation == Relation::Subject => {
                    draft.put(at..at + 1, term);
                    draft.agree(head, reference::agreement(term));
                }
                _ if tree.reads(at + 1, "'s") => {
                    draft.put(at..at + 2, &reference::possessive(term))
                }
                _ => draft.put(at..at + 1, &reference::accusative(term)),
            }
        }
        draft.sentence()
    }

    fn compare(&self, first: &Entry, second: &Entry) -> Comparison {
        comparison::compare(self, first, second)
    }

    fn is_understood(&self, sentence: &str) -> bool {
        let parse = self.parse(sentence);
        parse.sure_tree().is_some_and(|tree| {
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
