//! A class bigram model, fitted by the exchange algorithm of Kneser and Ney.
//!
//! These classes say where phrases begin and end. They make poor concepts, since the frequent
//! words take most of them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::text::{BOUNDARY, Unit};

/// The number of a class. The boundary is alone in class zero.
pub(super) type Class = u8;

/// The class of every unit, with the costs of a sequence of units in bits.
pub(super) struct Model {
    pub(super) class_of: Vec<Class>,
    /// How often the sequence has each unit.
    pub(super) uses: Vec<u32>,
    /// How often the sequence has each class.
    pub(super) sizes: Array1<f32>,
    /// How often the column's class follows the row's.
    pub(super) bigrams: Array2<f32>,
    /// The cost of the column's class after the row's.
    pub(super) forward: Array2<f32>,
    /// The same, transposed.
    pub(super) backward: Array2<f32>,
}

impl Model {
    /// Gives each of the commonest units a class, and puts all others in the last.
    pub(super) fn first_guess(counts: &[usize], classes: usize) -> Vec<Class> {
        let mut order: Vec<Unit> = (BOUNDARY + 1..counts.len()).collect();
        order.sort_by_key(|&unit| Reverse(counts[unit]));
        let mut class_of = vec![0; counts.len()];
        for (rank, unit) in order.into_iter().enumerate() {
            class_of[unit] = (rank + 1).min(classes - 1) as Class;
        }
        class_of
    }

    /// Improves `class_of` for `sequence` by `passes` passes over its units.
    pub(super) fn fit(
        sequence: &[u32],
        class_of: Vec<Class>,
        classes: usize,
        passes: usize,
    ) -> Self {
        let mut uses = vec![0; class_of.len()];
        let mut table = Table::new(classes);
        for pair in sequence.windows(2) {
            uses[pair[1] as usize] += 1;
            table.sizes[class_of[pair[1] as usize] as usize] += 1;
            table.add(class_of[pair[0] as usize], class_of[pair[1] as usize], 1);
        }
        let (before, after) =
            rayon::join(|| Neighbours::new(sequence, 1, 0), || Neighbours::new(sequence, 0, 1));
        let mut order: Vec<Unit> = (BOUNDARY + 1..uses.len()).filter(|&u| uses[u] > 0).collect();
        order.sort_by_key(|&unit| Reverse(uses[unit]));

        let mut class_of = class_of;
        for _ in 0..passes {
            for &unit in &order {
                let (left, loops) = before.by_class(unit, &class_of, classes);
                let (right, _) = after.by_class(unit, &class_of, classes);
                let profile = Profile { left, right, loops, uses: uses[unit] as i32 };
                table.shift(&profile, class_of[unit], -1);
                class_of[unit] = table.best_class(&profile, class_of[unit]);
                table.shift(&profile, class_of[unit], 1);
            }
        }

        let bigrams = table.forward.mapv(|count| count as f32);
        let smoothed = &bigrams + 0.1;
        let totals = smoothed.sum_axis(Axis(1)).insert_axis(Axis(1));
        let forward = (totals / smoothed).mapv(f32::log2);
        let backward = forward.t().as_standard_layout().into_owned();
        let sizes = table.sizes.iter().map(|&size| size as f32).collect();
        Self { class_of, uses, sizes, bigrams, forward, backward }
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

/// The counted neighbours of every unit on one side, sorted by unit.
struct Neighbours(Vec<(u32, u32, i32)>);

impl Neighbours {
    fn new(sequence: &[u32], own: usize, other: usize) -> Self {
        let key = |pair: &[u32]| u64::from(pair[own]) << 32 | u64::from(pair[other]);
        let mut pairs: Vec<u64> = sequence.windows(2).map(key).collect();
        pairs.par_sort_unstable();
        let counted = pairs.chunk_by(|a, b| a == b);
        Self(counted.map(|run| ((run[0] >> 32) as u32, run[0] as u32, run.len() as i32)).collect())
    }

    /// The counts by class of the other units beside `unit`, and its count beside itself.
    fn by_class(&self, unit: Unit, class_of: &[Class], classes: usize) -> (Vec<(Class, i32)>, i32) {
        let start = self.0.partition_point(|entry| (entry.0 as Unit) < unit);
        let (mut counts, mut loops) = (vec![0; classes], 0);
        for &(own, other, count) in self.0[start..].iter().take_while(|e| e.0 as Unit == unit) {
            if own == other {
                loops = count;
            } else {
                counts[class_of[other as usize] as usize] += count;
            }
        }
        ((0..=Class::MAX).zip(counts).filter(|&(_, count)| count > 0).collect(), loops)
    }
}

/// What one unit adds to the counts of its class.
struct Profile {
    left: Vec<(Class, i32)>,
    right: Vec<(Class, i32)>,
    loops: i32,
    uses: i32,
}

/// The counts of classes and of their bigrams, the latter both ways round.
struct Table {
    sizes: Vec<i32>,
    forward: Array2<i32>,
    backward: Array2<i32>,
}

impl Table {
    fn new(classes: usize) -> Self {
        let square = Array2::zeros((classes, classes));
        Self { sizes: vec![0; classes], forward: square.clone(), backward: square }
    }

    fn add(&mut self, first: Class, second: Class, count: i32) {
        self.forward[[first.into(), second.into()]] += count;
        self.backward[[second.into(), first.into()]] += count;
    }

    /// Puts a unit into `class`, or with a `sign` of -1 takes it out.
    fn shift(&mut self, profile: &Profile, class: Class, sign: i32) {
        for &(left, count) in &profile.left {
            self.add(left, class, sign * count);
        }
        for &(right, count) in &profile.right {
            self.add(class, right, sign * count);
        }
        self.add(class, class, sign * profile.loops);
        self.sizes[usize::from(class)] += sign * profile.uses;
    }

    /// The class in which a unit that is in none gives the greatest likelihood.
    fn best_class(&self, profile: &Profile, current: Class) -> Class {
        let table = N_LOG_N.as_slice();
        let n_log_n = |n: i32| table.get(n as usize).copied().unwrap_or_else(|| n_log_n(n));
        let growth = |n: i32, by: i32| n_log_n(n + by) - n_log_n(n);

        let mut gains: Vec<f64> =
            self.sizes.iter().map(|&size| -2.0 * growth(size, profile.uses)).collect();
        // A class's bigram with itself grows from both sides at once.
        let mut diagonal = vec![profile.loops; gains.len()];
        for (counts, side) in [(&self.forward, &profile.left), (&self.backward, &profile.right)] {
            for &(neighbour, count) in side {
                let (index, row) = (usize::from(neighbour), counts.row(neighbour.into()));
                for (gain, &cell) in gains.iter_mut().zip(row.to_slice().unwrap_or_default()) {
                    *gain += growth(cell, count);
                }
                gains[index] -= growth(row[index], count);
                diagonal[index] += count;
            }
        }
        for (class, &count) in diagonal.iter().enumerate().filter(|&(_, &count)| count > 0) {
            gains[class] += growth(self.forward[[class, class]], count);
        }
        let better = |best, class| if gains[class] > gains[best] + 1e-6 { class } else { best };
        (1..gains.len()).fold(usize::from(current), better) as Class
    }
}

static N_LOG_N: LazyLock<Vec<f64>> = LazyLock::new(|| (0..1 << 16).map(n_log_n).collect());

fn n_log_n(n: i32) -> f64 {
    f64::from(n) * f64::from(n.max(1)).ln()
}
