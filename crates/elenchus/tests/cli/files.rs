//! No run destroys an input or an earlier result, or loses its own.

#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{Folder, Outcome};

const INPUTS: [(&str, &str); 6] = [
    ("g.ebnf", "s ::= 'a'+\n"),
    ("corpus.txt", "a b\na a b\n"),
    ("t.tsv", "premise\thypothesis\nA.\tA.\n"),
    ("s/a.json", "a"),
    ("q", "{\"format\":\"elenchus query cache\",\"version\":1,\"inputs\":\"text\"}\n"),
    // Accepts only `a`. It leaves a file at its first query, and waits while there is a `hold`.
    (
        "server",
        r#"while read -r x; do : > asked; while [ -e hold ]; do sleep 0.01; done
           [ "$x" = '"a"' ] && echo 1 || echo 0; done"#,
    ),
];

fn inputs() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("s")).unwrap();
    INPUTS.iter().for_each(|(name, content)| _ = folder.write(name, content));
    folder
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ')
        .map(|word| if word == "SERVER" { "--oracle-lines=sh server" } else { word })
        .collect()
}

#[test]
fn an_output_is_never_an_input_or_another_output() {
    let folder = inputs();
    symlink("corpus.txt", folder.path("soft")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    fs::hard_link(folder.path("corpus.txt"), folder.path("hard")).unwrap();
    for line in [
        "concepts corpus.txt -o corpus.txt",
        "concepts corpus.txt -o s/../corpus.txt",
        "concepts corpus.txt -o soft",
        "concepts soft -o hard",
        "concepts - -o corpus.txt",
        "concepts corpus.txt -o new --grammar ./new",
        "concepts corpus.txt -o new --grammar dangling",
        "infer corpus.txt --compare g.ebnf -o g.ebnf",
        "parse g.ebnf corpus.txt -o corpus.txt",
        "sample g.ebnf -o g.ebnf",
        "sample g.ebnf SERVER --cache q -o q",
        "sample g.ebnf SERVER -o server",
        "export g.ebnf -o g.ebnf",
        "prove --batch t.tsv --closure logic -o t.tsv",
        "learn --seeds s SERVER -o s/a.json",
        "learn --target g.ebnf --trace g.ebnf",
    ] {
        let corpus = File::open(folder.path("corpus.txt")).unwrap();
        let outcome = Outcome::of(folder.command(&words(line)).stdin(corpus));
        assert!(outcome.stderr.contains("would be overwritten"), "{line}: {outcome:?}");
        assert_eq!(outcome.status, 2);
        INPUTS.iter().for_each(|(name, content)| assert_eq!(folder.read(name), *content, "{line}"));
    }
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_the_first_query() {
    let folder = inputs();
    let long = format!("learn --seeds s SERVER -o {}", "n".repeat(300));
    for line in [
        "learn --seeds s SERVER -o missing/g.ebnf",
        "learn --seeds s SERVER -o /proc/g.ebnf",
        "learn --seeds s SERVER --crashes q/crashes",
        "sample g.ebnf SERVER -o s",
        "sample g.ebnf SERVER -o q/folder/",
        &long,
    ] {
        let outcome = folder.run(&words(line));
        assert!(outcome.status == 2 && outcome.stderr.contains("cannot write"), "{outcome:?}");
        assert!(!folder.path("asked").exists(), "{line}");
    }
}

#[test]
fn a_redirected_stream_is_added_to() {
    let folder = inputs();
    folder.write("log", "earlier\n");
    for name in ["/dev/stdout", "/dev/fd/1", "-"] {
        let log = File::options().append(true).open(folder.path("log")).unwrap();
        assert_eq!(
            Outcome::of(folder.command(&["export", "g.ebnf", "-o", name]).stdout(log)).status,
            0
        );
    }
    let grammar = folder.run(&["export", "g.ebnf"]).stdout;
    assert_eq!(folder.read("log"), format!("earlier\n{}", grammar.repeat(3)));
}

/// Starts to learn, after the shell command `setup`, and returns while the first query is held.
fn start_learning(folder: &Folder, setup: &str, output: &str) -> Child {
    folder.write("hold", "");
    _ = fs::remove_file(folder.path("asked"));
    let script =
        format!("{setup}; exec \"$0\" learn --seeds s --oracle-lines 'sh server' -o {output}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_elenchus")]).current_dir(folder.path(""));
    let mut child = shell.stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("asked").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

pub(crate) fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_result_that_cannot_be_written_at_the_end_is_saved_under_a_new_name() {
    let folder = inputs();
    folder.write("a.rescued.ebnf", "earlier");
    fs::create_dir(folder.path("out")).unwrap();
    let mut child = start_learning(&folder, ":", "out/a.ebnf");
    fs::remove_dir(folder.path("out")).unwrap();
    fs::remove_file(folder.path("hold")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(folder.read("a.rescued.ebnf"), "earlier");
    assert_eq!(folder.run(&words("parse a.rescued.2.ebnf --text a")).status, 0);
}

#[test]
fn an_interrupted_run_leaves_the_earlier_result() {
    let folder = inputs();
    for partial in ["g.partial.ebnf", "g.partial.2.ebnf"] {
        let mut child = start_learning(&folder, ":", "g.ebnf");
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert_eq!(folder.read("g.ebnf"), INPUTS[0].1);
        assert_eq!(folder.run(&["export", partial]).status, 0);
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = inputs();
    let mut child = start_learning(&folder, "trap '' HUP", "a.ebnf");
    send("HUP", &child);
    fs::remove_file(folder.path("hold")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn invisible_characters_are_spelled_out() {
    let folder = inputs();
    folder.write("odd.ebnf", "s ::= 'a' #x202E #x1B #x7F #xA0 #xFFFE");
    folder
        .write("never.ebnf", "s ::= 'bbbbbbbbb'")
        .write("odd.txt", "a\u{FFFE}b c\u{202E}d\n".repeat(9));
    for line in [
        "equiv odd.ebnf never.ebnf",
        "sample odd.ebnf",
        "parse odd.ebnf --text a\u{202E}\u{1B}\u{7F}\u{A0}\u{FFFE} --dot",
        "parse g.ebnf no\u{202E}\u{1B}file",
        "concepts odd.txt --tokens spaces --to dot",
        "prove --closure logic -p A\u{FFFE}\u{202E}. -H A\u{FFFE}\u{202E}. --format dot",
        "prove --closure logic -p A\u{7F}\u{202E}. -H A\u{7F}\u{202E}. --format json",
    ] {
        let Outcome { stdout, stderr, .. } = folder.run(&words(line));
        let shown = stdout + &stderr;
        assert!(
            !shown.contains(['\u{202E}', '\u{1B}', '\u{7F}', '\u{A0}', '\u{FFFE}']),
            "{shown:?}"
        );
        assert!(shown.contains("202e") || line.starts_with("concepts"), "{shown:?}");
    }
}
