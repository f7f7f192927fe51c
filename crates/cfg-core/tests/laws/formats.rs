use std::collections::BTreeSet;

use cfg_core::{BuildError, Format, Grammar, Parser, TerminalKind, WriteError};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{brute, random};

proptest! {
    #![proptest_config(random::config(500))]

    #[test]
    fn ebnf_keeps_the_language_and_the_kind(grammar in random::awkward_grammar()) {
        let text = grammar.to_string();
        let again: Grammar = text.parse().map_err(|e| TestCaseError::fail(format!("{text}{e}")))?;
        prop_assert_eq!(again.terminals().kind(), grammar.terminals().kind());
        prop_assert_eq!(brute::texts(&again, 4), brute::texts(&grammar, 4), "{}", text);
    }

    #[test]
    fn json_keeps_the_texts(grammar in random::awkward_grammar()) {
        let text = Format::Json.write(&grammar).unwrap();
        let again = Format::Json.read(&text).unwrap();
        let longest = if let TerminalKind::Words(_) = grammar.terminals().kind() { 7 } else { 4 };
        let expected: BTreeSet<String> =
            brute::texts(&grammar, 4).into_iter().filter(|t| t.chars().count() <= longest).collect();
        prop_assert_eq!(brute::texts(&again, longest), expected, "{}", text);
    }

    #[test]
    fn printing_what_was_read_changes_nothing(grammar in random::awkward_grammar()) {
        let reread = |grammar: &Grammar| grammar.to_string().parse::<Grammar>().unwrap();
        // The first rounds drop needless parentheses, and then alternatives that have become equal.
        let settled = reread(&reread(&reread(&grammar)));
        prop_assert_eq!(reread(&settled).to_string(), settled.to_string());
    }

    #[test]
    fn abnf_repetition_is_exact_and_unambiguous(min in 0..4_usize, more in 0..4_usize, is_open: bool) {
        let max = if is_open { String::new() } else { (min + more).to_string() };
        let parser = Parser::new(&Format::Abnf.read(&format!("s = {min}*{max}(\"ab\" / \"c\")")).unwrap());
        for count in 0..9 {
            let text: String = ["aB", "c"].into_iter().cycle().take(count).collect();
            let is_word = min <= count && (is_open || count <= min + more);
            prop_assert_eq!(parser.forest(&*text).ok().map(|f| f.is_ambiguous()), is_word.then_some(false));
        }
    }

    #[test]
    fn no_text_makes_a_reader_panic(pieces in vec(select(PIECES), 0..12)) {
        for (format, opening) in [(Format::Ebnf, "s ::= "), (Format::Abnf, "s = "), (Format::Json, "{\"<start>\":")] {
            let text = opening.to_owned() + &pieces.concat();
            if let Err(error) = format.read(&text) {
                prop_assert!(error.line <= 1 + text.matches('\n').count());
            }
        }
    }
}

const PIECES: &[&str] = &[
    "s", "é", " ", "\n", "(", ")", "[", "]", "^", "-", "\"", "'", "#x", "%x", "%s", "D800", "2",
    "*", "?", "|", "/", "/*", "<", ">", "::=", "=", ".", "\\", "}",
];

fn texts(format: Format, text: &str) -> Vec<String> {
    Vec::from_iter(brute::texts(&format.read(text).unwrap(), 4))
}

#[test]
fn version_1_of_ebnf_opens_and_prints_as_it_was_saved() {
    let saved = include_str!("../fixtures/version-1.ebnf");
    for text in [saved.to_owned(), format!("\u{FEFF}\r\n{}", saved.replace('\n', "\r\n\r\n"))] {
        let grammar: Grammar = text.parse().unwrap();
        assert_eq!(grammar.to_string(), saved);
        assert!(Parser::new(&grammar).accepts("ÿxé\0ok\"\n").unwrap());
    }
}

#[test]
fn operators_print_as_written_and_add_no_ambiguity() {
    let text =
        "list ::= \"[\" ( item ( \",\" item )* )? \"]\"\nitem ::= ( \"null\" | [0-9] )+ | list\n";
    let grammar: Grammar = text.parse().unwrap();
    assert_eq!(grammar.to_string(), text);
    assert!(grammar.is_ll1());
}

#[test]
fn an_auxiliary_nonterminal_is_not_the_callers_to_change() {
    let mut builder = Grammar::builder();
    let letter = builder.body(&[&'a']);
    let letters = builder.star([letter]);
    let star = builder.nonterminal("star");
    builder.rule(star, &[&letters, &'b']);
    assert_eq!(builder.clone().build(star).unwrap().to_string(), "star ::= \"a\"* \"b\"\n");
    builder.rule(letters.as_nonterminal().unwrap(), &[&'c']);
    assert_eq!(builder.build(star).unwrap_err(), BuildError::ExtendedOperator);
}

