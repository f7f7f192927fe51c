//! Any text is CoNLL-U or an error, and the rules of English cope with any tree in it.

#![no_main]

use nli_tableau::english::English;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(english) = English::default().with_conllu(text) else { return };
    for sentence in English::conllu_sentences(text).unwrap() {
        elenchus_fuzz::analyse(&english, &sentence);
    }
});
