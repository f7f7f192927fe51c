//! Proofs with quantifiers: how they read, what spoils them, and what they cost.

use cfg_core::run::StopReason;
use nli_tableau::english::{English, sentences};
use nli_tableau::proof::{CheckError, Flaw, Proof, Step};
use nli_tableau::{Judgement, Label, Nli, NliError, Problem, Relation, Table, prove};
use serde_json::json;

#[test]
fn logic_alone_gives_the_listed_labels() {
    crate::problems::assert_labels(&Table::new(), false);
}

#[test]
fn a_proof_shows_each_instance() {
    let answer =
        prove("All members are insured. I am a member.", "Something is insured.", &Table::new())
            .unwrap();
    let expected = "entailment
1. T: All members are insured.  [assumed]
2. T: I am a member.  [assumed]
3. F: Something is insured.  [assumed]
";
    let text = answer.to_string();
    assert!(
        text.starts_with(expected) && text.contains("F: I am a member.  [all, 1: I]"),
        "{text}"
    );
    let nodes = answer.to_json()["proof"]["nodes"].as_array().unwrap().clone();
    assert!(
        nodes.iter().any(|node| node["expand"] == json!({"line": 1, "rule": "all", "term": "I"}))
    );
}

fn flaw(premises: &str, hypothesis: &str, spoil: impl FnOnce(&mut Proof)) -> Option<Flaw> {
    let mut proof = prove(premises, hypothesis, &Table::new()).unwrap().proof().unwrap().clone();
    spoil(&mut proof);
    match proof.check(
        &Problem::new(sentences(premises), hypothesis),
        &English::default(),
        &Table::new(),
    ) {
        Ok(()) => None,
        Err(CheckError::Invalid { flaw, .. }) => Some(flaw),
        Err(error) => panic!("{error}"),
    }
}

fn rename(proof: &mut Proof, old: &str, new: &str, in_lines: bool) {
    for node in &mut proof.nodes {
        if let Step::Instantiate { term, .. } = &mut node.step {
            *term = term.replace(old, new);
        }
        for line in node.lines.iter_mut().filter(|_| in_lines) {
            line.entry.sentence = line.entry.sentence.replace(old, new);
        }
    }
}

#[test]
fn the_checker_refuses_a_wrong_instance_a_used_witness_and_a_false_presupposition() {
    let (premises, hypothesis) =
        ("Some pilots sing. All pilots fly.", "Something sings and flies.");
    assert_eq!(flaw(premises, hypothesis, |_| {}), None);
    assert_eq!(
        flaw(premises, hypothesis, |proof| rename(proof, "C", "C₉", false)),
        Some(Flaw::Expansion)
    );
    assert_eq!(
        flaw(premises, hypothesis, |proof| rename(proof, "C", "Ann", true)),
        Some(Flaw::Witness)
    );
    assert_eq!(
        flaw(premises, hypothesis, |proof| proof.nodes[0].lines[0].is_presupposed = true),
        Some(Flaw::Assumption)
    );

    let merge = |proof: &mut Proof| {
        (1..10).for_each(|digit| {
            rename(proof, &format!("C{}", char::from_u32(0x2080 + digit).unwrap()), "C₁", true)
        })
    };
    let premises = "Something is red. Something is blue. For all x and y, if x is red and y is blue, then Ann sings.";
    assert_eq!(flaw(premises, "Ann sings.", |_| {}), None);
    assert_eq!(flaw(premises, "Ann sings.", merge), Some(Flaw::Witness));
}

#[test]
fn names_like_the_provers_own_are_just_names() {
    let label = |premises, hypothesis| prove(premises, hypothesis, &Table::new()).unwrap().label();
    assert_eq!(label("Something is red. C₁ is blue.", "C₁ is red."), Label::Neutral);
    assert_eq!(label("Every pilot trusts X₁. Ann is a pilot.", "Ann trusts Ann."), Label::Neutral);
    assert_eq!(
        label("Every pilot trusts X₁. Ann is a pilot.", "Ann trusts X₁."),
        Label::Entailment
    );
}

#[test]
fn a_system_that_agrees_to_everything_cannot_overrule_form() {
    struct Credulous;
    impl Nli for Credulous {
        fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
            Ok(vec![Relation::Entailment.into(); pairs.len()])
        }
    }
    for (premise, hypothesis) in [
        ("Anne is kind.", "Erin is kind."),
        ("Ann did not buy a red car.", "Ann did not buy a car."),
        ("Ann dreamed that she won.", "Ann won."),
        ("The cat chases the cow.", "The cow chases the cat."),
        ("Ann has three cats.", "Ann has five cats."),
        ("Ann went to Paris and Bob to Rome.", "Ann went to Rome."),
        ("Bleach and ammonia produce a toxic gas.", "Bleach produces a toxic gas."),
        ("Ann is taller than Bob.", "Ann is tall."),
    ] {
        let answer = prove(premise, hypothesis, &Credulous).unwrap();
        assert_eq!(answer.label(), Label::Neutral, "{answer}");
    }
}

