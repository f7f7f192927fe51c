//! The order of work in a black-box run, and each part's share of the budget.

use cfg_core::run::Interrupt;
use cfg_core::{RangeSet, SimpleGrammar, Terminal};

use super::alphabet::Alphabet;
use super::naming::Naming;
use super::state::PracticalLearner;
use super::task::{Effort, Ending, Outcome, Task};
use crate::caveat::Caveat;
use crate::driver::{Budgeted, Checkpoints, Driver};
use crate::letters::{self, Category};
use crate::testers::SeedTester;
use crate::testers::atlas::Atlas;
use crate::testers::probe::Probe;
use crate::testers::random;
use crate::{Counterexample, Error, Session, Verdict};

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

/// Shares of the budget, in percent: for one step, and for tidying.
const STEP_SHARE: u64 = 10;
const TIDYING_SHARE: u64 = 15;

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

/// Past this many nonterminals, a language is not small: JSON takes about 50.
const SMALL: usize = 250;

/// Learns a simple grammar from seeds. The session's alphabet and ceiling are left as they were.
///
/// # Errors
/// Only if the oracle fails. A run that must stop says so in its [`Ending`].
pub(crate) fn learn(task: &Task, session: &mut Session) -> Result<Outcome, Error> {
    let seen: RangeSet = task.seeds.iter().flatten().copied().collect();
    let alphabet = Alphabet::new(&task.alphabet, &seen);
    let outer = session.alphabet.replace(task.alphabet.union(&seen));
    let mut tester = SeedTester::new(task.seeds.to_vec(), task.random_seed);
    tester.letters.clone_from(&alphabet.listed);
    let mut run = Run {
        driver: Driver::new(PracticalLearner::new(task.terminals.clone()), session),
        tester,
        alphabet,
        effort: task.effort,
        checkpoints: Checkpoints::new(),
        constrains_names: false,
        left_out: RangeSet::new(),
        seeded_size: None,
    };
    let outcome = match run.within(task.queries, Run::learn) {
        Ok(Some(ending)) => Ok(run.conclude(ending)),
        Ok(None) => Ok(run.conclude(Ending::Interrupted(Interrupt::Steps(task.queries)))),
        Err(Error::Interrupted(interrupt)) => Ok(run.conclude(Ending::Interrupted(interrupt))),
        Err(error) => Err(error),
    };
    session.alphabet = outer;
    outcome
}

struct Run<'r, 's> {
    driver: Driver<'r, 's, PracticalLearner>,
    tester: SeedTester,
    alphabet: Alphabet,
    effort: Effort,
    checkpoints: Checkpoints<Checkpoint>,
    constrains_names: bool,
    left_out: RangeSet,
    /// The size of the hypothesis when little but the seeds had shaped it.
    seeded_size: Option<usize>,
}

struct Checkpoint(SimpleGrammar, Atlas);

impl crate::Hypothesis for Checkpoint {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.1.accepts(word)
    }

    fn grammar(&self) -> cfg_core::Grammar {
        self.0.to_grammar()
    }
}

impl<'s> Budgeted<'s> for Run<'_, 's> {
    fn session(&mut self) -> &mut Session<'s> {
        self.driver.session
    }
}

impl Run<'_, '_> {
    /// Learns until a whole pass finds nothing, with queries renamed if the oracle needs that.
    fn learn(&mut self) -> Result<Ending, Error> {
        let naming = match self.effort {
            Effort::Token => Naming::default(),
            _ => Naming::detect(&self.tester.seeds, self.driver.session)?,
        };
        self.tester.excuses.wildcard = naming.wildcard();
        self.constrains_names = naming.is_needed();
        if self.constrains_names {
            self.driver.session.rewriting = Some(Box::new(move |word| naming.rename(word)));
        }
        let ending = self.converge();
        self.driver.session.rewriting = None;
        ending
    }

    fn converge(&mut self) -> Result<Ending, Error> {
        let budget = self.queries_left();
        let share = |percent: u64| budget / 100 * percent;
        let learning = budget - share(TIDYING_SHARE);
        if let Some(ending) = self.within(learning, |run| run.passes(share(STEP_SHARE).max(1)))? {
            return Ok(ending);
        }
        self.tidy(share(TIDYING_SHARE) / 4 + 1)?;
        Err(Interrupt::Steps(budget).into())
    }

    fn checkpoint(&self) -> Checkpoint {
        let grammar = self.driver.learner.simple_grammar();
        let atlas = Atlas::new(&grammar);
        Checkpoint(grammar, atlas)
    }

    /// Picks the result, and holds it against every answer.
    fn conclude(mut self, ending: Ending) -> Outcome {
        let (latest, session) = (self.checkpoint(), &*self.driver.session);
        let Checkpoint(grammar, atlas) = match ending {
            Ending::Interrupted(_) => self.checkpoints.best(latest, &self.tester.seeds, session),
            _ => latest,
        };
        let mut caveats: Vec<Caveat> =
            self.tester.limits().iter().cloned().map(Caveat::Limit).collect();
        if !self.left_out.is_empty() {
            let letters = session.spell(&Vec::from_iter(self.left_out.iter()));
            caveats.push(Caveat::LettersLeftOut { letters });
        }
        caveats.extend(self.constrains_names.then_some(Caveat::ConstrainedNames));
        let wrong = session.answers().filter(|&(word, answer)| atlas.accepts(word) != answer);
        if let Some((word, oracle)) = wrong.min_by_key(|(word, _)| word.len()) {
            caveats.push(Caveat::StillWrong { input: session.spell(word), oracle });
        } else if let Some(Counterexample { word, positive }) = &self.driver.last_counterexample
            && !matches!(ending, Ending::Converged(_))
        {
            caveats.push(Caveat::Unsettled { input: session.spell(word), oracle: *positive });
        }
        if random::accepts_noise(&atlas, &self.tester.letters, &mut self.tester.rng) {
            caveats.push(Caveat::AcceptsNearlyEverything);
        }
        Outcome { grammar: grammar.trimmed().without_needless_end_marker(), ending, caveats }
    }

