//! The reasons not to trust a learned grammar fully, as one typed list.

use std::fmt;

use cfg_core::quoting::Quoted;
use serde::Serialize;

use crate::learn::BadSeed;
use crate::oracle::Outcome;
use crate::testers::FiniteLimit;

/// Something that a user of a learned grammar should know. It displays as one line, and
/// serialises with its name in the field `kind`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Caveat {
    /// The grammar and the oracle disagree on an input, and this is the shortest one known.
    StillWrong {
        /// The input.
        input: String,
        /// Whether the oracle accepts it.
        oracle: bool,
    },
    /// The run ended while testing still found counterexamples.
    Unsettled {
        /// The last counterexample that was learned from.
        input: String,
        /// Whether the oracle accepts it.
        oracle: bool,
    },
    /// The oracle bounds a repetition or the nesting, and the grammar does not.
    Limit(FiniteLimit),
    /// The oracle wants names to differ or to match, and the grammar allows any.
    ConstrainedNames,
    /// The grammar leaves out letters of no seed, because their use is too irregular to learn.
    LettersLeftOut {
        /// The letters.
        letters: String,
    },
    /// The oracle wants the two numbers of a range in order, and the grammar allows any.
    OrderedRanges {
        /// What stands between the numbers.
        joint: String,
    },
    /// The grammar has one space between fields and none elsewhere, though the oracle may allow
    /// more.
    FixedSpacing,
    /// Nearly all random text is accepted, which suggests that the oracle checks nothing.
    AcceptsNearlyEverything,
    /// Some seeds were of no use, and the grammar was learned from the others.
    SeedsLeftOut {
        /// Each of them.
        seeds: Vec<BadSeed>,
    },
    /// The grammar rejects some seeds that the oracle accepts.
    SeedsRejected {
        /// Their places among the seeds, from zero.
        indices: Vec<usize>,
        /// The beginning of the first.
        input: String,
    },
    /// Many seeds show something that no other does, so new inputs will too.
    FewSeeds {
        /// The share of such seeds.
        novel: f64,
    },
    /// The budget ended the search for constructs or for faults.
    FewQueries,
    /// The oracle crashed on some inputs. They count as rejected, though they may be valid.
    Crashes {
        /// How many.
        count: usize,
        /// The shortest.
        input: String,
        /// What became of that one.
        cause: Outcome,
    },
    /// Some inputs count as rejected by an exit status that is not the program's usual "no".
    UnusualStatus {
        /// The status.
        status: i32,
        /// How many queries ended with it.
        count: u64,
        /// The shortest input.
        input: String,
    },
    /// The oracle gave both answers for an input, so from then on each query was repeated.
    UnreliableOracle {
        /// The first such input.
        input: String,
        /// How many wrong answers were seen.
        errors: u64,
        /// Whether the budget allowed starting afresh. If not, earlier errors may remain.
        restarted: bool,
    },
}

impl Caveat {
    /// Whether the grammar is known, or must be expected, to differ from the oracle's language.
    pub fn makes_grammar_wrong(&self) -> bool {
        match self {
            Self::StillWrong { .. }
            | Self::Unsettled { .. }
            | Self::Limit(_)
            | Self::ConstrainedNames
            | Self::OrderedRanges { .. }
            | Self::FixedSpacing
            | Self::LettersLeftOut { .. }
            | Self::Crashes { .. }
            | Self::SeedsRejected { .. } => true,
            Self::AcceptsNearlyEverything
            | Self::FewSeeds { .. }
            | Self::FewQueries
            | Self::SeedsLeftOut { .. }
            | Self::UnusualStatus { .. } => false,
            Self::UnreliableOracle { restarted, .. } => !restarted,
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = |&oracle: &bool| if oracle { "accepts" } else { "rejects" };
        match self {
            Self::StillWrong { input, oracle } => {
                write!(f, "still wrong: the oracle {} {}", verb(oracle), Quoted(input))
            }
            Self::Unsettled { input, oracle } => {
                write!(f, "last counterexample: the oracle {} {}", verb(oracle), Quoted(input))
            }
            Self::SeedsLeftOut { seeds } => {
                write!(f, "seeds left out: {}", seeds.len())?;
                seeds
                    .first()
                    .map_or(Ok(()), |seed| write!(f, ", the first because {}", seed.reason))
            }
            Self::SeedsRejected { indices, input } => {
                write!(
                    f,
                    "seeds that the grammar rejects: {}, the first {}",
                    indices.len(),
                    Quoted(input)
                )
            }
            Self::FewSeeds { novel } => write!(
                f,
                "more seeds would help: {:.0}% of them show something that no other does",
                100.0 * novel
            ),
            Self::FewQueries => f.write_str("more queries would help: the search was cut short"),
            Self::Crashes { count, input, cause } => write!(
                f,
                "inputs that crash the oracle and count as rejected: {count}; the shortest, with \
                 {cause}, is {}",
                Quoted(input)
            ),
            Self::UnusualStatus { status, count, input } => write!(
                f,
                "inputs rejected with the unusual exit status {status}: {count}; the shortest is {}",
                Quoted(input)
            ),
            Self::UnreliableOracle { input, errors, restarted } => write!(
                f,
                "the oracle is unreliable: it both accepted and rejected {}, so {}; wrong answers \
                 seen: {errors}",
                Quoted(input),
                match restarted {
                    true => "every query was repeated until one answer prevailed",
                    false => "later queries were repeated, and earlier errors may remain",
                }
            ),
            Self::Limit(limit) => write!(f, "the grammar lacks a limit: {limit}"),
            Self::ConstrainedNames => f.write_str(
                "the oracle wants some names to differ or to match; the grammar allows any",
            ),
            Self::LettersLeftOut { letters } => write!(
                f,
                "the grammar leaves out {}, whose use is too irregular to learn",
                Quoted(letters)
            ),
            Self::OrderedRanges { joint } => write!(
                f,
                "the oracle wants the numbers around {} in order; the grammar allows any",
                Quoted(joint)
            ),
            Self::FixedSpacing => f.write_str(
                "the grammar has one space between fields; other spacing is too irregular to learn",
            ),
            Self::AcceptsNearlyEverything => f.write_str(
                "warning: the oracle accepts nearly everything; does it report bad input?",
            ),
        }
    }
}
