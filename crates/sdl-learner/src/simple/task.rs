//! What a run of the simple learner from seeds is given, and what it gives back.

use cfg_core::{RangeSet, SimpleGrammar, Terminals};

use crate::caveat::Caveat;
use crate::ending::Ending;
use crate::word::Word;

/// A language to learn letter by letter.
pub(crate) struct Task<'a> {
    /// Words that the oracle accepts.
    pub(crate) seeds: &'a [Word],
    pub(crate) terminals: Terminals,
    /// The letters to try besides those of the seeds. The oracle sees no others.
    pub(crate) alphabet: RangeSet,
    /// The most queries to add to the session's.
    pub(crate) queries: u64,
    pub(crate) effort: Effort,
    /// Fixes the random tests.
    pub(crate) random_seed: u64,
}

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Goes on for as long as the queries last.
    Thorough,
    /// The same, but gives up once the language shows itself not to be small.
    WhileSmall,
    /// The same, but stops as if out of queries if the seeds alone take long to learn.
    Brief,
    /// For the spelling of one token: fewer tests, no look at names, and gives up likewise.
    Token,
}

/// The best grammar of a run.
pub(crate) struct SimpleResult {
    pub(crate) grammar: SimpleGrammar,
    pub(crate) ending: Ending,
    pub(crate) caveats: Vec<Caveat>,
}
