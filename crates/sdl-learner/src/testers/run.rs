//! One tester as an equivalence oracle: it writes a suite, and shortens the tests that fail.

use cfg_core::{Sampler, Terminal};
use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::pumping::{self, Cycle, Finding};
use super::seed_tester::{SeedTester, Tester};
use super::suite::TestSuite;
use super::{
    conformance, coverage, edits, exploration, mutation, pairwise, shrink, stretches, substitution,
};
use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

/// How far a test of coverage goes on while known constraints make long words fail.
const CAUTIOUS_WALK: usize = 4;
/// Edits look for what no seed shows, as exploration does, with one query for this many of its.
const EDIT_SHARE: usize = 4;
/// On a small alphabet, this many stretches of rules are crossed for each random mutant.
const CROSSINGS: usize = 4;

/// Whether a tester spends its budget on unlikely words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    /// For a hypothesis that is still changing.
    Likely,
    /// For one that has passed the likely tests.
    Thorough,
}

/// One suite, which is written for the hypothesis of the first query. Later queries go on with it.
pub(crate) struct TesterRun<'t> {
    owner: &'t mut SeedTester,
    tester: Tester,
    depth: Depth,
    suite: Option<TestSuite>,
    /// The cycle behind each pumped word.
    cycles: FxHashMap<Word, Cycle>,
    /// A failed test that was shortened. It may hold more that the hypothesis gets wrong.
    pending: Option<Counterexample>,
}

impl<'t> TesterRun<'t> {
    pub(crate) fn new(owner: &'t mut SeedTester, tester: Tester, depth: Depth) -> Self {
        Self { owner, tester, depth, suite: None, cycles: FxHashMap::default(), pending: None }
    }

    fn write(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &Session,
    ) -> Result<TestSuite, Error> {
        let automaton = self.owner.automaton(hypothesis)?;
        let SeedTester {
            seeds, alphabet, constraints, budget, rng, corpus, sweeps, replay, ..
        } = &mut *self.owner;
        let Some(automaton) = automaton.as_deref().filter(|automaton| !automaton.states.is_empty())
        else {
            return Ok(self.write_for_any_grammar(hypothesis, session));
        };
        let budget = budget.for_hypothesis(automaton, alphabet, seeds.len());
        let beyond_likely = |more| if self.depth == Depth::Thorough { more } else { 0 };
        let mut suite = match self.tester {
            Tester::Replay => {
                replay.suite(automaton, seeds, constraints.exist(), self.depth, session)
            }
            Tester::Pumping => {
                constraints.limits.retain(|limit| limit.is_overflow);
                let cycles = pumping::cycles(automaton);
                let suite = cycles.iter().map(Cycle::pumped).collect();
                self.cycles =
                    cycles.into_iter().rev().map(|cycle| (cycle.pumped(), cycle)).collect();
                suite
            }
            Tester::Coverage => {
                let walk = if constraints.exist() { CAUTIOUS_WALK } else { coverage::WALK };
                coverage::suite(automaton, seeds, corpus, walk, rng, session)
            }
            Tester::Substitution => {
                substitution::suite(automaton, seeds, beyond_likely(budget.substitution))
            }
            Tester::Exploration => {
                exploration::suite(automaton, alphabet, sweeps, beyond_likely(budget.exploration))
            }
            Tester::Pairwise => pairwise::suite(automaton),
            Tester::Mutation => {
                let mut suite = mutation::suite(seeds, budget.mutation, rng, |steps, rng| {
                    let from = automaton.states.choose(rng).filter(|_| rng.random());
                    automaton.walk(from.unwrap_or(&automaton.states[0]), steps, rng)
                });
                let edits = edits::of_seeds(seeds).filter(|word| alphabet.contains_all(word));
                let edits = edits.filter(|word| !automaton.accepts(word));
                let edits = edits.take(budget.exploration / EDIT_SHARE);
                let unpumped = stretches::unpumped(automaton).into_iter().take(budget.mutation);
                let crossed = automaton
                    .has_small_alphabet
                    .then(|| stretches::crossed(automaton, CROSSINGS * budget.mutation));
                edits
                    .chain(unpumped)
                    .chain(crossed.into_iter().flatten())
                    .for_each(|word| suite.guess(word));
                suite
            }
            Tester::Conformance => conformance::suite(
                automaton,
                seeds,
                [budget.conformance, budget.proof],
                rng,
                session,
            ),
        };
        suite.patience = suite.patience.max(automaton.places.len());
        Ok(suite)
    }

