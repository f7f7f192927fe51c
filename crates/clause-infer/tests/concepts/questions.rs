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

/// The concept that each answer has for the first mention.
fn subjects(question: &str) -> Result<Vec<String>, AskError> {
    let graph = ConceptGraph::from_json(GUIDEBOOK).unwrap();
    let answers = ask(&graph, question)?.answers;
    let mut names: Vec<_> =
        answers.iter().map(|a| graph.concept(a.choices[0]).name.clone()).collect();
    names.sort();
    names.dedup();
    Ok(names)
}

#[test]
fn negations_and_alternatives_have_their_scopes() {
    let (cedar, heron, ford) = ("Cedar Temple", "Heron Temple", "Temple of the Ford");
    let table: &[(&str, &[&str])] = &[
        ("Which temple has no pagoda?", &[ford]),
        ("Which temple doesn't have a pagoda?", &[ford]),
        ("Which temple without a pagoda has a flower?", &[ford]),
        ("Which temple has a flower but no pagoda?", &[ford]),
        ("Which temple has no pagoda of at least 30 m?", &[heron, ford]),
        ("Which temple has no pagoda that is over 100 m?", &[cedar, heron, ford]),
        ("Which temple was not founded by Akinari?", &[cedar, ford]),
        ("Which temples other than Heron Temple have a pagoda?", &[cedar]),
        ("Which flower grows at a temple with no pagoda?", &["iris"]),
        ("Which hiking course has no flower?", &["Bamboo Path"]),
        ("Which menu costs not more than 1000 yen?", &["tea porridge"]),
        ("Which menu does not cost more than 1000 yen?", &["tea porridge"]),
        ("Which menu is under 1000 yen or over 5000 yen?", &["tea banquet", "tea porridge"]),
        ("Which menu is 900 yen or more than 5000 yen?", &["tea banquet", "tea porridge"]),
        ("Which temple has plum or iris?", &[heron, ford]),
        ("Which temple has plum, cherry or iris?", &[cedar, heron, ford]),
        ("Which temple has plum or iris, but no pagoda?", &[ford]),
        ("temples with a pagoda of at least 30 m or iris", &[cedar, ford]),
        ("temples with roses or plum", &[heron]),
        ("Which temple has cherry or no pagoda?", &[cedar, ford]),
        ("Which temple has neither plum nor iris?", &[cedar]),
        ("Which temple has no plum or restaurant?", &[]),
        ("Which temple has plum and no pagoda?", &[]),
        ("Which temple is within 1 km of Heron Temple?", &[cedar]),
        ("塔のない寺", &[ford]),
        ("寺で塔がないのは", &[ford]),
        ("30m以上の塔がない寺", &[heron, ford]),
    ];
    for &(question, expected) in table {
        assert_eq!(subjects(question).unwrap_or_default(), expected, "{question}");
    }
    assert_eq!(answers("Which temple has no garden?"), Err(AskError::UnknownNegation));
    assert_eq!(answers("Which temple has no garden but plum?"), Err(AskError::UnknownNegation));
    assert_eq!(answers("What has no pagoda?"), Err(AskError::OnlyNegation));
    assert_eq!(answers("a temple or no pagoda"), Err(AskError::OnlyNegation));
}

#[test]
fn nothing_is_borrowed_from_a_sibling() {
    for question in [
        "Which person founded Temple of the Ford?",
        "How tall is the pagoda of Temple of the Ford?",
        "Which restaurant is at Heron Temple?",
        "Which temple has plum and cherry?",
        "How far is Minase Central from Ford Halt?",
    ] {
        assert!(matches!(answers(question), Err(AskError::Unconnected(_))), "{question}");
    }
}

