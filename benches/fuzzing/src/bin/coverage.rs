//! A libFuzzer target for three real parsers, which the script `coverage` runs in several ways.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `SUBJECT` | `ron`, `semver` or `yaml` |
//! | `MUTATOR` | `random`, `bytes` or `grammar` |
//! | `GRAMMAR` | The learned grammar's file |
//! | `LEARN` | If set, a budget of queries: learns `GRAMMAR`, prints how many it took, and exits |

#![no_main]

use std::sync::LazyLock;
use std::{env, fs, panic, process};

use cfg_core::generate::Mutator;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

struct Subject {
    accepts: fn(&str) -> bool,
    /// One JSON string on each line.
    seeds: &'static str,
}

static SUBJECT: LazyLock<Subject> = LazyLock::new(|| match variable("SUBJECT").as_str() {
    "ron" => Subject {
        accepts: |text| ron::from_str::<ron::Value>(text).is_ok(),
        seeds: include_str!("../../seeds/ron.jsonl"),
    },
    "semver" => Subject {
        accepts: |text| semver::VersionReq::parse(text).is_ok(),
        seeds: include_str!("../../seeds/semver.jsonl"),
    },
    "yaml" => Subject {
        accepts: |text| yaml_rust2::YamlLoader::load_from_str(text).is_ok(),
        seeds: include_str!("../../seeds/yaml.jsonl"),
    },
    other => panic!("there is no subject {other:?}"),
});

static MUTATOR: LazyLock<String> = LazyLock::new(|| variable("MUTATOR"));

static TREES: LazyLock<Mutator> = LazyLock::new(|| {
    let text = fs::read_to_string(variable("GRAMMAR")).expect("the grammar has been learned");
    Mutator::new(&text.parse().expect("it is a grammar")).expect("it has sentences")
});

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set"))
}

/// A subject's panic is a finding, but here it would only end the measurement.
fn accepts(text: &str) -> bool {
    let accepts = SUBJECT.accepts;
    panic::catch_unwind(|| accepts(text)).unwrap_or(false)
}

fn start() {
    LazyLock::force(&SUBJECT);
    panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let Ok(budget) = env::var("LEARN") else { return };
    let seeds =
        SUBJECT.seeds.lines().map(|line| serde_json::from_str::<String>(line).expect("a string"));
    let mut options = sdl_learner::Options::default();
    options.control.limits.steps = Some(budget.parse().expect("LEARN is a number"));
    let mut calls = 0_u64;
    let oracle = |text: &str| {
        calls += 1;
        accepts(text)
    };
    let learned = sdl_learner::learn_with(seeds, oracle, &options).expect("the seeds are valid");
    fs::write(variable("GRAMMAR"), learned.grammar.to_string()).expect("it can be written");
    println!("{calls}");
    process::exit(0);
}

fuzz_target!(init: start(), |data: &[u8]| {
    accepts(&String::from_utf8_lossy(data));
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match MUTATOR.as_str() {
        "random" => {
            let mut random = fastrand::Rng::with_seed(seed.into());
            let size = random.usize(..=max_size.min(64));
            random.fill(&mut data[..size]);
            size
        }
        "grammar" if seed.is_multiple_of(2) => TREES.mutate_in_place(data, size, max_size, seed),
        _ => fuzzer_mutate(data, size, max_size),
    }
});
