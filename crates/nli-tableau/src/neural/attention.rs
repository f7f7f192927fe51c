//! Self-attention within one sequence, with or without DeBERTa's relative positions.

use pulp::{Simd, WithSimd};

use super::kernels::{add_scaled, dots, softmax};

/// Which of DeBERTa's position embeddings stands for the distance between two tokens.
pub(super) struct Distances {
    longest: usize,
    rows: Vec<usize>,
}

impl Distances {
    /// For sequences of up to `longest` tokens and `2 * span` embeddings. With `logarithmic`,
    /// distances from half the span up to that one share ever wider buckets.
    pub(super) fn new(longest: usize, span: usize, logarithmic: Option<usize>) -> Self {
        let exact = (span / 2) as f32;
        let bucket = |distance: f32| match logarithmic {
            Some(farthest) if distance.abs() > exact => {
                let share = (distance.abs() / exact).ln() / ((farthest as f32 - 1.0) / exact).ln();
                ((share * (exact - 1.0)).ceil() + exact).copysign(distance)
            }
            _ => distance,
        };
        let row = |at: usize| (bucket(at as f32 - longest as f32) + span as f32) as usize;
        Self { longest, rows: (0..2 * longest).map(|at| row(at).min(2 * span - 1)).collect() }
    }

    #[inline(always)]
    fn row(&self, query: usize, key: usize) -> usize {
        self.rows[self.longest + query - key]
    }
}

/// One sequence's attention. Each row of `tokens`, and of the projected position embeddings,
/// holds a query, a key and a value, each `width` long.
pub(super) struct Attention<'a> {
    pub(super) tokens: &'a [f32],
    pub(super) positions: Option<(&'a [f32], &'a Distances)>,
    pub(super) width: usize,
    pub(super) heads: usize,
    /// Zeroed rows for the results, for as many of the first tokens as are wanted.
    pub(super) output: &'a mut [f32],
}

impl WithSimd for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { tokens, positions, width, heads, output } = self;
        let size = width / heads;
        let terms = if positions.is_some() { 3 } else { 1 };
        let scale = ((terms * size) as f32).sqrt().recip();
        let mut scores = vec![0.0; tokens.len() / (3 * width)];
        for head in (0..width).step_by(size) {
            let [query, key, value] = [0, 1, 2].map(|part| {
                move |row: usize| {
                    let start = (3 * row + part) * width + head;
                    start..start + size
                }
            });
            for (i, result) in output.chunks_exact_mut(width).enumerate() {
                let q = &tokens[query(i)];
                for (j, score) in scores.iter_mut().enumerate() {
                    let k = &tokens[key(j)];
                    let product = match positions {
                        Some((table, distances)) => {
                            let row = distances.row(i, j);
                            dots(simd, [(q, k), (q, &table[key(row)]), (k, &table[query(row)])])
                        }
                        None => dots(simd, [(q, k)]),
                    };
                    *score = scale * product;
                }
                softmax(&mut scores);
                for (j, &weight) in scores.iter().enumerate() {
                    add_scaled(simd, &mut result[head..head + size], weight, &tokens[value(j)]);
                }
            }
        }
    }
}
