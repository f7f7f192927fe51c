//! Exports of grammars with tokens, read back. `.ci/exports` gives them to the real tools.

use cfg_core::{Format, Grammar, Loss, Parser};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::{all_texts, check, config, read};

/// The export as a grammar again, and its losses.
fn through(format: Format, grammar: &Grammar) -> (Grammar, Vec<Loss>) {
    let export = format.export(grammar, "G").unwrap();
    let again =
        format.read(&export.text).unwrap_or_else(|error| panic!("{error} in\n{}", export.text));
    (again, export.losses)
}

/// Grammars whose tokens, of `a`, `b`, `-` and space, overlap and fuse in every way.
fn tangled() -> impl Strategy<Value = Grammar> {
    let leaf = select(vec!["'a'", "'ab'", "'-'", "'--'", "X", "Y", "~X", "s", "t", "''"]);
    let expression = leaf.prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            3 => (inner.clone(), inner.clone()).prop_map(|(x, y)| format!("{x} {y}")),
            1 => (inner.clone(), inner.clone()).prop_map(|(x, y)| format!("({x} | {y})")),
            1 => (inner, select(vec!["*", "+", "?"])).prop_map(|(x, mark)| format!("({x}){mark}")),
        ]
    });
    let spelling =
        || select(vec!["[ab]+", "'b'+", "'-'? 'b'", "'a-a'", "'b' [ab-]*? 'b'", "'b' ('-' 'b')*"]);
    let extras =
        vec!["S ::= ' '+ -> skip", "C ::= '-b' [ab]* -> skip", "@soft 'ab'", "M ::= 'ba' -> more"];
    let modes =
        select(vec!["", "", "-> push(N) @mode N Z ::= 'a' -> type(X), pop  W ::= '-' -> type(Y)"]);
    (expression.clone(), expression, spelling(), spelling(), subsequence(extras, 0..=4), modes)
        .prop_map(|(s, t, x, y, extras, modes)| {
            let extras = extras.join(" ");
            let text = format!(
                "s ::= {s} | X  t ::= {t} | Y @terminals {extras} X ::= {x} Y ::= {y} {modes}"
            );
            read(Format::Ebnf, &text)
        })
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn an_export_has_no_other_texts_and_names_what_it_lacks(grammar in tangled()) {
        let own = Parser::new(&grammar);
        for format in [Format::Json, Format::Antlr] {
            if format == Format::Antlr && format.write(&grammar).is_err() {
                continue;
            }
            let (again, losses) = through(format, &grammar);
            let again = Parser::new(&again);
            let may_lack = losses.iter().any(|loss| matches!(loss, Loss::Spacing | Loss::Depth(_)));
            for text in all_texts(&["a", "b", "-", " "], 4) {
                let is_right = match (own.accepts(&*text).unwrap(), again.accepts(&*text).unwrap()) {
                    (true, false) => may_lack,
                    (false, true) => losses.contains(&Loss::Immediacy),
                    _ => true,
                };
                prop_assert!(is_right, "{} on {:?} with {:?} in\n{}", format, text, losses, grammar);
            }
        }
    }
}

