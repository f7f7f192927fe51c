//! Code lengths that several models share.

/// The base-2 logarithm of the gamma function.
pub(super) fn log2_gamma(x: f64) -> f64 {
    libm::lgamma(x) * std::f64::consts::LOG2_E
}

/// The bits that an adaptive code takes for a sequence with these `counts`, when each of the
/// possible `outcomes` starts with a count of `prior`. Counts of zero may be left out.
pub(super) fn adaptive_bits(
    counts: impl IntoIterator<Item = f64>,
    outcomes: usize,
    prior: f64,
) -> f64 {
    let (mut total, mut saved) = (0.0, 0.0);
    let unseen = log2_gamma(prior);
    for count in counts.into_iter().filter(|&count| count > 0.0) {
        total += count;
        saved += log2_gamma(count + prior) - unseen;
    }
    let priors = outcomes as f64 * prior;
    log2_gamma(total + priors) - log2_gamma(priors) - saved
}
