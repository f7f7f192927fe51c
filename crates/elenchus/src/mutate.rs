//! `elenchus mutate`: varies sentences of a grammar.

use std::path::PathBuf;

use anyhow::Context;
use cfg_core::generate::Mutator;

use crate::messages::note;
use crate::sentences::Sink;
use crate::status::Status;
use crate::{grammar_file, seeds};

const EXAMPLES: &str = "\
Examples:
  elenchus mutate json.ebnf --seeds tests/ -n 100
  elenchus mutate lua.ebnf --seeds programs.jsonl -n 1000 --unique -o corpus/";

/// Changes one subtree of a seed at a time, and prints the sentences as `sample` does.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// Sentences to vary: a folder, a .jsonl file or one input. Repeat it for more
    #[arg(long, value_name = "PATH", required = true)]
    seeds: Vec<PathBuf>,
    /// How many variations
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: usize,
    /// The same seed gives the same variations
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most bytes in a variation
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    #[command(flatten)]
    sink: Sink,
    #[command(flatten)]
    reading: grammar_file::Options,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    let mutator = Mutator::new(&grammar).with_context(|| args.grammar.display().to_string())?;
    let mutator = mutator.max_size(args.max_size.unwrap_or(usize::MAX));
    let seeds = seeds::sentences(&args.seeds, &grammar)?;
    let variations = Box::new(mutator.variations(&seeds, args.seed)?);
    let (written, status) = args.sink.write(&grammar, variations, args.count)?;
    if written < args.count {
        note!("stopped after {written} variations; {} were asked for", args.count);
        return Ok(Status::Approximate);
    }
    Ok(status)
}
