//! Going on from a given grammar.

use cfg_core::{Grammar, Parser, TerminalKind};
use sdl_learner::{Error, Learned, Options, learn, learn_with};

use crate::tokens::{recall, samples, script, share};
use crate::{JSON_SEEDS, accepts, is_json, oracle};

fn revise(from: &Grammar, seeds: &[impl AsRef<[u8]>], oracle: impl FnMut(&str) -> bool) -> Learned {
    learn_with(seeds, oracle, &Options { from: Some(from.clone()), ..Options::default() }).unwrap()
}

fn edited(grammar: &Grammar, old: &str, new: &str) -> Grammar {
    let text = grammar.to_string();
    assert!(text.contains(old), "{text}");
    text.replace(old, new).parse().unwrap()
}

/// The rules of `grammar` that `other` does not have word for word, by name.
fn changed(grammar: &Grammar, other: &Grammar) -> Vec<String> {
    let text = |grammar: &Grammar| grammar.to_string().replace("\n ", " ");
    let (ours, theirs) = (text(grammar), text(other));
    let rules = ours.lines().filter(|line| !theirs.lines().any(|other| other == *line));
    rules.filter_map(|line| Some(line.split_once(" ::=")?.0.to_owned())).collect()
}

#[test]
fn a_right_grammar_comes_back_as_it_was() {
    let (target, seeds) = (script(), samples(&script(), 0, 50));
    let learned = revise(&target, &seeds, oracle(&target));
    assert_eq!(learned.grammar.to_string(), target.trim().to_string());
    assert!(!learned.is_approximate(), "{}", learned.summary());
    let afresh = learn(&seeds, oracle(&target)).unwrap();
    assert!(5 * learned.statistics.queries <= afresh.statistics.queries);
}

#[test]
fn a_new_statement_and_operator_join_the_rules_that_they_belong_to() {
    let old = script();
    let new = edited(&old, r#""break" ";""#, r#""break" ";" | "emit" value "=>" NAME ";""#);
    let new = edited(&new, r#""!" operand"#, r#""!" operand | "~" operand"#);
    let mut seeds = samples(&old, 0, 30);
    seeds.extend(["while a { emit f(1)=>b; }".into(), "let a = [~b];".into()]);
    let learned = revise(&old, &seeds, oracle(&new));
    assert_eq!(changed(&learned.grammar, &old), ["statement", "operand"], "{}", learned.grammar);
    assert_eq!(recall(&learned, &samples(&new, 1, 300)), 1.0, "{}", learned.grammar);
    assert_eq!(share(&samples(&learned.grammar, 2, 300), oracle(&new)), 1.0, "{}", learned.grammar);
    assert!(!accepts(&learned, "let emit = 1;"));
}

#[test]
fn whole_files_are_cut_to_the_lines_that_fail() {
    let old = script();
    let new = edited(&old, r#""break" ";""#, r#""break" ";" | "emit" value ";""#);
    let file = |seed| samples(&old, seed, 100).join("\n");
    let line = "while a { emit f(1); }";
    let with = |seeds: &[String]| revise(&old, seeds, oracle(&new));
    let learned = with(&[file(0), [&file(1), line, &file(2)].join("\n")]);
    assert_eq!(changed(&learned.grammar, &old), ["statement"], "{}", learned.grammar);
    assert!(accepts(&learned, "emit [1];"), "{}", learned.grammar);
    let from_snippets = with(&[samples(&old, 0, 30), vec![line.into()]].concat());
    assert!(learned.statistics.queries <= 2 * from_snippets.statistics.queries);
}

#[test]
fn what_the_program_no_longer_takes_is_deleted() {
    let old = script();
    let new = edited(&old, r#"| "!" operand"#, "");
    let learned = revise(&old, &samples(&new, 0, 30), oracle(&new));
    assert_eq!(changed(&learned.grammar, &old), ["operand"], "{}", learned.grammar);
    assert_eq!(changed(&learned.grammar, &new), [""; 0], "{}", learned.grammar);
}

#[test]
fn the_item_of_a_repetition_is_edited_in_its_own_rule() {
    for repetition in ["item*", "item+", "item ( ',' item )*"] {
        let grammar = |item: &str| -> Grammar {
            format!("list ::= '(' {repetition} ')'\nitem ::= [{item}]").parse().unwrap()
        };
        let right = grammar("0-9");
        for wrong in ["0-9a", "0-7", "0-7a"] {
            let learned = revise(&grammar(wrong), &["(1)"], oracle(&right));
            assert_eq!(learned.grammar.to_string(), right.to_string(), "from [{wrong}]");
        }
    }
}

#[test]
fn a_grammar_over_characters_is_mended_without_seeds_for_the_fault() {
    let right = learn(JSON_SEEDS, is_json).unwrap().grammar;
    let wrong = edited(&edited(&right, r#""-"? "#, ""), r#""null""#, r#""null" | "nil""#);
    let learned = revise(&wrong, &["[1, true]", r#"{"a": "b"}"#], is_json);
    let parser = Parser::new(&learned.grammar);
    for text in samples(&right, 1, 300) {
        assert_eq!(parser.accepts(text.as_str()), Ok(true), "{text} in {}", learned.grammar);
    }
    assert_eq!(share(&samples(&learned.grammar, 2, 300), is_json), 1.0, "{}", learned.grammar);
    let named = wrong.nonterminals().filter(|&head| wrong.operator(head).is_none());
    assert!(
        named.map(|head| wrong.name(head)).all(|name| learned.grammar.nonterminal(name).is_some())
    );
}

#[test]
fn a_missing_letter_is_found_at_any_random_seed() {
    let wrong = edited(&learn(JSON_SEEDS, is_json).unwrap().grammar, r#""-"? "#, "");
    for seed in 1..5 {
        let options = Options { from: Some(wrong.clone()), seed, ..Options::default() };
        let learned = learn_with(["[1]"], is_json, &options).unwrap();
        assert!(accepts(&learned, "[-1, -0.5]"), "{}", learned.grammar);
    }
}

#[test]
fn a_fault_that_no_rule_can_mend_is_named() {
    let digits: Grammar = "number ::= [0-9]+".parse().unwrap();
    let is_prime =
        |text: &str| text.parse().is_ok_and(|n: u16| n > 1 && (2..n).all(|d| !n.is_multiple_of(d)));
    assert!(revise(&digits, &["7", "101"], is_prime).is_approximate());
}

#[test]
fn a_grammar_over_text_is_refused_for_bytes() {
    let options = Options { kind: TerminalKind::Bytes, from: Some(script()), ..Options::default() };
    assert!(matches!(learn_with(["a"], |_: &str| true, &options), Err(Error::OtherTerminals)));
}
