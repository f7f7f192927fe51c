//! The crate's behaviour, through its public interface.

mod corpus;
mod paper;
#[path = "../../examples/recover/planted.rs"]
mod planted;
mod search;
mod syntax;

use std::collections::BTreeSet;

use cfg_core::{Grammar, Parser, TerminalKind};
use clause_infer::Corpus;
use proptest::test_runner::{Config, RngSeed};

fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}

fn by_char(examples: impl IntoIterator<Item = impl AsRef<str>>) -> Corpus {
    Corpus::new(examples, TerminalKind::Chars).unwrap()
}

fn sentences(grammar: &Grammar, longest: usize) -> BTreeSet<String> {
    grammar.words(longest).unwrap().map(|word| grammar.terminals().join(&word)).collect()
}

fn accepts_all(grammar: &Grammar, corpus: &Corpus) -> bool {
    let parser = Parser::new(grammar);
    corpus.sentences().all(|tokens| parser.accepts(&corpus.terminals().join(tokens)).unwrap())
}

fn changed<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut options = T::default();
    change(&mut options);
    options
}
