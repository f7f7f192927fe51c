//! The learner of simple deterministic grammars, and its run from seeds.
//!
//! As in Ishizaka's algorithm (1989), a nonterminal stands for the *model* of a
//! [context](crate::context::Context), which membership queries can test. Where he adds every
//! possible rule, this learner guesses one for each nonterminal and letter, and corrects it on
//! evidence:
//!
//! - A *witness* is what follows the rule's letter in one shortest word of the model.
//! - A *cut* is a position in the witness at which one nonterminal of the rule is taken to end and
//!   the next to begin. A new rule is [cut at every position](witness).
//! - A *factor* is the part between two cuts. It is [sifted](sift) through a discrimination tree
//!   (Kearns and Vazirani, 1994) to find its nonterminal.
//! - A rule's *class* holds the letters that behave as its own does, which [`widen`] finds. A
//!   *discriminator* is a suffix that told another letter from it.
//!
//! A counterexample is [diagnosed](diagnose), and then adds a rule, deletes a cut, splits a class
//! or splits a nonterminal. The models of true cuts are exact (his Lemma 7), so a true cut is never
//! deleted. Each change adds a rule for a letter without one, or refines a partition, so
//! counterexamples of bounded length allow only finitely many.

mod checkpoints;
mod diagnose;
mod renaming;
mod restrictions;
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
pub(crate) use task::{Effort, SimpleResult, Task};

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
    pub(crate) fn letter_usage(&self) -> BTreeMap<Terminal, usize> {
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
