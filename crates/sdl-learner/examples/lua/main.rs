//! Learns the grammar of Lua from the parser of the `full_moon` crate and some snippets.

#![allow(clippy::print_stdout, reason = "the example shows its result")]

fn main() -> Result<(), sdl_learner::Error> {
    // The learner finds inputs on which this parser panics. The summary counts them.
    std::panic::set_hook(Box::new(|_| {}));
    let seeds = include_str!("seeds.lua").split("\n\n");
    let learned = sdl_learner::learn(seeds, |text: &str| full_moon::parse(text).is_ok())?;
    println!("{}\n{}", learned.grammar, learned.summary());
    Ok(())
}
