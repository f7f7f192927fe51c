//! The files in `release-0.1.0` were written by that release, and open whole.

use crate::Folder;

/// A copy of the files, since a run may add to one.
fn files() -> Folder {
    let folder = Folder::new();
    let originals = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/release-0.1.0");
    for entry in std::fs::read_dir(originals).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn its_grammars_have_their_languages() {
    let folder = files();
    for (file, valid, invalid) in [
        ("chars.ebnf", "[\\d,\\n,[\"é\"],é\x7F,-,],//,; ,@x]", "[\n]"),
        ("chars.json", r#"[1,\d,["né"],\]"#, "[3]"),
        ("bytes.ebnf", "ÿaé", "ÿéé"),
        ("words.ebnf", "the  dog runs", "the dog"),
        ("learned.ebnf", "ab", "ba"),
    ] {
        let status = |text| folder.run(&["parse", file, "--text", text]).status;
        assert_eq!([valid, invalid].map(status), [0, 1], "{file}");
    }
}

#[test]
fn its_graph_has_its_concepts() {
    let tree = files().run(&["concepts", "graph.json"]).stdout;
    assert_eq!(tree, "sleeps/runs: sleeps, runs\nthe/a: the, a\ncat/dog: cat, dog\n");
}

#[cfg(unix)]
#[test]
fn its_cache_keeps_its_rows() {
    let folder = files();
    let before = folder.read("answers.cache");
    let oracle = ["--oracle-lines", "sh server", "--cache", "answers.cache", "--alphabet", "ab"];
    let outcome =
        folder.run(&[&["learn", "--seeds", "seeds.jsonl", "-o", "new.ebnf"], &oracle[..]].concat());
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert_eq!(folder.run(&["equiv", "new.ebnf", "learned.ebnf"]).status, 0);
    let (_, rows) = before.split_once('\n').unwrap();
    assert!(folder.read("answers.cache").contains(rows));
}
