//! The counts of a run.

use std::time::Duration;

use serde::{Serialize, Serializer};

/// What a run has cost. Two are equal if their counts are, whatever their times.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize)]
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
    /// Prefix-membership queries, which only a
    /// [`DerivativeLearner`](crate::learners::DerivativeLearner) makes.
    pub prefix_queries: u64,
    /// Its derivative-equivalence queries.
    pub derivative_queries: u64,
    /// Searches for the rule that is to blame for a counterexample.
    pub diagnoses: u64,
    /// The queries of any kind that those searches made.
    pub diagnosis_queries: u64,
    /// The time spent waiting for the oracle.
    #[serde(rename = "oracle_seconds", serialize_with = "seconds")]
    pub oracle_time: Duration,
    /// The rest of the run's time: the learner's own, with that of its teacher or testers.
    #[serde(rename = "learner_seconds", serialize_with = "seconds")]
    pub learner_time: Duration,
}

impl PartialEq for Statistics {
    fn eq(&self, other: &Self) -> bool {
        let counts = |of: &Self| {
            let asked = [of.queries, of.cache_hits, of.rechecks, of.nonterminal_queries];
            let told = [of.rounds, of.positive_counterexamples, of.negative_counterexamples];
            (
                asked,
                told,
                of.prefix_queries,
                of.derivative_queries,
                of.diagnoses,
                of.diagnosis_queries,
            )
        };
        counts(self) == counts(other)
    }
}

fn seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}
