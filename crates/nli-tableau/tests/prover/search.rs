//! What the search costs, and how it stops.

use std::cell::RefCell;
use std::collections::HashSet;

use cfg_core::run::{CancelToken, Control, Interrupt, StopReason};
use nli_tableau::{
    Closure, Error, Judgement, Label, Nli, NliError, Options, Problem, Relation, Table, prove_with,
};

use crate::formulas::{Formulas, checked};

fn atom(number: u32) -> char {
    char::from_u32(0x4e00 + number).unwrap()
}

/// A table that fails the test if it is asked anything twice.
struct Once(Table, RefCell<HashSet<(String, String)>>);

impl Nli for Once {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
        for &(premise, hypothesis) in pairs {
            assert!(self.1.borrow_mut().insert((premise.to_owned(), hypothesis.to_owned())));
        }
        self.0.judge(pairs)
    }
}

fn chain(length: u32) -> Problem {
    // Out of order, and every other link as its contrapositive.
    let link = |n: u32| match n % 2 {
        0 => format!(">{}{}", atom(n), atom(n + 1)),
        _ => format!(">~{}~{}", atom(n + 1), atom(n)),
    };
    let links = (0..length).map(|n| link(n * 7 % length));
    Problem::new(links.chain([atom(0).to_string()]), atom(length))
}

#[test]
fn twenty_chained_conditionals_take_few_pairs_and_none_twice() {
    let nli = Once(Table::new(), RefCell::default());
    let answer = prove_with(&chain(20), &Formulas, &nli, &Options::default()).unwrap();
    assert_eq!(answer.label(), Label::Entailment);
    assert_eq!(answer.statistics.pairs, nli.1.borrow().len() as u64);
    assert!(
        answer.statistics.pairs <= 2000 && answer.statistics.batches < 20,
        "{:?}",
        answer.statistics
    );
}

#[test]
fn twenty_conditionals_that_only_the_system_can_link_take_few_pairs() {
    let links = (0..20).map(|n| format!(">{}{}", atom(2 * n + 1), atom(2 * n + 2)));
    let problem = Problem::new(links.chain([atom(0).to_string()]), atom(40));
    let nli = (0..20).fold(Table::new(), |table, n| {
        table.with(&atom(2 * n).to_string(), &atom(2 * n + 1).to_string(), Relation::Entailment)
    });
    let answer = checked(&problem, &nli, Closure::Strict);
    assert_eq!(answer.label(), Label::Entailment);
    assert!(answer.statistics.pairs <= 2000, "{:?}", answer.statistics);
}

#[test]
fn irrelevant_disjunctions_cost_little_and_leave_no_trace_in_the_proof() {
    let nli =
        Table::new().with("a", "c", Relation::Entailment).with("b", "c", Relation::Entailment);
    for place in [0, 10, 20] {
        let mut premises: Vec<_> =
            (0..20).map(|n| format!("|{}{}", atom(2 * n), atom(2 * n + 1))).collect();
        premises.insert(place, "|ab".to_owned());
        let answer = checked(&Problem::new(premises, "c"), &nli, Closure::Strict);
        assert_eq!(answer.label(), Label::Entailment);
        assert!(answer.statistics.pairs <= 2000, "{:?}", answer.statistics);
        let nodes = &answer.proof().unwrap().nodes;
        assert_eq!((nodes.len(), nodes[0].lines.len()), (3, 2));
    }
}

#[test]
fn a_deep_proof_is_found_checked_and_printed_on_a_small_stack() {
    let run = || {
        let answer = checked(&chain(1000), &Table::new(), Closure::Logic);
        assert_eq!((answer.label(), answer.stop), (Label::Entailment, StopReason::Completed));
        assert!(answer.to_string().lines().all(|line| line.chars().count() < 120));
        assert!(answer.to_json().to_string().contains("identity"));
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(run).unwrap().join().unwrap();
}

fn bounded(problem: &Problem, control: Control) -> (Label, StopReason) {
    let answer =
        prove_with(problem, &Formulas, &Table::new(), &Options::default().with_control(control));
    answer.map(|answer| (answer.label(), answer.stop)).unwrap()
}

#[test]
fn a_search_that_is_cut_short_is_undecided_and_never_neutral() {
    let problem = Problem::new(["|ab", ">cd"], "e");
    assert_eq!(bounded(&problem, Control::new()), (Label::Neutral, StopReason::Completed));
    for steps in [0, 3, 50] {
        let stop = Interrupt::Steps(steps).into();
        assert_eq!(bounded(&problem, Control::new().max_steps(steps)), (Label::Undecided, stop));
    }
    let token = CancelToken::new();
    token.cancel();
    assert_eq!(
        bounded(&problem, Control::new().cancel_with(token)),
        (Label::Undecided, Interrupt::Cancelled.into())
    );
}

#[test]
fn a_proof_outlives_the_budget_for_checking_the_premises() {
    let stop = Interrupt::Steps(1000).into();
    assert_eq!(bounded(&chain(20), Control::new().max_steps(1000)), (Label::Entailment, stop));
}

#[test]
fn an_exponential_tableau_ends_at_the_default_limit() {
    // Ten pigeons in nine holes.
    let sits = |pigeon: u32, hole: u32| atom(9 * pigeon + hole);
    let somewhere = (0..10)
        .map(|pigeon| "|".repeat(8) + &String::from_iter((0..9).map(|hole| sits(pigeon, hole))));
    let mut premises: Vec<String> = somewhere.collect();
    for (hole, first) in (0..9).flat_map(|hole| (0..10).map(move |first| (hole, first))) {
        premises.extend(
            (0..first).map(|second| format!("~&{}{}", sits(first, hole), sits(second, hole))),
        );
    }
    assert_eq!(bounded(&Problem::new(premises, "a"), Control::new()).0, Label::Undecided);
}

#[test]
fn bad_problems_and_bad_systems_are_errors() {
    struct Mute;
    impl Nli for Mute {
        fn judge(&self, _: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
            Ok(Vec::new())
        }
    }
    let error = |problem| prove_with(&problem, &Formulas, &Mute, &Options::default()).unwrap_err();
    assert!(matches!(error(Problem::new(["a"], " ")), Error::Empty("hypothesis")));
    assert!(matches!(error(Problem::new([""], "a")), Error::Empty("premise")));
    assert!(matches!(error(Problem::new(vec!["a"; 10_001], "a")), Error::Limit(_)));
    assert!(matches!(error(Problem::new(["a".repeat(1 << 20)], "a")), Error::Limit(_)));
    assert!(matches!(error(Problem::new(["a"], "b")), Error::Nli(_)));
}
