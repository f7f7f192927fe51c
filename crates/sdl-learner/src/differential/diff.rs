//! Where two programs disagree: a grammar is learned from each, and suggests tests for both.

use cfg_core::differential::{self, Report, search};
use cfg_core::run::StopReason;

use super::check::judge;
use crate::error::Error;
use crate::learn::{Learned, Options, learn_with};
use crate::oracle::{CachePolicy, Membership, answers};
use crate::word::word_of;

/// The result of [`diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// The disagreements, in which the left program is the first side. Each is what the programs
    /// really answered, however good the grammars are.
    pub report: Report,
    /// What was learned of each program, unless it accepts no seed.
    pub learned: [Option<Learned>; 2],
}

impl Diff {
    /// The queries that both programs answered, for learning and for comparing.
    pub fn queries(&self) -> u64 {
        let learning = self.learned.iter().flatten().map(|learned| learned.statistics.queries);
        self.report.queries + learning.sum::<u64>()
    }

    /// Why the work ended: the first interruption, if there was any.
    pub fn stop(&self) -> StopReason {
        let mut stops = self.learned.iter().flatten().map(|learned| learned.stop);
        stops.find(|&stop| stop != StopReason::Completed).unwrap_or(self.report.stop)
    }
}

/// Gives one shrunk input for each kind of disagreement between two programs. Each seed should be
/// accepted by at least one of them.
///
/// ```
/// let unsigned = |text: &str| text.parse::<u8>().is_ok();
/// let signed = |text: &str| text.parse::<i8>().is_ok();
/// let diff = sdl_learner::diff(["17", "-3"], unsigned, signed)?;
/// assert!(diff.report.disagreements.iter().any(|found| found.input == "-0"));
/// # Ok::<(), sdl_learner::Error>(())
/// ```
///
/// # Errors
/// If neither program accepts any seed, or one fails.
pub fn diff(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    left: impl Membership,
    right: impl Membership,
) -> Result<Diff, Error> {
    diff_with(seeds, left, right, &Options::default(), &differential::Options::default())
}

/// [`diff`] with other options for learning each program, and for comparing them.
///
/// # Errors
/// As for [`diff`].
pub fn diff_with(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    mut left: impl Membership,
    mut right: impl Membership,
    learning: &Options,
    comparing: &differential::Options,
) -> Result<Diff, Error> {
    let decode = |(index, seed): (usize, &[u8])| {
        learning.kind.decode(seed).map(String::from).map_err(|_| Error::SeedNotUtf8 { index })
    };
    let seeds = seeds.into_iter().enumerate().map(|(index, seed)| decode((index, seed.as_ref())));
    let seeds = seeds.collect::<Result<Vec<String>, Error>>()?;
    let learned =
        [learn_side(&seeds, &mut left, learning)?, learn_side(&seeds, &mut right, learning)?];
    if learned.iter().all(Option::is_none) {
        return Err(Error::NoSeeds);
    }
    let judges =
        [(left.by_ref(), &learned[0]), (right.by_ref(), &learned[1])].map(|(oracle, learned)| {
            learned.iter().fold(judge(oracle), |judge, learned| judge.guided_by(&learned.grammar))
        });
    Ok(Diff { report: search(judges, &seeds, comparing)?, learned })
}

fn learn_side(
    seeds: &[String],
    oracle: &mut impl Membership,
    options: &Options,
) -> Result<Option<Learned>, Error> {
    let words = Vec::from_iter(seeds.iter().map(word_of));
    let answers =
        answers(oracle, &Vec::from_iter(words.iter().map(Vec::as_slice)), CachePolicy::Any)?;
    let accepted = seeds.iter().zip(answers).filter(|&(_, is_accepted)| is_accepted);
    let accepted = Vec::from_iter(accepted.map(|(seed, _)| options.kind.encode(seed)));
    (!accepted.is_empty()).then(|| learn_with(accepted, oracle.by_ref(), options)).transpose()
}
