//! The inputs on which an oracle crashed, or said "no" in an unusual way.
//!
//! An exit status alone does not tell a crash from a rejection: one program exits with 101 only
//! when it has a bug, and another unwraps its parser's result. So a status is judged against the
//! program's usual "no", which is its most frequent one.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cfg_core::files::write_atomically;
use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_64;

use super::outcome::Outcome;

/// Some programs abort on every invalid input, which would otherwise fill the folder.
const MOST_SAVED: usize = 1000;

/// An input on which a program was killed or failed, or a closure panicked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// The input, as the oracle got it.
    pub input: Vec<u8>,
    /// The signal, the status or the panic's message.
    pub cause: Outcome,
    /// Whether the input counts as rejected. If a second try brought an answer, that counts.
    pub repeats: bool,
    /// The file that holds the input. Only a program's first 1,000 crashes get one.
    pub path: Option<PathBuf>,
}

/// An exit status that is neither the program's usual "no" nor that of a crash.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnusualStatus {
    /// The status.
    pub status: i32,
    /// How many queries ended with it.
    pub count: u64,
    /// The shortest of their inputs.
    pub input: Vec<u8>,
}

/// Every outcome of one oracle that was neither a plain yes nor a plain no.
#[derive(Debug, Default)]
pub(crate) struct Incidents {
    /// Those that may turn out to be the usual "no" are among them.
    crashes: IndexMap<Vec<u8>, Crash>,
    statuses: IndexMap<i32, UnusualStatus>,
    /// Rejections with no status, as from a server or a cache.
    rejections: u64,
    saved: usize,
    /// The usual "no" at the time of the last saving, or `None` if a crash has come since. While
    /// it stays the same, there is nothing new to save.
    usual_when_saved: Option<Option<i32>>,
}

impl Incidents {
    /// Notes the outcome of an input of some `length`, which is made only if it is to be kept.
    pub(crate) fn record(&mut self, outcome: &Outcome, length: usize, input: impl Fn() -> Vec<u8>) {
        match *outcome {
            Outcome::Rejected => self.rejections += 1,
            Outcome::Status(status) => {
                let new = || UnusualStatus { status, count: 0, input: input() };
                let tally = self.statuses.entry(status).or_insert_with(new);
                tally.count += 1;
                if length < tally.input.len() {
                    tally.input = input();
                }
            }
            _ => {}
        }
        if outcome.looks_like_a_crash() {
            self.add_crash(input(), outcome, true);
        }
    }

    pub(super) fn add_crash(&mut self, input: Vec<u8>, cause: &Outcome, repeats: bool) {
        if !self.is_usual(cause) {
            self.usual_when_saved = None;
        }
        let crash = Crash { input: input.clone(), cause: cause.clone(), repeats, path: None };
        self.crashes.entry(input).or_insert(crash).repeats |= repeats;
    }

    pub(crate) fn crashes(&self) -> Vec<&Crash> {
        self.crashes.values().filter(|crash| !self.is_usual(&crash.cause)).collect()
    }

    pub(crate) fn unusual_statuses(&self) -> Vec<&UnusualStatus> {
        let is_plain = |tally: &&UnusualStatus| !Outcome::Status(tally.status).looks_like_a_crash();
        let commonest = self.commonest().map(|tally| tally.status);
        self.statuses
            .values()
            .filter(is_plain)
            .filter(|tally| Some(tally.status) != commonest)
            .collect()
    }

    /// Puts each crash that has no file yet into `folder`. One that cannot be written stays
    /// without a path, which is no reason to end a run.
    pub(super) fn save(&mut self, folder: &Path, suffix: &str) {
        let usual = self.usual_status();
        if self.saved == MOST_SAVED || self.usual_when_saved.replace(usual) == Some(usual) {
            return;
        }
        let is_due = |crash: &&mut Crash| {
            crash.path.is_none() && usual.is_none_or(|usual| crash.cause != Outcome::Status(usual))
        };
        for crash in self.crashes.values_mut().filter(is_due).take(MOST_SAVED - self.saved) {
            crash.path = save(crash, folder, suffix).ok();
            self.saved += 1;
        }
    }

    fn commonest(&self) -> Option<&UnusualStatus> {
        self.statuses.values().max_by_key(|tally| (tally.count, Reverse(tally.status)))
    }

    pub(super) fn usual_status(&self) -> Option<i32> {
        self.commonest().filter(|tally| tally.count > self.rejections).map(|tally| tally.status)
    }

    fn is_usual(&self, cause: &Outcome) -> bool {
        matches!(*cause, Outcome::Status(status) if self.usual_status() == Some(status))
    }
}

fn save(crash: &Crash, folder: &Path, suffix: &str) -> io::Result<PathBuf> {
    // Named by content, so that one run never overwrites another's findings.
    let cause = crash.cause.to_string().replace(' ', "-");
    let path = folder.join(format!("{cause}-{:016x}{suffix}", xxh3_64(&crash.input)));
    fs::create_dir_all(folder)?;
    write_atomically(&path, &crash.input[..])?;
    Ok(path)
}
