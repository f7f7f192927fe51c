//! A language under a closure policy: all that the search and the checker have in common.

use model_theory::sentence::Entry;

use crate::closure::Closure;
use crate::language::Language;
use crate::parameter::{Parameter, highest_number};
use crate::problem::Problem;
use crate::semantics::{Decomposition, Interpretation, Predication, Semantics};

/// How deep quantifiers may nest. Past that a sentence stays whole. People seldom manage four.
pub(crate) const MAX_VARIABLES: usize = 6;

pub(crate) struct Calculus<'a> {
    pub(crate) language: &'a dyn Language,
    /// `None` if the language or the policy is propositional.
    pub(crate) semantics: Option<&'a dyn Semantics>,
    pub(crate) closure: Closure,
    pub(crate) interpretation: Interpretation,
    /// Invented names are numbered from here, past any that the problem happens to have.
    pub(crate) first_number: usize,
    variables: [String; MAX_VARIABLES],
}

impl<'a> Calculus<'a> {
    pub(crate) fn new(problem: &Problem, language: &'a dyn Language, closure: Closure) -> Self {
        let semantics = language.semantics().filter(|_| closure.is_first_order());
        let interpretation = semantics.map_or_else(
            || Interpretation {
                problem: problem.clone(),
                presupposed: Vec::new(),
                accommodated: Vec::new(),
            },
            |semantics| semantics.interpret(problem),
        );
        let first_number = 1 + highest_number(problem);
        let variables = std::array::from_fn(|at| Parameter::Variable.name(first_number + at));
        Self { language, semantics, closure, interpretation, first_number, variables }
    }

    pub(crate) fn variable(&self, index: usize) -> &str {
        &self.variables[index]
    }

    /// The indices of the variables in `text`.
    pub(crate) fn variables_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let numbers = Parameter::Variable.find(text).map(|(_, number)| number);
        numbers
            .filter_map(|number| number.checked_sub(self.first_number))
            .filter(|&at| at < MAX_VARIABLES)
    }

    /// The rule for `entry`, and the index of the variable that it binds if it is a quantifier's.
    /// That index is above those in the entry.
    pub(crate) fn decompose(&self, entry: &Entry) -> Option<(Decomposition, usize)> {
        let Some(semantics) = self.semantics else {
            return Some((self.language.expand(entry)?.into(), 0));
        };
        let next = self.variables_in(&entry.sentence).max().map_or(0, |last| last + 1);
        Some((semantics.decompose(entry, self.variables.get(next)?)?, next))
    }

    pub(crate) fn predication(&self, sentence: &str) -> Predication {
        self.semantics.map_or_else(
            || Predication { predicate: self.language.key(sentence), ..Predication::default() },
            |semantics| semantics.predication(sentence),
        )
    }

    /// `entry` with each `(variable, term)` filled in.
    pub(crate) fn instance(&self, entry: &Entry, bindings: &[(&str, &str)]) -> Entry {
        match self.semantics {
            Some(semantics) if !bindings.is_empty() => {
                Entry::new(semantics.substitute(&entry.sentence, bindings), entry.sign)
            }
            _ => entry.clone(),
        }
    }
}
