//! The query cache's file.
//!
//! It is JSON lines, and is only ever appended to. After the header, a row `[input, outcome]`
//! belongs to the program that the last mark above it names, and a repeated row confirms the
//! first. Version 1 had no marks, so its rows belong to no program until one adopts them.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use cfg_core::TerminalKind;
use cfg_core::quoting::Quoted;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::oracle::error::OracleError;
use crate::oracle::outcome::Outcome;

const FORMAT: &str = "elenchus query cache";
const VERSION: u64 = 2;
/// The most bytes in a line, so that a file that is no cache is refused before it is read whole.
const LINE_LENGTH: u64 = 1 << 28;

#[derive(Clone, Debug)]
pub(super) struct CacheEntry {
    pub(super) outcome: Outcome,
    pub(super) is_confirmed: bool,
}

pub(super) type Entries = IndexMap<Box<str>, CacheEntry, FxBuildHasher>;

/// The entries of each program. The last is the program that was asked last.
#[derive(Debug)]
pub(super) struct Sections(IndexMap<Option<Fingerprint>, Entries>);

#[derive(Debug)]
pub(super) struct CacheFile {
    path: PathBuf,
    file: File,
    /// Where the header has the digit of version 1, which the first mark outdates.
    old_version: Option<u64>,
}

/// Why a file cannot serve as a query cache. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CacheError {
    /// It cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Another run holds it.
    #[error("another run is using it")]
    Busy,
    /// It does not start with a cache's header.
    #[error("it is not a query cache")]
    NotACache,
    /// A later release wrote it.
    #[error("it has version {0}, and this release reads up to version {VERSION}")]
    Version(u64),
    /// Its inputs are bytes and the run's are text, or the other way round.
    #[error("its inputs are {stored}, and this run's are {wanted}")]
    Inputs {
        /// What the file holds.
        stored: String,
        /// What the run needs.
        wanted: &'static str,
    },
    /// A line, counted from one, is not an answer.
    #[error("line {0} is damaged; delete that line to keep the other answers")]
    Damaged(usize),
    /// It has both answers for one input.
    #[error("line {line} contradicts an earlier answer for {}", Quoted(.input))]
    Contradiction {
        /// The later line, counted from one.
        line: usize,
        /// The input.
        input: String,
    },
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default)]
    inputs: String,
}

/// The second half of a row.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredOutcome {
    Timeout,
    Signal(i32),
    Status(i32),
    Panic(String),
    #[serde(untagged)]
    Answer(bool),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum SectionMark {
    /// The rows below are this program's.
    Program(Option<Fingerprint>),
    /// So are those of the program above.
    Adopted(Fingerprint),
    /// The rows that the current program has so far are not to be believed.
    Discarded,
}

impl Sections {
    pub(super) fn latest(&self) -> (Option<&Fingerprint>, &Entries) {
        let (program, entries) = self.0.last().expect("there is a section for no program");
        (program.as_ref(), entries)
    }

    /// The section of `program`, or else the latest with its command, or else the latest.
    pub(super) fn likeliest(&self, program: &Fingerprint) -> (Option<&Fingerprint>, &Entries) {
        let named = self.0.iter().filter_map(|(author, entries)| Some((author.as_ref()?, entries)));
        let related = named.filter(|(author, _)| author.has_command_of(program));
        let closest = related.max_by_key(|&(author, _)| author == program);
        closest.map_or_else(|| self.latest(), |(author, entries)| (Some(author), entries))
    }

    pub(super) fn largest(&self) -> (Option<&Fingerprint>, &Entries) {
        let largest = self.0.iter().max_by_key(|(_, entries)| entries.len());
        largest.map_or_else(|| self.latest(), |(author, entries)| (author.as_ref(), entries))
    }

    pub(super) fn take(&mut self, program: &Option<Fingerprint>) -> Entries {
        self.0.swap_remove(program).unwrap_or_default()
    }

    fn current(&mut self) -> &mut Entries {
        self.0.last_mut().expect("there is a section for no program").1
    }

    fn read(&mut self, content: &[u8], line: usize) -> Result<(), CacheError> {
        let damaged = |_| CacheError::Damaged(line);
        if content.starts_with(b"[") {
            let (input, reply) = serde_json::from_slice(content).map_err(damaged)?;
            return self.read_row(input, reply, line);
        }
        let (program, mut entries) = match serde_json::from_slice(content).map_err(damaged)? {
            SectionMark::Program(program) => (program, Entries::default()),
            SectionMark::Adopted(program) => (Some(program), self.current().clone()),
            SectionMark::Discarded => {
                self.current().clear();
                return Ok(());
            }
        };
        entries.extend(self.0.shift_remove(&program).unwrap_or_default());
        self.0.insert(program, entries);
        Ok(())
    }

