//! Plain BNF.

use cfg_core::Format;

use crate::{check, read, refuse};

#[test]
fn quoted_terminals_leave_marks_to_be_operators() {
    let text = r#"; a list
        <a list> ::= <item> { "," <item> } [ ';' ] "\n"  ; with "comments"
        <item>   ::= ( "a" | "\"" )+ | "\" |
        <unused> ::= <undefined>"#;
    check(&read(Format::Bnf, text), &["a\",\\,;\n", "\n"], &["a", "a;;\n"]);
}

#[test]
fn bare_terminals_are_text() {
    let text = "<e> ::= <t> | <e> + <t> | <e> <= <t> ; sums\n<t> ::= 0|1|( <e> )| not <t>* | ε";
    check(&read(Format::Bnf, text), &["(0+1)<=not1*", "+"], &["00", "not1"]);
    refuse(
        Format::Bnf,
        &[
            ("<s> ::= x ; <s>", "1:11: this `;` may be notation or text"),
            ("<s> ::= [ x ]", "1:9: this `[` may be notation or text"),
            ("<s> ::= <t>", "1:9: \"t\" is not defined"),
        ],
    );
}

#[test]
fn a_file_of_the_w3c_is_ebnf() {
    check(&read(Format::Bnf, "/* Turtle */ [1] s ::= [a-c]"), &["b"], &["a-c"]);
}
