//! How the policies take a system that errs as real models do.

use nli_tableau::Relation::{Contradiction, Entailment};
use nli_tableau::english::{self, English};
use nli_tableau::{Closure, Judgement, Label, Options, Problem, Table, prove_with};

/// The labels under `strict` and under `paper`.
fn labels(premises: &str, hypothesis: &str, nli: &Table) -> [Label; 2] {
    let problem = Problem::new(english::sentences(premises), hypothesis);
    [Closure::Strict, Closure::Paper].map(|closure| {
        let options = Options::default().with_closure(closure);
        prove_with(&problem, &English::default(), nli, &options).unwrap().label()
    })
}

#[test]
fn strict_needs_a_contradiction_to_survive_as_an_addition() {
    let (premise, hypothesis) = ("The door is open.", "The door is shut.");
    let once = Table::new().with(premise, hypothesis, Contradiction);
    assert_eq!(labels(premise, hypothesis, &once), [Label::Neutral, Label::Contradiction]);
    let twice = once.with(premise, "In addition, the door is shut.", Contradiction);
    assert_eq!(labels(premise, hypothesis, &twice), [Label::Contradiction; 2]);
}

#[test]
fn premises_are_inconsistent_only_if_they_clash_both_ways() {
    let one_way = |table: Table, first: &str, second: &str| {
        table.with(first, second, Contradiction).with(
            first,
            &format!("In addition, {second}"),
            Contradiction,
        )
    };
    let nli = one_way(Table::new(), "Lee is alive.", "Lee is dead.");
    assert_eq!(labels("Lee is alive. Lee is dead.", "Lee is alive.", &nli), [Label::Entailment; 2]);
    let nli = one_way(nli, "Lee is dead.", "Lee is alive.");
    assert_eq!(
        labels("Lee is alive. Lee is dead.", "Lee is alive.", &nli),
        [Label::Inconsistent; 2]
    );
}

#[test]
fn a_weak_entailment_counts_only_under_paper_and_not_between_premises() {
    let weak = Judgement { entailment: 0.6, neutral: 0.3, contradiction: 0.1 };
    let nli = Table::new().with("Ann sang.", "Bob sang.", weak);
    assert_eq!(labels("Ann sang.", "Bob sang.", &nli), [Label::Neutral, Label::Entailment]);
    assert_eq!(labels("Ann sang. Bob did not sing.", "Eve left.", &nli), [Label::Neutral; 2]);
}

#[test]
fn the_system_is_not_believed_about_disjunctions_and_conditionals() {
    for premise in [
        "Ann sang or Bob sang.",
        "If Ann sang, Bob sang.",
        "Eve left, and Ann or Bob sang.",
        "It is not true that both Ann left and Bob sang.",
    ] {
        let nli = Table::new().with(premise, "Bob sang.", Entailment);
        assert_eq!(labels(premise, "Bob sang.", &nli), [Label::Neutral; 2], "{premise}");
    }
}

#[test]
fn a_conjunction_may_entail_what_no_conjunct_does() {
    let (premise, hypothesis) = ("Ann sang and Bob played.", "A duo performed.");
    let nli = Table::new().with(premise, hypothesis, Entailment);
    assert_eq!(labels(premise, hypothesis, &nli), [Label::Entailment; 2]);
    // The paper closes only on what no rule expands.
    assert_eq!(exact_label(premise, hypothesis, &nli), Label::Neutral);
}

fn exact_label(premises: &str, hypothesis: &str, nli: &Table) -> Label {
    let (problem, english) =
        (Problem::new(english::sentences(premises), hypothesis), English::default());
    let options = Options::default().with_closure(Closure::PaperExact);
    let answer = prove_with(&problem, &english, nli, &options).unwrap();
    answer.proof().into_iter().for_each(|proof| proof.check(&problem, &english, nli).unwrap());
    answer.label()
}

#[test]
fn the_exact_calculus_takes_any_likeliest_label_between_any_atoms() {
    let weak = Judgement { entailment: 0.6, neutral: 0.3, contradiction: 0.1 };
    let nli = Table::new().with("Ann sang.", "Bob sang.", weak);
    assert_eq!(exact_label("Ann sang. Bob did not sing.", "Eve left.", &nli), Label::Inconsistent);
}

#[test]
fn a_system_that_ignores_negation_proves_no_tautology() {
    let nli = Table::new().with("Bob did not sing.", "Bob sang.", Entailment);
    assert_eq!(labels("Eve left.", "Bob sang.", &nli), [Label::Neutral; 2]);
}

#[test]
fn logic_outweighs_a_system_that_says_the_opposite() {
    let nli = Table::new().with(
        "Ann sang.",
        "Bob sang.",
        Judgement { entailment: 0.0, neutral: 0.2, contradiction: 0.8 },
    );
    assert_eq!(
        labels("Ann sang. If Ann sang, Bob sang.", "Bob sang.", &nli),
        [Label::Entailment; 2]
    );
}

#[test]
fn a_new_predicate_must_follow_out_of_its_sentence_too() {
    let (premise, hypothesis) = ("Ann booked a room at the inn.", "Ann stayed at the inn.");
    let story = Table::new().with(premise, hypothesis, Entailment);
    assert_eq!(labels(premise, hypothesis, &story), [Label::Neutral, Label::Entailment]);
    let words = story.with("Someone is booking it.", "Someone is staying.", Entailment);
    assert_eq!(labels(premise, hypothesis, &words), [Label::Entailment; 2]);
}

#[test]
fn the_system_is_not_believed_from_a_wide_word_to_a_narrow_one() {
    for (wide, narrow) in [
        ("Rex is an animal.", "Rex is a mammal."),
        ("Ann saw a vehicle.", "Ann saw a car."),
        ("The hall is big.", "The hall is huge."),
    ] {
        let nli = Table::new()
            .with(wide, narrow, Entailment)
            .with(narrow, wide, Entailment)
            .with("It is big.", "It is huge.", Entailment)
            .with("It is huge.", "It is big.", Entailment);
        assert_eq!(labels(wide, narrow, &nli)[0], Label::Neutral, "{wide}");
        assert_eq!(labels(narrow, wide, &nli)[0], Label::Entailment, "{narrow}");
    }
}

#[test]
fn opposite_outcomes_contradict_a_hypothesis_but_not_one_another() {
    let (passed, failed) = ("Ann passed the test.", "Ann failed the test.");
    let nli = Table::new().with(passed, failed, Contradiction).with(failed, passed, Contradiction);
    assert_eq!(labels(passed, failed, &nli)[0], Label::Contradiction);
    assert_eq!(labels(&format!("{failed} {passed}"), "Bob left.", &nli)[0], Label::Neutral);
}