const STATEMENTS: &str = "
    block ::= ( 'if' sum 'do' block 'end' | NAME '=' sum )*
    sum ::= sum ( '+' | '-' ) sum | '-' sum | '(' sum ')' | NAME | NUMBER
    @terminals  NAME ::= [a-z]+  NUMBER ::= [0-9]+
    SPACE ::= [ #xA]+ -> skip  COMMENT ::= '--' [a-z ]* -> skip";

#[test]
fn space_is_spelled_out_exactly_where_tokens_would_fuse() {
    let (spelled, losses) = through(Format::Json, &read(Format::Ebnf, STATEMENTS));
    assert_eq!(losses, []);
    let valid = ["if(a)do end", "if 1do x=a- -b y=1z=2end --c", "iff=--c\n1"];
    check(&spelled, &valid, &["ifa do end", "if ado end", "x=(--a)", "do=1", "x=ay=1"]);
}

#[test]
fn antlr_and_lark_get_real_tokens() {
    let grammar = read(Format::Ebnf, STATEMENTS);
    let antlr = Format::Antlr.export(&grammar, "G").unwrap();
    assert!(
        antlr.losses.is_empty() && antlr.text.contains("SPACE : [\\n ]+ -> skip ;"),
        "{}",
        antlr.text
    );
    let lark = Format::Lark.export(&grammar, "G").unwrap();
    assert!(
        lark.losses.is_empty() && lark.text.contains("NUMBER: /[0-9]+(?![0-9])/"),
        "{}",
        lark.text
    );
}

#[test]
fn lines_and_blocks_are_spelled_out() {
    let grammar = read(
        Format::Ebnf,
        "block ::= ( 'x' ( '(' 'x'* ')' )? NEWLINE | 'if' NEWLINE INDENT block DEDENT )+
         @terminals @indentation '(' ')'  S ::= [ #xA]+ -> skip  C ::= '#' [a-z]* -> skip",
    );
    let (spelled, losses) = through(Format::Json, &grammar);
    assert_eq!(losses, [Loss::Depth(6), Loss::Indentation]);
    let valid = ["\nif #c\n  x (\nx\n )\r\n\n #d\n  if\n    x\nx", "x \n "];
    let invalid = ["x\n(x)\n", " x\n", "if\nx\n", "x x\n", "if\n  x\n x\n"];
    check(&grammar, &valid, &invalid);
    check(&spelled, &valid, &invalid);
    let (top_down, losses) = through(Format::Antlr, &grammar);
    assert!(losses.contains(&Loss::Tokens) && losses.contains(&Loss::LastLine));
    check(&top_down, &["if\n  x(\n)\nx\n"], &invalid);
}

#[test]
fn in_a_contextual_lexer_only_what_can_come_competes() {
    let grammar = read(
        Format::Ebnf,
        "file ::= ( KEY ( '.' KEY )* '=' value | '<' TEXT '>' )*  value ::= NUMBER | 'on' | '[' value* ']'
         @terminals @contextual  KEY ::= [a-z0-9]+  NUMBER ::= [0-9]+ ( '.' [0-9]+ )?
         TEXT ::= [a-z ]+  S ::= ' '+ -> skip  @soft 'on'",
    );
    let (valid, invalid) = (["1.5 = 1.5 on=[1 on]< on a>"], ["a=1.5.5", "a=onb=1", "<>"]);
    check(&grammar, &valid, &invalid);
    for format in [Format::Json, Format::Antlr] {
        let (spelled, losses) = through(format, &grammar);
        assert!(losses.contains(&Loss::Context));
        check(&spelled, &valid, &invalid);
    }
}

#[test]
fn a_guard_that_space_cannot_get_round_is_not_imposed_on_other_texts() {
    let grammar = read(
        Format::Ebnf,
        r#"file ::= line ( BREAKS line )*  line ::= ( QUOTED | EMPTY | '[' line ']' )* COMMENT?
           @terminals  QUOTED ::= '"' ( '\"' | [a\] )* '"'  EMPTY ::= '[' ' '* ']'  BREAKS ::= #xA+
           COMMENT ::= '#' [a ]*  S ::= ' ' -> skip  @mode UNUSED  X ::= 'x' -> token"#,
    );
    for format in [Format::Json, Format::Antlr] {
        check(&through(format, &grammar).0, &["\"a\"[]\n#a\n[ \"a\"]\n[ ]"], &["[#\n]"]);
    }
}

#[test]
fn an_alphabet_narrows_the_tokens() {
    let grammar = read(Format::Ebnf, "s ::= ( TEXT | 'é' )+ @terminals TEXT ::= '\"' [^\"]* '\"'");
    check(&through(Format::Json, &grammar.narrow("\"ab")).0, &["\"ab\"\"\""], &["\"c\"", "é"]);
}

#[test]
fn json_is_what_grammar_mutator_can_run() {
    let text = "start ::= Item 'ab' | a.b  Item ::= start 'a' | item  item ::= 'xyz' | 'a' item  a.b ::= '(' start";
    let export = Format::Json.export(&read(Format::Ebnf, text), "G").unwrap();
    let table: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(&export.text).unwrap();
    let keys = Vec::from_iter(table.keys().map(|key| key.to_lowercase()));
    assert!(
        keys.iter().enumerate().all(|(at, key)| !key.contains('.') && !keys[..at].contains(key))
    );
    assert_eq!((&*keys[0], export.text.matches("<start>").count()), ("<start>", 1));
    assert!(export.text.contains("\"xyz\"") && !export.text.contains("\"ab\""), "{}", export.text);
    assert!(!read(Format::Json, &export.text).is_left_recursive() && export.losses.is_empty());
    assert_eq!(through(Format::Json, &read(Format::Ebnf, "s ::= 'é'")).1, [Loss::NotAscii]);
}

#[test]
fn a_script_for_nautilus_holds_any_byte() {
    let script = |text| Format::NautilusScript.write(&read(Format::Ebnf, text)).unwrap();
    let start = "ctx.rule(\"START\", b\"{S}\")\n";
    assert_eq!(
        script("/* terminals: bytes */ s ::= #xFF '\"'"),
        format!("{start}ctx.rule(\"S\", b\"\\xff\\\"\")\n")
    );
    assert_eq!(script("s ::= 'é'"), format!("{start}ctx.rule(\"S\", b\"\\xc3\\xa9\")\n"));
}
