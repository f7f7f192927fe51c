//! Grammars as people publish them, and as other tools take them.

mod abnf;
mod antlr;
mod bnf;
mod ebnf;
mod ebnf_2;
mod exports;
mod json;

use std::path::Path;

use cfg_core::{Format, Grammar, GrammarReader, Parser, ReadError};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

/// The same `cases` cases on every run.
fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Asserts the answers of `grammar`, both as it is and after it has been stored.
#[track_caller]
fn check(grammar: &Grammar, valid: &[&str], invalid: &[&str]) {
    let text = grammar.to_string();
    let stored: Grammar = text.parse().unwrap_or_else(|error| panic!("{error} in\n{text}"));
    for parser in [grammar, &stored].map(Parser::new) {
        for (inputs, is_valid) in [(valid, true), (invalid, false)] {
            for input in inputs {
                assert_eq!(parser.accepts(*input).unwrap(), is_valid, "{input:?} in\n{text}");
            }
        }
    }
}

#[track_caller]
fn read(format: Format, text: &str) -> Grammar {
    format.read(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Asserts how the message about each text begins.
#[track_caller]
fn refuse(format: Format, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let error = format.read(text).expect_err(text).to_string();
        assert!(error.starts_with(expected), "{text}: {error} is not {expected}");
    }
}

/// Reads the first of `files`, which can refer to the others.
fn read_files(reader: GrammarReader, files: &[(&str, &str)]) -> Result<Grammar, ReadError> {
    let open = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| (*text).to_owned()).ok_or(format!("no {}", path.display()))
    };
    reader.opening_with(&open).read_file(files[0].0)
}

/// Every text of at most `longest` of `pieces`.
fn all_texts(pieces: &[&str], longest: usize) -> Vec<String> {
    let (mut texts, mut last) = (vec![String::new()], 0);
    for _ in 0..longest {
        let longer =
            texts[last..].iter().flat_map(|text| pieces.iter().map(move |p| text.clone() + p));
        let longer = Vec::from_iter(longer);
        last = texts.len();
        texts.extend(longer);
    }
    texts
}
