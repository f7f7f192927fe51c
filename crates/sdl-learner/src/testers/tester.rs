//! Equivalence testing from the seeds and the oracle alone.

use cfg_core::{SimpleGrammar, Terminal};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::atlas::Atlas;
use super::excuses::Excuses;
use super::plan::Plan;
use super::probe::Probe;
use super::pump::{self, Cycle, Finding, FiniteLimit};
use super::{analogy, cover, random, reduce};
use crate::{Counterexample, Equivalence, Error, Hypothesis, Session, Verdict, Word};

/// The most tests in one plan. Pairs of rules grow with the square of a large hypothesis.
const MOST_TESTS: usize = 20_000;

/// How many wrongly accepted words are replayed while some may be excused.
const REPLAYED_REJECTIONS: usize = 32;

/// How many blind samples there are at first, and at most.
const BLIND_SAMPLES: (usize, usize) = (60, 2000);

/// A teacher that knows only some words of the language, and tests the rest with the oracle.
///
/// It never answers [`Verdict::Equivalent`]. A hypothesis that is not a simple grammar is only
/// held against the seeds and the answers so far.
pub struct SeedTester {
    pub(crate) seeds: Vec<Word>,
    /// The letters that are tried in place of others.
    pub(crate) letters: Vec<Terminal>,
    pub(crate) excuses: Excuses,
    pub(crate) rng: ChaCha8Rng,
    /// How many samples are asked whatever they cover.
    blind_samples: usize,
    pumped: FxHashMap<Word, Cycle>,
}

impl SeedTester {
    /// A tester over the letters of `seeds`, whose random choices follow from `random_seed`.
    pub fn new(mut seeds: Vec<Word>, random_seed: u64) -> Self {
        seeds.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        seeds.dedup();
        let letters =
            seeds.iter().flatten().copied().collect::<cfg_core::RangeSet>().iter().collect();
        let rng = ChaCha8Rng::seed_from_u64(random_seed);
        Self {
            seeds,
            letters,
            excuses: Excuses::default(),
            rng,
            blind_samples: BLIND_SAMPLES.0,
            pumped: FxHashMap::default(),
        }
    }

    /// The bounds on repetition and nesting that the last hypothesis was seen to lack.
    pub fn limits(&self) -> &[FiniteLimit] {
        &self.excuses.limits
    }

    /// Samples more from now on, since chance has found what the systematic probes missed.
    pub(crate) fn grow_wary(&mut self) {
        self.blind_samples = BLIND_SAMPLES.1.min(6 * self.blind_samples);
    }

    pub(crate) fn plan(
        &mut self,
        probe: Probe,
        hypothesis: &dyn Hypothesis,
        session: &Session,
    ) -> Plan {
        let mut plan = Plan::default();
        match probe {
            Probe::Seeds => self.seeds.iter().for_each(|seed| plan.hope(seed.clone())),
            Probe::Replay => {
                let wrong = session.answers().filter(|&(word, answer)| {
                    hypothesis.accepts(word) != answer && session.known(word) == Some(answer)
                });
                let mut wrong: Vec<(&[Terminal], bool)> = wrong.collect();
                wrong.sort_by_key(|(word, _)| word.len());
                // Looking for an excuse leaves more such rejections behind, so it would never end.
                let mut rejections =
                    if self.excuses.exist() { 0..REPLAYED_REJECTIONS } else { 0..usize::MAX };
                wrong.retain(|&(_, answer)| answer || rejections.next().is_some());
                wrong.into_iter().for_each(|(word, _)| plan.check(word.to_vec()));
            }
            _ => {
                if let Some(grammar) = hypothesis.simple() {
                    self.plan_on(probe, &grammar, session, &mut plan);
                    plan.thin(MOST_TESTS);
                }
            }
        }
        plan
    }

