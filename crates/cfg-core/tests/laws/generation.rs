use std::collections::BTreeSet;

use cfg_core::{Grammar, GrammarBuilder, RangeSet, SampleError, Sampler, Symbol, TerminalKind};
use proptest::prelude::*;

use crate::{brute, random};

/// Each rule begins with a terminal of its own, so a word shows which rules derived it.
fn with_marked_rules(grammar: &Grammar) -> Grammar {
    let mut builder = GrammarBuilder::new(TerminalKind::Bytes);
    grammar.nonterminals().for_each(|n| _ = builder.nonterminal(grammar.name(n)));
    for (mark, rule) in (0..).zip(grammar.rules()) {
        let mark = builder.class(RangeSet::single(mark));
        builder.add(rule.head, [mark].into_iter().chain(rule.nonterminals().map(Symbol::from)));
    }
    builder.build(grammar.start()).unwrap()
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn enumeration_gives_each_word_once_in_order(grammar in random::grammar()) {
        let mut expected = Vec::from_iter(brute::language(&grammar, 5));
        expected.sort_by_key(Vec::len);
        prop_assert_eq!(Vec::from_iter(grammar.words(5).unwrap()), expected);
    }

    #[test]
    fn samples_are_words_within_the_bound(grammar in random::awkward_grammar(), seed: u64) {
        let language = brute::language(&grammar, 4);
        let Ok(sampler) = Sampler::new(&grammar, seed).and_then(|s| s.max_length(4)) else {
            prop_assert!(language.is_empty());
            return Ok(());
        };
        prop_assert!(sampler.take(30).all(|word| language.contains(&word)));
    }

    #[test]
    fn a_cover_uses_every_useful_rule(grammar in random::grammar(), seed: u64) {
        prop_assume!(!grammar.is_empty());
        let marked = with_marked_rules(&grammar);
        let words = Sampler::new(&marked, seed).unwrap().cover().unwrap();
        let used = BTreeSet::from_iter(words.iter().flatten());
        prop_assert_eq!(used.len(), marked.trim().rules().len());
        for word in &words {
            let mut stack = vec![marked.start()];
            for &mark in word {
                let rule = &marked.rules()[mark as usize];
                prop_assert_eq!(stack.pop(), Some(rule.head));
                stack.extend(rule.nonterminals().rev());
            }
            prop_assert!(stack.is_empty());
        }
    }
}

#[test]
fn samples_vary_in_length_whether_the_grammar_dies_out_or_explodes() {
    for text in ["s ::= 'a'+", "s ::= s s s | s s | 'a'"] {
        let grammar: Grammar = text.parse().unwrap();
        let lengths: BTreeSet<_> =
            Sampler::new(&grammar, 1).unwrap().take(500).map(|w| w.len()).collect();
        assert!(lengths.contains(&1) && lengths.len() > 15, "{text}: {lengths:?}");
    }
}

#[test]
fn exponential_derivations_do_not_stall_sampling() {
    let grammar = random::doubling(100, "''");
    assert_eq!(Sampler::new(&grammar, 0).unwrap().next(), Some(vec![]));
    let grammar = random::doubling(100, "'a'");
    assert!(matches!(Sampler::new(&grammar, 0), Err(SampleError::TooLong(_))));
}

#[test]
fn enumeration_is_lazy_and_ends_with_a_finite_language() {
    let wide: Grammar = "s ::= [^a] [^a] [^a]".parse().unwrap();
    assert_eq!(wide.words(usize::MAX).unwrap().nth(2), Some(vec![0, 0, 2]));
    assert_eq!(random::doubling(6, "'a'").words(usize::MAX).unwrap().count(), 1);
}
