//! Rejections that are none of the grammar's business: a name is repeated, or a limit is passed.

use cfg_core::Terminal;

use super::atlas::Atlas;
use super::pump::FiniteLimit;
use crate::{Error, Session, Word, letters};

/// The most limits that are reported. One on the input's length shows in every loop.
const MOST_LIMITS: usize = 4;

/// One limit shows in many forms, as when an object counts as two levels. So once there is one, a
/// shortened word that is still this long or this deep is put down to it.
const SUSPECT_LENGTH: usize = 64;
const SUSPECT_DEPTH: usize = 16;

/// The longest word whose names are lengthened one at a time.
const LONGEST_CURED: usize = 96;

#[derive(Default)]
pub(crate) struct Excuses {
    /// A letter that makes the name it is put in unique, if names must be.
    pub(crate) wildcard: Option<Terminal>,
    pub(crate) limits: Vec<FiniteLimit>,
}

impl Excuses {
    /// Whether the rejection of `word`, which has been made short, is excused.
    pub(crate) fn cover(
        &self,
        atlas: &Atlas,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        Ok(self.may_exceed(atlas, word) || self.has_two_cures(atlas, word, session)?)
    }

    /// Whether any rejection could be excused.
    pub(crate) fn exist(&self) -> bool {
        self.wildcard.is_some() || !self.limits.is_empty()
    }

    /// Keeps `limit`, unless it is a known one in another form.
    pub(crate) fn note(&mut self, limit: FiniteLimit) {
        let is_same =
            |known: &FiniteLimit| match (known.closing.is_empty(), limit.closing.is_empty()) {
                (true, true) => known.most.abs_diff(limit.most) <= 2,
                (a, b) => a == b,
            };
        if self.limits.len() < MOST_LIMITS && !self.limits.iter().any(is_same) {
            self.limits.push(limit);
        }
    }

    /// Whether the oracle accepts `word` once every name in it is made unique.
    pub(crate) fn has_repeated_name(
        &self,
        atlas: &Atlas,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let Some(wildcard) = self.wildcard else { return Ok(false) };
        let (mut stack, mut renamed) = (Atlas::start().stack, Word::new());
        for &letter in word {
            let before = stack.clone();
            atlas.read(&mut stack, &[letter]);
            let is_name_end = stack != before
                && atlas.after(&before, &[wildcard]).is_some_and(|after| after == before);
            renamed.extend(is_name_end.then_some(wildcard));
            renamed.push(letter);
        }
        session.ask(&renamed)
    }

    /// Whether either of two names can be lengthened to make the oracle accept `word`. Then they
    /// clash, even if they hold no letter or digit.
    fn has_two_cures(
        &self,
        atlas: &Atlas,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let Some(wildcard) = self.wildcard.filter(|_| word.len() <= LONGEST_CURED) else {
            return Ok(false);
        };
        let lengthened =
            (0..=word.len()).map(|at| (at, letters::replace(word, at..at, &[wildcard])));
        let (places, words): (Vec<usize>, Vec<Word>) =
            lengthened.filter(|(_, word)| atlas.accepts(word)).unzip();
        let cures =
            places.into_iter().zip(session.ask_all(&words)?).filter(|&(_, accepted)| accepted);
        Ok(cures.map(|(at, _)| at).collect::<Vec<_>>().windows(2).any(|pair| pair[1] > pair[0] + 1))
    }

    /// Whether `word` is long or deep enough for one of the limits to be why it is rejected.
    fn may_exceed(&self, atlas: &Atlas, word: &[Terminal]) -> bool {
        let mut stack = Atlas::start().stack;
        let depths = word.iter().map(|&letter| {
            atlas.read(&mut stack, &[letter]);
            stack.len()
        });
        let depth = depths.max().unwrap_or(0);
        self.limits.iter().any(|limit| {
            if limit.closing.is_empty() {
                word.len() > limit.most.min(SUSPECT_LENGTH)
            } else {
                depth >= limit.most.min(SUSPECT_DEPTH)
            }
        })
    }
}
