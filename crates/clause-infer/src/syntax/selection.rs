//! Choosing a view of white space, by the examples that were set aside.
//!
//! The stricter the view, the fewer wrong sentences a grammar has, and the fewer right ones. Only
//! the second can be measured without an oracle. So the strictest view wins whose recall on unseen
//! examples is about as good as any.

use std::collections::BTreeSet;
use std::time::Duration;

use cfg_core::run::{Interrupt, Meter, StopReason};
use cfg_core::{Grammar, Parser, Tokenizer};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::output::readable;
use super::reading::{WhiteSpace, learn};
use crate::search::Options;

/// The most bytes in all examples together. Each takes some 120 bytes of memory.
pub const MAX_BYTES: usize = 1 << 24;
/// The examples are cut into this many parts, each of which is set aside in turn.
const FOLDS: usize = 5;
/// Once this many examples have been tested, no further part is set aside.
const ENOUGH_TESTS: usize = 100;
/// The views are compared on at most this many examples, and this many bytes.
const SAMPLE: (usize, usize) = (1_250, 500_000);

/// What [`infer`](super::infer) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inference {
    /// A grammar with a lexer. It accepts every example, even if the run was cut short.
    pub grammar: Grammar,
    /// What white space is taken to mean.
    pub white_space: WhiteSpace,
    /// The distinct examples.
    pub examples: usize,
    /// How well it generalises, unless there are fewer than five examples or the run was cut short.
    pub held_out: Option<HeldOut>,
    /// The wall-clock time.
    pub elapsed: Duration,
    /// Why the run ended.
    pub stop: StopReason,
}

/// How examples fared with grammars that were inferred without them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldOut {
    /// Those that were accepted.
    pub accepted: usize,
    /// All that were set aside.
    pub tested: usize,
}

/// Why no grammar was inferred.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyntaxError {
    /// Every example is blank.
    #[error("there are no examples")]
    Empty,
    /// The distinct examples have more than [`MAX_BYTES`].
    #[error("the examples pass the limit of {MAX_BYTES} bytes; give a sample of them")]
    TooLarge,
    /// No lexer was found that reads every example.
    #[error("the examples could not be cut into tokens")]
    NoTokens,
}

impl HeldOut {
    /// An estimate of the share of the language's real sentences that the grammar accepts. It is a
    /// little low, since the grammar itself has seen every example.
    pub fn recall(&self) -> f64 {
        self.accepted as f64 / self.tested.max(1) as f64
    }
}

impl Inference {
    /// A few lines for people: the size of the grammar, how it reads space, and how well it generalises.
    pub fn summary(&self) -> String {
        let Self { grammar, examples, elapsed, .. } = self;
        let rules = grammar.nonterminals().filter(|&rule| grammar.operator(rule).is_none()).count();
        let tokens = grammar.terminals().all().len();
        let space = match self.white_space {
            WhiteSpace::Exact | WhiteSpace::ExactOutsideStrings => "every space counts",
            WhiteSpace::Lines => "line breaks count",
            WhiteSpace::Free => "white space only separates tokens",
        };
        let recall = match self.held_out {
            Some(held_out @ HeldOut { accepted, tested }) => {
                format!(
                    "estimated recall {:.2}: {accepted} of {tested} examples were accepted when set aside",
                    held_out.recall()
                )
            }
            None => "recall was not estimated".to_owned(),
        };
        format!(
            "{rules} rules over {tokens} tokens from {examples} distinct examples in {elapsed:.1?}; {space}\n{recall}"
        )
    }
}

