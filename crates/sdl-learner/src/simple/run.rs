//! Learning from seeds: the order of the testers, and each one's share of the budget.
//!
//! A *stage* is one tester's suite, or widening. A *pass* repeats each cheap stage until it changes
//! nothing. The stages that repair the structure come first, so that the alphabet is not tried on
//! false factors. The costly testers wait for a pass that changes nothing. Each time that they find
//! something, the language has shown itself irregular, and their [budget](crate::testers) grows.

use std::sync::Arc;

use cfg_core::run::Interrupt;
use cfg_core::{RangeSet, Terminal};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::checkpoints::Checkpoints;
use super::renaming::Renaming;
use super::restrictions::Restrictions;
use super::state::PracticalLearner;
use super::task::{Effort, SimpleResult, Task};
use crate::caveat::Caveat;
use crate::driver::Driver;
use crate::ending::Ending;
use crate::error::Error;
use crate::protocol::{Hypothesis, Learner};
use crate::session::{Budgeted, Session};
use crate::testers::{Alphabet, Automaton, Depth, SeedTester, Tester, TesterRun};
use crate::trace::Event;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Test(Tester, Depth),
    Widen,
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Self::Test(tester, _) => tester.phase(),
            Self::Widen => "widening classes",
        }
    }
}

const REPLAY: Stage = Stage::Test(Tester::Replay, Depth::Likely);
const PUMP: Stage = Stage::Test(Tester::Pumping, Depth::Likely);
const COVER: Stage = Stage::Test(Tester::Coverage, Depth::Likely);
const SUBSTITUTE: Stage = Stage::Test(Tester::Substitution, Depth::Likely);
const EXPLORE: Stage = Stage::Test(Tester::Exploration, Depth::Likely);

/// The stages of a pass.
const CHEAP: [Stage; 7] = [PUMP, COVER, SUBSTITUTE, Stage::Widen, COVER, EXPLORE, Stage::Widen];
/// The testers that are run thoroughly after a pass that changed nothing.
const COSTLY: [Tester; 5] = [
    Tester::Pairwise,
    Tester::Exploration,
    Tester::Substitution,
    Tester::Mutation,
    Tester::Conformance,
];
/// Stages that look for no new constructs, for when the run may end unfinished.
const TIDYING: [Stage; 4] = [COVER, Stage::Widen, PUMP, COVER];

/// Shares of the budget, in percent: the most for one stage, and what is kept for tidying.
const STAGE_SHARE: u64 = 10;
const TIDYING_SHARE: u64 = 15;
/// A stage may make as many queries as the run has so far, and at least these.
const LEAST_STAGE: u64 = 2_000;
/// How often a stage is repeated before the next has its turn. A language that is not simple would
/// keep one busy for ever.
const REPEATS: usize = 4;
/// How many passes in a row may ask nothing. The budget would never end them.
const IDLE_PASSES: usize = 30;

/// In a language that is not simple, testers find ever deeper counterexamples. After the first
/// pass without a change, they are followed for this many queries, or as many as were spent by
/// then.
const PATIENCE: u64 = 50_000;

/// Past this many nonterminals, a language is not small: JSON takes about 50.
const SMALL: usize = 250;
/// The seeds of the small formats that were tried take at most 3,500 queries to learn. A long seed
/// gets one more for each letter.
const SEEDS_OF_SMALL: u64 = 5_000;
/// A hypothesis explodes at this many nonterminals, and this many times its first size.
const EXPLOSIVE_SIZE: usize = 100;
const EXPLOSIVE_GROWTH: usize = 3;