    fn has_outgrown_its_task(&self) -> bool {
        self.effort != Effort::Thorough && self.driver.learner.size() > SMALL
    }

    fn passes(&mut self, allowance: u64) -> Result<Ending, Error> {
        let mut patience = None;
        let mut idle_passes = 0;
        loop {
            // Random tests cost anew on each pass, so they wait until all else is quiet. Passes
            // that ask nothing are counted, since the budget would never end them.
            let before = self.driver.session.meter().steps();
            let is_unsettled = self.pass(&PASS, allowance)?;
            if self.has_outgrown_its_task() {
                return Ok(Ending::GaveUp);
            }
            idle_passes =
                if self.driver.session.meter().steps() == before { idle_passes + 1 } else { 0 };
            if is_unsettled && idle_passes < FINAL_PASSES {
                continue;
            }
            let spent = self.driver.session.meter().steps();
            if spent > *patience.get_or_insert(spent + PATIENCE.max(spent / 2)) {
                self.tidy(allowance)?;
                return Ok(Ending::GaveUp);
            }
            if self.pass(&RANDOM, allowance)? {
                self.tester.grow_wary();
                continue;
            }
            if self.effort == Effort::Token
                || self.measure()? == Some(1.0)
                || !self.step(Test(Probe::Replay))?
            {
                return Ok(Ending::Converged(Verdict::NoCounterexampleFound));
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
    fn measure(&mut self) -> Result<Option<f64>, Error> {
        let atlas = Atlas::new(&self.driver.learner.simple_grammar());
        let rewriting = self.driver.session.rewriting.take();
        let precision = random::precision(&atlas, &mut self.tester.rng, self.driver.session);
        self.driver.session.rewriting = rewriting;
        precision
    }

    /// Whether any step changed the hypothesis or was cut short.
    fn pass(&mut self, steps: &[Step], allowance: u64) -> Result<bool, Error> {
        let is_thorough = steps != TIDYING;
        let mut is_unsettled = self.repair(is_thorough)?;
        for &step in steps {
            if self.within(allowance, |run| run.step(step))? != Some(false) {
                is_unsettled = true;
                if is_thorough && (self.drop_wild_letter() || self.has_outgrown_its_task()) {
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
        let size = self.driver.learner.size();
        let seeded_size = *self.seeded_size.get_or_insert(size);
        if size < EXPLOSION.0.max(EXPLOSION.1 * seeded_size) || self.left_out.len() >= MOST_LEFT_OUT
        {
            return false;
        }
        let seen: RangeSet = self.tester.seeds.iter().flatten().copied().collect();
        let is_wild =
            |letter: Terminal| !seen.contains(letter) && !letters::is_alphanumeric(letter);
        let suspects =
            self.driver.learner.reliance().into_iter().filter(|&(letter, _)| is_wild(letter));
        let blame = |letter| {
            if Category::of(letter) == Category::Punctuation { BLAME_FOR_SIGNS } else { BLAME }
        };
        let culprit = suspects
            .filter(|&(letter, count)| 100 * count >= blame(letter) * size)
            .max_by_key(|&(_, count)| count);
        let Some((letter, _)) = culprit else { return false };

        let dropped = RangeSet::single(letter);
        self.left_out = self.left_out.union(&dropped);
        self.driver.session.alphabet =
            self.driver.session.alphabet.as_ref().map(|all| all.difference(&dropped));
        self.driver.learner =
            PracticalLearner::new(self.driver.learner.simple_grammar().terminals().clone());
        self.checkpoints = Checkpoints::new();
        true
    }

    /// Gets the seeds right, and if thorough the hypothesis's shortest words, and keeps the result.
    fn repair(&mut self, is_thorough: bool) -> Result<bool, Error> {
        let mut changed = false;
        self.driver.learner.close(self.driver.session)?;
        while self.step(Test(Probe::Seeds))? | (is_thorough && self.step(Test(Probe::Rules))?) {
            changed = true;
        }
        self.checkpoints.keep(self.checkpoint());
        Ok(changed)
    }

    /// Whether the step changed the hypothesis.
    fn step(&mut self, step: Step) -> Result<bool, Error> {
        let before = self.driver.learner.simple_grammar();
        match step {
            Widen => self.driver.learner.widen(&self.alphabet, self.driver.session)?,
            Explore => self.driver.learner.explore(&self.alphabet, self.driver.session)?,
            Test(probe) => drop(self.driver.exhaust(&mut self.tester.probing(probe))?),
        }
        let after = self.driver.learner.simple_grammar();
        let is_same = before.nonterminals().len() == after.nonterminals().len()
            && before.nonterminals().all(|n| before.rules_of(n) == after.rules_of(n));
        Ok(!is_same)
    }
}
