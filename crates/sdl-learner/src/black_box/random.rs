//! Random tests, for what no systematic test is aimed at.

use cfg_core::Terminal;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::atlas::Atlas;
use super::plan::Plan;
use crate::letters;
use crate::{Error, Session, Word};

/// How many samples measure precision.
pub(super) const PRECISION_SAMPLES: u64 = 200;
/// Longer seeds only lend pieces to mutants.
const LONGEST_MUTANT: usize = 200;

/// A word of the hypothesis that takes `steps` random rules and then the shortest way out.
fn sample(atlas: &Atlas, steps: usize, rng: &mut ChaCha8Rng) -> Word {
    let Some(home) = atlas.homes.choose(rng) else { return Word::new() };
    let (mut word, mut stack) = (home.left.clone(), home.stack.clone());
    for _ in 0..steps {
        let edges = stack.last().map_or(&[][..], |&top| &atlas.edges[top as usize]);
        // The end marker sorts first, and would keep most words short.
        let edges = if edges.len() > 1 && edges[0].letter.is_none() { &edges[1..] } else { edges };
        let Some(edge) = edges.choose(rng).filter(|edge| edge.letter.is_some()) else { break };
        // The learner has sampled the rest of Unicode already, and could only bar letters singly.
        let ascii = edge.class.iter().take_while(|&letter| letter < 0x100).count() as u64;
        word.extend(edge.class.nth(rng.random_range(0..ascii.max(1))));
        stack.pop();
        stack.extend_from_slice(&edge.pushes);
    }
    word.extend(atlas.finish(&stack));
    word
}

/// `count` words of the hypothesis, the short ones first.
pub(super) fn samples(atlas: &Atlas, count: usize, rng: &mut ChaCha8Rng, plan: &mut Plan) {
    for index in 0..count {
        plan.doubt(sample(atlas, 3 + 40 * index / count, rng));
    }
}

/// The share of fresh samples that the oracle accepts, unless there are none.
pub(super) fn precision(
    atlas: &Atlas,
    rng: &mut ChaCha8Rng,
    session: &mut Session,
) -> Result<Option<f64>, Error> {
    let meter = session.meter();
    let count =
        meter.limits().steps.map_or(u64::MAX, |most| most - meter.steps()).min(PRECISION_SAMPLES)
            as usize;
    let mut samples: Vec<Word> =
        (0..count).map(|_| sample(atlas, rng.random_range(3..40), rng)).collect();
    samples.retain(|word| atlas.accepts(word));
    let accepted = session.ask_all(&samples)?.into_iter().filter(|&accepted| accepted).count();
    Ok((!samples.is_empty()).then(|| accepted as f64 / samples.len() as f64))
}

/// Whether the hypothesis accepts nearly all lines of random printable text.
pub(super) fn accepts_noise(atlas: &Atlas, rng: &mut ChaCha8Rng) -> bool {
    let mut noise = || -> Word { (0..80).map(|_| rng.random_range(0x20..0x7F)).collect() };
    (0..1000).filter(|_| atlas.accepts(&noise())).count() >= 990
}

/// `count` seeds and samples, each with some tokens deleted, repeated or taken from another.
pub(super) fn mutants(
    atlas: &Atlas,
    seeds: &[Word],
    count: usize,
    rng: &mut ChaCha8Rng,
    plan: &mut Plan,
) {
    let source = |rng: &mut ChaCha8Rng, longest: usize| match seeds.choose(rng) {
        Some(seed) if seed.len() <= longest && rng.random() => seed.clone(),
        _ => sample(atlas, rng.random_range(0..12), rng),
    };
    for _ in 0..count {
        let (host, donor) = (source(rng, LONGEST_MUTANT), source(rng, usize::MAX));
        let (place, part) = (stretch(&host, rng), stretch(&donor, rng));
        plan.hope(match rng.random_range(0..6) {
            0 => letters::replace(&host, place, &[]),
            1 => letters::replace(&host, place.start..place.start, &host[place]),
            2 => letters::replace(&host, place.start..place.start, &donor[part]),
            3 => letters::replace(&host, place, &source(rng, LONGEST_MUTANT)),
            _ => letters::replace(&host, place, &donor[part]),
        });
    }
}

/// A few neighbouring tokens.
fn stretch(word: &[Terminal], rng: &mut ChaCha8Rng) -> std::ops::Range<usize> {
    let tokens = letters::tokens(word);
    if tokens.is_empty() {
        return 0..0;
    }
    let first = rng.random_range(0..tokens.len());
    let extra = rng.random_range(0..6_usize).saturating_sub(2);
    tokens[first].start..tokens[(first + extra).min(tokens.len() - 1)].end
}
