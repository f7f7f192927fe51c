use cfg_core::{Parser, SimpleGrammar, Terminal, TerminalKind};
use proptest::prelude::*;
use sdl_learner::learners::DerivativeLearner;
use sdl_learner::protocol::{DerivativeEquivalence, PrefixMembership};
use sdl_learner::target::{self, Algorithm, Options};
use sdl_learner::teacher::{Derivatives, Exact, RandomTarget};
use sdl_learner::{Dialogue, Error, Learner, Verdict};

use crate::{all_words, choices, config, derives, grammar, session, small_targets};

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn it_is_exact_with_no_more_nonterminals_than_the_target(
        nonterminals in 1..=12_usize,
        terminals in 2..=4_u8,
        seed: u64,
        choice in choices(),
    ) {
        let target = RandomTarget { nonterminals, terminals, max_rules: 4, max_tail: 3 }.draw(seed).unwrap();
        let letters = (0..terminals).map(|letter| Terminal::from(b'a' + letter));
        let learner = DerivativeLearner::new(TerminalKind::Chars, letters, Derivatives::new(&target).unwrap());
        let mut oracle = Parser::from(&target);
        let mut dialogue = Dialogue::new(learner, Exact::choosing(&target, choice, 20), session(&mut oracle));
        let mut letters_told = 0;
        while let Verdict::Counterexample(found) = dialogue.step().unwrap() {
            prop_assert!(dialogue.learner.nonterminal_count() <= nonterminals);
            letters_told += found.word.len() as u64;
        }
        for x in all_words(9) {
            prop_assert_eq!(dialogue.learner.hypothesis().accepts(&x), derives(&target, SimpleGrammar::START, &x));
        }

        // No bound is proved. These hold with room to spare on thousands of targets.
        let (counts, n) = (dialogue.session.statistics(), nonterminals as u64);
        prop_assert!(counts.rounds <= 2 * n + 1, "{counts:?}");
        prop_assert_eq!(counts.queries + counts.cache_hits, counts.rounds - 1);
        prop_assert!(counts.prefix_queries <= 4 * n * u64::from(terminals) * (letters_told + n).pow(2), "{counts:?}");
        prop_assert!(counts.derivative_queries <= counts.prefix_queries, "{counts:?}");
    }

    #[test]
    fn the_teacher_knows_completions_and_derivatives(target in small_targets()) {
        let mut teacher = Derivatives::new(&target).unwrap();
        let words = all_words(8);
        let derivative = |prefix: &[Terminal]| {
            Vec::from_iter(words.iter().filter(|x| derives(&target, SimpleGrammar::START, &[prefix, x].concat())))
        };
        let derivatives = Vec::from_iter(all_words(3).into_iter().map(|prefix| (derivative(&prefix), prefix)));
        for (completions, prefix) in &derivatives {
            let told = teacher.completion(prefix).unwrap().filter(|word| word.len() <= 8);
            prop_assert_eq!(told.as_ref().map(Vec::len), completions.first().map(|word| word.len()));
            prop_assert!(told.is_none_or(|word| completions.contains(&&word)));
            for (others, other) in &derivatives {
                prop_assert!(completions == others || !teacher.are_equivalent(prefix, other).unwrap());
            }
        }
    }
}

#[test]
fn different_stacks_can_have_one_derivative() {
    let target = grammar("s ::= 'a' p q | 'b' r   p ::= 'x'   q ::= 'y'   r ::= 'x' q");
    let mut teacher = Derivatives::new(&SimpleGrammar::try_from(&target).unwrap()).unwrap();
    assert!(teacher.are_equivalent(&['a'.into()], &['b'.into()]).unwrap());
}

#[test]
fn a_target_that_is_not_simple_is_refused() {
    let options = Options { algorithm: Algorithm::Derivative, ..Options::default() };
    let palindromes = grammar("s ::= 'a' s 'a' | 'b' s 'b' | ''");
    assert!(matches!(target::learn_with(&palindromes, &options), Err(Error::TargetNotSimple)));
}
