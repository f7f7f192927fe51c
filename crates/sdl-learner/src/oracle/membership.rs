//! The oracle's trait, and closures as oracles.

use cfg_core::{Parser, Terminal, TerminalKind, Terminals};

use super::error::OracleError;

/// Answers membership queries. Any `FnMut(&str) -> bool` is one.
pub trait Membership {
    /// Whether each of `words` is in the language, in order.
    ///
    /// # Errors
    /// If some word got no answer. That is never a "no".
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError>;

    /// Asks about a word once more, to see whether the answer holds. An oracle that remembers
    /// its answers overrides this, to ask their source.
    ///
    /// # Errors
    /// If the word got no answer.
    fn ask_again(&mut self, word: &[Terminal]) -> Result<bool, OracleError> {
        match self.ask(&[word])?[..] {
            [answer] => Ok(answer),
            ref answers => Err(OracleError::Miscount { questions: 1, answers: answers.len() }),
        }
    }

    /// Lends the oracle, so that the caller still has it afterwards.
    fn by_ref(&mut self) -> &mut dyn Membership
    where
        Self: Sized,
    {
        self
    }
}

impl<F: FnMut(&str) -> bool> Membership for F {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        let chars = Terminals::new(TerminalKind::Chars);
        Ok(words.iter().map(|word| self(&chars.join(word))).collect())
    }
}

impl Membership for Parser {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        words
            .iter()
            .map(|&word| self.accepts(word).map_err(|e| OracleError::Other(e.into())))
            .collect()
    }
}

impl Membership for &mut (dyn Membership + '_) {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        (**self).ask(words)
    }

    fn ask_again(&mut self, word: &[Terminal]) -> Result<bool, OracleError> {
        (**self).ask_again(word)
    }
}

/// A closure over bytes as an oracle, for runs whose terminals are [`TerminalKind::Bytes`].
///
/// ```
/// use sdl_learner::oracle::{Bytes, Membership};
///
/// let mut oracle = Bytes(|input: &[u8]| input.starts_with(b"\xFF\xD8"));
/// assert_eq!(oracle.ask(&[&[0xFF, 0xD8], &[0xFF]])?, [true, false]);
/// # Ok::<(), sdl_learner::OracleError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bytes<F>(pub F);

impl<F: FnMut(&[u8]) -> bool> Membership for Bytes<F> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        words.iter().map(|word| Ok((self.0)(&bytes_of(word)?))).collect()
    }
}

pub(super) fn bytes_of(word: &[Terminal]) -> Result<Vec<u8>, OracleError> {
    word.iter().map(|&t| u8::try_from(t).map_err(|_| OracleError::NotAByte(t))).collect()
}
