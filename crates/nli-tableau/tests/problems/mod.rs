//! Runs the files of problems. The head of `problems.txt` explains their notation.

use nli_tableau::english::{English, sentences};
use nli_tableau::{Label, Nli, Problem, prove};

/// Checks every label, and replays every proof.
pub(crate) fn assert_labels(nli: &impl Nli, knows_words: bool) {
    let files = [
        include_str!("problems.txt"),
        include_str!("constructions.txt"),
        include_str!("policies.txt"),
        include_str!("traps.txt"),
        include_str!("semantics.txt"),
        include_str!("everyday.txt"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    let mut faults = Vec::new();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (letter, rest) = line.split_once(' ').unwrap();
        let (premises, hypothesis) = rest.split_once(" => ").unwrap();
        let expected = match &*if knows_words { letter.to_uppercase() } else { letter.to_owned() } {
            "E" => Label::Entailment,
            "C" => Label::Contradiction,
            "I" => Label::Inconsistent,
            _ => Label::Neutral,
        };
        let answer = prove(premises, hypothesis, nli).unwrap();
        let problem = Problem::new(sentences(premises), hypothesis);
        let replay = answer.proof().map(|proof| proof.check(&problem, &English::default(), nli));
        if answer.label() != expected || matches!(replay, Some(Err(_))) {
            faults.push(format!("{line}\n{answer}{replay:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
