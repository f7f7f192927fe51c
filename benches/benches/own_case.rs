//! Parsing, diagnosis and learning from seeds, on a grammar and inputs of your own.
//!
//! ```text
//! ELENCHUS_GRAMMAR=lisp.ebnf ELENCHUS_INPUTS=samples/ cargo bench -p benches --bench own_case
//! ```
//!
//! The grammar is in `ebnf`, and the folder has one sentence in each file. Give both as absolute
//! paths. Without them, a small JSON is measured.

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use cfg_core::{Grammar, Parser, Terminal};
use criterion::{Criterion, SamplingMode, Throughput};
use model_theory::grammar::{Languages, Model, Strategy, diagnose};

const GRAMMAR: &str = r#"
    value  ::= [0-9]+ | string | "null" | "[" ( value ( "," value )* )? "]"
             | "{" ( string ":" value ( "," string ":" value )* )? "}"
    string ::= '"' [a-z ]* '"'"#;
const INPUTS: [&str; 3] = [r#"{"id":12,"tags":["a b",null]}"#, "[[1],{}]", r#""text""#];

fn main() -> Result<(), Box<dyn Error>> {
    let (grammar, inputs) = case()?;
    let parser = Parser::new(&grammar);
    let trees =
        inputs.iter().map(|input| parser.tree(input.as_str())).collect::<Result<Vec<_>, _>>()?;
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();

    let mut group = criterion.benchmark_group("parsing");
    group.throughput(Throughput::Bytes(inputs.iter().map(|input| input.len() as u64).sum()));
    group.bench_function("accepts", |bencher| {
        bencher.iter(|| {
            assert!(inputs.iter().all(|input| parser.accepts(input.as_str()) == Ok(true)))
        });
    });
    group.bench_function("tree", |bencher| {
        bencher.iter(|| assert!(inputs.iter().all(|input| parser.tree(input.as_str()).is_ok())));
    });
    group.finish();

    // The fault is the terminal in the middle of each input, and a test of the model is a parse.
    let mut languages = Languages::new(&grammar);
    let mut group = criterion.benchmark_group("diagnosis");
    for strategy in [Strategy::TopDown, Strategy::DivideAndQuery] {
        group.bench_function(format!("{strategy:?}"), |bencher| {
            bencher.iter(|| {
                for tree in trees.iter().filter(|tree| !tree.sentence().is_empty()) {
                    let fault = tree.sentence()[tree.sentence().len() / 2];
                    let mut model = |nonterminal, word: &[Terminal]| {
                        languages
                            .contains(nonterminal, word)
                            .map(|is_in| is_in && !word.contains(&fault))
                    };
                    assert!(
                        diagnose(tree, &mut model, strategy).is_ok_and(|found| found.is_some())
                    );
                }
            });
        });
    }
    group.finish();

    let learn = || sdl_learner::learn(&inputs, |text: &str| parser.accepts(text) == Ok(true));
    let mut group = criterion.benchmark_group("learning");
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(learn()?.statistics.queries));
    group.bench_function("from seeds", |bencher| bencher.iter(|| assert!(learn().is_ok())));
    group.finish();
    criterion.final_summary();
    Ok(())
}

fn case() -> Result<(Grammar, Vec<String>), Box<dyn Error>> {
    match (env::var_os("ELENCHUS_GRAMMAR"), env::var_os("ELENCHUS_INPUTS")) {
        (None, None) => Ok((GRAMMAR.parse()?, INPUTS.map(String::from).into())),
        (Some(grammar), Some(folder)) => {
            let text = fs::read_to_string(&grammar)
                .map_err(|error| format!("{}: {error}", grammar.display()))?;
            let entries =
                fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            let mut inputs = entries
                .map(|entry| fs::read_to_string(entry?.path()))
                .collect::<Result<Vec<_>, _>>()?;
            inputs.sort();
            Ok((text.parse()?, inputs))
        }
        _ => Err("set both ELENCHUS_GRAMMAR and ELENCHUS_INPUTS, or neither".into()),
    }
}
