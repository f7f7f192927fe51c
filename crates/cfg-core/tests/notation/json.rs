//! The JSON of the Fuzzing Book and its kin.

use cfg_core::Format;

use crate::{check, read, refuse};

#[test]
fn the_books_own_form_is_read() {
    let text =
        r#"{"<start>": ["<a> b", ["é< <a>>", {"prob": 0.1}], ""], "<a>": ["<", ["<a>", "<b>"]]}"#;
    check(&read(Format::Json, text), &["< b", "é< <>", "", "<<b> b"], &["<a> b"]);
    refuse(Format::Json, &[(r#"{"<start>": ["a", "<b>"]}"#, "1:19: \"b\" is not defined")]);
}

#[test]
fn without_a_start_the_rule_that_no_other_names_is_taken() {
    let text = r#"{"<b>": [["b"]], "<a>": [["<b>", "<a>"], []]}"#;
    check(&read(Format::Json, text), &["", "bb"], &["a"]);
    check(&read(Format::Json, r#"{"a": [["(", "b"]], "b": [["a"], []]}"#), &["(("], &[""]);
}
