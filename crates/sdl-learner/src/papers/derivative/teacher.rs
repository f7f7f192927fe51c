//! Yokomori's queries, each of which is put to the teacher once.

use cfg_core::Terminal;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::protocol::{DerivativeEquivalence, PrefixMembership};
use crate::session::Session;
use crate::trace::Event;
use crate::word::Word;

/// The teacher, with its answers so far.
pub(super) struct CachedTeacher<T> {
    teacher: T,
    completions: FxHashMap<Word, Option<Word>>,
    comparisons: FxHashMap<[Word; 2], bool>,
}

impl<T: PrefixMembership + DerivativeEquivalence> CachedTeacher<T> {
    pub(super) fn new(teacher: T) -> Self {
        Self { teacher, completions: FxHashMap::default(), comparisons: FxHashMap::default() }
    }

    pub(super) fn has_end_marker(&self) -> bool {
        self.teacher.has_end_marker()
    }

    /// The shortest word that follows `prefix` in the language, if any does.
    pub(super) fn completion(
        &mut self,
        prefix: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<&Word>, Error> {
        if !self.completions.contains_key(prefix) {
            session.spend(1)?;
            let completion = self.teacher.completion(prefix)?;
            session.statistics.prefix_queries += 1;
            session.emit(|| Event::PrefixMembership {
                prefix: prefix.into(),
                completion: completion.clone(),
            });
            self.completions.insert(prefix.into(), completion);
        }
        Ok(self.completions[prefix].as_ref())
    }

    /// The length of the shortest completion, if there is one.
    pub(super) fn norm(
        &mut self,
        prefix: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<usize>, Error> {
        Ok(self.completion(prefix, session)?.map(Vec::len))
    }

    /// How many letters of `word`, after `prefix`, first bring the norm down to `level`.
    pub(super) fn hit(
        &mut self,
        prefix: &[Terminal],
        word: &[Terminal],
        level: usize,
        session: &mut Session,
    ) -> Result<Option<usize>, Error> {
        let (whole, mut read) = ([prefix, word].concat(), 0);
        while read <= word.len()
            && let Some(norm) = self.norm(&whole[..prefix.len() + read], session)?
        {
            if norm <= level {
                return Ok(Some(read));
            }
            // One letter lowers the norm by one at most.
            read += norm - level;
        }
        Ok(None)
    }

    pub(super) fn are_equivalent(
        &mut self,
        first: &[Terminal],
        second: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let prefixes = [first.to_vec(), second.to_vec()];
        if let Some(answer) =
            self.comparisons.get(&prefixes).copied().or((first == second).then_some(true))
        {
            return Ok(answer);
        }
        session.spend(1)?;
        let answer = self.teacher.are_equivalent(first, second)?;
        session.statistics.derivative_queries += 1;
        session.emit(|| Event::DerivativeEquivalence { prefixes: prefixes.clone(), answer });
        self.comparisons.insert(prefixes, answer);
        Ok(answer)
    }
}
