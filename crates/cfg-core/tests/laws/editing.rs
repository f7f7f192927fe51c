//! Mutating and shrinking stay in the language, and shrinking gets far.

use std::collections::BTreeSet;

use cfg_core::generate::{Mutator, Shrinker, shrink};
use cfg_core::run::Control;
use cfg_core::{Parser, Sampler};
use proptest::prelude::*;

use crate::conditions::markup;
use crate::random;
use crate::sampling::{json, script};

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn variations_are_other_sentences(grammar in random::awkward_grammar(), seed: u64) {
        let Ok(mut sampler) = Sampler::new(&grammar, seed).and_then(|s| s.max_length(8)) else {
            return Ok(());
        };
        let (parser, text) = (Parser::new(&grammar), sampler.text().unwrap());
        // Two words of a vocabulary may be split otherwise once they are text.
        prop_assume!(parser.accepts(&text).unwrap());
        let mutator = Mutator::from(sampler).max_size(40);
        for variation in mutator.variations([&text], seed).unwrap().take(5) {
            prop_assert!(variation != text && variation.len() <= 40);
            prop_assert!(parser.accepts(&variation).unwrap(), "{variation:?} from {text:?}");
        }
    }

    #[test]
    fn shrinking_asks_only_about_sentences(grammar in random::grammar(), seed: u64) {
        let Ok(mut sampler) = Sampler::new(&grammar, seed).and_then(|s| s.max_length(10)) else {
            return Ok(());
        };
        let (parser, text) = (Parser::new(&grammar), sampler.text().unwrap());
        let shortest = grammar.shortest().length(grammar.start()).unwrap();
        prop_assert_eq!(shrink(&grammar, &text, |_| true).unwrap().len() as u64, shortest);
        let holds = |other: &str| other.contains('b') == text.contains('b');
        let small = shrink(&grammar, &text, |other| {
            assert!(parser.accepts(other).unwrap());
            holds(other)
        });
        prop_assert!(holds(&small.unwrap()));
    }
}

fn overflows(text: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(text).is_err_and(|e| e.to_string().contains("range"))
}

#[test]
fn a_long_input_shrinks_in_few_steps() {
    let item = r#"{"id": 12, "tags": ["a", "b"], "on": true}"#;
    let half = vec![item; 200].join(",\n");
    let text = format!(r#"[{half}, {{"x": [1, -27.5e+4817, 2]}}, {half}]"#);
    let mut steps = 0;
    let small = shrink(&json(), &text, |text| {
        steps += 1;
        overflows(text)
    });
    assert_eq!((small.unwrap().len(), steps < 120), (5, true), "{steps} steps");
}

#[test]
fn shrinking_keeps_layout_comments_and_tags_right() {
    let text =
        "c = co\na (c - c): # first\n   a c:\n      oc = \"x\" # odd !\n      b c\n   c = c\n";
    assert_eq!(shrink(&script(), text, |t| t.contains('!')).unwrap().trim_end(), "b b#!");
    let is_nested = |text: &str| text.contains(':') && text.contains('x');
    let small = shrink(&script(), text, is_nested).unwrap();
    assert!(small.len() <= 12, "{small:?}");
    let text = "<outer a=1><inner b=1 c=1></inner><last></last></outer>";
    assert_eq!(shrink(&markup(), text, |t| t.contains("c=")).unwrap(), "<a c=1></a>");
}

#[test]
fn any_text_shrinks_without_a_grammar() {
    let mut shrinker = Shrinker::without_grammar(r#"{"é": [true, {"b": [17, 25,]}], "c": null}"#);
    let holds = |text: &str| {
        let mended = text.replace(",]", "]");
        Ok::<_, ()>(mended != text && serde_json::from_str::<serde_json::Value>(&mended).is_ok())
    };
    shrinker.run(&Control::new(), holds).unwrap();
    assert_eq!(shrinker.best(), "[,]");
}

#[test]
fn variations_over_tokens_and_conditions_are_many_and_valid() {
    let tags = |text: &str, mark| {
        let names = text.split(mark).skip(1).filter_map(|rest| rest.split([' ', '>']).next());
        BTreeSet::from_iter(names.filter(|name| !name.starts_with('/')).map(str::to_owned))
    };
    for (grammar, seed) in
        [(script(), "a c: # why\n  c = (co -- c)\n"), (markup(), "<a b=1><b></b></a>")]
    {
        let (mutator, parser) = (Mutator::new(&grammar).unwrap(), Parser::new(&grammar));
        let texts = BTreeSet::from_iter(mutator.variations([seed], 0).unwrap().take(200));
        assert!(texts.len() > 60 && texts.iter().all(|text| parser.accepts(text).unwrap()));
        assert!(
            !seed.starts_with('<') || texts.iter().all(|text| tags(text, "<") == tags(text, "</"))
        );
    }
}

#[test]
fn a_fuzzer_s_buffer_always_ends_up_with_a_sentence() {
    let (mutator, parser) = (Mutator::new(&json()).unwrap(), Parser::new(&json()));
    let (mut data, mut size, mut out) = ([0xFF; 128], 7, [0; 128]);
    for seed in 0..200 {
        size = mutator.mutate_in_place(&mut data, size, 110, seed);
        assert!(size <= 110 && parser.accepts(str::from_utf8(&data[..size]).unwrap()).unwrap());
        let crossed = mutator.crossover_into(b"[1, 2]", &data[..size], &mut out, seed);
        assert!(crossed == 0 || parser.accepts(str::from_utf8(&out[..crossed]).unwrap()).unwrap());
    }
}

#[cfg(feature = "proptest")]
#[test]
fn a_failing_property_is_shown_by_a_shortest_sentence() {
    use proptest::test_runner::{TestError, TestRunner};
    let strategy = cfg_core::generate::sentences(&json()).unwrap();
    let result = TestRunner::new(random::config(256)).run(&strategy, |text| {
        prop_assert!(!overflows(&text));
        Ok(())
    });
    assert!(matches!(&result, Err(TestError::Fail(_, text)) if text.len() == 5), "{result:?}");
}

#[cfg(feature = "arbitrary")]
#[test]
fn unstructured_bytes_give_several_sentences() {
    let bytes = Vec::from_iter((0..=255).rev().cycle().step_by(7).take(500));
    let (sampler, mut input) =
        (Sampler::new(&json(), 0).unwrap(), arbitrary::Unstructured::new(&bytes));
    let [first, second] = [(); 2].map(|()| sampler.arbitrary(&mut input).unwrap());
    assert!(first != second && Parser::new(&json()).accepts(second.text()).unwrap());
}

#[test]
fn a_spine_below_another_rule_is_bisected_too() {
    for (rules, text) in [
        ("s ::= ' '* v ' '*  v ::= '[' v ']' | [a-z]", "[".repeat(999) + "x" + &"]".repeat(999)),
        ("s ::= v? ( ';' v? )*  v ::= [a-z]", "a;".repeat(700) + "x" + &";a".repeat(300)),
    ] {
        let mut steps = 0;
        let small = shrink(&rules.parse().unwrap(), &text, |text| {
            steps += 1;
            text.contains('x')
        });
        assert_eq!((small.unwrap().as_str(), steps < 100), ("x", true), "{steps} steps");
    }
}
