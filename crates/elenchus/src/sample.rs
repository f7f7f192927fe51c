//! `elenchus sample`: generates sentences of a grammar.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cfg_core::generate::Weights;
use cfg_core::{Grammar, SampleError, Sampler};

use crate::messages::note;
use crate::sentences::{Sentences, Sink};
use crate::status::Status;
use crate::{files, grammar_file, seeds};

const EXAMPLES: &str = "\
Examples:
  elenchus sample json.ebnf -n 100 --seed 7
  elenchus sample json.ebnf --cover=2 -o corpus/
  elenchus sample json.ebnf -n 100 --unlike tests/
  elenchus sample json.ebnf -n 100 --near-misses
  elenchus sample json.ebnf -n 1000 --oracle 'json_verify -q' -o valid/
  elenchus sample sums.ebnf --all --max-length 5";

const DEFAULT_COUNT: usize = 10;

/// Generates sentences of a grammar, as one JSON string per line or one file each.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("weighting").args(["weights", "like", "unlike"]))]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// How many sentences [default: 10, or all that --cover or --all gives]
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,
    /// The same seed gives the same sentences
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most characters, bytes or words in a sentence; with --all, the most terminals
    /// [default: 100 more than the shortest has]
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// Begin with sentences that together use every rule, or every path of K nested rules
    #[arg(long, value_name = "K", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "1", value_parser = clap::value_parser!(u8).range(1..=32))]
    cover: Option<u8>,
    /// List every sentence up to --max-length, shortest first
    #[arg(long, requires = "max_length")]
    #[arg(conflicts_with_all = ["cover", "seed", "unique", "near_misses", "weighting"])]
    all: bool,
    /// Break each sentence in one place, so that the grammar rejects it
    #[arg(long, conflicts_with = "cover")]
    near_misses: bool,
    /// A weight for each alternative of some rules, as JSON: {"value": [5, 1, 0]}
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Use each rule as often as these inputs do: a folder, a .jsonl file or one input
    #[arg(long, value_name = "PATH")]
    like: Vec<PathBuf>,
    /// Favour the rules that these inputs lack
    #[arg(long, value_name = "PATH")]
    unlike: Vec<PathBuf>,
    #[command(flatten)]
    sink: Sink,
    #[command(flatten)]
    reading: grammar_file::Options,
}

/// `words` with `--cover 2` as `--cover=2`. To clap, a value that is both optional and apart would
/// be the grammar in `--cover g.ebnf`.
pub(crate) fn attach_cover(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut attached: Vec<OsString> = Vec::new();
    for word in words {
        match (attached.last_mut(), word.to_str().and_then(|text| text.parse::<u64>().ok())) {
            (Some(last), Some(length)) if last == "--cover" => last.push(format!("={length}")),
            _ => attached.push(word),
        }
    }
    attached
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    ensure!(!grammar.is_empty(), "{}: the language is empty", args.grammar.display());
    if let (true, Some(bound)) = (args.all, args.max_length) {
        let texts = grammar.words(bound)?.map(|word| grammar.terminals().join(&word));
        return Ok(args.sink.write(&grammar, Box::new(texts), args.count.unwrap_or(usize::MAX))?.1);
    }

    let mut sampler = sampler(&grammar, &args)?;
    let cover = args.cover.map(|k| sampler.cover_paths(k.into())).transpose()?;
    let missed = cover.as_ref().filter(|cover| cover.missed > 0).map(|c| (c.missed, c.paths));
    let mut seen = std::collections::HashSet::new();
    let covering = cover.into_iter().flat_map(|cover| cover.samples).map(|s| s.into_text());
    let covering = Vec::from_iter(covering.filter(|text| seen.insert(text.clone())));
    let usual = if args.cover.is_some() { 0 } else { DEFAULT_COUNT };
    let needed = args.count.unwrap_or(usual).max(covering.len());

    let failure = Cell::<Option<SampleError>>::new(None);
    let more = std::iter::from_fn(|| {
        let text =
            if args.near_misses { sampler.near_miss().map(|m| m.text) } else { sampler.text() };
        text.map_err(|error| failure.set(Some(error))).ok()
    });
    let sentences: Sentences = Box::new(covering.into_iter().chain(more));
    let (written, mut status) =
        args.sink.write(&grammar, sentences, args.count.unwrap_or(needed))?;
    if let Some(error) = failure.get() {
        ensure!(written > 0, "{}: {error}", args.grammar.display());
        note!("{error}");
    }
    if let Some((missed, paths)) = missed {
        note!("{missed} of {paths} paths are not covered: the lexer or a condition is in the way");
        status = Status::Approximate;
    }
    if written < needed {
        let cause = if args.count == Some(written) { "make the cover" } else { "were asked for" };
        note!("stopped after {written} sentences; {needed} {cause}");
        status = Status::Approximate;
    }
    Ok(status)
}

fn sampler(grammar: &Grammar, args: &Args) -> anyhow::Result<Sampler> {
    let mut sampler = Sampler::new(grammar, args.seed)?;
    if let Some(bound) = args.max_length {
        sampler = sampler.max_length(bound as u64)?;
    }
    Ok(match &args.weights {
        Some(path) => {
            let place = || format!("cannot use the weights in {}", path.display());
            let given: BTreeMap<String, Vec<f64>> =
                serde_json::from_str(&files::read_text(path)?).with_context(place)?;
            sampler.weights(&Weights::given(grammar, given).with_context(place)?)
        }
        None if !args.like.is_empty() => sampler.weights(&fit(grammar, &args.like)?),
        None if !args.unlike.is_empty() => sampler.weights(&fit(grammar, &args.unlike)?.inverted()),
        None => sampler,
    })
}

fn fit(grammar: &Grammar, paths: &[PathBuf]) -> anyhow::Result<Weights> {
    Ok(Weights::fit(grammar, seeds::sentences(paths, grammar)?)?)
}
