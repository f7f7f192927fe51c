//! Classes of units, which are the terminals of a draft.

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::code::adaptive_bits;
use super::draft::{Body, Example, SymbolId};
use super::tokenisation::Tokenisation;
use crate::exchange::Unit;

#[derive(Clone, PartialEq)]
pub(super) struct WordClasses {
    pub(super) class_of: IndexVec<Unit, SymbolId>,
    pub(super) count: usize,
}

impl WordClasses {
    /// The most classes. The remaining symbols of a draft are for its nonterminals.
    pub(super) const MAX_CLASSES: usize = 160;

    /// A class for each distinct label, of which there may be [`Self::MAX_CLASSES`].
    pub(super) fn new(labels: impl IntoIterator<Item = usize>) -> Self {
        let mut numbers = indexmap::IndexSet::new();
        let class_of =
            labels.into_iter().map(|label| SymbolId::new(numbers.insert_full(label).0)).collect();
        debug_assert!(numbers.len() <= Self::MAX_CLASSES);
        Self { class_of, count: numbers.len() }
    }

    pub(super) fn encode(&self, sentence: &[Unit]) -> Body {
        sentence.iter().map(|&unit| self.class_of[unit]).collect()
    }

    /// The distinct sequences of classes in `sentences`, counted.
    pub(super) fn examples<'a>(
        &self,
        sentences: impl IntoIterator<Item = &'a Vec<Unit>>,
    ) -> Vec<Example> {
        let mut counts = IndexMap::<_, f64, FxBuildHasher>::default();
        for sentence in sentences {
            *counts.entry(self.encode(sentence)).or_default() += 1.0;
        }
        counts.into_iter().map(|(symbols, count)| Example { symbols, count }).collect()
    }

    /// The units of each class.
    pub(super) fn members(&self) -> Vec<Vec<Unit>> {
        let mut members = vec![Vec::new(); self.count];
        self.class_of
            .iter_enumerated()
            .for_each(|(unit, &class)| members[usize::from(class)].push(unit));
        members
    }

    /// The cost of the classes and their units, and of the text's units given their classes.
    pub(super) fn bits(&self, text: &Tokenisation, generality: f64) -> f64 {
        let choices =
            self.members().into_iter().filter(|members| !members.is_empty()).map(|members| {
                let counts = members.iter().map(|&unit| f64::from(text.counts[unit]));
                adaptive_bits(counts, members.len(), 1.0)
            });
        let membership = self.class_of.len() as f64 * (self.count as f64).log2();
        choices.sum::<f64>() + generality * (membership + text.spelling_bits())
    }
}
