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
        (&["--cover", "2"], 0, 3),
        (&["--cover", "-n", "2"], 3, 2),
        (&["--unique", "-n", "5"], 3, 3),
    ] {
        let outcome = folder.run(&[&["sample", "g.ebnf"], flags].concat());
        assert_eq!((outcome.status, outcome.stdout.lines().count()), (status, lines), "{flags:?}");
    }
    let outcome = folder.run(&["sample", "empty.ebnf"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("the language is empty"));
}

#[test]
fn weights_and_near_misses_change_what_is_drawn() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= 'a' | 'b' | 'c'").write("w.json", r#"{"s": [0, 1, 0]}"#);
    folder
        .write("seen.jsonl", "\"a\"\n".repeat(200) + "\"no\"\n")
        .write("bad.json", r#"{"s": [1]}"#);
    let run = |flags: &[&str]| folder.run(&[&["sample", "g.ebnf", "-n", "5"], flags].concat());
    assert_eq!(run(&["--weights", "w.json"]).stdout, "\"b\"\n".repeat(5));
    let like = run(&["--like", "seen.jsonl"]);
    assert!(
        like.stdout == "\"a\"\n".repeat(5) && like.stderr.contains("seen.jsonl:201"),
        "{like:?}"
    );
    assert!(!run(&["--unlike", "seen.jsonl"]).stdout.contains('a'));
    assert!(run(&["--weights", "bad.json"]).stderr.contains("3 alternatives"));
    folder.write("misses.jsonl", run(&["--near-misses"]).stdout);
    assert_eq!(folder.run(&["parse", "g.ebnf", "--lines", "misses.jsonl"]).stdout, "0\n".repeat(5));
}

#[test]
fn variations_are_sentences_other_than_the_seed() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= '(' s* ')' | [a-z]").write("seed", "(a(bc))").write("bad", "(a");
    let outcome = folder.run(&["mutate", "g.ebnf", "--seeds", "seed", "-n", "30", "--unique"]);
    assert!(!outcome.stdout.contains("\"(a(bc))\""));
    folder.write("out.jsonl", outcome.stdout);
    assert_eq!(folder.run(&["parse", "g.ebnf", "--lines", "out.jsonl"]).stdout, "1\n".repeat(30));
    folder.write("binary", [0xFF]);
    let outcome = folder.run(&["mutate", "g.ebnf", "--seeds", "binary", "--seeds", "seed"]);
    assert!(outcome.status == 0 && outcome.stderr.contains("binary is not UTF-8"), "{outcome:?}");
    let outcome = folder.run(&["mutate", "g.ebnf", "--seeds", "bad"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("bad: line 1, column 3"), "{outcome:?}");
}

#[cfg(unix)]
#[test]
fn shrinking_prints_the_smallest_sentence_that_the_program_takes() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= '(' s* ')' | [a-z]").write("big", "(a(b(cq)d)(ef))");
    let shrink = |oracle| folder.run(&["shrink", "g.ebnf", "big", "--oracle", oracle]);
    let outcome = shrink("grep -q q)");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, "(q)"));
    let outcome = shrink("grep -q z");
    assert!(outcome.status == 2 && outcome.stderr.contains("must accept"), "{outcome:?}");
}
