//! Any text is a corpus or an error, and the grammar inferred from a corpus derives all of it.

#![no_main]

use cfg_core::Parser;
use clause_infer::{Corpus, Options, infer_with};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let examples = Vec::from_iter(text.split('\0').filter(|example| !example.trim().is_empty()));
    if let Ok(found) = clause_infer::syntax::infer(&examples) {
        let parser = Parser::new(&found.grammar);
        for &example in &examples {
            assert_ne!(parser.accepts(example), Ok(false), "{example:?}");
        }
    }
    for kind in elenchus_fuzz::KINDS {
        let Ok(corpus) = Corpus::from_text(text, kind) else { continue };
        if corpus.tokens().len() > 24 {
            continue;
        }
        let mut options = Options::default();
        options.control.limits.steps = Some(200);
        let parser = Parser::new(&infer_with(&corpus, &options).grammar);
        for sentence in corpus.sentences() {
            let text = corpus.terminals().join(sentence);
            assert_eq!(parser.accepts(sentence), Ok(true), "{text:?}");
        }
    }
});
