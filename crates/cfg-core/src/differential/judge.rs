//! The two sides of a comparison, and what they have answered.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::generate::{SampleError, Sampler};
use crate::grammar::Grammar;
use crate::run::{Interrupt, Meter};

/// One of two grammars or programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The first argument, or the receiver of a method.
    First,
    /// The other one.
    Second,
}

impl Side {
    /// The other side.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

type AskBatch<'j, E> = Box<dyn FnMut(&[&str]) -> Result<Vec<bool>, E> + 'j>;

/// What accepts or rejects texts: a grammar, or a program that may fail with an `E`.
pub struct Judge<'j, E> {
    /// Absent if the guide itself is the judge.
    program: Option<AskBatch<'j, E>>,
    guide: Option<Sampler>,
}

impl<'j, E> Judge<'j, E> {
    /// A grammar. It has no opinion on a text that is past its parser's limits, or that it parses
    /// and a side condition forbids, since conditions are made for sampling and may be too strict.
    ///
    /// # Errors
    /// As for [`Sampler::new`].
    pub fn grammar(grammar: &Grammar) -> Result<Self, SampleError> {
        Ok(Self { program: None, guide: Some(Sampler::new(grammar, 0)?) })
    }

    /// A program, which gives one answer for each text of a batch.
    pub fn program(ask: impl FnMut(&[&str]) -> Result<Vec<bool>, E> + 'j) -> Self {
        Self { program: Some(Box::new(ask)), guide: None }
    }

    /// Takes tests from a grammar of roughly what it accepts, unless that has no sentence.
    #[must_use]
    pub fn guided_by(self, grammar: &Grammar) -> Self {
        Self { guide: Sampler::new(grammar, 0).ok().or(self.guide), ..self }
    }

    pub(super) fn guide(&self) -> Option<&Sampler> {
        self.guide.as_ref()
    }
}

impl<E> fmt::Debug for Judge<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Judge").field("is_program", &self.program.is_some()).finish_non_exhaustive()
    }
}

/// Why a search cannot go on.
pub(super) enum SearchError<E> {
    Interrupted(Interrupt),
    Failed(E),
}

/// Both judges. A program is asked nothing twice, and nothing that the other side has settled.
pub(super) struct Judges<'j, E> {
    sides: [Judge<'j, E>; 2],
    answers: [FxHashMap<String, bool>; 2],
    pub(super) meter: Meter,
}

impl<'j, E> Judges<'j, E> {
    pub(super) fn new(sides: [Judge<'j, E>; 2], meter: Meter) -> Self {
        Self { sides, answers: Default::default(), meter }
    }

    pub(super) fn guide(&self, side: Side) -> Option<&Sampler> {
        self.sides[side as usize].guide()
    }

    /// Asks the programs about a batch, ahead of the questions on each text.
    pub(super) fn prepare(&mut self, texts: &[String]) -> Result<(), SearchError<E>> {
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        [Side::First, Side::Second].into_iter().try_for_each(|side| self.ask(side, &texts))
    }

    pub(super) fn is_program(&self, side: Side) -> bool {
        self.sides[side as usize].program.is_some()
    }

    /// Whether `side` accepts `text`, if it has an opinion.
    pub(super) fn accepts(
        &mut self,
        side: Side,
        text: &str,
    ) -> Result<Option<bool>, SearchError<E>> {
        self.ask(side, &[text])?;
        Ok(match &self.sides[side as usize] {
            Judge { program: None, guide: Some(grammar) } => grammar.verdict(text),
            _ => self.answers[side as usize].get(text).copied(),
        })
    }

    /// Whether `side` accepts `text` and the other rejects it.
    pub(super) fn only(&mut self, side: Side, text: &str) -> Result<bool, SearchError<E>> {
        self.all([(side, true), (side.other(), false)], text)
    }

    /// Whether both accept `text`, of which `side` is the likelier to.
    pub(super) fn both(&mut self, side: Side, text: &str) -> Result<bool, SearchError<E>> {
        self.all([(side.other(), true), (side, true)], text)
    }

    fn all(&mut self, mut claims: [(Side, bool); 2], text: &str) -> Result<bool, SearchError<E>> {
        claims.sort_by_key(|&(side, _)| self.is_program(side));
        for (side, claim) in claims {
            if self.accepts(side, text)? != Some(claim) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn ask(&mut self, side: Side, texts: &[&str]) -> Result<(), SearchError<E>> {
        self.meter.check().map_err(SearchError::Interrupted)?;
        let Some(program) = &mut self.sides[side as usize].program else { return Ok(()) };
        let answers = &mut self.answers[side as usize];
        let new = Vec::from_iter(texts.iter().copied().filter(|&text| !answers.contains_key(text)));
        if !new.is_empty() {
            self.meter.spend(new.len() as u64).map_err(SearchError::Interrupted)?;
            // A program that is cancelled fails, but that is not its fault.
            let classify = |error| {
                self.meter
                    .check()
                    .map_or_else(SearchError::Interrupted, |()| SearchError::Failed(error))
            };
            answers.extend(
                new.iter().map(|&text| text.to_owned()).zip(program(&new).map_err(classify)?),
            );
        }
        Ok(())
    }
}
