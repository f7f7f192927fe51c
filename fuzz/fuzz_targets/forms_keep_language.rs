//! Normal forms and readable formats keep the language, and samples belong to it.

#![no_main]

use arbitrary::Unstructured;
use cfg_core::{Format, Parser, Sampler};
use elenchus_fuzz::{assert_alike, grammar};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(grammar) = grammar(&mut Unstructured::new(bytes)) else { return };
    let forms = [grammar.to_chomsky(), grammar.to_greibach(), grammar.to_two_standard()];
    for form in forms.iter().flatten().chain([&grammar.trim(), &grammar.readable()]) {
        assert_alike(&grammar, form);
    }
    for format in [Format::Ebnf, Format::Json] {
        assert_alike(&grammar, &format.read(&format.write(&grammar).unwrap()).unwrap());
    }
    match Sampler::new(&grammar, 0) {
        Err(_) => assert!(grammar.shortest().length(grammar.start()).is_none_or(|n| n > 1000)),
        Ok(sampler) => {
            let parser = Parser::new(&grammar);
            for word in sampler.take(3).filter(|word| word.len() < 40) {
                assert_eq!(parser.accepts(&word), Ok(true), "{word:?} in\n{grammar}");
            }
        }
    }
});
