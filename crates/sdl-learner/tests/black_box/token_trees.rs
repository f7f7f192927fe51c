//! Languages with brackets that take any tokens, and with files that take only declarations.

use cfg_core::Grammar;
use sdl_learner::learn;

use crate::tokens::{EXPRESSIONS, LEXER, samples, share, with_tokens};
use crate::{accepts, oracle};

/// Procedures of statements. A name and `@` quote the group after them.
fn procedures() -> Grammar {
    let rules = r##"
        file ::= declaration*
        declaration ::= "proc" NAME "{" statement* "}" | NAME "@" group ";"
        statement ::= declaration | value ( "<<" value )? ";" | "while" value "{" statement* "}"
            | "send" value "to" NAME ";"
        group ::= "(" tree* ")" | "[" tree* "]" | "{" tree* "}"
        tree ::= group | NAME | NUMBER | STRING | "proc" | "while" | "send" | "to" | "<<" | "=="
            | "!" | "#" | "$" | "%" | "&" | "*" | "+" | "," | "-" | "." | "/" | ":" | ";" | "<"
            | "=" | ">" | "?" | "@" | "^" | "|" | "~""##;
    with_tokens(&[rules, EXPRESSIONS].concat(), LEXER)
}

const PROCEDURES: [&str; 8] = [
    "log @ (a + while, \"b\");",
    "table @ [send 1 $ { to }]; // quoted\nproc idle { }",
    "proc a { b; }",
    "proc outer { proc inner { } trace @ (x); }",
    "proc wait { f(1, \"s\"); while !done { poll(); } }",
    "proc post { x; send [a, 2.5] to b; send (a - b) * 3 to c; }",
    "proc count { n; while n < 9 { out << n + 1; while a == b { } } }",
    "/// Nothing.\nproc last { g(h(x), y); z; }",
];

#[test]
fn brackets_that_take_any_tokens_teach_nothing_about_other_places() {
    let target = procedures();
    let learned = learn(PROCEDURES.repeat(4), oracle(&target)).unwrap();
    let grammar = &learned.grammar;
    for (text, is_valid) in [
        ("a @ { proc proc ( ? [ ] 1 ) ; } ;", true),
        ("proc a { while b { c @ [ ~ to ] ; } }", true),
        ("a @ ( [ ) ] ;", false),
        ("proc a { f ( while ) ; }", false),
        ("proc a { [ + + ] ; }", false),
    ] {
        assert_eq!(
            (oracle(&target)(text), accepts(&learned, text)),
            (is_valid, is_valid),
            "{text}"
        );
    }
    assert!(share(&samples(&target, 1, 300), oracle(grammar)) >= 0.97, "{grammar}");
    assert!(share(&samples(grammar, 2, 300), oracle(&target)) >= 0.99, "{grammar}");
    assert!(grammar.conditions().is_empty(), "{grammar}");
    // A statement that was taken for a clause would be learned again for each kind of value.
    assert!(grammar.to_string().matches("\"while\"").count() <= 2, "{grammar}");
}