/// Infers the tokens and the syntax of raw examples. Their order and repeats make no difference.
///
/// ```
/// let examples = ["x = f(1);", "y = g(x, 2) + 30;", "total = h(y + 1, f(x), 4);", "z = x + y_2;"];
/// let found = clause_infer::syntax::infer(examples)?;
/// let parser = cfg_core::Parser::new(&found.grammar);
/// assert!(parser.accepts("sum = g(f(700), x) + 1;")?);
/// assert!(!parser.accepts("sum = g(f(700), x + 1;")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is no example, or they are past [`MAX_BYTES`].
pub fn infer(
    examples: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Inference, SyntaxError> {
    infer_with(examples, &Options::default())
}

/// [`infer`] with settings. A step is one state that is compared with the others.
///
/// # Errors
/// As for [`infer`].
pub fn infer_with(
    examples: impl IntoIterator<Item = impl AsRef<str>>,
    options: &Options,
) -> Result<Inference, SyntaxError> {
    let owned = Vec::from_iter(examples);
    let distinct: BTreeSet<&str> =
        owned.iter().map(AsRef::as_ref).filter(|text| !text.trim().is_empty()).collect();
    let mut examples = Vec::from_iter(distinct);
    examples.shuffle(&mut ChaCha8Rng::seed_from_u64(options.seed));
    if examples.is_empty() {
        return Err(SyntaxError::Empty);
    } else if examples.iter().map(|text| text.len()).sum::<usize>() > MAX_BYTES {
        return Err(SyntaxError::TooLarge);
    }
    let (mut meter, generality) = (options.control.start(), options.relative_generality());
    let selected = select(&examples, generality, &mut meter);
    let (chosen, held_out) = selected.unwrap_or((WhiteSpace::Free, None));
    let mut attempts = [chosen, WhiteSpace::Free].into_iter();
    let attempt =
        |white_space| Some((white_space, learn(&examples, white_space, generality, &mut meter)?));
    let (white_space, hypothesis) = attempts.find_map(attempt).ok_or(SyntaxError::NoTokens)?;
    Ok(Inference {
        grammar: readable(&hypothesis.grammar),
        white_space,
        examples: examples.len(),
        held_out: held_out.filter(|_| white_space == chosen && hypothesis.interrupt.is_none()),
        elapsed: meter.elapsed(),
        stop: selected
            .err()
            .or(hypothesis.interrupt)
            .map_or(StopReason::Completed, StopReason::from),
    })
}

/// Whether lines of text look like code or records, whose numbers and names are open classes, and
/// not like the sentences of a language with a fixed vocabulary, which [`crate::infer`] suits.
pub fn has_open_classes<'t>(lines: impl IntoIterator<Item = &'t str>) -> bool {
    let tokens: Vec<&str> =
        lines.into_iter().take(SAMPLE.0).flat_map(|line| Tokenizer::Unicode.split(line)).collect();
    let [numbers, words] = [char::is_numeric, char::is_alphabetic]
        .map(|test| Vec::from_iter(tokens.iter().filter(|token| token.starts_with(test))));
    let marks = tokens.len() - numbers.len() - words.len();
    let variety = |tokens: &[&&str]| BTreeSet::from_iter(tokens).len();
    let has_numbers = variety(&numbers) > 10
        && 20 * numbers.len() >= tokens.len()
        && 10 * (marks + numbers.len()) >= 3 * tokens.len();
    has_numbers || (variety(&words) > 100 && 10 * marks >= 3 * tokens.len())
}

fn select(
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
        bytes <= SAMPLE.1
    };
    let sample = &examples[..examples.iter().take(SAMPLE.0).take_while(fits).count().max(FOLDS)];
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
    let size = examples.len().div_ceil(FOLDS).min(10 * ENOUGH_TESTS);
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

/// Whether one in twelve of `examples` has brackets within brackets. Code has, and prose seldom.
pub fn has_nesting(examples: &[impl AsRef<str>]) -> bool {
    12 * examples.iter().filter(|text| nests(text.as_ref())).count() >= examples.len()
}

fn nests(text: &str) -> bool {
    let steps = text.chars().map(|c| i32::from("([{".contains(c)) - i32::from(")]}".contains(c)));
    let mut depth = 0;
    steps.into_iter().any(|step| {
        depth += step;
        depth >= 2
    })
}
