//! Times equivalence, merging and rewriting on random simple grammars of growing size.
//!
//! `cargo run --release -p cfg-core --example equivalence`

use std::error::Error;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use cfg_core::{Lead, Nonterminal, RangeSet, SimpleGrammar, SimpleRule, Tail, TerminalKind};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Rules = Vec<Vec<SimpleRule>>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    writeln!(out, "nonterminals  equivalent  different     merged   readable  its size")?;
    for count in [50, 500, 5_000] {
        let rules = random(count, &mut rng);
        let mut other = doubled(&rules, &mut rng);
        let grammar = SimpleGrammar::new(TerminalKind::Chars, rules)?;
        let same = SimpleGrammar::new(TerminalKind::Chars, other.clone())?;
        other[count - 1].pop();
        other[2 * count - 1].pop();
        let different = SimpleGrammar::new(TerminalKind::Chars, other)?;

        let (equivalent, witness) = fastest(|| grammar.difference(&same));
        assert!(witness?.is_none());
        let (refuted, witness) = fastest(|| grammar.difference(&different));
        assert!(witness?.is_some());
        let (merging, merged) = fastest(|| same.merged());
        let (rewriting, readable) = fastest(|| grammar.readable());
        let size = 100 * readable.to_string().len() / merged.to_grammar().to_string().len();
        writeln!(
            out,
            "{count:12} {equivalent:11.1?} {refuted:10.1?} {merging:10.1?} {rewriting:10.1?} {size:8}%"
        )?;
    }
    Ok(())
}

/// Four rules each. The first leads on to the next nonterminal, so that all are reached.
fn random(count: usize, rng: &mut impl Rng) -> Rules {
    let mut rule = |head: usize, index: u32| {
        let mut tail: Tail = match index {
            0 => [Nonterminal::new((head + 1) % count)].into_iter().collect(),
            _ => Tail::new(),
        };
        let more = rng.random_range(0..3);
        tail.extend((0..more).map(|_| Nonterminal::new(rng.random_range(0..count))));
        let letter = u32::from('a') + 6 * index + rng.random_range(0..6);
        SimpleRule { lead: Lead::Class(RangeSet::single(letter)), tail }
    };
    (0..count).map(|head| (0..4).map(|index| rule(head, index)).collect()).collect()
}

/// Two copies of each nonterminal, either of which may stand in a tail.
fn doubled(rules: &Rules, rng: &mut impl Rng) -> Rules {
    let mut both = [rules.clone(), rules.clone()].concat();
    for next in both.iter_mut().flatten().flat_map(|rule| &mut rule.tail) {
        *next = Nonterminal::new(next.index() + rng.random_range(0..2) * rules.len());
    }
    both
}

/// The least time of up to five runs, and the result.
fn fastest<T>(mut job: impl FnMut() -> T) -> (Duration, T) {
    let (start, mut least, mut runs) = (Instant::now(), Duration::MAX, 0);
    loop {
        let began = Instant::now();
        let result = job();
        (least, runs) = (least.min(began.elapsed()), runs + 1);
        if runs == 5 || start.elapsed() > Duration::from_secs(1) {
            return (least, result);
        }
    }
}
