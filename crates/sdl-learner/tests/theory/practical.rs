use cfg_core::{Parser, SimpleGrammar, TerminalKind};
use proptest::prelude::*;
use sdl_learner::teacher::{Exact, RandomTarget};
use sdl_learner::{Dialogue, Learner, PracticalLearner, Verdict};

use crate::{all_words, choices, config, derives, session};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_hypothesis_is_simple_and_the_last_is_equivalent(
        nonterminals in 1..=12_usize,
        terminals in 2..=4_u8,
        seed: u64,
        choice in choices(),
    ) {
        let target = RandomTarget { nonterminals, terminals, max_rules: 4, max_tail: 3 }.draw(seed).unwrap();
        let mut oracle = Parser::from(&target);
        let (learner, teacher) = (PracticalLearner::new(TerminalKind::Chars), Exact::choosing(&target, choice, 20));
        let mut dialogue = Dialogue::new(learner, teacher, session(&mut oracle));
        let mut words = all_words(4);
        loop {
            let verdict = dialogue.step().unwrap();
            let hypothesis = dialogue.learner.hypothesis();
            // The type is checked when it is made, so it remains to see that it is the hypothesis.
            let simple = Parser::from(&hypothesis.simple().unwrap());
            prop_assert!(words.iter().all(|x| simple.accepts(x) == Ok(hypothesis.accepts(x))));
            let Verdict::Counterexample(found) = verdict else {
                prop_assert_eq!(verdict, Verdict::Equivalent);
                break;
            };
            prop_assert_eq!(hypothesis.accepts(&found.word), found.positive);
            words.push(found.word);
        }
        for x in words.into_iter().chain(all_words(9)) {
            let expected = derives(&target, SimpleGrammar::START, &x);
            prop_assert_eq!(dialogue.learner.hypothesis().accepts(&x), expected);
        }
    }
}
