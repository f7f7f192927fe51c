//! What samples look like: their lengths, their weights and their tokens.

use std::collections::BTreeSet;

use cfg_core::generate::{WeightError, Weights};
use cfg_core::lexer::{Layout, Lexer};
use cfg_core::parse::{Label, Tree};
use cfg_core::{Format, Grammar, GrammarBuilder, RangeSet, SampleError, Sampler, Symbol};
use proptest::prelude::*;

use crate::lexers::ebnf;
use crate::{brute, random};

pub(crate) fn json() -> Grammar {
    ebnf(
        r#"json ::= ws value ws
        value ::= object | array | string | number | 'true' | 'false' | 'null'
        object ::= '{' ws ( member ws ( ',' ws member ws )* )? '}'
        member ::= string ws ':' ws value
        array ::= '[' ws ( value ws ( ',' ws value ws )* )? ']'
        string ::= '"' ( [^#x22#x5C#x00-#x1F] | #x5C ( ["/bfnrt#x5C] | 'u' hex hex hex hex ) )* '"'
        number ::= '-'? ( '0' | [1-9] [0-9]* ) ( '.' [0-9]+ )? ( [eE] [+-]? [0-9]+ )?
        hex ::= [0-9a-fA-F]
        ws ::= [#x20#x09#x0A#x0D]*"#,
    )
}

/// An ambiguous, left-recursive language with indentation, keywords, comments and tokens that fuse.
pub(crate) fn script() -> Grammar {
    let mut lexer = Lexer::builder();
    let operators = ["-", "--", "<", "<=", "o"].map(|text| lexer.literal(text));
    let [open, close, ..] = ["(", ")", "=", ":", "a"].map(|text| lexer.literal(text));
    lexer.soft_keyword("b");
    lexer.token("NAME", &ebnf("s ::= [abco]+"));
    lexer.token("STRING", &ebnf("s ::= '\"' [^\"#x0A]* '\"'"));
    lexer.skip("SPACE", &ebnf("s ::= ' '+")).skip("COMMENT", &ebnf("s ::= '#' [^#x0A#x0D]*"));
    lexer.layout(Layout::indented().with_brackets([(open, close)]));
    let mut builder = GrammarBuilder::new(lexer.build().unwrap());
    let [block, value] = ["block", "value"].map(|name| builder.nonterminal(name));
    builder.rule(block, &[&block, &block]).rule(block, &[&"NAME =", &value, &"NEWLINE"]);
    builder.rule(block, &[&"a", &value, &": NEWLINE INDENT", &block, &"DEDENT"]);
    builder.rule(block, &[&"b", &value, &"NEWLINE"]);
    builder.rule(value, &[&value, &RangeSet::from_iter(operators), &value]);
    builder.rule(value, &[&"-", &value]).rule(value, &[&"(", &value, &")"]);
    builder.rule(value, &[&"NAME"]).rule(value, &[&"STRING"]);
    builder.build(block).unwrap()
}

fn is_derivation(grammar: &Grammar, tree: &Tree) -> bool {
    tree.nodes().filter(|node| node.nonterminal().is_some()).all(|node| {
        let rule = &grammar.rules()[node.rule().unwrap()];
        node.nonterminal() == Some(rule.head)
            && node.children().count() == rule.body.len()
            && node.children().zip(&rule.body).all(|(child, symbol)| {
                match (child.label(), symbol) {
                    (Label::Terminal(t), Symbol::Class(class)) => grammar.class(*class).contains(t),
                    (label, symbol) => {
                        Some(label) == symbol.as_nonterminal().map(Label::Nonterminal)
                    }
                }
            })
    })
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn a_sample_has_a_derivation_of_the_same_text(grammar in random::grammar(), seed: u64) {
        let Ok(mut sampler) = Sampler::new(&grammar, 0) else { return Ok(()) };
        let samples = Vec::from_iter(sampler.reseed(seed).samples().take(5));
        prop_assert!(samples.iter().all(|sample| is_derivation(&grammar, sample.tree())));
        let texts = Sampler::new(&grammar, seed).unwrap().take(5).map(|w| grammar.terminals().join(&w));
        prop_assert!(texts.eq(samples.iter().map(|sample| sample.text())));
    }

    #[test]
    fn any_bytes_decode_to_a_sentence(grammar in random::grammar(), bytes: Vec<u8>) {
        let Ok(sampler) = Sampler::new(&grammar, 0).and_then(|s| s.max_length(5)) else {
            return Ok(());
        };
        let sample = sampler.decode(&bytes).unwrap();
        prop_assert!(brute::language(&grammar, 5).contains(sample.sentence()));
    }

    #[test]
    fn near_misses_are_rejected_and_their_sentences_are_not(grammar in random::grammar(), seed: u64) {
        let Ok(mut sampler) = Sampler::new(&grammar, seed).and_then(|s| s.max_length(4)) else {
            return Ok(());
        };
        let language = brute::texts(&grammar, 5);
        for miss in (0..5).filter_map(|_| sampler.near_miss().ok()) {
            prop_assert!(language.contains(&miss.sentence) && !language.contains(&miss.text));
            prop_assert!(miss.text.starts_with(&miss.sentence[..miss.place.start]));
            prop_assert!(miss.text.ends_with(&miss.sentence[miss.place.end..]));
        }
    }

    #[test]
    fn a_cover_has_every_pair_of_rules(grammar in random::grammar(), seed: u64) {
        prop_assume!(!grammar.is_empty());
        let grammar = grammar.trim();
        let mut missing = BTreeSet::new();
        for (number, rule) in grammar.rules().iter().enumerate() {
            for (position, symbol) in rule.body.iter().enumerate() {
                let below = symbol.as_nonterminal().into_iter().flat_map(|n| grammar.rule_numbers(n));
                missing.extend(below.map(|below| (number, position, below)));
            }
        }
        let cover = Sampler::new(&grammar, seed).unwrap().cover_paths(2).unwrap();
        prop_assert_eq!((cover.paths, cover.missed), (missing.len() + grammar.rules().len(), 0));
        for node in cover.samples.iter().flat_map(|sample| sample.tree().nodes()) {
            for (position, child) in node.children().enumerate() {
                child.rule().map(|below| missing.remove(&(node.rule().unwrap(), position, below)));
            }
        }
        prop_assert!(missing.is_empty());
    }
}

#[test]
fn lengths_are_even_and_go_to_structure() {
    for grammar in [json(), script(), ebnf("s ::= s s s | 'a'"), ebnf("s ::= '$' ( '.' [a-z]+ )*")]
    {
        let mut sampler = Sampler::new(&grammar, 0).unwrap().max_length(200).unwrap();
        let mut quarters = [0; 4];
        sampler.texts().take(1000).for_each(|text| quarters[(text.chars().count() - 1) / 50] += 1);
        assert!(quarters.iter().all(|n| (150..=350).contains(n)), "{quarters:?} of\n{grammar}");
    }
    let grammar = json();
    let samples = Vec::from_iter(Sampler::new(&grammar, 0).unwrap().samples().take(500));
    let all = String::from_iter(samples.iter().map(|sample| sample.text()));
    let blank = all.matches([' ', '\t', '\n', '\r']).count() * 100 / all.len();
    assert!((2..15).contains(&blank), "{blank}% is white space");
    let is_value =
        |node: &cfg_core::parse::Node| node.nonterminal() == grammar.nonterminal("value");
    let mut values =
        Vec::from_iter(samples.iter().map(|s| s.tree().nodes().filter(is_value).count()));
    values.sort_unstable();
    assert!(values[250] >= 6, "the median is {}", values[250]);
}

#[test]
fn both_ends_of_repetitions_and_classes_come_up() {
    let grammar = Format::Abnf.read("s = 1*63ALPHA *(\".\" %x100-FFF)").unwrap();
    let texts = Vec::from_iter(Sampler::new(&grammar, 0).unwrap().texts().take(2000));
    let counts = BTreeSet::from_iter(texts.iter().map(|t| t.find('.').unwrap_or(t.len())));
    assert_eq!((counts.first(), counts.last()), (Some(&1), Some(&63)));
    assert!(['\u{100}', '\u{FFF}'].iter().all(|&end| texts.iter().any(|t| t.contains(end))));
}

#[test]
fn weights_are_given_fitted_or_inverted() {
    let grammar = ebnf("s ::= item+  item ::= 'a' | 'b' | [cd]");
    let shares = |weights: &Weights| {
        let all = String::from_iter(
            Sampler::new(&grammar, 0).unwrap().weights(weights).texts().take(500),
        );
        ['a', 'b', 'c', 'd']
            .map(|c| (all.matches(c).count() as f64 * 8.0 / all.len() as f64).round() as u8)
    };
    assert_eq!(
        shares(&Weights::given(&grammar, [("item", [3.0, 1.0, 0.0])]).unwrap()),
        [6, 2, 0, 0]
    );
    let fitted = Weights::fit(&grammar, ["aaad".repeat(5)]).unwrap();
    assert_eq!(shares(&fitted), [6, 0, 0, 2]);
    assert!(matches!(shares(&fitted.inverted()), [0, 7 | 8, _, 0]));
    assert!(matches!(
        Weights::given(&grammar, [("item", [1.0])]),
        Err(WeightError::Miscount { .. })
    ));
}

#[test]
fn tokens_read_back_as_themselves() {
    let grammar = script();
    let mut sampler = Sampler::new(&grammar, 0).unwrap();
    let samples = Vec::from_iter(sampler.samples().take(500));
    let cover = sampler.cover_paths(2).unwrap();
    assert_eq!((samples.len(), cover.missed), (500, 0));
    for sample in samples.iter().chain(&cover.samples) {
        assert_eq!(grammar.terminals().split(sample.text()), sample.sentence(), "{sample:?}");
        assert!(is_derivation(&grammar, sample.tree()));
    }
    assert!(samples.iter().any(|sample| sample.text().contains('#')));
    assert!(sampler.examples().unwrap().iter().any(|text| text.contains("\"\u{2028}\"")));
}

#[test]
fn free_text_does_not_keep_samples_short() {
    let grammar = ebnf(
        "/* elenchus-ebnf: 2 */ page ::= ( TEXT | '<' NAME '>' page '</>' )*
         @terminals @contextual NAME ::= [a-z]+  TEXT ::= [^<]+  SPACE ::= ' ' -> skip",
    );
    let mut sampler = Sampler::new(&grammar, 0).unwrap().max_length(400).unwrap();
    let long = sampler.texts().take(60).filter(|text| text.len() > 200).count();
    assert!(long > 20, "{long}");
}

#[test]
fn tokens_that_get_in_each_other_s_way_do_not_keep_samples_short() {
    for rules in [
        // Nothing but a line break can follow a comment.
        "s ::= ( WORD | COMMENT | BREAK )*  @terminals  COMMENT ::= '#' [^#xA]*  BREAK ::= #xA",
        // An empty line has no `NEWLINE`.
        "s ::= WORD ( WORD | NEWLINE )*  @terminals @newlines",
        // Most short spellings of a key are numbers.
        "s ::= ( '=' ( NUMBER | KEY ) )*  @terminals @contextual
         NUMBER ::= [0-9]+  KEY ::= [0-9a-j]+",
    ] {
        let grammar = ebnf(&format!("{rules}  WORD ::= [a-z]+  SPACE ::= ' ' -> skip"));
        let mut sampler = Sampler::new(&grammar, 0).unwrap().max_length(400).unwrap();
        let long = sampler.texts().take(60).filter(|text| text.len() > 200).count();
        assert!(long > 20, "{long} of {rules}");
    }
}

#[test]
fn a_token_that_no_text_spells_is_never_needed() {
    let read = |rules| Format::Antlr.read(&format!("grammar G; {rules}")).unwrap();
    let mut sampler = Sampler::new(&read("s : 'a' | t 'b' ;  t : NEVER | NEVER t ;"), 0).unwrap();
    assert_eq!(sampler.examples().unwrap(), ["a"]);
    assert_eq!(sampler.cover_paths(2).map(|cover| (cover.paths, cover.missed)), Ok((1, 0)));
    assert_eq!(Sampler::new(&read("s : 'a' NEVER ;"), 0).unwrap_err(), SampleError::EmptyLanguage);
}

#[test]
fn a_bound_counts_characters_even_over_tokens() {
    let within = |bound| Sampler::new(&script(), 0).unwrap().max_length(bound);
    assert_eq!(within(4).unwrap().text().unwrap().len(), 4);
    assert!(matches!(within(2), Err(SampleError::NoShortWord { .. })));
}

#[test]
fn a_changed_byte_changes_little_of_a_long_sentence() {
    let sampler = Sampler::new(&json(), 0).unwrap().max_length(2000).unwrap();
    let mut kept = Vec::new();
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut bytes = Vec::from_iter((0..400).map(|_| rng.u8(..)));
        let before = sampler.decode(&bytes).unwrap().to_bytes();
        for _ in 0..20 {
            let at = rng.usize(..bytes.len());
            let old = std::mem::replace(&mut bytes[at], rng.u8(..));
            let after = sampler.decode(&bytes).unwrap().to_bytes();
            bytes[at] = old;
            let common = |(a, b): &(&u8, &u8)| a == b;
            let prefix = before.iter().zip(&after).take_while(common).count();
            let suffix = before.iter().rev().zip(after.iter().rev()).take_while(common).count();
            if before != after && before.len() > 50 {
                kept.push((prefix + suffix).min(before.len()) * 100 / before.len());
            }
        }
    }
    kept.sort_unstable();
    assert!(kept.len() > 200 && kept[kept.len() / 2] > 85, "{kept:?}");
}

#[test]
fn conflicts_of_tokens_and_conditions_do_not_add_up_along_a_sample() {
    let grammar = ebnf(
        "page ::= ( TEXT | tag page '</>' )*  tag ::= '<' key* '>'  key ::= NAME
         @distinct key in tag
         @terminals @contextual NAME ::= [a-z]+  TEXT ::= [^<]+  SPACE ::= ' ' -> skip",
    );
    let mut sampler = Sampler::new(&grammar, 0).unwrap().max_length(40_000).unwrap();
    let long = sampler.texts().take(20).filter(|text| text.len() > 20_000).count();
    assert!(long >= 5, "{long}");
}
