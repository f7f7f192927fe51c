//! Choosing a view of white space, by the examples that were set aside.
//!
//! The stricter the view, the fewer wrong sentences a grammar has, and the fewer right ones. Only
//! the second can be measured without an oracle. So the strictest view wins whose recall on unseen
//! examples is about as good as any.

use cfg_core::Parser;
use cfg_core::run::{Interrupt, Meter};

use super::stages::learn;
use super::suitability::has_nesting;
use super::white_space::WhiteSpace;

/// The examples are cut into this many parts, each of which is set aside in turn.
const FOLDS: usize = 5;
/// Once this many examples have been tested, no further part is set aside.
const ENOUGH_TESTS: usize = 100;
/// The most examples in one part.
const MAX_TESTS: usize = 1_000;
/// The most examples on which the views are compared.
const SAMPLE_EXAMPLES: usize = 1_250;
/// The most bytes in those.
const SAMPLE_BYTES: usize = 500_000;

/// How examples fared with grammars that were inferred without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldOut {
    /// Those that were accepted.
    pub accepted: usize,
    /// All that were set aside.
    pub tested: usize,
}

impl HeldOut {
    /// An estimate of the share of the language's real sentences that the grammar accepts. It is a
    /// little low, since the grammar itself has seen every example.
    pub fn recall(&self) -> f64 {
        self.accepted as f64 / self.tested.max(1) as f64
    }
}

/// The best view of `examples`, which are in random order, with its recall if that was measured.
pub(super) fn select(
    examples: &[&str],
    generality: f64,
    meter: &mut Meter,
) -> Result<(WhiteSpace, Option<HeldOut>), Interrupt> {
    if examples.len() < FOLDS {
        return Ok((WhiteSpace::Free, None));
    }
    let mut bytes = 0;
    let fits = |text: &&&str| {
        bytes += text.len();
        bytes <= SAMPLE_BYTES
    };
    let sample =
        &examples[..examples.iter().take(SAMPLE_EXAMPLES).take_while(fits).count().max(FOLDS)];
    let is_nested = has_nesting(sample);
    let has_quotes = sample.iter().any(|text| text.contains(['"', '\'']));
    let views = [
        (WhiteSpace::Exact, !is_nested),
        (WhiteSpace::ExactOutsideStrings, !is_nested && has_quotes),
        (WhiteSpace::Lines, true),
        (WhiteSpace::Free, true),
    ];
    let mut scores = Vec::new();
    for (view, _) in views.into_iter().filter(|&(_, is_plausible)| is_plausible) {
        scores.extend(hold_out(sample, view, generality, meter)?.map(|held_out| (view, held_out)));
    }
    let best = scores.iter().map(|(_, held_out)| held_out.recall()).fold(0.0, f64::max);
    let Some(&(view, held_out)) = scores.iter().find(|(view, held_out)| {
        held_out.recall() >= (1.0 - margin(*view, sample.len())) * best && best > 0.0
    }) else {
        return Ok((WhiteSpace::Free, scores.last().map(|&(_, held_out)| held_out)));
    };
    let is_whole = sample.len() == examples.len();
    Ok((view, if is_whole { Some(held_out) } else { hold_out(examples, view, generality, meter)? }))
}

/// The share of the best recall that a view may cost. Where spaces do count, a grammar that skips
/// them has hardly a right sentence, so that view is worth more than the noise of the estimate.
/// With few examples, the skipping one is seldom right in any case. The same holds for line breaks.
fn margin(view: WhiteSpace, examples: usize) -> f64 {
    match view {
        WhiteSpace::Lines => 0.15,
        _ if examples < ENOUGH_TESTS => 0.4,
        _ => 0.2,
    }
}

/// Cross-validation, unless the examples plainly do not treat white space in this way.
fn hold_out(
    examples: &[&str],
    view: WhiteSpace,
    generality: f64,
    meter: &mut Meter,
) -> Result<Option<HeldOut>, Interrupt> {
    let mut held_out = HeldOut::default();
    let size = examples.len().div_ceil(FOLDS).min(MAX_TESTS);
    for start in (0..examples.len()).step_by(size) {
        meter.check()?;
        let mut training = examples.to_vec();
        let tests: Vec<&str> = training.drain(start..examples.len().min(start + size)).collect();
        let Some(hypothesis) = learn(&training, view, generality, meter) else { return Ok(None) };
        hypothesis.interrupt.map_or(Ok(()), Err)?;
        let parser = Parser::new(&hypothesis.grammar);
        held_out.accepted += tests.iter().filter(|&&text| parser.accepts(text) == Ok(true)).count();
        held_out.tested += tests.len();
        if held_out.tested >= ENOUGH_TESTS {
            break;
        }
    }
    Ok(Some(held_out))
}
