//! Building, saving and drawing graphs.

use clause_infer::graph::{Concept, ConceptGraph, ConceptId, GraphError};
use proptest::prelude::*;

use crate::{GUIDEBOOK, seeded};

fn error(text: &str) -> String {
    ConceptGraph::from_json(text).unwrap_err().to_string()
}

#[test]
fn a_version_1_file_opens_and_is_written_back_the_same() {
    let text = include_str!("version-1.json");
    let graph = ConceptGraph::from_json(text).unwrap();
    assert_eq!(graph.to_tree(), "Weg: Allee\n  Höhenweg: Steig\n1,5 km\n");
    assert_eq!(graph.to_json(), text);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = format!("\u{FEFF}\r\n{}", GUIDEBOOK.replace('\n', "\r\n"));
    let [clean, saved] = [GUIDEBOOK, &saved].map(|text| ConceptGraph::from_json(text).unwrap());
    assert_eq!(clean.to_json(), saved.to_json());
}

#[test]
fn a_cycle_is_named_with_the_line_that_closes_it() {
    let text = r#"{"concepts": [{"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}],
        "is_a": [["a", "b"],
                 ["b", "c"],
                 ["c", "a"],
                 ["d", "a"]]}"#;
    assert_eq!(
        error(text),
        r#"line 4: the IS-A links form a cycle: "c" is a "a" is a "b" is a "c""#
    );
}

#[test]
fn other_faults_are_named_with_their_lines() {
    let with = |rest: &str| error(&format!("{{\"concepts\": [{{\"name\": \"a\"}}{rest}}}"));
    assert_eq!(with(",\n{\"name\": \"a\"}]"), "line 2: an earlier concept has the id \"a\"");
    assert_eq!(with(",\n{\"id\": 1\n}]"), "line 3: missing field `name`");
    assert_eq!(with("],\n\"is_a\": [[\"a\", 7]]"), "line 2: no concept has the id \"7\"");
    assert_eq!(
        with("],\n\n\"associations\": [[\"a\", \"a\", -1]]"),
        "line 3: a weight must be a positive number, and this is -1"
    );
    assert_eq!(
        with("],\n\"units\": {\"length\": {\"m\": 0}}"),
        "line 2: the size of the unit \"m\" must be a positive number"
    );
    assert!(with("],\n\"isa\": []").starts_with("line 2: unknown field `isa`"));
    assert_eq!(
        error("{\"version\": 2, \"concepts\": 3}"),
        "line 1: the file is of version 2, and this release reads 1"
    );
    assert_eq!(error(""), "line 1: EOF while parsing a value");
}

#[test]
fn a_chain_past_the_limit_is_refused() {
    let chain = |links: usize| {
        let mut builder = ConceptGraph::builder();
        let ids: Vec<_> = (0..=links).map(|_| builder.concept(Concept::new("c"))).collect();
        for pair in ids.windows(2) {
            builder.is_a(pair[0], pair[1]);
        }
        builder.build()
    };
    assert!(chain(ConceptGraph::MAX_DEPTH).is_ok());
    assert!(matches!(chain(ConceptGraph::MAX_DEPTH + 1), Err(GraphError::Limit(_))));
}

#[test]
fn names_stay_text_in_pictures() {
    let mut builder = ConceptGraph::builder();
    builder.concept(Concept::new("\"]; \\N &lt;\n\u{1b}[2J"));
    let graph = builder.build().unwrap();
    assert_eq!(graph.to_tree(), "\"]; \\N &lt;\\n\\u{1b}[2J\n");
    assert!(graph.to_dot().contains(r#"0 [label="\"]; \\N &amp;lt;\\n\\u{1b}[2J"];"#));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cycles_and_members_follow_the_transitive_closure(
        links in prop::collection::vec((0..6usize, 0..6usize), 0..7),
    ) {
        let mut builder = ConceptGraph::builder();
        for index in 0..6 {
            builder.concept(Concept::new("c").with_members([index.to_string()]));
        }
        let mut under = [[false; 6]; 6];
        for &(child, parent) in &links {
            builder.is_a(ConceptId::new(child), ConceptId::new(parent));
            under[child][parent] = true;
        }
        for (via, from, to) in (0..216).map(|n| (n / 36, n / 6 % 6, n % 6)) {
            under[from][to] |= under[from][via] && under[via][to];
        }
        let built = builder.build();
        prop_assert_eq!(built.is_err(), (0..6).any(|index| under[index][index]));
        let Ok(graph) = built else { return Ok(()) };
        for id in graph.concepts() {
            let mut members = graph.concept(id).members.clone();
            members.sort();
            let expected = (0..6).filter(|&low| low == id.index() || under[low][id.index()]);
            prop_assert_eq!(members, expected.map(|low| low.to_string()).collect::<Vec<_>>());
        }
        let saved = graph.to_json();
        prop_assert_eq!(ConceptGraph::from_json(&saved).unwrap().to_json(), saved);
    }
}
