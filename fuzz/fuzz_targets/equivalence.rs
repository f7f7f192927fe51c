//! Determinising and rewriting keep the language, and exact equivalence agrees with enumeration.

#![no_main]

use arbitrary::{Result, Unstructured};
use cfg_core::equivalence::Side;
use cfg_core::run::Control;
use elenchus_fuzz::{assert_alike, grammar, language};

const LONGEST: usize = 5;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let control = Control::new().max_steps(20_000);
    let (first, second) = (grammar(input)?, grammar(input)?);
    let Ok(simple) = first.determinise_with(&control) else { return Ok(()) };
    assert_alike(&first, &simple.merged().to_grammar());
    assert_alike(&first, &simple.readable());

    let Ok(other) = second.determinise_with(&control) else { return Ok(()) };
    let (a, b) = (language(&first, LONGEST), language(&second, LONGEST));
    let witness = simple.difference(&other).unwrap();
    let found = witness.and_then(|witness| Some((witness.word(LONGEST)?, witness.side())));
    let shortest = a.symmetric_difference(&b).map(Vec::len).min();
    assert_eq!(found.as_ref().map(|(word, _)| word.len()), shortest, "{first}\n{second}");
    if let Some((word, side)) = found {
        assert_eq!(
            (a.contains(&word), b.contains(&word)),
            (side == Side::First, side == Side::Second)
        );
    }
    Ok(())
}
