//! `elenchus infer`: infers a grammar from examples.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use cfg_core::run::{Control, StopReason};
use cfg_core::{Grammar, TerminalKind};
use clause_infer::paper::{self, Bracketed, Clauses};
use clause_infer::{Options, evaluate, infer_with, syntax};

use crate::corpus_file::CorpusArgs;
use crate::files::{self, OutputFile};
use crate::grammar_file::{self, Output};
use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  elenchus infer functions/ -o c.ebnf
  elenchus infer server.log
  elenchus infer sums.txt --tokens chars -o sums.ebnf
  elenchus infer sentences.txt --generality 0.8
  elenchus infer sums.txt --tokens chars --compare target.ebnf --up-to 11
  elenchus infer marked.txt --tokens chars --method paper --brackets -o clauses.dcg";

const PAPER: &str = "The paper's method (any of these selects it)";

/// Infers a grammar from examples alone: code, data, logs or sentences
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    corpus: CorpusArgs,
    /// Write to this file, in the format of its extension, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputFile>,
    /// How to infer [default: search]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// More gives a smaller grammar of a larger language, from 0.01 to 100 [default: 1.25]
    #[arg(long, value_name = "WEIGHT")]
    generality: Option<f64>,
    /// Picks the sample that a large corpus is first studied through
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this long, and write the best grammar so far
    #[arg(long, value_name = "SECONDS", value_parser = crate::seconds::parse)]
    max_time: Option<Duration>,
    /// Print precision and recall by length against this grammar
    #[arg(long, value_name = "GRAMMAR")]
    compare: Option<PathBuf>,
    /// The longest sentences to compare
    #[arg(long, value_name = "LENGTH", default_value_t = 12, requires = "compare")]
    up_to: usize,
    /// Read square brackets in the examples as marks of constituents
    #[arg(long, help_heading = PAPER)]
    brackets: bool,
    /// Join the rules of this grammar to the initial grammar
    #[arg(long, value_name = "GRAMMAR", help_heading = PAPER)]
    known: Option<PathBuf>,
    /// The cycles of generalisation; 0 gives the initial grammar [default: 2]
    #[arg(long, value_name = "N", help_heading = PAPER)]
    cycles: Option<usize>,
    /// The threshold for extension, from 0 to 1; less generalises further [default: 0.5]
    #[arg(long, value_name = "SHARE", help_heading = PAPER)]
    threshold: Option<f64>,
    #[command(flatten)]
    reading: grammar_file::Options,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Search for the shortest description of the examples
    Search,
    /// Rewrite clauses as Hanakawa, Takeda and Nishida do
    Paper,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let method = args.method()?;
    let output = Output::new(args.output.as_ref())?;
    let target = args.compare.as_deref().map(|path| args.reading.load(path)).transpose()?;
    let spinner = Spinner::new();
    let (grammar, summary, stop) = match method {
        Method::Search => search(&args, &spinner)?,
        Method::Paper => rewrite(&args, &spinner)?,
    };
    drop(spinner);
    output.write(&grammar)?;
    note!("{summary}");
    if let Some(target) = target {
        compare(&grammar, &target, args.up_to).context("cannot compare the grammars")?;
    }
    Ok(Status::report(stop))
}

impl Args {
    fn method(&self) -> anyhow::Result<Method> {
        let paper_flags = [
            ("--brackets", self.brackets),
            ("--known", self.known.is_some()),
            ("--cycles", self.cycles.is_some()),
            ("--threshold", self.threshold.is_some()),
        ];
        let method = match (self.method, paper_flags.into_iter().find(|&(_, is_given)| is_given)) {
            (Some(Method::Search), Some((flag, _))) => bail!("{flag} needs --method paper"),
            (Some(method), _) => method,
            (None, Some(_)) => Method::Paper,
            (None, None) => Method::Search,
        };
        ensure!(
            method == Method::Search || self.generality.is_none(),
            "--generality needs --method search; the paper's method has --threshold and --cycles"
        );
        Ok(method)
    }

