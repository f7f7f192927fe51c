//! `elenchus equiv`: compares the languages of two grammars.

use std::path::PathBuf;

use anyhow::Context;
use cfg_core::equivalence::{Comparison, MAX_LENGTH, Options, Side, Witness, compare_with};
use cfg_core::quoting::{json_string, printable};
use cfg_core::run::StopReason;
use clap::builder::RangedU64ValueParser;

use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;
use crate::{files, grammar_file};

const EXAMPLES: &str = "\
The answer is exact if both grammars can be made simple. Otherwise all words up to a length are
compared. The exit status is 0 if they are equivalent, 1 if they differ, and 3 if that is unknown.

Examples:
  elenchus equiv learned.ebnf json.abnf
  elenchus equiv palindromes.ebnf mirror.ebnf --max-length 20";

/// Decides whether two grammars derive the same words, and prints a shortest one that differs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    first: PathBuf,
    /// The grammar to compare it with
    second: PathBuf,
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

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let (first, second) = (args.reading.load(&args.first)?, args.reading.load(&args.second)?);
    let spinner = Spinner::new();
    let mut control = spinner.control("steps", "so far")?;
    control.limits.steps = args.max_steps;
    let comparison =
        compare_with(&first, &second, &Options { max_length: args.max_length, control })
            .with_context(|| {
                format!("cannot compare {} with {}", args.first.display(), args.second.display())
            })?;
    drop(spinner);

    let (answer, status) = match comparison {
        Comparison::Equivalent => ("equivalent\n".to_owned(), Status::Done),
        Comparison::Different(witness) => (describe(&witness, &args), Status::No),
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
