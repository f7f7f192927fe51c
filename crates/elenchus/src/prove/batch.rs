//! Proves the rows of a table side by side, and prints them in order.

use cfg_core::quoting::json_line;
use cfg_core::run::StopReason;
use nli_tableau::batch::{Item, Row, Score};
use nli_tableau::english::{self, English};
use nli_tableau::{Answer, Closure, Label, Nli, Options, Problem, prove_with};
use rayon::prelude::*;
use serde_json::json;

use super::format::Format;
use super::model::System;
use crate::files::{self, OutputFile};
use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;

/// Results appear after each block of this many rows for each thread.
const ROWS_PER_THREAD: usize = 8;

pub(super) struct Prover {
    pub(super) english: English,
    pub(super) nli: System,
    pub(super) options: Options,
}

struct Outcome<'a> {
    row: &'a Row,
    answer: Result<Answer, String>,
    /// What the model says of the whole pair, if the row has a label to compare it with.
    bare: Option<Label>,
}

impl Prover {
    pub(super) fn run(
        mut self,
        rows: &[Row],
        format: Format,
        output: Option<&OutputFile>,
    ) -> anyhow::Result<Status> {
        let spinner = Spinner::new();
        let control = spinner.control("problems", "proofs")?;
        self.options.control.cancel = control.cancel.clone();
        let mut meter = control.start();

        let (mut text, mut summary) = (String::new(), Summary::default());
        for block in rows.chunks(ROWS_PER_THREAD * rayon::current_num_threads()) {
            meter.report("proving", summary.proofs);
            let outcomes: Vec<_> = block.par_iter().map(|row| self.outcome(row)).collect();
            for outcome in &outcomes {
                text += &outcome.render(format);
                summary.record(outcome);
            }
            if output.is_none() {
                spinner.suspend(|| files::write_part(std::mem::take(&mut text)))?;
            }
            // After Ctrl-C the loop goes on, so that every row has its line: undecided.
            let _ = meter.spend(block.len() as u64);
        }
        drop(spinner);
        files::write_result(output, text)?;
        summary.print(rows.len(), self.has_model());
        let is_whole = summary.errors.is_empty() && summary.cut_short == 0;
        Ok(if is_whole { Status::Done } else { Status::Approximate })
    }

    fn outcome<'a>(&self, row: &'a Row) -> Outcome<'a> {
        match &row.item {
            Ok(item) => {
                let premises = item.premises.iter().flat_map(|text| english::sentences(text));
                let problem = Problem::new(premises, &item.hypothesis);
                let answer = prove_with(&problem, &self.english, &self.nli, &self.options);
                Outcome {
                    row,
                    answer: answer.map_err(|error| error.to_string()),
                    bare: self.bare(item),
                }
            }
            Err(error) => Outcome { row, answer: Err(error.to_string()), bare: None },
        }
    }

    fn has_model(&self) -> bool {
        self.options.closure != Closure::Logic
    }

    fn bare(&self, item: &Item) -> Option<Label> {
        if item.gold.is_none() || !self.has_model() || self.options.control.cancel.is_cancelled() {
            return None;
        }
        let judgements = self.nli.judge(&[(&item.premises.join(" "), &item.hypothesis)]).ok()?;
        Some(judgements.first()?.relation().into())
    }
}

impl Outcome<'_> {
    fn render(&self, format: Format) -> String {
        let (line, item) = (self.row.line, self.row.item.as_ref().ok());
        let id = item.and_then(|item| item.id.as_deref());
        match (format, &self.answer) {
            (Format::Json, answer) => {
                let failure = |error| json!({ "label": "error", "error": error });
                let mut json = answer.as_ref().map_or_else(failure, Answer::to_json);
                json["line"] = line.into();
                let gold = item.and_then(|item| item.gold).map(|gold| gold.name());
                for (key, value) in
                    [("id", id), ("gold", gold), ("bare", self.bare.map(Label::name))]
                {
                    if let Some(value) = value {
                        json[key] = value.into();
                    }
                }
                json_line(&json)
            }
            (Format::Text, answer) => {
                let id = id.map(|id| format!(" ({})", id.escape_debug())).unwrap_or_default();
                let body = answer
                    .as_ref()
                    .map_or_else(|error| format!("error\n{error}\n"), Answer::to_string);
                format!("line {line}{id}: {body}\n")
            }
            (Format::Dot | Format::Label, Ok(answer)) => format.answer(answer),
            (Format::Dot, Err(_)) => "digraph error { error }\n".to_owned(),
            (Format::Label, Err(_)) => "error\n".to_owned(),
        }
    }
}

#[derive(Default)]
struct Summary {
    proofs: usize,
    pairs: u64,
    cut_short: usize,
    errors: Vec<String>,
    prover: Score,
    bare: Score,
}

impl Summary {
    fn record(&mut self, Outcome { row, answer, bare }: &Outcome<'_>) {
        match answer {
            Ok(answer) => {
                self.proofs += usize::from(answer.proof().is_some());
                self.pairs += answer.statistics.pairs;
                self.cut_short += usize::from(answer.stop != StopReason::Completed);
            }
            Err(error) => self.errors.push(format!("line {}: {error}", row.line)),
        }
        if let Ok(Item { gold: Some(gold), .. }) = row.item {
            self.prover.record(answer.as_ref().ok().map(Answer::label), gold);
            self.bare.record(*bare, gold);
        }
    }

    fn print(&self, rows: usize, has_model: bool) {
        for error in &self.errors {
            note!("error: {error}");
        }
        let Self { proofs, pairs, cut_short, .. } = self;
        let errors = self.errors.len();
        note!(
            "problems: {rows}, proved: {proofs}, cut short: {cut_short}, errors: {errors}, model pairs: {pairs}"
        );
        if self.prover.problems == 0 {
            return;
        }
        let percent = |share: Option<f64>| {
            share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
        };
        note!(
            "{:<16}{:>10}{:>11}",
            format!("{} labelled", self.prover.problems),
            "accuracy",
            "precision"
        );
        for (name, score) in [("prover", self.prover)]
            .into_iter()
            .chain(has_model.then_some(("bare model", self.bare)))
        {
            note!("{name:<16}{:>10}{:>11}", percent(score.accuracy()), percent(score.precision()));
        }
    }
}