#[test]
fn a_concept_inherits_the_associations_of_its_kind() {
    let graph = r#"{"concepts": [{"name": "animal"}, {"name": "bird"}, {"name": "owl"},
        {"name": "cat"}, {"name": "wing"}], "associations": [["bird", "wing"]],
        "is_a": [["owl", "bird"], ["bird", "animal"], ["cat", "animal"]]}"#;
    assert_eq!(answers_in(graph, "Has an owl wings?").unwrap(), ["bird; owl; wing"]);
    assert!(answers_in(graph, "Has a cat wings?").is_err());
    assert_eq!(answers_in(graph, "an animal without wings").unwrap(), ["cat"]);
}

#[test]
fn punctuation_and_function_words_are_no_mentions() {
    let graph = r#"{"function_words": ["der"], "concepts": [{"name": "A"},
        {"name": "I/she", "members": ["I", "she", "who", "der"]}, {"name": "./?", "members": [".", "?"]},
        {"name": "estate", "members": ["Netherfield", "Pemberley"]}]}"#;
    assert_eq!(answers_in(graph, "Who owns a der Netherfield?").unwrap(), ["estate"]);
    assert_eq!(answers_in(graph, "Where is A?").unwrap(), ["A"]);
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

const WORDS: [&str; 16] = [
    "which", "temple", "pagoda", "plum", "iris", "roses", "no", "ない", "or", "and", ",", "has",
    "that", "at least", "30", "m",
];

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn any_answer_has_a_candidate_of_each_mention_that_it_claims(
        words in prop::collection::vec(prop::sample::select(&WORDS[..]), 1..9),
    ) {
        let graph = ConceptGraph::from_json(GUIDEBOOK).unwrap();
        let Ok(reply) = ask(&graph, &words.join(" ")) else { return Ok(()) };
        for answer in &reply.answers {
            prop_assert_eq!(answer.mentions.len(), answer.choices.len());
            for (&mention, choice) in answer.mentions.iter().zip(&answer.choices) {
                prop_assert!(reply.mentions[mention].candidates.contains(choice));
                prop_assert!(answer.concepts.contains(choice));
            }
        }
    }

    #[test]
    fn answers_are_the_smallest_connected_sets_without_detours(
        links in prop::collection::vec((0..10usize, 0..10usize, 0..4u8), 6..20),
        asked in prop::collection::btree_set(0..10usize, 1..9),
        is_flat in any::<bool>(),
    ) {
        let mut builder = ConceptGraph::builder();
        let ids = NAMES.map(|name| builder.concept(Concept::new(name)));
        let mut below: Vec<u32> = (0..10).map(|index| 1 << index).collect();
        let mut links = links;
        links.iter_mut().for_each(|link| link.2 += u8::from(is_flat));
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
        let is_a = |&&(one, other, weight): &&(usize, usize, u8)| weight == 0 && one != other;
        let has_kinds = links.iter().any(|link| is_a(&link));

        let question = asked.iter().map(|&index| NAMES[index]).collect::<Vec<_>>().join(" ");
        let reply = ask(&builder.build().unwrap(), &question);
        prop_assert!(has_kinds || reply.is_ok() == smallest.is_some());
        for answer in reply.iter().flat_map(|reply| &reply.answers) {
            let set = answer.concepts.iter().map(|id| 1 << id.index()).sum();
            let path: Vec<_> = answer.links.iter().map(|l| (l.0.index(), l.1.index())).collect();
            prop_assert!(covers(set) && is_connected(set, &path));
            prop_assert_eq!(path.len() + 1, answer.concepts.len());
            prop_assert!(has_kinds || asked.len() > 6 || Some(set.count_ones()) == smallest);
            for parent in 0..10 {
                let children = links.iter().filter(is_a).filter(|l| l.0.max(l.1) == parent);
                let family = children.fold(0, |family, l| family | 1 << l.0.min(l.1)) & set;
                let asking = asked.iter().filter(|&&index| below[index] & family != 0).count();
                prop_assert!(family.count_ones() as usize <= asking.max(1));
            }
        }
    }
}
