use crate::{Folder, Outcome};

const SUMS: &str = "sum ::= sum '+' #xA? sum | [0-9]+";

fn parse(folder: &Folder, grammar: &str, args: &[&str]) -> Outcome {
    folder.write("g.ebnf", grammar);
    folder.run(&[&["parse", "g.ebnf"], args].concat())
}

#[test]
fn a_rejected_file_is_named_with_its_line_and_column() {
    let folder = Folder::new();
    folder.write("good", "1+2").write("bad", "1+\n23é");
    let outcome = parse(&folder, SUMS, &["good", "bad"]);
    assert_eq!((outcome.status, &*outcome.stdout), (1, "good: accepted\n"));
    assert_eq!(
        outcome.stderr,
        "bad:2:3: expected '+', '0'-'9' or the end of the input, found 'é'\n"
    );
    assert_eq!(parse(&folder, SUMS, &["good"]).status, 0);
}

#[test]
fn lines_get_one_answer_each() {
    let folder = Folder::new();
    folder.write("in.jsonl", "\u{FEFF}\"1+2+3+4\"\r\n\r\n\"+\"\r\n\"7\"");
    let plain = parse(&folder, SUMS, &["--lines", "in.jsonl"]);
    assert_eq!((plain.status, &*plain.stdout, &*plain.stderr), (1, "1\n0\n1\n", ""));
    let counted = parse(&folder, SUMS, &["--lines", "in.jsonl", "--count", "--explain", "-o", "n"]);
    assert_eq!(folder.read("n"), "5\n0\n1\n");
    assert_eq!(counted.stderr, "in.jsonl:3: line 1, column 1: expected sum, found '+'\n");
    assert_eq!(parse(&folder, "s ::= s | 'a'", &["--text", "a", "--count"]).stdout, "infinite\n");
}

#[test]
fn trees_read_as_the_grammar_was_written() {
    let folder = Folder::new();
    let tree = parse(&folder, SUMS, &["--text", "12+\n3", "--tree"]);
    assert_eq!(tree.stdout, "(sum (sum \"12\") \"+\\n\" (sum \"3\"))\n");
    assert_eq!(
        parse(&folder, SUMS, &["--text", "1+2+3", "--trees", "9"]).stdout.lines().count(),
        2
    );
}

#[test]
fn pictures_show_ambiguity_and_escape_the_input() {
    let folder = Folder::new();
    let forest = parse(&folder, SUMS, &["--text", "1+2+3", "--forest"]).stdout;
    assert_eq!(forest.matches("shape=point").count(), 2);
    assert!(forest.contains(r#"label="sum 0..5""#));
    let tree = parse(&folder, "s ::= [^a]*", &["--text", "&lt;\"\\N", "--dot"]).stdout;
    assert!(tree.contains(r#"label="\"&amp;lt;\\\"\\\\N\"""#), "{tree}");
}

#[test]
fn what_an_editor_adds_is_named_as_the_cause() {
    let folder = Folder::new();
    folder.write("saved", "\u{FEFF}1+\r\n2\r\n").write("wide", b"\xFF\xFE1\0");
    let cure = "without its byte order mark and with LF for CRLF and without its final newline";
    assert!(parse(&folder, SUMS, &["saved"]).stderr.ends_with(&format!("it is accepted {cure}\n")));
    let wide = parse(&folder, SUMS, &["wide"]);
    assert!(wide.status == 2 && wide.stderr.contains("needs UTF-8"), "{wide:?}");
}

#[test]
fn a_limit_is_not_a_rejection() {
    let folder = Folder::new();
    folder.write("in.jsonl", format!("\"{}\"\n\"aaa\"\n", "a".repeat(300)));
    let args = ["--lines", "in.jsonl", "--count", "--max-memory", "1"];
    let outcome = parse(&folder, "s ::= s s | 'a'", &args);
    assert_eq!((outcome.status, &*outcome.stdout), (2, "?\n2\n"));
    assert!(outcome.stderr.starts_with("error: in.jsonl:1: the limit of 1048576 bytes"));
}

#[test]
fn an_empty_language_is_said_to_be_empty() {
    let outcome = parse(&Folder::new(), "s ::= 'a' s", &["--text", "a"]);
    assert!(outcome.status == 1 && outcome.stderr.contains("language is empty"), "{outcome:?}");
}

#[test]
fn trees_are_printed_as_they_are_found() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= s s | 'a'");
    let args = ["parse", "g.ebnf", "--text", &"a".repeat(40), "--trees", "1000000000000"];
    let mut child = folder.command(&args).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with(&"(s ".repeat(40)), "{first}");
    assert!(child.wait().unwrap().code().is_some());
}

#[test]
fn a_grammar_with_tokens_names_rules_and_shows_tokens() {
    let grammar = "/* elenchus-ebnf: 2 */\ncall ::= NAME '(' value ')'\nvalue ::= NAME | call\n\
                   @terminals\nNAME ::= [a-zé]+\nSPACE ::= [ #xA]+ -> skip";
    let folder = Folder::new();
    folder.write("good", "é ( x )\n").write("bad", "é(\n é())");
    let outcome = parse(&folder, grammar, &["good", "bad", "--tree"]);
    assert_eq!(outcome.stdout, "(call (NAME \"é\") \"(\" (value (NAME \"x\")) \")\")\n");
    assert_eq!(outcome.stderr, "bad:2:4: expected value, found \")\"\n");
}
