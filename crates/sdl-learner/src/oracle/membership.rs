//! The oracle's trait, and closures as oracles.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cfg_core::{Parser, Terminal, TerminalKind, Terminals};

use super::error::OracleError;
use super::outcome::Outcome;

/// Which remembered answers a query may be given, in place of asking the program again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CachePolicy {
    /// Any remembered answer.
    Any,
    /// Only one that the program has given twice, since the caller wants to see whether it holds.
    Confirmed,
    /// None: the question must reach the program.
    Bypass,
}

/// Takes the outcome for each word of a batch, with the word's index, in any order.
pub type Sink<'a> = &'a mut (dyn FnMut(usize, Outcome) + Send);

/// Answers membership queries. Any `FnMut(&str) -> bool` is one.
///
/// An oracle of your own needs only [`ask`](Self::ask). One that can tell more than yes or no,
/// or that remembers answers, also has its own [`consult`](Self::consult).
///
/// A closure that panics has crashed on that input, which counts as "no". One that hangs, hangs
/// the run, since a thread cannot be stopped from outside; a [`Program`](super::Program) can.
pub trait Membership {
    /// Whether each of `words` is in the language, in order.
    ///
    /// # Errors
    /// If some word got no answer. That is never a "no".
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError>;

    /// Gives `sink` the outcome for each of `words`, as it arrives.
    ///
    /// # Errors
    /// If some word got no outcome.
    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        let _ = policy;
        let answers = self.ask(words)?;
        if answers.len() != words.len() {
            return Err(OracleError::Miscount { questions: words.len(), answers: answers.len() });
        }
        answers.into_iter().enumerate().for_each(|(index, answer)| sink(index, answer.into()));
        Ok(())
    }

    /// Like [`ask`](Self::ask), but no cache answers.
    ///
    /// # Errors
    /// If some word got no answer.
    fn ask_fresh(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Bypass)
    }

    /// Tells an oracle that remembers its answers that some of them are wrong.
    ///
    /// # Errors
    /// If that cannot be recorded.
    fn distrust(&mut self) -> Result<(), OracleError> {
        Ok(())
    }

    /// Lends the oracle, so that the caller still has it afterwards.
    fn by_ref(&mut self) -> &mut dyn Membership
    where
        Self: Sized,
    {
        self
    }
}

/// The outcome for each of `words`, in order. One that `oracle` leaves out is an error, not a "no".
pub(crate) fn outcomes(
    oracle: &mut (impl Membership + ?Sized),
    words: &[&[Terminal]],
    policy: CachePolicy,
) -> Result<Vec<Outcome>, OracleError> {
    let mut arrived = vec![None; words.len()];
    oracle.consult(words, policy, &mut |index, outcome| arrived[index] = Some(outcome))?;
    let outcomes = Vec::from_iter(arrived.into_iter().flatten());
    if outcomes.len() != words.len() {
        return Err(OracleError::Miscount { questions: words.len(), answers: outcomes.len() });
    }
    Ok(outcomes)
}

/// Yes or no for each word. It is [`Membership::ask`] for an oracle that has its own `consult`.
pub(crate) fn answers(
    oracle: &mut (impl Membership + ?Sized),
    words: &[&[Terminal]],
    policy: CachePolicy,
) -> Result<Vec<bool>, OracleError> {
    Ok(outcomes(oracle, words, policy)?.iter().map(Outcome::is_accepted).collect())
}

impl<F: FnMut(&str) -> bool> Membership for F {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        _: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        let chars = Terminals::new(TerminalKind::Chars);
        for (index, word) in words.iter().enumerate() {
            sink(index, call(|| self(&chars.join(word))));
        }
        Ok(())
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

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        (**self).consult(words, policy, sink)
    }

    fn distrust(&mut self) -> Result<(), OracleError> {
        (**self).distrust()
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
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        _: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        for (index, word) in words.iter().enumerate() {
            let bytes = bytes_of(word)?;
            sink(index, call(|| (self.0)(&bytes)));
        }
        Ok(())
    }
}

pub(super) fn bytes_of(word: &[Terminal]) -> Result<Vec<u8>, OracleError> {
    word.iter().map(|&t| u8::try_from(t).map_err(|_| OracleError::NotAByte(t))).collect()
}

/// A panic may leave the closure's own state torn. If that changes its answers, the session
/// notices as it would with any unreliable oracle.
fn call(closure: impl FnOnce() -> bool) -> Outcome {
    catch_unwind(AssertUnwindSafe(closure))
        .map_or_else(|panic| Outcome::Panic(message(&*panic)), Outcome::from)
}

fn message(panic: &(dyn Any + Send)) -> String {
    let literal = panic.downcast_ref::<&str>().copied();
    literal.or_else(|| Some(panic.downcast_ref::<String>()?)).unwrap_or_default().to_owned()
}
