//! A short cut for learners that strike out one rule in each of very many rounds.
//!
//! Comparing grammars costs time for every rule, in every round. But while a hypothesis only
//! loses words, what it has rightly rejected stays so: a search through a list of the short words
//! can go on where it stopped, and usually stops again at once.

use cfg_core::run::{Interrupt, LimitExceeded, Meter};
use cfg_core::{Parser, RangeSet};
use rand::seq::SliceRandom;

use super::choice::{Choice, Chooser};
use crate::protocol::Hypothesis;
use crate::verdict::Counterexample;
use crate::word::Word;

/// The longest list that is kept. A hypothesis that is right on all of it is parsed this often.
const MOST_WORDS: u64 = 10_000;

/// The short words with the target's answers, and how far a hypothesis is known to agree with them.
#[derive(Clone, Debug)]
pub(super) struct ShortWords {
    /// Every word over the target's terminals up to some length, in order of preference.
    words: Vec<Counterexample>,
    /// The places of the target's members.
    members: Vec<usize>,
    /// Whether the order must be kept even among members that have passed before.
    is_strict: bool,
    epoch: Option<u64>,
    /// In this epoch, the hypothesis has been right about every word before this place.
    cursor: usize,
}

impl ShortWords {
    pub(super) fn new(target: &Parser, chooser: &mut Chooser) -> Result<Self, LimitExceeded> {
        let letters = RangeSet::from_ranges(target.grammar().classes().flat_map(RangeSet::ranges));
        let (mut words, mut longest) = (vec![Word::new()], 0..1);
        let mut length = 0;
        while length < chooser.max_length
            && words.len() as u64 + longest.len() as u64 * letters.len() <= MOST_WORDS
        {
            for stem in longest.clone() {
                let stem = words[stem].clone();
                words.extend(letters.iter().map(|letter| [&stem[..], &[letter]].concat()));
            }
            (longest, length) = (longest.end..words.len(), length + 1);
        }
        match chooser.choice {
            Choice::Shortest => {}
            // A part of the words would favour the short ones.
            _ if length < chooser.max_length => words.clear(),
            Choice::Random { .. } => words.shuffle(&mut chooser.rng),
            Choice::Long { .. } => {
                words.shuffle(&mut chooser.rng);
                words.sort_by_key(|word| std::cmp::Reverse(word.len()));
            }
        }
        let label = |word: Word| Ok(Counterexample { positive: target.accepts(&word)?, word });
        let words = words.into_iter().map(label).collect::<Result<Vec<_>, LimitExceeded>>()?;
        let members = (0..words.len()).filter(|&place| words[place].positive).collect();
        let is_strict = chooser.choice == Choice::Shortest;
        Ok(Self { words, members, is_strict, epoch: None, cursor: 0 })
    }

    /// A word that `hypothesis` gets wrong. `None` proves nothing.
    pub(super) fn search(
        &mut self,
        hypothesis: &dyn Hypothesis,
        meter: &Meter,
    ) -> Result<Option<Counterexample>, Interrupt> {
        let Some(epoch) = hypothesis.epoch() else { return Ok(None) };
        if self.epoch.replace(epoch) != Some(epoch) {
            self.cursor = 0;
        }
        let passed = &self.members[..self.members.partition_point(|&place| place < self.cursor)];
        let (early, late) = passed.split_at(if self.is_strict { passed.len() } else { 0 });
        let ahead = self.cursor..self.words.len();
        for place in early.iter().copied().chain(ahead).chain(late.iter().copied()) {
            meter.check()?;
            self.cursor = self.cursor.max(place);
            let entry = &self.words[place];
            if hypothesis.accepts(&entry.word) != entry.positive {
                return Ok(Some(entry.clone()));
            }
        }
        Ok(None)
    }
}
