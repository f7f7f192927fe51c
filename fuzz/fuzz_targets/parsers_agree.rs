//! Every parser gives one answer on any grammar and word, and enumeration gives it too.

#![no_main]

use arbitrary::{Result, Unstructured};
use cfg_core::Parser;
use cfg_core::parse::{Cyk, Earley, SimpleRecognizer};
use cfg_core::run::Control;
use elenchus_fuzz::{LETTERS, grammar, language};

const ENUMERATED: usize = 4;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(&mut Unstructured::new(bytes)).unwrap_or(()));

fn check(input: &mut Unstructured) -> Result<()> {
    let grammar = grammar(input)?;
    let (parser, earley) = (Parser::new(&grammar), Earley::new(&grammar));
    let standard = grammar.to_two_standard().ok();
    let cyk = standard.and_then(|g| Some((Cyk::from_grammar(&g, 1 << 22).ok()?, g.start())));
    let simple = grammar.determinise_with(&Control::new().max_steps(20_000));
    let simple = simple.ok().map(|simple| SimpleRecognizer::new(&simple).unwrap());
    let short = language(&grammar, ENUMERATED);

    let mut words: Vec<_> = short.iter().step_by(9).cloned().collect();
    for _ in 0..4 {
        let length = input.int_in_range(0..=70)?.min(input.len());
        words.push((0..length).map(|_| input.choose(&LETTERS).copied()).collect::<Result<_>>()?);
    }
    for word in &words {
        let answer = earley.accepts(word, &mut Default::default()).unwrap();
        let others = [
            Some(parser.accepts(word).unwrap()),
            (word.len() <= ENUMERATED).then(|| short.contains(word)),
            cyk.as_ref()
                .map(|(cyk, start)| cyk.derives(*start, word, &mut Default::default()).unwrap()),
            simple.as_ref().map(|simple| simple.accepts(word, &mut Default::default())),
            (word.len() <= 12).then(|| parser.tree(word).is_ok_and(|tree| tree.sentence() == word)),
            (word.len() <= 12)
                .then(|| parser.forest(word).is_ok_and(|forest| forest.count().is_ok())),
        ];
        assert!(
            others.iter().flatten().all(|&a| a == answer),
            "{others:?} on {word:?} in\n{grammar}"
        );
        if answer && word.len() <= 12 {
            let general = earley.derivation(word, &mut Default::default());
            assert_eq!(parser.derivation(word), general, "{word:?} in\n{grammar}");
        }
    }
    Ok(())
}