/// Learns a simple grammar from seeds. The session's alphabet and ceiling are left as they were.
///
/// # Errors
/// Only if the oracle fails. A run that must stop says so in its [`Ending`].
pub(crate) fn learn(task: &Task, session: &mut Session) -> Result<SimpleResult, Error> {
    let seen: RangeSet = task.seeds.iter().flatten().copied().collect();
    let outer = session.alphabet.replace(task.alphabet.union(&seen));
    let mut tester =
        SeedTester::new(task.seeds.to_vec(), task.random_seed).alphabet(&task.alphabet);
    if task.effort == Effort::Token {
        tester = tester.frugal();
    }
    let mut run = SimpleRun {
        began: session.meter().steps(),
        driver: Driver::new(
            PracticalLearner::from_seeds(task.terminals.clone(), task.seeds),
            session,
        ),
        tester,
        effort: task.effort,
        seed_queries: SEEDS_OF_SMALL + task.seeds.iter().map(|seed| seed.len() as u64).sum::<u64>(),
        largest: if task.effort == Effort::Thorough { usize::MAX } else { SMALL },
        checkpoints: Checkpoints::default(),
        passed: Vec::new(),
        verdict: Verdict::NoCounterexampleFound,
        renaming: Renaming::default(),
        restrictions: Restrictions::default(),
        examined_size: 0,
        has_restarted: false,
        is_tidying: false,
        tidied: None,
        seeded_size: None,
    };
    let ending = Ending::of(run.within(task.queries, SimpleRun::learn), task.queries);
    let outcome = ending.and_then(|ending| run.conclude(ending));
    session.alphabet = outer;
    outcome
}

struct SimpleRun<'r, 's> {
    driver: Driver<'r, 's, PracticalLearner>,
    tester: SeedTester,
    effort: Effort,
    /// The most nonterminals that the task is worth.
    largest: usize,
    /// The session's queries before this run.
    began: u64,
    checkpoints: Checkpoints,
    /// The most queries for learning the seeds in a [brief](Effort::Brief) run.
    seed_queries: u64,
    /// The suites that need not be written again, each with the hypothesis that passed it.
    passed: Vec<(Stage, Arc<Automaton>)>,
    /// What the last conformance suite guarantees.
    verdict: Verdict,
    renaming: Renaming,
    restrictions: Restrictions,
    /// The size at which an explosion last showed nothing to simplify.
    examined_size: usize,
    /// Whether the learner has started afresh in this pass.
    has_restarted: bool,
    /// Whether the budget is too nearly spent for that.
    is_tidying: bool,
    /// The hypothesis when tidying had nothing more to change. Later ones are less well tested.
    tidied: Option<Arc<Automaton>>,
    /// The size of the hypothesis when little but the seeds had shaped it.
    seeded_size: Option<usize>,
}

impl<'s> Budgeted<'s> for SimpleRun<'_, 's> {
    fn session(&mut self) -> &mut Session<'s> {
        self.driver.session
    }
}

impl SimpleRun<'_, '_> {
    /// Learns until no tester finds anything, with queries renamed if the oracle needs that.
    fn learn(&mut self) -> Result<Ending, Error> {
        if self.effort != Effort::Token {
            self.renaming = Renaming::detect(&self.tester.seeds, self.driver.session)?;
        }
        self.tester.constraints.wildcard = self.renaming.wildcard();
        if self.renaming.is_needed() {
            self.rewrite_queries();
        }
        let ending = self.converge();
        self.driver.session.rewriting = None;
        ending
    }

    fn rewrite_queries(&mut self) {
        let (renaming, restrictions) = (self.renaming.clone(), self.restrictions.clone());
        self.driver.session.rewriting =
            Some(Box::new(move |word| restrictions.rewrite(renaming.rename(word))));
    }

    fn converge(&mut self) -> Result<Ending, Error> {
        let budget = self.queries_left();
        if self.effort == Effort::Brief && self.within(self.seed_queries, Self::repair)?.is_none() {
            return Ok(Ending::Interrupted(Interrupt::Steps(self.seed_queries)));
        }
        let share = |percent: u64| budget / 100 * percent;
        let stage = share(STAGE_SHARE).max(1);
        if let Some(ending) = self.within(budget - share(TIDYING_SHARE), |run| run.passes(stage))? {
            return Ok(ending);
        }
        self.is_tidying = true;
        if self.tidy(share(TIDYING_SHARE) / 4 + 1)? {
            self.tidied = Some(self.automaton()?);
        }
        // Tidying often leaves some of its share, and a language that is nearly learned needs it.
        self.passes(stage)
    }

