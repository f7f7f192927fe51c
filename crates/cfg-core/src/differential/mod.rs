//! Differential testing: the kinds of input that one judge accepts and another rejects.
//!
//! A judge is a grammar or a program. The grammars suggest tests: the shortest sentence
//! for each thing that they allow, those sentences broken in each way, and then random ones. A
//! disagreement is shrunk, and is reported only if its cause is new: the shortest run of
//! characters without which both judges accept.
//!
//! ```
//! use cfg_core::differential::{Judge, Options, Side, search};
//!
//! let digits: cfg_core::Grammar = "number ::= [0-9]+".parse()?;
//! let program = Judge::program(|texts: &[&str]| {
//!     Ok::<_, std::convert::Infallible>(texts.iter().map(|t| t.parse::<u8>().is_ok()).collect())
//! });
//! let report = search([Judge::grammar(&digits)?, program], &[], &Options::default())?;
//! let found = Vec::from_iter(report.disagreements.iter().map(|d| (&*d.input, d.accepted_by)));
//! assert_eq!(found, [("300", Side::First), ("+0", Side::Second)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cause;
mod judge;
mod nesting;
mod probes;

use std::ops::Range;

pub use self::judge::{Judge, Side};
pub use self::nesting::NestingLimit;

use self::cause::{Cause, Causes, may_share_cause};
use self::judge::{Judges, SearchError};
use self::nesting::Pump;
use crate::generate::Shrinker;
use crate::run::{Control, Limits, StopReason};

/// How many tests are put to a program at once, so that its copies can work side by side.
const BATCH: usize = 64;
/// The longest text, in characters, in which every run is tried as the cause.
const SHORT: usize = 32;

/// Settings for [`search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many inputs to try besides the seeds, and besides those of shrinking.
    pub tests: usize,
    /// The search ends when it has found this many kinds.
    pub most: usize,
    /// Look only for inputs that this side accepts.
    pub only: Option<Side>,
    /// The seed of the random tests.
    pub seed: u64,
    /// Limits, cancellation and progress. A step is one query of a program, and by default there
    /// may be 200,000.
    pub control: Control,
}

impl Default for Options {
    fn default() -> Self {
        Self { tests: 10_000, most: 100, only: None, seed: 0, control: Control::new() }
    }
}

/// An input that only one judge accepts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Disagreement {
    /// The input, shrunk. If the judges read bytes, byte `b` is the character U+00`bb`.
    pub input: String,
    /// The judge that accepts it.
    pub accepted_by: Side,
}

/// The result of [`search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// One of each kind: the first judge's inputs and then the second's, shorter ones first.
    pub disagreements: Vec<Disagreement>,
    /// The programs' limits on nesting, up to 300 levels, each once.
    pub nesting_limits: Vec<NestingLimit>,
    /// How many inputs were tried, without those of shrinking.
    pub tests: usize,
    /// How many queries the programs answered in all.
    pub queries: u64,
    /// Why the search ended. Even a complete one that finds nothing is no proof.
    pub stop: StopReason,
}

/// Tests two judges on `seeds` and on what their grammars suggest.
///
/// # Errors
/// If a program fails. Running out of budget is no error: see [`Report::stop`].
pub fn search<E>(judges: [Judge<E>; 2], seeds: &[String], options: &Options) -> Result<Report, E> {
    let meter = options.control.start_with(Limits { steps: Some(200_000), ..Limits::default() });
    let mut guides = Vec::from_iter(judges.iter().filter_map(Judge::guide).cloned());
    let (mut examples, mut pumps) = (Vec::new(), Vec::new());
    for guide in &mut guides {
        // A grammar too large for examples is still tested at random.
        let own = guide.reseed(options.seed).examples().unwrap_or_default();
        pumps.extend(Pump::all(guide.parser(), &own));
        examples.extend(own);
    }
    let probes = probes::all(guides, examples, seeds, options.tests, options.seed);
    let (judges, causes, found) = (Judges::new(judges, meter), Default::default(), Vec::new());
    let mut search =
        Search { judges, causes, found, nesting_limits: Vec::new(), tests: 0, options };
    let stop = match search.run(probes).and_then(|()| search.nest(&pumps)) {
        Ok(()) => StopReason::Completed,
        Err(SearchError::Interrupted(interrupt)) => interrupt.into(),
        Err(SearchError::Failed(error)) => return Err(error),
    };
    let Search { found: mut disagreements, nesting_limits, tests, judges, .. } = search;
    disagreements.sort_by_key(|d| (d.accepted_by, d.input.chars().count()));
    Ok(Report { disagreements, nesting_limits, tests, queries: judges.meter.steps(), stop })
}

