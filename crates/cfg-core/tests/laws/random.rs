//! Random grammars: small, and full of empty rules, cycles, overlaps and useless symbols.

use cfg_core::{
    Body, Grammar, GrammarBuilder, Nonterminal, Operator, RangeSet, Symbol, Terminal, TerminalKind,
    Terminals, Tokenizer,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

/// The same `cases` cases on every run.
pub(crate) fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Grammars over the characters `a`, `b` and `c`.
pub(crate) fn grammar() -> impl Strategy<Value = Grammar> {
    over(
        TerminalKind::Chars.into(),
        ['a', 'b', 'c'].map(Terminal::from).to_vec(),
        &["s", "t", "u", "v"],
    )
}

/// Grammars over three characters, bytes or words that are hard to quote, with names to match.
pub(crate) fn awkward_grammar() -> impl Strategy<Value = Grammar> {
    const CHARS: &str =
        "\0\t\n\r \"#'-/*<>A[\\]^afnx{}\u{7F}\u{A0}é\u{301}\u{2028}\u{D7FF}\u{E000}𝄞\u{10FFFF}";
    const WORDS: [&str; 9] = ["a", "the", "it's", "\"", "<", "\\", "n", "naïve", "]"];
    let codes = |keep: fn(&char) -> bool| {
        let chars: Vec<Terminal> = CHARS.chars().filter(keep).map(Terminal::from).collect();
        subsequence(chars, 3).prop_shuffle()
    };
    let words = (select(&[Tokenizer::Spaces, Tokenizer::Unicode][..]), subsequence(&WORDS[..], 3))
        .prop_map(|(tokenizer, words)| {
            let mut terminals = Terminals::new(TerminalKind::Words(tokenizer));
            let alphabet = words.iter().map(|word| terminals.intern(word)).collect();
            (terminals, alphabet)
        });
    prop_oneof![
        2 => (Just(Terminals::new(TerminalKind::Chars)), codes(|_| true)),
        1 => (Just(Terminals::new(TerminalKind::Bytes)), codes(|&c| c <= '\u{FF}')),
        1 => words,
    ]
    .prop_flat_map(|(terminals, alphabet)| {
        over(terminals, alphabet, &["a b>", "start", "a b_", ""])
    })
}

fn over(
    terminals: Terminals,
    alphabet: Vec<Terminal>,
    names: &'static [&str],
) -> impl Strategy<Value = Grammar> + use<> {
    const OPERATORS: [Operator; 4] =
        [Operator::Group, Operator::Optional, Operator::Star, Operator::Plus];
    let bodies = || vec(vec(any::<(bool, Index)>(), 0..=4), 1..=3);
    let operations = vec((select(&OPERATORS[..]), bodies()), 0..=2);
    (vec(bodies(), 1..=names.len()), operations, any::<Index>()).prop_map(
        move |(rules, operations, start)| {
            let mut builder = GrammarBuilder::new(terminals.clone());
            let heads: Vec<Nonterminal> =
                names[..rules.len()].iter().map(|name| builder.nonterminal(name)).collect();
            let classes =
                [&[0][..], &[0], &[0], &[1], &[1], &[2], &[0, 1], &[0, 1, 2]].map(|picks| {
                    builder.class(picks.iter().map(|&i| alphabet[i]).collect::<RangeSet>())
                });
            let mut others: Vec<Symbol> = heads.iter().map(|&head| head.into()).collect();
            let body = |picks: &Vec<(bool, Index)>, others: &[Symbol]| -> Body {
                let pick = |&(is_class, index): &(bool, Index)| {
                    *index.get(if is_class { &classes[..] } else { others })
                };
                picks.iter().map(pick).collect()
            };
            for (operator, operand) in &operations {
                let symbol = builder.apply(*operator, operand.iter().map(|b| body(b, &others)));
                others.push(symbol);
            }
            for (&head, bodies) in heads.iter().zip(&rules) {
                bodies.iter().for_each(|picks| _ = builder.add(head, body(picks, &others)));
            }
            builder.build(*start.get(&heads)).unwrap()
        },
    )
}

/// A grammar whose only word is `leaf` repeated 2^`height` times.
pub(crate) fn doubling(height: usize, leaf: &str) -> Grammar {
    let rules: String = (0..height).map(|i| format!("n{i} ::= n{0} n{0}\n", i + 1)).collect();
    format!("{rules}n{height} ::= {leaf}").parse().unwrap()
}
