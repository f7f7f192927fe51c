//! Help, completions, closed pipes and colour.

use std::io::{self, PipeWriter};

use crate::{Folder, Outcome};

const SUBCOMMANDS: &str =
    "learn infer sample mutate shrink check diff export equiv parse prove concepts ask completions";

fn closed_pipe() -> PipeWriter {
    let (_, writer) = io::pipe().unwrap();
    writer
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn inputs() -> Folder {
    let folder = Folder::new();
    folder.write("a.ebnf", "s ::= 'a'+").write("b.ebnf", "s ::= 'b'+");
    folder.write("nests.txt", "ab\naabb\naaabbb\n").write("t.tsv", "premise\thypothesis\nA.\tA.\n");
    folder
}

#[test]
fn every_help_has_examples() {
    for subcommand in SUBCOMMANDS.split(' ').chain([""]) {
        let help = Folder::new().run(&words(&format!("{subcommand} --help")));
        assert!(help.stdout.contains(&format!("Examples:\n  elenchus {subcommand}")), "{help:?}");
    }
}

#[test]
fn completions_know_the_subcommands_and_their_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::new().run(&["completions", shell]);
        assert_eq!((script.status, script.stderr.as_str()), (0, ""));
        for word in SUBCOMMANDS.split(' ').chain(["oracle-lines"]) {
            assert!(script.stdout.contains(word), "{shell} lacks {word}");
        }
    }
    let unknown = Folder::new().run(&["completions", "csh"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("bash"), "{unknown:?}");
}

#[test]
fn closed_pipes_leave_the_exit_status_as_it_is() {
    let folder = inputs();
    for (line, status) in [
        ("--help", 0),
        ("completions bash", 0),
        ("sample a.ebnf -n 1000000000000", 0),
        ("export a.ebnf --to lark", 0),
        ("learn --target a.ebnf", 0),
        ("infer nests.txt --tokens chars", 0),
        ("concepts nests.txt --tokens chars", 0),
        ("prove --batch t.tsv --closure logic", 0),
        ("parse a.ebnf --text a --text b", 1),
        ("equiv a.ebnf b.ebnf", 1),
        ("sample missing.ebnf", 2),
        ("sample --no-such-option", 2),
    ] {
        let mut command = folder.command(&words(line));
        let outcome = Outcome::of(command.stdout(closed_pipe()));
        assert_eq!(outcome.status, status, "{line}: {outcome:?}");
        assert!(!outcome.stderr.contains("pipe"), "{line}: {outcome:?}");
        assert_eq!(Outcome::of(command.stderr(closed_pipe())).status, status, "{line}");
    }
}

#[test]
fn closed_pipes_lose_no_file() {
    let folder = inputs();
    let mut command = folder.command(&words("concepts nests.txt --tokens chars --grammar g.ebnf"));
    assert_eq!(Outcome::of(command.stdout(closed_pipe()).stderr(closed_pipe())).status, 0);
    assert_eq!(folder.run(&words("parse g.ebnf --text aabb")).status, 0);
}

#[test]
fn no_color_turns_colour_off() {
    for line in ["--help", "sample --no-such-option"] {
        let is_coloured = |no_color: &str| {
            let folder = Folder::new();
            let outcome = Outcome::of(
                folder.command(&words(line)).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color),
            );
            (outcome.stdout + &outcome.stderr).contains('\x1b')
        };
        assert!(is_coloured("") && !is_coloured("1"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn the_tour_runs() {
    let mut shell = std::process::Command::new("sh");
    shell.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tour.sh"));
    let tour = Outcome::of(shell.env("ELENCHUS", env!("CARGO_BIN_EXE_elenchus")));
    assert_eq!(tour.status, 0, "{tour:?}");
    assert!(tour.stdout.contains("\nequivalent\n") && tour.stdout.contains("\nentailment\n"));
}
