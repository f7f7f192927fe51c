//! `elenchus ask`

use crate::{Folder, Outcome};

const GRAPH: &str = r#"{
    "units": {"length": {"m": 1}},
    "comparisons": {">=": ["at least"]},
    "concepts": [{"name": "tower"}, {"name": "Belfry"}, {"name": "83 m"},
                 {"name": "red"}, {"name": "old"}, {"name": "thin"}, {"name": "round"}, {"name": "open"}],
    "is_a": [["Belfry", "tower"]],
    "associations": [["Belfry", "83 m"], ["Belfry", "red"], ["Belfry", "old"], ["Belfry", "thin"],
                     ["Belfry", "round"], ["Belfry", "open"]]
}"#;

fn ask(args: &[&str]) -> Outcome {
    Folder::new().write("g.json", GRAPH).run(&[&["ask", "g.json"], args].concat())
}

#[test]
fn an_answer_comes_with_its_path() {
    let outcome = ask(&["Which towers are at least 30 m?"]);
    let expected =
        "Belfry; 83 m\n  \"towers\": Belfry\n  \"at least 30 m\": 83 m\n  Belfry -- 83 m\n";
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, expected));

    let json = ask(&["red", "tower", "--format", "json"]).stdout;
    let answer: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(answer["path"], serde_json::json!([["Belfry", "association", "red"]]));
}

#[test]
fn a_question_that_mentions_no_known_concept_says_so() {
    let outcome = ask(&["Is it raining?"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""));
    assert_eq!(outcome.stderr, "no answer: the question mentions no known concept\n");
}

#[test]
fn more_than_six_concepts_give_an_approximate_answer() {
    assert_eq!(ask(&["a red old thin round open tower"]).status, 0);
    assert_eq!(ask(&["a red old thin round open tower of 83 m"]).status, 3);
}
