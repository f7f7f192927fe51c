//! Productions, replacements and their instances.

use cfg_core::parse::Label;
use cfg_core::{Nonterminal, Terminal};

use super::model::Model;

/// A production over single terminals, as a node of a parse tree shows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Production {
    /// The left-hand side.
    pub head: Nonterminal,
    /// The right-hand side.
    pub body: Vec<Label>,
}

/// Words to put in for nonterminals, from left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Replacement(pub Vec<(Vec<Terminal>, Nonterminal)>);

/// Evidence that a production is incorrect: each word of the replacement is in its
/// nonterminal's model, and the instance is outside the model of the head.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Refutation {
    /// The incorrect production.
    pub production: Production,
    /// The replacement that refutes it.
    pub replacement: Replacement,
}

impl Production {
    /// The nonterminals of the body, from left to right.
    pub fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> + '_ {
        self.body.iter().filter_map(|&label| match label {
            Label::Nonterminal(nonterminal) => Some(nonterminal),
            Label::Terminal(_) => None,
        })
    }

    /// Tries every replacement made of `words`. A model may be infinite, so `None` shows only
    /// that the production is correct as far as those words go.
    ///
    /// # Errors
    /// If a test of the model fails.
    pub fn refute<M: Model>(
        &self,
        words: &[impl AsRef<[Terminal]>],
        model: &mut M,
    ) -> Result<Option<Refutation>, M::Error> {
        let mut choices = Vec::new();
        for nonterminal in self.nonterminals() {
            let mut members = Vec::new();
            for word in words.iter().map(AsRef::as_ref) {
                if model.contains(nonterminal, word)? {
                    members.push((word.to_vec(), nonterminal));
                }
            }
            choices.push(members);
        }
        for replacement in Replacement::combinations(&choices) {
            if self.fails_on(&replacement, model)? {
                return Ok(Some(Refutation { production: self.clone(), replacement }));
            }
        }
        Ok(None)
    }

    fn fails_on<M: Model>(
        &self,
        replacement: &Replacement,
        model: &mut M,
    ) -> Result<bool, M::Error> {
        match replacement.instance(&self.body) {
            Some(instance) => Ok(!model.contains(self.head, &instance)?),
            None => Ok(false),
        }
    }
}

impl Replacement {
    /// `body` with the words put in, or `None` if the replacement is not *compatible* with it:
    /// that is, unless both have the same nonterminals in the same order.
    pub fn instance(&self, body: &[Label]) -> Option<Vec<Terminal>> {
        let (mut pairs, mut instance) = (self.0.iter(), Vec::new());
        for &label in body {
            match label {
                Label::Terminal(terminal) => instance.push(terminal),
                Label::Nonterminal(wanted) => {
                    instance.extend(&pairs.next().filter(|(_, given)| *given == wanted)?.0);
                }
            }
        }
        pairs.next().is_none().then_some(instance)
    }

    /// Every way of taking one pair from each list, counted as on an odometer.
    fn combinations(lists: &[Vec<(Vec<Terminal>, Nonterminal)>]) -> impl Iterator<Item = Self> {
        let first = lists.iter().all(|list| !list.is_empty()).then(|| vec![0; lists.len()]);
        let counts = std::iter::successors(first, |digits: &Vec<usize>| {
            let place = (0..lists.len()).find(|&place| digits[place] + 1 < lists[place].len())?;
            Some([&vec![0; place][..], &[digits[place] + 1], &digits[place + 1..]].concat())
        });
        counts
            .map(|digits| Self(lists.iter().zip(digits).map(|(list, i)| list[i].clone()).collect()))
    }
}

impl Refutation {
    /// Checks the evidence against `model`.
    ///
    /// # Errors
    /// If a test of the model fails.
    pub fn holds<M: Model>(&self, model: &mut M) -> Result<bool, M::Error> {
        for (word, nonterminal) in &self.replacement.0 {
            if !model.contains(*nonterminal, word)? {
                return Ok(false);
            }
        }
        self.production.fails_on(&self.replacement, model)
    }
}
