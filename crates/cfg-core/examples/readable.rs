//! Rewrites grammars for people, and times that.
//!
//! `cargo run --release -p cfg-core --example readable -- [--simple] lua.ebnf`
//!
//! With `--simple`, each grammar is first made simple, which leaves no trace of how it was written.

use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;

use cfg_core::Format;

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--simple");
    let mut out = io::stdout().lock();
    for path in paths {
        let format = Format::from_path(&path).unwrap_or_default();
        let grammar = format.read(&std::fs::read_to_string(&path)?)?;
        let simple = (!flags.is_empty()).then(|| grammar.determinise()).transpose()?;
        let began = Instant::now();
        let readable = simple.map_or_else(|| grammar.readable(), |simple| simple.readable());
        let elapsed = began.elapsed();
        let [before, after] =
            [&grammar, &readable].map(|grammar| grammar.to_string().lines().count());
        writeln!(out, "/* {path}: from {before} lines to {after} in {elapsed:.1?} */\n{readable}")?;
    }
    Ok(())
}
