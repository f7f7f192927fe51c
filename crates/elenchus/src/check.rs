//! `elenchus check`: tests a program against a grammar.

use std::path::PathBuf;

use anyhow::anyhow;
use sdl_learner::{Error, Membership};

use crate::disagreements::{self, TestArgs};
use crate::program_args::{ProgramArgs, report_incidents};
use crate::progress::Spinner;
use crate::sentences::program_terminals;
use crate::status::Status;
use crate::{grammar_file, seeds};

const EXAMPLES: &str = r#"Each kind of disagreement is one line: {"input": "+0", "grammar": false, "oracle": true}. The exit
status is 1 if there is any, and otherwise 0, or 3 if the run stopped early or the program crashed.

Examples:
  elenchus check rfc8259.abnf --oracle 'json_verify -q'
  elenchus check config.ebnf --oracle-lines ./parse-lines --seeds tests/"#;

/// Finds inputs that only one of a grammar and a program accepts, and shrinks them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("program", |group| group.required(true)))]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// Inputs to try and to vary: a folder, a .jsonl file or one input. Repeat it for more
    #[arg(long, value_name = "PATH")]
    seeds: Vec<PathBuf>,
    /// Stop after this many queries [default: 200000]
    #[arg(long, value_name = "N")]
    max_queries: Option<u64>,
    #[command(flatten)]
    tests: TestArgs,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    reading: grammar_file::Options,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    let terminals = program_terminals(&grammar);
    let seeds = if args.seeds.is_empty() { Vec::new() } else { seeds::read(&args.seeds)? };
    let seeds = seeds::usable(&seeds, |seed| seed.text(terminals.kind()))?;

    let spinner = Spinner::new();
    let mut options = args.tests.options(spinner.control("queries", "kinds")?);
    options.control.limits.steps = args.max_queries;
    let mut program = args.program.program(&terminals, &options.control.cancel, None)?;
    let report = sdl_learner::check_with(&grammar, program.by_ref(), &seeds, &options);
    drop(spinner);
    report_incidents(&program);
    let report = report.map_err(|error| match error {
        Error::Oracle(error) => args.program.advise(error),
        error => anyhow!("{}: {error}", args.grammar.display()),
    })?;
    disagreements::print(&report, ["grammar", "oracle"], report.queries, report.stop, &[&program])
}
