//! Where a grammar and a program disagree.

use cfg_core::Grammar;
use cfg_core::differential::{Judge, Options, Report, search};

use crate::error::Error;
use crate::oracle::Membership;
use crate::word::word_of;

/// Tests `oracle` against `grammar` in both directions, and gives one shrunk input for each kind
/// of disagreement. The grammar is the first side.
///
/// ```
/// let grammar: cfg_core::Grammar = "number ::= '-'? [0-9] [0-9]?".parse()?;
/// let report = sdl_learner::check(&grammar, |text: &str| text.parse::<i8>().is_ok())?;
/// assert!(report.disagreements.iter().any(|found| found.input == "+0"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the grammar has no sentence, or the oracle fails.
pub fn check(grammar: &Grammar, oracle: impl Membership) -> Result<Report, Error> {
    check_with(grammar, oracle, &[], &Options::default())
}

/// [`check`] with other options, and with `seeds` to try and to vary. They can show what the
/// program accepts far from any sentence.
///
/// # Errors
/// As for [`check`].
pub fn check_with(
    grammar: &Grammar,
    mut oracle: impl Membership,
    seeds: &[String],
    options: &Options,
) -> Result<Report, Error> {
    search([Judge::grammar(grammar)?, judge(&mut oracle)], seeds, options)
}

/// `oracle` as one side of a comparison. No cache may answer, since the question is what the
/// program does today.
pub(super) fn judge(oracle: &mut dyn Membership) -> Judge<'_, Error> {
    Judge::program(|texts: &[&str]| {
        let words = Vec::from_iter(texts.iter().map(word_of));
        Ok(oracle.ask_fresh(&Vec::from_iter(words.iter().map(Vec::as_slice)))?)
    })
}
