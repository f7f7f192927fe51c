//! A class bigram model, fitted by the exchange algorithm of [`crate::exchange`].
//!
//! These classes say where phrases begin and end. They make poor concepts, since the frequent words
//! take most of them.

use index_vec::IndexVec;
use ndarray::{Array1, Array2, Axis};

use crate::exchange::{Class, Criterion, Exchange, Unit};

/// The log-likelihood of the text, with probabilities that are relative frequencies.
struct Likelihood;

impl Criterion for Likelihood {
    const FILLS_EMPTY_CLASSES: bool = true;

    fn pair_saving(count: i32) -> f64 {
        f64::from(count) * f64::from(count.max(1)).ln()
    }

    fn class_cost(tokens: i32, _: i32, _: usize) -> f64 {
        2.0 * Self::pair_saving(tokens)
    }
}

/// The class of every unit, with the costs of a sequence of units in bits.
pub(super) struct ClassBigrams {
    pub(super) class_of: IndexVec<Unit, Class>,
    /// How often the sequence has each unit.
    pub(super) uses: IndexVec<Unit, u32>,
    /// How often the sequence has each class.
    pub(super) sizes: Array1<f32>,
    /// How often the column's class follows the row's.
    pub(super) bigrams: Array2<f32>,
    /// The cost of the column's class after the row's.
    pub(super) forward: Array2<f32>,
    /// The same, transposed.
    pub(super) backward: Array2<f32>,
}

impl ClassBigrams {
    /// Improves `class_of` for `sequence` by `passes` passes over its units.
    pub(super) fn fit(
        sequence: &[Unit],
        class_of: IndexVec<Unit, Class>,
        classes: usize,
        passes: usize,
    ) -> Self {
        let mut exchange = Exchange::<Likelihood>::new(sequence, class_of, classes);
        for _ in 0..passes {
            exchange.pass();
        }
        let bigrams = exchange.bigrams.mapv(|count| count as f32);
        let smoothed = &bigrams + 0.1;
        let totals = smoothed.sum_axis(Axis(1)).insert_axis(Axis(1));
        let forward = (totals / smoothed).mapv(f32::log2);
        let backward = forward.t().as_standard_layout().into_owned();
        let sizes = exchange.tokens.iter().map(|&size| size as f32).collect();
        Self { class_of: exchange.class_of, uses: exchange.uses, sizes, bigrams, forward, backward }
    }

    pub(super) fn classes(&self) -> usize {
        self.sizes.len()
    }

    pub(super) fn class(&self, unit: Unit) -> usize {
        self.class_of[unit].into()
    }

    /// The cost of `unit`, given its class.
    pub(super) fn emission(&self, unit: Unit) -> f32 {
        ((self.sizes[self.class(unit)] + 0.5) / (self.uses[unit] as f32 + 0.5)).log2()
    }

    /// The cost of `next`'s class after `unit`'s.
    pub(super) fn transition(&self, unit: Unit, next: Unit) -> f32 {
        self.forward[[self.class(unit), self.class(next)]]
    }
}
