use cfg_core::{Grammar, Parser, SimpleGrammar, Terminal};
use proptest::prelude::*;
use sdl_learner::teacher::{Bounded, Chain, Choice, Exact, Sampling};
use sdl_learner::{Equivalence, Error, Hypothesis, Verdict};

use crate::{all_words, choices, config, derives, grammar, session, small_targets, word};

/// A hypothesis that never changes, and that may say so.
struct Fixed(Parser, Option<u64>);

impl Hypothesis for Fixed {
    fn accepts(&self, word: &[Terminal]) -> bool {
        self.0.accepts(word).unwrap()
    }

    fn grammar(&self) -> Grammar {
        self.0.grammar().clone()
    }

    fn epoch(&self) -> Option<u64> {
        self.1
    }
}

fn judge(
    mut teacher: impl Equivalence,
    target: &Grammar,
    guess: &Grammar,
) -> Result<Verdict, Error> {
    teacher.check(&Fixed(Parser::new(guess), None), &mut session(&mut Parser::new(target)))
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn verdicts_agree_with_brute_force(
        target in small_targets(),
        guess in small_targets(),
        choice in choices(),
        epoch: Option<u64>,
    ) {
        let is_member = |x: &[Terminal]| derives(&target, SimpleGrammar::START, x);
        let is_wrong = |x: &[Terminal]| is_member(x) != derives(&guess, SimpleGrammar::START, x);
        let shortest = all_words(7).into_iter().find(|x| is_wrong(x)).map(|x| x.len());
        let (hypothesis, mut oracle) = (Fixed(Parser::from(&guess), epoch), Parser::from(&target));
        let teachers: [&mut dyn Equivalence; 2] = [
            &mut Bounded::new(&target.to_grammar(), 7, choice).unwrap(),
            &mut Exact::choosing(&target, choice, 7),
        ];
        for (teacher, pass) in teachers.into_iter().zip([Verdict::AgreesUpTo(7), Verdict::Equivalent]) {
            match teacher.check(&hypothesis, &mut session(&mut oracle)).unwrap() {
                Verdict::Counterexample(found) => {
                    prop_assert!(is_wrong(&found.word) && found.positive == is_member(&found.word));
                    prop_assert_eq!(found.word.len() <= 7, shortest.is_some());
                    let is_shortest = shortest.is_none_or(|length| length == found.word.len());
                    prop_assert!(is_shortest || choice != Choice::Shortest);
                }
                verdict => prop_assert_eq!((verdict, shortest), (pass, None)),
            }
        }
    }
}

#[test]
fn long_counterexamples_are_long_and_random_ones_vary() {
    let (more, fewer) =
        (grammar(r#"s ::= "(" s ")" | "x" | "yz""#), grammar(r#"s ::= "(" s ")" | "x""#));
    for (target, guess) in [(&more, &fewer), (&fewer, &more)] {
        let length = |choice| match judge(
            Exact::choosing(&target.determinise().unwrap(), choice, 30),
            target,
            guess,
        ) {
            Ok(Verdict::Counterexample(found)) => found.word.len(),
            other => panic!("{other:?}"),
        };
        assert_eq!(length(Choice::Shortest), 2);
        assert!((24..=30).contains(&length(Choice::Long { seed: 1 })));
        let lengths = Vec::from_iter((0..20).map(|seed| length(Choice::Random { seed })));
        assert!(lengths.iter().any(|&n| n < 10) && lengths.iter().any(|&n| n > 20));
    }
}

#[test]
fn a_chain_gives_the_best_verdict_that_it_can() {
    let target = grammar(r#"s ::= [ab]*"#);
    let exact = || Exact::new(&target.determinise().unwrap());
    let chain =
        || Chain::new().then(exact()).then(Bounded::new(&target, 1, Choice::Shortest).unwrap());
    let palindromes = grammar(r#"s ::= "a" s "a" | "b" s "b" | [ab]?"#);
    assert!(matches!(judge(exact(), &target, &palindromes), Err(Error::NotSimple)));
    assert_eq!(judge(chain(), &target, &palindromes).unwrap(), Verdict::AgreesUpTo(1));
    assert_eq!(judge(chain(), &target, &target).unwrap(), Verdict::Equivalent);
    assert!(Bounded::new(&target, 257, Choice::Shortest).is_err());
}

#[test]
fn sampling_draws_what_its_bound_needs() {
    let target = grammar(r#"s ::= "a"*"#);
    let (hypothesis, mut oracle, mut draws) =
        (Fixed(Parser::new(&target), None), Parser::new(&target), 0);
    let mut teacher = Sampling::new(0.1, 0.05, || {
        draws += 1;
        word("a")
    })
    .unwrap();
    for _ in 0..2 {
        let verdict = teacher.check(&hypothesis, &mut session(&mut oracle)).unwrap();
        assert_eq!(verdict, Verdict::ProbablyClose { epsilon: 0.1, delta: 0.05 });
    }
    // The least n with exp(-n / 10) at most 0.05 / 2, and then at most 0.05 / 6.
    assert_eq!(draws, 37 + 48);

    let teacher = Sampling::new(0.1, 0.05, || word("aa")).unwrap();
    let verdict = judge(teacher, &target, &grammar(r#"s ::= "a"?"#)).unwrap();
    assert!(matches!(verdict, Verdict::Counterexample(found) if found.positive));
    for (epsilon, delta) in [(0.0, 0.5), (0.5, 1.0), (f64::NAN, 0.5)] {
        assert!(matches!(Sampling::new(epsilon, delta, Vec::new), Err(Error::NotAProbability(_))));
    }
}
