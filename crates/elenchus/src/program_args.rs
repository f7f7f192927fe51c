//! The options that make a program an oracle, and the report of what it did.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use cfg_core::Terminals;
use cfg_core::quoting::Quoted;
use cfg_core::run::CancelToken;
use sdl_learner::OracleError;
use sdl_learner::oracle::{OnTimeout, Program, QueryCache, UnusualStatus};

use crate::files::{OutputFile, OutputFolder};
use crate::messages::note;
use crate::seconds;

#[derive(clap::Args)]
#[command(next_help_heading = "Asking a program (it must only parse its input, never execute it)")]
#[command(group = clap::ArgGroup::new("program").args(["oracle", "oracle_lines"]))]
#[command(group = clap::ArgGroup::new("one_shot").arg("oracle"))]
pub(crate) struct ProgramArgs {
    /// Run once per query; exit status 0 accepts. The input is on standard input, or in a file
    /// whose path replaces {}
    #[arg(long, value_name = "CMD")]
    oracle: Option<String>,
    /// A server: one JSON string per line in, 1 or 0 per line out. Repeat it for more workers
    #[arg(long, value_name = "CMD")]
    oracle_lines: Vec<String>,
    /// Keep every answer in this file, and reuse those that the same program gave
    #[arg(long, value_name = "FILE", requires = "program")]
    cache: Option<OutputFile>,
    /// Reuse the cache's answers even though the command or its files have changed
    #[arg(long, requires = "cache")]
    trust_cache: bool,
    #[command(flatten)]
    running: RunArgs,
}

/// How a program is run. The subcommand has a group `program` of the arguments that name one, and
/// a group `one_shot` of those that name one to be run once for each query.
#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// Run this many copies of each command side by side
    #[arg(short, long, value_name = "N", default_value_t = 1, requires = "program")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// The time for one query; it is tried twice [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds::parse, requires = "program")]
    timeout: Option<Duration>,
    /// Count an input that times out as rejected, instead of stopping
    #[arg(long, requires = "program")]
    reject_on_timeout: bool,
    /// Count an input as rejected if the program writes to standard error
    #[arg(long, requires = "one_shot")]
    reject_on_stderr: bool,
    /// Save inputs that crash the program here [default: OUTPUT.crashes, or elenchus.crashes]
    #[arg(long, value_name = "FOLDER", requires = "program")]
    crashes: Option<OutputFolder>,
    /// End the name of the file for {} with this, such as .xml
    #[arg(long, value_name = "TEXT", requires = "one_shot")]
    suffix: Option<String>,
}

impl RunArgs {
    /// The program that is `command`, or else `servers`.
    pub(crate) fn program(
        &self,
        command: Option<&str>,
        servers: &[String],
        terminals: &Terminals,
        cancel: &CancelToken,
    ) -> Result<Program, OracleError> {
        let program = command.map_or_else(|| Program::servers(servers), Program::command)?;
        let then = if self.reject_on_timeout { OnTimeout::Reject } else { OnTimeout::Stop };
        Ok((program.terminals(terminals.clone()).cancel_with(cancel.clone()))
            .reject_on_stderr(self.reject_on_stderr)
            .jobs(self.jobs.into())
            .timeout(self.timeout.unwrap_or(Program::DEFAULT_TIMEOUT), then)
            .suffix(self.suffix.as_deref().unwrap_or("")))
    }

    /// Where crashing inputs go, if the run's result goes to `output`.
    pub(crate) fn crash_folder(&self, output: Option<&Path>) -> PathBuf {
        // Nothing can be put beside a device such as /dev/stdout.
        let output = output.filter(|path| !path.starts_with("/dev") && *path != Path::new("-"));
        let beside = || output.unwrap_or(Path::new("elenchus")).with_added_extension("crashes");
        self.crashes.as_deref().map_or_else(beside, Path::to_owned)
    }
}

impl ProgramArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.oracle.is_some() || !self.oracle_lines.is_empty()
    }

    pub(crate) fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }

    /// The program. `output` is where the run's result goes.
    pub(crate) fn program(
        &self,
        terminals: &Terminals,
        cancel: &CancelToken,
        output: Option<&Path>,
    ) -> anyhow::Result<Program> {
        let Self { oracle, oracle_lines, running, .. } = self;
        let program = running.program(oracle.as_deref(), oracle_lines, terminals, cancel)?;
        let program = program.save_crashes(running.crash_folder(output));
        let Some(path) = self.cache() else { return Ok(program) };
        let cache = QueryCache::open(path, terminals.kind())
            .with_context(|| format!("cannot use {} as the cache", path.display()))?;
        Ok(program.cache(if self.trust_cache { cache.trusted() } else { cache }))
    }

    /// The error, with what the command line can do about it.
    pub(crate) fn advise(&self, error: OracleError) -> anyhow::Error {
        let advice = "raise --timeout, or pass --reject-on-timeout";
        match error {
            OracleError::TimedOut { .. } if self.oracle.is_some() => anyhow!("{error}; {advice}"),
            OracleError::TimedOut { .. } => anyhow!("{error}; have it flush each answer, {advice}"),
            OracleError::Changed { .. } => anyhow!("{error}; run without --trust-cache"),
            error => error.into(),
        }
    }
}

/// Says which inputs crashed the program, had an unusual exit status or ran out of time.
pub(crate) fn report_incidents(program: &Program) {
    let text = |input| String::from_utf8_lossy(input);
    if let Some(shortest) = program.crashes().min_by_key(|crash| (crash.input.len(), &crash.input))
    {
        let rejected = program.crashes().filter(|crash| crash.repeats).count();
        note!(
            "inputs that crashed the oracle: {}, of which {rejected} count as rejected; the \
             shortest, with {}, is {}",
            program.crashes().len(),
            shortest.cause,
            Quoted(&text(&shortest.input)),
        );
    }
    for UnusualStatus { status, count, input, .. } in program.unusual_statuses() {
        let input = Quoted(&text(input)).to_string();
        note!(
            "inputs rejected with the unusual exit status {status}: {count}; the shortest is {input}"
        );
    }
    report_beyond_caveats(program);
}

/// The part of the report that a learned grammar's caveats do not have.
pub(crate) fn report_beyond_caveats(program: &Program) {
    let saved: Vec<&Path> = program.crashes().filter_map(|crash| crash.path.as_deref()).collect();
    let (all, once) =
        (program.crashes().len(), program.crashes().filter(|crash| !crash.repeats).count());
    let once = if once > 0 { format!(", of which {once} did not repeat") } else { String::new() };
    match saved.first().and_then(|path| path.parent()) {
        Some(folder) => {
            note!("crashes: {all}{once}; {} saved in {}", saved.len(), folder.display())
        }
        None if all > 0 => note!("crashes: {all}{once}; none could be saved, see --crashes"),
        None => {}
    }
    if let Some(shortest) = program.timeouts().min_by_key(|&input| (input.len(), input)) {
        let (count, shortest) = (program.timeouts().len(), Quoted(shortest));
        note!("inputs that timed out and count as rejected: {count}; the shortest is {shortest}");
    }
    if let Some(count @ 1..) = program.query_cache().map(QueryCache::set_aside) {
        note!(
            "the oracle has changed, so {count} answers in the cache were not used; if its language \
             is the same, --trust-cache uses them"
        );
    }
}
