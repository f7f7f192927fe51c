//! The `elenchus` command: arguments, progress and printing over the libraries.

mod ask;
mod check;
mod completions;
mod concepts;
mod corpus_file;
mod diff;
mod disagreements;
mod equiv;
mod export;
mod files;
mod grammar_file;
mod graph_file;
mod infer;
mod learn;
mod messages;
mod mutate;
mod parse;
mod program_args;
mod progress;
mod prove;
mod sample;
mod seconds;
mod seeds;
mod sentences;
mod shrink;
mod signals;
mod status;

use std::process::ExitCode;
use std::{env, io};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::messages::note;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  elenchus learn --seeds samples/ --oracle 'json_verify -q' -o json.ebnf
  elenchus sample json.ebnf -n 100
  elenchus infer sums.txt --tokens chars -o sums.ebnf
  elenchus prove --premise 'Ann or Bob has a poodle. Ann has no dog.' --hypothesis 'Bob has a dog.'

`elenchus COMMAND --help` has more. The exit status is 0 when done, 1 if the answer is no, 2 on an
error, and 3 if the result is approximate or the run stopped early.";

/// Learns grammars from programs and examples, and proves entailments between sentences.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Learn(Box<learn::Args>),
    Infer(infer::Args),
    Sample(sample::Args),
    Mutate(mutate::Args),
    Shrink(shrink::Args),
    Check(check::Args),
    Diff(diff::Args),
    Export(export::Args),
    Equiv(equiv::Args),
    Parse(parse::Args),
    Prove(prove::Args),
    Concepts(concepts::Args),
    Ask(ask::Args),
    Completions(completions::Args),
}

fn run() -> anyhow::Result<Status> {
    let matches = Cli::command().get_matches_from(sample::attach_cover(env::args_os()));
    files::guard(&Cli::command(), &matches)?;
    match Cli::from_arg_matches(&matches)?.command {
        Command::Learn(args) => learn::run(*args),
        Command::Infer(args) => infer::run(args),
        Command::Sample(args) => sample::run(args),
        Command::Mutate(args) => mutate::run(args),
        Command::Shrink(args) => shrink::run(args),
        Command::Check(args) => check::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Export(args) => export::run(args),
        Command::Equiv(args) => equiv::run(args),
        Command::Parse(args) => parse::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Concepts(args) => concepts::run(args),
        Command::Ask(args) => ask::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(status) => status.into(),
        // The reader of a stream has all that it wants, as with `| head`.
        Err(error) if is_closed_pipe(&error) => Status::Done.into(),
        Err(error) => {
            note!("error: {error:#}");
            Status::Error.into()
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
