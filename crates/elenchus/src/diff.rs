//! `elenchus diff`: tests two programs against each other.

use std::path::PathBuf;

use anyhow::anyhow;
use cfg_core::TerminalKind;
use sdl_learner::{Error, Membership, Options, OracleError};

use crate::disagreements::{self, TestArgs};
use crate::messages::note;
use crate::program_args::{RunArgs, report_incidents};
use crate::progress::Spinner;
use crate::seeds;
use crate::status::Status;

const EXAMPLES: &str = r#"A grammar is learned from each program, and suggests tests for both. Each kind of disagreement is
one line: {"input": "[0,]", "left": false, "right": true}. The exit status is 1 if there is any, and
otherwise 0, or 3 if the run stopped early or a program crashed. The programs must only parse their
input, never execute it.

Examples:
  elenchus diff --seeds samples/ --left 'json_verify -q' --right 'jq empty'
  elenchus diff --seeds inputs.jsonl --left-lines ./old-parser --right-lines ./new-parser"#;

/// Finds inputs that only one of two programs accepts, from a few seeds alone, and shrinks them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("program").args(["left", "left_lines"]).required(true))]
#[command(group = clap::ArgGroup::new("second").args(["right", "right_lines"]).required(true))]
#[command(group = clap::ArgGroup::new("one_shot").args(["left", "right"]).multiple(true))]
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
    #[command(flatten)]
    running: RunArgs,
}

const SIDES: [&str; 2] = ["left", "right"];

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let seeds = seeds::read(&args.seeds)?;
    let is_binary = args.bytes || seeds.iter().any(|seed| !seed.is_text());
    let kind = if is_binary { TerminalKind::Bytes } else { TerminalKind::Chars };
    let seeds = seeds::usable(&seeds, |seed| Ok(kind.encode(&seed.text(kind)?)))?;

    let spinner = Spinner::new();
    let mut control = spinner.control("queries", "so far")?;
    control.limits.steps = args.max_queries;
    let program = |side: &str, command: &Option<String>, servers: &[String]| {
        let program =
            args.running.program(command.as_deref(), servers, &kind.into(), &control.cancel)?;
        anyhow::Ok(program.save_crashes(args.running.crash_folder(None).join(side)))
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
    disagreements::print(&diff.report, SIDES, diff.queries(), diff.stop(), &[&left, &right])
}
