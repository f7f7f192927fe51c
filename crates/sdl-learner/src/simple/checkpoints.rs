//! The hypotheses to choose from if a run is stopped in the middle of a repair.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::testers::Automaton;
use crate::word::Word;

/// How many of the latest checkpoints are kept. Choosing one parses every answer with each.
const CHECKPOINTS: usize = 12;

/// The latest hypotheses that were in good order, for a run that is stopped between them.
#[derive(Default)]
pub(super) struct Checkpoints(VecDeque<Arc<Automaton>>);

impl Checkpoints {
    pub(super) fn keep(&mut self, hypothesis: Arc<Automaton>) {
        if self.0.len() == CHECKPOINTS {
            self.0.pop_front();
        }
        self.0.push_back(hypothesis);
    }

    pub(super) fn latest(&self) -> Option<&Arc<Automaton>> {
        self.0.back()
    }

    /// The one that accepts the most seeds, then agrees with the most answers, then is latest.
    pub(super) fn best(
        self,
        latest: Arc<Automaton>,
        seeds: &[Word],
        session: &Session,
    ) -> Arc<Automaton> {
        let score = |hypothesis: &Automaton| {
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
