//! Where exactness is out of reach, the result is good and says that it is approximate.

use std::collections::HashSet;

use cfg_core::equivalence::{Comparison, compare};
use cfg_core::run::{CancelToken, Control, Interrupt, StopReason};
use cfg_core::{Grammar, Sampler};
use sdl_learner::{Caveat, FiniteLimit, Learned, Options, learn, learn_with};

use crate::{JSON_SEEDS, accepts, is_json, oracle};

fn within(queries: u64) -> Options {
    Options { control: Control::new().max_steps(queries), ..Options::default() }
}

fn limits(learned: &Learned) -> impl Iterator<Item = &FiniteLimit> {
    learned.caveats.iter().filter_map(|caveat| match caveat {
        Caveat::Limit(limit) => Some(limit),
        _ => None,
    })
}

#[test]
fn a_nesting_limit_is_reported() {
    let list: Grammar = "v ::= [0-9]+ | '[' ( v ( ',' v )* )? ']'".parse().unwrap();
    for most in [8, 128] {
        let mut is_list = oracle(&list);
        let is_shallow = |text: &str| {
            let steps = text.chars().map(|c| i32::from(c == '[') - i32::from(c == ']'));
            let mut depths =
                steps.scan(0, |depth, step| Some(std::mem::replace(depth, *depth + step)));
            is_list(text) && depths.all(|depth| depth <= most)
        };
        let learned = learn(["[1,[20]]", "[]"], is_shallow).unwrap();
        let limits: Vec<String> = limits(&learned).map(ToString::to_string).collect();
        assert_eq!(limits, [format!("\"[\" … \"]\" nests at most {most} deep")]);
        assert!(learned.is_approximate() && accepts(&learned, "[[1,2],[[3]],45]"));
    }
}

#[test]
fn a_short_length_limit_is_learned_and_a_long_one_reported() {
    let name = |most: usize| {
        move |text: &str| {
            (1..=most).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_lowercase())
        }
    };
    let short = learn(["abc"], name(8)).unwrap();
    assert!(
        !short.is_approximate() && accepts(&short, "abcdefgh") && !accepts(&short, "abcdefghi")
    );
    let long = learn(["abc"], name(63)).unwrap();
    assert_eq!(limits(&long).map(|limit| limit.most).collect::<Vec<_>>(), [63]);
}

#[test]
fn keys_that_must_differ_are_over_approximated() {
    let mut is_shaped =
        oracle(&"t ::= ( [a-z_]+ '=' ( [0-9]+ | 'on' | 'off' ) #x0A )*".parse().unwrap());
    let is_table = |text: &str| {
        let mut keys = HashSet::new();
        is_shaped(text) && text.lines().all(|line| keys.insert(line.split('=').next()))
    };
    let learned = learn(["port=80\n", "debug=on\nquiet=off\n"], is_table).unwrap();
    assert!(learned.caveats.contains(&Caveat::ConstrainedNames) && learned.is_approximate());
    assert!(accepts(&learned, "a=1\nb_c=on\nport=off\nzz=22\n") && !accepts(&learned, "a=\n"));
    assert!(learned.raw.nonterminals().len() < 10, "{}", learned.grammar);
}

#[test]
fn tags_that_must_match_are_over_approximated() {
    let mut is_shaped =
        oracle(&"e ::= '<' [a-z]+ '>' ( [a-z0-9 ] | e )* '</' [a-z]+ '>'".parse().unwrap());
    let is_element = |text: &str| {
        let mut open = Vec::new();
        let mut tags = text.split('<').skip(1).filter_map(|part| part.split('>').next());
        is_shaped(text)
            && tags.all(|tag| match tag.strip_prefix('/') {
                Some(name) => open.pop() == Some(name),
                None => {
                    open.push(tag);
                    true
                }
            })
    };
    let learned = learn(["<p>hi</p>", "<list><item>1</item></list>"], is_element).unwrap();
    assert!(learned.caveats.contains(&Caveat::ConstrainedNames) && learned.is_approximate());
    assert!(
        accepts(&learned, "<doc>a<new><b></b></new> 2</doc>") && !accepts(&learned, "<a><b></b>")
    );
}

#[test]
fn a_dangling_else_ends_with_a_sound_grammar() {
    let target: Grammar = "s ::= 'x;' | 'if ' s ( ' else ' s )? | '{' s* '}'".parse().unwrap();
    let learned =
        learn(["if x; else x;", "{x;if x;}", "if if x; else x; else {}"], oracle(&target)).unwrap();
    assert!(learned.statistics.queries < 100_000, "{}", learned.summary());
    assert!(accepts(&learned, "{if {x;} else if x; else x;x;}"));
    let mut is_statement = oracle(&target);
    let samples = Sampler::new(&learned.grammar, 1).unwrap().take(300);
    assert!(samples.map(|word| target.terminals().join(&word)).all(|text| is_statement(&text)));
}

#[test]
fn any_budget_is_kept_and_gives_the_best_so_far() {
    for budget in [0, 1, 7, 100, 1_000, 4_000, 9_000] {
        let learned = learn_with(JSON_SEEDS, is_json, &within(budget)).unwrap();
        assert_eq!(learned.stop, StopReason::Interrupted(Interrupt::Steps(budget)));
        assert!(learned.statistics.queries <= budget && learned.is_approximate());
        if budget >= 4_000 {
            assert!(JSON_SEEDS.iter().all(|seed| accepts(&learned, seed)), "{budget}");
            assert!(learned.precision.unwrap() > 0.8, "{}", learned.summary());
            assert!(learned.summary().contains("the oracle "), "{}", learned.summary());
        }
    }
}

