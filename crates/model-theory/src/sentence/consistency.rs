//! Whether an NLI system (Definition 2) or rules (Definition 6) agree with a model set.

use super::entry::{Entry, Sign};
use super::models::{Error, ModelSet};
use super::relation::Relation;
use super::rule::{Expansion, Rules};

/// A pair on which an NLI system departs from a model set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misjudgement {
    /// The pair's premise.
    pub premise: String,
    /// The pair's hypothesis.
    pub hypothesis: String,
    /// What the system says.
    pub said: Relation,
    /// What the models say.
    pub actual: Relation,
}

/// An expansion that is not equivalent to its entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnfaithfulRule {
    /// The entry.
    pub entry: Entry,
    /// What the rule made of it.
    pub expansion: Expansion,
    /// A model of the entry and not of the expansion, or the other way round.
    pub model: usize,
}

impl ModelSet {
    /// The first pair that `nli` gets wrong, or `None` if it is consistent with the models.
    ///
    /// # Errors
    /// If no system is consistent with them, because some sentence holds in no model.
    pub fn misjudgement(
        &self,
        mut nli: impl FnMut(&str, &str) -> Relation,
    ) -> Result<Option<Misjudgement>, Error> {
        for sentence in self.sentences() {
            self.relation(sentence, sentence)?;
        }
        for premise in self.sentences() {
            for hypothesis in self.sentences() {
                let (said, actual) =
                    (nli(premise, hypothesis), self.relation(premise, hypothesis)?);
                if said != actual {
                    let (premise, hypothesis) = (premise.to_owned(), hypothesis.to_owned());
                    return Ok(Some(Misjudgement { premise, hypothesis, said, actual }));
                }
            }
        }
        Ok(None)
    }

    /// The first expansion that changes its entry's models, or `None` if `rules` are consistent.
    ///
    /// # Errors
    /// If a rule yields a sentence that is not interpreted.
    pub fn unfaithful_rule(&self, rules: &impl Rules) -> Result<Option<UnfaithfulRule>, Error> {
        for sentence in self.sentences() {
            for entry in [Sign::True, Sign::False].map(|sign| Entry::new(sentence, sign)) {
                let Some(expansion) = rules.expand(&entry) else { continue };
                let after = self.of_tableau(&expansion.branches)?;
                if let Some(model) = self.of_entry(&entry)?.first_difference(&after) {
                    return Ok(Some(UnfaithfulRule { entry, expansion, model }));
                }
            }
        }
        Ok(None)
    }
}
