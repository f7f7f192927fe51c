//! `elenchus parse`: checks inputs against a grammar.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use cfg_core::parse::{ParseError, ParseLimits, Rejection};
use cfg_core::quoting::printable;
use cfg_core::{Parser, TerminalKind};

use crate::files::OutputFile;
use crate::messages::note;
use crate::status::Status;
use crate::{files, grammar_file};

const EXAMPLES: &str = "\
Examples:
  elenchus parse json.abnf a.json b.json
  elenchus parse json.abnf --lines inputs.jsonl
  elenchus parse sums.ebnf --text 1+2+3 --trees 5
  elenchus parse sums.ebnf --text 1+2+3 --forest | dot -Tsvg > forest.svg

The exit status is 0 if every input is accepted, 1 if one is rejected, and 2 if one could not be
read or is past a limit.";

/// Checks inputs against a grammar, and counts or shows their parse trees.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The grammar: an .ebnf, .g4, .abnf, .bnf or .json file
    grammar: PathBuf,
    /// Files with one input each, taken exactly as they are; `-` is standard input
    #[arg(required_unless_present_any = ["lines", "text"], conflicts_with_all = ["lines", "text"])]
    files: Vec<PathBuf>,
    /// A file with one JSON string per line; prints 1 or 0 for each
    #[arg(long, value_name = "FILE", conflicts_with = "text")]
    lines: Option<PathBuf>,
    /// An input given directly; may be repeated
    #[arg(long, allow_hyphen_values = true)]
    text: Vec<String>,
    /// With --lines, say on standard error why each rejected input is rejected
    #[arg(long)]
    explain: bool,
    /// Print the number of trees, or `infinite`
    #[arg(long, group = "show")]
    count: bool,
    /// Print one tree
    #[arg(long, group = "show")]
    tree: bool,
    /// Print up to N trees, one on each line
    #[arg(long, group = "show", value_name = "N")]
    trees: Option<NonZeroUsize>,
    /// Print one tree for Graphviz
    #[arg(long, group = "show")]
    dot: bool,
    /// Print the forest of all trees for Graphviz
    #[arg(long, group = "show")]
    forest: bool,
    /// Give up on an input whose chart, forest or tree is larger than this
    #[arg(long, value_name = "MIB", default_value_t = ParseLimits::default().memory >> 20)]
    max_memory: usize,
    /// Give up on an input after this many steps, beyond an allowance for its length
    #[arg(long, value_name = "N", default_value_t = ParseLimits::default().steps)]
    max_steps: u64,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<OutputFile>,
    #[command(flatten)]
    reading: grammar_file::Options,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let grammar = args.reading.load(&args.grammar)?;
    if grammar.is_empty() {
        note!("warning: the language is empty");
    }
    let memory = args.max_memory.saturating_mul(1 << 20);
    let limits = ParseLimits { memory, steps: args.max_steps, ..ParseLimits::default() };
    let parser = Parser::new(&grammar).with_limits(limits);
    let mut batch = Batch { args: &args, parser, output: String::new(), rejected: 0, failed: 0 };

    if let Some(path) = &args.lines {
        for (line, text) in files::read_json_lines(path)? {
            batch.parse(Source::Line(path, line), &text);
        }
    }
    for text in &args.text {
        batch.parse(Source::Named(&format!("{text:?}")), text);
    }
    for path in &args.files {
        match read(path, grammar.terminals().kind()) {
            Ok(text) => batch.parse(Source::Named(&path.display().to_string()), &text),
            Err(error) => batch.fail(&error),
        }
    }
    files::write_result(args.output.as_ref(), &batch.output)?;
    Ok(match batch {
        Batch { failed: 1.., .. } => Status::Error,
        Batch { rejected: 1.., .. } => Status::No,
        _ => Status::Done,
    })
}

/// Where an input came from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Named(&'a str),
    Line(&'a Path, usize),
}

struct Batch<'a> {
    args: &'a Args,
    parser: Parser,
    output: String,
    rejected: usize,
    failed: usize,
}

