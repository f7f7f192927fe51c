//! A list of words as an equivalence oracle, for counterexamples of one sign.
//!
//! Unlike a tester's suite, the list is asked to its end, and the caller learns how many words
//! disagreed. Random sentences are asked before they are parsed, since the rules derive them and
//! nearly all pass.

use std::collections::VecDeque;

use crate::error::Error;
use crate::protocol::{Equivalence, Hypothesis};
use crate::session::Session;
use crate::verdict::{Counterexample, Verdict};
use crate::word::Word;

/// The most words that are asked at once. Those after a counterexample may be wasted.
const BATCH: usize = 64;

/// The words that are still to be asked, and those that were asked and may be counterexamples.
pub(super) struct WordList {
    phase: &'static str,
    words: std::vec::IntoIter<Word>,
    is_positive: bool,
    found: VecDeque<Word>,
    pub(super) disagreements: usize,
}

impl WordList {
    pub(super) fn new(phase: &'static str, words: Vec<Word>, is_positive: bool) -> Self {
        Self {
            phase,
            words: words.into_iter(),
            is_positive,
            found: VecDeque::new(),
            disagreements: 0,
        }
    }
}

impl Equivalence for WordList {
    fn check(
        &mut self,
        hypothesis: &dyn Hypothesis,
        session: &mut Session,
    ) -> Result<Verdict, Error> {
        let positive = self.is_positive;
        loop {
            while let Some(word) = self.found.pop_front() {
                if hypothesis.accepts(&word) != positive {
                    self.disagreements += 1;
                    return Ok(Verdict::Counterexample(Counterexample { word, positive }));
                }
            }
            let is_worth_asking = |word: &Word| {
                !positive || (session.known(word) != Some(false) && !hypothesis.accepts(word))
            };
            let batch = Vec::from_iter(self.words.by_ref().filter(is_worth_asking).take(BATCH));
            if batch.is_empty() {
                return Ok(Verdict::NoCounterexampleFound);
            }
            let answers = session.ask_all(&batch)?;
            self.found.extend(
                batch
                    .into_iter()
                    .zip(answers)
                    .filter(|&(_, answer)| answer == positive)
                    .map(|(word, _)| word),
            );
        }
    }

    fn phase(&self) -> &'static str {
        self.phase
    }
}
