//! `elenchus parse`: checks inputs against a grammar.

use std::borrow::Cow;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use cfg_core::parse::{ParseError, ParseLimits, Rejection};
use cfg_core::quoting::{Quoted, printable};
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
    let limits = ParseLimits::default().max_memory(memory).max_steps(args.max_steps);
    let parser = Parser::new(&grammar).with_limits(limits);
    let lines = args.lines.as_deref().map(files::read_json_lines).transpose()?;

    let (mut rejected, mut failed) = (0, 0);
    let written = files::write_stream(args.output.as_ref(), |out| {
        let mut batch = Batch {
            args: &args,
            parser: &parser,
            out,
            rejected: &mut rejected,
            failed: &mut failed,
        };
        for (path, lines) in args.lines.iter().zip(&lines) {
            lines
                .iter()
                .try_for_each(|(line, text)| batch.parse(Source::Line(path, *line), text))?;
        }
        for text in &args.text {
            batch.parse(Source::Named(&Quoted(text).to_string()), text)?;
        }
        for path in &args.files {
            match read(path, grammar.terminals().kind()) {
                Ok(text) => batch.parse(Source::Named(&path.display().to_string()), &text)?,
                Err(error) => batch.fail(&error)?,
            }
        }
        Ok(())
    });
    // A closed pipe ends the work, and leaves the status of the inputs so far.
    written.or_else(|error| if crate::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    Ok(match (rejected, failed) {
        (_, 1..) => Status::Error,
        (1.., _) => Status::No,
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
    parser: &'a Parser,
    out: &'a mut dyn Write,
    rejected: &'a mut usize,
    failed: &'a mut usize,
}

impl Batch<'_> {
    fn parse(&mut self, source: Source<'_>, text: &str) -> io::Result<()> {
        match self.answer(source, text) {
            Ok(written) => written,
            Err(ParseError::Rejected(rejection)) => {
                self.explain(source, text, &rejection);
                self.reject()
            }
            Err(limit) => {
                let name = match source {
                    Source::Named(name) => name.to_owned(),
                    Source::Line(path, line) => format!("{}:{line}", path.display()),
                };
                self.fail(&anyhow::anyhow!("{name}: {limit}; see --max-memory and --max-steps"))
            }
        }
    }

    fn reject(&mut self) -> io::Result<()> {
        *self.rejected += 1;
        self.keep_row("0")
    }

    fn fail(&mut self, error: &anyhow::Error) -> io::Result<()> {
        note!("error: {error:#}");
        *self.failed += 1;
        self.keep_row("?")
    }

    /// In a table every input has a row, so that those after it still line up.
    fn keep_row(&mut self, row: &str) -> io::Result<()> {
        let is_tabular = self.args.count || self.args.lines.is_some();
        if is_tabular { writeln!(self.out, "{row}") } else { Ok(()) }
    }

    /// Writes what is asked for, as it is made, and returns how that went.
    fn answer(&mut self, source: Source<'_>, text: &str) -> Result<io::Result<()>, ParseError> {
        let (args, parser, out) = (self.args, self.parser, &mut *self.out);
        let grammar = parser.grammar();
        Ok(match source {
            _ if args.count => writeln!(out, "{}", parser.forest(text)?.count()?),
            _ if args.tree => writeln!(out, "{}", parser.tree(text)?),
            _ if args.dot => write!(out, "{}", parser.tree(text)?.to_dot(grammar)),
            _ if args.forest => write!(out, "{}", parser.forest(text)?.to_dot(grammar)),
            _ if let Some(most) = args.trees => {
                for tree in parser.forest(text)?.trees().take(most.get()) {
                    if let error @ Err(_) = writeln!(out, "{}", tree?) {
                        return Ok(error);
                    }
                }
                Ok(())
            }
            Source::Named(name) => {
                parser.check(text)?;
                writeln!(out, "{}: accepted", printable(name))
            }
            Source::Line(..) if args.explain => parser.check(text).map(|()| writeln!(out, "1"))?,
            Source::Line(..) if parser.accepts(text)? => writeln!(out, "1"),
            Source::Line(..) => self.reject(),
        })
    }

    fn explain(&self, source: Source<'_>, text: &str, rejection: &Rejection) {
        match source {
            Source::Named(name) => {
                let (line, column) = rejection.line_and_column(text);
                let note = self.cure(text).map(|cure| format!("; it is accepted {cure}"));
                note!(
                    "{name}:{line}:{column}: {}{}",
                    rejection.summary(),
                    note.unwrap_or_default()
                );
            }
            Source::Line(path, line) if self.args.explain => {
                note!("{}:{line}: {}", path.display(), rejection.explain(text));
            }
            Source::Line(..) => {}
        }
    }

    /// What editors add unseen, if that is all that is wrong with `text`.
    fn cure(&self, text: &str) -> Option<String> {
        let mut applied = Vec::new();
        let mut try_cure = |name: &'static str, cured: &str| {
            applied.push(name);
            (self.parser.accepts(cured) == Ok(true)).then(|| applied.join(" and "))
        };
        let unmarked = text.strip_prefix('\u{FEFF}');
        if let Some(cure) = unmarked.and_then(|text| try_cure("without its byte order mark", text))
        {
            return Some(cure);
        }
        let mut text = Cow::from(unmarked.unwrap_or(text));
        if text.contains("\r\n") {
            text = text.replace("\r\n", "\n").into();
            if let Some(cure) = try_cure("with LF for CRLF", &text) {
                return Some(cure);
            }
        }
        try_cure("without its final newline", text.strip_suffix('\n')?)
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
