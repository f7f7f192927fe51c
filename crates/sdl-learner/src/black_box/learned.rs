//! What a black-box run returns.

use std::fmt::Write;

use cfg_core::run::{Interrupt, StopReason};
use cfg_core::{Grammar, RangeSet, SimpleGrammar};

use super::atlas::Atlas;
use super::pump::FiniteLimit;
use super::random;
use super::run::Run;
use crate::{Counterexample, Error, Statistics, Verdict};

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
    /// Picks the result of `run`, and holds it against every answer.
    pub(super) fn new(mut run: Run, stop: StopReason) -> Result<Self, Error> {
        let is_complete = stop == StopReason::Completed;
        let simple = if is_complete { run.learner.simple_grammar() } else { best_checkpoint(&run) };
        let atlas = Atlas::new(&simple);
        if !is_complete {
            run.precision = match random::precision(&atlas, &mut run.tester.rng, run.session) {
                Err(Error::Interrupted(_)) => None,
                measured => measured?,
            };
        }
        let wrong = run.session.answers().filter(|&(word, answer)| atlas.accepts(word) != answer);
        let shortest = wrong.min_by_key(|(word, _)| word.len());
        let simple = simple.trimmed().without_needless_end_marker();
        Ok(Self {
            grammar: simple.readable(),
            simple,
            statistics: run.session.statistics(),
            stop,
            precision: run.precision,
            counterexample: shortest
                .map(|(word, positive)| Counterexample { word: word.to_vec(), positive }),
            last_counterexample: run
                .last_counterexample
                .filter(|_| run.is_diverging || !is_complete),
            limits: run.tester.excuses.limits,
            constrains_names: run.constrains_names,
            left_out: run.left_out,
            accepts_nearly_everything: random::accepts_noise(
                &atlas,
                &run.tester.letters,
                &mut run.tester.rng,
            ),
        })
    }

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
        let (ies, s) = (if queries == 1 { "y" } else { "ies" }, if rounds == 1 { "" } else { "s" });
        add(format_args!(": {queries} quer{ies}, {rounds} round{s}"));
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

/// The hypothesis that accepts the most seeds, and then agrees with the most answers.
fn best_checkpoint(run: &Run) -> SimpleGrammar {
    let score = |grammar: &&SimpleGrammar| {
        let atlas = Atlas::new(grammar);
        let agreed = run.session.answers().filter(|&(word, answer)| atlas.accepts(word) == answer);
        (run.tester.seeds.iter().filter(|seed| atlas.accepts(seed)).count(), agreed.count())
    };
    let latest = run.learner.simple_grammar();
    run.checkpoints.iter().chain([&latest]).max_by_key(score).unwrap_or(&latest).clone()
}
