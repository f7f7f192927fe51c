//! The one loop between a learner and an equivalence oracle.
//!
//! This is the protocol of the minimally adequate teacher (Angluin, "Learning regular sets from
//! queries and counterexamples", 1987). The loop lives outside both sides, as in LearnLib, so that
//! any learner meets any teacher or tester.

use crate::error::Error;
use crate::protocol::{Equivalence, Learner};
use crate::session::{Budgeted, Session};
use crate::trace::Event;
use crate::verdict::{Counterexample, Verdict};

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
            return Err(Error::NotACounterexample { word: self.session.text(word), positive });
        }
        let member = self.session.confirm(word)?;
        if member != positive {
            return Err(Error::Contradiction { word: self.session.text(word), member });
        }
        self.session.statistics.positive_counterexamples += u64::from(positive);
        self.session.statistics.negative_counterexamples += u64::from(!positive);
        Ok(())
    }
}

impl<'s, L> Budgeted<'s> for Driver<'_, 's, L> {
    fn session(&mut self) -> &mut Session<'s> {
        self.session
    }
}
