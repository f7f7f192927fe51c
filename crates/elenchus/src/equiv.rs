//! `elenchus equiv`: compares the languages of two grammars.

use std::path::PathBuf;

use anyhow::Context;
use cfg_core::equivalence::{Comparison, MAX_LENGTH, Options, Side, Witness, differences};
use cfg_core::quoting::{json_string, printable};
use cfg_core::run::StopReason;
use clap::builder::RangedU64ValueParser;

use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;
use crate::{files, grammar_file};

const EXAMPLES: &str = "\
The answer is exact if both grammars can be made simple. Otherwise all words up to a length are
compared, and grammars with different lexers are tested on each other's sentences. The exit status
is 0 if they are equivalent, 1 if they differ, and 3 if that is unknown.

Examples:
  elenchus equiv learned.ebnf json.abnf
  elenchus equiv learned.ebnf json.abnf -n 10 --only first
  elenchus equiv palindromes.ebnf mirror.ebnf --max-length 20";

/// Decides whether two grammars derive the same words, and prints a shortest one that differs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    first: PathBuf,
    /// The grammar to compare it with
    second: PathBuf,
    /// List up to this many differences, each of another kind
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    count: usize,
    /// List only words that this grammar derives and the other does not
    #[arg(long, ignore_case = true)]
    only: Option<Which>,
    /// The longest words to compare if a grammar cannot be made simple
    #[arg(
        long,
        value_name = "N",
        default_value_t = Options::default().max_length,
        value_parser = RangedU64ValueParser::<usize>::new().range(..=MAX_LENGTH as u64)
    )]
    max_length: usize,
    /// The steps for making each grammar simple, and for comparing by length [default: 30 and 50 million]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    /// Print a longer witness as a grammar that derives only that word
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    max_witness: usize,
    #[command(flatten)]
    reading: grammar_file::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Which {
    First,
    Second,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let (first, second) = (args.reading.load(&args.first)?, args.reading.load(&args.second)?);
    let spinner = Spinner::new();
    let mut control = spinner.control("steps", "so far")?;
    control.limits.steps = args.max_steps;
    let only = args.only.map(|which| match which {
        Which::First => Side::First,
        Which::Second => Side::Second,
    });
    let mut options = Options::default();
    (options.max_length, options.control) = (args.max_length, control);
    let found = differences(&first, &second, only, args.count, &options).with_context(|| {
        format!("cannot compare {} with {}", args.first.display(), args.second.display())
    })?;
    drop(spinner);

    let (answer, status) = match found.comparison {
        Comparison::Equivalent => ("equivalent\n".to_owned(), Status::Done),
        Comparison::Different(_) if found.witnesses.is_empty() => (
            "undecided: they differ, but no word was found in this direction\n".to_owned(),
            Status::Approximate,
        ),
        Comparison::Different(_) => {
            (found.witnesses.iter().map(|word| describe(word, &args)).collect(), Status::No)
        }
        Comparison::Undecided { agree_below: 0, stop } => {
            Status::report(stop);
            ("undecided: no test tells them apart\n".to_owned(), Status::Approximate)
        }
        Comparison::Undecided { agree_below, stop } => {
            note!("a grammar could not be made simple, so words were compared by length");
            if let StopReason::Interrupted(interrupt) = stop {
                note!("stopped early: {interrupt}");
            }
            let answer =
                format!("undecided: no word shorter than {agree_below} tells them apart\n");
            (answer, Status::Approximate)
        }
    };
    files::write_result(None, answer)?;
    Ok(status)
}

/// A line that says which grammar derives the word, and then the word.
fn describe(witness: &Witness, args: &Args) -> String {
    let owner = if witness.side() == Side::First { &args.first } else { &args.second };
    let heading = format!("different: only {} derives", printable(&owner.to_string_lossy()));
    match witness.text(args.max_witness) {
        Some(text) => format!("{heading}\n{}\n", json_string(&text)),
        None => {
            format!("{heading} this word of length {}\n{}", witness.length(), witness.to_grammar())
        }
    }
}
