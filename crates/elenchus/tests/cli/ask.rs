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
    assert_eq!(
        outcome.stderr,
        "skipped: is it raining\nno answer: the question mentions no known concept\n"
    );
}

#[test]
fn the_reading_is_shown_with_the_skipped_words() {
    let outcome = ask(&["Which lovely tower is not red or old?"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, ""));
    let reading = "read as: \"tower\" and not \"red\" and not \"old\"\nskipped: which lovely, is\n";
    assert!(outcome.stderr.starts_with(reading), "{}", outcome.stderr);
}

#[test]
fn more_than_six_concepts_give_an_approximate_answer() {
    assert_eq!(ask(&["a red old thin round open tower"]).status, 0);
    assert_eq!(ask(&["a red old thin round open tower of 83 m"]).status, 3);
}
