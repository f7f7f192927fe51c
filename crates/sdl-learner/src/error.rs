//! What can end a run early.

use cfg_core::equivalence::KindMismatch;
use cfg_core::quoting::Quoted;
use cfg_core::run::{Interrupt, LimitExceeded};

use crate::oracle::OracleError;

/// Why a step of learning failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A limit was reached or the run was cancelled. Only single steps return this: the
    /// functions that make a whole run return their best grammar instead.
    #[error(transparent)]
    Interrupted(#[from] Interrupt),
    /// The teacher's counterexample is none: the hypothesis has it right.
    #[error(
        "the teacher's counterexample {} is none: the hypothesis already {} it",
        Quoted(.word), if *.positive { "accepts" } else { "rejects" }
    )]
    NotACounterexample {
        /// The word.
        word: String,
        /// Whether the teacher says that it is in the language.
        positive: bool,
    },
    /// The teacher's answer to an equivalence query contradicts one to a membership query.
    #[error(
        "the teacher contradicts itself: {} is {}in the language by a membership query, and the \
         opposite by an equivalence query",
        Quoted(.word), if *.member { "" } else { "not " }
    )]
    Contradiction {
        /// The word.
        word: String,
        /// The answer to the membership query.
        member: bool,
    },
    /// A positive counterexample shows that the language is not of the kind that the learner needs.
    #[error("the language is beyond this learner: its word {} {reason}", Quoted(.word))]
    Unlearnable {
        /// The word.
        word: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// An exact teacher was shown a hypothesis that it cannot make simple.
    #[error("an exact teacher cannot judge a hypothesis that is not simple")]
    NotSimple,
    /// Yokomori's queries are only decided for a simple grammar.
    #[error("the derivative learner needs a target that can be made simple")]
    TargetNotSimple,
    /// A sampling teacher's ε or δ is out of range.
    #[error("ε and δ must be strictly between 0 and 1, and {0} is not")]
    NotAProbability(f64),
    /// The teacher and the learner have different kinds of terminal.
    #[error(transparent)]
    Terminals(#[from] KindMismatch),
    /// A sampling teacher's grammar has no word to draw.
    #[error(transparent)]
    Sample(#[from] cfg_core::SampleError),
    /// A word or a grammar is past a limit on size.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The oracle gave no answer.
    #[error(transparent)]
    Oracle(OracleError),
    /// Learning needs at least one word of the language.
    #[error("there are no seeds: give at least one input that the oracle accepts")]
    NoSeeds,
    /// The oracle rejects this seed, and at least half of the seeds are of no use.
    #[error("the oracle rejects the seed {}{newline}", Quoted(&seed.chars().take(200).collect::<String>()))]
    RejectedSeed {
        /// Its place among the seeds, from zero.
        index: usize,
        /// Its text.
        seed: String,
        /// Whether the end of its last line is the reason.
        newline: Newline,
    },
    /// A seed for a grammar over characters is not text.
    #[error("a seed is not UTF-8; learn over bytes instead")]
    SeedNotUtf8 {
        /// Its place among the seeds, from zero.
        index: usize,
    },
    /// A seed is past the limit on size.
    #[error("a seed is longer than the limit of {limit} bytes")]
    SeedTooLong {
        /// Its place among the seeds, from zero.
        index: usize,
        /// Its size in bytes.
        length: usize,
        /// The limit.
        limit: usize,
    },
    /// A black-box run cannot guess a vocabulary.
    #[error("learning from seeds works on characters or bytes, not on words")]
    WordTerminals,
    /// The grammar to go on from and the seeds are not both over bytes, or both over text.
    #[error(
        "the grammar to go on from must be over bytes if the seeds are, and otherwise over text"
    )]
    OtherTerminals,
}

/// What a trailing newline has to do with a seed's rejection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Newline {
    /// Nothing.
    Blameless,
    /// The oracle accepts the seed without it.
    Unwanted,
    /// The oracle accepts the seed with one.
    Missing,
}

impl std::fmt::Display for Newline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Blameless => "",
            Self::Unwanted => ", but accepts it without its trailing newline",
            Self::Missing => ", but accepts it with a trailing newline",
        })
    }
}

impl From<OracleError> for Error {
    fn from(error: OracleError) -> Self {
        match error {
            OracleError::Cancelled => Interrupt::Cancelled.into(),
            error => Self::Oracle(error),
        }
    }
}
