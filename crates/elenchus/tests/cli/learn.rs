#![cfg(unix)]

use std::collections::HashSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Folder, Outcome};

/// Accepts `x` followed by digits, after running the hook `$1` with the input in `$line`.
const SERVER: &str = r#"
ulimit -c 0
while read -r line; do
  printf '%s\n' "$line" >> log
  eval "$1"
  case $line in \"x*[!0-9]*\") echo 0 ;; \"x*\") echo 1 ;; *) echo 0 ;; esac
done"#;

fn prepared() -> Folder {
    let folder = Folder::new();
    folder.write("server", SERVER).write("seeds.jsonl", "\"x1\"\n\n\"x20\"\n");
    folder.write("expected.ebnf", "s ::= 'x' [0-9]*");
    folder
}

fn learn(folder: &Folder, hook: &str, args: &[&str]) -> Outcome {
    let server = format!("sh server '{hook}'");
    let common = ["learn", "--seeds", "seeds.jsonl", "--oracle-lines", &server, "-o", "g.ebnf"];
    folder.run(&[&common, args].concat())
}

#[track_caller]
fn assert_learned(folder: &Folder, outcome: &Outcome) {
    assert_eq!((outcome.status, &*outcome.stdout), (0, ""), "{outcome:?}");
    assert_eq!(
        folder.run(&["equiv", "g.ebnf", "expected.ebnf"]).status,
        0,
        "{}",
        folder.read("g.ebnf")
    );
}

#[track_caller]
fn assert_error(outcome: &Outcome, message: &str) {
    assert_eq!(outcome.status, 2, "{outcome:?}");
    assert!(outcome.stderr.contains(message), "{outcome:?}");
}

#[test]
fn learning_goes_on_from_a_grammar_and_keeps_its_names() {
    let folder = prepared();
    folder.write("old.ebnf", "code ::= 'x' digit*\ndigit ::= [0-7a]");
    assert_learned(&folder, &learn(&folder, "", &["--from", "old.ebnf"]));
    assert_eq!(folder.read("g.ebnf"), "code ::= \"x\" digit*\ndigit ::= [0-9]\n");
}

#[test]
fn a_line_server_gives_the_same_grammar_at_any_number_of_workers() {
    let folder = prepared();
    let alone = learn(&folder, "", &[]);
    assert_learned(&folder, &alone);
    assert!(alone.stderr.starts_with("no counterexample found"));
    let grammar = folder.read("g.ebnf");
    let together = learn(&folder, "", &["--jobs", "2", "--oracle-lines", "sh server"]);
    assert_eq!((folder.read("g.ebnf"), together.stderr), (grammar, alone.stderr));
}

#[test]
fn a_command_learns_bytes_from_a_folder() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("seeds/more")).unwrap();
    folder
        .write("seeds/more/one", b"\xFFa")
        .write("seeds/.gitkeep", "")
        .write("in.jsonl", "\"ÿa\"\n\"a\"");
    let oracle = "cmp -s {} seeds/more/one";
    let outcome = folder.run(&[
        "learn",
        "--seeds",
        "seeds",
        "--oracle",
        oracle,
        "--alphabet",
        "b",
        "-o",
        "g.ebnf",
    ]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert!(outcome.stderr.contains("seeds/more/one is not UTF-8"));
    assert_eq!(folder.run(&["parse", "g.ebnf", "seeds/more/one"]).status, 0);
    assert_eq!(folder.run(&["parse", "g.ebnf", "--lines", "in.jsonl"]).stdout, "1\n0\n");
}

#[test]
fn an_alphabet_narrows_the_classes() {
    let folder = prepared();
    folder.write("expected.ebnf", "s ::= 'x' [0-27]*");
    assert_learned(&folder, &learn(&folder, "", &["--alphabet=-7", "--raw"]));
}

