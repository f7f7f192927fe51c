//! Inference from examples: the search beside the paper's method, and its growth with the corpus.

#![allow(missing_docs, reason = "criterion's macros make public items")]

#[allow(dead_code, reason = "only the samples are needed")]
#[path = "../../crates/clause-infer/examples/recover/planted.rs"]
mod planted;

use clause_infer::paper::{Clauses, generalise};
use clause_infer::{Corpus, infer};
use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use planted::{Planted, WORDS};

fn methods(criterion: &mut Criterion) {
    for name in ["parentheses", "operators", "if"] {
        let corpus =
            Corpus::new(Planted::named(name).unwrap().sample_evenly(20, 0), WORDS).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.bench_function("search", |bencher| bencher.iter(|| infer(&corpus)));
        group.bench_function("paper", |bencher| {
            bencher.iter(|| generalise(Clauses::initial(&corpus).unwrap()).last().rank())
        });
    }
}

fn growth(criterion: &mut Criterion) {
    let english = Planted::named("english").unwrap();
    let mut group = criterion.benchmark_group("english");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for size in [1_000, 10_000, 100_000] {
        let corpus = Corpus::new(english.sample(size, 0), WORDS).unwrap();
        group.throughput(Throughput::Elements(size as u64));
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| infer(&corpus))
        });
    }
}

criterion_group!(benches, methods, growth);
criterion_main!(benches);
