//! The testers in a chain, and what they keep from one hypothesis to the next.

use std::sync::Arc;

use cfg_core::SimpleGrammar;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::automaton::Automaton;
use super::coverage::Corpus;
use super::pumping::FiniteLimit;
use super::replay::Replay;
use super::side_conditions::SideConditions;
use super::testing::{Depth, Testing};
use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::Verdict;
use crate::word::Word;

/// The most that an allowance grows to.
const MOST_ALLOWANCE: usize = 6_400;

/// A way to look for counterexamples. The manual's page on testers has their guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tester {
    /// The seeds, and every answer that the oracle has given. It asks nothing new.
    Replay,
    /// Every loop and recursion, repeated far past the seeds. For simple hypotheses.
    Pumping,
    /// Words that use the rules in every short combination.
    Coverage,
    /// What replaces a phrase in one place, in every other. For simple hypotheses.
    Substitution,
    /// Every pair of letters in fields of a fixed width. For simple hypotheses.
    Pairwise,
    /// Random samples, and random changes to samples and seeds.
    Mutation,
    /// The Wp method. For simple hypotheses.
    Conformance,
}

impl Tester {
    /// The cheap and likely ones first.
    pub const ALL: [Self; 7] = [
        Self::Replay,
        Self::Pumping,
        Self::Coverage,
        Self::Substitution,
        Self::Pairwise,
        Self::Mutation,
        Self::Conformance,
    ];
}

/// A teacher that knows only some words of the language, and tests the rest with the oracle.
///
/// It tries its [`Tester`]s in turn, and makes a counterexample short before it returns it. It
/// never answers [`Verdict::Equivalent`].
///
/// ```
/// use cfg_core::{TerminalKind, run::Control};
/// use sdl_learner::{Dialogue, PracticalLearner, SeedTester, Session, Verdict};
///
/// let mut is_even = |text: &str| text.len() % 2 == 0 && text.chars().all(|c| c == 'a');
/// let tester = SeedTester::new(vec![vec!['a'.into(); 4]], 0);
/// let session = Session::new(&mut is_even, Control::new().start());
/// let end = Dialogue::new(PracticalLearner::new(TerminalKind::Chars), tester, session).run()?;
/// assert!(matches!(end.verdict, Some(Verdict::Conforms(_))));
/// # Ok::<(), sdl_learner::Error>(())
/// ```
pub struct SeedTester {
    /// The shortest first.
    pub(crate) seeds: Vec<Word>,
    pub(crate) conditions: SideConditions,
    pub(super) allowance: Allowance,
    pub(super) rng: ChaCha8Rng,
    pub(super) corpus: Corpus,
    pub(super) replay: Replay,
    testers: Vec<Tester>,
    /// The last simple hypothesis.
    latest: Option<(SimpleGrammar, Arc<Automaton>)>,
}

/// How many queries one suite may spend on tests that are each unlikely to fail.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub(super) substitution: usize,
    pub(super) mutation: usize,
    pub(super) conformance: usize,
    /// For a conformance suite that proves a regular hypothesis right.
    pub(super) proof: usize,
    /// The least for each tester on a small alphabet, where blind tests are likely to hit.
    pub(super) blind: usize,
}

impl Allowance {
    fn new(queries: usize) -> Self {
        let [fewer, many] = [queries / 5 * 2, queries.saturating_mul(10)];
        Self {
            substitution: fewer,
            mutation: fewer,
            conformance: queries,
            proof: many,
            blind: many / 2,
        }
    }

    pub(super) fn on(mut self, automaton: &Automaton) -> Self {
        if automaton.has_small_alphabet {
            for allowance in [&mut self.substitution, &mut self.mutation, &mut self.conformance] {
                *allowance = self.blind.max(*allowance);
            }
        }
        self
    }
}

impl SeedTester {
    /// The [`allowance`](Self::allowance) unless another is set.
    pub const DEFAULT_ALLOWANCE: usize = 400;

    /// All testers, with random choices that follow from `random_seed`.
    pub fn new(mut seeds: Vec<Word>, random_seed: u64) -> Self {
        seeds.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        seeds.dedup();
        Self {
            seeds,
            conditions: SideConditions::default(),
            allowance: Allowance::new(Self::DEFAULT_ALLOWANCE),
            rng: ChaCha8Rng::seed_from_u64(random_seed),
            corpus: Corpus::default(),
            replay: Replay::default(),
            testers: Tester::ALL.to_vec(),
            latest: None,
        }
    }

    /// Uses only these testers, in this order.
    #[must_use]
    pub fn only(mut self, testers: &[Tester]) -> Self {
        self.testers = testers.to_vec();
        self
    }

    /// Sets how many queries a conformance suite may make beyond its transitions. The other testers'
    /// allowances are in proportion. More buy a stronger [`Guarantee`](crate::Guarantee).
    #[must_use]
    pub fn allowance(mut self, queries: usize) -> Self {
        self.allowance = Allowance::new(queries);
        self
    }

    /// Spends nothing on stronger guarantees.
    pub(crate) fn frugal(mut self) -> Self {
        self.allowance =
            Allowance { proof: 0, blind: 0, ..Allowance::new(Self::DEFAULT_ALLOWANCE / 2) };
        self
    }

    /// The bounds on repetition and nesting that the last hypothesis was seen to lack.
    pub fn limits(&self) -> &[FiniteLimit] {
        &self.conditions.limits
    }

    /// Doubles allowances, since an unlikely test of `tester` has failed. A blind one shows that
    /// the language is irregular, which concerns them all.
    pub(crate) fn escalate(&mut self, tester: Tester) {
        let Allowance { substitution, mutation, conformance, blind, .. } = &mut self.allowance;
        let raised = [substitution, blind, mutation, conformance];
        for allowance in raised.into_iter().take(if tester == Tester::Substitution { 2 } else { 4 })
        {
            *allowance = MOST_ALLOWANCE.min(allowance.saturating_mul(2)).max(*allowance);
        }
    }

    /// The hypothesis as an automaton, if it is simple.
    pub(crate) fn automaton(
        &mut self,
        hypothesis: &dyn Hypothesis,
    ) -> Result<Option<Arc<Automaton>>, Error> {
        let Some(grammar) = hypothesis.simple() else {
            self.replay = Replay::default();
            return Ok(None);
        };
        let is_same = |(known, _): &(SimpleGrammar, _)| {
            known.nonterminals().len() == grammar.nonterminals().len()
                && known.nonterminals().all(|head| known.rules_of(head) == grammar.rules_of(head))
        };
        if !self.latest.as_ref().is_some_and(is_same) {
            let automaton = Arc::new(Automaton::new(&grammar)?);
            (self.latest, self.replay) = (Some((grammar, automaton)), Replay::default());
        }
        Ok(self.latest.as_ref().map(|(_, automaton)| automaton.clone()))
    }
}

impl Equivalence for SeedTester {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let mut verdict = Verdict::NoCounterexampleFound;
        for tester in self.testers.clone() {
            match Testing::new(self, tester, Depth::Thorough).check(hypothesis, session)? {
                Verdict::NoCounterexampleFound => {}
                found @ Verdict::Counterexample(_) => return Ok(found),
                stronger => verdict = stronger,
            }
        }
        Ok(verdict)
    }
}
