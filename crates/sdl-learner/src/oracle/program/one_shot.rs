//! One process per query.

use std::io::{self, Seek, Write};

use tempfile::NamedTempFile;

use super::child::Descriptor;
use super::command::{CommandLine, Settings};
use super::process::{Process, outcome};
use crate::oracle::error::OracleError;
use crate::oracle::outcome::Outcome;

/// Stands in a command for the path of the input.
const PLACEHOLDER: &str = "{}";

/// Runs `command` on `input`. The second result is the end of its standard error.
pub(super) fn run(
    command: &CommandLine,
    input: &str,
    settings: &Settings,
) -> Result<(Outcome, String), OracleError> {
    let mut words = command.words.clone();
    let (stdin, _file) = attach_input(&mut words[1..], input, settings)
        .map_err(|source| OracleError::Write { path: tempfile::env::temp_dir(), source })?;
    let process = Process::spawn(&settings.spawner, &words, stdin, None);
    let process = process.map_err(|error| command.cannot_run(error))?;
    let Some(status) = command.wait(&process, settings)? else {
        return Ok((Outcome::TimedOut, String::new()));
    };
    let stderr = process.finish();
    match outcome(status) {
        Outcome::Accepted if settings.rejects_on_stderr && !stderr.is_empty() => {
            Ok((Outcome::Rejected, stderr))
        }
        outcome => Ok((outcome, stderr)),
    }
}

/// The standard input, or the file that `arguments` now name. Standard input is a file too, not a
/// pipe, so a program may read as little of it as it likes.
fn attach_input(
    arguments: &mut [String],
    input: &str,
    settings: &Settings,
) -> io::Result<(Option<Descriptor>, Option<NamedTempFile>)> {
    let content = settings.content(input);
    if !arguments.iter().any(|argument| argument.contains(PLACEHOLDER)) {
        let mut file = tempfile::tempfile()?;
        file.write_all(&content)?;
        file.rewind()?;
        return Ok((Some(file.into()), None));
    }
    let mut file = tempfile::Builder::new().prefix("input").suffix(&settings.suffix).tempfile()?;
    file.write_all(&content)?;
    for argument in arguments {
        *argument = argument.replace(PLACEHOLDER, &file.path().to_string_lossy());
    }
    Ok((None, Some(file)))
}
