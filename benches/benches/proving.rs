//! The prover without its model: a policy of 20 sentences, and its growth with a rule base.
//!
//! Each iteration starts with a new `English`, so every sentence is parsed afresh.

#![allow(missing_docs, reason = "criterion's macros make public items")]

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use nli_tableau::english::{English, sentences};
use nli_tableau::{Closure, Label, Options, Problem, Table, prove_with};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const POLICY: &str = include_str!("../../crates/nli-tableau/examples/policy.txt");

fn label(problem: &Problem) -> Label {
    let options = Options::default().with_closure(Closure::Logic);
    prove_with(problem, &English::default(), &Table::new(), &options).unwrap().label()
}

fn policy(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("policy");
    for (hypothesis, expected) in
        [("Raj may enter the lab.", Label::Entailment), ("Kim gets a bonus.", Label::Neutral)]
    {
        let problem = Problem::new(sentences(POLICY), hypothesis);
        assert_eq!((problem.premises.len(), label(&problem)), (20, expected));
        group.bench_function(expected.name(), |bencher| bencher.iter(|| label(&problem)));
    }
}

/// `size` rules in four wordings, each from lower kinds to a higher, and as many facts about a
/// tenth as many things. A few rules are negative, so that the base must be searched for a clash.
fn rule_base(size: usize) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut base = Vec::new();
    for rule in 0..size {
        let [a, b] = [(); 2].map(|()| random.random_range(0..=rule / 2));
        let c = rule / 2 + 1;
        base.push(match rule % 20 {
            0 => format!("No kind{a} is a reject{c}."),
            1..6 => format!("Every kind{a} is a kind{c}."),
            6..11 => format!("Every kind{a} that supplies a kind{b} is a kind{c}."),
            _ => format!("If something is a kind{a} and it is a kind{b}, then it is a kind{c}."),
        });
    }
    for fact in 0..size {
        let [x, y] = [(); 2].map(|()| random.random_range(0..size / 10));
        base.push(match fact % 4 {
            0 => format!("Item{x} supplies Item{y}."),
            _ => format!("Item{x} is a kind{}.", random.random_range(0..size / 2)),
        });
    }
    base
}

fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rules and facts");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for size in [100, 1_000] {
        // A neutral hypothesis is the dearest: nothing ends the search early.
        let problem = Problem::new(rule_base(size), "Item0 is a reject0.");
        assert_eq!(label(&problem), Label::Neutral);
        group.throughput(Throughput::Elements(2 * size as u64));
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| label(&problem))
        });
    }
}

criterion_group!(benches, policy, growth);
criterion_main!(benches);
