//! Recall, precision and cost of learning real languages from their parsers.
//!
//! ```text
//! cargo bench -p benches --bench real_languages [-- LANGUAGE…]
//! ```
//!
//! The inputs are other people's code: paragraphs of the files in the packages that `Cargo.lock`
//! names. Each grammar is left in `target/tmp`, beside the inputs on which it is wrong.

#![allow(clippy::print_stdout, reason = "the benchmark shows its table")]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, panic};

use cargo_metadata::MetadataCommand;
use cfg_core::quoting::json_string;
use cfg_core::{Parser, Sampler};
use cpu_time::ProcessTime;
use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use walkdir::WalkDir;

/// The sizes of the other measurements in `docs/figures.md`.
const SEEDS: usize = 50;
const TESTS: usize = 300;
const SAMPLES: usize = 3_000;
const LONGEST_SAMPLES: usize = 1_000;
/// The bytes in an input: more than a word, and at most a screenful.
const INPUT_BYTES: std::ops::RangeInclusive<usize> = 20..=1_000;
/// So that no generated file sets the tone.
const INPUTS_PER_FILE: usize = 3;

struct Language {
    name: &'static str,
    /// How the names of its files end.
    suffix: &'static str,
    parses: fn(&str) -> bool,
}

const LANGUAGES: [Language; 4] = [
    Language { name: "lua", suffix: ".lua", parses: |text| full_moon::parse(text).is_ok() },
    Language { name: "rust", suffix: ".rs", parses: |text| syn::parse_file(text).is_ok() },
    Language {
        name: "toml",
        // The manifest as its authors wrote it.
        suffix: ".toml.orig",
        parses: |text| text.parse::<toml::Table>().is_ok(),
    },
    Language {
        name: "yaml",
        suffix: ".yml",
        parses: |text| yaml_rust2::YamlLoader::load_from_str(text).is_ok(),
    },
];

fn main() -> Result<(), Box<dyn Error>> {
    let chosen = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
    if let Some(name) = chosen.iter().find(|&name| LANGUAGES.iter().all(|l| l.name != name)) {
        return Err(format!("{name} is none of {:?}", LANGUAGES.map(|l| l.name)).into());
    }
    let files = files_of_dependencies()?;
    // The learner finds inputs on which some of these parsers panic.
    panic::set_hook(Box::new(|_| {}));
    println!("language  recall  estimate  precision  queries  lines  CPU seconds");
    (LANGUAGES.iter())
        .filter(|language| chosen.is_empty() || chosen.iter().any(|name| name == language.name))
        .try_for_each(|language| measure(language, &language.inputs(&files)))
}

fn files_of_dependencies() -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut packages = MetadataCommand::new().exec()?.packages;
    packages.retain(|package| package.source.is_some());
    packages.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
    let folders = packages.iter().filter_map(|package| package.manifest_path.parent());
    let entries = folders.flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    Ok(entries.map(|entry| Ok(entry?.into_path())).collect::<walkdir::Result<_>>()?)
}

impl Language {
    fn accepts(&self, text: &str) -> bool {
        panic::catch_unwind(|| (self.parses)(text)).unwrap_or(false)
    }

    /// Distinct paragraphs that parse by themselves, in random order.
    fn inputs(&self, files: &[PathBuf]) -> Vec<String> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut inputs = IndexSet::new();
        let own = files.iter().filter(|path| path.to_string_lossy().ends_with(self.suffix));
        for text in own.filter_map(|path| fs::read_to_string(path).ok()) {
            let paragraphs = (text.split("\n\n").map(|paragraph| paragraph.trim_matches('\n')))
                .filter(|paragraph| INPUT_BYTES.contains(&paragraph.len()))
                .map(|paragraph| format!("{paragraph}\n"))
                .filter(|paragraph| self.accepts(paragraph));
            inputs.extend(paragraphs.choose_multiple(&mut random, INPUTS_PER_FILE));
        }
        let mut inputs = Vec::from_iter(inputs);
        inputs.shuffle(&mut random);
        inputs
    }
}

/// Learns from the first inputs, tests on the next, and prints a row.
fn measure(language: &Language, inputs: &[String]) -> Result<(), Box<dyn Error>> {
    let (seeds, rest) = inputs.split_at_checked(SEEDS).ok_or("there are too few inputs")?;
    let tests = &rest[..rest.len().min(TESTS)];
    let start = ProcessTime::now();
    let learned = sdl_learner::learn(seeds, language.parses)?;
    let seconds = start.elapsed().as_secs_f64();

    let parser = Parser::new(&learned.grammar);
    let missed = Vec::from_iter(tests.iter().filter(|&test| parser.accepts(test) != Ok(true)));
    // Short samples use few rules, and would flatter the grammar.
    let mut samples = Vec::from_iter(Sampler::new(&learned.grammar, 0)?.texts().take(SAMPLES));
    samples.sort_by_key(|sample| std::cmp::Reverse(sample.len()));
    samples.truncate(LONGEST_SAMPLES);
    let invalid = Vec::from_iter(samples.iter().filter(|sample| !language.accepts(sample)));

    let grammar = learned.grammar.to_string();
    println!(
        "{:8}  {:6.3}  {:>8}  {:9.3}  {:7}  {:5}  {seconds:11.1}",
        language.name,
        1.0 - missed.len() as f64 / tests.len() as f64,
        learned.recall.map_or("-".into(), |recall| format!("{recall:.2}")),
        1.0 - invalid.len() as f64 / samples.len() as f64,
        learned.statistics.queries,
        grammar.lines().count(),
    );
    let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(language.name);
    fs::write(stem.with_extension("ebnf"), grammar)?;
    let seeds = Vec::from_iter(seeds);
    for (name, texts) in [("seeds", seeds), ("missed", missed), ("invalid", invalid)] {
        let lines = String::from_iter(texts.iter().map(|text| json_string(text) + "\n"));
        fs::write(stem.with_extension(format!("{name}.jsonl")), lines)?;
    }
    Ok(())
}
