//! Any text is a concept graph or an error. A graph reads back, draws, and takes any question.

#![no_main]

use clause_infer::graph::ConceptGraph;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (question, json) = text.split_once('\n').unwrap_or(("", text));
    let Ok(graph) = ConceptGraph::from_json(json) else { return };
    let again = ConceptGraph::from_json(&graph.to_json()).unwrap();
    assert_eq!(again.to_tree(), graph.to_tree());
    assert!(graph.to_dot().contains("graph"));
    _ = clause_infer::ask(&graph, question);
});
