//! Measures recall, precision and queries on one language.
//!
//! ```text
//! evaluate FOLDER COMMAND
//! ```
//!
//! `FOLDER` holds `seeds.jsonl` and `test.jsonl`, with one JSON string on each line. `COMMAND` is
//! a line server for the language, as `elenchus learn --oracle-lines` takes.

#![allow(clippy::print_stdout, reason = "the example shows its result")]

use std::error::Error;
use std::path::Path;

use cfg_core::{Parser, Sampler};
use sdl_learner::oracle::Program;
use sdl_learner::{Membership, Word};

const SAMPLES: usize = 1000;

fn read_lines(path: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, command] = &arguments[..] else {
        return Err("usage: evaluate FOLDER COMMAND".into());
    };
    let mut oracle = Program::servers([command])?;
    let learned =
        sdl_learner::learn(read_lines(&Path::new(folder).join("seeds.jsonl"))?, oracle.by_ref())?;

    let (parser, terminals) = (Parser::new(&learned.grammar), learned.grammar.terminals());
    let (mut valid, mut recalled, mut overgenerated) = (0_u32, 0_u32, 0_u32);
    for text in read_lines(&Path::new(folder).join("test.jsonl"))? {
        let (is_valid, is_accepted) =
            (oracle.ask(&[&terminals.split(&text)])?[0], parser.accepts(text.as_str())?);
        valid += u32::from(is_valid);
        recalled += u32::from(is_valid && is_accepted);
        overgenerated += u32::from(!is_valid && is_accepted);
    }
    let samples: Vec<Word> = Sampler::new(&learned.grammar, 1)?.take(SAMPLES).collect();
    let answers = oracle.ask(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
    let accepted = answers.iter().filter(|&&answer| answer).count();

    println!(
        "recall {:.3}, precision {:.3}, queries {}",
        f64::from(recalled) / f64::from(valid),
        accepted as f64 / (SAMPLES as f64 + f64::from(overgenerated)),
        learned.statistics.queries,
    );
    Ok(())
}
