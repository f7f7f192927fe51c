//! A child process that can be waited for with a deadline, and that leaves nothing behind.

use std::io::{self, Read};
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfg_core::run::CancelToken;

use super::child::{Child, Descriptor, Spawner};
use crate::oracle::outcome::Outcome;

/// How often a wait looks at the cancel token.
const TICK: Duration = Duration::from_millis(50);
/// How long a process, or its pipe, gets to wind down.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// How many bytes from the end of standard error are kept for messages.
const STDERR_KEPT: usize = 400;

/// A running program. When it exits, its process group is killed. If it is dropped before it has
/// [finished](Self::finish), so is every descendant that the system lets us find.
pub(super) struct Process {
    child: Arc<Child>,
    pub exit: Receiver<io::Result<ExitStatus>>,
    stderr: Receiver<String>,
    /// Whether it is known to have left nothing behind.
    is_finished: bool,
}

impl Process {
    pub(super) fn spawn(
        spawner: &Spawner,
        words: &[String],
        stdin: Option<Descriptor>,
        stdout: Option<Descriptor>,
    ) -> io::Result<Self> {
        let (pipe, end) = io::pipe()?;
        let child = Arc::new(spawner.spawn(words, [stdin, stdout, Some(end.into())])?);
        let ((report_exit, exit), (report_stderr, stderr)) = (mpsc::channel(), mpsc::channel());
        let process = Self { child: Arc::clone(&child), exit, stderr, is_finished: false };
        thread::Builder::new().spawn(move || report_stderr.send(tail(pipe)))?;
        thread::Builder::new().spawn(move || {
            let status = child.wait();
            child.kill_group();
            drop(child);
            report_exit.send(status)
        })?;
        Ok(process)
    }

    /// The end of what a process that has exited wrote to its standard error.
    pub(super) fn stderr_tail(&self) -> String {
        self.stderr.recv_timeout(TICK).unwrap_or_else(|_| {
            // Only a descendant outside the process group can still hold the pipe open.
            self.child.kill_all();
            self.stderr.recv_timeout(GRACE).unwrap_or_default()
        })
    }

    /// Like [`stderr_tail`](Self::stderr_tail), and spares the drop its search for descendants.
    pub(super) fn finish(mut self) -> String {
        self.is_finished = true;
        self.stderr_tail()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_finished {
            self.child.kill_all();
            // The waiting thread hangs up once the child has ended.
            _ = self.exit.recv_timeout(GRACE);
        }
    }
}

/// What the end of a process says about its input.
pub(super) fn outcome(status: ExitStatus) -> Outcome {
    let signal = cfg_select! {
        unix => { std::os::unix::process::ExitStatusExt::signal(&status) }
        _ => { status.code().filter(|&code| code < 0) }
    };
    match (signal, status.code()) {
        (Some(signal), _) => Outcome::Signal(signal),
        (None, Some(code @ 1..)) => Outcome::Status(code),
        (None, _) => Outcome::Accepted,
    }
}

/// Drains `pipe`, so that its writer never blocks, and returns its end.
fn tail(mut pipe: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = pipe.read(&mut buffer) {
        kept.extend_from_slice(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(STDERR_KEPT));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}

/// Why a wait brought nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WaitError {
    TimedOut,
    Cancelled,
    Closed,
}

/// The next message, unless time runs out or the run is cancelled first.
pub(super) fn receive<T>(
    receiver: &Receiver<T>,
    timeout: Duration,
    cancel: &CancelToken,
) -> Result<T, WaitError> {
    let began = Instant::now();
    loop {
        match receiver.recv_timeout(timeout.saturating_sub(began.elapsed()).min(TICK)) {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Disconnected) => return Err(WaitError::Closed),
            Err(_) if cancel.is_cancelled() => return Err(WaitError::Cancelled),
            Err(_) if began.elapsed() >= timeout => return Err(WaitError::TimedOut),
            Err(_) => {}
        }
    }
}
