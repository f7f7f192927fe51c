//! The teacher that tests on random words.

use cfg_core::{Grammar, RangeSet, SampleError, Sampler};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

/// Tests a hypothesis on words from a fixed distribution, asking the session about each.
///
/// Its `i`th query draws ⌈ln(i(i + 1)/δ)/ε⌉ words. A hypothesis with error above ε passes that
/// with probability below δ/(i(i + 1)), and those chances add up to δ over a whole run.
#[derive(Clone, Debug)]
pub struct Sampling<F> {
    draw: F,
    epsilon: f64,
    delta: f64,
    queries: u64,
}

impl<F: FnMut() -> Word> Sampling<F> {
    /// A teacher that takes independent words from `draw`.
    ///
    /// # Errors
    /// Unless `epsilon` and `delta` are strictly between 0 and 1.
    pub fn new(epsilon: f64, delta: f64, draw: F) -> Result<Self, Error> {
        match [epsilon, delta].into_iter().find(|&value| !(0.0 < value && value < 1.0)) {
            Some(value) => Err(Error::NotAProbability(value)),
            None => Ok(Self { draw, epsilon, delta, queries: 0 }),
        }
    }
}

impl<F: FnMut() -> Word> Equivalence for Sampling<F> {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        self.queries += 1;
        let (round, epsilon, delta) = (self.queries as f64, self.epsilon, self.delta);
        for _ in 0..((round * (round + 1.0) / delta).ln() / epsilon).ceil() as u64 {
            session.meter().check()?;
            let word = (self.draw)();
            let positive = session.ask(&word)?;
            if hypothesis.accepts(&word) != positive {
                return Ok(Verdict::Counterexample(Counterexample { word, positive }));
            }
        }
        Ok(Verdict::ProbablyClose { epsilon, delta })
    }
}

/// A distribution for [`Sampling`]: a sentence of `grammar` within `max_length`, in which half
/// the time up to two terminals in a row are replaced by up to two of the grammar's.
///
/// # Errors
/// If the grammar has no sentence that short.
pub fn words_near(
    grammar: &Grammar,
    max_length: usize,
    seed: u64,
) -> Result<impl FnMut() -> Word, SampleError> {
    let mut sampler = Sampler::new(grammar, seed)?.max_length(max_length as u64)?;
    let mut rng = ChaCha8Rng::seed_from_u64(!seed);
    let classes: Vec<&RangeSet> = grammar.classes().collect();
    Ok(move || {
        let mut word = sampler.next().unwrap_or_default();
        if rng.random() {
            let start = rng.random_range(0..=word.len());
            let end = word.len().min(start + rng.random_range(0..=2));
            let letters = (0..rng.random_range(0..=2)).filter_map(|_| {
                let class = classes.choose(&mut rng)?;
                class.nth(rng.random_range(0..class.len()))
            });
            word.splice(start..end, letters);
        }
        word
    })
}
