//! Grammar files, whose extensions name their formats.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use cfg_core::{Format, Grammar, GrammarReader, TerminalKind, WriteError};

use crate::files::{self, OutputFile};
use crate::messages::note;

/// How to read a grammar. Every subcommand that reads one flattens these into its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Start at this rule [default: the first]
    #[arg(long, value_name = "RULE", help_heading = HEADING)]
    start: Option<String>,
    /// Let this stand between tokens, in ebnf, such as '[#x20#x09#x0A#x0D]'
    #[arg(long, value_name = "EXPRESSION", help_heading = HEADING)]
    skip: Vec<String>,
    /// Let keywords match in either letter case
    #[arg(long, help_heading = HEADING)]
    caseless: bool,
    /// Take the rules that the grammar lacks from this file
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    import: Vec<PathBuf>,
    /// Read an ANTLR grammar without its predicates and lexer actions
    #[arg(long, help_heading = HEADING)]
    ignore_code: bool,
    /// What the values of ABNF are [default: bytes if they include %x80 and stop at %xFF]
    #[arg(long, ignore_case = true, help_heading = HEADING)]
    values: Option<Values>,
}

const HEADING: &str = "Reading a grammar";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Values {
    Bytes,
    Chars,
}

impl Options {
    /// The grammar in a file. Without an extension, as on standard input, it is ebnf.
    pub(crate) fn load(&self, path: &Path) -> anyhow::Result<Grammar> {
        let open = |path: &Path| {
            let text = files::guard_input(path).and_then(|()| files::read_text(path));
            text.map_err(|error| format!("{error:#}"))
        };
        let mut reader = GrammarReader::new().opening_with(&open);
        reader = self.start.iter().fold(reader, GrammarReader::start);
        reader = self.skip.iter().fold(reader, GrammarReader::skip);
        reader = self.import.iter().fold(reader, GrammarReader::import);
        reader = match self.values {
            Some(Values::Bytes) => reader.values(TerminalKind::Bytes),
            Some(Values::Chars) => reader.values(TerminalKind::Chars),
            None => reader,
        };
        if self.caseless {
            reader = reader.caseless();
        }
        if self.ignore_code {
            reader = reader.ignore_code();
        }
        Ok(reader.read_file(path)?)
    }
}

/// Where a grammar will go, and in which format. Make it before a long run: it fails early.
pub(crate) struct Output {
    path: Option<OutputFile>,
    format: Format,
}

impl Output {
    /// A file in the format of its extension, or standard output. The default is ebnf.
    pub(crate) fn new(path: Option<&OutputFile>) -> anyhow::Result<Self> {
        let format = path.map(|path| format_of(path));
        Self::with_format(path, format.transpose()?.unwrap_or_default())
    }

    pub(crate) fn with_format(path: Option<&OutputFile>, format: Format) -> anyhow::Result<Self> {
        Ok(Self { path: path.cloned(), format })
    }

    /// Writes the result of a run. If the format cannot express it, it is kept as ebnf.
    pub(crate) fn write(&self, grammar: &Grammar) -> anyhow::Result<()> {
        let text = self.text(grammar).map_err(|error| {
            let saved = files::rescue(self.path.as_ref(), "ebnf", grammar.to_string().as_bytes());
            anyhow!("{error}; the grammar is {saved}")
        });
        files::write_result(self.path.as_ref(), text?)
    }

    /// Writes a grammar that can be made again, or fails and writes nothing.
    pub(crate) fn convert(&self, grammar: &Grammar) -> anyhow::Result<()> {
        files::write_result(self.path.as_ref(), self.text(grammar)?)
    }

    fn text(&self, grammar: &Grammar) -> anyhow::Result<String> {
        let title = self.path.as_deref().and_then(Path::file_stem);
        let export =
            self.format.export(grammar, &title.map_or("Language".into(), |t| t.to_string_lossy()));
        let text = export.map(|export| {
            export.losses.iter().for_each(|loss| note!("warning: in {}, {loss}", self.format));
            export.text
        });
        text.map_err(|error| {
            let advice = match (&error, self.format) {
                (WriteError::WideClass { .. }, _) => "; narrow it with `export --alphabet CHARS`",
                (WriteError::NotText, Format::Nautilus) => "; nautilus-py has",
                (WriteError::NotText, _) => {
                    "; if they are characters in ABNF, say `--values chars`"
                }
                _ => "",
            };
            anyhow!("cannot write {}: {error}{advice}", self.format)
        })
    }
}

fn format_of(path: &Path) -> anyhow::Result<Format> {
    match Format::from_path(path) {
        Some(format) if format.is_writable() => Ok(format),
        None if path.extension().is_none() => Ok(Format::Ebnf),
        _ => {
            let known = Format::ALL.iter().filter(|format| format.is_writable());
            let known: Vec<&str> = known.flat_map(|format| format.extensions()).copied().collect();
            bail!("{}: a grammar is written to .{} files", path.display(), known.join(", ."))
        }
    }
}
