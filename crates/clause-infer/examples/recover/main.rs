//! Infers grammars from samples of planted languages, and prints recall and precision.
//!
//! `cargo run --release --example recover -- json,c 100,200 5` tries five samples of each size.
//! Further arguments: `evenly` draws as the paper does, `noise` spoils one sentence in twenty, `chars` infers by character, and
//! `show` prints the grammars.

#![allow(clippy::print_stdout, reason = "an example prints")]

mod planted;

use std::error::Error;

use cfg_core::TerminalKind;
use clause_infer::{Corpus, infer};
use planted::{LANGUAGES, Planted, WORDS};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let argument = |index: usize, default| arguments.get(index).map_or(default, String::as_str);
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let names = match argument(0, "json") {
        "all" => LANGUAGES.iter().map(|language| language.0).collect(),
        names => Vec::from_iter(names.split(',')),
    };
    println!("language     sentences  draw  recall  precision  rules  seconds");
    for name in names {
        let planted =
            Planted::named(name).ok_or_else(|| format!("no language is called {name}"))?;
        for size in argument(1, "200").split(',') {
            for draw in 0..argument(2, "1").parse()? {
                let method = if has("evenly") { Planted::sample_evenly } else { Planted::sample };
                let mut sample = method(&planted, size.parse()?, draw);
                if has("noise") {
                    sample
                        .iter_mut()
                        .enumerate()
                        .step_by(20)
                        .for_each(|(salt, line)| spoil(line, salt));
                }
                let kind = if has("chars") { TerminalKind::Chars } else { WORDS };
                let found = infer(&Corpus::new(sample, kind)?);
                let scores = planted.score(&found.grammar);
                println!(
                    "{name:12} {size:>9} {draw:5} {:7.3} {:10.3} {:6} {:8.2}",
                    scores.recall,
                    scores.precision,
                    found.grammar.rules().len(),
                    found.statistics.elapsed.as_secs_f64(),
                );
                if has("show") {
                    println!("{}", found.grammar);
                }
            }
        }
    }
    Ok(())
}

/// Moves one word to another place.
fn spoil(sentence: &mut String, salt: usize) {
    let mut words: Vec<&str> = sentence.split(' ').collect();
    let word = words.remove(salt / 20 % words.len());
    words.insert(salt / 60 % (words.len() + 1), word);
    *sentence = words.join(" ");
}
