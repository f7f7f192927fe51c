//! Finite sets of models (Definitions 1 and 3 to 5) and the NLI system that one determines.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::entry::{Entry, Sign};
use super::relation::{Ground, Relation};

/// Why a model set cannot answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model set gives this sentence no truth value.
    #[error("the model set does not interpret {0:?}")]
    Unknown(String),
    /// This sentence holds in no model, so it both entails and contradicts every sentence.
    #[error("{0:?} holds in no model, so no NLI system is consistent with the model set")]
    Unsatisfiable(String),
    /// A first-order structure was to have no individual.
    #[error("a structure needs at least one individual")]
    EmptyDomain,
    /// A signature has too many structures of a size to list.
    #[error("there are more than {limit} structures of that size")]
    TooManyStructures {
        /// The most that are listed.
        limit: usize,
    },
}

/// Some of the models of a [`ModelSet`], by number: the paper's M(·).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extension(FixedBitSet);

impl Extension {
    /// Whether there is no model here.
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether this model is here.
    pub fn contains(&self, model: usize) -> bool {
        self.0.contains(model)
    }

    /// The numbers of the models, in order.
    pub fn models(&self) -> impl Iterator<Item = usize> {
        self.0.ones()
    }

    /// The first model that only one of the two extensions has.
    pub(super) fn first_difference(&self, other: &Self) -> Option<usize> {
        self.0.symmetric_difference(&other.0).min()
    }
}

/// A finite set of models, numbered from 0. Each gives every sentence a truth value.
#[derive(Clone, Debug)]
pub struct ModelSet {
    size: usize,
    sentences: IndexMap<String, FixedBitSet>,
}

impl ModelSet {
    /// `size` models that interpret no sentence yet.
    pub fn new(size: usize) -> Self {
        Self { size, sentences: IndexMap::new() }
    }

    /// Makes `sentence` true in the models for which `holds` says so, and false in the others.
    #[must_use]
    pub fn with(mut self, sentence: impl Into<String>, holds: impl Fn(usize) -> bool) -> Self {
        let mut models = FixedBitSet::with_capacity(self.size);
        models.extend((0..self.size).filter(|&model| holds(model)));
        self.sentences.insert(sentence.into(), models);
        self
    }

    /// The number of models.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The sentences that the models interpret, in the order they were given.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        self.sentences.keys().map(String::as_str)
    }

    /// The models that give the entry's sentence the entry's sign (Definition 3).
    ///
    /// # Errors
    /// If the sentence is not interpreted.
    pub fn of_entry(&self, entry: &Entry) -> Result<Extension, Error> {
        let mut models = self.truth(&entry.sentence)?.clone();
        if entry.sign == Sign::False {
            models.toggle_range(..);
        }
        Ok(Extension(models))
    }

    /// The models of all the entries of a branch (Definition 4).
    ///
    /// # Errors
    /// If a sentence is not interpreted.
    pub fn of_branch<'a>(
        &self,
        branch: impl IntoIterator<Item = &'a Entry>,
    ) -> Result<Extension, Error> {
        let mut models = FixedBitSet::with_capacity(self.size);
        models.insert_range(..);
        for entry in branch {
            models.intersect_with(&self.of_entry(entry)?.0);
        }
        Ok(Extension(models))
    }

    /// The models of any branch of a tableau (Definition 5).
    ///
    /// # Errors
    /// If a sentence is not interpreted.
    pub fn of_tableau(&self, branches: &[Vec<Entry>]) -> Result<Extension, Error> {
        let mut models = FixedBitSet::with_capacity(self.size);
        for branch in branches {
            models.union_with(&self.of_branch(branch)?.0);
        }
        Ok(Extension(models))
    }

    /// What the one NLI system consistent with these models says of a pair (Definition 2).
    ///
    /// # Errors
    /// If a sentence is not interpreted, or the premise holds in no model, where the definition
    /// demands two answers.
    pub fn relation(&self, premise: &str, hypothesis: &str) -> Result<Relation, Error> {
        let (given, claimed) = (self.truth(premise)?, self.truth(hypothesis)?);
        match (given.is_subset(claimed), given.is_disjoint(claimed)) {
            (true, true) => Err(Error::Unsatisfiable(premise.to_owned())),
            (true, false) => Ok(Relation::Entailment),
            (false, true) => Ok(Relation::Contradiction),
            (false, false) => Ok(Relation::Neutral),
        }
    }

    /// Why no model satisfies both entries, or `None` if one does.
    ///
    /// # Errors
    /// If a sentence is not interpreted.
    pub fn incompatibility(&self, first: &Entry, second: &Entry) -> Result<Option<Ground>, Error> {
        let ground = if first.sentence == second.sentence && first.sign != second.sign {
            Ground::Identity
        } else {
            Ground::for_signs(first.sign, second.sign)
        };
        Ok(self.of_branch([first, second])?.is_empty().then_some(ground))
    }

    fn truth(&self, sentence: &str) -> Result<&FixedBitSet, Error> {
        self.sentences.get(sentence).ok_or_else(|| Error::Unknown(sentence.to_owned()))
    }
}
