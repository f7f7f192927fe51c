//! Any text is a list of bracketed examples or an error, and brackets stay inside their example.

#![no_main]

use clause_infer::paper::{Bracketed, Clauses};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for kind in elenchus_fuzz::KINDS {
        let Ok(examples) = Bracketed::from_text(text, kind) else { continue };
        for (index, sentence) in examples.corpus().sentences().enumerate() {
            assert!(examples.spans(index).iter().all(|span| span.end <= sentence.len()));
        }
        if examples.corpus().tokens().len() <= 24 {
            _ = Clauses::bracketed(&examples).map(|clauses| clauses.grammar());
        }
    }
});
