//! Seeds, and where each came from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use cfg_core::parse::ParseError;
use cfg_core::{Grammar, Parser, TerminalKind};

use crate::files;
use crate::messages::note;

/// The learner leaves out a longer seed, so only enough is read to show that it is longer.
const LARGEST: u64 = 1 << 20;

pub(crate) struct Seed {
    /// Its file, with the line if that holds many.
    pub place: String,
    content: Content,
}

enum Content {
    File(Vec<u8>),
    JsonString(String),
}

impl Seed {
    pub(crate) fn is_text(&self) -> bool {
        !matches!(&self.content, Content::File(bytes) if bytes.len() as u64 <= LARGEST && str::from_utf8(bytes).is_err())
    }

    /// The seed as a grammar over this kind of terminal reads it.
    pub(crate) fn text(&self, kind: TerminalKind) -> anyhow::Result<String> {
        let bytes = self.bytes(kind)?;
        ensure!(
            bytes.len() as u64 <= LARGEST,
            "{}: a seed may have at most {LARGEST} bytes",
            self.place
        );
        kind.decode(&bytes)
            .map(String::from)
            .with_context(|| format!("{} is not UTF-8", self.place))
    }

    /// The seed as a program would read it from a file.
    pub(crate) fn bytes(&self, kind: TerminalKind) -> anyhow::Result<Vec<u8>> {
        match &self.content {
            Content::File(bytes) => Ok(bytes.clone()),
            Content::JsonString(text) if kind != TerminalKind::Bytes => Ok(text.clone().into()),
            Content::JsonString(text) => (text.chars())
                .map(|c| {
                    u8::try_from(c).ok().with_context(|| {
                        format!(
                            "{}: {c:?} is no byte; write byte b as the character U+00bb",
                            self.place
                        )
                    })
                })
                .collect(),
        }
    }
}

/// Each path is a folder with one input per file, a file of JSON strings, or one input.
pub(crate) fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<Seed>> {
    let mut seeds = Vec::new();
    for path in paths {
        let is_named = |name| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(name));
        if path.is_dir() {
            for file in files::files_under(path)? {
                seeds.push(whole_file(&file)?);
            }
        } else if path.is_file() && !is_named("jsonl") && !is_named("ndjson") {
            seeds.push(whole_file(path)?);
        } else {
            seeds.extend(files::read_json_lines(path)?.into_iter().map(|(line, text)| Seed {
                place: format!("{}:{line}", path.display()),
                content: Content::JsonString(text),
            }));
        }
    }
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    ensure!(!seeds.is_empty(), "no seeds in {}; give at least one valid input", names.join(", "));
    Ok(seeds)
}

fn whole_file(path: &Path) -> anyhow::Result<Seed> {
    let place = path.display().to_string();
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {place}"))?;
    Ok(Seed { place, content: Content::File(bytes) })
}

/// The seeds that are sentences of `grammar`. The others are reported.
pub(crate) fn sentences(paths: &[PathBuf], grammar: &Grammar) -> anyhow::Result<Vec<String>> {
    let parser = Parser::new(grammar);
    usable(&read(paths)?, |seed| {
        let text = seed.text(grammar.terminals().kind())?;
        parser.check(&text).map_err(|error| anyhow!("{}{}", seed.place, fault(&error, &text)))?;
        Ok(text)
    })
}

/// What `take` makes of each seed. Those that it refuses are reported and left out, unless all are.
pub(crate) fn usable<T>(
    seeds: &[Seed],
    take: impl Fn(&Seed) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let (mut taken, mut faults) = (Vec::new(), Vec::new());
    for seed in seeds {
        take(seed).map_or_else(|fault| faults.push(fault), |value| taken.push(value));
    }
    if let Some(first) = faults.first() {
        ensure!(!taken.is_empty(), "no input can be used\n  {first}");
        note!("inputs that are left out: {}, the first for this reason\n  {first}", faults.len());
    }
    Ok(taken)
}

/// Where and why `text` has no parse, to follow the name of its file.
pub(crate) fn fault(error: &ParseError, text: &str) -> String {
    let ParseError::Rejected(rejection) = error else { return format!(": {error}") };
    format!(": {}", rejection.explain(text))
}
