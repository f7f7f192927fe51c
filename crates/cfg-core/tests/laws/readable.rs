use cfg_core::{Grammar, Operator, SimpleGrammar};
use proptest::prelude::*;

use crate::{brute, random, random_simple};

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn rewriting_keeps_the_language(grammar in random_simple::grammar(6), seed: u64) {
        let readable = random_simple::disguise(&grammar, seed).readable();
        prop_assert_eq!(brute::language(&readable, 5), brute::language(&grammar.to_grammar(), 5));
    }

    #[test]
    fn rewriting_keeps_bytes_and_words(grammar in random::awkward_grammar()) {
        if let Ok(simple) = grammar.determinise_with(&cfg_core::run::Control::new().max_steps(20_000)) {
            let again: Grammar = simple.readable().to_string().parse().unwrap();
            prop_assert_eq!(brute::texts(&again, 4), brute::texts(&grammar, 4));
        }
    }
}

/// Determinising leaves no trace of how the grammar was written.
fn rewritten(text: &str) -> String {
    text.parse::<Grammar>().unwrap().determinise().unwrap().readable().to_string()
}

#[test]
fn json_reads_as_a_person_would_write_it() {
    let expected = r##"start ::= ws value ws
ws ::= [#x09#x0A#x0D#x20]*
value ::= string | number | list | map | "false" | "null" | "true"
string ::= '"' ( [^"#x00-#x1F#x5C] | "\" ( ["/bfnrt#x5C] | "u" hex hex hex hex ) )* '"'
number ::= "-"? ( "0" | [1-9] [0-9]* ) ( "." [0-9]+ )? ( [Ee] [+-]? [0-9]+ )?
list ::= "[" ws ( value ws ( "," ws value ws )* )? "]"
map ::= "{" ws ( pair ws ( "," ws pair ws )* )? "}"
hex ::= [0-9A-Fa-f]
pair ::= string ws ":" ws value
"##;
    let expected = expected.parse::<Grammar>().unwrap().to_string();
    assert_eq!(rewritten(random_simple::JSON), expected);
    assert_eq!(rewritten(random_simple::JSON_WITH_TOKENS), expected);
}

#[test]
fn tidy_grammars_come_back_as_they_were() {
    for text in [
        r#"value ::= "(" value ( " " value )* ")" | [a-z]+"#,
        r#"start ::= "cat" | "cattle" | "cow" | "sow""#,
        r#"start ::= [0-9a-z]+ ( "." [0-9a-z]+ )* ( ":" [0-9]+ )?"#,
        r#"start ::= ( "down" | "up" )+ "!""#,
        "/* terminals: spaces */\nstart ::= \"the\" \"big\"* [\"cat\" \"dog\"]",
        r#"start ::= " "* ( [0-9]+ ( "%" | "em" )? " "* ";" " "* )*"#,
        r#"start ::= ( [a-z]+ "=" [0-9] ";" )+"#,
        r#"start ::= """#,
    ] {
        assert_eq!(rewritten(text), text.parse::<Grammar>().unwrap().to_string());
    }
}

#[test]
fn an_empty_language_stays_empty() {
    let endless = SimpleGrammar::try_from(&"s ::= 'a' s".parse::<Grammar>().unwrap()).unwrap();
    assert!(endless.readable().is_empty());
}

#[test]
fn awkward_shapes_do_not_grow() {
    let family = |count: usize, rule: fn(usize) -> String| {
        (0..count).map(|i| format!("n{i} ::= {}\n", rule(i))).collect::<String>()
            + &format!("n{count} ::= 'z'\nn{} ::= 'y'", count + 1)
    };
    for text in [
        family(1_000, |i| format!("'a' n{}", i + 1)),
        family(1_000, |i| format!("'a' n{} | 'b'", i + 1)),
        family(1_000, |i| format!("'a' n{} | 'b' n{} | 'c' n{}", i + 1, i + 2, i / 2)),
        family(300, |i| format!("'(' n{0} ')' | '[' n{0} ']' | 'x'", i + 1)),
        format!(
            "s ::= {}",
            (0..500).map(|i| format!("#x{:X} s '.' n{i} | ", 0x100 + i)).collect::<String>()
        ) + "'z'\n"
            + &family(500, |i| format!("'a' n{} | 'b' s", i + 1)),
        family(100, |i| format!("'a' n{0} n{0}", i + 1)),
    ] {
        let simple = SimpleGrammar::try_from(&text.parse::<Grammar>().unwrap()).unwrap();
        let (raw, readable) = (simple.to_grammar().to_string(), simple.readable().to_string());
        assert!(readable.len() < 2 * raw.len(), "{} from {}", readable.len(), raw.len());
    }
}

#[test]
fn a_large_random_grammar_is_still_rewritten() {
    let grammars = (0..10).map(|seed| random_simple::generate(300, seed).merged());
    let readable = grammars.max_by_key(|grammar| grammar.nonterminals().len()).unwrap().readable();
    assert!(readable.nonterminals().any(|n| readable.operator(n) == Some(Operator::Group)));
}
