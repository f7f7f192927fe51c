use crate::Folder;

#[test]
fn the_extension_names_the_format() {
    let folder = Folder::new();
    folder.write("bits.ABNF", "bits = 1*BIT\r\n");
    assert_eq!(folder.run(&["export", "bits.ABNF"]).stdout, "bits ::= BIT+\nBIT ::= [01]\n");
    assert_eq!(folder.run(&["export", "bits.ABNF", "-o", "Bits.g4"]).status, 0);
    assert!(folder.read("Bits.g4").starts_with("grammar Bits;"));
    let outcome = folder.run(&["export", "bits.ABNF", "-o", "bits.txt"]);
    assert!(outcome.status == 2 && outcome.stderr.contains(".lark"), "{outcome:?}");
}

#[test]
fn a_wide_class_is_listed_once_it_is_narrowed() {
    let folder = Folder::new();
    folder.write("g.ebnf", "start ::= [^a]").write("g.json", "precious");
    let outcome = folder.run(&["export", "g.ebnf", "-o", "g.json"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("--alphabet"), "{outcome:?}");
    assert_eq!(folder.read("g.json"), "precious");
    folder.run(&["export", "g.ebnf", "--alphabet", "-aé", "-o", "g.json"]);
    assert_eq!(folder.read("g.json"), "{\n  \"<start>\": [[\"-\"], [\"é\"]]\n}\n");
}

#[test]
fn a_normal_form_keeps_the_empty_word() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= s 'a' | ''");
    for form in ["cnf", "gnf", "2-standard", "readable"] {
        folder.run(&["export", "g.ebnf", "--form", form, "-o", "normal.ebnf"]);
        assert!(!folder.read("normal.ebnf").contains("s \"a\""));
        let words = folder.run(&["sample", "normal.ebnf", "--all", "--max-length", "2"]).stdout;
        assert_eq!(words, "\"\"\n\"a\"\n\"aa\"\n");
    }
}

#[test]
fn an_error_names_the_file_line_and_column_even_in_utf_16() {
    let folder = Folder::new();
    let text = "\u{FEFF}s ::= t\r\nt ::= 'é' u".encode_utf16().flat_map(u16::to_le_bytes);
    let outcome = folder.write("g.ebnf", Vec::from_iter(text)).run(&["export", "g.ebnf"]);
    assert_eq!(
        (outcome.status, &*outcome.stderr),
        (2, "error: g.ebnf:2:11: \"u\" is not defined\n")
    );
}

#[test]
fn a_split_grammar_is_read_with_options_and_never_overwritten() {
    let folder = Folder::new();
    let lexer = "lexer grammar L; GO : 'go' ;";
    folder.write("L.g4", lexer);
    folder.write("P.g4", "parser grammar P; options { tokenVocab = L; } s : t t ; t : GO '!'? ;");
    let options = ["--start", "t", "--skip", "' '", "--caseless"];
    folder.run(&[&["export", "P.g4", "-o", "g.ebnf"], &options[..]].concat());
    folder.write("inputs", "\" Go \"\n\"gogo\"\n");
    assert_eq!(folder.run(&["parse", "g.ebnf", "--lines", "inputs"]).stdout, "1\n0\n");
    let outcome = folder.run(&["export", "P.g4", "-o", "L.g4"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("overwritten"), "{outcome:?}");
    assert_eq!(folder.read("L.g4"), lexer);
}

#[test]
fn what_an_export_cannot_keep_is_named() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= a b  a ::= [xy]  b ::= [xy]  @same a = b");
    for option in ["--to=lark", "--form=cnf"] {
        let outcome = folder.run(&["export", "g.ebnf", option]);
        assert!(outcome.status == 0 && outcome.stderr.contains("side conditions"), "{outcome:?}");
    }
    assert_eq!(folder.run(&["export", "g.ebnf"]).stderr, "");
}
