//! The rules of English cope with any text.

#![no_main]

use nli_tableau::english::English;

libfuzzer_sys::fuzz_target!(|text: &str| elenchus_fuzz::analyse(&English::default(), text));
