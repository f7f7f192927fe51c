//! EBNF as the W3C prints it.

use cfg_core::{Format, Grammar, GrammarReader, Parser};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{all_texts, check, config, read, read_files, refuse};

fn regular() -> impl Strategy<Value = String> {
    let leaf = select(vec!["'a'", "'b'", "[ab]", "[^a]", "'ab'", "''", "list"]);
    leaf.prop_map(str::to_owned).prop_recursive(4, 12, 2, |inner| {
        let mark = select(vec!["*", "+", "?", "{2}", "{1,3}"]);
        prop_oneof![
            (inner.clone(), select(vec![" ", " | ", " - "]), inner.clone())
                .prop_map(|(x, mark, y)| format!("(({x}){mark}({y}))")),
            (inner, mark).prop_map(|(x, mark)| format!("({x}){mark}")),
        ]
    })
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_difference_has_the_words_of_one_side_only(left in regular(), right in regular()) {
        let parser = |body: &str| Parser::new(&read(Format::Ebnf, &format!("s ::= {body}  list ::= list 'c' | 'b'")));
        let (difference, left, right) = (parser(&format!("({left}) - ({right})")), parser(&left), parser(&right));
        for text in all_texts(&["a", "b", "c"], 4) {
            let is_word = left.accepts(&*text).unwrap() && !right.accepts(&*text).unwrap();
            prop_assert_eq!(difference.forest(&*text).ok().map(|f| f.is_ambiguous()), is_word.then_some(false), "{}", text);
        }
    }
}

#[test]
fn numbers_and_notes_are_not_classes() {
    let text = "
        [1]  tag  ::= '<' name [01] [WFC: Unique
                      Att Spec] | text [ vc: Valid ]
        [2]  name ::= [a-z]+ - ( [Xx] 'ml' )
        [2a]
        text ::= [^<&]* - ( [^<&]* ']]>' [^<&]* )";
    check(
        &read(Format::Ebnf, text),
        &["<xm0", "<xmls1", "a]]", ""],
        &["<xml0", "<a02", "a]]>b", "<a0W"],
    );
    check(&read(Format::Ebnf, "s ::= t\n[2] t ::= 'a'"), &["a"], &["a2"]);
    check(&read(Format::Ebnf, "s ::= t\n  [12]\nt ::= [3] u ::= ''"), &["31", "32"], &["3"]);
}

#[test]
fn what_is_surely_an_escape_is_refused() {
    for class in [r"[\x00-\x1F]", r"[\d]", r"[a\-z]", r"[^\s]", r"[\u0041]", r"[\.]", r"[\(\)]"] {
        let error = format!("s ::= {class}").parse::<Grammar>().unwrap_err();
        assert!(error.message.contains("no backslash escapes"), "{class}: {error}");
    }
    let kept = r#"s ::= [tbnrf\"'] [^'\] [\\] "\d" '\x00'"#;
    check(&read(Format::Ebnf, kept), &[r"\a\\d\x00"], &[r"\\\\d\x00"]);
}

#[test]
fn repetitions_are_counted() {
    let grammar = read(Format::Ebnf, "s ::= 'a'{2} 'b'{,1} 'c'{ 1, 2 } 'd'{2,}");
    check(&grammar, &["aacdd", "aabccddd"], &["acdd", "aabbcdd", "aacccdd", "aacd"]);
    assert!(!grammar.to_string().contains('{'), "version 1 has no counts");
    refuse(
        Format::Ebnf,
        &[("s ::= 'a'{3,2}", "1:10: this repetition's"), ("s ::= 'a'{}", "1:11: expected a count")],
    );
}

