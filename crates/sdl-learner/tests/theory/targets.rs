use cfg_core::equivalence::{Comparison, compare};
use cfg_core::run::{Control, Interrupt};
use sdl_learner::target::{self, Algorithm, Options, Teacher};
use sdl_learner::{Event, Verdict};

use crate::grammar;

const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Simple, Algorithm::Derivative, Algorithm::Ishizaka, Algorithm::Angluin];
const DYCK_2: &str = r#"s ::= "(" p s | "[" b s | "$"
    p ::= "(" p p | "[" b p | ")"
    b ::= "(" p b | "[" b b | "]""#;

#[test]
fn every_algorithm_learns_small_targets() {
    let targets =
        [r#"s ::= "a" s? "b""#, r#"s ::= '"' [^"]* '"'"#, r#"s ::= [0-9]*"#, "s ::= s", DYCK_2];
    for (text, algorithm) in targets.into_iter().flat_map(|text| ALGORITHMS.map(|a| (text, a))) {
        let target = grammar(text);
        let options = Options { algorithm, max_length: 12, ..Options::default() };
        let learned = target::learn_with(&target, &options).unwrap();
        assert!(matches!(learned.verdict, Some(Verdict::Equivalent | Verdict::AgreesUpTo(12))));
        let comparison = compare(&target, &learned.grammar).unwrap();
        assert!(!matches!(comparison, Comparison::Different(_)), "{text} {algorithm:?}");
    }
}

#[test]
fn the_practical_learner_needs_a_hundredth_of_the_papers_rounds_on_dyck_2() {
    let rounds = |algorithm| {
        let options = Options { algorithm, max_length: 9, ..Options::default() };
        target::learn_with(&grammar(DYCK_2), &options).unwrap().statistics.rounds
    };
    assert!(100 * rounds(Algorithm::Simple) <= rounds(Algorithm::Ishizaka));
}

#[test]
fn the_trace_has_every_query_and_diagnosis() {
    for algorithm in ALGORITHMS {
        let (target, mut events) = (grammar(r#"s ::= "a" t   t ::= "b" | "a" t "b""#), Vec::new());
        let options = Options { algorithm, ..Options::default() };
        let learned = target::learn_traced(&target, &options, |event| events.push(event.clone()));
        let statistics = learned.unwrap().statistics;
        let count = |kind: fn(&Event) -> bool| events.iter().filter(|&e| kind(e)).count() as u64;
        assert_eq!(
            count(|e| matches!(e, Event::Membership { cached: false, .. })),
            statistics.queries
        );
        assert_eq!(
            count(|e| matches!(e, Event::Membership { cached: true, .. })),
            statistics.cache_hits
        );
        assert_eq!(
            count(|e| matches!(e, Event::NonterminalMembership { .. })),
            statistics.nonterminal_queries
        );
        assert_eq!(count(|e| matches!(e, Event::Equivalence { .. })), statistics.rounds);
        assert_eq!(
            count(|e| matches!(e, Event::PrefixMembership { .. })),
            statistics.prefix_queries
        );
        assert_eq!(
            count(|e| matches!(e, Event::DerivativeEquivalence { .. })),
            statistics.derivative_queries
        );
        assert!(count(|e| matches!(e, Event::Growth { .. })) > 0);
        assert_eq!(statistics.diagnoses > 0, algorithm != Algorithm::Derivative);
        if algorithm == Algorithm::Simple {
            assert!(count(|e| matches!(e, Event::Repair { .. })) > 0);
        }
        if matches!(algorithm, Algorithm::Ishizaka | Algorithm::Angluin) {
            assert_eq!(statistics.diagnoses, statistics.negative_counterexamples);
            assert_eq!(
                count(|e| matches!(e, Event::Diagnosis { .. })),
                statistics.negative_counterexamples
            );
        }
    }
}

#[test]
fn a_sampling_teacher_states_its_bound() {
    let teacher = Teacher::Sampling { epsilon: 0.01, delta: 0.05, seed: 1 };
    let learned = target::learn_with(&grammar(DYCK_2), &Options { teacher, ..Options::default() });
    assert_eq!(
        learned.unwrap().verdict,
        Some(Verdict::ProbablyClose { epsilon: 0.01, delta: 0.05 })
    );
}

#[test]
fn a_spent_budget_returns_the_hypothesis_so_far() {
    for algorithm in ALGORITHMS {
        let options =
            Options { algorithm, control: Control::new().max_steps(20), ..Options::default() };
        let learned = target::learn_with(&grammar(DYCK_2), &options).unwrap();
        assert_eq!((learned.verdict, learned.stop), (None, Interrupt::Steps(20).into()));
        assert!(learned.statistics.queries + learned.statistics.rounds <= 20);
    }
}

#[test]
fn a_time_limit_is_named_as_it_was_given() {
    let target = grammar("s ::= ( 'a' s 'b' | 'c' s 'd' | 'efg' s 'hi' )*");
    for limit in [1, 30, 100].map(std::time::Duration::from_millis) {
        let control = Control::new().max_time(limit);
        let options = Options { algorithm: Algorithm::Ishizaka, control, ..Options::default() };
        assert_eq!(
            target::learn_with(&target, &options).unwrap().stop,
            Interrupt::Time(limit).into()
        );
    }
}
