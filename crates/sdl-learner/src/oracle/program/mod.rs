//! A real program as an oracle.

mod cache;
mod crashes;
mod fingerprint;
mod one_shot;
mod pool;
mod process;
mod query;
mod server;

use std::fmt;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use cfg_core::run::CancelToken;
use cfg_core::{Terminal, TerminalKind, Terminals};
use indexmap::IndexSet;

pub use self::cache::{CacheError, QueryCache};
pub use self::crashes::Crash;
use self::crashes::Crashes;
pub use self::fingerprint::files_named;
use self::pool::{Pool, Protocol, Reply};
use self::query::{CommandLine, Outcome, Settings};
use super::error::OracleError;
use super::membership::{Membership, bytes_of};

/// The most inputs that a resumed run asks about twice, and how many of them it starts with.
const MOST_REPEATS: usize = 20;
const SPOT_CHECKS: usize = 16;

/// A program that accepts or rejects inputs.
///
/// It is given a great deal of generated text, so it must only parse its input, **never execute
/// it**. Commands are split into words as a shell would split them, and run without a shell.
/// Nothing is started before the first query, and nothing is left running after the drop.
///
/// ```
/// use sdl_learner::oracle::{Membership, Program};
///
/// let mut oracle = Program::command("grep -qx 'ab*'")?.jobs(2);
/// let (a, b) = ('a'.into(), 'b'.into());
/// assert_eq!(oracle.ask(&[&[a, b, b], &[b, a]])?, [true, false]);
/// assert_eq!(oracle.crashes().len(), 0);
/// # Ok::<(), sdl_learner::OracleError>(())
/// ```
pub struct Program {
    pool: Pool,
    settings: Settings,
    on_timeout: OnTimeout,
    cache: Option<QueryCache>,
    /// Stored answers that the program must confirm before the cache is used.
    spot_checks: Vec<(String, bool)>,
    /// How many more inputs may be asked twice, if the run resumes another.
    repeats_left: Option<usize>,
    crashes: Crashes,
    timeouts: IndexSet<String>,
    queries: u64,
}

/// What it means when the program runs out of time twice on one input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnTimeout {
    /// It is neither yes nor no, so the query fails with [`OracleError::TimedOut`].
    #[default]
    Stop,
    /// The input counts as rejected.
    Reject,
}

impl Program {
    /// How long one query may take, unless [`timeout`](Self::timeout) says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// One process per query, whose exit status 0 accepts. The input is on its standard input, or
    /// in a temporary file whose path replaces `{}` in the arguments.
    ///
    /// # Errors
    /// If `command` is empty or has an unclosed quotation mark.
    pub fn command(command: &str) -> Result<Self, OracleError> {
        Ok(Self::new(Protocol::OneShot, vec![CommandLine::parse(command)?]))
    }

    /// Long-lived processes that share the queries. Each reads one JSON string per line, and
    /// prints and flushes a line with `1` or `0` for each. All must accept the same language.
    ///
    /// # Errors
    /// If there is no command, or one is empty or has an unclosed quotation mark.
    pub fn servers(commands: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, OracleError> {
        let commands = commands.into_iter().map(|command| CommandLine::parse(command.as_ref()));
        match commands.collect::<Result<Vec<_>, _>>()? {
            commands if commands.is_empty() => Err(OracleError::BadCommand(String::new())),
            commands => Ok(Self::new(Protocol::Lines, commands)),
        }
    }

    fn new(protocol: Protocol, commands: Vec<CommandLine>) -> Self {
        Self {
            pool: Pool::new(protocol, commands),
            settings: Settings {
                terminals: Terminals::default(),
                timeout: Self::DEFAULT_TIMEOUT,
                suffix: String::new(),
                cancel: CancelToken::new(),
            },
            on_timeout: OnTimeout::default(),
            cache: None,
            spot_checks: Vec::new(),
            repeats_left: None,
            crashes: Crashes::default(),
            timeouts: IndexSet::new(),
            queries: 0,
        }
    }

    /// Sets what the terminals of a query are. Characters are the default.
    #[must_use]
    pub fn terminals(mut self, terminals: impl Into<Terminals>) -> Self {
        self.settings.terminals = terminals.into();
        self
    }

    /// Runs up to `jobs` copies of each command side by side, and at least one.
    #[must_use]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.pool.jobs = jobs.max(1);
        self
    }

