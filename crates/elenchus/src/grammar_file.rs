//! Grammar files, whose extensions name their formats.

use std::path::Path;

use anyhow::{anyhow, bail};
use cfg_core::{Format, Grammar, WriteError};

use crate::files::{self, OutputFile};

/// The grammar in a file. Without an extension, as on standard input, it is ebnf.
pub(crate) fn load(path: &Path) -> anyhow::Result<Grammar> {
    let format = format_of(path, "read from", Format::is_readable)?;
    format.read(&files::read_text(path)?).map_err(|error| anyhow!("{}:{error}", path.display()))
}

/// Where a grammar will go, and in which format. Make it before a long run: it fails early.
pub(crate) struct Output {
    path: Option<OutputFile>,
    format: Format,
}

impl Output {
    /// A file in the format of its extension, or standard output. The default is ebnf.
    pub(crate) fn new(path: Option<&OutputFile>) -> anyhow::Result<Self> {
        let format = path.map(|path| format_of(path, "written to", Format::is_writable));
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
        let text = match self.path.as_deref().and_then(Path::file_stem) {
            Some(title) => self.format.write_titled(grammar, &title.to_string_lossy()),
            None => self.format.write(grammar),
        };
        text.map_err(|error| {
            let is_wide = matches!(error, WriteError::WideClass { .. });
            let advice = if is_wide { "; narrow it with `export --alphabet CHARS`" } else { "" };
            anyhow!("cannot write {}: {error}{advice}", self.format)
        })
    }
}

fn format_of(path: &Path, verb: &str, is_able: fn(Format) -> bool) -> anyhow::Result<Format> {
    match Format::from_path(path) {
        Some(format) if is_able(format) => Ok(format),
        None if path.extension().is_none() => Ok(Format::Ebnf),
        _ => {
            let able = Format::ALL.iter().filter(|&&format| is_able(format));
            let extensions: Vec<&str> =
                able.flat_map(|format| format.extensions()).copied().collect();
            bail!("{}: a grammar is {verb} .{} files", path.display(), extensions.join(", ."))
        }
    }
}
