//! The entry point of the method, and what it returns.

use std::collections::BTreeSet;
use std::time::Duration;

use cfg_core::Grammar;
use cfg_core::run::StopReason;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::output::readable;
use super::selection::{HeldOut, select};
use super::stages::learn;
use super::white_space::WhiteSpace;
use crate::options::Options;

/// The most bytes in all examples together. Each takes some 120 bytes of memory.
pub const MAX_BYTES: usize = 1 << 24;

/// What [`infer`] found.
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

impl Inference {
    /// A few lines for people: the size of the grammar, how it reads space, and how well it
    /// generalises.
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
        let noun = if rules == 1 { "rule" } else { "rules" };
        format!(
            "{rules} {noun} over {tokens} tokens from {examples} distinct examples in {elapsed:.1?}; {space}\n{recall}"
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
