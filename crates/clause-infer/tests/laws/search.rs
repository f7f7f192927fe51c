use cfg_core::run::{CancelToken, Control, Interrupt, StopReason};
use cfg_core::{Grammar, TerminalKind};
use clause_infer::{Corpus, Options, evaluate, infer, infer_with};
use proptest::prelude::*;
use rand::{Rng, SeedableRng};

use crate::planted::{Planted, WORDS};
use crate::{accepts_all, by_char, cases, changed, sentences};

fn is_exact(inferred: &Grammar, target: &Grammar, longest: usize) -> bool {
    evaluate(inferred, target, longest).unwrap().scores.iter().all(|score| score.is_exact())
}

/// Recall and precision on a sample of a planted language, which the grammar must accept.
fn recover(planted: &Planted, sample: Vec<String>, kind: TerminalKind) -> (f64, f64) {
    let corpus = Corpus::new(sample, kind).unwrap();
    let grammar = infer(&corpus).grammar;
    assert!(accepts_all(&grammar, &corpus));
    let scores = planted.score(&grammar);
    (scores.recall, scores.precision)
}

#[test]
fn the_papers_languages_come_out_exactly_from_twenty_sentences() {
    for (name, longest) in [("parentheses", 13), ("operators", 9), ("if", 22)] {
        let planted = Planted::named(name).unwrap();
        for seed in 0..4 {
            let grammar =
                infer(&Corpus::new(planted.sample_evenly(20, seed), WORDS).unwrap()).grammar;
            assert!(
                is_exact(&grammar, &planted.grammar(WORDS), longest),
                "{name} {seed}: {grammar}"
            );
        }
    }
}

#[test]
fn the_papers_seven_sentences_are_enough() {
    let corpus = by_char("a a+a a+a+a (a+a+a) a+(a+a) a+a+a+a (a+a)+(a+a)".split(' '));
    assert!(is_exact(
        &infer(&corpus).grammar,
        &"s ::= '(' s ')' | 'a' | s '+' s".parse().unwrap(),
        13
    ));
}

#[test]
fn a_class_of_words_is_not_taken_for_a_sentence() {
    let nouns = ["cat", "dog", "bird", "man"];
    let verbs = ["sees", "likes", "chases"];
    let line = |i: usize| format!("the {} {} a {} .", nouns[i % 4], verbs[i % 3], nouns[i / 5]);
    let grammar = infer(&Corpus::new((0..20).map(line), WORDS).unwrap()).grammar;
    assert_eq!(sentences(&grammar, 12).len(), 4 * 3 * 4, "{grammar}");
}

#[test]
fn json_and_c_come_out_exactly() {
    for name in ["json", "c"] {
        let planted = Planted::named(name).unwrap();
        assert_eq!(recover(&planted, planted.sample(150, 0), WORDS), (1.0, 1.0), "{name}");
    }
}

#[test]
fn english_is_recovered_from_small_and_large_corpora() {
    let planted = Planted::named("english").unwrap();
    for size in [1000, 20_000] {
        let (recall, precision) = recover(&planted, planted.sample(size, 0), WORDS);
        assert!(recall >= 0.97 && precision >= 0.97, "{size}: {recall} {precision}");
    }
}

#[test]
fn words_are_found_among_characters() {
    // The planted words spell out their classes, which real words do not.
    let respell = |word: &str| -> String {
        let mix =
            |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = word.bytes().fold(1, mix).to_be_bytes();
        hash[..5].iter().map(|byte| char::from(b'a' + byte % 26)).collect()
    };
    let sample = Planted::named("english").unwrap().sample(1100, 0);
    let lines: Vec<Vec<String>> =
        sample.iter().map(|line| line.split(' ').map(respell).collect()).collect();
    let grammar = infer(&by_char(lines[100..].iter().map(|words| words.join(" ")))).grammar;
    let parser = cfg_core::Parser::new(&grammar);
    let accepted = |skipped: usize| {
        let held_out = lines[..100].iter().map(|words| words[skipped..].join(" "));
        held_out.filter(|line| parser.accepts(line).unwrap()).count()
    };
    assert!(accepted(0) >= 95 && accepted(1) <= 5, "{grammar}");
}

