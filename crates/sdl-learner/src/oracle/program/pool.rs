//! Workers that share out a batch, and try again after a crash or a time-out.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::command::{CommandLine, Settings};
use super::one_shot;
use super::server::{ClosingServer, Server};
use crate::oracle::error::OracleError;
use crate::oracle::outcome::Outcome;

/// How the program takes its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    OneShot,
    Lines,
}

/// What became of one input of a batch.
pub(super) struct Reply<'a> {
    pub index: usize,
    pub command: &'a CommandLine,
    /// The first try, and the last. They differ only if the first brought no answer.
    pub first: Outcome,
    pub last: Outcome,
}

/// Takes each reply as it arrives, on any thread. An error ends the batch.
pub(super) type ReplySink<'a> = &'a (dyn Fn(Reply) -> Result<(), OracleError> + Sync);

pub(super) struct WorkerPool {
    pub protocol: Protocol,
    pub commands: Vec<CommandLine>,
    /// Workers per command.
    pub jobs: usize,
    /// Made as batches need them.
    workers: Vec<Worker>,
}

impl WorkerPool {
    pub(super) fn new(protocol: Protocol, commands: Vec<CommandLine>) -> Self {
        Self { protocol, commands, jobs: 1, workers: Vec::new() }
    }

    pub(super) fn run(
        &mut self,
        inputs: &[&str],
        settings: &Settings,
        sink: ReplySink,
    ) -> Result<(), OracleError> {
        let count = self.commands.len().saturating_mul(self.jobs).min(inputs.len());
        for index in self.workers.len()..count {
            let command = self.commands[index % self.commands.len()].clone();
            self.workers.push(Worker {
                protocol: self.protocol,
                command,
                server: None,
                start_up: None,
            });
        }
        let chunk = match self.protocol {
            Protocol::OneShot => 1,
            Protocol::Lines if count <= 1 => inputs.len(),
            // Short enough that the workers finish together, long enough to hide a network.
            Protocol::Lines => (inputs.len() / count / 8).max(1),
        };
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let batch = &Batch { inputs, settings, sink, chunk, next, failed };
        let Some((first, others)) = self.workers[..count].split_first_mut() else { return Ok(()) };
        thread::scope(|scope| {
            let others: Vec<_> = (others.iter_mut())
                .map(|worker| {
                    thread::Builder::new().spawn_scoped(scope, move || worker.work(batch))
                })
                .collect();
            let mut result = first.work(batch);
            // If a thread cannot be had, the other workers take its share.
            for thread in others.into_iter().flatten() {
                result = result.and(thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
            }
            result
        })
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        let servers = self.workers.drain(..).filter_map(|worker| worker.server);
        ClosingServer::finish(servers.map(Server::close).collect());
    }
}

/// What the workers share while they work on one batch.
struct Batch<'a> {
    inputs: &'a [&'a str],
    settings: &'a Settings,
    sink: ReplySink<'a>,
    /// How many inputs a worker takes at a time.
    chunk: usize,
    next: AtomicUsize,
    failed: AtomicBool,
}

struct Worker {
    protocol: Protocol,
    command: CommandLine,
    server: Option<Server>,
    /// How long the first server took to give its first answer.
    start_up: Option<Duration>,
}

impl Worker {
    fn work(&mut self, batch: &Batch) -> Result<(), OracleError> {
        let result = self.take_chunks(batch);
        if result.is_err() {
            batch.failed.store(true, Relaxed);
        }
        if batch.failed.load(Relaxed) {
            // It may owe answers, which the next batch would take for its own.
            self.server = None;
        }
        result
    }

    fn take_chunks(&mut self, batch: &Batch) -> Result<(), OracleError> {
        loop {
            let start = batch.next.fetch_add(batch.chunk, Relaxed);
            let end = (start + batch.chunk).min(batch.inputs.len());
            if start >= end {
                return Ok(());
            }
            for index in start..end {
                if batch.failed.load(Relaxed) {
                    return Ok(());
                }
                let pending = &batch.inputs[index..end];
                let first = self.attempt(pending, index > start, batch.settings)?;
                // A loaded machine, or the state that earlier inputs left, may be to blame.
                let last = match self.is_final(&first) {
                    true => first.clone(),
                    false => self.attempt(pending, false, batch.settings)?,
                };
                (batch.sink)(Reply { index, command: &self.command, first, last })?;
            }
        }
    }

    /// Any exit status may be the usual "no" of a command, but a server should not have exited.
    fn is_final(&self, outcome: &Outcome) -> bool {
        let has_exited = matches!(outcome, Outcome::Status(_));
        outcome.answer().is_some() || (has_exited && self.protocol == Protocol::OneShot)
    }

    /// The outcome for the first of `pending`. A server is sent all of them, unless it has them.
    fn attempt(
        &mut self,
        pending: &[&str],
        already_sent: bool,
        settings: &Settings,
    ) -> Result<Outcome, OracleError> {
        if settings.cancel.is_cancelled() {
            return Err(OracleError::Cancelled);
        }
        if self.protocol == Protocol::OneShot {
            return Ok(one_shot::run(&self.command, pending[0], settings)?.0);
        }
        let (began, is_new) = (Instant::now(), self.server.is_none());
        let server = match self.server.take() {
            Some(server) => server,
            None => Server::start(&self.command, settings)
                .map_err(|error| self.command.cannot_run(error))?,
        };
        if is_new || !already_sent {
            server.send(pending)?;
        }
        // Starting an interpreter or logging in to a node is not the input's doing.
        let start_up =
            if is_new { self.start_up.unwrap_or(settings.timeout) } else { Duration::ZERO };
        let outcome = server.outcome(pending[0], start_up.saturating_mul(2), settings)?;
        if self.is_final(&outcome) {
            self.server = Some(server);
            self.start_up.get_or_insert_with(|| began.elapsed());
        }
        Ok(outcome)
    }
}
