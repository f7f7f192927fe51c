//! A child process that can be waited for with a deadline, and that leaves nothing behind.

use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cfg_core::run::CancelToken;
use shared_child::SharedChild;

/// How often a wait looks at the cancel token.
const TICK: Duration = Duration::from_millis(50);
/// How long a process, or its pipe, gets to wind down.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// How many bytes from the end of standard error are kept for messages.
const STDERR_KEPT: usize = 400;

/// A running program. It and its descendants are killed when it exits or is dropped.
pub(super) struct Process {
    pub child: Arc<SharedChild>,
    pub exit: Receiver<io::Result<ExitStatus>>,
    stderr: Option<Receiver<String>>,
}

impl Process {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        // A group of its own also shields it from Ctrl-C, which would look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let child = Arc::new(SharedChild::spawn(command)?);
        let (sender, exit) = mpsc::channel();
        let mut process = Self { child: Arc::clone(&child), exit, stderr: None };
        if let Some(pipe) = child.take_stderr() {
            let (sender, receiver) = mpsc::channel();
            thread::Builder::new().spawn(move || sender.send(tail(pipe)))?;
            process.stderr = Some(receiver);
        }
        thread::Builder::new().spawn(move || {
            let status = child.wait();
            kill_group(&child);
            sender.send(status)
        })?;
        Ok(process)
    }

    /// The end of what a finished process wrote to its standard error, if that was piped.
    pub(super) fn last_words(&self) -> String {
        self.stderr.as_ref().and_then(|tail| tail.recv_timeout(GRACE).ok()).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !matches!(self.child.try_wait(), Ok(Some(_))) {
            kill_group(&self.child);
            let _ = self.child.kill();
        }
        // The waiting thread hangs up once it has reaped the child and cleared its group.
        let _ = self.exit.recv_timeout(GRACE);
    }
}

#[cfg(unix)]
fn kill_group(leader: &SharedChild) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = i32::try_from(leader.id()).ok().and_then(Pid::from_raw) {
        // It fails when the group is already empty, which is the usual case.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_: &SharedChild) {}

/// The signal that ended a process.
pub(super) fn signal(status: ExitStatus) -> Option<i32> {
    cfg_select! {
        unix => { std::os::unix::process::ExitStatusExt::signal(&status) }
        _ => { status.code().filter(|&code| code < 0) }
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
pub(super) enum Silence {
    TimedOut,
    Cancelled,
    Closed,
}

/// The next message, unless time runs out or the run is cancelled first.
pub(super) fn receive<T>(
    receiver: &Receiver<T>,
    timeout: Duration,
    cancel: &CancelToken,
) -> Result<T, Silence> {
    let began = Instant::now();
    loop {
        match receiver.recv_timeout(timeout.saturating_sub(began.elapsed()).min(TICK)) {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Disconnected) => return Err(Silence::Closed),
            Err(_) if cancel.is_cancelled() => return Err(Silence::Cancelled),
            Err(_) if began.elapsed() >= timeout => return Err(Silence::TimedOut),
            Err(_) => {}
        }
    }
}