    fn read_row(
        &mut self,
        input: Box<str>,
        reply: StoredOutcome,
        line: usize,
    ) -> Result<(), CacheError> {
        let outcome = match reply {
            StoredOutcome::Answer(answer) => answer.into(),
            StoredOutcome::Signal(signal) => Outcome::Signal(signal),
            StoredOutcome::Status(status) => Outcome::Status(status),
            StoredOutcome::Panic(message) => Outcome::Panic(message),
            StoredOutcome::Timeout => Outcome::TimedOut,
        };
        let old = self.current().get(&input).map(|entry| &entry.outcome);
        if old.is_some_and(|old| *old != outcome && old.answer().is_some()) {
            return Err(CacheError::Contradiction { line, input: input.into() });
        }
        let is_confirmed = old == Some(&outcome);
        self.current().insert(input, CacheEntry { outcome, is_confirmed });
        Ok(())
    }
}

impl CacheFile {
    pub(super) fn open(path: &Path, kind: TerminalKind) -> Result<(Self, Sections), CacheError> {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(CacheError::NotACache);
        }
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CacheError::Busy);
        }
        let mut cache = Self { path: path.into(), file, old_version: None };
        let sections = cache.load(if kind == TerminalKind::Bytes { "bytes" } else { "text" })?;
        Ok((cache, sections))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn append(&mut self, input: &str, outcome: &Outcome) -> Result<(), OracleError> {
        let reply = match outcome {
            Outcome::Accepted | Outcome::Rejected => StoredOutcome::Answer(outcome.is_accepted()),
            Outcome::Signal(signal) => StoredOutcome::Signal(*signal),
            Outcome::Status(status) => StoredOutcome::Status(*status),
            Outcome::Panic(message) => StoredOutcome::Panic(message.clone()),
            Outcome::TimedOut => StoredOutcome::Timeout,
        };
        self.write(&(input, reply))
    }

    pub(super) fn mark(&mut self, mark: &SectionMark) -> Result<(), OracleError> {
        if let Some(offset) = self.old_version.take() {
            // One byte is written whole or not at all, and the rest is valid in both versions.
            let upgrade = |mut file: File| {
                file.seek(SeekFrom::Start(offset)).and_then(|_| write!(file, "{VERSION}"))
            };
            let upgraded = File::options().write(true).open(&self.path).and_then(upgrade);
            upgraded.map_err(|source| OracleError::Write { path: self.path.clone(), source })?;
        }
        self.write(mark)
    }

    /// One unbuffered write, so that a kill loses nothing that has arrived.
    fn write(&mut self, line: &impl Serialize) -> Result<(), OracleError> {
        (self.file.write_all(&json_line(line)))
            .map_err(|source| OracleError::Write { path: self.path.clone(), source })
    }

    /// Reads the file, and leaves it with a header and a whole last line.
    fn load(&mut self, inputs: &'static str) -> Result<Sections, CacheError> {
        let header =
            |version| json_line(&Header { format: FORMAT.into(), version, inputs: inputs.into() });
        let is_torn_header =
            |line: &[u8]| (1..=VERSION).any(|version| header(version).starts_with(line));
        let mut sections = Sections(IndexMap::from([(None, Entries::default())]));
        let mut reader = BufReader::new(self.file.try_clone()?);
        let (mut line, mut whole, mut has_header) = (Vec::new(), 0, false);
        for number in 1.. {
            line.clear();
            let length = reader.by_ref().take(LINE_LENGTH).read_until(b'\n', &mut line)? as u64;
            let content = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
            let read = match has_header {
                _ if content.is_empty() => Ok(()),
                true => sections.read(content, number),
                false => check_header(content, inputs).map(|version| {
                    has_header = true;
                    // No other field of a header has a digit.
                    let digit = line.iter().position(|&byte| byte == b'1').filter(|_| version == 1);
                    self.old_version = digit.map(|column| whole + column as u64);
                }),
            };
            if line.ends_with(b"\n") {
                read?;
                whole += length;
                continue;
            }
            match read {
                Ok(()) if line.is_empty() => {}
                Ok(()) => self.file.write_all(b"\n")?,
                Err(CacheError::Damaged(_)) if length < LINE_LENGTH => self.file.set_len(whole)?,
                Err(CacheError::NotACache) if is_torn_header(&line) => self.file.set_len(0)?,
                Err(error) => return Err(error),
            }
            break;
        }
        if !has_header {
            self.file.write_all(&header(VERSION))?;
        }
        Ok(sections)
    }
}

impl Drop for CacheFile {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the file.
        let _ = self.file.unlock();
    }
}

/// The version.
fn check_header(content: &[u8], wanted: &'static str) -> Result<u64, CacheError> {
    let header = serde_json::from_slice::<Header>(content).ok();
    match header.filter(|header| header.format == FORMAT) {
        None => Err(CacheError::NotACache),
        Some(header) if !(1..=VERSION).contains(&header.version) => {
            Err(CacheError::Version(header.version))
        }
        Some(Header { inputs: stored, .. }) if stored != wanted => {
            Err(CacheError::Inputs { stored, wanted })
        }
        Some(header) => Ok(header.version),
    }
}

fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("all keys are strings");
    line.push(b'\n');
    line
}
