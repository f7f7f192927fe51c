//! The practical learner, whose every hypothesis is a simple deterministic grammar.

mod diagnose;
mod explore;
mod rules;
mod sift;
mod state;
mod tree;
mod widen;
mod witness;

use cfg_core::SimpleGrammar;

pub use state::PracticalLearner;

use crate::context::END;
use crate::{Counterexample, Error, Hypothesis, Learner, Session};

impl PracticalLearner {
    /// The hypothesis, as the simple grammar that it is.
    pub fn simple_grammar(&self) -> SimpleGrammar {
        self.rules.to_simple()
    }

    /// How many nonterminals the hypothesis has.
    pub fn size(&self) -> usize {
        self.size
    }
}

impl Learner for PracticalLearner {
    fn hypothesis(&self) -> &dyn Hypothesis {
        &self.rules
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        let word = &counterexample.word;
        // Diagnosis rests on the oracle's answer, whatever the teacher said.
        let is_member = session.ask(word)?;
        let marked = [word, &[END][..]].concat();
        self.close(session)?;
        while self.rules.accepts(word) != is_member {
            self.diagnose_word(&marked, session)?;
            self.close(session)?;
        }
        Ok(())
    }
}
