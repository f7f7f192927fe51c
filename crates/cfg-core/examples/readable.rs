//! Makes grammars simple, rewrites them for people, and times each step.
//!
//! `cargo run --release -p cfg-core --example readable -- json.abnf`

use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;

use cfg_core::Format;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    for path in std::env::args().skip(1) {
        let format = Format::from_path(&path).unwrap_or_default();
        let grammar = format.read(&std::fs::read_to_string(&path)?)?;
        let began = Instant::now();
        let simple = grammar.determinise()?;
        let determinised = began.elapsed();
        let readable = simple.readable();
        let rewritten = began.elapsed() - determinised;
        let count = simple.nonterminals().len();
        writeln!(
            out,
            "/* {path}: {count} nonterminals in {determinised:.1?}, rewritten in {rewritten:.1?} */"
        )?;
        writeln!(out, "{readable}")?;
    }
    Ok(())
}