#[test]
fn a_spent_budget_writes_a_grammar_and_a_cache_resumes() {
    let folder = prepared();
    let first = learn(&folder, "", &["--max-queries", "100", "--cache", "c"]);
    assert_eq!(first.status, 3, "{first:?}");
    assert_eq!(folder.run(&["export", "g.ebnf"]).status, 0);
    let asked = folder.read("log");
    assert!(asked.lines().count() <= 100);

    folder.write("log", "");
    assert_learned(&folder, &learn(&folder, "", &["--cache", "c"]));
    let asked: HashSet<&str> = asked.lines().collect();
    // Spot checks, confirmations and fresh samples reach the program.
    let repeats = folder.read("log").lines().filter(|line| asked.contains(line)).count();
    assert!(repeats < asked.len() / 2, "{repeats} of {}", asked.len());
    assert_error(
        &learn(&folder, "line=", &["--cache", "c", "--trust-cache"]),
        "the oracle has changed",
    );

    folder.write("server", SERVER.replace("in \\\"x*[", "in ?x-1?) echo 1 ;; \\\"x*["));
    folder
        .write("seeds.jsonl", "\"x1\"\n\"x20\"\n\"x-1\"")
        .write("expected.ebnf", "s ::= 'x' ([0-9]* | '-1')");
    let changed = learn(&folder, "", &["--cache", "c"]);
    assert_learned(&folder, &changed);
    assert!(changed.stderr.contains("answers in the cache were not used"), "{changed:?}");
}

#[test]
fn ctrl_c_writes_the_best_grammar_and_ends_the_oracle() {
    let folder = prepared();
    let server = "sh server 'n=$((n + 1)); [ $n -lt 60 ] || { echo $$ > pid; exec sleep 60; }'";
    // A shell starts a job in the background with SIGINT ignored, and the tests may be one.
    let mut child = Command::new("env")
        .args(["--default-signal=INT", env!("CARGO_BIN_EXE_elenchus")])
        .args(["learn", "--seeds", "seeds.jsonl", "--oracle-lines", server, "-o", "g.ebnf"])
        .current_dir(folder.path(""))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !fs::read(folder.path("pid")).is_ok_and(|pid| pid.ends_with(b"\n")) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    let signal = |name: &str, pid: &str| {
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {pid}")])
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(signal("INT", &child.id().to_string()));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(!signal("0", &folder.read("pid")));
    assert_eq!(folder.run(&["export", "g.ebnf"]).status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn no_descendant_outlives_a_killed_learner() {
    let holds_soon = |condition: &dyn Fn() -> bool| {
        (0..2000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            condition()
        })
    };
    for signal in ["KILL", "QUIT"] {
        let folder = prepared();
        folder.write("hang", "timeout 60 sh -c 'echo $$ > pid; exec sleep 60'; :");
        // A shell starts a job in the background with SIGQUIT ignored, and the tests may be one.
        let mut child = Command::new("env")
            .args(["--default-signal=QUIT", env!("CARGO_BIN_EXE_elenchus")])
            .args(["learn", "--seeds", "seeds.jsonl", "--oracle", "sh hang"])
            .current_dir(folder.path(""))
            .spawn()
            .unwrap();
        assert!(holds_soon(&|| fs::read(folder.path("pid")).is_ok_and(|pid| pid.ends_with(b"\n"))));
        crate::files::send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), None, "{signal}");
        let stat = format!("/proc/{}/stat", folder.read("pid").trim());
        let has_ended = || fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z "));
        assert!(holds_soon(&has_ended), "{signal}");
    }
}

