//! The arguments that name a corpus, which `infer` and `concepts` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::Corpus;
use clause_infer::documents::{Markup, sentences};

use crate::messages::note;
use crate::{files, seeds};

#[derive(clap::Args)]
pub(crate) struct CorpusArgs {
    /// A text file, a folder, a .jsonl file of strings, or - for standard input
    #[arg(value_name = "CORPUS")]
    pub(crate) path: PathBuf,
    /// How text is split into tokens [default: words; infer finds those of code and data itself]
    #[arg(long, value_enum)]
    tokens: Option<Tokens>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Tokens {
    /// Every character is a token
    Chars,
    /// Split at white space only
    Spaces,
    /// Split at Unicode word boundaries, so punctuation stands alone
    Words,
}

impl CorpusArgs {
    pub(crate) fn kind(&self) -> TerminalKind {
        match self.tokens.unwrap_or(Tokens::Words) {
            Tokens::Chars => TerminalKind::Chars,
            Tokens::Spaces => TerminalKind::Words(Tokenizer::Spaces),
            Tokens::Words => TerminalKind::Words(Tokenizer::Unicode),
        }
    }

    pub(crate) fn has_tokens(&self) -> bool {
        self.tokens.is_some()
    }

    /// Whether the examples are given whole, as `learn` takes seeds, and not line by line.
    pub(crate) fn has_whole_examples(&self) -> bool {
        self.path.is_dir() || matches!(extension(&self.path).as_deref(), Some("jsonl" | "ndjson"))
    }

    /// The examples. Blank lines are among them, so that positions are line numbers.
    pub(crate) fn examples(&self) -> anyhow::Result<Vec<String>> {
        if !self.has_whole_examples() {
            let text = files::read_text(&self.path)?;
            return Ok(text.lines().flat_map(|line| line.split('\r')).map(String::from).collect());
        }
        let seeds = seeds::read(std::slice::from_ref(&self.path))?;
        let text = |seed: &seeds::Seed| {
            Ok(seed.text(TerminalKind::Chars)?.trim_start_matches('\u{FEFF}').to_owned())
        };
        seeds.iter().map(text).collect()
    }

    pub(crate) fn corpus(
        &self,
        sentences: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> anyhow::Result<Corpus> {
        Corpus::new(sentences, self.kind()).with_context(|| self.path.display().to_string())
    }

    /// The sentences of the documents, which are plain text or Markdown by their extensions.
    pub(crate) fn documents(&self) -> anyhow::Result<Corpus> {
        let read = |path: &Path| {
            anyhow::Ok((files::read_text(path)?, markup(path).unwrap_or(Markup::Plain)))
        };
        let texts: Vec<(String, Markup)> = if self.path.is_dir() {
            let (paths, others): (Vec<_>, Vec<_>) = files::files_under(&self.path)?
                .into_iter()
                .partition(|path| markup(path).is_some());
            ensure!(!paths.is_empty(), "{} has no .txt or .md files", self.path.display());
            if let Some(first) = others.first() {
                note!(
                    "files that are left out, as they are not text or Markdown: {}, such as {}",
                    others.len(),
                    first.display()
                );
            }
            paths.iter().map(|path| read(path)).collect::<anyhow::Result<_>>()?
        } else if self.has_whole_examples() {
            self.examples()?.into_iter().map(|text| (text, Markup::Plain)).collect()
        } else {
            vec![read(&self.path)?]
        };
        self.corpus(texts.iter().flat_map(|(text, markup)| sentences(text, *markup)))
    }
}

fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_ascii_lowercase())
}

fn markup(path: &Path) -> Option<Markup> {
    match extension(path).as_deref() {
        Some("md" | "markdown" | "mdown" | "mdx") => Some(Markup::Markdown),
        Some("txt" | "text" | "rst") | None => Some(Markup::Plain),
        Some(_) => None,
    }
}
