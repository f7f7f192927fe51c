//! ABNF as RFCs have it.

use cfg_core::{Format, GrammarReader, Parser, TerminalKind};

use crate::{check, read, read_files, refuse};

#[test]
fn lists_have_commas_and_optional_space() {
    check(&read(Format::Abnf, "s = 1#DIGIT"), &["1", "1,2 ,\t3"], &["", "1,", "1 2"]);
    check(&read(Format::Abnf, "s = #2(\"a\" | \"b\")"), &["", "a, B"], &["a,b,a"]);
    check(&read(Format::Abnf, "s = 2#DIGIT"), &["1,2,3"], &["1"]);
}

#[test]
fn only_prose_that_the_start_reaches_is_refused() {
    let text = "s = <t> \"b\"\nt = \"a\"\nu = v / missing\nv = <any text\n  at all>";
    check(&read(Format::Abnf, text), &["ab"], &["b"]);
    let error = GrammarReader::new().start("V").read(Format::Abnf, text).unwrap_err();
    assert!(error.to_string().starts_with("4:5: prose"), "{error}");
}

#[test]
fn core_rules_are_extended_and_names_may_be_left_out() {
    let text = "s = 1*ALPHA / t\n  =/ \"0\"\nalpha =/ \"_\"\nt = \"!\"";
    check(&read(Format::Abnf, text), &["a_Z", "0", "!"], &["1"]);
    refuse(Format::Abnf, &[("s = t\nt =/ \"a\"", "2:1: \"t\" is extended but not defined")]);
}

#[test]
fn the_frame_of_a_page_is_skipped() {
    let text =
        "s = \"a\" /\n\nDoe   Standards Track   [Page 7]\n\x0C\nRFC 1  Title  May 1999\n\n \"b\"";
    check(&read(Format::Abnf, text), &["a", "b"], &[""]);
}

#[test]
fn values_are_bytes_where_they_look_like_bytes() {
    let utf8 = "s = *( %x00-7F / %xC2-DF %x80-BF )";
    let grammar = read(Format::Abnf, utf8);
    let input = grammar.terminals().split_bytes("aé".as_bytes()).unwrap();
    assert!(Parser::new(&grammar).accepts(&input[..]).unwrap());
    let kind =
        |reader: GrammarReader, text| reader.read(Format::Abnf, text).unwrap().terminals().kind();
    assert_eq!(kind(GrammarReader::new(), "s = %xC0-FF  OCTET = %x00-FF"), TerminalKind::Chars);
    assert_eq!(kind(GrammarReader::new(), "s = %x20-10FFFF"), TerminalKind::Chars);
    assert_eq!(kind(GrammarReader::new().values(TerminalKind::Chars), utf8), TerminalKind::Chars);
    assert_eq!(
        kind(GrammarReader::new().values(TerminalKind::Bytes), "s = %xE9"),
        TerminalKind::Bytes
    );
}

#[test]
fn a_second_file_gives_rules_and_keeps_its_own_names() {
    let files = [
        (
            "http.abnf",
            "Host = uri-host \":\" port scheme\nuri-host = <host, see [RFC3986]>\n\
                       port = <port, see [RFC3986]>\nscheme =/ \"y\"\nlabel = \"unused\"",
        ),
        (
            "uri.abnf",
            "uri = scheme host\nhost = label\nlabel = 1*ALPHA\nport = DIGIT\nscheme = \"x\"",
        ),
    ];
    let grammar = read_files(GrammarReader::new().import("uri.abnf"), &files).unwrap();
    check(&grammar, &["ab:8x", "a:0y"], &["a:1x:1x", "a:x"]);
}
