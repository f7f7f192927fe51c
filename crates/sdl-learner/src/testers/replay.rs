//! Replay: the seeds, and every answer that the oracle has given. It works on any hypothesis.
//!
//! **Guarantee.** The hypothesis agrees with all that is known. This is LearnLib's test of
//! consistency with the cache, and asks nothing new.

use cfg_core::Terminal;

use super::run::Depth;
use super::shrink::LONGEST;
use super::suite::TestSuite;
use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::word::Word;

/// How many wrongly accepted words are replayed while known constraints may explain them. Looking
/// into one asks about more such words, so replaying them all would never end.
const EXPLICABLE_REJECTIONS: usize = 32;

/// What one hypothesis is known to get wrong.
#[derive(Default)]
pub(super) struct Replay {
    missed_seeds: Option<Vec<Word>>,
    wrong: Vec<(Word, bool)>,
    /// How many of the session's answers have been looked at.
    answers: usize,
}

impl Replay {
    /// The seeds and then the answers that the hypothesis gets wrong, the shortest first.
    pub(super) fn suite(
        &mut self,
        hypothesis: &dyn Hypothesis,
        seeds: &[Word],
        has_constraints: bool,
        depth: Depth,
        session: &Session,
    ) -> TestSuite {
        let missed = || seeds.iter().filter(|seed| !hypothesis.accepts(seed)).cloned().collect();
        let seeds = self.missed_seeds.get_or_insert_with(missed);
        // An answer is out of date if the session now rewrites or refuses its word.
        let is_wrong = |&(word, answer): &(&[Terminal], bool)| {
            hypothesis.accepts(word) != answer && session.known(word) == Some(answer)
        };
        let new = session.answers().skip(self.answers).filter(is_wrong);
        self.wrong.extend(new.map(|(word, answer)| (word.to_vec(), answer)));
        self.answers = session.answers().len();
        self.wrong.sort_by_key(|(word, _)| word.len());

        let mut rejections = 0..if has_constraints { EXPLICABLE_REJECTIONS } else { usize::MAX };
        let wrong = self.wrong.iter().filter(|(_, answer)| *answer || rejections.next().is_some());
        // A pumped word is costly to shrink, and other testers are likely to find the same fault.
        let wrong = wrong.filter(|(word, _)| depth == Depth::Thorough || word.len() <= LONGEST / 2);
        seeds.iter().chain(wrong.map(|(word, _)| word)).cloned().collect()
    }
}
