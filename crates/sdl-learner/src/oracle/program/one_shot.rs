//! One process per query.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

use super::process::{Process, signal};
use super::query::{CommandLine, Outcome, Settings};
use crate::oracle::error::OracleError;

/// Stands in a command for the path of the input.
const PLACEHOLDER: &str = "{}";

/// Runs `command` on `input`. The second result is the end of `stderr`, if that is a pipe.
pub(super) fn run(
    command: &CommandLine,
    input: &str,
    settings: &Settings,
    stderr: Stdio,
) -> Result<(Outcome, String), OracleError> {
    let mut child = Command::new(&command.program);
    child.stdout(Stdio::null()).stderr(stderr);
    let _file = attach_input(&mut child, &command.arguments, input, settings)
        .map_err(|source| OracleError::Write { path: tempfile::env::temp_dir(), source })?;
    let process = Process::spawn(&mut child).map_err(|error| command.cannot_run(error))?;
    Ok(match command.wait(&process, settings)? {
        Some(status) => (
            signal(status).map_or(Outcome::answer(status.success()), Outcome::Crashed),
            process.last_words(),
        ),
        None => (Outcome::TimedOut, String::new()),
    })
}

/// Standard input is a file too, not a pipe, so a program may read as little of it as it likes.
fn attach_input(
    child: &mut Command,
    arguments: &[String],
    input: &str,
    settings: &Settings,
) -> io::Result<Option<NamedTempFile>> {
    let content = settings.content(input);
    if !arguments.iter().any(|argument| argument.contains(PLACEHOLDER)) {
        let mut file = tempfile::tempfile()?;
        file.write_all(&content)?;
        file.rewind()?;
        child.args(arguments).stdin(file);
        return Ok(None);
    }
    let mut file = tempfile::Builder::new().prefix("input").suffix(&settings.suffix).tempfile()?;
    file.write_all(&content)?;
    let path = file.path().to_string_lossy();
    child.args(arguments.iter().map(|argument| argument.replace(PLACEHOLDER, &path)));
    child.stdin(Stdio::null());
    Ok(Some(file))
}
