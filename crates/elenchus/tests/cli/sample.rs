use crate::Folder;

#[test]
fn the_seed_decides_the_sentences_and_the_grammar_accepts_them() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= '(' s* ')' | [^()]");
    let sample = |seed| folder.run(&["sample", "g.ebnf", "-n", "50", "--seed", seed]).stdout;
    assert_eq!(sample("1"), sample("1"));
    assert_ne!(sample("1"), sample("2"));
    folder.write("s.jsonl", sample("1"));
    assert_eq!(folder.run(&["parse", "g.ebnf", "--lines", "s.jsonl"]).stdout, "1\n".repeat(50));
}

#[test]
fn a_folder_gets_raw_bytes_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.write("g.ebnf", "/* terminals: bytes */ s ::= #xFF #x00");
    let sample = || folder.run(&["sample", "g.ebnf", "-n", "2", "-o", "corpus"]).status;
    assert_eq!(sample(), 0);
    assert_eq!(std::fs::read(folder.path("corpus/000002")).unwrap(), [0xFF, 0]);
    assert_eq!(sample(), 2);
}

#[test]
fn too_few_sentences_are_reported() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= 'a' | 'b' | 'c'").write("empty.ebnf", "s ::= 'a' s");
    for (flags, status, lines) in [
        (&["--cover"][..], 0, 3),
        (&["--cover", "-n", "2"], 3, 2),
        (&["--unique", "-n", "5"], 3, 3),
    ] {
        let outcome = folder.run(&[&["sample", "g.ebnf"], flags].concat());
        assert_eq!((outcome.status, outcome.stdout.lines().count()), (status, lines), "{flags:?}");
    }
    let outcome = folder.run(&["sample", "empty.ebnf"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("the language is empty"));
}
