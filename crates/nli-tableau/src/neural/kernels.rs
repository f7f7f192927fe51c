//! The arithmetic between matrix products, fused and vectorised for the CPU that it runs on.
//!
//! What runs under `Arch::dispatch` must be inlined into it to get the wide instructions.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use pulp::{Arch, Simd};

/// Replaces each x by x·Φ(x), with Φ the normal distribution function.
pub(super) fn gelu(values: &mut [f32]) {
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for x in values {
                let tail = 0.5 * erfc(x.abs() * FRAC_1_SQRT_2);
                *x *= if *x < 0.0 { tail } else { 1.0 - tail };
            }
        },
    );
}

/// Gives `row` mean 0 and variance 1, then scales and shifts it.
pub(super) fn normalise(row: &mut [f32], scale: &[f32], shift: &[f32], epsilon: f32) {
    let width = row.len() as f32;
    let mean = sum(row, |x| x) / width;
    let variance = sum(row, |x| (x - mean) * (x - mean)) / width;
    let factor = (variance + epsilon).sqrt().recip();
    for ((x, scale), shift) in row.iter_mut().zip(scale).zip(shift) {
        *x = (*x - mean) * factor * scale + shift;
    }
}

/// Adds `terms` to `values`, element by element.
pub(super) fn add(values: &mut [f32], terms: &[f32]) {
    for (value, term) in values.iter_mut().zip(terms) {
        *value += term;
    }
}

/// Turns scores into probabilities.
#[inline(always)]
pub(super) fn softmax(scores: &mut [f32]) {
    let greatest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for score in &mut *scores {
        *score = exp(*score - greatest);
    }
    let total = sum(scores, |x| x);
    for score in scores {
        *score /= total;
    }
}

/// The sum of several dot products, with one reduction across lanes for all.
#[inline(always)]
pub(super) fn dots<S: Simd, const N: usize>(simd: S, pairs: [(&[f32], &[f32]); N]) -> f32 {
    let (mut wide, mut narrow) = (simd.splat_f32s(0.0), 0.0);
    for (a, b) in pairs {
        let ((a, a_rest), (b, b_rest)) = (S::as_simd_f32s(a), S::as_simd_f32s(b));
        for (&a, &b) in a.iter().zip(b) {
            wide = simd.mul_add_e_f32s(a, b, wide);
        }
        for (a, b) in a_rest.iter().zip(b_rest) {
            narrow += a * b;
        }
    }
    simd.reduce_sum_f32s(wide) + narrow
}

/// Adds `weight` times `terms` to `values`.
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, values: &mut [f32], weight: f32, terms: &[f32]) {
    let ((values, rest), (terms, terms_rest)) =
        (S::as_mut_simd_f32s(values), S::as_simd_f32s(terms));
    for (value, &term) in values.iter_mut().zip(terms) {
        *value = simd.mul_add_e_f32s(simd.splat_f32s(weight), term, *value);
    }
    for (value, term) in rest.iter_mut().zip(terms_rest) {
        *value += weight * term;
    }
}

/// Sums in separate lanes, since the compiler may not reorder one chain of additions.
#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (blocks, rest) = values.as_chunks::<16>();
    let mut lanes = [0.0; 16];
    for block in blocks {
        for (lane, &value) in lanes.iter_mut().zip(block) {
            *lane += term(value);
        }
    }
    lanes.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}

/// eˣ for x ≤ 0, without the call to the C library that would stop vectorisation.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this rounds to an integer and leaves that integer in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    // ln 2 in two parts, the first of which multiplies exactly.
    const LN_2: (f32, f32) = (355.0 / 512.0, -2.121_944_4e-4);
    let x = if x < -87.0 { -87.0 } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let n = rounded - ROUNDER;
    let r = x - n * LN_2.0 - n * LN_2.1;
    let taylor = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    polynomial(taylor, r) * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The complementary error function for x ≥ 0 (Abramowitz and Stegun, formula 7.1.26).
#[inline(always)]
fn erfc(x: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.327_591_1 * x);
    let coefficients = [1.061_405_4, -1.453_152_1, 1.421_413_8, -0.284_496_72, 0.254_829_6];
    t * polynomial(coefficients, t) * exp(-x * x)
}

/// The polynomial with these coefficients, highest first.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: [f32; N], x: f32) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |value, coefficient| value * x + coefficient)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_within_a_few_units_in_the_last_place() {
        for x in (0..8600).map(|step| step as f32 / -100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 5e-7, "{x}");
        }
        assert!(exp(f32::NEG_INFINITY) < 1e-37);
    }

    #[test]
    fn gelu_agrees_with_candle() {
        let mut values: Vec<f32> = (-1000..1000).map(|step| step as f32 / 100.0).collect();
        let tensor = candle_core::Tensor::new(&values[..], &candle_core::Device::Cpu).unwrap();
        let expected: Vec<f32> = tensor.gelu_erf().unwrap().to_vec1().unwrap();
        gelu(&mut values);
        for (value, expected) in values.into_iter().zip(expected) {
            assert!((value - expected).abs() < 2e-6, "{value} for {expected}");
        }
    }
}
