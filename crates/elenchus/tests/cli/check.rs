//! `check` and `diff`, with `grep` as the programs.

use crate::Folder;

#[test]
fn check_prints_each_kind_once_and_fails_only_then() {
    let folder = Folder::new();
    folder.write("g.ebnf", "number ::= '-'? [0-9]+");
    let check = |pattern: &str| {
        let oracle = format!("env LC_ALL=C grep -aqzxE {pattern} {{}}");
        folder.run(&["check", "g.ebnf", "--oracle", &oracle, "-n", "200"])
    };
    let outcome = check("[+]?[0-9]+");
    let lines = Vec::from_iter(outcome.stdout.lines());
    assert_eq!(
        (outcome.status, lines[0]),
        (1, r#"{"input": "-0", "grammar": true, "oracle": false}"#)
    );
    assert!(lines.contains(&r#"{"input": "+0", "grammar": false, "oracle": true}"#), "{outcome:?}");

    folder.write("any.ebnf", "text ::= [#x00-#x10FFFF]*");
    let outcome = folder.run(&["check", "any.ebnf", "--oracle", "true", "-n", "50"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""));
}

#[test]
fn diff_names_the_side_that_accepts() {
    let folder = Folder::new();
    folder.write("seeds.jsonl", "\"ab\"\n\"b\"\n");
    let diff = |left, right| {
        let limits = ["-n", "100", "--max-queries", "600"];
        folder.run(
            &[&["diff", "--seeds", "seeds.jsonl", "--left", left, "--right", right], &limits[..]]
                .concat(),
        )
    };
    let outcome = diff("grep -q a", "true");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.lines().all(|line| line.ends_with(r#""left": false, "right": true}"#)));
    assert!(diff("false", "false").stderr.contains("neither program accepts any seed"));
}

#[test]
fn a_crash_fails_a_check_that_finds_nothing_else() {
    let folder = Folder::new();
    folder.write("g.ebnf", "s ::= 'a'").write(
        "program",
        "x=$(od -An -tx1)
        case $x in ' 61') exit 0;; '') kill -SEGV $$;; *) exit 1;; esac",
    );
    let outcome = folder.run(&["check", "g.ebnf", "--oracle", "sh program", "-n", "30"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (3, ""), "{outcome:?}");
}

#[test]
fn diff_can_go_by_standard_error() {
    let folder = Folder::new();
    folder.write("seed", "a").write("warn", "grep -q b && echo warning >&2; true");
    let programs = ["--left", "sh warn", "--right", "true", "--reject-on-stderr"];
    let limits = ["-n", "50", "--max-queries", "200"];
    folder.write("other", "b");
    let seeds = ["diff", "--seeds", "seed", "--seeds", "other"];
    let outcome = folder.run(&[&seeds[..], &programs, &limits].concat());
    assert!(outcome.stdout.contains(r#"{"input": "b", "left": false"#), "{outcome:?}");
}
