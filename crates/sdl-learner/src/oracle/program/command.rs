//! What every way of running a program shares: its command and its settings.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use cfg_core::run::CancelToken;
use cfg_core::{TerminalKind, Terminals};

use super::child::Spawner;
use super::process::{Process, WaitError, receive};
use crate::oracle::error::OracleError;

#[derive(Debug)]
pub(super) struct Settings {
    pub terminals: Terminals,
    pub timeout: Duration,
    pub suffix: String,
    pub rejects_on_stderr: bool,
    pub cancel: CancelToken,
    pub spawner: Spawner,
}

impl Settings {
    /// An input as a file's content.
    pub(super) fn content(&self, input: &str) -> Vec<u8> {
        match self.terminals.kind() {
            TerminalKind::Bytes => self.terminals.join_bytes(&self.terminals.split(input)),
            _ => input.into(),
        }
    }
}

/// A command, split into words as a shell would split it.
#[derive(Clone, Debug)]
pub(super) struct CommandLine {
    pub text: String,
    /// The program, and then its arguments.
    pub words: Vec<String>,
}

impl CommandLine {
    pub(super) fn parse(text: &str) -> Result<Self, OracleError> {
        match shlex::split(text) {
            Some(words) if !words.is_empty() => Ok(Self { text: text.into(), words }),
            _ => Err(OracleError::BadCommand(text.into())),
        }
    }

    pub(super) fn cannot_run(&self, source: io::Error) -> OracleError {
        OracleError::Run { command: self.text.clone(), source }
    }

    /// How `process`, which runs this command, ends; `None` if it does not end in time.
    pub(super) fn wait(
        &self,
        process: &Process,
        settings: &Settings,
    ) -> Result<Option<ExitStatus>, OracleError> {
        match receive(&process.exit, settings.timeout, &settings.cancel) {
            Ok(status) => status.map(Some).map_err(|error| self.cannot_run(error)),
            Err(WaitError::Cancelled) => Err(OracleError::Cancelled),
            Err(WaitError::TimedOut | WaitError::Closed) => Ok(None),
        }
    }
}
