//! `elenchus prove`: decides entailment between English sentences.

mod batch;
mod format;
mod model;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use cfg_core::run::StopReason;
use clap::ValueEnum;
use nli_tableau::english::{self, English};
use nli_tableau::{Closure, Language, Options, Problem, prove_with};

use self::format::Format;
use crate::files::{self, OutputFile};
use crate::progress::Spinner;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  elenchus prove --premise 'Ann or Bob has a poodle. Ann has no dog.' --hypothesis 'Bob has a dog.'
  elenchus prove -p 'If it rains, we stay.' -p 'It rains.' -H 'We stay.' --format dot | dot -Tsvg
  elenchus prove --batch problems.tsv --format json
  elenchus prove --batch captions.csv --closure paper --format label
  elenchus prove --conllu parsed.conllu

The model is downloaded once, into the Hugging Face cache. HF_HOME, HF_HUB_CACHE, HF_ENDPOINT,
HF_TOKEN and HF_HUB_OFFLINE apply.

The exit status is 0 whatever the label, 2 on an error, and 3 if a search was cut short or a row
of a batch is an error.";

/// Decides whether premises entail or contradict a hypothesis, and prints the proof.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// What is given, one sentence or several; may be repeated
    #[arg(short, long, value_name = "TEXT", num_args = 1.., requires = "hypothesis")]
    premise: Vec<String>,
    /// The sentence in question
    #[arg(short = 'H', long, value_name = "TEXT", allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["batch", "conllu"])]
    hypothesis: Option<String>,
    /// A TSV or CSV file with the columns premise, hypothesis and perhaps label; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["premise", "hypothesis"])]
    batch: Option<PathBuf>,
    /// Dependency trees for the sentences; alone, its last sentence is the hypothesis and the
    /// others are the premises
    #[arg(long, value_name = "FILE")]
    conllu: Option<PathBuf>,
    /// When a branch closes
    #[arg(long, value_enum, default_value_t = Policy::Strict)]
    closure: Policy,
    /// How to print an answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    model: model::ModelArgs,
    /// Give up on a problem after this many steps; a pair put to the model is 20
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_STEPS)]
    max_steps: u64,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputFile>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Policy {
    /// Let logic and form decide what they can, and ask the model about words and paraphrase
    Strict,
    /// Take the model at its word, as is right for captions of one scene
    Paper,
    /// The calculus of Saji et al. to the letter, which closes only on what no rule splits
    PaperExact,
    /// Use no model: logic and form alone
    Logic,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let (english, parsed) = match &args.conllu {
        Some(path) => {
            let text = files::read_text(path)?;
            let read = English::default().with_conllu(&text);
            let read = read.and_then(|english| Ok((english, English::conllu_sentences(&text)?)));
            read.with_context(|| path.display().to_string())?
        }
        None => Default::default(),
    };
    let closure = match args.closure {
        Policy::Strict => Closure::Strict,
        Policy::Paper => Closure::Paper,
        Policy::PaperExact => Closure::PaperExact,
        Policy::Logic => Closure::Logic,
    };
    let mut options = Options::default().with_closure(closure);
    options.control.limits.steps = Some(args.max_steps);

    if let Some(path) = &args.batch {
        let rows = nli_tableau::batch::read(&files::read_text(path)?);
        let rows = rows.with_context(|| path.display().to_string())?;
        let nli = args.model.load(closure)?;
        let prover = batch::Prover { english, nli, options };
        return prover.run(&rows, args.format, args.output.as_ref());
    }

    let problem = problem(&args, parsed)?;
    let nli = args.model.load(closure)?;
    let spinner = Spinner::new();
    options.control = spinner.control("steps", "model pairs")?.max_steps(args.max_steps);
    let answer = prove_with(&problem, &english, &nli, &options)?;
    drop(spinner);
    files::write_result(args.output.as_ref(), args.format.answer(&answer))?;
    Ok(if answer.stop == StopReason::Completed { Status::Done } else { Status::Approximate })
}

/// The problem in the arguments. The `parsed` sentences stand in for what they leave out.
fn problem(args: &Args, mut parsed: Vec<String>) -> anyhow::Result<Problem> {
    let hypothesis = args.hypothesis.clone().or_else(|| parsed.pop());
    let hypothesis = hypothesis.context("the CoNLL-U file has no sentence")?;
    if args.premise.is_empty() {
        // The file may hold the tree of a hypothesis that the arguments give.
        if args.hypothesis.is_some() {
            let english = English::default();
            parsed.retain(|sentence| english.key(sentence) != english.key(&hypothesis));
        }
        return Ok(Problem::new(parsed, hypothesis));
    }
    ensure!(args.premise.iter().all(|text| !text.trim().is_empty()), "a premise is empty");
    Ok(Problem::new(args.premise.iter().flat_map(|text| english::sentences(text)), hypothesis))
}
