//! ANTLR 4's grammars.

use cfg_core::{Format, Grammar, GrammarReader, Parser};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{all_texts, check, config, read, read_files, refuse};

fn combined(rules: &str) -> Grammar {
    read(Format::Antlr, &format!("grammar G; {rules}"))
}

#[test]
fn what_only_concerns_generated_code_is_dropped() {
    let grammar = combined(
        r#"options { language = Java; } tokens { NEVER } @parser::members { char c = '}'; // it's }
           }
           /** doc */ list[int n] returns [int[] all] locals [int i] throws a.B @init { "}"; }
             : <assoc=left> first=ID ( ',' rest+=item[1] { count++; } )*? # Some
             | NEVER ( options { greedy = false; } : ) # None
             ; catch [E e] { } finally { }
           item[int n] : ID<node=X> ;  ID : [a-z]+ ;"#,
    );
    check(&grammar, &["a,b"], &["", "a,"]);
}

#[test]
fn tokens_are_chosen_as_antlr_chooses_them() {
    let grammar = combined(
        r#"s : ( 'if' ID | LATE | STRING | ~( ID | 'if' | STRING | OTHER ) '!' | Hidden )+ EOF ;
           ID : [a-z] [\p{Greek}\-]* | 'late' ;  LATE : 'late' ;  OTHER : '0'..'9' | '\u{1F600}' ;
           STRING : '"' ( '\\"' | . )*? '"' ;  fragment Hidden : '?' ;
           COMMENT : '/*' ( COMMENT | . )*? '*/' -> channel(HIDDEN) ;
           LINE : '#' .*? ( '\n' | EOF ) -> skip ;  SPACE : ' ' -> skip ;"#,
    );
    let valid = ["if aλ-", "if late", r#""a\"b" "c""#, "/* /* */ */!! # end"];
    check(&grammar, &valid, &["late", "if if", r#""a"b""#, "0!", "😀!", "?"]);
}

/// So the shorter match does not end the longer. The answers are those of ANTLR 4.13.2.
#[test]
fn a_non_greedy_plus_is_greedy_until_its_first_turn() {
    check(&combined("s : A EOF ;  A : 'a' ( 'b' | 'b' 'c'+? 'd' ) ;"), &["ab", "abcd"], &["abc"]);
}

#[test]
fn unicode_properties_name_categories_scripts_and_blocks() {
    let grammar =
        combined(r"s : A ; A : [\p{Lu}] [\P{Script=Latin}] [\p{InBasic_Latin}] [\p{Alnum}] ;");
    check(&grammar, &["Éж~٣"], &["éж~1", "Éz~1", "Éжé1", "Éж~_"]);
}

#[test]
fn letter_case_is_set_for_the_grammar_or_a_rule() {
    let rules = "options { caseInsensitive = true; } s : 'é' A B ; A : ~[a-c] [_`a-c] ;
                 B options { caseInsensitive = false; } : 'q' ;";
    check(&combined(rules), &["ÉdBq"], &["éAbq", "édbQ"]);
}

#[test]
fn split_grammars_have_modes_and_imports() {
    let files = [
        ("g/P.g4", "parser grammar P; options { tokenVocab = L; } import Q; s : t* EOF; u : '=' ;"),
        ("g/Q.g4", "parser grammar Q; t : ID | STRING | u ; u : ID ID ;"),
        (
            "g/L.g4",
            "lexer grammar L; import M; EQ : '=' ; OPEN : '<' -> more, pushMode(IN) ; ID : 'x' ;
                    mode IN; CLOSE : '>' -> type(STRING), popMode ; ANY : . -> more ;",
        ),
        ("g/M.g4", "lexer grammar M; import L; ID : 'y' ; STRING : '$' ;"),
    ];
    check(&read_files(GrammarReader::new(), &files).unwrap(), &["x<a=b>$="], &["y", "<a"]);
    check(&read_files(GrammarReader::new().start("u"), &files).unwrap(), &["="], &["x"]);
    let error = read_files(GrammarReader::new(), &files[..2]).unwrap_err().to_string();
    assert_eq!(error, "g/P.g4:1:42: the grammar L is needed: no g/L.g4");
}

#[test]
fn the_end_of_the_input_can_be_matched_again() {
    let grammar = combined("line : 'a' ( ';' | EOF ) ; file : line+ 'b'? EOF ;");
    check(&grammar, &["a", "a;", "a;a", "a;b"], &["aa", "ab", ""]);
    check(&combined("s : ( 'a' end )+ ; end : ';' | EOF ;"), &["a;", "a;a"], &["aa"]);
}

#[test]
fn code_that_decides_the_language_is_refused_unless_ignored() {
    let text = "grammar G;\ns : {ok()}?<fail='no'> A ;\nA : 'a' { more(); } ;";
    refuse(
        Format::Antlr,
        &[
            (text, "2:5: the code in a predicate"),
            (&text.replace("{ok()}?", ""), "3:9: the code in an action of the lexer"),
            ("grammar G; s : t ;", "1:16: \"t\" is not defined"),
            ("grammar G; s : A ; A : [\\p{Nope}] ;", "1:25: the Unicode property"),
            ("grammar G; s : 'a' t : 'b' ;", "1:22: expected an element"),
            ("parser grammar P; s : A ;", "1:16: a parser grammar needs a lexer"),
            ("lexer grammar L; A : 'a' ;", "1:15: a lexer grammar has no syntax"),
        ],
    );
    check(&GrammarReader::new().ignore_code().read(Format::Antlr, text).unwrap(), &["a"], &[""]);
}

#[test]
fn earlier_alternatives_bind_more_tightly() {
    let grammar =
        combined("e : <assoc=right> e '^' e | '-' e | e '*' e | e ( '+' | '-' ) e | 'a' ;");
    let ladder = r#"e ::= e ( "+" | "-" ) e_2 | e_2
e_2 ::= e_2 "*" e_3 | e_3
e_3 ::= "-" e_3 | e_4
e_4 ::= e_5 "^" "-"* e_4 | e_5
e_5 ::= "a"
"#;
    assert!(grammar.to_string().contains(ladder), "{grammar}");
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn precedence_keeps_the_sentences_and_leaves_one_tree(
        shapes in vec(select(vec!["e ! e", "<assoc=right> e ! e", "! e", "e !"]), 1..=4),
    ) {
        let marks = ["+", "*", "-", "^"];
        let operators = shapes.iter().zip(marks).map(|(shape, mark)| shape.replace('!', &format!("'{mark}'")));
        let alternatives = Vec::from_iter(operators).join(" | ") + " | 'a'";
        let ladder = Parser::new(&combined(&format!("e : {alternatives} ;")));
        let flat = Parser::new(&read(Format::Ebnf, &format!("e ::= {}", alternatives.replace("<assoc=right>", ""))));
        for text in all_texts(&[&["a"], &marks[..shapes.len()]].concat(), 5) {
            let is_sentence = flat.accepts(&*text).unwrap();
            prop_assert_eq!(ladder.forest(&*text).ok().map(|f| f.is_ambiguous()), is_sentence.then_some(false), "{}", text);
        }
    }
}