    fn write_for_any_grammar(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &Session,
    ) -> TestSuite {
        let SeedTester { seeds, constraints, budget, rng, replay, .. } = &mut *self.owner;
        if self.tester == Tester::Replay {
            return replay.suite(hypothesis, seeds, constraints.exist(), self.depth, session);
        }
        let grammar = hypothesis.grammar();
        let Ok(mut sampler) = Sampler::new(&grammar, rng.random()) else {
            return TestSuite::default();
        };
        match self.tester {
            Tester::Coverage => {
                let samples = sampler.cover_paths(2).into_iter().flat_map(|cover| cover.samples);
                samples.map(|sample| sample.sentence().to_vec()).collect()
            }
            Tester::Mutation => mutation::suite(seeds, budget.mutation, rng, |_, _| {
                sampler.next().unwrap_or_default()
            }),
            _ => TestSuite::default(),
        }
    }

    /// A short counterexample in place of a failed test, unless there is none to learn from.
    fn shorten(
        &mut self,
        Counterexample { word, positive }: &Counterexample,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Option<Word>, Error> {
        // These testers build their guesses from the shortest parts.
        let is_built =
            *positive && matches!(self.tester, Tester::Substitution | Tester::Exploration);
        let short = if is_built { 2 * shrink::SHORT } else { shrink::SHORT };
        if word.len() <= short && (*positive || !self.owner.constraints.exist()) {
            return Ok(Some(word.clone()));
        }
        let Some(automaton) = self.owner.automaton(hypothesis)? else {
            return Ok(Some(word.clone()));
        };
        let short = match positive {
            true => Some(shrink::missing_word(&automaton, word, &self.owner.alphabet, session)?),
            false => self.shorten_rejected(&automaton, word, session)?,
        };
        Ok(short.filter(|short| {
            short.len() <= shrink::LONGEST && hypothesis.accepts(short) != *positive
        }))
    }

    fn shorten_rejected(
        &mut self,
        automaton: &Automaton,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<Word>, Error> {
        let constraints = &mut self.owner.constraints;
        let mut word = word.to_vec();
        if let Some(cycle) = self.cycles.get(&word) {
            match cycle.bisect(session)? {
                Finding::Counterexample(short) => word = short,
                Finding::Limit(limit, too_long) => {
                    let is_only_names = constraints.wildcard.is_some()
                        && !limit.is_overflow
                        && session.ask(&constraints.normalise(automaton, &too_long))?;
                    if !is_only_names {
                        constraints.note(limit);
                    }
                    return Ok(None);
                }
            }
        }
        let normalised = constraints.normalise(automaton, &word);
        if session.ask(&normalised)? {
            return Ok(None);
        }
        let word = if constraints.wildcard.is_some() { word } else { normalised };
        let word = shrink::delete_loops(automaton, word, false, session)?;
        Ok((!constraints.explain(automaton, &word, session)?).then_some(word))
    }
}

impl Equivalence for TesterRun<'_> {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let mut suite = match self.suite.take() {
            Some(suite) => suite,
            None => self.write(hypothesis, session)?,
        };
        loop {
            let is_still_wrong =
                |failed: &Counterexample| hypothesis.accepts(&failed.word) != failed.positive;
            let failed = match self.pending.take().filter(is_still_wrong) {
                Some(failed) => failed,
                None => match suite.check(hypothesis, session)? {
                    Verdict::Counterexample(failed) => failed,
                    verdict => return Ok(verdict),
                },
            };
            let Some(word) = self.shorten(&failed, hypothesis, session)? else {
                suite.ignore_failure();
                continue;
            };
            let positive = failed.positive;
            debug_assert_ne!(hypothesis.accepts(&word), positive, "it is still a counterexample");
            if !positive && self.depth == Depth::Thorough {
                self.owner.corpus.faults.push(word.clone());
            }
            (self.suite, self.pending) = (Some(suite), Some(failed));
            return Ok(Verdict::Counterexample(Counterexample { word, positive }));
        }
    }

    fn phase(&self) -> &'static str {
        self.tester.phase()
    }
}
