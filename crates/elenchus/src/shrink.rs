//! `elenchus shrink`: makes an input as small as a program's answer allows.

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use cfg_core::generate::Shrinker;
use cfg_core::run::Interrupt;
use sdl_learner::{Membership, OracleError};

use crate::files::{self, OutputFile};
use crate::messages::note;
use crate::program_args::{ProgramArgs, report_incidents};
use crate::progress::Spinner;
use crate::sentences::program_terminals;
use crate::status::Status;
use crate::{grammar_file, seeds};

const EXAMPLES: &str = "\
The oracle says whether an input is still of interest, by exit status 0. It sees only sentences of
the grammar. The result is written as it is, with no line break added.

Examples:
  elenchus shrink json.ebnf big.json --oracle ./still-fails.sh
  elenchus shrink lua.ebnf big.lua --oracle \"sh -c 'luac -p - 2>&1 | grep -q overflow'\" -o small.lua";

/// Finds a smallest sentence on which a program still exits with 0.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("program", |group| group.required(true)))]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// The sentence to start from, or - for standard input
    input: PathBuf,
    /// Write the result here
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputFile>,
    /// Stop after this many queries, with the smallest so far
    #[arg(long, value_name = "N")]
    max_queries: Option<u64>,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    reading: grammar_file::Options,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    let (terminals, place) = (program_terminals(&grammar), args.input.display());
    let bytes = files::read_bytes(&args.input)?;
    let text = terminals.kind().decode(&bytes).with_context(|| format!("{place} is not UTF-8"))?;
    let mut shrinker = Shrinker::new(&grammar, &text)
        .map_err(|error| anyhow!("{place}{}", seeds::fault(&error, &text)))?;

    let spinner = Spinner::new();
    let mut control = spinner.control("queries", "bytes")?;
    control.limits.steps = args.max_queries;
    let mut program = args.program.program(&terminals, &control.cancel, args.output.as_deref())?;
    let mut queries = 0;
    let mut holds = |text: &str| {
        queries += 1;
        program.ask(&[&terminals.split(text)]).map(|answers| answers == [true])
    };
    let is_of_interest = holds(&text).map_err(|error| args.program.advise(error))?;
    ensure!(is_of_interest, "{place}: the oracle must accept the input that is to be shrunk");
    let stop = shrinker.run(&control, holds);
    drop(spinner);
    report_incidents(&program);

    // Whatever went wrong, the work so far is kept.
    let result = terminals.kind().encode(shrinker.best());
    note!("{} bytes are now {}, after {queries} queries", bytes.len(), result.len());
    files::write_result(args.output.as_ref(), result)?;
    match stop {
        Ok(stop) => Ok(Status::report(stop)),
        Err(OracleError::Cancelled) => Ok(Status::report(Interrupt::Cancelled.into())),
        Err(error) => Err(args.program.advise(error)),
    }
}
