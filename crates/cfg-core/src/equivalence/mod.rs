//! Whether two grammars derive the same words.
//!
//! The question is undecidable in general and decidable for simple grammars. [`compare`] answers
//! it exactly if it can make both grammars simple, and otherwise up to a length.
//! [`SimpleGrammar::difference`](crate::SimpleGrammar::difference) and [`compare_bounded`] are the
//! two halves. Grammars with different lexers, or with tags that must match, can only be
//! [tested](crate::differential) against each other. [`differences`] lists more than one word.
//!
//! ```
//! use cfg_core::Grammar;
//! use cfg_core::equivalence::{Comparison, compare};
//!
//! let mut builder = Grammar::builder();
//! let sum = builder.nonterminal("sum");
//! builder.rule(sum, &[&"1"]).rule(sum, &[&"(", &sum, &")"]);
//! let (mut ambiguous, mut flat) = (builder.clone(), builder);
//! ambiguous.rule(sum, &[&sum, &"+", &sum]);
//! flat.rule(sum, &[&sum, &"+1"]).rule(sum, &[&sum, &"+(", &sum, &")"]);
//!
//! let comparison = compare(&ambiguous.build(sum)?, &flat.build(sum)?)?;
//! assert!(matches!(comparison, Comparison::Equivalent));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alphabet;
mod bounded;
mod exact;
mod merge;
mod normed;
mod recompress;
mod texts;
mod unify;
mod witness;

pub use alphabet::KindMismatch;
pub use bounded::MAX_LENGTH;
pub use texts::{Differences, differences};
pub use witness::{Side, Witness};

use self::alphabet::JointAlphabet;
use self::bounded::BoundedComparison;
use crate::grammar::Grammar;
use crate::run::{Control, Limits, StopReason};

/// What is known of two languages.
#[derive(Clone, Debug)]
pub enum Comparison {
    /// They are proved to be the same.
    Equivalent,
    /// They differ. Unless a grammar has a lexer or a condition, no shorter word shows it.
    Different(Witness),
    /// No difference was found, which proves nothing about longer words.
    Undecided {
        /// The languages agree on every word shorter than this.
        agree_below: usize,
        /// Whether the search reached its bound on length or was cut short.
        stop: StopReason,
    },
}

/// Settings for [`compare_with`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The longest words to compare if a grammar cannot be made simple; at most [`MAX_LENGTH`].
    pub max_length: usize,
    /// Bounds each attempt to make a grammar simple, and then the comparison by length.
    pub control: Control,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_length: 32, control: Control::new() }
    }
}

/// Compares the languages of any two grammars, with default settings.
///
/// # Errors
/// If the grammars have different kinds of terminal.
pub fn compare(first: &Grammar, second: &Grammar) -> Result<Comparison, KindMismatch> {
    compare_with(first, second, &Options::default())
}

/// Compares exactly if [`Grammar::determinise_with`] succeeds on both grammars, and as
/// [`compare_bounded`] does if not. Where that does not settle which texts they accept, it tests.
///
/// # Errors
/// If one reads bytes or words, and the other does not.
pub fn compare_with(
    first: &Grammar,
    second: &Grammar,
    options: &Options,
) -> Result<Comparison, KindMismatch> {
    match texts::is_plain(first) && texts::is_plain(second) {
        true => compare_terminals(first, second, options),
        false => texts::compare(first, second, options),
    }
}

fn compare_terminals(
    first: &Grammar,
    second: &Grammar,
    options: &Options,
) -> Result<Comparison, KindMismatch> {
    JointAlphabet::join(first.terminals(), second.terminals())?;
    if let Ok(first) = first.determinise_with(&options.control)
        && let Ok(second) = second.determinise_with(&options.control)
    {
        return Ok(first
            .difference(&second)?
            .map_or(Comparison::Equivalent, Comparison::Different));
    }
    compare_bounded(first, second, options.max_length, &options.control)
}

/// Compares two grammars on every word of up to `max_length` terminals, or [`MAX_LENGTH`] if that
/// is less. The answer is never [`Comparison::Equivalent`].
///
/// A step handles one transition of an automaton. By default there may be 50 million of them, and
/// 256 MB of automata.
///
/// # Errors
/// If the grammars have different kinds of terminal.
pub fn compare_bounded(
    first: &Grammar,
    second: &Grammar,
    max_length: usize,
    control: &Control,
) -> Result<Comparison, KindMismatch> {
    by_length(first, second, None, max_length, control)
}

fn by_length(
    first: &Grammar,
    second: &Grammar,
    only: Option<Side>,
    max_length: usize,
    control: &Control,
) -> Result<Comparison, KindMismatch> {
    let alphabet = JointAlphabet::join(first.terminals(), second.terminals())?;
    let defaults = Limits { steps: Some(50_000_000), time: None, memory: Some(256 << 20) };
    let mut search = BoundedComparison::new(first, second, alphabet, control.start_with(defaults));
    let stop = loop {
        if search.length > max_length.min(MAX_LENGTH) {
            break StopReason::Completed;
        }
        match search.advance(only) {
            Ok(None) => {}
            Ok(Some(witness)) => return Ok(Comparison::Different(witness)),
            Err(interrupt) => break interrupt.into(),
        }
    };
    Ok(Comparison::Undecided { agree_below: search.length, stop })
}
