//! Concepts from text, the graph that holds them, and questions to it.

mod discovery;
mod documents;
mod graphs;
mod planted;
mod questions;

use proptest::test_runner::{Config, RngSeed};

const GUIDEBOOK: &str = include_str!("../../examples/guidebook.json");

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn changed<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}