impl Batch<'_> {
    fn parse(&mut self, source: Source<'_>, text: &str) {
        let is_tabular = self.args.count || self.args.lines.is_some();
        match self.answer(source, text) {
            Ok(Some(answer)) => _ = writeln!(self.output, "{}", answer.trim_end_matches('\n')),
            Ok(None) => {
                self.rejected += 1;
                self.output.extend(is_tabular.then_some("0\n"));
            }
            Err(error) => {
                let name = match source {
                    Source::Named(name) => name.to_owned(),
                    Source::Line(path, line) => format!("{}:{line}", path.display()),
                };
                self.fail(&anyhow::anyhow!("{name}: {error}; see --max-memory and --max-steps"));
            }
        }
    }

    /// A row is kept for the input, so that those after it still line up.
    fn fail(&mut self, error: &anyhow::Error) {
        note!("error: {error:#}");
        self.failed += 1;
        self.output.extend((self.args.count || self.args.lines.is_some()).then_some("?\n"));
    }

    /// What to print for an accepted input.
    fn answer(&self, source: Source<'_>, text: &str) -> Result<Option<String>, ParseError> {
        let Self { args, parser, .. } = self;
        let grammar = parser.grammar();
        let answer = || {
            Ok(Some(match source {
                _ if args.count => parser.forest(text)?.count()?.to_string(),
                _ if args.tree => parser.tree(text)?.to_text(grammar),
                _ if args.dot => parser.tree(text)?.to_dot(grammar),
                _ if args.forest => parser.forest(text)?.to_dot(grammar),
                _ if let Some(most) = args.trees => (parser.forest(text)?.trees().take(most.get()))
                    .map(|tree| tree.map(|tree| tree.to_text(grammar) + "\n"))
                    .collect::<Result<_, _>>()?,
                Source::Named(name) => {
                    parser.check(text).map(|()| format!("{}: accepted", printable(name)))?
                }
                Source::Line(..) if args.explain => parser.check(text).map(|()| "1".to_owned())?,
                Source::Line(..) => return Ok(parser.accepts(text)?.then(|| "1".to_owned())),
            }))
        };
        match answer() {
            Err(ParseError::Rejected(rejection)) => {
                self.explain(source, text, &rejection);
                Ok(None)
            }
            other => other,
        }
    }

    fn explain(&self, source: Source<'_>, text: &str, rejection: &Rejection) {
        match source {
            Source::Named(name) => {
                let (line, column) = rejection.line_and_column(text);
                let note = self.cure(text).map(|cure| format!("; it is accepted {cure}"));
                note!("{name}:{line}:{column}: {}{}", rejection.reason(), note.unwrap_or_default());
            }
            Source::Line(path, line) if self.args.explain => {
                note!("{}:{line}: {rejection}", path.display());
            }
            Source::Line(..) => {}
        }
    }

    /// What editors add unseen, if that is all that is wrong with `text`.
    fn cure(&self, text: &str) -> Option<String> {
        type Cure = fn(&str) -> Option<String>;
        const CURES: [(&str, Cure); 3] = [
            ("without its byte order mark", |text| text.strip_prefix('\u{FEFF}').map(Into::into)),
            ("with LF for CRLF", |text| text.contains("\r\n").then(|| text.replace("\r\n", "\n"))),
            ("without its final newline", |text| text.strip_suffix('\n').map(Into::into)),
        ];
        let (mut text, mut applied) = (text.to_owned(), Vec::new());
        for (name, cure) in CURES {
            let Some(cured) = cure(&text) else { continue };
            applied.push(name);
            if self.parser.accepts(&cured) == Ok(true) {
                return Some(applied.join(" and "));
            }
            text = cured;
        }
        None
    }
}

/// A file as text in which every byte counts, unless the grammar sees only words.
fn read(path: &Path, kind: TerminalKind) -> anyhow::Result<String> {
    match kind {
        TerminalKind::Words(_) => files::read_text(path),
        TerminalKind::Bytes => Ok(files::read_bytes(path)?.into_iter().map(char::from).collect()),
        TerminalKind::Chars | TerminalKind::Tokens => String::from_utf8(files::read_bytes(path)?)
            .with_context(|| format!("{}: a grammar of characters needs UTF-8", path.display())),
    }
}
