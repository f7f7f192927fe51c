//! `elenchus sample`: generates sentences of a grammar.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::ensure;
use cfg_core::quoting::json_string;
use cfg_core::run::StopReason;
use cfg_core::{Grammar, Sampler, Terminal, Terminals};
use sdl_learner::Membership;

use crate::files::OutputFileOrFolder;
use crate::messages::note;
use crate::program_args::{ProgramArgs, report_incidents};
use crate::progress::Spinner;
use crate::status::Status;
use crate::{files, grammar_file};

const EXAMPLES: &str = "\
Examples:
  elenchus sample json.ebnf -n 100 --seed 7
  elenchus sample json.ebnf --cover -o corpus/
  elenchus sample json.ebnf -n 1000 --oracle 'json_verify -q' -o valid/
  elenchus sample sums.ebnf --all --max-length 5";

const DEFAULT_COUNT: usize = 10;
/// With `--unique`, this many repeats in a row end the search.
const PATIENCE: usize = 10_000;

/// Generates sentences of a grammar, as one JSON string per line or one file each.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// How many sentences [default: 10, or all that --cover or --all gives]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,
    /// The same seed gives the same sentences
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most terminals in a sentence [default: 100 more than the shortest has]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Give no sentence twice
    #[arg(long)]
    unique: bool,
    /// Begin with sentences that together use every rule
    #[arg(long)]
    cover: bool,
    /// List every sentence up to --max-length, shortest first
    #[arg(long, requires = "max_length", conflicts_with_all = ["cover", "seed", "unique"])]
    all: bool,
    /// A .jsonl file, or a new or empty folder for one file per sentence
    #[arg(short, long, value_name = "PATH")]
    output: Option<OutputFileOrFolder>,
    #[command(flatten)]
    program: ProgramArgs,
    #[command(flatten)]
    reading: grammar_file::Options,
}

type Sentences<'g> = Box<dyn Iterator<Item = Vec<Terminal>> + 'g>;

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    ensure!(!grammar.is_empty(), "{}: the language is empty", args.grammar.display());
    let (sentences, needed) = generate(&grammar, &args)?;
    let most = args.count.unwrap_or(if args.all { usize::MAX } else { needed });
    let (sentences, is_cut_short) = match args.program.is_given() {
        true => keep_accepted(sentences, most, grammar.terminals(), &args)?,
        false => (sentences, false),
    };
    let mut written = 0;
    let sentences = sentences.take(most).inspect(|_| written += 1);
    write(args.output.as_ref(), grammar.terminals(), sentences)?;
    if written < needed {
        let cause = if args.count == Some(written) { "cover every rule" } else { "were asked for" };
        note!("stopped after {written} sentences; {needed} {cause}");
        return Ok(Status::Approximate);
    }
    Ok(if is_cut_short { Status::Approximate } else { Status::Done })
}

/// Up to `most` of the sentences that the program accepts, and whether the search was cut short.
fn keep_accepted(
    sentences: Sentences,
    most: usize,
    terminals: &Terminals,
    args: &Args,
) -> anyhow::Result<(Sentences<'static>, bool)> {
    let spinner = Spinner::new();
    let control = spinner.control("sentences", "accepted")?;
    let mut program = args.program.program(terminals, &control.cancel, args.output.as_deref())?;
    let sifted = sdl_learner::oracle::sift(sentences, most, program.by_ref(), &control);
    drop(spinner);
    report_incidents(&program);
    let sifted = sifted.map_err(|error| args.program.advise(error))?;
    note!("the oracle accepted {} of {} sentences", sifted.accepted.len(), sifted.tried);
    Ok((Box::new(sifted.accepted.into_iter()), sifted.stop != StopReason::Completed))
}

/// The sentences, which may not end, and how many of them make a full answer.
fn generate<'g>(grammar: &'g Grammar, args: &Args) -> anyhow::Result<(Sentences<'g>, usize)> {
    if let (true, Some(bound)) = (args.all, args.max_length) {
        return Ok((Box::new(grammar.words(bound)?), 0));
    }
    let mut sampler = Sampler::new(grammar, args.seed)?;
    if let Some(bound) = args.max_length {
        sampler = sampler.max_length(bound as u64)?;
    }
    let mut cover = if args.cover { sampler.cover()? } else { Vec::new() };
    let mut seen = HashSet::new();
    cover.retain(|sentence| seen.insert(sentence.clone()));
    let count = args.count.unwrap_or(if args.cover { 0 } else { DEFAULT_COUNT }).max(cover.len());
    let is_unique = args.unique;
    let more = std::iter::from_fn(move || {
        sampler.by_ref().take(PATIENCE).find(|sentence| !is_unique || seen.insert(sentence.clone()))
    });
    Ok((Box::new(cover.into_iter().chain(more)), count))
}

fn write(
    output: Option<&OutputFileOrFolder>,
    terminals: &Terminals,
    mut sentences: impl Iterator<Item = Vec<Terminal>>,
) -> anyhow::Result<()> {
    let file = match output {
        Some(OutputFileOrFolder::Folder(folder)) => {
            return folder.write_each(sentences.map(|sentence| terminals.join_bytes(&sentence)));
        }
        Some(OutputFileOrFolder::File(file)) => Some(file),
        None => None,
    };
    files::write_stream(file, |out| {
        sentences
            .try_for_each(|sentence| writeln!(out, "{}", json_string(&terminals.join(&sentence))))
    })
}