#[test]
fn terminals_are_tokens_with_space_between() {
    let rules = r"query ::= 'ASK' ( VAR | NIL | [+-] )+  # the syntax
                  Productions for terminals:  VAR ::= '?' X  X ::= 'x'+  NIL ::= '(' ' '* ')'";
    let grammar =
        GrammarReader::new().skip("' ' | '#' [^#xA]* #xA").caseless().read(Format::Ebnf, rules);
    check(&grammar.unwrap(), &["ask?x", " Ask ?xx#c\n( ) + "], &["ASK ? x", "ASK ?X", "A SK ?x"]);
    let token = GrammarReader::new().start("VAR").read(Format::Ebnf, rules);
    check(&token.unwrap(), &["?xx"], &["ASK?x"]);
}

#[test]
fn without_a_heading_the_tokens_are_inferred() {
    let rules = "call ::= Name '(' sign Number ( ',' call )* ')'  Name ::= Letter Letter*
                 Letter ::= [a-z]  Number ::= [0-9]+  sign ::= [+-]?";
    let grammar = GrammarReader::new().skip("' '").read(Format::Ebnf, rules).unwrap();
    check(&grammar, &["ab ( 12 , f(- 1) )"], &["a b(1)", "f(1 2)"]);
}

#[test]
fn options_choose_the_start_and_the_case() {
    let read = |reader: GrammarReader| reader.read(Format::Ebnf, "s ::= t t  t ::= 'ab' [c]");
    check(&read(GrammarReader::new().start("t").caseless()).unwrap(), &["aBc"], &["abC", "abcabc"]);
    let message = |reader| read(reader).unwrap_err().to_string();
    assert_eq!(message(GrammarReader::new().start("u")), "no rule of the syntax is called \"u\"");
    assert!(message(GrammarReader::new().skip("' ' |")).starts_with("--skip:1:6: expected an"));
}

#[test]
fn a_link_is_followed_into_an_imported_file() {
    let files = [
        ("names.ebnf", "QName ::= Name ':' Name  Name ::= [http://www.w3.org/TR/xml#NT-Name]"),
        ("xml.ebnf", "document ::= Name '!'  Name ::= [a-z]+"),
    ];
    check(&read_files(GrammarReader::new().import("xml.ebnf"), &files).unwrap(), &["a:bc"], &["h"]);
    let error = read_files(GrammarReader::new(), &files).unwrap_err().to_string();
    assert!(error.starts_with("names.ebnf:1:35: prose"), "{error}");
}

#[test]
fn yacker_s_grammars_have_escapes() {
    let text = r##"[1] s ::= STRING+  @terminals
        [2] STRING ::= '"' ( [^\"\\] | '\\' [n\\\"\]] )* '"'
        @pass ::= [ \t\r\n]+ | "#" [^\r\n]*"##;
    check(&read(Format::Ebnf, text), &["\"a\\n\\]\"\t# t\n\"\""], &[r#""\t""#, r#""" t"#]);
}

#[test]
fn xpath_marks_its_tokens_and_reserves_no_keyword() {
    let files = [
        (
            "path.ebnf",
            r#"[1] Path ::= Step ( "div" Step )*   [2] Step ::= Name | Wildcard
            <?TOKENS?>
            [3] Wildcard ::= Name ":" "*"  /* ws: explicit */
            [4] Name ::= [http://www.w3.org/TR/REC-xml-names/#NT-NCName]Names /* xgc: version */"#,
        ),
        ("names.ebnf", "NCName ::= [a-z]+"),
    ];
    let grammar =
        read_files(GrammarReader::new().skip("' '").import("names.ebnf"), &files).unwrap();
    check(&grammar, &["a div b:*", "div div div"], &["a : *", "a divb", "div div"]);
}

#[test]
fn what_is_both_a_token_and_skipped_is_skipped_where_the_token_cannot_come() {
    let text = "lines ::= WORD? ( EOL WORD )* EOL?  @terminals  WORD ::= [a-z]+  EOL ::= #xA+";
    let reader = GrammarReader::new().skip("[ #xA] | '#' [^#xA]*");
    let grammar = reader.read(Format::Ebnf, text).unwrap();
    check(&grammar, &["a\nb", "# one\n# two\n \na # three\n"], &["a b"]);
}