    /// Bounds the time for one query. A server's first answer gets three times as long, and after
    /// a restart twice its first start's time more.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration, then: OnTimeout) -> Self {
        (self.settings.timeout, self.on_timeout) = (timeout, then);
        self
    }

    /// Ends the names of input files with `suffix`, for a program that goes by the extension.
    #[must_use]
    pub fn suffix(mut self, suffix: &str) -> Self {
        self.settings.suffix = suffix.into();
        self
    }

    /// Saves each input that crashes the program in `folder`, which is created when needed.
    #[must_use]
    pub fn save_crashes(mut self, folder: impl Into<PathBuf>) -> Self {
        self.crashes.folder = Some(folder.into());
        self
    }

    /// Answers from `cache` where it can, and keeps every new answer there as it arrives.
    /// At most 20 inputs are asked twice, to notice a program that has changed.
    #[must_use]
    pub fn cache(mut self, cache: QueryCache) -> Self {
        self.spot_checks = cache.spot_checks(SPOT_CHECKS);
        self.repeats_left = (!cache.is_empty()).then(|| MOST_REPEATS - self.spot_checks.len());
        self.cache = Some(cache);
        self
    }

    /// Gives up the queries in progress as soon as `token` is cancelled.
    #[must_use]
    pub fn cancel_with(mut self, token: CancelToken) -> Self {
        self.settings.cancel = token;
        self
    }

    /// The inputs that killed the program, those that the cache recalled included.
    pub fn crashes(&self) -> impl ExactSizeIterator<Item = &Crash> + Clone {
        self.crashes.found.values()
    }

    /// The inputs that count as rejected under [`OnTimeout::Reject`].
    pub fn timeouts(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.timeouts.iter().map(String::as_str)
    }

    /// How many queries the program itself has been asked, without second tries.
    pub fn queries(&self) -> u64 {
        self.queries
    }

    /// Runs a [`command`](Self::command) on `word` once more, for the end of its standard error.
    /// That often says why an input is rejected.
    pub fn complaint(&self, word: &[Terminal]) -> Option<String> {
        let input = self.text(word).ok().filter(|_| self.pool.protocol == Protocol::OneShot)?;
        let ran = one_shot::run(&self.pool.commands[0], &input, &self.settings, Stdio::piped());
        ran.ok().map(|(_, stderr)| stderr).filter(|stderr| !stderr.is_empty())
    }

    fn text(&self, word: &[Terminal]) -> Result<String, OracleError> {
        if self.settings.terminals.kind() == TerminalKind::Bytes {
            bytes_of(word)?;
        }
        Ok(self.settings.terminals.join(word))
    }

    /// What the cache says, if that settles `input` for this run.
    fn recall(&mut self, input: &str) -> Result<Option<bool>, OracleError> {
        let Some(outcome) = self.cache.as_ref().and_then(|cache| cache.get(input)) else {
            return Ok(None);
        };
        match outcome {
            Outcome::TimedOut if self.on_timeout == OnTimeout::Stop => return Ok(None),
            Outcome::TimedOut => drop(self.timeouts.insert(input.into())),
            Outcome::Crashed(signal) => self.crashes.add(input, signal, true, &self.settings)?,
            Outcome::Accepted | Outcome::Rejected => {}
        }
        Ok(Some(outcome == Outcome::Accepted))
    }

    /// Asks the program itself.
    fn run(&mut self, inputs: &[&str]) -> Result<Vec<bool>, OracleError> {
        let Self { pool, settings, on_timeout, cache, crashes, timeouts, queries, .. } = self;
        let mut answers = vec![false; inputs.len()];
        let take = Mutex::new(|Reply { index, command, first, last }: Reply| {
            let input = inputs[index];
            *queries += 1;
            if let (_, Outcome::Crashed(signal)) | (Outcome::Crashed(signal), _) = (first, last) {
                crashes.add(input, signal, !last.is_answer(), settings)?;
            }
            if last == Outcome::TimedOut {
                if *on_timeout == OnTimeout::Stop {
                    let (command, timeout) = (command.text.clone(), settings.timeout);
                    return Err(OracleError::TimedOut { command, input: input.into(), timeout });
                }
                timeouts.insert(input.into());
            }
            answers[index] = last == Outcome::Accepted;
            match cache {
                Some(cache) if matches!(cache.get(input), None | Some(Outcome::TimedOut)) => {
                    cache.record(input, last)
                }
                _ => Ok(()),
            }
        });
        pool.run(inputs, settings, &|reply| {
            take.lock().unwrap_or_else(PoisonError::into_inner)(reply)
        })?;
        Ok(answers)
    }

    fn make_spot_checks(&mut self) -> Result<(), OracleError> {
        let (inputs, stored): (Vec<String>, Vec<bool>) = self.spot_checks.iter().cloned().unzip();
        let answers = self.run(&inputs.iter().map(String::as_str).collect::<Vec<_>>())?;
        let changed = (0..inputs.len()).find(|&index| answers[index] != stored[index]);
        if let (Some(index), Some(cache)) = (changed, &self.cache) {
            let (input, stored) = (inputs[index].clone(), stored[index]);
            return Err(OracleError::Changed { input, stored, cache: cache.path().into() });
        }
        self.spot_checks.clear();
        Ok(())
    }
}

impl Membership for Program {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        if !self.spot_checks.is_empty() {
            self.make_spot_checks()?;
        }
        let inputs = words.iter().map(|word| self.text(word)).collect::<Result<Vec<_>, _>>()?;
        let known = inputs.iter().map(|input| self.recall(input)).collect::<Result<Vec<_>, _>>()?;
        let new = inputs.iter().zip(&known).filter(|(_, known)| known.is_none());
        let new: Vec<&str> = new.map(|(input, _)| input.as_str()).collect();
        let mut answers = self.run(&new)?.into_iter();
        Ok(known.into_iter().filter_map(|known| known.or_else(|| answers.next())).collect())
    }

    fn ask_again(&mut self, word: &[Terminal]) -> Result<bool, OracleError> {
        let input = self.text(word)?;
        let is_inherited = self.cache.as_ref().is_some_and(|cache| cache.is_inherited(&input));
        if (is_inherited || self.repeats_left == Some(0))
            && let Some(answer) = self.recall(&input)?
        {
            return Ok(answer);
        }
        self.repeats_left = self.repeats_left.map(|left| left.saturating_sub(1));
        Ok(self.run(&[&input])?[0])
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("commands", &self.pool.commands)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
