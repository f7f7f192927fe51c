//! The eight kinds of question in the paper's Table 1, and the search behind them.

use clause_infer::ask::{AskError, ask};
use clause_infer::graph::{Concept, ConceptGraph, ConceptId};
use proptest::prelude::*;

use crate::{GUIDEBOOK, seeded};

fn answers_in(graph: &str, question: &str) -> Result<Vec<String>, AskError> {
    let graph = ConceptGraph::from_json(graph).unwrap();
    let names = |ids: &[ConceptId]| {
        ids.iter().map(|&id| graph.concept(id).name.as_str()).collect::<Vec<_>>().join("; ")
    };
    Ok(ask(&graph, question)?.answers.iter().map(|answer| names(&answer.concepts)).collect())
}

fn answers(question: &str) -> Result<Vec<String>, AskError> {
    answers_in(GUIDEBOOK, question)
}

#[test]
fn the_guidebook_answers_each_kind_of_question_in_two_languages() {
    let table = [
        (
            ["When did Prince Akinari build a temple?", "明成親王はいつ寺を建てたか"],
            "Heron Temple; Prince Akinari; founding of Heron Temple; 712",
        ),
        (
            ["Which bus stop is near Heron Temple?", "鷺寺近辺のバスの停留所は"],
            "Heron Temple; Great Gate stop",
        ),
        (
            ["How far is Cedar Temple from Heron Temple?", "鷺寺と杉寺の距離は"],
            "Heron Temple; Cedar Temple; from Heron Temple to Cedar Temple; 850 m",
        ),
        (
            ["stations within 1000 m of Cedar Temple", "杉寺から１０００ｍ以内の駅"],
            "Cedar Temple; Minase Central; from Cedar Temple to Minase Central; 420 m",
        ),
        (
            ["Which temple's pagoda is at least 30 metres tall?", "塔が30m以上ある寺は"],
            "Cedar Temple; Cedar Pagoda; 46 m",
        ),
        (["flowers that bloom in early April", "4月上旬に咲く花"], "cherry; early April"),
        (["a hiking course with a pond", "池のあるハイキングコース"], "Ridge Walk; Mirror Pond"),
        (["a meal for ¥5,000 or more", "5000円以上のメニュー"], "tea banquet; 7,500 yen"),
    ];
    for (questions, expected) in table {
        for question in questions {
            assert_eq!(answers(question).unwrap(), [expected], "{question}");
        }
    }
}

#[test]
fn equally_good_answers_are_all_given() {
    assert_eq!(
        answers("flowers in April").unwrap(),
        ["cherry; early April", "magnolia; late April"]
    );
}

#[test]
fn conditions_convert_units_and_mind_their_bounds() {
    let far = "Cedar Temple; Ford Halt; from Cedar Temple to Ford Halt; 2.3 km";
    assert_eq!(answers("a station at least 2300m from Cedar Temple").unwrap(), [far]);
    assert!(answers("a station more than 2300m from Cedar Temple").is_err());
    assert_eq!(answers("pagoda < 0.02 km").unwrap(), ["Heron Pagoda; 18 m"]);
    for range in ["a dish over 1000 yen and under 2000 yen", "1000円以上2000円以下のメニュー"]
    {
        assert_eq!(answers(range).unwrap(), ["persimmon-leaf sushi; 1,400 yen"]);
    }
}

#[test]
fn a_condition_is_not_met_by_the_measure_of_something_else() {
    let unsatisfied = Err(AskError::Unsatisfied("at least 100 m".to_owned()));
    assert_eq!(answers("a temple with a pagoda of at least 100 m"), unsatisfied);
    assert_eq!(answers("a pagoda at least 100 m tall"), unsatisfied);
    assert!(answers("a pagoda of at least 30 feet").is_err());
    assert!(answers("what was built before 800 by Akinari").is_ok());
    assert!(answers("a station within 1,5 km").is_err());
}

#[test]
fn the_graph_chooses_the_language_and_the_notation_of_numbers() {
    let german = include_str!("version-1.json");
    assert_eq!(answers_in(german, "Route, mindestens 1.200 m").unwrap(), ["Höhenweg; 1,5 km"]);
    assert!(answers_in(german, "Route, mindestens 1,6 km").is_err());
    assert_eq!(answers_in(german, "Was ist ein Steig?").unwrap(), ["Höhenweg"]);
}

#[test]
fn numbers_may_be_negative() {
    let graph = r#"{"units": {"temperature": {"°C": 1}},
        "concepts": [{"name": "-5 °C"}, {"name": "3 °C"}]}"#;
    assert_eq!(answers_in(graph, "< −2℃").unwrap(), ["-5 °C"]);
}

#[test]
fn a_question_without_an_answer_says_why() {
    assert_eq!(answers("What is the meaning of life?"), Err(AskError::NoConcept));
    assert_eq!(answers(""), Err(AskError::NoConcept));
    let apart = answers_in(r#"{"concepts": [{"name": "a"}, {"name": "b"}]}"#, "a b");
    assert_eq!(apart, Err(AskError::Unconnected(vec!["a".into(), "b".into()])));
    assert!(matches!(answers(&"temple ".repeat(2_000)), Err(AskError::Limit(_))));
}

const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];

fn is_connected(set: u32, links: &[(usize, usize)]) -> bool {
    let mut reached = set & set.wrapping_neg();
    for &(one, other) in links.iter().cycle().take(links.len() * NAMES.len()) {
        let ends = 1 << one | 1 << other;
        if ends & set == ends && ends & reached != 0 {
            reached |= ends;
        }
    }
    reached == set
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn answers_are_the_smallest_connected_sets(
        links in prop::collection::vec((0..10usize, 0..10usize, 0..4u8), 6..20),
        asked in prop::collection::btree_set(0..10usize, 1..9),
    ) {
        let mut builder = ConceptGraph::builder();
        let ids = NAMES.map(|name| builder.concept(Concept::new(name)));
        let mut below: Vec<u32> = (0..10).map(|index| 1 << index).collect();
        let mut links = links;
        links.sort_by_key(|&(one, other, _)| one.max(other));
        for &(one, other, weight) in &links {
            let (child, parent) = (one.min(other), one.max(other));
            if weight == 0 && child != parent {
                builder.is_a(ids[child], ids[parent]);
                below[parent] |= below[child];
            } else {
                builder.associate(ids[one], ids[other], f64::from(weight + 1));
            }
        }
        let pairs: Vec<_> = links.iter().map(|&(one, other, _)| (one, other)).collect();
        let covers = |set: u32| asked.iter().all(|&index| below[index] & set != 0);
        let sets = (1..1 << 10).filter(|&set| covers(set) && is_connected(set, &pairs));
        let smallest = sets.map(u32::count_ones).min();

        let question = asked.iter().map(|&index| NAMES[index]).collect::<Vec<_>>().join(" ");
        let reply = ask(&builder.build().unwrap(), &question);
        prop_assert_eq!(reply.is_ok(), smallest.is_some());
        for answer in reply.iter().flat_map(|reply| &reply.answers) {
            let set = answer.concepts.iter().map(|id| 1 << id.index()).sum();
            let path: Vec<_> = answer.links.iter().map(|l| (l.0.index(), l.1.index())).collect();
            prop_assert!(covers(set) && is_connected(set, &path));
            prop_assert_eq!(path.len() + 1, answer.concepts.len());
            prop_assert!(asked.len() > 6 || Some(set.count_ones()) == smallest);
        }
    }
}
