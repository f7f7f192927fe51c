//! Dense vectors of unit length, which lie close for units that can replace each other.
//!
//! The counts become positive pointwise mutual information, and are projected on their leading
//! singular directions. Those are found by randomised subspace iteration (Halko, Martinsson and
//! Tropp, 2011), which needs only products with the sparse matrix.

use ndarray::{Array2, ArrayViewMut1, Axis};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::contexts::{SparseVector, View};

/// The most dimensions. Few units get fewer, so that their noise too is smoothed away.
const DIMENSIONS: usize = 128;
/// What is taken off each mutual information, as by Levy and Goldberg (2014). Weak ones are noise.
const SHIFT: f32 = 0.3;
/// For each this many units, a feature must describe one more of them, which bounds memory.
const UNITS_PER_HOLDER: usize = 15_000;
/// The rounds of subspace iteration.
const ITERATIONS: usize = 3;

/// One row for each unit of the views: positive pointwise mutual information, reduced to its
/// leading singular directions.
pub(super) fn embed(views: &[View], seed: u64) -> Array2<f32> {
    let (rows, features) = weigh(views);
    let mut columns = vec![SparseVector::new(); features];
    for (index, row) in (0..).zip(&rows) {
        for &(feature, value) in row {
            columns[feature as usize].push((index, value));
        }
    }

    // Subspace iteration. Distances do not depend on the basis of the subspace, so the singular
    // vectors themselves are never needed.
    let dimensions = (3 * rows.len().isqrt()).min(rows.len()).min(DIMENSIONS);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut vectors =
        Array2::from_shape_simple_fn((rows.len(), dimensions), || random.random_range(-1.0..1.0));
    for _ in 0..ITERATIONS {
        vectors = orthonormal(&product(&rows, &product(&columns, &vectors)));
    }
    vectors = product(&rows, &orthonormal(&product(&columns, &vectors)));
    vectors.rows_mut().into_iter().for_each(normalise);
    vectors
}

/// Moves each vector of a group towards the group's mean.
pub(super) fn pool(vectors: &mut Array2<f32>, group: &[usize]) {
    let Some(mean) = vectors.select(Axis(0), group).mean_axis(Axis(0)) else { return };
    for &index in group {
        vectors.row_mut(index).scaled_add(0.5, &mean);
        normalise(vectors.row_mut(index));
    }
}

/// The views side by side, as sparse rows of unit length, with the number of columns.
fn weigh(views: &[View]) -> (Vec<SparseVector>, usize) {
    let mut rows = vec![SparseVector::new(); views.first().map_or(0, |view| view.rows.len())];
    let mut columns = 0;
    for view in views {
        let background = background(view, &mut columns);
        rows.par_iter_mut().zip(&view.rows).for_each(|(row, counts)| {
            let size: f32 = counts.iter().map(|&(_, count)| count).sum();
            let information = |&(feature, count): &(u32, f32)| {
                let (column, chance) = background[feature as usize]?;
                let value = (count / size / chance).ln() - SHIFT;
                (value > 0.0).then_some((column, value))
            };
            let part: SparseVector = counts.iter().filter_map(information).collect();
            // A view of many features must not drown the others. A form has few, so its weight is a
            // share of all the rest.
            let scale = if view.is_context {
                length(&part).powf(-0.25)
            } else {
                length(row) / length(&part)
            };
            row.extend(part.iter().map(|&(column, value)| (column, value * scale * view.weight)));
        });
    }
    for row in &mut rows {
        let length = length(row).max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|(_, value)| *value /= length);
    }
    (rows, columns as usize)
}

/// The column and the probability of each feature, taking new columns from `columns` on. A feature
/// of one unit makes it like no other, and gets none.
fn background(view: &View, columns: &mut u32) -> Vec<Option<(u32, f32)>> {
    let (mut totals, mut holders) = (vec![0.0f32; view.features], vec![0; view.features]);
    for &(feature, count) in view.rows.iter().flatten() {
        totals[feature as usize] += count;
        holders[feature as usize] += 1;
    }
    // Flattening the distribution keeps rare features from looking informative.
    totals.iter_mut().for_each(|total| *total = total.powf(0.75));
    let all: f32 = totals.iter().sum();
    let fewest = 2 + view.rows.len() / UNITS_PER_HOLDER;
    let entry = |(total, holders): (f32, usize)| {
        *columns += u32::from(holders >= fewest);
        (holders >= fewest).then(|| (*columns - 1, total / all))
    };
    totals.into_iter().zip(holders).map(entry).collect()
}

fn length(row: &SparseVector) -> f32 {
    row.iter().map(|&(_, value)| value * value).sum::<f32>().sqrt()
}

fn normalise(mut vector: ArrayViewMut1<f32>) {
    let length = vector.dot(&vector).sqrt();
    if length > 0.0 {
        vector /= length;
    }
}

fn product(sparse: &[SparseVector], dense: &Array2<f32>) -> Array2<f32> {
    let mut result = Array2::zeros((sparse.len(), dense.ncols()));
    let targets: Vec<_> = result.rows_mut().into_iter().collect();
    targets.into_par_iter().zip(sparse).for_each(|(mut target, row)| {
        for &(index, value) in row {
            target.scaled_add(value, &dense.row(index as usize));
        }
    });
    result
}

/// An orthonormal basis of the columns, by modified Gram-Schmidt. A column that adds no
/// direction becomes zero.
fn orthonormal(matrix: &Array2<f32>) -> Array2<f32> {
    let mut basis = matrix.t().as_standard_layout().into_owned();
    for index in 0..basis.nrows() {
        let (done, mut rest) = basis.view_mut().split_at(Axis(0), index);
        let mut vector = rest.row_mut(0);
        let before = vector.dot(&vector);
        for other in done.rows() {
            let overlap = vector.dot(&other);
            vector.scaled_add(-overlap, &other);
        }
        if vector.dot(&vector) <= 1e-7 * before {
            vector.fill(0.0);
        }
        normalise(vector);
    }
    basis.t().as_standard_layout().into_owned()
}
