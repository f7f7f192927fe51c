//! Random languages come out exact from seeds that show each rule, whatever their letters are.

use cfg_core::{
    Grammar, Lead, Nonterminal, Parser, RangeSet, Sampler, SimpleGrammar, SimpleRule, TerminalKind,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdl_learner::report::Guarantee;
use sdl_learner::teacher::RandomTarget;
use sdl_learner::{Verdict, learn};

use crate::exact::assert_exact;
use crate::oracle;

/// `PROPTEST_CASES` overrides the number of cases.
fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

/// Five letters to stand for `a` to `e`.
fn letters() -> impl Strategy<Value = Vec<char>> {
    let pools = ["abcde", "01239", "(),;+", "жщюλ中", "a1 ]Z"];
    proptest::sample::select(Vec::from(pools.map(|pool| Vec::from_iter(pool.chars()))))
        .prop_shuffle()
}

/// A finite automaton over `a` and the letters after it, whose language is not empty.
fn automata() -> impl Strategy<Value = SimpleGrammar> {
    let automata = (2..=10_usize, 2..=5_usize).prop_flat_map(|(states, letters)| {
        let targets = prop::collection::vec(prop::option::weighted(0.7, 0..states), letters);
        prop::collection::vec((targets, prop::bool::weighted(0.35)), states)
    });
    automata.prop_filter_map("the language is empty", |states| {
        let rules = |(targets, is_final): &(Vec<Option<usize>>, bool)| {
            let moves = targets.iter().zip('a'..).filter_map(|(&target, letter)| {
                let tail = [Nonterminal::new(target?)].into_iter().collect();
                Some(SimpleRule { lead: Lead::Class(RangeSet::from(letter)), tail })
            });
            moves
                .chain(is_final.then(|| SimpleRule { lead: Lead::End, tail: Default::default() }))
                .collect()
        };
        let grammar =
            SimpleGrammar::new(TerminalKind::Chars, states.iter().map(rules).collect()).ok()?;
        (!grammar.to_grammar().is_empty()).then(|| grammar.trimmed())
    })
}

fn simple_grammars() -> impl Strategy<Value = SimpleGrammar> {
    (2..=8_usize, 2..=5_u8, any::<u64>()).prop_filter_map(
        "there is no such grammar",
        |(nonterminals, terminals, seed)| {
            RandomTarget { nonterminals, terminals, max_rules: 3, max_tail: 3 }.draw(seed)
        },
    )
}

/// The grammar in other letters, with a rule for each letter so that seeds can show them all.
fn renamed(grammar: &SimpleGrammar, letters: &[char]) -> SimpleGrammar {
    let split = |rule: &SimpleRule| match &rule.lead {
        Lead::Class(class) => Vec::from_iter(class.iter().map(|letter| SimpleRule {
            lead: Lead::Class(letters[letter as usize - 'a' as usize].into()),
            tail: rule.tail.clone(),
        })),
        Lead::End => vec![rule.clone()],
    };
    let rules =
        grammar.nonterminals().map(|head| grammar.rules_of(head).iter().flat_map(split).collect());
    SimpleGrammar::new(TerminalKind::Chars, rules.collect()).unwrap()
}

fn assert_learns(target: &SimpleGrammar, seed: u64) -> Guarantee {
    let mut sampler = Sampler::new(&target.to_grammar(), seed).unwrap();
    let mut seeds = sampler.cover().unwrap();
    seeds.extend(sampler.take(3).filter(|word| word.len() < 60));
    let learned =
        learn(seeds.iter().map(|seed| target.terminals().join(seed)), Parser::from(target))
            .unwrap();
    assert!(!learned.is_approximate(), "{}", learned.summary());
    let difference = learned.simple.as_ref().unwrap().difference(target).unwrap();
    assert!(difference.is_none(), "{:?}\n{}", difference.unwrap().text(1000), target.to_grammar());
    let Some(Verdict::Conforms(guarantee)) = learned.verdict else {
        panic!("{}", learned.summary())
    };
    guarantee
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_regular_language_is_learned_exactly(target in automata(), letters in letters(), seed: u64) {
        assert_learns(&renamed(&target, &letters), seed);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_simple_language_is_learned_exactly_under_any_renaming(
        target in simple_grammars(),
        namings in [letters(), letters()],
        seed: u64,
    ) {
        for letters in namings {
            assert_learns(&renamed(&target, &letters), seed);
        }
    }
}

/// The one recursion of `n` is shown only three deep, where no one interval can be deleted.
#[test]
fn a_recursion_is_found_in_a_deep_seed() {
    let target: Grammar = "s ::= '3' | '2' l '0' | '0' n n l   l ::= '3' | '2' s l
                           n ::= '3' n '0' | '2' l '0'"
        .parse()
        .unwrap();
    let seeds = ["02232230303332222330223022302323300003", "2232330", "3"];
    assert_exact(&learn(seeds, oracle(&target)).unwrap(), &target);
}

/// A suffix of k letters needs k more states, and no seed hints at it.
#[test]
fn the_guarantee_is_for_extra_states() {
    let plain: Grammar = "s ::= ( 'a' | 'bb' )*".parse().unwrap();
    let Guarantee::Regular { extra_states } = assert_learns(&plain.determinise().unwrap(), 0)
    else {
        panic!("it is regular")
    };
    assert!(extra_states >= 3);
    let lock: Grammar =
        format!("s ::= ( 'a' | 'bb' )* ( 'b{}' )?", &"abbabaab"[..extra_states]).parse().unwrap();
    assert_exact(&learn(["abba"], oracle(&lock)).unwrap(), &lock);
}
