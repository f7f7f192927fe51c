//! The forms in which an answer is printed.

use cfg_core::quoting::json_line;
use nli_tableau::Answer;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// The label, then the proof as a tree
    Text,
    /// One object on one line
    Json,
    /// The proof for Graphviz
    Dot,
    /// The label alone
    Label,
}

impl Format {
    pub(super) fn answer(self, answer: &Answer) -> String {
        match self {
            Self::Text => answer.to_string(),
            Self::Json => json_line(&answer.to_json()),
            Self::Dot => answer.to_dot(),
            Self::Label => format!("{}\n", answer.label()),
        }
    }
}
