//! Any text is a grammar in `bnf` or an error, and a grammar survives being written.

#![no_main]

use cfg_core::Format;

libfuzzer_sys::fuzz_target!(|text: &str| elenchus_fuzz::read_grammar(Format::Bnf, text));
