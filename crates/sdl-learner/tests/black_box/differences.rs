//! `check` and `diff` on real parsers.

use cfg_core::Grammar;
use cfg_core::differential::{Report, Side};
use sdl_learner::{check, diff};

fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_ok()
}

fn only(report: &Report, side: Side) -> Vec<&str> {
    let found = report.disagreements.iter().filter(|found| found.accepted_by == side);
    found.map(|found| found.input.as_str()).collect()
}

fn json() -> Grammar {
    include_str!("languages/json.ebnf").parse().unwrap()
}

#[test]
fn a_grammar_agrees_with_its_own_parser() {
    let report = check(&json(), cfg_core::Parser::new(&json())).unwrap();
    assert_eq!((report.disagreements, report.tests), (vec![], 10_000));
    assert_eq!(report.nesting_limits, []);
}

#[test]
fn serde_json_rejects_huge_numbers_and_lone_surrogates() {
    let report = check(&json(), is_json).unwrap();
    let rejected = only(&report, Side::First);
    assert!(rejected.contains(&"1e400") && rejected.contains(&r#""\ud800""#), "{rejected:?}");
    assert!(rejected.len() <= 4 && only(&report, Side::Second).is_empty(), "{report:?}");
    let limits = report.nesting_limits.iter().map(|l| (l.side, &*l.open, l.accepted, l.refused));
    assert_eq!(Vec::from_iter(limits), [(Side::Second, "[", 127, 128)]);
}

#[test]
fn json5_differs_from_json_in_a_few_kinds() {
    let seeds = [
        r#"{"a": [1, -2.5e3, true, null], "b": "x\n"}"#,
        "{key: 'text', list: [1, 2,], /* c */} // d\n",
    ];
    let is_json5 = |text: &str| json5::from_str::<serde_json::Value>(text).is_ok();
    let report = diff(seeds, is_json, is_json5).unwrap().report;
    let (strict, lax) = (only(&report, Side::First), only(&report, Side::Second));
    assert!(strict.contains(&"\"\u{2028}\""), "{strict:?}");
    for part in ["/**/", "//", "''", "a:0}"] {
        assert_eq!(lax.iter().filter(|input| input.contains(part)).count(), 1, "{part} in {lax:?}");
    }
    assert!(lax.iter().any(|input| input.contains(",]") || input.contains(",}")), "{lax:?}");
    assert!(report.disagreements.len() < 30, "{strict:?} {lax:?}");
}
