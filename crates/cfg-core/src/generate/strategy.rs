//! The sentences of a grammar as a `proptest` strategy.

use proptest::prelude::Rng as _;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::sampler::{SampleError, Sampler};
use super::shrink::Shrinker;
use crate::grammar::Grammar;

/// A strategy of the sentences of `grammar`. A failing one shrinks without leaving the language.
///
/// To start at another rule, pass [`Grammar::with_start`]. For another bound on length or for
/// weights, make a [`Sampler`] and call [`strategy`](Sampler::strategy).
///
/// ```
/// use proptest::prelude::*;
///
/// let grammar: cfg_core::Grammar = "number ::= '-'? [0-9]+ ( '.' [0-9]+ )?".parse()?;
/// proptest!(|(text in cfg_core::generate::sentences(&grammar)?)| {
///     prop_assert!(text.parse::<f64>().is_ok());
/// });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As for [`Sampler::new`].
pub fn sentences(grammar: &Grammar) -> Result<Sentences, SampleError> {
    Ok(Sampler::new(grammar, 0)?.strategy())
}

/// The strategy of [`sentences`]. It shares its grammar with its clones.
#[derive(Clone, Debug)]
pub struct Sentences(Sampler);

impl Sampler {
    /// A strategy of its sentences, which takes its seeds from `proptest`.
    pub fn strategy(&self) -> Sentences {
        Sentences(self.clone())
    }
}

impl Strategy for Sentences {
    type Tree = SentenceTree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut sampler = self.0.clone();
        let current = sampler.reseed(runner.rng().next_u64()).text().map_err(|e| e.to_string())?;
        Ok(SentenceTree { sampler, current, shrinker: None })
    }
}

/// One sentence of [`Sentences`], as it shrinks.
#[derive(Clone, Debug)]
pub struct SentenceTree {
    sampler: Sampler,
    current: String,
    /// Made at the first failure, since most cases pass.
    shrinker: Option<Shrinker>,
}

impl SentenceTree {
    /// Moves to the next candidate, or back to the best if there is none.
    fn advance(&mut self) -> bool {
        let Some(shrinker) = &mut self.shrinker else { return false };
        let next = shrinker.candidate().map(str::to_owned);
        let next = next.unwrap_or_else(|| shrinker.best().to_owned());
        std::mem::replace(&mut self.current, next) != self.current
    }
}

impl ValueTree for SentenceTree {
    type Value = String;

    fn current(&self) -> String {
        self.current.clone()
    }

    /// The current sentence fails the test.
    fn simplify(&mut self) -> bool {
        match &mut self.shrinker {
            Some(shrinker) => shrinker.accept(),
            None => self.shrinker = self.sampler.shrinker(&self.current).ok(),
        }
        self.advance()
    }

    /// The current sentence passes. Going back to the best must wait until the search is over,
    /// because `proptest` counts every step against its limit on shrinking.
    fn complicate(&mut self) -> bool {
        self.shrinker.as_ref().is_some_and(|shrinker| shrinker.best() != self.current)
            && self.advance()
    }
}
