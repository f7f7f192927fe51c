//! The learner stops within its budget and without a panic, whatever the oracle answers.

#![no_main]

use arbitrary::{Result, Unstructured};
use cfg_core::Parser;
use cfg_core::run::Control;
use sdl_learner::{Options, learn_with};

const BUDGET: u64 = 600;
const LETTERS: [char; 8] = ['a', 'b', 'c', '(', ')', '0', '9', ' '];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let mut seeds: Vec<String> = Vec::new();
    for _ in 0..input.int_in_range(1..=3)? {
        let length = input.int_in_range(0..=8)?;
        seeds.push((0..length).map(|_| input.choose(&LETTERS).copied()).collect::<Result<_>>()?);
    }
    // A grammar gives the answers some structure, and the remaining bytes overrule it at will.
    let parser = Parser::new(&elenchus_fuzz::grammar(input)?);
    let mut asked = 0;
    let oracle = |text: &str| {
        asked += 1;
        let is_member = text.len() < 30 && parser.accepts(text) == Ok(true);
        seeds.iter().any(|seed| seed == text) || is_member != input.arbitrary().unwrap_or(false)
    };
    let options = Options {
        alphabet: Some(LETTERS.into_iter().collect()),
        control: Control::new().max_steps(BUDGET),
        ..Options::default()
    };
    if let Ok(learned) = learn_with(&seeds, oracle, &options) {
        elenchus_fuzz::assert_alike(&learned.grammar, &learned.raw);
    }
    assert!(asked <= BUDGET, "{asked} queries");
    Ok(())
}
