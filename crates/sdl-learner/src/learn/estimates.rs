//! Measuring a finished grammar against the oracle, on texts that it was not learned from.

use cfg_core::{Grammar, Parser, Sampler};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::candidate::{Candidate, Job};
use crate::ending::{Ending, unless_stopped};
use crate::error::Error;
use crate::session::{Budgeted, Session};

/// The most queries for one grammar's estimates: two thirds for samples, and a third for changed
/// seeds. That puts a precision of .95 within .02, nineteen times in twenty.
pub(super) const QUERIES: u64 = 750;
/// The same for a grammar that testing could not fault, where the estimates are a last check.
const QUERIES_IF_TESTED: u64 = 150;

/// How many seeds are changed, at most: the shortest, since the others take long to parse.
const MUTATED_SEEDS: usize = 100;

/// A grammar with its estimates. Each is `None` if no text was there to measure it on.
pub(super) struct Measured {
    pub(super) candidate: Candidate,
    pub(super) recall: Option<f64>,
    pub(super) precision: Option<f64>,
    pub(super) near_misses_accepted: Option<f64>,
    /// The positions of the seeds that it rejects.
    pub(super) rejected_seeds: Vec<usize>,
    /// The shortest text that it got wrong, with the oracle's answer.
    pub(super) mistake: Option<(String, bool)>,
}

impl Measured {
    /// How good it is in all three respects. What was not measured counts as even odds.
    pub(super) fn score(&self) -> f64 {
        let rejected = self.near_misses_accepted.map(|accepted| 1.0 - accepted);
        // From a few seeds every estimate of recall is 0, and precision must decide.
        self.recall.unwrap_or(0.5).max(0.01)
            * self.precision.unwrap_or(0.5)
            * rejected.unwrap_or(1.0).powi(2)
    }

    /// Whether its run ended by itself, and no text was found that it gets wrong.
    pub(super) fn is_flawless(&self) -> bool {
        matches!(self.candidate.ending, Ending::Converged(_))
            && self.mistake.is_none()
            && self.rejected_seeds.is_empty()
    }

    pub(super) fn or_better(self, rival: Option<Self>) -> Self {
        rival.filter(|rival| rival.score() > self.score()).unwrap_or(self)
    }
}

/// Estimates how good `candidate` is.
///
/// Precision is measured on the texts that `sample` would draw. Seeds with one token or letter
/// changed are near misses if the oracle rejects them. Those that it accepts give an upper bound on
/// recall, since they show no new construct. The coverage of the seeds gives another, and the least
/// is taken.
pub(super) fn measure(
    candidate: Candidate,
    job: &Job,
    session: &mut Session,
) -> Result<Measured, Error> {
    let grammar = &candidate.readable;
    session.announce("measuring the grammar", grammar.nonterminals().len());
    let most = if candidate.coverage.is_none() { QUERIES_IF_TESTED } else { QUERIES };
    let third = (session.queries_left().min(most).min(job.reserve) / 3) as usize;
    let mut ask = |texts: Vec<String>| {
        let words = Vec::from_iter(texts.iter().map(|text| job.terminals.split(text)));
        let answers = unless_stopped(session.ask_fresh(&words))?.unwrap_or_default();
        Ok::<_, Error>(Vec::from_iter(texts.into_iter().zip(answers)))
    };
    let sampler = Sampler::new(grammar, job.random_seed);
    let samples = ask(sampler
        .map(|mut sampler| sampler.texts().take(2 * third).collect())
        .unwrap_or_default())?;
    let mutants = ask(mutants(job, third))?;

    let parser = Parser::new(grammar);
    let accepts = |text: &String| parser.accepts(text.as_str()) == Ok(true);
    let accepted = |valid: bool| {
        share(mutants.iter().filter(|&&(_, answer)| answer == valid).map(|(text, _)| accepts(text)))
    };
    let rejected_seeds =
        Vec::from_iter((0..job.seeds.len()).filter(|&index| !accepts(&job.seeds[index])));
    let of_seeds = 1.0 - rejected_seeds.len() as f64 / job.seeds.len() as f64;
    let bounds =
        [accepted(true), candidate.coverage, (!rejected_seeds.is_empty()).then_some(of_seeds)];
    let mistakes = samples
        .iter()
        .filter(|(_, answer)| !answer)
        .chain(mutants.iter().filter(|(text, answer)| accepts(text) != *answer));
    Ok(Measured {
        recall: bounds.into_iter().flatten().reduce(f64::min),
        precision: share(samples.iter().map(|&(_, answer)| answer)),
        near_misses_accepted: accepted(false),
        mistake: mistakes.min_by_key(|(text, _)| text.len()).cloned(),
        rejected_seeds,
        candidate,
    })
}

/// On how many of the oracle's answers so far `grammar` is wrong, counted up to `most`.
///
/// An ambiguous grammar can take long to parse them all, so this heeds the clock and cancellation.
pub(super) fn errors(
    grammar: &Grammar,
    most: usize,
    job: &Job,
    session: &Session,
) -> Result<usize, Error> {
    let (parser, mut count) = (Parser::new(grammar), 0);
    for (word, answer) in session.answers() {
        if count == most {
            break;
        }
        session.meter().check()?;
        count += usize::from(parser.accepts(job.terminals.join(word).as_str()) != Ok(answer));
    }
    Ok(count)
}

/// Seeds with one piece deleted, inserted or replaced. A piece is a letter, or a run of letters and
/// digits.
fn mutants(job: &Job, count: usize) -> Vec<String> {
    let mut seeds = Vec::from_iter(job.seeds);
    seeds.sort_by_key(|seed| seed.len());
    let seeds = Vec::from_iter(
        seeds.into_iter().take(MUTATED_SEEDS).map(|seed| Vec::from_iter(seed.chars())),
    );
    let mut rng = ChaCha8Rng::seed_from_u64(job.random_seed);
    let mutant = |_| {
        let by_words: bool = rng.random();
        let mut pieces = || {
            let joins = |a: &char, b: &char| by_words && a.is_alphanumeric() && b.is_alphanumeric();
            Some(Vec::from_iter(seeds.choose(&mut rng)?.chunk_by(joins)))
        };
        let (mut seed, donor) = (pieces()?, pieces()?);
        let (at, new) = (rng.random_range(0..seed.len().max(1)), *donor.choose(&mut rng)?);
        let (removed, added) = [(1, 0), (0, 1), (1, 1)][rng.random_range(0..3)];
        seed.splice(at..seed.len().min(at + removed), std::iter::repeat_n(new, added));
        Some(String::from_iter(seed.concat()))
    };
    (0..count).filter_map(mutant).collect()
}

fn share(outcomes: impl Iterator<Item = bool>) -> Option<f64> {
    let (passed, all) =
        outcomes.fold((0, 0), |(passed, all), passes| (passed + u32::from(passes), all + 1));
    (all > 0).then(|| f64::from(passed) / f64::from(all))
}
