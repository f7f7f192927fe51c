//! Prints what the four learners and the two diagnoses cost, as Markdown tables.
//!
//! `cargo run --release -p sdl-learner --example query_counts [diagnosis|learners|reading|random|large]`

use std::convert::Infallible;
use std::error::Error;
use std::hint::black_box;
use std::io::{self, Write};
use std::time::Duration;

use cfg_core::parse::{SimpleRecognizer, TreeBuilder};
use cfg_core::run::Control;
use cfg_core::{Grammar, Nonterminal, Parser, Sampler, Terminal};
use cpu_time::ProcessTime;
use model_theory::grammar::{Strategy, diagnose};
use sdl_learner::target::{self, Algorithm, Options};
use sdl_learner::teacher::{Exact, RandomTarget};
use sdl_learner::{Conclusion, Dialogue, Learner, PracticalLearner, Session, Verdict};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Table = fn() -> Outcome;

/// The Dyck languages end with `$`, so that they are simple as the paper defines it.
const LANGUAGES: [(&str, &str); 3] = [
    ("aⁿbⁿ", r#"s ::= "a" t   t ::= "b" | "a" t "b""#),
    ("Dyck-1", r#"s ::= "(" p s | "$"   p ::= "(" p p | ")""#),
    (
        "Dyck-2",
        r#"s ::= "(" p s | "[" b s | "$"
           p ::= "(" p p | "[" b p | ")"
           b ::= "(" p b | "[" b b | "]""#,
    ),
];

fn main() -> Outcome {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let tables: [(&str, Table); 5] = [
        ("diagnosis", diagnosis),
        ("learners", learners),
        ("reading", reading),
        ("random", || random(50, 100)),
        ("large", || random(500, 1)),
    ];
    for (name, table) in tables {
        if wanted.is_empty() || wanted.iter().any(|argument| argument == name) {
            table()?;
        }
    }
    Ok(())
}

/// Model tests on the tree of aⁿ, averaged over the place of the fault.
fn diagnosis() -> Outcome {
    let mut out = io::stdout();
    writeln!(out, "\n| Letters | Top-down tests | Divide-and-query tests |\n|---|---|---|")?;
    for length in [10, 100, 1000] {
        let mut builder = TreeBuilder::new(Nonterminal::new(0));
        for _ in 1..length {
            builder.leaf(0).open(Nonterminal::new(0));
        }
        builder.leaf(0);
        let (tree, mut totals) = (builder.finish(), [0, 0]);
        for fault in 1..=length {
            let mut model = |_, word: &[Terminal]| Ok::<_, Infallible>(word.len() < fault);
            for (total, walk) in
                totals.iter_mut().zip([Strategy::TopDown, Strategy::DivideAndQuery])
            {
                *total += diagnose(&tree, &mut model, walk)?.ok_or("the root is true")?.tests;
            }
        }
        let [slow, fast] = totals.map(|total| total as f64 / length as f64);
        writeln!(out, "| {length} | {slow:.1} | {fast:.1} |")?;
    }
    Ok(())
}

fn learners() -> Outcome {
    let mut out = io::stdout();
    writeln!(
        out,
        "\n| Target | Learner | Membership | Nonterminal | Prefix | Derivative | Equivalence | Time | Verdict |"
    )?;
    writeln!(out, "|---|---|---|---|---|---|---|---|---|")?;
    let shape = RandomTarget { nonterminals: 4, terminals: 2, max_rules: 2, max_tail: 2 };
    let mut targets = Vec::new();
    for (name, text) in LANGUAGES {
        targets.push((name.to_owned(), text.parse()?));
    }
    for seed in 0..3 {
        targets
            .push((format!("random {seed}"), shape.draw(seed).ok_or("no grammar")?.to_grammar()));
    }
    for (name, grammar) in targets {
        for algorithm in
            [Algorithm::Simple, Algorithm::Ishizaka, Algorithm::Angluin, Algorithm::Derivative]
        {
            let (learned, time) = timed(&grammar, algorithm)?;
            let counts = learned.statistics;
            let ending = learned.verdict.map_or(learned.stop.to_string(), |v| v.to_string());
            writeln!(
                out,
                "| {name} | {algorithm:?} | {} | {} | {} | {} | {} | {time:.1?} | {ending} |",
                counts.queries,
                counts.nonterminal_queries,
                counts.prefix_queries,
                counts.derivative_queries,
                counts.rounds
            )?;
        }
    }
    Ok(())
}

/// Why the practical learner reads words with its own rules: they change between most reads.
fn reading() -> Outcome {
    const RUNS: u32 = 1000;
    let shape = RandomTarget { nonterminals: 50, terminals: 4, max_rules: 4, max_tail: 3 };
    let target = shape.draw(0).ok_or("no grammar")?;
    let (grammar, mut oracle) = (target.to_grammar(), Parser::from(&target));
    let mut dialogue = Dialogue::new(
        PracticalLearner::new(target.terminals().clone()),
        Exact::new(&target),
        Session::new(&mut oracle, Control::new().start()).trusting(),
    );
    while let Verdict::Counterexample(_) = dialogue.step()? {}
    let learner = &dialogue.learner;
    let words = Vec::from_iter(Sampler::new(&grammar, 0)?.take(RUNS as usize));
    let time = |work: &dyn Fn(&[Terminal]) -> bool| {
        let began = ProcessTime::now();
        words.iter().for_each(|word| _ = black_box(work(word)));
        began.elapsed() / RUNS
    };
    let read = time(&|word| learner.hypothesis().accepts(word));
    let compile = time(&|_| SimpleRecognizer::new(&learner.simple_grammar()).is_ok());
    let mut out = io::stdout();
    writeln!(out, "\n| Reading a word with the rules | Compiling a recogniser |\n|---|---|")?;
    Ok(writeln!(out, "| {read:.1?} | {compile:.1?} |")?)
}

/// The practical learner on `count` random grammars for each size of alphabet.
fn random(nonterminals: usize, count: u64) -> Outcome {
    let mut out = io::stdout();
    writeln!(
        out,
        "\n| Nonterminals | Terminals | Exact | Median membership | Most | Median equivalence | Median time |"
    )?;
    writeln!(out, "|---|---|---|---|---|---|---|")?;
    for terminals in [2, 4, 8] {
        let shape = RandomTarget { nonterminals, terminals, max_rules: 4, max_tail: 3 };
        let mut runs = Vec::new();
        for seed in 0..count {
            runs.push(timed(
                &shape.draw(seed).ok_or("no grammar")?.to_grammar(),
                Algorithm::Simple,
            )?);
        }
        let exact = runs.iter().filter(|(run, _)| run.verdict == Some(Verdict::Equivalent)).count();
        let queries = || runs.iter().map(|(run, _)| run.statistics.queries);
        writeln!(
            out,
            "| {nonterminals} | {terminals} | {exact} of {count} | {} | {} | {} | {:.1?} |",
            median(queries()),
            queries().max().unwrap_or(0),
            median(runs.iter().map(|(run, _)| run.statistics.rounds)),
            median(runs.iter().map(|&(_, time)| time)),
        )?;
    }
    Ok(())
}

/// A run with shortest counterexamples. The time is the processor's, and includes the teacher's.
fn timed(grammar: &Grammar, algorithm: Algorithm) -> Outcome<(Conclusion, Duration)> {
    let began = ProcessTime::now();
    let options = Options { algorithm, max_length: 9, raw: true, ..Options::default() };
    Ok((target::learn_with(grammar, &options)?, began.elapsed()))
}

fn median<T: Ord>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    values.swap_remove(values.len() / 2)
}