    fn plan_on(
        &mut self,
        probe: Probe,
        grammar: &SimpleGrammar,
        session: &Session,
        plan: &mut Plan,
    ) {
        let atlas = Atlas::new(grammar);
        let random_tests = (3 * atlas.points.len()).clamp(300, 1500);
        match probe {
            Probe::Seeds | Probe::Replay => {}
            Probe::Rules => cover::rules(&atlas, plan),
            Probe::Swaps => analogy::swaps(&atlas, plan),
            Probe::Echoes => analogy::echoes(&atlas, &self.seeds, plan),
            Probe::Sequels => analogy::sequels(&atlas, plan),
            Probe::Neighbours => cover::neighbours(&atlas, plan),
            Probe::Classes => {
                cover::classes(&atlas, plan);
                cover::spellings(&atlas, plan);
            }
            Probe::Keywords => analogy::keywords(&atlas, &self.seeds, plan),
            Probe::Edits => {
                cover::edits(&atlas, &self.letters, plan);
                cover::digits(&atlas, &self.seeds, plan);
                analogy::codes(&atlas, plan);
                analogy::lists(&atlas, plan);
                analogy::grafts(&atlas, &self.seeds, plan);
            }
            Probe::Samples => random::samples(
                &atlas,
                (random_tests, self.blind_samples),
                &mut self.rng,
                session,
                plan,
            ),
            Probe::Mutants => {
                random::mutants(&atlas, &self.seeds, random_tests, &mut self.rng, session, plan)
            }
            Probe::Pumps => {
                self.excuses.limits.clear();
                self.pumped.clear();
                for cycle in pump::cycles(&atlas) {
                    let word = cycle.word(pump::REPEATS);
                    plan.doubt(word.clone());
                    self.pumped.entry(word).or_insert(cycle);
                }
            }
        }
    }

    /// The next counterexample of `plan` that is worth learning from, made short.
    pub(crate) fn search(
        &mut self,
        plan: &mut Plan,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Option<Counterexample>, Error> {
        while let Some(Counterexample { word, positive }) = plan.search(hypothesis, session)? {
            let Some(short) = self.shorten(&word, positive, hypothesis, session)? else { continue };
            if hypothesis.accepts(&short) != positive {
                if positive && short != word {
                    // A long word can hold many things that the hypothesis lacks.
                    plan.retry(word);
                }
                return Ok(Some(Counterexample { word: short, positive }));
            }
        }
        Ok(None)
    }

    /// `None` if the word is rejected for a reason that the grammar is not meant to know.
    fn shorten(
        &mut self,
        word: &[Terminal],
        positive: bool,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Option<Word>, Error> {
        let mut word = word.to_vec();
        let cycle = self.pumped.remove(&word);
        if word.len() <= reduce::SHORT && (positive || !self.excuses.exist()) {
            return Ok(Some(word));
        }
        let Some(atlas) = hypothesis.simple().as_ref().map(Atlas::new) else {
            return Ok(Some(word));
        };
        if positive {
            return reduce::positive(&atlas, &word, session).map(Some);
        }
        if let Some(cycle) = cycle {
            match cycle.bisect(session)? {
                Finding::Counterexample(short) => word = short,
                Finding::Limit(limit) => {
                    if !self.excuses.has_repeated_name(
                        &atlas,
                        &cycle.word(limit.most + 1),
                        session,
                    )? {
                        self.excuses.note(limit);
                    }
                    return Ok(None);
                }
            }
        }
        if self.excuses.has_repeated_name(&atlas, &word, session)? {
            return Ok(None);
        }
        word = reduce::delete_loops(&atlas, word, false, session)?;
        Ok((!self.excuses.cover(&atlas, &word, session)?).then_some(word))
    }
}

/// One probe as an equivalence oracle. Each query goes on where the last one stopped.
pub(crate) struct Probing<'t> {
    tester: &'t mut SeedTester,
    probe: Probe,
    plan: Option<Plan>,
}

impl SeedTester {
    pub(crate) fn probing(&mut self, probe: Probe) -> Probing<'_> {
        Probing { tester: self, probe, plan: None }
    }
}

impl Equivalence for Probing<'_> {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let plan =
            self.plan.get_or_insert_with(|| self.tester.plan(self.probe, hypothesis, session));
        let found = self.tester.search(plan, hypothesis, session)?;
        Ok(found.map_or(Verdict::NoCounterexampleFound, Verdict::Counterexample))
    }

    fn phase(&self) -> &'static str {
        self.probe.phase()
    }
}

impl Equivalence for SeedTester {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        for probe in Probe::ALL {
            let mut plan = self.plan(probe, hypothesis, session);
            if let Some(counterexample) = self.search(&mut plan, hypothesis, session)? {
                return Ok(Verdict::Counterexample(counterexample));
            }
        }
        Ok(Verdict::NoCounterexampleFound)
    }
}
