//! The counts of a run.

use std::time::Duration;

use serde::Serialize;

/// What a run has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Membership queries that reached the oracle, those of equivalence testing included.
    pub queries: u64,
    /// Membership queries that the cache answered.
    pub cache_hits: u64,
    /// Equivalence queries.
    pub rounds: u64,
    /// Those of the queries that repeated an earlier one, to notice an inconsistent oracle.
    pub rechecks: u64,
    /// Counterexamples in the language.
    pub positive_counterexamples: u64,
    /// Counterexamples outside the language.
    pub negative_counterexamples: u64,
    /// Questions about nonterminals, which only [`Angluin`](crate::Angluin) asks.
    pub nonterminal_queries: u64,
    /// The time spent waiting for the oracle.
    #[serde(skip)]
    pub oracle_time: Duration,
}
