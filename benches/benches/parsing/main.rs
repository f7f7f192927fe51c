//! The parsers of `cfg-core` beside other crates', on the same grammars and inputs.
//!
//! Grammars are compiled outside the timing, and every run checks its answer.

mod json;
mod peers;
mod workloads;

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use cfg_core::parse::{Earley, EarleyChart, SimpleRecognizer, SimpleStack};
use cfg_core::{Grammar, Parser};
use cpu_time::ThreadTime;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};

use crate::peers::Gearley;
use crate::workloads::{dense, dense_chomsky, ebnf, json_grammar};

const AMBIGUOUS: &str = "s ::= s s | 'a'";
const RIGHT_RECURSIVE: &str = "s ::= 'a' s | 'a'";

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let json = json_grammar();
    let mut contest =
        |name: &str, grammar: &Grammar, text: &str, entries: fn(Contest<'_>) -> Contest<'_>| {
            let mut group = criterion.benchmark_group(name);
            group.sampling_mode(SamplingMode::Flat);
            group.throughput(Throughput::Elements(text.chars().count() as u64));
            entries(Contest { group, grammar, text }).group.finish();
        };

    contest("json-100k", &json, &json::text(100_000), |c| c.ours().simple().trees().gearley());
    contest("json-1m", &json, &json::text(1_000_000), |c| c.ours());
    contest("json-10m", &json, &json::text(10_000_000), |c| c.ours());
    contest("ambiguous-400", &ebnf(AMBIGUOUS), &"a".repeat(400), |c| c.ours().trees().gearley());
    contest("right-10k", &ebnf(RIGHT_RECURSIVE), &"a".repeat(10_000), |c| c.ours().gearley());
    let (grammar, word) = dense(20_000);
    contest("dense-30", &grammar, &word, |c| c.ours().gearley());
    contest("chomsky-30", &dense_chomsky(), &word, |c| c.ours());
    // The other peers take too long on the inputs above.
    contest("json-10k", &json, &json::text(10_000), |c| c.ours().trees().gearley().others());
    criterion.final_summary();
}

/// Parsers that race on one accepted input.
struct Contest<'a> {
    group: BenchmarkGroup<'a, WallTime>,
    grammar: &'a Grammar,
    text: &'a str,
}

impl Contest<'_> {
    fn enter(mut self, name: &str, mut accepts: impl FnMut(&str) -> bool) -> Self {
        let text = self.text;
        self.group.bench_function(name, |bencher| {
            // CPU time varies less than the clock on a busy machine.
            bencher.iter_custom(|runs| {
                let start = ThreadTime::now();
                (0..runs).for_each(|_| assert!(accepts(black_box(text))));
                start.elapsed()
            });
        });
        self
    }

    fn ours(self) -> Self {
        let (parser, earley) = (Parser::new(self.grammar), Earley::new(self.grammar));
        let mut chart = EarleyChart::default();
        self.enter("parser", |text| parser.accepts(text) == Ok(true))
            .enter("earley", |text| earley.accepts(text, &mut chart) == Ok(true))
    }

    fn simple(self) -> Self {
        let grammar = self.grammar.determinise().expect("the language is simple");
        let recognizer = SimpleRecognizer::new(&grammar).expect("its table is small");
        let mut stack = SimpleStack::default();
        self.enter("simple", |text| recognizer.accepts(text, &mut stack))
    }

    fn trees(self) -> Self {
        let parser = Parser::new(self.grammar);
        self.enter("tree", |text| parser.tree(text).is_ok())
            .enter("count", |text| parser.forest(text).is_ok_and(|forest| forest.count().is_ok()))
    }

    fn gearley(self) -> Self {
        let (grammar, text) = (self.grammar, self.text);
        // Preparing can be slow, so it is left to the warm-up of a benchmark that does run.
        let prepared = LazyCell::new(|| {
            let gearley = Gearley::new(grammar);
            (gearley.tokens(text), gearley)
        });
        self.enter("gearley", |_| prepared.1.accepts(&prepared.0))
    }

    fn others(self) -> Self {
        let earlgrey = peers::earlgrey(self.grammar);
        let bnf = peers::bnf(self.grammar, self.text);
        let bnf = bnf.build_parser().expect("every nonterminal is defined");
        self.enter("earlgrey", |text| earlgrey.parse(text.split_inclusive(|_| true)).is_ok())
            .enter("bnf-tree", |text| bnf.parse_input(text).next().is_some())
    }
}
