//! The arguments that name a corpus, which `infer` and `concepts` share.

use std::path::PathBuf;

use anyhow::Context;
use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::Corpus;

use crate::files;

#[derive(clap::Args)]
pub(crate) struct CorpusArgs {
    /// A text file with one example on each line, or - for standard input
    #[arg(value_name = "CORPUS")]
    pub(crate) path: PathBuf,
    /// How an example is split into tokens
    #[arg(long, value_enum, default_value = "words")]
    tokens: Tokens,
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
        match self.tokens {
            Tokens::Chars => TerminalKind::Chars,
            Tokens::Spaces => TerminalKind::Words(Tokenizer::Spaces),
            Tokens::Words => TerminalKind::Words(Tokenizer::Unicode),
        }
    }

    pub(crate) fn read(&self) -> anyhow::Result<Corpus> {
        let text = files::read_text(&self.path)?;
        Corpus::from_text(&text, self.kind()).with_context(|| self.path.display().to_string())
    }
}
