//! What learning from seeds returns, and how it is told to people and to programs.

use cfg_core::run::{Interrupt, StopReason};
use cfg_core::{Grammar, SimpleGrammar};
use serde_json::json;

use crate::caveat::Caveat;
use crate::oracle::Crash;
use crate::statistics::Statistics;
use crate::verdict::Verdict;

/// A learned grammar, with what it cost and how far it can be trusted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The grammar, rewritten for people to read.
    pub grammar: Grammar,
    /// The same language, as the learner had it.
    pub raw: Grammar,
    /// The same language as a simple grammar, if it was learned as one.
    pub simple: Option<SimpleGrammar>,
    /// What the run cost.
    pub statistics: Statistics,
    /// [`StopReason::Completed`] means that the run ended by itself, which is no proof.
    pub stop: StopReason,
    /// What testing guarantees, if it ended without a counterexample.
    pub verdict: Option<Verdict>,
    /// An estimate of the share of valid inputs that the grammar accepts.
    pub recall: Option<f64>,
    /// The share of fresh samples of the grammar that the oracle accepted, if any were asked.
    pub precision: Option<f64>,
    /// The share that the grammar accepts of slightly changed seeds that the oracle rejects.
    pub near_misses_accepted: Option<f64>,
    /// Every reason not to trust the grammar fully.
    pub caveats: Vec<Caveat>,
    /// The inputs on which the oracle crashed or panicked. They count as rejected.
    pub crashes: Vec<Crash>,
}

impl Learned {
    /// Whether the run was cut short, or the grammar is known to differ from the language.
    pub fn is_approximate(&self) -> bool {
        self.stop != StopReason::Completed || self.caveats.iter().any(Caveat::makes_grammar_wrong)
    }

    /// A few lines for people: why the run stopped, its cost, and every caveat.
    pub fn summary(&self) -> String {
        let Statistics { queries, rounds, .. } = self.statistics;
        let (ies, s) = (if queries == 1 { "y" } else { "ies" }, if rounds == 1 { "" } else { "s" });
        let mut lines = vec![format!("{}: {queries} quer{ies}, {rounds} round{s}", self.ending())];
        if let Some(precision) = self.precision {
            lines[0] += &format!(", precision {precision:.3} on fresh samples");
        }
        let recall = self.recall.map(|recall| format!("estimated recall {recall:.2}"));
        let misses = self
            .near_misses_accepted
            .map(|share| format!("{:.1}% of near misses accepted", 100.0 * share));
        let estimates = Vec::from_iter(recall.into_iter().chain(misses));
        lines.extend((!estimates.is_empty()).then(|| estimates.join(", ")));
        if let Some(Verdict::Conforms(guarantee)) =
            self.verdict.as_ref().filter(|_| !self.is_approximate())
        {
            lines.push(format!("guarantee: {guarantee}"));
        }
        lines.extend(self.caveats.iter().map(Caveat::to_string));
        lines.join("\n")
    }

    /// The summary for programs, as one JSON object. An estimate that was not made is `null`.
    pub fn report(&self) -> String {
        let caveats = self.caveats.iter().map(|caveat| {
            let mut fields = json!(caveat);
            fields["message"] = json!(caveat.to_string());
            fields["makes_grammar_wrong"] = json!(caveat.makes_grammar_wrong());
            fields
        });
        let report = json!({
            "ending": self.ending(),
            "approximate": self.is_approximate(),
            "recall": self.recall,
            "precision": self.precision,
            "near_misses_accepted": self.near_misses_accepted,
            "queries": self.statistics.queries,
            "statistics": self.statistics,
            "caveats": Vec::from_iter(caveats),
        });
        format!("{report:#}\n")
    }

    fn ending(&self) -> String {
        match self.stop {
            StopReason::Completed if self.is_approximate() => "the grammar is approximate".into(),
            StopReason::Completed => {
                self.verdict.as_ref().unwrap_or(&Verdict::NoCounterexampleFound).to_string()
            }
            StopReason::Interrupted(Interrupt::Steps(most)) => {
                format!("the budget of {most} queries ran out")
            }
            StopReason::Interrupted(interrupt) => interrupt.to_string(),
        }
    }
}
