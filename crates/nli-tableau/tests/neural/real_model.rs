use std::sync::LazyLock;

use nli_tableau::english::{self, English};
use nli_tableau::neural::{DEFAULT_MODEL, Model};
use nli_tableau::{Label, Problem, prove};

use crate::assert_matches_pytorch;

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::load(DEFAULT_MODEL).unwrap());

#[test]
#[ignore = "downloads a model"]
fn deberta_matches_pytorch() {
    assert_matches_pytorch(&MODEL, DEFAULT_MODEL);
}

#[test]
#[ignore = "downloads a model"]
fn roberta_matches_pytorch() {
    let name = "cross-encoder/nli-MiniLM2-L6-H768";
    assert_matches_pytorch(&Model::load(name).unwrap(), name);
}

#[test]
#[ignore = "downloads a model"]
fn logic_and_word_knowledge_combine_in_proofs_that_replay() {
    use Label::{Contradiction, Entailment, Inconsistent, Neutral};
    for (premises, hypothesis, label) in [
        ("Ann or Bob has a poodle. Ann has no dog.", "Bob has a dog.", Entailment),
        (
            "If Eve is eating fruit, she is happy. Eve is eating an apple.",
            "Eve is happy.",
            Entailment,
        ),
        (
            "If the alarm rang, the door is closed. The alarm rang.",
            "The door is open.",
            Contradiction,
        ),
        ("The shop will open unless it snows. It will not snow.", "It will snow.", Contradiction),
        ("Maria speaks French.", "Omar is a doctor.", Neutral),
        ("The mayor has resigned or the budget has passed.", "The mayor has resigned.", Neutral),
        ("The tank is full. The tank is empty.", "Pigs can fly.", Inconsistent),
        ("It is not true that both Ann sang and Bob left. Ann sang.", "Bob left.", Contradiction),
    ] {
        let answer = prove(premises, hypothesis, &*MODEL).unwrap();
        assert_eq!(answer.label(), label, "{premises} {answer}");
        if let Some(proof) = answer.proof() {
            let problem = Problem::new(english::sentences(premises), hypothesis);
            proof.check(&problem, &English::default(), &*MODEL).unwrap();
        }
    }
}

#[test]
#[ignore = "downloads a model"]
fn twenty_conditionals_or_irrelevant_disjunctions_stay_right_and_cheap() {
    let names = ["Ann", "Bob", "Carla", "Dmitri", "Eve", "Farid", "Grace"];
    let deeds = [
        "paid the bill",
        "fed the cat",
        "read the letter",
        "missed the train",
        "sang",
        "baked bread",
    ];
    let facts: Vec<String> =
        (0..42).map(|n| format!("{} {}", names[n % 7], deeds[n % 6])).collect();
    let chain: String =
        facts[..21].windows(2).map(|two| format!("If {}, then {}. ", two[0], two[1])).collect();
    let choices: String =
        facts[..40].chunks(2).map(|two| format!("{} or {}. ", two[0], two[1])).collect();
    for (premises, hypothesis) in [
        (format!("{chain}{}.", facts[0]), format!("{}.", facts[20])),
        (format!("Rex is a poodle. {choices}"), "Rex is a dog.".to_owned()),
    ] {
        let answer = prove(&premises, &hypothesis, &*MODEL).unwrap();
        assert_eq!(answer.label(), Label::Entailment, "{answer}");
        assert!(answer.statistics.pairs <= 2000, "{:?}", answer.statistics);
    }
}

#[test]
#[ignore = "downloads a model"]
fn the_model_adds_its_knowledge_of_words_and_no_false_proof() {
    crate::problems::assert_labels(&*MODEL, true);
}