    fn passes(&mut self, most_for_stage: u64) -> Result<Ending, Error> {
        let (mut patience, mut idle_passes) = (None, 0);
        loop {
            let before = self.spent();
            let queries = before.max(LEAST_STAGE).min(most_for_stage);
            let is_unsettled = self.pass(&CHEAP, queries)?;
            if self.is_too_large() {
                return Ok(Ending::GaveUp);
            }
            if !is_unsettled {
                patience.get_or_insert(self.spent() + PATIENCE.max(self.spent()));
                if !self.test_thoroughly()? {
                    return Ok(Ending::Converged(self.verdict.clone()));
                }
            }
            idle_passes = if self.spent() == before { idle_passes + 1 } else { 0 };
            if patience.is_some_and(|patience| self.spent() > patience) || idle_passes > IDLE_PASSES
            {
                self.tidy(queries)?;
                return Ok(Ending::GaveUp);
            }
        }
    }

    /// Whether it got to a pass that changed nothing.
    fn tidy(&mut self, queries: u64) -> Result<bool, Error> {
        for _ in 0..2 * REPEATS {
            if !self.pass(&TIDYING, queries)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether any stage changed the hypothesis or was cut short.
    fn pass(&mut self, stages: &[Stage], queries: u64) -> Result<bool, Error> {
        let mut is_unsettled = self.repair()?;
        self.seeded_size.get_or_insert(self.driver.learner.size());
        for &stage in stages {
            if self.within(queries, |run| run.repeat(stage))? != Some(false) {
                is_unsettled = true;
                if self.is_too_large() || std::mem::take(&mut self.has_restarted) {
                    break;
                }
                self.repair()?;
            }
        }
        Ok(is_unsettled)
    }

    /// Runs the costly testers until one refutes the hypothesis, and says whether one did.
    fn test_thoroughly(&mut self) -> Result<bool, Error> {
        for tester in COSTLY {
            if self.stage(Stage::Test(tester, Depth::Thorough))? {
                self.tester.budget.escalate(tester);
                return Ok(true);
            }
        }
        self.stage(Stage::Test(Tester::Replay, Depth::Thorough))
    }

    /// Takes `stage` until it changes nothing, and says whether it changed anything.
    fn repeat(&mut self, stage: Stage) -> Result<bool, Error> {
        let mut changes = 0;
        while changes < REPEATS && !self.is_too_large() && self.stage(stage)? {
            changes += 1;
            if !self.is_tidying && self.restrict()? {
                self.has_restarted = true;
                break;
            }
            self.stage(REPLAY)?;
        }
        Ok(changes > 0)
    }

    /// Gets the seeds and all answers right, and keeps the result.
    fn repair(&mut self) -> Result<bool, Error> {
        self.driver.learner.close(self.driver.session)?;
        let changed = self.repeat(REPLAY)?;
        let latest = self.automaton()?;
        if self.checkpoints.latest().is_none_or(|kept| !Arc::ptr_eq(kept, &latest)) {
            self.checkpoints.keep(latest);
        }
        Ok(changed)
    }

    /// Whether the stage changed the hypothesis.
    fn stage(&mut self, stage: Stage) -> Result<bool, Error> {
        let before = self.automaton()?;
        if self.passed.iter().any(|(passed, by)| *passed == stage && Arc::ptr_eq(by, &before)) {
            return Ok(false);
        }
        self.driver.session.emit(|| Event::Phase { name: stage.name() });
        self.driver.session.announce(stage.name(), self.driver.learner.size());
        let mut was_refuted = false;
        match stage {
            Stage::Widen => {
                self.driver.learner.widen(&self.tester.alphabet, self.driver.session)?
            }
            Stage::Test(tester, depth) => {
                let mut run = TesterRun::new(&mut self.tester, tester, depth);
                // An explosion is looked into before it goes on.
                let largest =
                    self.largest.min(EXPLOSIVE_SIZE.max(self.driver.learner.size() * 3 / 2));
                while self.driver.learner.size() <= largest {
                    match self.driver.round(&mut run)? {
                        Verdict::Counterexample(_) => was_refuted = true,
                        Verdict::NoCounterexampleFound => break,
                        stronger => {
                            self.verdict = stronger;
                            break;
                        }
                    }
                }
            }
        }
        let changed = was_refuted || !Arc::ptr_eq(&before, &self.automaton()?);
        if changed {
            self.passed.clear();
        } else if [PUMP, COVER, SUBSTITUTE, EXPLORE].contains(&stage) {
            self.passed.push((stage, before));
        }
        Ok(changed)
    }

    /// The hypothesis. It is the same object for as long as its rules are.
    fn automaton(&mut self) -> Result<Arc<Automaton>, Error> {
        let automaton = self.tester.automaton(self.driver.learner.hypothesis())?;
        Ok(automaton.expect("every hypothesis is simple"))
    }

    fn spent(&self) -> u64 {
        self.driver.session.meter().steps() - self.began
    }

    fn is_too_large(&self) -> bool {
        self.driver.learner.size() > self.largest
    }

    /// Starts afresh on a simpler language if the hypothesis is exploding, and says whether it did.
    fn restrict(&mut self) -> Result<bool, Error> {
        let (Driver { learner, session, .. }, tester) = (&mut self.driver, &self.tester);
        let size = learner.size();
        if self
            .seeded_size
            .is_none_or(|seeded| size < EXPLOSIVE_SIZE.max(EXPLOSIVE_GROWTH * seeded))
        {
            return Ok(false);
        }
        // The search reads every answer, so it waits until the hypothesis has grown by half.
        let irregular_letter = self.restrictions.irregular_letter(learner, &tester.alphabet);
        if irregular_letter.is_none() && 2 * size < 3 * self.examined_size {
            return Ok(false);
        }
        self.examined_size = size;
        if !self.restrictions.simplify(&tester.seeds, &tester.alphabet, session)? {
            let Some(letter) = irregular_letter else { return Ok(false) };
            self.restrictions.leave_out(letter);
        }
        *learner = PracticalLearner::from_seeds(learner.rules.terminals.clone(), &tester.seeds);
        (self.checkpoints, self.examined_size) = (Checkpoints::default(), 0);
        self.rewrite_queries();
        Ok(true)
    }

    /// Picks the result, and holds it against every answer.
    fn conclude(mut self, ending: Ending) -> Result<SimpleResult, Error> {
        let latest = self.automaton()?;
        let session = &*self.driver.session;
        let best = match (&ending, self.tidied) {
            (Ending::Converged(_), _) => latest,
            (_, Some(tidied)) => tidied,
            _ => self.checkpoints.best(latest, &self.tester.seeds, session),
        };
        let mut caveats: Vec<Caveat> =
            self.tester.limits().iter().cloned().map(Caveat::Limit).collect();
        caveats.extend(self.restrictions.caveats(session));
        caveats.extend(self.renaming.is_needed().then_some(Caveat::ConstrainedNames));

        // What the caveats so far explain is not said again.
        let is_converged = matches!(ending, Ending::Converged(_));
        let is_explained = |word: &[Terminal], answer: bool| {
            (is_converged && !answer && self.tester.constraints.exist())
                || self.restrictions.hides(word)
        };
        let wrong = session
            .answers()
            .filter(|&(word, answer)| best.accepts(word) != answer && !is_explained(word, answer));
        if let Some((word, oracle)) = wrong.min_by_key(|(word, _)| word.len()) {
            caveats.push(Caveat::StillWrong { input: session.text(word), oracle });
        } else if let Some(Counterexample { word, positive }) = &self.driver.last_counterexample
            && !is_converged
        {
            caveats.push(Caveat::Unsettled { input: session.text(word), oracle: *positive });
        }
        caveats.extend(
            accepts_noise(&best, &self.tester.alphabet).then_some(Caveat::AcceptsNearlyEverything),
        );
        Ok(SimpleResult { grammar: best.grammar.without_needless_end_marker(), ending, caveats })
    }
}

/// Whether the hypothesis accepts 99% of the lines of random printable text.
fn accepts_noise(hypothesis: &Automaton, alphabet: &Alphabet) -> bool {
    let mut letters: Word =
        alphabet.listed().filter(|letter| (0x20..0x7F).contains(letter)).collect();
    if letters.is_empty() {
        letters = alphabet.listed().collect();
    }
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut noise =
        || -> Word { (0..80).filter_map(|_| letters.choose(&mut rng).copied()).collect() };
    (0..1000).filter(|_| !hypothesis.accepts(&noise())).nth(10).is_none()
}
