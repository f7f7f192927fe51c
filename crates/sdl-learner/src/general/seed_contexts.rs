//! Contexts taken from the seeds, which tell how a word behaves before any rule says so.
//!
//! The hypothesis is a poor judge while it is small: every keyword looks like every other, and any
//! span looks like a phrase. The seeds show the whole language from the start.

use cfg_core::Terminal;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::vocabulary::Vocabulary;
use crate::context::Context;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// How many unlike contexts are kept for an atom, for any other terminal, and for brackets.
const ATOM_CONTEXTS: usize = 24;
const TOKEN_CONTEXTS: usize = 6;
const FRAMES: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct SeedContexts {
    /// For each terminal, where the seeds have it.
    of_terminal: Vec<Vec<Context>>,
    /// The whole input, and the insides of brackets.
    frames: Vec<Context>,
    atom: Option<Terminal>,
}

impl SeedContexts {
    pub(super) fn new(vocabulary: &Vocabulary, seeds: &[Word]) -> Self {
        let atom = vocabulary.atoms.first().copied();
        let mut of_terminal = vec![Vec::new(); vocabulary.entries.len()];
        let mut frames = vec![Context::default()];
        let (mut trigrams, mut openings) = (FxHashSet::default(), FxHashSet::default());
        for seed in seeds {
            let around =
                |start: usize, end: usize| Context::default().narrow(&seed[..start], &seed[end..]);
            for (at, end) in vocabulary.units(seed).into_iter().enumerate() {
                let contexts = &mut of_terminal[seed[at] as usize];
                let most = if atom == Some(seed[at]) { ATOM_CONTEXTS } else { TOKEN_CONTEXTS };
                if contexts.len() < most
                    && trigrams.insert((seed[..at].last(), seed[at], seed.get(at + 1)))
                {
                    contexts.push(around(at, at + 1));
                }
                if let Some(end) = end.filter(|&end| end > at + 1 && frames.len() < FRAMES)
                    && openings.insert(&seed[at.saturating_sub(2)..=at])
                {
                    frames.push(around(at + 1, end - 1));
                }
            }
        }
        Self { of_terminal, frames, atom }
    }

    /// Whether each of two terminals passes wherever the seeds have the other.
    pub(super) fn are_congruent(
        &self,
        a: Terminal,
        b: Terminal,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let swapped = |old: Terminal, new: Terminal| {
            self.of_terminal[old as usize].iter().map(move |c| c.around(&[new]))
        };
        Ok(!session.ask_all(&Vec::from_iter(swapped(a, b).chain(swapped(b, a))))?.contains(&false))
    }

    /// Those of an atom's contexts in which `word` passes.
    pub(super) fn profile(
        &self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<FixedBitSet, Error> {
        let contexts = self.atom.iter().flat_map(|&atom| &self.of_terminal[atom as usize]);
        let answers =
            session.ask_all(&Vec::from_iter(contexts.map(|context| context.around(word))))?;
        let mut profile = FixedBitSet::with_capacity(answers.len());
        profile.extend((0..answers.len()).filter(|&index| answers[index]));
        Ok(profile)
    }

    /// Whether `word` can replace `model` as all that stands between brackets, or in one of the
    /// `enclosed` contexts. That shows it to be a phrase, and not the end of one with more after
    /// it.
    pub(super) fn stands_alone<'c>(
        &'c self,
        word: &[Terminal],
        model: &[Terminal],
        enclosed: impl Iterator<Item = &'c Context>,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let frames = Vec::from_iter(self.frames.iter().chain(enclosed));
        let fits =
            session.ask_all(&Vec::from_iter(frames.iter().map(|frame| frame.around(model))))?;
        let fitting = frames.iter().zip(fits).filter(|&(_, fits)| fits);
        Ok(session
            .ask_all(&Vec::from_iter(fitting.map(|(frame, _)| frame.around(word))))?
            .contains(&true))
    }
}
