//! The output of the commands that generate sentences.

use cfg_core::quoting::json_string;
use cfg_core::run::StopReason;
use cfg_core::{Grammar, TerminalKind, Terminals};
use sdl_learner::Membership;

use crate::files::{self, OutputFileOrFolder};
use crate::messages::note;
use crate::program_args::{ProgramArgs, report_incidents};
use crate::progress::Spinner;
use crate::status::Status;

/// With `--unique`, this many repeats in a row end the search.
const PATIENCE: usize = 10_000;

pub(crate) type Sentences<'a> = Box<dyn Iterator<Item = String> + 'a>;

/// Which sentences to keep, and where they go.
#[derive(clap::Args)]
pub(crate) struct Sink {
    /// Give no sentence twice
    #[arg(long)]
    unique: bool,
    /// A .jsonl file, or a new or empty folder for one file per sentence
    #[arg(short, long, value_name = "PATH")]
    output: Option<OutputFileOrFolder>,
    #[command(flatten)]
    program: ProgramArgs,
}

impl Sink {
    /// Writes up to `most` of `sentences`. Returns how many, and whether a search was cut short.
    pub(crate) fn write(
        &self,
        grammar: &Grammar,
        mut sentences: Sentences,
        most: usize,
    ) -> anyhow::Result<(usize, Status)> {
        let (terminals, mut status) = (program_terminals(grammar), Status::Done);
        if self.unique {
            let mut seen = std::collections::HashSet::new();
            let next =
                move || sentences.by_ref().take(PATIENCE).find(|text| seen.insert(text.clone()));
            sentences = Box::new(std::iter::from_fn(next));
        }
        if self.program.is_given() {
            (sentences, status) = self.keep_accepted(sentences, most, &terminals)?;
        }
        let mut written = 0;
        let mut sentences = sentences.take(most).inspect(|_| written += 1);
        let mut lines = |file| {
            files::write_stream(file, |out| {
                sentences.try_for_each(|text| writeln!(out, "{}", json_string(&text)))
            })
        };
        match &self.output {
            None => lines(None)?,
            Some(OutputFileOrFolder::File(file)) => lines(Some(file))?,
            Some(OutputFileOrFolder::Folder(folder)) => {
                folder.write_each(sentences.map(|text| terminals.kind().encode(&text)))?;
            }
        }
        Ok((written, status))
    }

    fn keep_accepted(
        &self,
        sentences: Sentences,
        most: usize,
        terminals: &Terminals,
    ) -> anyhow::Result<(Sentences<'static>, Status)> {
        let spinner = Spinner::new();
        let control = spinner.control("sentences", "accepted")?;
        let mut program =
            self.program.program(terminals, &control.cancel, self.output.as_deref())?;
        let words = sentences.map(|text| terminals.split(&text));
        let sifted = sdl_learner::oracle::sift(words, most, program.by_ref(), &control);
        drop(spinner);
        report_incidents(&program);
        let sifted = sifted.map_err(|error| self.program.advise(error))?;
        note!("the oracle accepted {} of {} sentences", sifted.accepted.len(), sifted.tried);
        let texts = Vec::from_iter(sifted.accepted.iter().map(|word| terminals.join(word)));
        let status =
            if sifted.stop == StopReason::Completed { Status::Done } else { Status::Approximate };
        Ok((Box::new(texts.into_iter()), status))
    }
}

/// What a program reads of a grammar's sentences: their bytes, or else their characters.
pub(crate) fn program_terminals(grammar: &Grammar) -> Terminals {
    match grammar.terminals().kind() {
        TerminalKind::Bytes => TerminalKind::Bytes.into(),
        _ => TerminalKind::Chars.into(),
    }
}
