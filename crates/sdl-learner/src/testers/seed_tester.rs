//! The testers in a chain, and what they keep from one hypothesis to the next.

use std::sync::Arc;

use cfg_core::{RangeSet, SimpleGrammar};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::alphabet::Alphabet;
use super::automaton::Automaton;
use super::budget::TestBudget;
use super::constraints::KnownConstraints;
use super::coverage::Corpus;
use super::exploration::SweepHistory;
use super::pumping::FiniteLimit;
use super::replay::Replay;
use super::run::{Depth, TesterRun};
use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::Verdict;
use crate::word::Word;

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
    /// The letters that a state has no rule for. For simple hypotheses.
    Exploration,
    /// Every pair of letters in fields of a fixed width. For simple hypotheses.
    Pairwise,
    /// Random samples, and random changes to samples and seeds.
    Mutation,
    /// The Wp method. For simple hypotheses.
    Conformance,
}

impl Tester {
    /// The cheap and likely ones first.
    pub const ALL: [Self; 8] = [
        Self::Replay,
        Self::Pumping,
        Self::Coverage,
        Self::Substitution,
        Self::Pairwise,
        Self::Exploration,
        Self::Mutation,
        Self::Conformance,
    ];

    /// What progress reports and traces call its work.
    pub(crate) fn phase(self) -> &'static str {
        match self {
            Self::Replay => "replaying answers",
            Self::Pumping => "looking for limits",
            Self::Coverage => "testing rules",
            Self::Substitution => "testing substitutions",
            Self::Exploration => "trying new letters",
            Self::Pairwise => "testing fields",
            Self::Mutation => "testing mutants",
            Self::Conformance => "testing states",
        }
    }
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
    pub(crate) alphabet: Alphabet,
    pub(crate) constraints: KnownConstraints,
    pub(crate) budget: TestBudget,
    pub(super) rng: ChaCha8Rng,
    pub(super) corpus: Corpus,
    pub(super) sweeps: SweepHistory,
    pub(super) replay: Replay,
    testers: Vec<Tester>,
    /// The last simple hypothesis.
    latest: Option<(SimpleGrammar, Arc<Automaton>)>,
}

impl SeedTester {
    /// The [`budget`](Self::budget) unless another is set.
    pub const DEFAULT_BUDGET: usize = 400;

    /// All testers, with random choices that follow from `random_seed`.
    pub fn new(mut seeds: Vec<Word>, random_seed: u64) -> Self {
        seeds.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        seeds.dedup();
        let seen = seeds.iter().flatten().copied().collect();
        Self {
            seeds,
            alphabet: Alphabet::new(&seen, &seen),
            constraints: KnownConstraints::default(),
            budget: TestBudget::new(Self::DEFAULT_BUDGET),
            rng: ChaCha8Rng::seed_from_u64(random_seed),
            corpus: Corpus::default(),
            sweeps: SweepHistory::default(),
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

    /// Tries `letters` besides those of the seeds.
    #[must_use]
    pub fn alphabet(mut self, letters: &RangeSet) -> Self {
        self.alphabet = Alphabet::new(letters, &self.alphabet.seen);
        self
    }

    /// Sets how many queries a conformance suite may make beyond its transitions. The other
    /// testers' budgets are in proportion. More buy a stronger
    /// [`Guarantee`](crate::report::Guarantee).
    #[must_use]
    pub fn budget(mut self, queries: usize) -> Self {
        self.budget = TestBudget::new(queries);
        self
    }

    /// Spends nothing on stronger guarantees.
    pub(crate) fn frugal(mut self) -> Self {
        self.budget = TestBudget::frugal(Self::DEFAULT_BUDGET / 2);
        self
    }

    /// The bounds on repetition and nesting that the last hypothesis was seen to lack.
    pub fn limits(&self) -> &[FiniteLimit] {
        &self.constraints.limits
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
            match TesterRun::new(self, tester, Depth::Thorough).check(hypothesis, session)? {
                Verdict::NoCounterexampleFound => {}
                found @ Verdict::Counterexample(_) => return Ok(found),
                stronger => verdict = stronger,
            }
        }
        Ok(verdict)
    }
}
