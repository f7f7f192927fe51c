//! The time and memory that a parse tree takes, beside other crates' with `--features peers`.
//!
//! Grammars are compiled outside the timing. Every run checks its answer and drops its tree.

mod inputs;
#[path = "../parsing/json.rs"]
mod json;
#[cfg(feature = "peers")]
mod peers;
#[cfg(not(feature = "peers"))]
mod peers {
    pub(crate) const NAMES: &[&str] = &[];

    pub(crate) fn entrant(_: &str, _: crate::Language) -> Option<crate::Entrant> {
        None
    }
}

use std::cell::LazyCell;
use std::hint::black_box;
use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

use cfg_core::Parser;
use cpu_time::ThreadTime;
use criterion::{Criterion, SamplingMode, Throughput};

const SIZES: [(&str, usize); 3] = [("10k", 10_000), ("1m", 1_000_000), ("10m", 10_000_000)];

#[derive(Clone, Copy, Debug)]
enum Language {
    Json,
    Uris,
    Lua,
}

/// Builds a tree, and says whether the input was valid.
type Entrant = Box<dyn FnMut(&str) -> bool>;

impl Language {
    const ALL: [Self; 3] = [Self::Json, Self::Uris, Self::Lua];

    fn text(self, bytes: usize) -> String {
        match self {
            Self::Json => json::text(bytes),
            Self::Uris => inputs::uris(bytes),
            Self::Lua => inputs::lua(bytes),
        }
    }

    fn entrant(self, name: &str) -> Option<Entrant> {
        let grammar = match (name, self) {
            ("ours", Self::Json) => include_str!("grammars/json.ebnf"),
            ("ours", Self::Uris) => include_str!("grammars/uri.ebnf"),
            ("ours", Self::Lua) => include_str!("grammars/lua.ebnf"),
            _ => return peers::entrant(name, self),
        };
        let parser = Parser::new(&grammar.parse().expect("the grammar is well formed"));
        Some(Box::new(move |text| black_box(parser.tree(text)).is_ok()))
    }
}

fn entrants() -> impl Iterator<Item = &'static str> {
    ["ours"].iter().chain(peers::NAMES).copied()
}

fn main() -> io::Result<()> {
    match &Vec::from_iter(std::env::args())[..] {
        [program, mode, ..] if mode == "memory" => {
            // A peak is that of a whole process, so each measurement gets its own.
            for (language, name) in (0..3).flat_map(|l| entrants().map(move |name| (l, name))) {
                Command::new(program).args(["peak", &language.to_string(), name]).status()?;
            }
            Ok(())
        }
        [_, mode, language, name] if mode == "peak" => {
            report_peak(Language::ALL[language.parse::<usize>().map_err(io::Error::other)?], name)
        }
        _ => {
            race();
            Ok(())
        }
    }
}

fn race() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    for language in Language::ALL {
        // Growth alone is measured at the largest size.
        for (label, bytes) in SIZES.into_iter().chain([("100m", 100_000_000)]) {
            let text = LazyCell::new(|| language.text(bytes));
            let mut group =
                criterion.benchmark_group(format!("{language:?}-{label}").to_lowercase());
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Bytes(bytes as u64));
            for name in entrants().filter(|&name| name == "ours" || label != "100m") {
                let Some(mut parse) = language.entrant(name) else { continue };
                group.bench_function(name, |bencher| {
                    let text = text.as_str();
                    // CPU time varies less than the clock on a busy machine.
                    bencher.iter_custom(|runs| {
                        let start = ThreadTime::now();
                        (0..runs).for_each(|_| assert!(parse(black_box(text))));
                        start.elapsed()
                    });
                });
            }
            group.finish();
        }
    }
    criterion.final_summary();
}

/// Prints by how much one tree of 10 MB raises the peak of resident memory, as Linux reports it.
fn report_peak(language: Language, name: &str) -> io::Result<()> {
    let kibibytes = |field: &str| {
        let status = std::fs::read_to_string("/proc/self/status")?;
        let line = status.lines().find_map(|line| line.strip_prefix(field));
        let number = line.and_then(|line| line.split_whitespace().next()?.parse::<f64>().ok());
        number.ok_or_else(|| io::Error::other(format!("no {field}")))
    };
    let Some(mut parse) = language.entrant(name) else { return Ok(()) };
    let text = language.text(10_000_000);
    let before = kibibytes("VmRSS:")?;
    assert!(parse(&text));
    let per_byte = (kibibytes("VmHWM:")? - before) * 1024.0 / text.len() as f64;
    writeln!(io::stdout(), "{language:?}/{name}: {per_byte:.1} bytes for each byte")
}
