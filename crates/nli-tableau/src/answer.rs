//! What the prover returns.

use std::fmt;

use cfg_core::quoting::printable;
use cfg_core::run::StopReason;
use model_theory::sentence::Entry;
use serde_json::{Value, json};

use crate::dot;
use crate::problem::Label;
use crate::proof::Proof;

/// A verdict with what it cost. It prints as the label, then the proof or the open branches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The label and its grounds.
    pub verdict: Verdict,
    /// The work done.
    pub statistics: Statistics,
    /// Why the search ended. If it was cut short and there is a proof, the proof is valid, but
    /// the premises may be inconsistent as well.
    pub stop: StopReason,
    /// For a neutral verdict, the sentences of the problem that no rule could read to the end.
    /// Plainer wording of them may lead to a proof.
    pub unread: Vec<String>,
}

/// A label with its grounds.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Entailment, contradiction or inconsistent premises, as the proof claims.
    Proved(Proof),
    /// Both tableaux have an open branch. Each is given by the entries that no rule splits.
    Neutral {
        /// A way for the premises to hold and the hypothesis to fail.
        if_false: Vec<Entry>,
        /// A way for the premises and the hypothesis to hold.
        if_true: Vec<Entry>,
    },
    /// The search was cut short.
    Undecided,
}

/// The work done on one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The steps charged against the limit.
    pub steps: u64,
    /// The pairs put to the NLI system. None is put twice.
    pub pairs: u64,
    /// The calls in which they were put.
    pub batches: u64,
}

impl Answer {
    /// The verdict in a word.
    pub fn label(&self) -> Label {
        match &self.verdict {
            Verdict::Proved(proof) => proof.claim.into(),
            Verdict::Neutral { .. } => Label::Neutral,
            Verdict::Undecided => Label::Undecided,
        }
    }

    /// The proof, unless the label is neutral or undecided.
    pub fn proof(&self) -> Option<&Proof> {
        match &self.verdict {
            Verdict::Proved(proof) => Some(proof),
            _ => None,
        }
    }

    /// An object with `label`, `proof` or `open` and `unread`, `statistics`, and `stopped` if it
    /// was cut short.
    pub fn to_json(&self) -> Value {
        let branch = |entries: &[Entry]| -> Value {
            let json = |entry: &Entry| json!({ "sign": entry.sign.to_string(), "sentence": entry.sentence });
            entries.iter().map(json).collect()
        };
        let mut json = json!({ "label": self.label().name() });
        match &self.verdict {
            Verdict::Proved(proof) => json["proof"] = proof.to_json(),
            Verdict::Neutral { if_false, if_true } => {
                json["open"] = json!({ "if_false": branch(if_false), "if_true": branch(if_true) });
                json["unread"] = self.unread.clone().into();
            }
            Verdict::Undecided => {}
        }
        if let StopReason::Interrupted(interrupt) = self.stop {
            json["stopped"] = interrupt.to_string().into();
        }
        let Statistics { steps, pairs, batches } = self.statistics;
        json["statistics"] = json!({ "steps": steps, "pairs": pairs, "batches": batches });
        json
    }

    /// The proof or the open branches as a Graphviz graph.
    pub fn to_dot(&self) -> String {
        if let Some(proof) = self.proof() {
            return proof.to_dot();
        }
        let boxes = self.paragraphs().into_iter().enumerate();
        let body: String =
            boxes.map(|(at, rows)| format!("  n{at} [label={}];\n", dot::label(&rows))).collect();
        dot::graph(self.label().name(), &body)
    }

    /// What there is to say beside a proof, as paragraphs of rows.
    fn paragraphs(&self) -> Vec<Vec<String>> {
        match (&self.verdict, self.stop) {
            (Verdict::Neutral { if_false, if_true }, _) => {
                let mut paragraphs = vec![
                    paragraph("The hypothesis may be false:", if_false),
                    paragraph("The hypothesis may be true:", if_true),
                ];
                if !self.unread.is_empty() {
                    paragraphs.push(paragraph("No rule could read all of:", &self.unread));
                }
                paragraphs
            }
            (_, StopReason::Completed) => Vec::new(),
            (Verdict::Undecided, stop) => vec![vec![format!("Stopped: {stop}.")]],
            (Verdict::Proved(_), stop) => {
                vec![vec![format!("The premises may also be inconsistent: {stop}.")]]
            }
        }
    }
}

fn paragraph(title: &str, rows: &[impl fmt::Display]) -> Vec<String> {
    std::iter::once(title.to_owned()).chain(rows.iter().map(|row| format!("  {row}"))).collect()
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.label())?;
        if let Some(proof) = self.proof() {
            proof.fmt(f)?;
        }
        self.paragraphs().iter().flatten().try_for_each(|row| writeln!(f, "{}", printable(row)))
    }
}
