//! The two diagnoses and the four learners, side by side. Every run checks its result.
//!
//! `sdl-learner`'s example `query_counts` gives the counts of queries.

use std::time::Duration;

use cfg_core::{Grammar, Parser};
use criterion::{BenchmarkId, Criterion, SamplingMode};
use model_theory::grammar::{Languages, Strategy, diagnose};
use sdl_learner::target::{Algorithm, Options, learn_with};
use sdl_learner::teacher::RandomTarget;

const ALL: &[Algorithm] =
    &[Algorithm::Simple, Algorithm::Ishizaka, Algorithm::Angluin, Algorithm::Derivative];

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    diagnosis(&mut criterion);

    let random = |nonterminals, terminals, max_rules, max_tail| {
        RandomTarget { nonterminals, terminals, max_rules, max_tail }.draw(0).unwrap().to_grammar()
    };
    learners(&mut criterion, "anbn", &ebnf("s ::= 'a' t   t ::= 'b' | 'a' t 'b'"), ALL);
    learners(&mut criterion, "dyck-1", &dyck(&["()"]), ALL);
    learners(&mut criterion, "dyck-2", &dyck(&["()", "[]"]), ALL);
    learners(&mut criterion, "random-4", &random(4, 2, 2, 2), ALL);
    learners(&mut criterion, "random-50", &random(50, 4, 4, 3), &[Algorithm::Simple]);
    criterion.final_summary();
}

/// The fault is at the bottom of the tree of aⁿ c bⁿ, and a test of the model is a parse.
fn diagnosis(criterion: &mut Criterion) {
    let mut model = Languages::new(&ebnf("s ::= 'a' s 'b' | 'x'"));
    let parser = Parser::new(&ebnf("s ::= 'a' s 'b' | 'c'"));
    let mut group = criterion.benchmark_group("diagnosis");
    for n in [10, 100, 1000] {
        let tree = parser.tree(&*format!("{}c{}", "a".repeat(n), "b".repeat(n))).unwrap();
        for walk in [Strategy::TopDown, Strategy::DivideAndQuery] {
            group.bench_function(BenchmarkId::new(format!("{walk:?}"), 2 * n + 1), |bencher| {
                bencher.iter(|| {
                    let found = diagnose(&tree, &mut model, walk).unwrap().unwrap();
                    assert_eq!(found.refutation.production.body.len(), 1);
                });
            });
        }
    }
}

fn learners(criterion: &mut Criterion, name: &str, target: &Grammar, algorithms: &[Algorithm]) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for &algorithm in algorithms {
        let options = Options { algorithm, max_length: 9, raw: true, ..Options::default() };
        group.bench_function(format!("{algorithm:?}"), |bencher| {
            bencher.iter(|| assert!(learn_with(target, &options).unwrap().verdict.is_some()));
        });
    }
}

/// Balanced brackets and then `$`, with a nonterminal for the rest of each kind of bracket.
fn dyck(pairs: &[&str]) -> Grammar {
    let rule = |head: &str, last: &str| {
        let opened =
            pairs.iter().enumerate().map(|(i, pair)| format!("'{}' r{i} {head} | ", &pair[..1]));
        format!("{head} ::= {}'{last}'\n", String::from_iter(opened))
    };
    let rests = pairs.iter().enumerate().map(|(i, pair)| rule(&format!("r{i}"), &pair[1..]));
    ebnf(&(rule("s", "$") + &String::from_iter(rests)))
}

fn ebnf(text: &str) -> Grammar {
    text.parse().unwrap()
}
