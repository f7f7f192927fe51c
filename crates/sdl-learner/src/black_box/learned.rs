//! What a black-box run returns.

use std::fmt::Write;

use cfg_core::run::{Interrupt, StopReason};
use cfg_core::{Grammar, RangeSet, SimpleGrammar};

use super::pump::FiniteLimit;
use crate::{Counterexample, Statistics, Verdict};

/// How much of a counterexample a summary shows.
const SHOWN: usize = 120;

/// A learned grammar, with what it cost and how far it can be trusted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The grammar, rewritten for people to read.
    pub grammar: Grammar,
    /// The same language, as the simple grammar that was learned.
    pub simple: SimpleGrammar,
    /// The counts of queries and rounds.
    pub statistics: Statistics,
    /// [`StopReason::Completed`] means that testing found no counterexample, which is no proof.
    pub stop: StopReason,
    /// The share of fresh samples of the grammar that the oracle accepted, if any were asked.
    pub precision: Option<f64>,
    /// The shortest word whose answer is known and which the grammar still gets wrong.
    pub counterexample: Option<Counterexample>,
    /// The last counterexample that was learned from, if the run ended while it still found them.
    pub last_counterexample: Option<Counterexample>,
    /// Bounds on repetition and nesting that the oracle has and the grammar lacks.
    pub limits: Vec<FiniteLimit>,
    /// Whether the oracle wants names to differ or to match, which no grammar can say.
    pub constrains_names: bool,
    /// Letters of no seed that the grammar leaves out, because their use is too irregular to learn.
    pub left_out: RangeSet,
    /// Whether nearly all random text is accepted, which suggests that the oracle checks nothing.
    pub accepts_nearly_everything: bool,
}

impl Learned {
    /// Whether the run was cut short, or the grammar is known to differ from the language.
    pub fn is_approximate(&self) -> bool {
        self.stop != StopReason::Completed
            || self.counterexample.is_some()
            || self.last_counterexample.is_some()
            || !self.limits.is_empty()
    }

    /// A few lines for people: why the run stopped, its cost, and every doubt about the result.
    pub fn summary(&self) -> String {
        let Statistics { queries, rounds, .. } = self.statistics;
        let mut text = match self.stop {
            StopReason::Completed if self.is_approximate() => {
                "the grammar is approximate".to_owned()
            }
            StopReason::Completed => Verdict::NoCounterexampleFound.to_string(),
            StopReason::Interrupted(Interrupt::Steps(most)) => {
                format!("the budget of {most} queries ran out")
            }
            StopReason::Interrupted(interrupt) => interrupt.to_string(),
        };
        let mut add =
            |part: std::fmt::Arguments| text.write_fmt(part).expect("a string takes any text");
        add(format_args!(": {queries} queries, {rounds} rounds"));
        if let Some(precision) = self.precision {
            add(format_args!(", precision {precision:.3} on fresh samples"));
        }
        for limit in &self.limits {
            add(format_args!("\nthe grammar lacks a limit: {limit}"));
        }
        if !self.left_out.is_empty() {
            let letters = self.simple.terminals().join(&self.left_out.iter().collect::<Vec<_>>());
            add(format_args!(
                "\nthe grammar leaves out {letters:?}, whose use is too irregular to learn"
            ));
        }
        if self.constrains_names {
            add(format_args!(
                "\nthe oracle wants some names to differ or to match; the grammar allows any"
            ));
        }
        match (&self.counterexample, &self.last_counterexample) {
            (Some(wrong), _) => add(format_args!("\nstill wrong: {}", self.describe(wrong))),
            (_, Some(last)) => add(format_args!("\nlast counterexample: {}", self.describe(last))),
            _ => {}
        }
        if self.accepts_nearly_everything {
            add(format_args!(
                "\nwarning: the oracle accepts nearly everything; does it report bad input?"
            ));
        }
        text
    }

    fn describe(&self, Counterexample { word, positive }: &Counterexample) -> String {
        let shown = self.simple.terminals().join(&word[..word.len().min(SHOWN)]);
        let verb = if *positive { "accepts" } else { "rejects" };
        format!("the oracle {verb} {shown:?}{}", if word.len() > SHOWN { "…" } else { "" })
    }
}