#[test]
fn a_budget_that_suffices_is_not_said_to_run_out() {
    let needed = learn(JSON_SEEDS, is_json).unwrap().statistics.queries;
    let enough = learn_with(JSON_SEEDS, is_json, &within(needed + needed / 8)).unwrap();
    assert_eq!(enough.stop, StopReason::Completed, "{}", enough.summary());
    let short = learn_with(JSON_SEEDS, is_json, &within(needed / 2)).unwrap();
    assert!(short.statistics.queries >= needed / 2 * 99 / 100, "{}", short.summary());
}

#[test]
fn a_cancelled_run_returns_what_it_has() {
    let token = CancelToken::new();
    let handle = token.clone();
    let control = Control::new().cancel_with(token).on_progress(move |progress| {
        if progress.steps > 5_000 {
            handle.cancel();
        }
    });
    let learned =
        learn_with(JSON_SEEDS, is_json, &Options { control, ..Options::default() }).unwrap();
    assert_eq!(learned.stop, StopReason::Interrupted(Interrupt::Cancelled));
    assert!(
        learned.statistics.queries < 5_300 && JSON_SEEDS.iter().all(|seed| accepts(&learned, seed))
    );
}

#[test]
fn an_oracle_without_structure_ends_within_its_budget() {
    let is_lucky = |text: &str| {
        text.bytes().fold(7_u32, |hash, byte| {
            hash.wrapping_mul(2_654_435_761).rotate_left(9) ^ u32::from(byte)
        }) % 3
            == 1
    };
    let learned = learn_with([""], is_lucky, &within(5_000)).unwrap();
    assert!(learned.is_approximate() && learned.statistics.queries <= 5_000);
}

#[test]
fn an_oracle_that_checks_nothing_gets_a_warning() {
    let lax = learn(["a"], |_: &str| true).unwrap();
    assert!(
        lax.caveats.contains(&Caveat::AcceptsNearlyEverything) && lax.summary().contains("warning")
    );
    let narrow = Options { alphabet: Some("ab".chars().collect()), ..Options::default() };
    assert!(
        learn_with(["a"], |_: &str| true, &narrow)
            .unwrap()
            .caveats
            .contains(&Caveat::AcceptsNearlyEverything)
    );
    assert!(
        !learn(["a"], |text: &str| text.len() < 3)
            .unwrap()
            .caveats
            .contains(&Caveat::AcceptsNearlyEverything)
    );
}

/// Whether `text` is a number up to `most`, or a range of two that rise.
fn is_range(text: &str, most: u8) -> bool {
    let number = |text: &str| {
        let is_plain = text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_digit());
        text.parse::<u8>().ok().filter(|&number| is_plain && number <= most)
    };
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    number(low).zip(number(high)).is_some_and(|(low, high)| low <= high)
}

#[test]
fn the_order_within_ranges_is_given_up() {
    let is_list = |text: &str| text.split(',').all(|range| is_range(range, 99));
    let learned = learn(["1-3,5,10-12"], is_list).unwrap();
    assert_eq!(learned.caveats, [Caveat::OrderedRanges { joint: "-".into() }]);
    let any_order: Grammar =
        "l ::= r ( ',' r )*   r ::= n ( '-' n )?   n ::= [0-9] [0-9]?".parse().unwrap();
    assert!(
        matches!(compare(&learned.grammar, &any_order), Ok(Comparison::Equivalent)),
        "{}",
        learned.grammar
    );
}

#[test]
fn spaces_that_may_be_left_out_between_fields_are_kept() {
    let field = |n: &str| {
        let item = format!("( '* ' | {n} ' ' ( '- ' {n} ' ' )? ) ( '/ ' {n} ' ' )?");
        format!("{item} ( ', ' {item} )*")
    };
    let spaced = format!(
        "s ::= {}
         minute ::= '0'* [1-5]? [0-9]   hour ::= '0'* ( '1'? [0-9] | '2' [0-3] )
         day ::= '0'* ( [1-9] | [12] [0-9] | '3' [01] )   month ::= '0'* ( [1-9] | '1' [0-2] )
         weekday ::= '0'* [1-7]",
        ["minute", "minute", "hour", "day", "month", "weekday"].map(field).join(" "),
    );
    let mut is_spaced = oracle(&spaced.parse().unwrap());
    let is_schedule = |text: &str| {
        let letters = Vec::from_iter(text.chars());
        let tokens = letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        let tokens = tokens.filter(|token| token != &[' ']);
        is_spaced(&String::from_iter(tokens.flat_map(|token| token.iter().chain([&' ']))))
    };
    let learned = learn(["0 */5 9-17 * * 1,3"], is_schedule).unwrap();
    assert_eq!(learned.caveats, [Caveat::FixedSpacing]);
    assert!(accepts(&learned, "0 10-20 * * * *") && accepts(&learned, "59 1,2 23 31/2 12 7"));
    assert!(learned.precision == Some(1.0) && learned.grammar.to_string().lines().count() <= 40);
}

#[test]
fn a_letter_that_derails_learning_is_left_out() {
    // A record separator abandons a document at any depth.
    let is_record = |text: &str| match text.split_once('\u{1E}') {
        Some((begun, _)) => serde_json::from_str::<serde::de::IgnoredAny>(begun)
            .map_or_else(|e| e.is_eof(), |_| true),
        None => is_json(text),
    };
    let learned = learn(JSON_SEEDS, is_record).unwrap();
    assert!(learned.caveats.contains(&Caveat::LettersLeftOut { letters: "\u{1E}".into() }));
    assert!(learned.is_approximate() && learned.summary().contains("leaves out"));
    let json: Grammar = include_str!("languages/json.ebnf").parse().unwrap();
    assert!(
        matches!(compare(&learned.grammar, &json), Ok(Comparison::Equivalent)),
        "{}",
        learned.grammar
    );
}
