//! The order of work in a black-box run, and each part's share of the budget.

use cfg_core::run::Interrupt;
use cfg_core::{RangeSet, SimpleGrammar, Terminal};

use super::atlas::Atlas;
use super::naming::Naming;
use super::probe::Probe;
use super::random::{self, PRECISION_SAMPLES};
use super::tester::SeedTester;
use crate::alphabet::Alphabet;
use crate::letters::{self, Category};
use crate::{Counterexample, Error, Event, Learner, PracticalLearner, Session, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Test(Probe),
    Widen,
    Explore,
}

use Step::{Explore, Test, Widen};

/// One pass. What mends the structure comes first, so that little is spent on false factors.
const PASS: [Step; 12] = [
    Test(Probe::Neighbours),
    Test(Probe::Keywords),
    Test(Probe::Echoes),
    Test(Probe::Swaps),
    Test(Probe::Sequels),
    Widen,
    Explore,
    Widen,
    Test(Probe::Classes),
    Test(Probe::Edits),
    Test(Probe::Pumps),
    Test(Probe::Replay),
];

const RANDOM: [Step; 2] = [Test(Probe::Samples), Test(Probe::Mutants)];

/// A pass that looks for no new constructs, for when the budget is nearly spent.
const TIDYING: [Step; 6] = [
    Test(Probe::Samples),
    Widen,
    Test(Probe::Pumps),
    Test(Probe::Samples),
    Test(Probe::Replay),
    Test(Probe::Classes),
];

/// Shares of the budget, in percent: for one step, for tidying, and for measuring the result.
const STEP_SHARE: u64 = 10;
const TIDYING_SHARE: u64 = 15;
const MEASURING_SHARE: u64 = 2;

/// Random tests find ever deeper counterexamples in a language that is not simple. Once the
/// systematic tests are quiet, they are followed up for this many queries, or half as many again
/// as were spent until then.
const PATIENCE: u64 = 20_000;
/// How many passes are made once nothing new is being sought.
const FINAL_PASSES: usize = 3;

/// A hypothesis explodes at this many nonterminals, and this many times its first size.
const EXPLOSION: (usize, usize) = (100, 3);
/// A letter is to blame if this percentage of the nonterminals rely on it. It takes more for a
/// printable sign, which is likelier to be a feature than a quirk.
const BLAME: usize = 12;
const BLAME_FOR_SIGNS: usize = 40;
const MOST_LEFT_OUT: u64 = 6;

/// The first counterexamples are asked twice: that is where a fickle oracle shows first.
const CONFIRMED_ROUNDS: u64 = 16;

/// How many of the latest checkpoints are kept.
const CHECKPOINTS: usize = 12;

pub(super) struct Run<'r, 's> {
    pub(super) learner: PracticalLearner,
    pub(super) tester: SeedTester,
    alphabet: Alphabet,
    pub(super) session: &'r mut Session<'s>,
    pub(super) checkpoints: Vec<SimpleGrammar>,
    pub(super) last_counterexample: Option<Counterexample>,
    pub(super) precision: Option<f64>,
    /// Whether random tests still found counterexamples when patience ran out.
    pub(super) is_diverging: bool,
    pub(super) constrains_names: bool,
    pub(super) left_out: RangeSet,
    /// The size of the hypothesis when little but the seeds had shaped it.
    seeded_size: Option<usize>,
}

impl<'r, 's> Run<'r, 's> {
    pub(super) fn new(
        learner: PracticalLearner,
        tester: SeedTester,
        alphabet: Alphabet,
        session: &'r mut Session<'s>,
    ) -> Self {
        Self {
            learner,
            tester,
            alphabet,
            session,
            checkpoints: Vec::new(),
            last_counterexample: None,
            precision: None,
            is_diverging: false,
            constrains_names: false,
            left_out: RangeSet::new(),
            seeded_size: None,
        }
    }

    /// Learns until a whole pass finds nothing, with queries renamed if the oracle needs that.
    pub(super) fn learn(&mut self) -> Result<(), Error> {
        let naming = Naming::detect(&self.tester.seeds, self.session)?;
        self.tester.excuses.wildcard = naming.wildcard();
        self.constrains_names = naming.is_needed();
        if self.constrains_names {
            self.session.rewriting = Some(Box::new(move |word| naming.rename(word)));
        }
        let outcome = self.converge();
        self.session.rewriting = None;
        outcome
    }

    fn converge(&mut self) -> Result<(), Error> {
        let budget = self.session.meter().limits().steps.unwrap_or(u64::MAX);
        let share = |percent: u64| budget / 100 * percent;
        let measuring = share(MEASURING_SHARE).min(PRECISION_SAMPLES);
        let learning = budget - measuring - share(TIDYING_SHARE);
        if self.within(learning, |run| run.passes(share(STEP_SHARE).max(1)))? {
            return Ok(());
        }
        self.within(budget - measuring, |run| run.tidy(share(TIDYING_SHARE) / 4 + 1))?;
        Err(Interrupt::Steps(budget).into())
    }

    fn passes(&mut self, allowance: u64) -> Result<(), Error> {
        let mut patience = None;
        let mut idle_passes = 0;
        loop {
            // Random tests cost anew on each pass, so they wait until all else is quiet. Passes
            // that ask nothing are counted, since the budget would never end them.
            let before = self.session.meter().steps();
            let is_unsettled = self.pass(&PASS, allowance)?;
            idle_passes = if self.session.meter().steps() == before { idle_passes + 1 } else { 0 };
            if is_unsettled && idle_passes < FINAL_PASSES {
                continue;
            }
            let spent = self.session.meter().steps();
            if spent > *patience.get_or_insert(spent + PATIENCE.max(spent / 2)) {
                self.is_diverging = true;
                self.tidy(allowance)?;
                return self.measure();
            }
            if self.pass(&RANDOM, allowance)? {
                self.tester.grow_wary();
                continue;
            }
            self.measure()?;
            if self.precision == Some(1.0) || !self.step(Test(Probe::Replay))? {
                return Ok(());
            }
            self.tester.grow_wary();
        }
    }

