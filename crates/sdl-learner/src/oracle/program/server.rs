//! A long-lived process that reads one JSON string per line, and prints `1` or `0` for each.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use cfg_core::quoting::ascii_json_string;

use super::command::{CommandLine, Settings};
use super::process::{GRACE, Process, WaitError, outcome, receive};
use crate::oracle::error::OracleError;
use crate::oracle::outcome::Outcome;

/// The most bytes read as one line, and the most lines read ahead, so that a server that
/// floods its output costs no memory.
const LINE_LENGTH: u64 = 200;
const LINES_AHEAD: usize = 1024;

/// Each pipe has a thread, so a batch of any size can be sent while its answers come back.
pub(super) struct Server {
    requests: Sender<String>,
    lines: Receiver<String>,
    process: Process,
    command: CommandLine,
}

impl Server {
    pub(super) fn start(command: &CommandLine, settings: &Settings) -> io::Result<Self> {
        let ((its_stdin, mut stdin), (stdout, its_stdout)) = (io::pipe()?, io::pipe()?);
        let (its_stdin, its_stdout) = (Some(its_stdin.into()), Some(its_stdout.into()));
        let process = Process::spawn(&settings.spawner, &command.words, its_stdin, its_stdout)?;

        let (requests, unsent) = mpsc::channel::<String>();
        // A failed write means that the server has ended, which its reader will notice.
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        let (sender, lines) = mpsc::sync_channel(LINES_AHEAD);
        thread::Builder::new().spawn(move || forward_lines(stdout, &sender))?;
        Ok(Self { requests, lines, process, command: command.clone() })
    }

    /// Sends `inputs` at once. Everything sent earlier must have been answered.
    pub(super) fn send(&self, inputs: &[&str]) -> Result<(), OracleError> {
        if let Ok(line) = self.lines.try_recv() {
            return Err(match answer(&line) {
                Some(_) => OracleError::Unasked { command: self.command.text.clone(), line },
                None => self.nonsense(inputs[0], line),
            });
        }
        let _ = self
            .requests
            .send(inputs.iter().map(|input| ascii_json_string(input) + "\n").collect());
        Ok(())
    }

    /// The outcome for `input`, the oldest one unanswered. Answers come in order, so a crash
    /// or a silence is that input's doing. `extra` is added to the time-out.
    pub(super) fn outcome(
        &self,
        input: &str,
        extra: Duration,
        settings: &Settings,
    ) -> Result<Outcome, OracleError> {
        match receive(&self.lines, settings.timeout.saturating_add(extra), &settings.cancel) {
            Ok(line) => answer(&line).ok_or_else(|| self.nonsense(input, line)),
            Err(WaitError::TimedOut) => Ok(Outcome::TimedOut),
            Err(WaitError::Cancelled) => Err(OracleError::Cancelled),
            Err(WaitError::Closed) => match self.command.wait(&self.process, settings)? {
                None => Ok(Outcome::TimedOut),
                Some(status) => match outcome(status) {
                    // A panic, or a shell's word for a signal. Other statuses, such as ssh's 255
                    // and a shell's 127, say that the server is gone and not that the input is bad.
                    crash @ (Outcome::Signal(_) | Outcome::Status(101 | 129..=192)) => Ok(crash),
                    _ => Err(OracleError::Exited {
                        command: self.command.text.clone(),
                        status,
                        input: input.into(),
                        stderr: self.process.stderr_tail(),
                    }),
                },
            },
        }
    }

    /// Closes the server's input, so that it, or `ssh` on its behalf, can end in good order.
    /// The process is killed when the result is dropped.
    pub(super) fn close(self) -> ClosingServer {
        ClosingServer(self.process)
    }

    fn nonsense(&self, input: &str, line: String) -> OracleError {
        OracleError::Nonsense { command: self.command.text.clone(), input: input.into(), line }
    }
}

/// A server that has been told to end.
pub(super) struct ClosingServer(Process);

impl ClosingServer {
    /// Gives all of `servers` one grace period, then kills those that are left.
    pub(super) fn finish(servers: Vec<Self>) {
        let began = Instant::now();
        for Self(process) in servers {
            let _ = process.exit.recv_timeout(GRACE.saturating_sub(began.elapsed()));
        }
    }
}

fn forward_lines(pipe: impl Read, lines: &SyncSender<String>) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    while let Ok(1..) = pipe.by_ref().take(LINE_LENGTH).read_until(b'\n', &mut line) {
        if lines.send(String::from_utf8_lossy(line.trim_ascii()).into()).is_err() {
            return;
        }
        line.clear();
    }
}

fn answer(line: &str) -> Option<Outcome> {
    matches!(line, "1" | "0").then(|| (line == "1").into())
}
