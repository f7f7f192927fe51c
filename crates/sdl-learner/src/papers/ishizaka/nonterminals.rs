//! Nonterminals as triples, and their models (§3.2).

use cfg_core::{Nonterminal, Terminal};

use crate::context::Context;
use crate::error::Error;
use crate::papers::backtrace::QueriedModel;
use crate::session::Session;
use crate::word::Word;

/// A nonterminal of [`Ishizaka`](crate::Ishizaka)'s learner: a division `r · s · t` of a positive
/// counterexample. It stands for whatever derives `s` at that place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple {
    /// What comes before, which is not empty.
    pub r: Word,
    /// A word of the nonterminal, which is not empty.
    pub s: Word,
    /// What comes after.
    pub t: Word,
}

#[derive(Clone, Debug)]
pub(super) struct Nonterminals {
    /// The place of S, whose model is the language.
    whole: Context,
    /// Nonterminal `i + 1`, with the context `(r, φ(r, s, t))` that defines its model.
    others: Vec<(Triple, Context)>,
}

impl Nonterminals {
    pub(super) fn new(marked: bool) -> Self {
        Self { whole: Context { marked, ..Context::default() }, others: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        1 + self.others.len()
    }

    pub(super) fn triples(&self) -> impl ExactSizeIterator<Item = (Nonterminal, &Triple)> {
        self.others.iter().enumerate().map(|(i, (triple, _))| (Nonterminal::new(i + 1), triple))
    }

    pub(super) fn has_triples_of(&self, word: &[Terminal]) -> bool {
        self.triples().any(|(_, Triple { r, s, t })| r.iter().chain(s).chain(t).eq(word))
    }

    /// Adds all of N(`word`), or nothing if a query fails.
    pub(super) fn introduce(
        &mut self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<(), Error> {
        let mut new = Vec::new();
        for start in 1..word.len() {
            for end in start + 1..=word.len() {
                let (r, s, t) = (&word[..start], &word[start..end], &word[end..]);
                let context = self.whole.narrow(r, self.phi(&word[..end], t, session)?);
                new.push((Triple { r: r.into(), s: s.into(), t: t.into() }, context));
            }
        }
        self.others.append(&mut new);
        Ok(())
    }

    /// φ(r, s, t): the shortest suffix of `t` that completes `r · s`. It is empty only if `t` is.
    fn phi<'t>(
        &self,
        rs: &[Terminal],
        t: &'t [Terminal],
        session: &mut Session,
    ) -> Result<&'t [Terminal], Error> {
        let after = self.whole.narrow(rs, &[]);
        for start in (1..t.len()).rev() {
            if after.admits(&t[start..], session)? {
                return Ok(&t[start..]);
            }
        }
        Ok(t)
    }

    fn entry(&self, nonterminal: Nonterminal) -> Option<&(Triple, Context)> {
        self.others.get(nonterminal.index().checked_sub(1)?)
    }
}

impl QueriedModel for &Nonterminals {
    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        match self.entry(nonterminal) {
            Some((_, context)) => context.contains(word, session),
            None => Ok(nonterminal.index() == 0 && self.whole.admits(word, session)?),
        }
    }

    fn name(&self, nonterminal: Nonterminal, session: &Session) -> String {
        match self.entry(nonterminal) {
            Some((Triple { r, s, t }, _)) => {
                format!("{:?}", (session.text(r), session.text(s), session.text(t)))
            }
            None => "S".into(),
        }
    }
}