#[test]
fn deep_and_shared_operators_print_in_linear_size() {
    let mut builder = Grammar::builder();
    let mut symbol = builder.class('a'.into());
    for _ in 0..10_000 {
        let twice = builder.body(&[&symbol, &symbol]);
        symbol = builder.optional([twice]);
    }
    let text = builder.build(symbol.as_nonterminal().unwrap()).unwrap().to_string();
    assert!(text.len() < 2_000_000 && text.parse::<Grammar>().is_ok());
}

#[test]
fn ebnf_subtracts_classes() {
    let text = "s ::= letter - ( 'b' | [c-e] ) - 'g'  letter ::= [a-f] | 'g'";
    assert_eq!(texts(Format::Ebnf, text), ["a", "f"]);
}

#[test]
fn abnf_follows_its_rfcs() {
    let read = |text| texts(Format::Abnf, text);
    assert_eq!(
        read("   s = \"a\" %s\"b\" ; note\r\n       %d33.63\r\n   S =/ %b110000-110001"),
        ["0", "1", "Ab!?", "ab!?"]
    );
    assert_eq!(read("s = [Bit] 0<prose> crlf"), ["\r\n", "0\r\n", "1\r\n"]);
    assert_eq!(read("s = DIGIT\ndigit = %x78"), ["x"]);
    assert_eq!(read("s = HEXDIG").len(), 22);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let deep = |open: &str| open.repeat(100_000);
    for (format, text, expected) in [
        (Format::Ebnf, "s ::= 'é' t\r\nt ::= 'é' u", "2:11: \"u\" is not defined"),
        (Format::Ebnf, "s ::= 'a'\ns ::= 'b'", "2:1: \"s\" is defined twice"),
        (Format::Ebnf, "s ::= 'a\nt ::= 'b'", "1:7: no closing `'`"),
        (Format::Ebnf, "s ::= 'a' |\nt ::= 'b'", "2:1: expected an expression"),
        (Format::Ebnf, "s ::= [ \\t]", "1:9: ebnf has no backslash escapes"),
        (Format::Ebnf, "s ::= [z-a]", "1:8: this range runs backwards"),
        (Format::Ebnf, "s ::= t - 'a'  t ::= '(' t? ')'", "1:9: both sides of `-` must be regular"),
        (Format::Ebnf, "/* terminals: bytes */ s ::= '€'", "1:30: '€' is not a byte"),
        (Format::Ebnf, "/* elenchus-ebnf: 3 */ s ::= 'a'", "1:1: this release reads ebnf up to"),
        (Format::Ebnf, " ", "1:1: the grammar has no rules"),
        (Format::Ebnf, &format!("s ::= {}", deep("(")), "1:207: the limit of 200 levels"),
        (Format::Ebnf, &format!("s ::= s{}", deep("*")), "1:208: the limit of 200 levels"),
        (Format::Abnf, &format!("s = {}", deep("*[")), "1:406: the limit of 200 levels"),
        (Format::Abnf, "s = 9999999999\"a\"", "1:5: the limit of 100000 copies"),
        (Format::Abnf, "s = t\nt = <prose>", "2:5: prose"),
        (Format::Abnf, "s = t\n", "1:5: \"t\" is not defined"),
        (Format::Json, "{\"<start>\": [],\n \"é\": [[1]]}", "2:9: invalid type: integer"),
        (Format::Json, "{\"<start>\": [], \"<start>\": []}", "1:25: \"<start>\" is defined twice"),
        (Format::Json, "{}", "1:1: the grammar has no rules"),
    ] {
        let error = format.read(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error} is not {expected}");
    }
}

#[test]
fn nautilus_keeps_backslashes_and_braces_apart() {
    let grammar: Grammar = r"s ::= '\' s | '\{}'".parse().unwrap();
    let rules: Vec<[String; 2]> =
        serde_json::from_str(&Format::Nautilus.write(&grammar).unwrap()).unwrap();
    assert_eq!(rules, [["S", "{BACKSLASH}{S}"], ["S", r"\\{\}"], ["BACKSLASH", r"\"]]);
}

#[test]
fn what_a_format_cannot_say_is_refused() {
    let refusal = |format: Format, text: &str| format.write(&text.parse().unwrap()).unwrap_err();
    assert!(matches!(refusal(Format::Json, "s ::= [^a]"), WriteError::WideClass { .. }));
    assert_eq!(refusal(Format::Lark, "s ::= s"), WriteError::EmptyLanguage);
    assert_eq!(refusal(Format::Gbnf, "/* terminals: bytes */ s ::= #xFF"), WriteError::NotText);
}

#[test]
fn characters_that_cannot_be_seen_are_written_as_codes() {
    // Unicode counts the Hangul filler as a letter, and the blank Braille cell as a symbol.
    let grammar: Grammar = "s ::= 'é\u{3164}\u{2800}\u{301}'".parse().unwrap();
    assert_eq!(grammar.to_string(), "s ::= \"é\" #x3164 #x2800 #x301\n");
}
