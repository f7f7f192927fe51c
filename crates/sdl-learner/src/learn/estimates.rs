//! Measuring a finished grammar against the oracle, on words that it was not learned from.

use cfg_core::{Grammar, Parser, Sampler};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::driver::Budgeted;
use crate::error::Error;
use crate::letters;
use crate::session::Session;
use crate::word::Word;

/// The most queries for all estimates: two thirds for samples, and a third for changed seeds.
pub(super) const QUERIES: u64 = 150;

/// Each is `None` if no word was there to measure it on.
#[derive(Default)]
pub(super) struct Estimates {
    pub(super) recall: Option<f64>,
    pub(super) precision: Option<f64>,
    pub(super) near_misses_accepted: Option<f64>,
}

/// Precision is measured on the sampler's words. Of the seeds with one letter changed, the valid
/// ones measure recall, too kindly since they show no new construct; the others are near misses.
pub(super) fn estimate(
    grammar: &Grammar,
    seeds: &[Word],
    random_seed: u64,
    session: &mut Session,
) -> Result<Estimates, Error> {
    let third = (session.queries_left().min(QUERIES) / 3) as usize;
    let sampler = Sampler::new(grammar, random_seed).into_iter().flatten();
    let precision = share(session.ask_all(&Vec::from_iter(sampler.take(2 * third)))?);

    let mut rng = ChaCha8Rng::seed_from_u64(random_seed);
    let mutants: Vec<Word> = (0..third).filter_map(|_| mutant(seeds, &mut rng)).collect();
    let answers = session.ask_all(&mutants)?;
    let parser = Parser::new(grammar);
    let accepted = |valid: bool| {
        let words = mutants.iter().zip(&answers).filter(|&(_, &answer)| answer == valid);
        share(words.map(|(word, _)| parser.accepts(word) == Ok(true)).collect())
    };
    Ok(Estimates { recall: accepted(true), precision, near_misses_accepted: accepted(false) })
}

/// A seed with one letter deleted, or another of its letters put in.
fn mutant(seeds: &[Word], rng: &mut ChaCha8Rng) -> Option<Word> {
    let seed = seeds.choose(rng)?;
    let letter = *seed.choose(rng)?;
    let at = rng.random_range(0..seed.len());
    Some(match rng.random() {
        true => letters::replace(seed, at..at + 1, &[]),
        false => letters::replace(seed, at..at, &[letter]),
    })
}

fn share(outcomes: Vec<bool>) -> Option<f64> {
    let passed = outcomes.iter().filter(|&&passed| passed).count();
    (!outcomes.is_empty()).then(|| passed as f64 / outcomes.len() as f64)
}