struct Search<'a, 'j, E> {
    judges: Judges<'j, E>,
    /// For each side, the causes of its accepting what the other rejects.
    causes: [Causes; 2],
    found: Vec<Disagreement>,
    nesting_limits: Vec<NestingLimit>,
    tests: usize,
    options: &'a Options,
}

impl<E> Search<'_, '_, E> {
    /// Tries each of `probes`, until enough kinds are found.
    fn run(&mut self, mut probes: impl Iterator<Item = String>) -> Result<(), SearchError<E>> {
        loop {
            let batch = Vec::from_iter(probes.by_ref().take(BATCH));
            if batch.is_empty() {
                return Ok(());
            }
            self.judges.prepare(&batch)?;
            for text in batch {
                if self.found.len() >= self.options.most {
                    return Ok(());
                }
                self.tests += 1;
                for side in [Side::First, Side::Second] {
                    if self.options.only.is_none_or(|only| only == side)
                        && self.judges.only(side, &text)?
                    {
                        self.examine(&text, side)?;
                    }
                }
            }
            self.judges.meter.report("comparing", self.found.len());
        }
    }

    /// Finds each program's limits on nesting.
    fn nest(&mut self, pumps: &[Pump]) -> Result<(), SearchError<E>> {
        for side in [Side::First, Side::Second] {
            if !self.judges.is_program(side) || self.options.only == Some(side) {
                continue;
            }
            for pump in pumps {
                let Some(limit) = pump.limit(&mut self.judges, side)? else { continue };
                let has_failed = limit.refused > limit.accepted + 1;
                let is_alike = |l: &NestingLimit| (l.side, l.accepted) == (side, limit.accepted);
                if !self.nesting_limits.iter().any(is_alike) {
                    self.nesting_limits.push(limit);
                }
                if has_failed {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Reports `text`, shrunk, unless it has a known cause. If the search must stop while it is the
    /// first, it is reported as far as it has been shrunk.
    fn examine(&mut self, text: &str, side: Side) -> Result<(), SearchError<E>> {
        if self.causes[side as usize].explain(text) {
            return Ok(());
        }
        let mut input = text.to_owned();
        let is_new = self.diagnose(&mut input, side);
        if is_new.as_ref().map_or(self.found.is_empty(), |&is_new| is_new) {
            self.found.push(Disagreement { input, accepted_by: side });
        }
        is_new.map(|_| ())
    }

    /// Shrinks `text`, and says whether its cause is new.
    fn diagnose(&mut self, text: &mut String, side: Side) -> Result<bool, SearchError<E>> {
        let first = self.shortest_cause(text, side)?.map(|bytes| Cause::new(text, bytes));
        let marks = first.as_ref().map(Cause::marks).unwrap_or_default();
        let is_known = self.shrink(text, side, &marks)?;
        let mut is_new = false;
        if !is_known {
            let bytes = self.shortest_cause(text, side)?.unwrap_or(0..text.len());
            let mut cause = Cause::new(text, bytes.clone());
            let mut holds =
                |c| self.judges.only(side, &[&text[..bytes.start], c, &text[bytes.end..]].concat());
            if cause.is_one_character() && holds("a")? && holds("~")? {
                cause = cause.of_any_character();
            }
            is_new = self.causes[side as usize].insert(cause);
        }
        first.into_iter().for_each(|cause| _ = self.causes[side as usize].insert(cause));
        Ok(is_new)
    }

    /// Shrinks `text` while it has `marks`. Stops and says so if a known cause comes to explain it.
    fn shrink(
        &mut self,
        text: &mut String,
        side: Side,
        marks: &str,
    ) -> Result<bool, SearchError<E>> {
        let guide = self.judges.guide(side).and_then(|guide| guide.shrinker(text).ok());
        // A learned grammar may lack the shortest input, so shrinking goes on without it.
        for shrinker in guide.map(Some).into_iter().chain([None]) {
            let mut shrinker = shrinker.unwrap_or_else(|| Shrinker::without_grammar(text));
            while let Some(candidate) = shrinker.candidate() {
                if may_share_cause(candidate, text, marks) && self.judges.only(side, candidate)? {
                    candidate.clone_into(text);
                    shrinker.accept();
                    if self.causes[side as usize].explain(text) {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The shortest run of a short text without which both judges accept it.
    fn shortest_cause(
        &mut self,
        text: &str,
        side: Side,
    ) -> Result<Option<Range<usize>>, SearchError<E>> {
        let bounds = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
        for length in (1..bounds.len() - 1).filter(|_| bounds.len() <= SHORT + 1) {
            for run in bounds.windows(length + 1).rev() {
                let (start, end) = (run[0], run[length]);
                if self.judges.both(side, &[&text[..start], &text[end..]].concat())? {
                    return Ok(Some(start..end));
                }
            }
        }
        Ok(None)
    }
}
