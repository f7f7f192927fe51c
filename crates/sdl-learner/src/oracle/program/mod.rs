//! A real program as an oracle.

mod child;
mod command;
mod one_shot;
mod pool;
mod process;
mod server;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use cfg_core::run::CancelToken;
use cfg_core::{Terminal, TerminalKind, Terminals};
use indexmap::IndexSet;

use self::child::Spawner;
use self::command::{CommandLine, Settings};
use self::pool::{Protocol, Reply, WorkerPool};
use super::cache::{AnswerSource, Fingerprint, QueryCache, files_named};
use super::error::OracleError;
use super::incidents::{Crash, Incidents, UnusualStatus};
use super::membership::{CachePolicy, Membership, Sink, answers, bytes_of};
use super::outcome::Outcome;

/// A program that accepts or rejects inputs.
///
/// It is given a great deal of generated text, so it must only parse its input, **never execute
/// it**. Commands are split into words as a shell would split them, and run without a shell.
/// Nothing is started before the first query, and the drop kills whatever is still answering.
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
    runner: Runner,
    cache: Option<QueryCache>,
    incidents: Incidents,
    crash_folder: Option<PathBuf>,
    timeouts: IndexSet<String>,
}

/// What it means when the program runs out of time twice on one input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
        let settings = Settings {
            terminals: Terminals::default(),
            timeout: Self::DEFAULT_TIMEOUT,
            suffix: String::new(),
            rejects_on_stderr: false,
            cancel: CancelToken::new(),
            spawner: Spawner::default(),
        };
        let (pool, on_timeout) = (WorkerPool::new(protocol, commands), OnTimeout::default());
        Self {
            runner: Runner { pool, settings, on_timeout, recovered: HashMap::new(), queries: 0 },
            cache: None,
            incidents: Incidents::default(),
            crash_folder: None,
            timeouts: IndexSet::new(),
        }
    }

    /// Sets what the terminals of a query are. Characters are the default.
    #[must_use]
    pub fn terminals(mut self, terminals: impl Into<Terminals>) -> Self {
        self.runner.settings.terminals = terminals.into();
        self
    }

    /// Runs up to `jobs` copies of each command side by side, and at least one.
    #[must_use]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.runner.pool.jobs = jobs.max(1);
        self
    }

    /// Bounds the time for one query. A server's first answer gets three times as long, and after
    /// a restart twice its first start's time more.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration, then: OnTimeout) -> Self {
        (self.runner.settings.timeout, self.runner.on_timeout) = (timeout, then);
        self
    }

    /// Ends the names of input files with `suffix`, for a program that goes by the extension.
    #[must_use]
    pub fn suffix(mut self, suffix: &str) -> Self {
        self.runner.settings.suffix = suffix.into();
        self
    }

    /// Counts an input as rejected if a [`command`](Self::command) writes anything to its standard
    /// error. Some programs report errors there and still exit with 0.
    #[must_use]
    pub fn reject_on_stderr(mut self, rejects: bool) -> Self {
        self.runner.settings.rejects_on_stderr = rejects;
        self
    }

    /// Saves each input that crashes the program in `folder`, which is created when needed.
    #[must_use]
    pub fn save_crashes(mut self, folder: impl Into<PathBuf>) -> Self {
        self.crash_folder = Some(folder.into());
        self
    }

    /// Answers from `cache` where it can, and keeps every new answer there as it arrives. Stored
    /// answers are used if the command, and the files that it names, are as they were.
    #[must_use]
    pub fn cache(mut self, cache: QueryCache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Gives up the queries in progress as soon as `token` is cancelled.
    #[must_use]
    pub fn cancel_with(mut self, token: CancelToken) -> Self {
        self.runner.settings.cancel = token;
        self
    }

    /// The inputs that killed the program, or ended it with the status of a crash.
    pub fn crashes(&self) -> impl ExactSizeIterator<Item = &Crash> + Clone {
        self.incidents.crashes().into_iter()
    }

    /// The other exit statuses that are unlike the program's usual "no".
    pub fn unusual_statuses(&self) -> impl ExactSizeIterator<Item = &UnusualStatus> + Clone {
        self.incidents.unusual_statuses().into_iter()
    }

    /// The inputs that count as rejected under [`OnTimeout::Reject`].
    pub fn timeouts(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.timeouts.iter().map(String::as_str)
    }

    /// How many queries the program itself has been asked, without second tries.
    pub fn queries(&self) -> u64 {
        self.runner.queries
    }

    /// The cache, if it has one.
    pub fn query_cache(&self) -> Option<&QueryCache> {
        self.cache.as_ref()
    }

    /// Runs a [`command`](Self::command) on `word` once more, for the end of its standard error.
    /// That often says why an input is rejected.
    pub fn complaint(&self, word: &[Terminal]) -> Option<String> {
        let Runner { pool, settings, .. } = &self.runner;
        let input = self.text(word).ok().filter(|_| pool.protocol == Protocol::OneShot)?;
        let (_, stderr) = one_shot::run(&pool.commands[0], &input, settings).ok()?;
        Some(stderr).filter(|stderr| !stderr.is_empty())
    }

    fn text(&self, word: &[Terminal]) -> Result<String, OracleError> {
        let terminals = &self.runner.settings.terminals;
        if terminals.kind() == TerminalKind::Bytes {
            bytes_of(word)?;
        }
        Ok(terminals.join(word))
    }
}

