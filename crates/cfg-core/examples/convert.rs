//! Reads a grammar, samples it, and prints it in Greibach form and for llama.cpp.

use std::error::Error;
use std::io::{self, Write};

use cfg_core::{Format, Grammar, Sampler};

fn main() -> Result<(), Box<dyn Error>> {
    let grammar: Grammar = "sum ::= sum '+' term | term  term ::= [0-9] | '(' sum ')'".parse()?;
    let mut out = io::stdout();
    for word in Sampler::new(&grammar, 1)?.max_length(15)?.take(5) {
        writeln!(out, "{}", grammar.terminals().join(&word))?;
    }
    writeln!(out, "\n{}", grammar.to_greibach()?)?;
    write!(out, "{}", Format::Gbnf.write(&grammar)?)?;
    Ok(())
}