#[test]
fn a_bad_seed_among_good_ones_is_named_and_left_out() {
    let folder = prepared();
    folder.write("seeds.jsonl", "\"x1\"\n\"y\"\n\"x20\"\n");
    let outcome = learn(&folder, "", &[]);
    assert_learned(&folder, &outcome);
    assert!(outcome.stderr.contains(r#"left out seeds.jsonl:2: the oracle rejects the seed "y""#));
}

#[test]
fn crashes_are_saved_and_reported() {
    let folder = prepared();
    let outcome = learn(&folder, "case $line in ?x!?) kill -SEGV $$ ;; esac", &[]);
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains(r#"with signal 11, is "x!""#), "{outcome:?}");
    assert!(outcome.stderr.contains("1 saved in g.ebnf.crashes"), "{outcome:?}");
    let saved = fs::read_dir(folder.path("g.ebnf.crashes")).unwrap().next().unwrap().unwrap();
    assert_eq!(fs::read(saved.path()).unwrap(), b"x!");
}

#[test]
fn a_time_out_stops_the_run_unless_it_rejects() {
    let (folder, hook) = (prepared(), "case $line in ?x!?) sleep 60 ;; esac");
    assert_error(&learn(&folder, hook, &["--timeout", "0.7"]), r#"timed out twice on "x!""#);
    assert_learned(&folder, &learn(&folder, hook, &["--timeout", "0.7", "--reject-on-timeout"]));
}

#[test]
fn bad_oracles_are_named() {
    let folder = prepared();
    let cases = [
        (
            "case $line in *20*) kill -ABRT $$ ;; esac",
            "seeds.jsonl:3: the oracle crashes on this seed",
        ),
        (
            "case $line in *20*) line= ;; esac",
            r#"seeds.jsonl:3: the oracle rejects the seed "x20""#,
        ),
        ("echo broken >&2; exit 1", r#"instead of answering "x1"; it said "broken""#),
        ("echo yes", r#"answered "yes" to "x1""#),
        (r#"[ $(grep -cxF -e "$line" log) = 1 ] || line="#, "the oracle is inconsistent"),
    ];
    for (hook, message) in cases {
        folder.write("log", "");
        assert_error(&learn(&folder, hook, &[]), message);
    }
    let command = |oracle| folder.run(&["learn", "--seeds", "seeds.jsonl", "--oracle", oracle]);
    assert_error(&command("./missing"), "cannot run the oracle `./missing`: No such file");
    assert_error(&command("sh -c 'echo no thanks >&2; false'"), r#"it said "no thanks""#);
    assert!(!folder.path("g.ebnf").exists());
}

#[test]
fn bad_seeds_are_named() {
    let folder = prepared();
    let cases = [
        ("\n", "no seeds in seeds.jsonl"),
        ("\"x\"\nx1\n", "seeds.jsonl:2:1: expected one JSON string"),
        ("\"x1\\n\"", "accepts it without its trailing newline"),
    ];
    for (seeds, message) in cases {
        folder.write("seeds.jsonl", seeds);
        assert_error(&learn(&folder, "", &[]), message);
    }
    folder.write("seeds.jsonl", "\"x€\"");
    assert_error(&learn(&folder, "", &["--bytes"]), "seeds.jsonl:1: '€' is no byte");
    assert_error(&learn(&folder, "", &["--cache", "./g.ebnf"]), "would be overwritten");
    assert_error(
        &folder.run(&["learn", "--seeds", "gone", "--oracle", "true"]),
        "cannot read gone",
    );
}

#[test]
fn sample_keeps_only_what_the_oracle_accepts() {
    let folder = prepared();
    folder.write("loose.ebnf", "s ::= [xy] [0-9a]?").write("wrong.ebnf", "s ::= 'y'");
    let sample =
        |args: &[&str]| folder.run(&[&["sample", "--oracle-lines", "sh server"], args].concat());
    let drawn = sample(&["loose.ebnf", "-n", "30"]);
    assert_eq!((drawn.status, drawn.stdout.lines().count()), (0, 30));
    assert!(drawn.stdout.lines().all(|line| line.starts_with("\"x") && !line.contains('a')));
    assert_eq!(sample(&["loose.ebnf", "--all", "--max-length", "2"]).stdout.lines().count(), 11);
    let none = sample(&["wrong.ebnf"]);
    assert_eq!((none.status, &*none.stdout), (3, ""));
}

#[test]
fn each_algorithm_learns_a_target_and_leaves_a_trace() {
    let folder = Folder::new();
    folder.write("expected.ebnf", "s ::= 'a' t   t ::= 'b' | 'a' t 'b'");
    for algorithm in ["simple", "ishizaka", "angluin"] {
        let args = ["learn", "--target", "expected.ebnf", "--algorithm", algorithm, "-o", "g.ebnf"];
        assert_learned(&folder, &folder.run(&[&args[..], &["--trace", "t"]].concat()));
        let trace = folder.read("t");
        let kinds = trace
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["event"].take());
        let kinds: Vec<_> = kinds.collect();
        assert_eq!(
            (kinds[0].as_str(), kinds[kinds.len() - 1].as_str()),
            (Some("counterexample"), Some("verdict"))
        );
        assert!(algorithm != "ishizaka" || kinds.contains(&"diagnosis".into()));
        assert_eq!(folder.run(&[&args[..], &["--max-queries", "3"]].concat()).status, 3);
    }
}

#[test]
fn ishizaka_says_when_it_would_pass_the_memory_limit() {
    let folder = Folder::new();
    folder.write("long.ebnf", "s ::= 'abcdefghijklmnopqrst'");
    let outcome = folder.run(&["learn", "--target", "long.ebnf", "--algorithm", "ishizaka"]);
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains("bytes of memory"), "{outcome:?}");
}
