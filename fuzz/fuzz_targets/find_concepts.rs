//! Any document has a concept graph, which reads back and takes the document's sentences as questions.

#![no_main]

use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::Corpus;
use clause_infer::documents::{Markup, sentences};
use clause_infer::graph::ConceptGraph;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let markup = if text.starts_with('#') { Markup::Markdown } else { Markup::Plain };
    let sentences = Vec::from_iter(sentences(text, markup));
    let Ok(corpus) = Corpus::new(&sentences, TerminalKind::Words(Tokenizer::Unicode)) else {
        return;
    };
    let found = clause_infer::concepts(&corpus);
    elenchus_fuzz::stored(&found.grammar());
    let graph = ConceptGraph::from_json(&found.graph.to_json()).expect("a graph reads back");
    sentences.iter().take(3).for_each(|question| _ = clause_infer::ask(&graph, question));
});