    fn tidy(&mut self, allowance: u64) -> Result<(), Error> {
        for _ in 0..FINAL_PASSES {
            if !self.pass(&TIDYING, allowance)? {
                break;
            }
        }
        Ok(())
    }

    /// Measures the precision of the hypothesis, with no help for its names.
    fn measure(&mut self) -> Result<(), Error> {
        let atlas = Atlas::new(&self.learner.simple_grammar());
        let rewriting = self.session.rewriting.take();
        let precision = random::precision(&atlas, &mut self.tester.rng, self.session);
        self.session.rewriting = rewriting;
        self.precision = precision?;
        Ok(())
    }

    /// Whether any step changed the hypothesis or was cut short.
    fn pass(&mut self, steps: &[Step], allowance: u64) -> Result<bool, Error> {
        let is_thorough = steps != TIDYING;
        let mut is_unsettled = self.repair(is_thorough)?;
        for &step in steps {
            let ceiling = self.session.meter().steps() + allowance;
            let mut changed = false;
            let is_done = self.within(ceiling, |run| {
                changed = run.step(step)?;
                Ok(())
            })?;
            if changed || !is_done {
                is_unsettled = true;
                if is_thorough && self.drop_wild_letter() {
                    return Ok(true);
                }
                self.repair(is_thorough)?;
            }
        }
        Ok(is_unsettled)
    }

    /// Starts afresh without a letter that no seed has, if the hypothesis is exploding around it.
    ///
    /// One such letter can make a simple language far from simple: a parser that takes a record
    /// separator at any depth has to be learned at every depth.
    fn drop_wild_letter(&mut self) -> bool {
        let size = self.learner.size();
        let seeded_size = *self.seeded_size.get_or_insert(size);
        if size < EXPLOSION.0.max(EXPLOSION.1 * seeded_size) || self.left_out.len() >= MOST_LEFT_OUT
        {
            return false;
        }
        let seen: RangeSet = self.tester.seeds.iter().flatten().copied().collect();
        let is_wild =
            |letter: Terminal| !seen.contains(letter) && !letters::is_alphanumeric(letter);
        let suspects = self.learner.reliance().into_iter().filter(|&(letter, _)| is_wild(letter));
        let blame = |letter| {
            if Category::of(letter) == Category::Punctuation { BLAME_FOR_SIGNS } else { BLAME }
        };
        let culprit = suspects
            .filter(|&(letter, count)| 100 * count >= blame(letter) * size)
            .max_by_key(|&(_, count)| count);
        let Some((letter, _)) = culprit else { return false };

        let dropped = RangeSet::single(letter);
        self.left_out = self.left_out.union(&dropped);
        self.session.alphabet = self.session.alphabet.as_ref().map(|all| all.difference(&dropped));
        self.learner = PracticalLearner::new(self.learner.simple_grammar().terminals().clone());
        self.checkpoints.clear();
        true
    }

    /// Gets the seeds right, and if thorough the hypothesis's shortest words, and keeps the result.
    fn repair(&mut self, is_thorough: bool) -> Result<bool, Error> {
        let mut changed = false;
        self.learner.close(self.session)?;
        while self.step(Test(Probe::Seeds))? | (is_thorough && self.step(Test(Probe::Rules))?) {
            changed = true;
        }
        if self.checkpoints.len() == CHECKPOINTS {
            self.checkpoints.remove(0);
        }
        self.checkpoints.push(self.learner.simple_grammar());
        Ok(changed)
    }

    /// Does `work` until the run has made `ceiling` queries; false if that cut it short.
    fn within(
        &mut self,
        ceiling: u64,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let outer = self.session.ceiling;
        self.session.ceiling = outer.min(ceiling);
        let result = work(self);
        self.session.ceiling = outer;
        match result {
            Err(Error::Interrupted(Interrupt::Steps(_))) if ceiling < outer => Ok(false),
            result => result.map(|()| true),
        }
    }

    /// Whether the step changed the hypothesis.
    fn step(&mut self, step: Step) -> Result<bool, Error> {
        let before = self.learner.simple_grammar();
        match step {
            Widen => self.learner.widen(&self.alphabet, self.session)?,
            Explore => self.learner.explore(&self.alphabet, self.session)?,
            Test(probe) => {
                let mut plan = self.tester.plan(probe, self.learner.hypothesis(), self.session);
                loop {
                    self.session.announce(probe.phase(), self.learner.size());
                    let found =
                        self.tester.search(&mut plan, self.learner.hypothesis(), self.session)?;
                    let Some(counterexample) = found else { break };
                    self.session.statistics.rounds += 1;
                    let round = self.session.statistics.rounds;
                    let verdict = || Verdict::Counterexample(counterexample.clone());
                    self.session.emit(|| Event::Equivalence { round, verdict: verdict() });
                    if round <= CONFIRMED_ROUNDS {
                        self.session.confirm(&counterexample.word)?;
                    }
                    self.last_counterexample = Some(counterexample.clone());
                    self.learner.refine(&counterexample, self.session)?;
                }
            }
        }
        let after = self.learner.simple_grammar();
        let is_same = before.nonterminals().len() == after.nonterminals().len()
            && before.nonterminals().all(|n| before.rules_of(n) == after.rules_of(n));
        Ok(!is_same)
    }
}
