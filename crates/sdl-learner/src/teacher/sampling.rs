//! The teacher that tests on random words.

use crate::{Counterexample, Equivalence, Error, Hypothesis, Session, Verdict, Word};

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
