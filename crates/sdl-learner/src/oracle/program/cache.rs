//! A program's answers, kept on disk from one run to the next.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use cfg_core::TerminalKind;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::query::Outcome;
use crate::oracle::error::{Excerpt, OracleError};

const FORMAT: &str = "elenchus query cache";
const VERSION: u64 = 1;
/// The most bytes in a line, so that a file that is no cache is refused before it is read whole.
const LINE_LENGTH: u64 = 1 << 28;

/// A file of answers, for [`Program::cache`](crate::oracle::Program::cache).
///
/// It is JSON lines: a header with a version, then one line per answer, appended as it arrives.
/// A last line that a kill tore off is dropped. One run at a time can hold the file.
#[derive(Debug)]
pub struct QueryCache {
    path: PathBuf,
    file: File,
    outcomes: IndexMap<Box<str>, Outcome, FxBuildHasher>,
    /// How many of the outcomes are from earlier runs.
    inherited: usize,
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
    #[error("it has version {0}, and this release reads only version {VERSION}")]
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
    #[error("line {line} contradicts an earlier answer for {}", Excerpt(.input))]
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

/// The second half of a line `[input, reply]`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Timeout,
    Signal(i32),
    #[serde(untagged)]
    Answer(bool),
}

impl QueryCache {
    /// Opens the cache at `path` for inputs of `kind`, and creates it if there is none.
    ///
    /// # Errors
    /// If the file is in use, is something else, or is damaged before its last line.
    pub fn open(path: impl AsRef<Path>, kind: TerminalKind) -> Result<Self, CacheError> {
        let path = path.as_ref();
        let file = File::options().read(true).append(true).create(true).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(CacheError::NotACache);
        }
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CacheError::Busy);
        }
        let mut cache =
            Self { path: path.into(), file, outcomes: IndexMap::default(), inherited: 0 };
        cache.load(if kind == TerminalKind::Bytes { "bytes" } else { "text" })?;
        cache.inherited = cache.outcomes.len();
        Ok(cache)
    }

    /// How many inputs it has an outcome for.
    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn get(&self, input: &str) -> Option<Outcome> {
        self.outcomes.get(input).copied()
    }

    /// Whether an earlier run asked about `input`.
    pub(super) fn is_inherited(&self, input: &str) -> bool {
        self.outcomes.get_index_of(input).is_some_and(|index| index < self.inherited)
    }

    pub(super) fn record(&mut self, input: &str, outcome: Outcome) -> Result<(), OracleError> {
        let reply = match outcome {
            Outcome::Accepted | Outcome::Rejected => Reply::Answer(outcome == Outcome::Accepted),
            Outcome::Crashed(signal) => Reply::Signal(signal),
            Outcome::TimedOut => Reply::Timeout,
        };
        // One unbuffered write, so that a kill loses nothing that has arrived.
        (self.file.write_all(&json_line(&(input, reply))))
            .map_err(|source| OracleError::Write { path: self.path.clone(), source })?;
        self.outcomes.insert(input.into(), outcome);
        Ok(())
    }

    /// Up to `count` answers, half of them yes, from all over the file. Each is the longest input
    /// of its stretch, which exercises the most of the program.
    pub(super) fn spot_checks(&self, count: usize) -> Vec<(String, bool)> {
        let mut chosen = Vec::new();
        for answer in [true, false] {
            let inputs: Vec<&str> = (self.outcomes.iter())
                .filter(|&(_, &outcome)| outcome == Outcome::answer(answer))
                .map(|(input, _)| &**input)
                .collect();
            let stretches = inputs.chunks(inputs.len().div_ceil(count / 2).max(1));
            let longest = stretches.filter_map(|inputs| inputs.iter().max_by_key(|s| s.len()));
            chosen.extend(longest.map(|&input| (input.to_owned(), answer)));
        }
        chosen
    }

    /// Reads the file, and leaves it with a header and a whole last line.
    fn load(&mut self, inputs: &'static str) -> Result<(), CacheError> {
        let header =
            json_line(&Header { format: FORMAT.into(), version: VERSION, inputs: inputs.into() });
        let mut reader = BufReader::new(self.file.try_clone()?);
        let (mut line, mut whole, mut has_header) = (Vec::new(), 0, false);
        for number in 1.. {
            line.clear();
            let length = reader.by_ref().take(LINE_LENGTH).read_until(b'\n', &mut line)? as u64;
            let content = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line).trim_ascii();
            let read = match has_header {
                _ if content.is_empty() => Ok(()),
                true => self.read_answer(content, number),
                false => check_header(content, inputs).map(|()| has_header = true),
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
                Err(CacheError::NotACache) if header.starts_with(&line) => self.file.set_len(0)?,
                Err(error) => return Err(error),
            }
            break;
        }
        if !has_header {
            self.file.write_all(&header)?;
        }
        Ok(())
    }

    fn read_answer(&mut self, content: &[u8], line: usize) -> Result<(), CacheError> {
        let (input, reply): (Box<str>, Reply) =
            serde_json::from_slice(content).map_err(|_| CacheError::Damaged(line))?;
        let outcome = match reply {
            Reply::Answer(answer) => Outcome::answer(answer),
            Reply::Signal(signal) => Outcome::Crashed(signal),
            Reply::Timeout => Outcome::TimedOut,
        };
        if self.get(&input).is_some_and(|old| old != outcome && old != Outcome::TimedOut) {
            return Err(CacheError::Contradiction { line, input: input.into() });
        }
        self.outcomes.insert(input, outcome);
        Ok(())
    }
}

impl Drop for QueryCache {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is starting shares the file.
        let _ = self.file.unlock();
    }
}

fn check_header(content: &[u8], wanted: &'static str) -> Result<(), CacheError> {
    let header = serde_json::from_slice::<Header>(content).ok();
    match header.filter(|header| header.format == FORMAT) {
        None => Err(CacheError::NotACache),
        Some(header) if header.version != VERSION => Err(CacheError::Version(header.version)),
        Some(Header { inputs: stored, .. }) if stored != wanted => {
            Err(CacheError::Inputs { stored, wanted })
        }
        Some(_) => Ok(()),
    }
}

fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("headers and answers have no maps");
    line.push(b'\n');
    line
}
