//! The grammar inferred from programs can be stored and sampled, and derives all of them.

#![no_main]

use arbitrary::{Result, Unstructured};
use cfg_core::Parser;
use elenchus_fuzz::programs::{language, programs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let examples = programs(&language(input)?, 40, input)?;
    let Ok(found) = clause_infer::syntax::infer(&examples) else { return Ok(()) };
    let stored = elenchus_fuzz::stored(&found.grammar);
    elenchus_fuzz::assert_samples_parse(&stored);
    let parser = Parser::new(&stored);
    for example in &examples {
        assert_ne!(parser.accepts(example), Ok(false), "{example:?} in\n{stored}");
    }
    Ok(())
}
