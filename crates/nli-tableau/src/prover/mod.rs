//! The prover: a signed tableau whose instances are made first, and whose closures are asked for
//! last.
//!
//! 1. [`schema`] takes each sentence apart, once, keeping its variables.
//! 2. [`triggers`] and [`grounding`] fill in terms, which gives a finite [`graph`].
//! 3. [`subsumption`] finds the pairs of entries that clash by their forms.
//! 4. [`search`] builds a tableau over the graph, from the clashes that are known.
//! 5. If a branch stays open, [`relevance`] or [`propositional`] picks pairs on it, the [`oracle`]
//!    puts them to the NLI system, and the search runs again with what it said.
//! 6. [`extract`] writes out the proof, or the open branch.
//!
//! [`decision`] runs these steps for each claim, and weighs the outcomes.

mod budget;
mod decision;
mod extract;
mod graph;
mod grounding;
mod ids;
mod oracle;
mod propositional;
mod relevance;
mod schema;
mod search;
mod subsumption;
mod triggers;
mod vocabulary;

use cfg_core::run::{Control, LimitExceeded, Limits};

use self::budget::Budget;
use crate::answer::{Answer, Statistics, Verdict};
use crate::calculus::Calculus;
use crate::closure::Closure;
use crate::language::Language;
use crate::nli::{Nli, NliError};
use crate::parameter::highest_number;
use crate::problem::Problem;

/// The default steps pay for reading about this many sentences, which take about this many bytes.
const MAX_PREMISES: u64 = 10_000;
const MAX_BYTES: u64 = 1 << 20;
/// Invented names are numbered on from the problem's own, and their numbers must fit in 32 bits.
const MAX_SUBSCRIPT: u64 = 1_000_000_000;

/// How to prove.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// When a branch closes.
    pub closure: Closure,
    /// Limits, cancellation and progress. Reading or comparing a sentence is 2 steps, a pair put to
    /// the NLI system is 20, and about ten moves of the search make one. The size in a report is
    /// the number of pairs so far.
    pub control: Control,
}

impl Options {
    /// The steps that one problem may take unless [`control`](Self::control) sets another limit.
    pub const DEFAULT_STEPS: u64 = 200_000;

    /// The same options under another closure policy.
    #[must_use]
    pub fn with_closure(self, closure: Closure) -> Self {
        Self { closure, ..self }
    }

    /// The same options under other limits.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }
}

/// Why a problem has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A premise or the hypothesis has no text.
    #[error("the {0} is empty")]
    Empty(&'static str),
    /// The problem is too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The NLI system failed.
    #[error(transparent)]
    Nli(#[from] NliError),
}

/// Decides a problem in any language, under any options.
///
/// ```
/// use nli_tableau::english::English;
/// use nli_tableau::{Closure, Label, Options, Problem, Table, prove_with};
///
/// let problem = Problem::new(["Only members may vote.", "Tom is not a member."], "Tom may vote.");
/// let options = Options::default().with_closure(Closure::Logic);
/// let answer = prove_with(&problem, &English::default(), &Table::new(), &options)?;
/// assert_eq!(answer.label(), Label::Contradiction);
/// # Ok::<(), nli_tableau::Error>(())
/// ```
///
/// # Errors
/// If the problem is too large or has an empty sentence, or `nli` fails. Running out of steps or
/// time is no error: the answer is then undecided.
pub fn prove_with(
    problem: &Problem,
    language: &impl Language,
    nli: &impl Nli,
    options: &Options,
) -> Result<Answer, Error> {
    validate(problem)?;
    let limits = Limits::of_steps(Options::DEFAULT_STEPS);
    let budget = Budget::new(options.control.start_with(limits));
    // Interpreting parses every sentence and cannot be stopped. So each is parsed here first, where
    // the deadline is looked at, and the language remembers the result.
    if let Some(semantics) = language.semantics().filter(|_| options.closure.is_first_order()) {
        for sentence in problem.sentences() {
            if let Err(interrupt) = budget.meter.check() {
                return Ok(Answer {
                    verdict: Verdict::Undecided,
                    statistics: Statistics::default(),
                    stop: interrupt.into(),
                    unread: Vec::new(),
                });
            }
            semantics.predication(sentence);
        }
    }
    let calculus = Calculus::new(problem, language, options.closure);
    Ok(decision::answer(problem, &calculus, nli, budget)?)
}

fn validate(problem: &Problem) -> Result<(), Error> {
    let Problem { premises, hypothesis } = problem;
    let bytes: usize = problem.sentences().map(str::len).sum();
    if premises.len() as u64 > MAX_PREMISES {
        Err(LimitExceeded { what: "premises in a problem", limit: MAX_PREMISES }.into())
    } else if bytes as u64 > MAX_BYTES {
        Err(LimitExceeded { what: "bytes in a problem", limit: MAX_BYTES }.into())
    } else if highest_number(problem) as u64 > MAX_SUBSCRIPT {
        Err(LimitExceeded { what: "for the subscript of a name", limit: MAX_SUBSCRIPT }.into())
    } else if premises.iter().any(|premise| premise.trim().is_empty()) {
        Err(Error::Empty("premise"))
    } else if hypothesis.trim().is_empty() {
        Err(Error::Empty("hypothesis"))
    } else {
        Ok(())
    }
}
