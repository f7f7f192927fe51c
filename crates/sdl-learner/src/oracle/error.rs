//! How an oracle can fail.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use cfg_core::Terminal;
use cfg_core::quoting::Quoted;

/// Why an oracle gave no answer. Inputs are text, in which byte `b` is the character U+00`bb`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The oracle returned the wrong number of answers.
    #[error("the oracle gave {answers} answers to {questions} questions")]
    Miscount {
        /// How many words it was given.
        questions: usize,
        /// How many answers it returned.
        answers: usize,
    },
    /// An oracle over bytes was used in a run over characters.
    #[error("the oracle reads bytes, and was asked about the character {0:#x}")]
    NotAByte(Terminal),
    /// The oracle both accepted and rejected an input.
    #[error(
        "the oracle is inconsistent: it {} {}, and {} it when asked again",
        verb(*.first), Quoted(.input), verb(!*.first)
    )]
    Inconsistent {
        /// The input.
        input: String,
        /// The earlier answer.
        first: bool,
    },
    /// The program disagrees with stored answers that the caller vouched for.
    #[error(
        "the oracle has changed: it {} {} when {} was written, and {} it now",
        verb(*.stored), Quoted(.input), .cache.display(), verb(!*.stored)
    )]
    Changed {
        /// The input.
        input: String,
        /// The stored answer.
        stored: bool,
        /// The cache's file.
        cache: PathBuf,
    },
    /// A command is empty or has an unclosed quotation mark.
    #[error("the oracle's command {0:?} is empty or has an unclosed quotation mark")]
    BadCommand(String),
    /// The program cannot be started or waited for.
    #[error("cannot run the oracle `{command}`")]
    Run {
        /// The command.
        command: String,
        /// The system's reason.
        source: io::Error,
    },
    /// A line server ended of its own accord.
    #[error(
        "the oracle `{command}` exited ({status}) instead of answering {}{}",
        Quoted(.input), quote_stderr(.stderr)
    )]
    Exited {
        /// The command.
        command: String,
        /// How it ended.
        status: ExitStatus,
        /// The first input that it left unanswered.
        input: String,
        /// The end of its standard error.
        stderr: String,
    },
    /// A line server printed something other than an answer.
    #[error(
        "the oracle `{command}` answered {} to {}; an answer is a line with 1 or 0",
        Quoted(.line), Quoted(.input)
    )]
    Nonsense {
        /// The command.
        command: String,
        /// The input.
        input: String,
        /// What it printed.
        line: String,
    },
    /// A line server printed more lines than it was given.
    #[error("the oracle `{command}` printed {} unasked; it must print one line per input", Quoted(.line))]
    Unasked {
        /// The command.
        command: String,
        /// What it printed.
        line: String,
    },
    /// The program ran out of time twice on one input.
    #[error("the oracle `{command}` timed out twice on {}, with a limit of {timeout:?}", Quoted(.input))]
    TimedOut {
        /// The command.
        command: String,
        /// The input.
        input: String,
        /// The time allowed for each try.
        timeout: Duration,
    },
    /// An answer or an input cannot be written to disk.
    #[error("cannot write {}", .path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The run was cancelled while the oracle was at work.
    #[error("the query was cancelled")]
    Cancelled,
    /// A failure in the caller's own oracle.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

fn verb(answer: bool) -> &'static str {
    if answer { "accepted" } else { "rejected" }
}

fn quote_stderr(stderr: &str) -> String {
    if stderr.is_empty() { String::new() } else { format!("; it said {}", Quoted(stderr)) }
}
