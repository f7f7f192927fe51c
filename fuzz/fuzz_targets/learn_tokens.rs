//! Wherever its budget ends, the learner of a language with tokens gives a grammar that can be
//! stored and sampled, and that accepts the seeds or says which it does not.

#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use arbitrary::{Result, Unstructured};
use cfg_core::Parser;
use cfg_core::run::Control;
use elenchus_fuzz::programs::{language, programs};
use sdl_learner::{Caveat, Options, learn_with};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let budget = input.int_in_range(1..=8_000)?;
    // The oracle is consistent, but one answer in so many follows no grammar.
    let rarity = 1_u64 << input.int_in_range(4..=24)?;
    let target = language(input)?;
    let from = input.ratio(1, 4)?.then(|| language(input)).transpose()?;
    let seeds = programs(&target, 20, input)?;

    let (parser, mut asked) = (Parser::new(&target), 0);
    let oracle = |text: &str| {
        asked += 1;
        let is_odd = BuildHasherDefault::<DefaultHasher>::new().hash_one(text) % rarity == 0;
        let is_member = text.len() < 1_000 && parser.accepts(text) == Ok(true);
        seeds.iter().any(|seed| seed == text) || is_member != is_odd
    };
    let options = Options { from, control: Control::new().max_steps(budget), ..Options::default() };
    let learned = learn_with(&seeds, oracle, &options);
    assert!(asked <= budget, "{asked} queries");
    let Ok(learned) = learned else { return Ok(()) };

    let stored = elenchus_fuzz::stored(&learned.grammar);
    elenchus_fuzz::assert_samples_parse(&stored);
    let parsers = [&learned.grammar, &learned.raw, &stored].map(Parser::new);
    for (index, seed) in seeds.iter().enumerate() {
        let is_reported = learned.caveats.iter().any(
            |caveat| matches!(caveat, Caveat::SeedsRejected { indices, .. } if indices.contains(&index)),
        );
        let answers = parsers.each_ref().map(|parser| parser.accepts(seed));
        assert!(!answers.contains(&Ok(is_reported)), "{answers:?} on {seed:?} in\n{stored}");
    }
    Ok(())
}
