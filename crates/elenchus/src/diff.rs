//! `elenchus diff`: tests two programs against each other.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use cfg_core::{TerminalKind, Terminals};
use sdl_learner::oracle::{OnTimeout, Program};
use sdl_learner::{Error, Membership, Options, OracleError};

use crate::disagreements::{self, TestArgs};
use crate::files::OutputFolder;
use crate::messages::note;
use crate::program_args::report_incidents;
use crate::progress::Spinner;
use crate::status::Status;
use crate::{seconds, seeds};

const EXAMPLES: &str = r#"A grammar is learned from each program, and suggests tests for both. Each kind of disagreement is
one line: {"input": "[0,]", "left": false, "right": true}. The exit status is 1 if there is any, and
otherwise 0, or 3 if the run stopped early. The programs must only parse their input, never execute it.

Examples:
  elenchus diff --seeds samples/ --left 'json_verify -q' --right 'jq empty'
  elenchus diff --seeds inputs.jsonl --left-lines ./old-parser --right-lines ./new-parser"#;

/// Finds inputs that only one of two programs accepts, from a few seeds alone, and shrinks them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("first").args(["left", "left_lines"]).required(true))]
#[command(group = clap::ArgGroup::new("second").args(["right", "right_lines"]).required(true))]
pub(crate) struct Args {
    /// Inputs that one or both accept: a folder, a .jsonl file or one input. Repeat it for more
    #[arg(long, value_name = "PATH", required = true)]
    seeds: Vec<PathBuf>,
    /// One program, run once per query as for `learn --oracle`
    #[arg(long, value_name = "CMD")]
    left: Option<String>,
    /// One program, as a server for `learn --oracle-lines`
    #[arg(long, value_name = "CMD")]
    left_lines: Vec<String>,
    /// The other program, run once per query
    #[arg(long, value_name = "CMD")]
    right: Option<String>,
    /// The other program, as a server
    #[arg(long, value_name = "CMD")]
    right_lines: Vec<String>,
    /// Treat inputs as bytes [default: only if a seed is not UTF-8]
    #[arg(long)]
    bytes: bool,
    /// The most queries for learning each program, and for comparing them [default: 300000 and 200000]
    #[arg(long, value_name = "N")]
    max_queries: Option<u64>,
    #[command(flatten)]
    tests: TestArgs,
    /// Run this many copies of each command side by side
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// The time for one query; it is tried twice [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds::parse)]
    timeout: Option<Duration>,
    /// Count an input that times out as rejected, instead of stopping
    #[arg(long)]
    reject_on_timeout: bool,
    /// Save inputs that crash a program under left/ and right/ here [default: elenchus.crashes]
    #[arg(long, value_name = "FOLDER")]
    crashes: Option<OutputFolder>,
    /// End the name of the file for {} with this, such as .xml
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    suffix: String,
}

const SIDES: [&str; 2] = ["left", "right"];

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let seeds = seeds::read(&args.seeds)?;
    let is_binary = args.bytes || seeds.iter().any(|seed| !seed.is_text());
    let kind = if is_binary { TerminalKind::Bytes } else { TerminalKind::Chars };
    let seeds = seeds.iter().map(|seed| seed.text(kind).map(|text| kind.encode(&text)));
    let seeds = seeds.collect::<anyhow::Result<Vec<_>>>()?;

    let spinner = Spinner::new();
    let mut control = spinner.control("queries", "so far")?;
    control.limits.steps = args.max_queries;
    let program = |side: &str, command: &Option<String>, servers: &[String]| {
        let program =
            command.as_deref().map_or_else(|| Program::servers(servers), Program::command)?;
        let then = if args.reject_on_timeout { OnTimeout::Reject } else { OnTimeout::Stop };
        let crashes = args.crashes.as_deref().unwrap_or("elenchus.crashes".as_ref()).join(side);
        anyhow::Ok(
            (program.terminals(Terminals::new(kind)).cancel_with(control.cancel.clone()))
                .jobs(args.jobs.into())
                .timeout(args.timeout.unwrap_or(Program::DEFAULT_TIMEOUT), then)
                .suffix(&args.suffix)
                .save_crashes(crashes),
        )
    };
    let mut left = program(SIDES[0], &args.left, &args.left_lines)?;
    let mut right = program(SIDES[1], &args.right, &args.right_lines)?;
    let comparing = args.tests.options(control.clone());
    let mut learning = Options::default();
    (learning.kind, learning.seed, learning.control) = (kind, args.tests.seed, control);
    let diff = sdl_learner::diff_with(&seeds, left.by_ref(), right.by_ref(), &learning, &comparing);
    drop(spinner);
    [&left, &right].into_iter().for_each(report_incidents);

    let diff = diff.map_err(|error| match error {
        Error::NoSeeds => anyhow!("neither program accepts any seed"),
        Error::Oracle(OracleError::TimedOut { .. }) => {
            anyhow!("{error}; raise --timeout, or pass --reject-on-timeout")
        }
        error => error.into(),
    })?;
    for (side, _) in SIDES.iter().zip(&diff.learned).filter(|(_, learned)| learned.is_none()) {
        note!("the {side} program accepts no seed, so little is known of what it accepts");
    }
    disagreements::print(&diff.report, SIDES, diff.queries(), diff.stop())
}
