//! Contexts, which turn membership in the language into membership in one of its parts.

use cfg_core::Terminal;

use crate::error::Error;
use crate::session::Session;
use crate::word::{END, Word};

/// A place `left · _ · right` in the words of the language.
///
/// Its *model* holds the words that fit the place and have no proper prefix that does. If the
/// place is that of a nonterminal, and no proper suffix of `right` could follow it instead, the
/// model is the nonterminal's language (Ishizaka's Lemma 7).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub(crate) left: Word,
    pub(crate) right: Word,
    /// Whether every word of the language is taken to be followed by [`END`].
    pub(crate) marked: bool,
}

impl Context {
    /// The context `left · before · _ · after · right`.
    pub(crate) fn narrow(&self, before: &[Terminal], after: &[Terminal]) -> Self {
        Self {
            left: [&self.left, before].concat(),
            right: [after, &self.right].concat(),
            marked: self.marked,
        }
    }

    /// The word `left · word · right`.
    pub(crate) fn around(&self, word: &[Terminal]) -> Word {
        [&self.left, word, &self.right].concat()
    }

    /// Whether the words in this place end with the marker.
    pub(crate) fn ends_input(&self) -> bool {
        self.marked && self.right.is_empty()
    }

    /// What to ask the oracle about `word` in this place, unless the marker is misplaced.
    pub(crate) fn query(&self, word: &[Terminal]) -> Option<Word> {
        if self.marked && (word.last() == Some(&END)) != self.ends_input() {
            return None;
        }
        let mut whole = self.around(word);
        whole.truncate(whole.len() - usize::from(self.marked));
        (!whole.contains(&END)).then_some(whole)
    }

    /// Whether `left · word · right` is in the language.
    pub(crate) fn admits(&self, word: &[Terminal], session: &mut Session) -> Result<bool, Error> {
        self.query(word).map_or(Ok(false), |query| session.ask(&query))
    }

    /// [`admits`](Self::admits) for many words, as one batch.
    pub(crate) fn admits_each(
        &self,
        words: impl IntoIterator<Item: AsRef<[Terminal]>>,
        session: &mut Session,
    ) -> Result<Vec<bool>, Error> {
        let queries: Vec<_> = words.into_iter().map(|word| self.query(word.as_ref())).collect();
        let mut answers =
            session.ask_all(&queries.iter().flatten().collect::<Vec<_>>())?.into_iter();
        Ok(queries.iter().map(|query| query.is_some() && answers.next() == Some(true)).collect())
    }

    /// The length of the prefix of `word` that is in the model, if one is.
    pub(crate) fn first(
        &self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Option<usize>, Error> {
        for length in 1..=word.len() {
            if self.admits(&word[..length], session)? {
                return Ok(Some(length));
            }
        }
        Ok(None)
    }

    /// Whether `word` is in the model. A word that does not fit costs one query.
    pub(crate) fn contains(&self, word: &[Terminal], session: &mut Session) -> Result<bool, Error> {
        if word.is_empty() || !self.admits(word, session)? {
            return Ok(false);
        }
        let prefixes = (1..word.len()).map(|length| &word[..length]);
        Ok(!self.admits_each(prefixes, session)?.contains(&true))
    }
}
