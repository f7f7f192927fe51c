//! Sampling beside LibAFL's Nautilus and the `bnf` crate, in bytes of text for each CPU second.
//!
//! All three get the same grammar. The peers have no classes, so they get a rule for each member.

use std::hint::black_box;
use std::time::Duration;

use bnf::{Expression, Production, Term};
use cfg_core::{Format, Grammar, Sampler, Symbol};
use cpu_time::ThreadTime;
use libafl::generators::{NautilusContext, NautilusGenerator};
use libafl::inputs::NautilusInput;
use libafl_bolts::rands::StdRand;

const GRAMMARS: [(&str, &str); 3] = [
    ("JSON", include_str!("../../grammars/json.ebnf")),
    ("URI", include_str!("../../grammars/uri.ebnf")),
    ("Lua", include_str!("../../grammars/lua.ebnf")),
];
const MAX_LENGTH: u64 = 200;
/// Nautilus bounds the nodes of a tree, of which a character takes about two.
const MAX_NODES: usize = 2 * MAX_LENGTH as usize;
/// The random walk of `bnf` need not end on a grammar like Lua's, so it is kept to a depth.
const MAX_DEPTH: usize = 10;
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_millis(100);

fn main() {
    println!("| Grammar | Sampler | MB/s | Samples/s | Mean bytes | Ours is faster by |");
    println!("|---|---|---|---|---|---|");
    for (name, text) in GRAMMARS {
        let grammar: Grammar = text.parse().expect("the grammar is well formed");
        let sampler = Sampler::new(&grammar, 0).and_then(|s| s.max_length(MAX_LENGTH));
        let sampler = sampler.expect("the grammar has short sentences");
        let (mut plain, mut reseeded, mut trees) = (sampler.clone(), sampler.clone(), sampler);
        let mut seed = 0;
        let rates = [
            ("`Sampler::text`", rate(|| plain.text().map_or(0, |text| text.len()))),
            (
                "with a new seed each",
                rate(|| {
                    seed += 1;
                    reseeded.reseed(seed).text().map_or(0, |text| text.len())
                }),
            ),
            ("with trees", rate(|| trees.sample().map_or(0, |sample| sample.text().len()))),
            ("Nautilus", rate(nautilus(&grammar))),
            ("`bnf`", rate(bnf(&grammar))),
        ];
        for (sampler, (bytes, samples)) in rates {
            let (megabytes, mean, ratio) = (bytes / 1e6, bytes / samples, rates[0].1.0 / bytes);
            println!(
                "| {name} | {sampler} | {megabytes:.1} | {samples:.0} | {mean:.0} | {ratio:.1} |"
            );
        }
    }
}

/// The bytes and the samples for each second, in the best of a few rounds.
fn rate(mut sample: impl FnMut() -> usize) -> (f64, f64) {
    let round = |_| {
        let (began, mut bytes, mut samples) = (ThreadTime::now(), 0, 0);
        while began.elapsed() < ROUND {
            bytes += (0..64).map(|_| black_box(sample())).sum::<usize>();
            samples += 64;
        }
        let seconds = began.elapsed().as_secs_f64();
        (bytes as f64 / seconds, f64::from(samples) / seconds)
    };
    (0..ROUNDS).map(round).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are rounds")
}

fn nautilus(grammar: &Grammar) -> impl FnMut() -> usize {
    let export = Format::Nautilus.write(grammar).expect("its classes are small");
    let rules: Vec<Vec<String>> = serde_json::from_str(&export).expect("the export is JSON");
    let context = NautilusContext::new(MAX_NODES, &rules);
    let start = NautilusGenerator::new(&context).nonterminal("START");
    let (mut random, mut input, mut text) =
        (StdRand::with_seed(0), NautilusInput::empty(), Vec::new());
    move || {
        let generator = NautilusGenerator::new(&context);
        generator.generate_from_nonterminal(&mut random, &mut input, start, MAX_NODES);
        input.unparse(&context, &mut text);
        text.len()
    }
}

fn bnf(grammar: &Grammar) -> impl FnMut() -> usize {
    let letter = |c: u32| Term::Terminal(char::from_u32(c).into_iter().collect());
    let name = |symbol: Symbol| Term::Nonterminal(format!("{symbol:?}"));
    let term = |&symbol: &Symbol| match symbol {
        Symbol::Class(class) => grammar.class(class).as_single().map_or(name(symbol), letter),
        Symbol::Nonterminal(_) => name(symbol),
    };
    let production = |head: Symbol, bodies: Vec<Vec<Term>>| {
        Production::from_parts(name(head), bodies.into_iter().map(Expression::from_parts).collect())
    };
    let rules = grammar.nonterminals().map(|head| {
        let bodies = grammar.rules_of(head).iter().map(|rule| match &rule.body[..] {
            [] => vec![Term::Terminal(String::new())],
            body => body.iter().map(term).collect(),
        });
        production(head.into(), bodies.collect())
    });
    let wide = grammar.classes().enumerate().filter(|(_, set)| set.len() > 1);
    let classes = wide.map(|(index, set)| {
        production(
            cfg_core::Class::new(index).into(),
            set.iter().map(|c| vec![letter(c)]).collect(),
        )
    });
    let grammar = bnf::Grammar::from_parts(rules.chain(classes).collect());
    let mut strategy = bnf::DepthBounded::from_seed(MAX_DEPTH, [0; 32]);
    move || grammar.generate_seeded_with_strategy(&mut strategy).map_or(0, |text| text.len())
}