#[test]
fn spoilt_sentences_are_listed_apart() {
    let planted = Planted::named("english").unwrap();
    let mut sample = planted.sample(1000, 1);
    let spoilt =
        sample.iter().step_by(25).map(|line| line.rsplit(' ').collect::<Vec<_>>().join(" "));
    sample.extend(spoilt.collect::<Vec<_>>());
    let found = infer(&Corpus::new(&sample, WORDS).unwrap());
    assert!((38..45).contains(&found.statistics.exceptions), "{:?}", found.statistics);
    assert!(planted.score(&found.grammar).precision > 0.95);
    assert!(accepts_all(&found.grammar, &Corpus::new(sample, WORDS).unwrap()));
}

#[test]
fn text_without_a_small_grammar_gets_an_automaton() {
    // Each of 60 letters can be followed by four others.
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(0);
    let next: Vec<[u32; 4]> = (0..60).map(|_| [0; 4].map(|_| rng.random_range(0..60))).collect();
    let mut walk = |_| -> String {
        let letters =
            std::iter::successors(Some(0), |&at| Some(next[at as usize][rng.random_range(0..4)]));
        letters.take(12).filter_map(|letter| char::from_u32(0x4E00 + letter)).collect()
    };
    let walks: Vec<String> = (0..3050).map(&mut walk).collect();
    let found = infer(&by_char(&walks[50..]));
    assert!(found.statistics.is_automaton);
    assert!(accepts_all(&found.grammar, &by_char(&walks)));
    assert!(!accepts_all(&found.grammar, &by_char([walks[0].chars().rev().collect::<String>()])));
}

#[test]
fn generality_trades_the_grammars_size_against_the_languages() {
    let corpus = by_char(["ab", "aab", "aaab", "abb", "aabb", "b"]);
    let size = |generality| {
        sentences(
            &infer_with(&corpus, &changed::<Options>(|options| options.generality = generality))
                .grammar,
            7,
        )
        .len()
    };
    assert!(size(0.01) < size(100.0));
}

#[test]
fn a_run_that_is_cut_short_still_accepts_its_examples() {
    let corpus = Corpus::new(Planted::named("c").unwrap().sample(100, 0), WORDS).unwrap();
    let token = CancelToken::new();
    token.cancel();
    for (control, reason) in [
        (Control::new().max_steps(3000), Interrupt::Steps(3000)),
        (Control::new().cancel_with(token), Interrupt::Cancelled),
    ] {
        let found = infer_with(&corpus, &changed::<Options>(|options| options.control = control));
        assert_eq!(found.stop, StopReason::Interrupted(reason));
        assert!(accepts_all(&found.grammar, &corpus));
    }
}

#[test]
fn sentences_too_long_to_study_are_accepted() {
    let nest = |depth| "(".repeat(depth) + &")".repeat(depth);
    for depths in [&[1, 2, 3, 4, 400, 4000][..], &[4000]] {
        let corpus = by_char(depths.iter().copied().map(nest));
        assert!(accepts_all(&infer(&corpus).grammar, &corpus));
    }
}

proptest! {
    #![proptest_config(cases(10))]

    #[test]
    fn any_examples_are_accepted_in_any_order(examples in prop::collection::vec("[ab(][ab() ]{0,7}", 1..9)) {
        let corpus = by_char(&examples);
        let grammar = infer(&corpus).grammar;
        prop_assert!(accepts_all(&grammar, &corpus));
        let again = infer(&by_char(examples.iter().rev().chain(&examples))).grammar;
        prop_assert_eq!(grammar.to_string(), again.to_string());
    }
}
