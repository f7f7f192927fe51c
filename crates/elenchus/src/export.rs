//! `elenchus export`: converts a grammar.

use std::path::PathBuf;

use cfg_core::{Format, Loss};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::files::OutputFile;
use crate::grammar_file::{self, Output};
use crate::messages::note;
use crate::status::Status;

const EXAMPLES: &str = "\
Examples:
  elenchus export json.abnf -o json.lark
  elenchus export json.ebnf --to json --alphabet '{}[]\":, 01ab'
  elenchus export sums.ebnf --form gnf";

/// Converts a grammar to another format or to a normal form.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// The format to write [default: that of the output's extension, or ebnf]
    #[arg(long, value_name = "FORMAT", value_parser = writable_format(), ignore_case = true)]
    to: Option<Format>,
    /// Convert to this form
    #[arg(long, ignore_case = true)]
    form: Option<Form>,
    /// Narrow every class to these characters
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    alphabet: Option<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputFile>,
    #[command(flatten)]
    reading: grammar_file::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// Chomsky: a terminal, or two nonterminals
    Cnf,
    /// Greibach: a terminal, then nonterminals
    Gnf,
    /// A terminal, then at most two nonterminals
    #[value(name = "2-standard")]
    TwoStandard,
    /// Rewritten for people: lists, optional parts and telling names
    Readable,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let output = match args.to {
        Some(format) => Output::with_format(args.output.as_ref(), format)?,
        None => Output::new(args.output.as_ref())?,
    };
    let mut grammar = args.reading.load(&args.grammar)?;
    if let Some(alphabet) = &args.alphabet {
        grammar = grammar.narrow(alphabet);
    }
    if !matches!(args.form, None | Some(Form::Readable)) && !grammar.conditions().is_empty() {
        note!("warning: in a normal form, {}", Loss::Conditions);
    }
    let grammar = match args.form {
        Some(Form::Cnf) => grammar.to_chomsky()?,
        Some(Form::Readable) => grammar.readable(),
        Some(Form::Gnf) => grammar.to_greibach()?,
        Some(Form::TwoStandard) => grammar.to_two_standard()?,
        None => grammar,
    };
    output.convert(&grammar)?;
    if grammar.is_empty() {
        note!("warning: the language is empty");
    }
    Ok(Status::Done)
}

fn writable_format() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().filter(|format| format.is_writable()).map(|f| f.name());
    PossibleValuesParser::new(names).try_map(|name| Format::from_name(&name).ok_or("not a format"))
}