#[test]
fn a_neutral_answer_names_what_no_rule_read() {
    let answer =
        prove("Most birds fly. All crows are birds. Of of the the.", "Crows fly.", &Table::new())
            .unwrap();
    assert_eq!(answer.unread, ["Most birds fly.", "Of of the the."]);
    assert!(
        answer
            .to_string()
            .ends_with("No rule could read all of:\n  Most birds fly.\n  Of of the the.\n")
    );
    assert_eq!(answer.to_json()["unread"], json!(answer.unread));
}

#[test]
fn witnesses_nest_as_deep_as_a_proof_needs_and_endless_ones_are_undecided() {
    let label =
        |premises: &str, hypothesis| prove(premises, hypothesis, &Table::new()).unwrap().label();
    let chain = "Every box contains a bag. Every bag contains a tin. Every tin contains a key. Ann owns a box.";
    assert_eq!(label(chain, "There is a key."), Label::Entailment);
    assert_eq!(label(chain, "There is a coin."), Label::Neutral);
    // Only an infinite model satisfies these.
    let endless = "Every number is smaller than some number. Ann picked a number.";
    assert_eq!(label(endless, "Ann sings."), Label::Undecided);
}

#[test]
fn a_thousand_rules_and_facts_stay_within_the_default_steps() {
    let rules = (0..1000).map(|n| format!("Every kind{n} is a kind{}. ", n + 1));
    let facts = (0..1000).map(|n| format!("Item{n} is a kind{n}. "));
    let base: String = rules.chain(facts).collect();
    for (hypothesis, label) in
        [("Item0 is a kind1000.", Label::Entailment), ("Item500 is a kind499.", Label::Neutral)]
    {
        let answer = prove(&base, hypothesis, &Table::new()).unwrap();
        assert_eq!((answer.label(), answer.stop), (label, StopReason::Completed));
        assert!(answer.statistics.pairs <= 30, "{:?}", answer.statistics);
    }
}

/// Checks that the premises entail the hypothesis, and returns the steps that it took.
fn steps(premises: &str, hypothesis: &str) -> u64 {
    let answer = prove(premises, hypothesis, &Table::new()).unwrap();
    assert_eq!((answer.label(), answer.stop), (Label::Entailment, StopReason::Completed));
    answer.statistics.steps
}

#[test]
fn a_rule_does_not_pair_each_subject_with_the_witnesses_of_all_the_others() {
    let steps = |employees| {
        let facts =
            (0..employees).map(|n| format!("Kim{n} is an employee. Kim{n} works in a lab. "));
        let rule = "Every employee who works in a lab has a badge.";
        steps(&(facts.collect::<String>() + rule), "Kim3 has a badge.")
    };
    assert!(steps(600) < 3 * steps(300));
}

#[test]
fn a_subject_of_many_facts_does_not_have_each_tried_on_every_rule() {
    let steps = |rules| {
        let rule = |n| {
            format!(
                "If someone is a kind{n} and owns a tool{n}, they are a kind{}. Ann owns a tool{n}. ",
                n + 1
            )
        };
        let premises = (0..rules).map(rule).collect::<String>() + "Ann is a kind0.";
        steps(&premises, &format!("Ann is a kind{rules}."))
    };
    assert!(steps(400) < 3 * steps(200));
}

#[test]
fn a_sentence_of_fifty_thousand_words_is_the_same_as_itself_alone() {
    let long = "Dr. J. Lee and ".repeat(12_500);
    let label = |premise: &str, hypothesis: &str| {
        let [premise, hypothesis] = [premise, hypothesis].map(|end| long.clone() + end);
        prove(&premise, &hypothesis, &Table::new()).unwrap().label()
    };
    assert_eq!(label("Ann sang.", "Ann sang."), Label::Entailment);
    assert_eq!(label("Ann sang.", "Bob sang."), Label::Neutral);
}

#[test]
fn the_last_of_many_names_gets_its_postulates_too() {
    let towns: String = (0..100).map(|n| format!("Town{n} is in France. ")).collect();
    steps(&(towns + "Ann lives in Town99."), "Ann lives in France.");
    let members: String = (0..100).map(|n| format!("Kim{n} is a member. ")).collect();
    steps(&(members + "Every member except Tom signed."), "Kim99 signed.");
}

#[test]
fn a_subscript_that_leaves_no_room_for_new_names_is_refused() {
    let answer =
        prove("Something is red. C₄₂₉₄₉₆₇₂₉₆ is blue.", "C₄₂₉₄₉₆₇₂₉₆ is red.", &Table::new());
    assert!(matches!(answer, Err(nli_tableau::Error::Limit(_))), "{answer:?}");
}
