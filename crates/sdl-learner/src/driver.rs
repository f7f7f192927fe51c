//! The one loop between a learner and an equivalence oracle, with shares of the budget and
//! checkpoints.
//!
//! This is Angluin's protocol of the minimally adequate teacher (1987). The loop lives outside
//! both sides, as in LearnLib, so that any learner meets any teacher or tester.

use std::collections::VecDeque;

use cfg_core::run::Interrupt;

use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis, Learner};
use crate::session::Session;
use crate::trace::Event;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

/// How many of the latest checkpoints are kept. Choosing one parses every answer with each.
const CHECKPOINTS: usize = 12;

/// Feeds a learner the counterexamples of one equivalence oracle after another.
pub(crate) struct Driver<'r, 's, L> {
    pub(crate) learner: L,
    pub(crate) session: &'r mut Session<'s>,
    /// The last one that the learner was given.
    pub(crate) last_counterexample: Option<Counterexample>,
}

impl<'r, 's, L: Learner> Driver<'r, 's, L> {
    pub(crate) fn new(learner: L, session: &'r mut Session<'s>) -> Self {
        Self { learner, session, last_counterexample: None }
    }

    /// Makes one equivalence query. A counterexample is checked, counted, traced and learned from.
    pub(crate) fn round(&mut self, teacher: &mut dyn Equivalence) -> Result<Verdict, Error> {
        self.session.announce(teacher.phase(), self.learner.hypothesis().size());
        let verdict = teacher.check(self.learner.hypothesis(), self.session)?;
        if let Verdict::Counterexample(counterexample) = &verdict {
            self.record(&verdict);
            self.verify(counterexample)?;
            self.last_counterexample = Some(counterexample.clone());
            self.learner.refine(counterexample, self.session)?;
        }
        Ok(verdict)
    }

    /// Makes rounds until `teacher` has no counterexample, and says whether it had any.
    pub(crate) fn exhaust(&mut self, teacher: &mut dyn Equivalence) -> Result<bool, Error> {
        let mut was_refuted = false;
        while let Verdict::Counterexample(_) = self.round(teacher)? {
            was_refuted = true;
        }
        Ok(was_refuted)
    }

    /// Counts and traces the answer to an equivalence query.
    pub(crate) fn record(&mut self, verdict: &Verdict) {
        self.session.statistics.rounds += 1;
        let round = self.session.statistics.rounds;
        self.session.emit(|| Event::Equivalence { round, verdict: verdict.clone() });
    }

    fn verify(&mut self, counterexample: &Counterexample) -> Result<(), Error> {
        let &Counterexample { ref word, positive } = counterexample;
        if self.learner.hypothesis().accepts(word) == positive {
            return Err(Error::NotACounterexample { word: self.session.spell(word), positive });
        }
        let member = self.session.confirm(word)?;
        if member != positive {
            return Err(Error::Contradiction { word: self.session.spell(word), member });
        }
        self.session.statistics.positive_counterexamples += u64::from(positive);
        self.session.statistics.negative_counterexamples += u64::from(!positive);
        Ok(())
    }
}

/// Whatever holds a session, and so can give some work a share of the budget.
pub(crate) trait Budgeted<'s>: Sized {
    fn session(&mut self) -> &mut Session<'s>;

    /// How many more queries the work at hand may make.
    fn queries_left(&mut self) -> u64 {
        let session = self.session();
        let most = session.meter().limits().steps.unwrap_or(u64::MAX).min(session.ceiling);
        most.saturating_sub(session.meter().steps())
    }

    /// Does `work` with at most `queries` more queries. It is `None` if they ran out; the end of
    /// an enclosing share, or of the run, stays an error.
    fn within<T>(
        &mut self,
        queries: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let is_tighter = queries < self.queries_left();
        let session = self.session();
        let outer = session.ceiling;
        session.ceiling = outer.min(session.meter().steps().saturating_add(queries));
        let result = work(self);
        self.session().ceiling = outer;
        match result {
            Err(Error::Interrupted(Interrupt::Steps(_))) if is_tighter => Ok(None),
            result => result.map(Some),
        }
    }
}

impl<'s> Budgeted<'s> for Session<'s> {
    fn session(&mut self) -> &mut Self {
        self
    }
}

impl<'s, L> Budgeted<'s> for Driver<'_, 's, L> {
    fn session(&mut self) -> &mut Session<'s> {
        self.session
    }
}

/// The latest hypotheses that were in good order, for a run that is stopped between them.
pub(crate) struct Checkpoints<H>(VecDeque<H>);

impl<H: Hypothesis> Checkpoints<H> {
    pub(crate) fn new() -> Self {
        Self(VecDeque::new())
    }

    pub(crate) fn keep(&mut self, hypothesis: H) {
        if self.0.len() == CHECKPOINTS {
            self.0.pop_front();
        }
        self.0.push_back(hypothesis);
    }

    pub(crate) fn latest(&self) -> Option<&H> {
        self.0.back()
    }

    /// The one that accepts the most seeds, then agrees with the most answers, then is latest.
    pub(crate) fn best(self, latest: H, seeds: &[Word], session: &Session) -> H {
        let score = |hypothesis: &H| {
            let agreed =
                session.answers().filter(|&(word, answer)| hypothesis.accepts(word) == answer);
            (seeds.iter().filter(|seed| hypothesis.accepts(seed)).count(), agreed.count())
        };
        let to_beat = score(&latest);
        let earlier = self.0.into_iter().map(|hypothesis| (score(&hypothesis), hypothesis));
        let best = earlier.filter(|(score, _)| *score > to_beat).max_by_key(|(score, _)| *score);
        best.map_or(latest, |(_, hypothesis)| hypothesis)
    }
}
