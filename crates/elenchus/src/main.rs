//! The `elenchus` command: arguments, progress and printing over the libraries.

#![allow(clippy::print_stderr, reason = "summaries and errors go to standard error")]

mod ask;
mod concepts;
mod corpus_file;
mod equiv;
mod export;
mod files;
mod grammar_file;
mod infer;
mod learn;
mod parse;
mod program_args;
mod progress;
mod prove;
mod sample;
mod status;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::status::Status;

/// Learns grammars from programs and examples, and proves entailments between sentences.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Learn(Box<learn::Args>),
    Infer(infer::Args),
    Sample(sample::Args),
    Export(export::Args),
    Equiv(equiv::Args),
    Parse(parse::Args),
    Prove(prove::Args),
    Concepts(concepts::Args),
    Ask(ask::Args),
}

fn run(cli: Cli) -> anyhow::Result<Status> {
    match cli.command {
        Command::Learn(args) => learn::run(*args),
        Command::Infer(args) => infer::run(args),
        Command::Sample(args) => sample::run(args),
        Command::Export(args) => export::run(args),
        Command::Equiv(args) => equiv::run(args),
        Command::Parse(args) => parse::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Concepts(args) => concepts::run(args),
        Command::Ask(args) => ask::run(args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(status) => status.into(),
        // The reader has all that it wants, as with `| head`.
        Err(error) if is_closed_pipe(&error) => Status::Done.into(),
        Err(error) => {
            eprintln!("error: {error:#}");
            Status::Error.into()
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
