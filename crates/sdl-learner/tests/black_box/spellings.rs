//! Tokens with a syntax of their own: code, JSON or a regular expression in quotes, and glued names.

use cfg_core::Grammar;
use cfg_core::lexer::Token;
use sdl_learner::{Caveat, Learned, learn};

use crate::tokens::{EXPRESSIONS, LEXER, samples, share, with_tokens};
use crate::{accepts, oracle};

/// Statements `show X in VALUE;`, where `X` is `subject`.
fn showing(subject: &str, tokens: &str) -> Grammar {
    let rules = format!(r#"file ::= ( "show" ( {subject} ) "in" value ";" )+{EXPRESSIONS}"#);
    with_tokens(&rules, &format!("{LEXER}\n{tokens}"))
}

fn seeds(subjects: &[&str]) -> Vec<String> {
    let seed = |n: usize| {
        format!("show {} in f([x, \"y\"], !{n}) * 2 < 3; // note\n", subjects[n % subjects.len()])
    };
    (0..40).map(seed).collect()
}

#[track_caller]
fn assert_learns(target: &Grammar, shown: &[&str], valid: &[&str], invalid: &[&str]) -> Learned {
    let learned = learn(seeds(shown), oracle(target)).unwrap();
    for (subjects, is_valid) in [(shown, true), (valid, true), (invalid, false)] {
        for text in subjects.iter().map(|subject| format!("show {subject} in a;")) {
            assert_eq!(oracle(target)(&text), is_valid, "{text}");
            assert_eq!(accepts(&learned, &text), is_valid, "{text} in {}", learned.grammar);
        }
    }
    let precision = share(&samples(&learned.grammar, 2, 200), oracle(target));
    assert!(precision >= 0.95, "{precision} for {}", learned.grammar);
    learned
}

const SLASHED: &str = r#"PATTERN ::= "/" TERM+ ( "|" TERM* )* "/" [gi]*
    TERM ::= ( [^#x0A/()*+?|#x5B#x5C] | #x5C [^#x0A] | "(" ( "?" [:=!] )? TERM* ( "|" TERM* )* ")"
        | "[" ( [^#x0A#x5C#x5D] | #x5C [^#x0A] )+ "]" ) ( [*+?] "?"? )?"#;

#[test]
fn a_literal_can_hold_a_regular_expression() {
    let pattern = r#"PATTERN ::= "`" CHOICE "`"
        CHOICE ::= TERM* ( "|" TERM* )*
        TERM ::= ( [^#x0A`()*+?|#x5B#x5C] | #x5C [^#x0A] | "(" ( "?" [:=!] )? CHOICE ")"
            | "[" ( [^#x0A`#x5C#x5D] | #x5C [^#x0A] )+ "]" ) ( [*+?] "?"? )?"#;
    let rules = [r#"file ::= ( "find" PATTERN "in" value ";" )+"#, EXPRESSIONS].concat();
    let target = with_tokens(&rules, &format!("{LEXER}\n{pattern}"));
    let seeds =
        (0..40).map(|n| format!("find `a{n}+(b|c)` in f([x, \"y\"], !{n}) * 2 < 3; // note\n"));
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, r"find `^(?:[a-z_]\d*|(x)?){1,3}$` in a;"), "{}", learned.grammar);
    assert!(!accepts(&learned, "find `(a` in a;"));
    assert!(share(&samples(&learned.grammar, 2, 200), oracle(&target)) >= 0.97);
}

#[test]
fn a_regular_expression_has_flags_and_slashes_in_its_classes() {
    let target = showing("PATTERN", SLASHED);
    let shown = ["/[/](y)\\\\/", "/a+(b|c)*d/i", "/z[^/]{1,2}/ig"];
    assert_learns(&target, &shown, &["/[a/]{12}/gi", "/b/g"], &["/a/x", "/a/ g", "/(a/"]);
}

#[test]
fn a_regular_expression_is_found_where_only_strings_are_shown() {
    let rules = r#"file ::= ( "show" ( STRING | PATTERN ) "in" NAME+ ";" )+"#;
    let target = with_tokens(rules, &format!("{LEXER}\n{SLASHED}"));
    let seeds = (0..40).map(|n| format!("show \"{n}: a+b, (c*d) <e> [f]!\" in x y; // note\n"));
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, "show /a(b|c)*/g in x;"), "{}", learned.grammar);
}

#[test]
fn code_in_a_string_can_hold_such_a_string() {
    let template = r#"TEMPLATE ::= "`" ( [^`$] | "$"+ [^`${] | "$"+ "{" CODE "}" )* "$"* "`"
        CODE ::= " "* ATOM ( " + " ATOM )* " "*
        ATOM ::= [A-Z_a-z] [0-9A-Z_a-z]* ( "(" ( CODE ( "," CODE )* )? ")" )* | [0-9]+ ( "." [0-9]+ )? | TEMPLATE"#;
    let shown = ["`a ${b} c`", "`(${f(`d, ${e})`)};`"];
    let valid = ["`${g(h, 1) + `${`i`}`}`"];
    assert_learns(&showing("TEMPLATE", template), &shown, &valid, &["`${a +}`", "`${`a}`"]);
}

#[test]
fn a_literal_can_hold_json() {
    let target = showing("LITERAL", "LITERAL ::= '`' [^`]* '`'");
    let (lexer, mut parses) = (target.terminals().lexer().unwrap().clone(), oracle(&target));
    let is_json = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    // A bare word is a string, as it is in JMESPath.
    let is_literal = |body: &str| is_json(body) || is_json(&format!("\"{body}\""));
    let is_valid = |text: &str| {
        let body = |token: Token| text[token.span].strip_prefix('`')?.strip_suffix('`');
        parses(text) && lexer.tokens(text).unwrap().into_iter().filter_map(body).all(is_literal)
    };
    let learned = learn(seeds(&["`1`", "`\"a\"`", "`[\"b\", 2]`"]), is_valid).unwrap();
    assert!(accepts(&learned, r#"show `{"a": [1, {"b": "c"}]}` in x;"#), "{}", learned.grammar);
    assert!(!accepts(&learned, r#"show `{"a" 1}` in x;"#));
}

#[test]
fn a_name_after_a_prefix_has_digits_and_escapes() {
    let prefixed =
        r#"PREFIXED ::= [a-z_] [a-z_0-9]* ":" ( [a-z_0-9] | "%" [0-9A-Fa-f] [0-9A-Fa-f] )+"#;
    let target = showing("PREFIXED", prefixed);
    assert_learns(&target, &["p:name", "q:0", "p:a%20b"], &["r:7z%2F"], &["p: a", "p:%2z"]);
}

#[test]
fn a_keyword_that_is_glued_to_a_token_stays_a_name_elsewhere() {
    let target = showing("RAW | NAME", r#"RAW ::= "'" [^']* "'" "i"?"#);
    assert_learns(&target, &["'a'i", "'b'", "c"], &["i", "'d'i"], &["'a'j", "'a' i"]);
}

#[test]
fn one_seed_with_a_strange_token_does_not_spoil_the_others() {
    // Junk passes after the bracket, as it does in no other seed.
    let target = showing("NAME | ODD", r##"ODD ::= "#odd)" [^#x20]*"##);
    let mut seeds = seeds(&["a"]);
    seeds.push("show #odd)x in a;".into());
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, "show b in (g(1) + c) * 2;"), "{}", learned.grammar);
    for caveat in &learned.caveats {
        if let Caveat::SeedsRejected { indices, .. } = caveat {
            assert_eq!(indices, &[40]);
        }
    }
}

#[test]
fn numbers_and_strings_are_found_where_only_names_are_shown() {
    let target = showing("NAME", "");
    let seeds = (b'a'..=b'z')
        .map(|name| format!("show {} in f([x, y], !z) * u < v + w == t; // note\n", name as char));
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, r#"show a in f(1.5, "b c") + 20;"#), "{}", learned.grammar);
}

#[test]
fn a_doubled_prefix_is_no_part_of_a_name() {
    let target = showing("PSEUDO", r#"PSEUDO ::= ":" ":"? [a-z_] [a-z_0-9]*"#);
    assert_learns(&target, &[":hover", "::after"], &["::before"], &[":::a", ": a"]);
}

#[test]
fn a_first_string_with_a_prefix_does_not_stand_for_the_plain_ones() {
    let tokens = r#"
        RAW ::= "r'" [^']* "'"
        ESCAPED ::= "'" ( [^'#x5C] | #x5C ['n#x5C] )* "'""#;
    let target = showing("RAW | ESCAPED", tokens);
    assert_learns(&target, &["r'a'", "'b'"], &[r"'it\'s'", r"r'\q'"], &[r"'\q'"]);
}

#[test]
fn numbers_take_any_suffix_and_names_several_underscores() {
    let rules = format!(r#"file ::= ( "show" ( value | "_" ) "in" value ";" )+{EXPRESSIONS}"#);
    let lexer = LEXER
        .replace("[a-z_] [a-z_0-9]*", r#""_"* [a-z] [a-z_0-9]*"#)
        .replace("[0-9]+ )?", "[0-9]+ )? ( [a-z] [0-9A-Za-z]* )?");
    let target = with_tokens(&rules, &lexer);
    assert_learns(&target, &["1px", "2.5", "_a"], &["3kg", "0.5m2", "__b"], &["1 px", "__"]);
}

#[test]
fn a_comment_that_nests_does_not_end_in_half_an_opener() {
    let mut parses = oracle(&showing("NAME", ""));
    // Each opener needs a closer before the next.
    let is_valid = |text: &str| {
        let mut parts = text.split("/*");
        let first = parts.next();
        let rests = parts.map(|part| Some(part.split_once("*/")?.1));
        let code = Option::<Vec<_>>::from_iter([first].into_iter().chain(rests));
        code.is_some_and(|code| parses(&code.join(" ")))
    };
    let learned = learn(seeds(&["a /* b */"]), is_valid).unwrap();
    assert!(accepts(&learned, "show a /* b/c */ in d;"), "{}", learned.grammar);
    assert!(!accepts(&learned, "show a /* b/*/ in d;"), "{}", learned.grammar);
}

#[test]
fn code_that_begins_like_a_skipped_first_line_is_no_comment() {
    let rules = r##"file ::= ( ( "#" "!" "[" NAME "]" )? "show" value "in" value ";" )*"##;
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), LEXER);
    let mut parses = oracle(&target);
    let is_valid = |text: &str| {
        let is_skipped = text.starts_with("#!") && !text.starts_with("#![");
        parses(if is_skipped { text.split_once('\n').map_or("", |(_, rest)| rest) } else { text })
    };
    let mut seeds = seeds(&["a"]);
    seeds.push("#![strict]\nshow a in b;".into());
    let learned = learn(seeds, is_valid).unwrap();
    assert!(accepts(&learned, "show a in b; #![lax] show c in d;"), "{}", learned.grammar);
    assert!(!accepts(&learned, "show a in b; #! note\n"), "{}", learned.grammar);
}
