//! Whole runs against oracles that err, panic, or reject a few seeds.

use cfg_core::equivalence::{Comparison, compare};
use cfg_core::run::Control;
use cfg_core::{Grammar, Parser};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sdl_learner::oracle::Outcome;
use sdl_learner::{Caveat, Error, Learned, Options, OracleError, learn, learn_with};

const LANGUAGES: [(&str, &[&str]); 3] = [
    ("s ::= [a-z]+ '=' [0-9]+", &["ab=12", "x=0"]),
    ("s ::= [0-9]+ ('.' [0-9]+)?", &["3.14", "20"]),
    ("s ::= '\"' [^\"]* '\"'", &["\"a b\""]),
];

fn grammar(source: &str) -> Grammar {
    source.parse().unwrap()
}

fn is_exact(learned: &Learned, source: &str) -> bool {
    matches!(compare(&learned.grammar, &grammar(source)), Ok(Comparison::Equivalent))
}

/// Gives the answer `wrong` in place of the right one with the given chance.
fn noisy(source: &str, wrong: bool, chance: f64, seed: u64) -> impl FnMut(&str) -> bool + use<> {
    let (parser, mut rng) = (Parser::new(&grammar(source)), ChaCha8Rng::seed_from_u64(seed));
    move |text| if rng.random_bool(chance) { wrong } else { parser.accepts(text).unwrap() }
}

#[test]
fn rare_wrong_answers_do_not_reach_the_grammar() {
    for (source, seeds) in LANGUAGES {
        let mut noticed = 0;
        for (wrong, chance) in [(false, 0.0002), (false, 0.005), (true, 0.005)] {
            for seed in 0..4 {
                let learned = learn(seeds, noisy(source, wrong, chance, seed)).unwrap();
                let shown =
                    format!("{chance} {wrong} {seed}: {}{}", learned.grammar, learned.summary());
                assert!(is_exact(&learned, source) && !learned.is_approximate(), "{shown}");
                noticed += usize::from(learned.summary().contains("the oracle is unreliable"));
            }
        }
        assert!(noticed > 0, "{source}");
    }
}

#[test]
fn an_oracle_that_answers_at_random_is_an_error() {
    let (source, seeds) = LANGUAGES[0];
    let result = learn(seeds, noisy(source, true, 0.4, 0));
    assert!(matches!(result, Err(Error::Oracle(OracleError::Inconsistent { .. }))), "{result:?}");
}

#[test]
fn a_contradiction_late_in_the_budget_keeps_the_grammar_with_a_caveat() {
    let (source, seeds) = LANGUAGES[0];
    let queries = learn(seeds, noisy(source, false, 0.0, 0)).unwrap().statistics.queries;
    let control = Control::new().max_steps(queries * 9 / 4);
    let options = Options { control, ..Options::default() };
    // How much is spent on measuring the grammar depends on the budget.
    let queries =
        learn_with(seeds, noisy(source, false, 0.0, 0), &options).unwrap().statistics.queries;
    let (mut sound, mut asked) = (noisy(source, false, 0.0, 0), 0);
    // The last query of a run repeats an earlier one.
    let oracle = |text: &str| {
        asked += 1;
        sound(text) ^ (asked == queries)
    };
    let learned = learn_with(seeds, oracle, &options).unwrap();
    assert!(
        matches!(learned.caveats[..], [Caveat::UnreliableOracle { restarted: false, .. }]),
        "{learned:?}"
    );
    assert!(is_exact(&learned, source) && learned.is_approximate());
}

#[test]
fn a_panic_is_a_crash_with_its_input_and_message() {
    let oracle = |text: &str| {
        assert!(text != "0", "division by {text}");
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let learned = learn(["10", "7"], oracle).unwrap();
    let crashes: Vec<_> =
        learned.crashes.iter().map(|crash| (&crash.input[..], &crash.cause)).collect();
    assert_eq!(crashes, [(&b"0"[..], &Outcome::Panic("division by 0".into()))]);
    assert!(learned.is_approximate() && learned.summary().contains("\"division by 0\", is \"0\""));
}

#[test]
fn a_few_bad_seeds_are_named_and_left_out() {
    let source = LANGUAGES[1].0;
    let long = vec![b'1'; 2 << 20];
    let seeds: [&[u8]; 7] = [b"3.14", b"3,14", b"20", b"\xFF", &long, b"1", b"0.5"];
    let learned = learn(seeds, noisy(source, false, 0.0, 0)).unwrap();
    let [Caveat::SeedsLeftOut { seeds: bad }] = &learned.caveats[..] else { panic!("{learned:?}") };
    assert_eq!(Vec::from_iter(bad.iter().map(|seed| seed.index)), [1, 3, 4]);
    assert!(
        bad[0].reason.contains("\"3,14\"")
            && is_exact(&learned, source)
            && !learned.is_approximate()
    );
}