    fn control(&self, spinner: &Spinner, steps: &'static str) -> anyhow::Result<Control> {
        let mut control = spinner.control(steps, "in size")?;
        control.limits.time = self.max_time;
        Ok(control)
    }
}

fn search(args: &Args, spinner: &Spinner) -> anyhow::Result<(Grammar, String, StopReason)> {
    let generality = args.generality.unwrap_or(Options::default().generality);
    ensure!(Options::GENERALITY.contains(&generality), "--generality must be from 0.01 to 100");
    let examples = args.corpus.examples()?;
    let mut options = Options::default();
    (options.generality, options.seed) = (generality, args.seed);
    options.control = args.control(spinner, "candidates")?;
    let is_raw = args.corpus.has_whole_examples()
        || syntax::has_open_classes(examples.iter().map(String::as_str));
    if args.corpus.has_tokens() || !is_raw {
        let found = infer_with(&args.corpus.corpus(&examples)?, &options);
        // An automaton cannot keep brackets balanced, as in code that was already cut into words.
        let lacks_nesting = found.statistics.is_automaton
            && args.corpus.kind() != TerminalKind::Chars
            && syntax::has_nesting(&examples);
        if !lacks_nesting || found.stop != StopReason::Completed {
            let summary = found.summary();
            return Ok((found.grammar, summary, found.stop));
        }
        options.control.limits.time =
            args.max_time.map(|time| time.saturating_sub(found.statistics.elapsed));
    }
    let found = syntax::infer_with(&examples, &options)
        .with_context(|| args.corpus.path.display().to_string())?;
    let summary = found.summary();
    Ok((found.grammar, summary, found.stop))
}

fn rewrite(args: &Args, spinner: &Spinner) -> anyhow::Result<(Grammar, String, StopReason)> {
    ensure!(
        args.threshold.is_none_or(|share| (0.0..=1.0).contains(&share)),
        "--threshold must be from 0 to 1"
    );
    let name = |path: &Path| path.display().to_string();
    let path = &args.corpus.path;
    let initial = if args.brackets {
        let marked = Bracketed::from_text(&files::read_text(path)?, args.corpus.kind());
        Clauses::bracketed(&marked.with_context(|| name(path))?)
    } else {
        Clauses::initial(&args.corpus.corpus(args.corpus.examples()?)?)
    };
    let mut initial = initial.with_context(|| name(path))?;
    if let Some(known) = &args.known {
        initial.join(&args.reading.load(known)?).with_context(|| name(known))?;
    }
    let mut options = args.threshold.map(paper::Options::with_threshold).unwrap_or_default();
    options.cycles = args.cycles.unwrap_or(options.cycles);
    options.control = args.control(spinner, "steps")?;
    let found = paper::generalise_with(initial, &options);
    let sizes: Vec<String> =
        found.levels.iter().map(|level| level.iter().count().to_string()).collect();
    let summary = format!("clauses at each level: {}", sizes.join(", "));
    if options.cycles == 0 {
        return Ok((found.last().grammar(), summary, found.stop));
    }
    options.control.limits.time =
        options.control.limits.time.map(|time| time.saturating_sub(found.statistics.elapsed));
    let ranking = found.last().rank_with(&options.control);
    let stop = if found.stop == StopReason::Completed { ranking.stop } else { found.stop };
    Ok((
        ranking.grammar,
        format!("{summary}; {} of the last are kept", ranking.clauses.len()),
        stop,
    ))
}

fn compare(inferred: &Grammar, target: &Grammar, longest: usize) -> anyhow::Result<()> {
    let evaluation = evaluate(inferred, target, longest)?;
    let show = |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{share:.3}"));
    note!("length  target  inferred  precision  recall");
    for score in evaluation.scores {
        let (precision, recall) = (show(score.precision()), show(score.recall()));
        note!(
            "{:6} {:7} {:9} {precision:>10} {recall:>7}",
            score.length,
            score.target,
            score.inferred
        );
    }
    if let Some(length) = evaluation.stopped_at {
        note!("from length {length} on, there are too many sentences to list");
    }
    Ok(())
}