impl Membership for Program {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        let inputs = words.iter().map(|word| self.text(word)).collect::<Result<Vec<_>, _>>()?;
        let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
        let mut outcomes = vec![None; inputs.len()];
        let mut keep = |index: usize, outcome: Outcome| {
            outcomes[index] = Some(outcome.clone());
            sink(index, outcome);
        };
        let result = match &mut self.cache {
            Some(cache) => cache.consult(&mut self.runner, &inputs, policy, &mut keep),
            None => self.runner.run(&inputs, &mut keep),
        };

        // In the order of the inputs, so that reports are the same at any number of workers.
        let Runner { settings, recovered, .. } = &mut self.runner;
        for (input, outcome) in inputs.into_iter().zip(outcomes) {
            let Some(outcome) = outcome else { continue };
            if let Some(cause) = recovered.remove(input) {
                self.incidents.add_crash(settings.content(input), &cause, false);
            }
            self.incidents.record(&outcome, input.len(), || settings.content(input));
            self.timeouts.extend((outcome == Outcome::TimedOut).then(|| input.to_owned()));
        }
        if let Some(folder) = &self.crash_folder {
            self.incidents.save(folder, &settings.suffix);
        }
        result
    }

    fn distrust(&mut self) -> Result<(), OracleError> {
        self.cache.as_mut().map_or(Ok(()), QueryCache::distrust)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("commands", &self.runner.pool.commands)
            .field("settings", &self.runner.settings)
            .finish_non_exhaustive()
    }
}

/// The program itself, behind its cache.
struct Runner {
    pool: WorkerPool,
    settings: Settings,
    on_timeout: OnTimeout,
    /// Inputs that crashed it at the first try and not at the second.
    recovered: HashMap<String, Outcome>,
    queries: u64,
}

impl AnswerSource for Runner {
    fn fingerprint(&self) -> Fingerprint {
        let commands: BTreeSet<&str> =
            self.pool.commands.iter().map(|command| &*command.text).collect();
        let mut words: Vec<String> = commands.iter().map(|&command| command.into()).collect();
        let Settings { suffix, rejects_on_stderr, .. } = &self.settings;
        words.extend((!suffix.is_empty()).then(|| format!("--suffix {suffix}")));
        words.extend(rejects_on_stderr.then(|| "--reject-on-stderr".into()));
        Fingerprint::new(words, commands.into_iter().flat_map(files_named))
    }

    fn rejects_on_timeout(&self) -> bool {
        self.on_timeout == OnTimeout::Reject
    }

    fn run(&mut self, inputs: &[&str], sink: Sink) -> Result<(), OracleError> {
        let Self { pool, settings, on_timeout, recovered, queries } = self;
        let take = Mutex::new(|Reply { index, command, first, last }: Reply| {
            let input = inputs[index];
            *queries += 1;
            if first.looks_like_a_crash() && !last.looks_like_a_crash() {
                recovered.insert(input.into(), first);
            }
            if last == Outcome::TimedOut && *on_timeout == OnTimeout::Stop {
                let (command, timeout) = (command.text.clone(), settings.timeout);
                return Err(OracleError::TimedOut { command, input: input.into(), timeout });
            }
            sink(index, last);
            Ok(())
        });
        pool.run(inputs, settings, &|reply| {
            take.lock().unwrap_or_else(PoisonError::into_inner)(reply)
        })
    }
}
