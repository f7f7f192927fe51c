//! When closing branches on pairs of entries refutes everything that is unsatisfiable.
//!
//! Read each model as a bit vector over the atoms, the sentences that no rule splits. A set of
//! vectors is defined by constraints on pairs exactly when it is closed under bitwise majority,
//! and closure inspects only pairs. That characterisation is Schaefer's, of bijunctive relations.

use indexmap::IndexSet;

use super::entry::{Entry, Sign};
use super::models::{Error, ModelSet};

/// A set of signed atoms that no model satisfies and that closure leaves open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incompleteness {
    /// Every two of the entries hold in one of three models, and all of them in none.
    Majority {
        /// The models whose majority is not a model.
        models: [usize; 3],
        /// That majority, as an entry for each atom.
        entries: Vec<Entry>,
    },
    /// Two false entries, perhaps the same, whose sentences are jointly exhaustive.
    Exhaustive([Entry; 2]),
}

impl Incompleteness {
    /// The unsatisfiable branch that stays open.
    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::Majority { entries, .. } => entries,
            Self::Exhaustive(entries) => entries,
        }
    }
}

impl ModelSet {
    /// A counterexample to completeness (Definition 8) when a branch closes on any
    /// [`Ground`](super::Ground), or `None` if the models are closed under majority over `atoms`.
    ///
    /// It takes time cubic in the number of models that differ on the atoms.
    ///
    /// # Errors
    /// If an atom is not interpreted.
    pub fn incompleteness(&self, atoms: &[&str]) -> Result<Option<Incompleteness>, Error> {
        let truths = atoms.iter().map(|&atom| self.of_entry(&Entry::new(atom, Sign::True)));
        let truths = truths.collect::<Result<Vec<_>, _>>()?;
        let mut vectors = IndexSet::<Vec<bool>>::new();
        let mut numbers = Vec::new();
        for model in 0..self.size() {
            if vectors.insert(truths.iter().map(|truth| truth.contains(model)).collect()) {
                numbers.push(model);
            }
        }
        let mut triples = (0..vectors.len())
            .flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
        Ok(triples.find_map(|triple| {
            let votes = |atom: usize| triple.iter().filter(|&&at| vectors[at][atom]).count();
            let majority: Vec<bool> = (0..atoms.len()).map(|atom| votes(atom) >= 2).collect();
            (!vectors.contains(&majority)).then(|| {
                let signed = atoms.iter().zip(majority);
                let entries = signed.map(|(&atom, holds)| Entry::new(atom, holds.into())).collect();
                Incompleteness::Majority { models: triple.map(|at| numbers[at]), entries }
            })
        }))
    }

    /// The same for the paper's three conditions, which also need that no two atoms, nor one
    /// with itself, are jointly exhaustive.
    ///
    /// # Errors
    /// If an atom is not interpreted.
    pub fn paper_incompleteness(&self, atoms: &[&str]) -> Result<Option<Incompleteness>, Error> {
        for (at, &first) in atoms.iter().enumerate() {
            for &second in &atoms[at..] {
                let entries = [first, second].map(|atom| Entry::new(atom, Sign::False));
                if self.of_branch(&entries)?.is_empty() {
                    return Ok(Some(Incompleteness::Exhaustive(entries)));
                }
            }
        }
        self.incompleteness(atoms)
    }
}
