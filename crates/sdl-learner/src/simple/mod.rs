//! The learner of simple deterministic grammars, and its run from seeds.
//!
//! As in Ishizaka's algorithm (1989), a nonterminal stands for the model of a context, which
//! membership queries can test. Where he adds every possible rule, this learner takes one shortest
//! word for each nonterminal and letter, cuts it at every position, and sifts the pieces through a
//! discrimination tree (Kearns and Vazirani, 1994). A counterexample then adds a rule, deletes a
//! cut, splits a class or splits a nonterminal. The models of true cuts are exact (his Lemma 7), so
//! a true cut is never deleted.

mod checkpoints;
mod concessions;
mod diagnose;
mod naming;
mod rules;
mod run;
mod sift;
mod state;
mod task;
mod tree;
mod unicode;
mod widen;
mod witness;

use std::collections::BTreeMap;

use cfg_core::{RangeSet, SimpleGrammar, Terminal};

pub(crate) use run::learn;
pub use state::PracticalLearner;
pub(crate) use task::{Effort, Outcome, Task};

use crate::error::Error;
use crate::protocol::{Hypothesis, Learner};
use crate::session::Session;
use crate::trace::Event;
use crate::verdict::Counterexample;
use crate::word::END;

impl PracticalLearner {
    /// The hypothesis, as the simple grammar that it is.
    pub fn simple_grammar(&self) -> SimpleGrammar {
        self.rules.to_simple()
    }

    /// For each letter, how many nonterminals of the hypothesis have it in a context or witness.
    pub(crate) fn reliance(&self) -> BTreeMap<Terminal, usize> {
        let mut counts = BTreeMap::new();
        for owner in self.rules.live().into_iter().map(|head| &self.rules[head]) {
            let words = owner
                .rules
                .iter()
                .map(|rule| &rule.witness)
                .chain([&owner.context.left, &owner.context.right]);
            for letter in words
                .flatten()
                .copied()
                .filter(|&letter| letter != END)
                .collect::<RangeSet>()
                .iter()
            {
                *counts.entry(letter).or_default() += 1;
            }
        }
        counts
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
            session.diagnosing(|session| self.diagnose_word(&marked, session))?;
            self.close(session)?;
        }
        let productions =
            || self.rules.live().iter().map(|&head| self.rules[head].rules.len() as u64).sum();
        session.emit(|| Event::Growth { nonterminals: self.size, productions: productions() });
        Ok(())
    }
}
