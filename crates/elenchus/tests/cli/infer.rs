use std::process::Command;

use crate::Folder;

const SEVEN: &str = "a\na+a\na+a+a\n(a+a+a)\na+(a+a)\na+a+a+a\n(a+a)+(a+a)\n";

fn infer(folder: &Folder, arguments: &str) -> crate::Outcome {
    folder.run(&Vec::from_iter(
        ["infer", "corpus.txt"].into_iter().chain(arguments.split_whitespace()),
    ))
}

#[test]
fn both_methods_are_compared_with_a_target_by_length() {
    let folder = Folder::new();
    folder.write("corpus.txt", SEVEN).write("target.ebnf", "s ::= '(' s ')' | 'a' | s '+' s");
    for method in ["search", "paper"] {
        let outcome =
            infer(&folder, &format!("--tokens chars --method {method} --compare target.ebnf"));
        assert_eq!(outcome.status, 0, "{outcome:?}");
        assert!(
            outcome.stderr.ends_with("    11     132       132      1.000   1.000\n"),
            "{outcome:?}"
        );
    }
}

#[test]
fn the_way_a_corpus_is_saved_does_not_matter() {
    let folder = Folder::new();
    let clean = infer(folder.write("corpus.txt", SEVEN), "--tokens chars").stdout;
    let text = format!("\u{FEFF}{}", SEVEN.replace('\n', "\r\n\r\n"));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        assert_eq!(infer(folder.write("corpus.txt", bytes), "--tokens chars").stdout, clean);
    }
}

#[test]
fn brackets_are_text_unless_asked_for() {
    let folder = Folder::new();
    folder.write("corpus.txt", "a b\n[a b\n").write("input", "[a b");
    assert_eq!(infer(&folder, "--method paper -o g.ebnf").status, 0);
    assert_eq!(folder.run(&["parse", "g.ebnf", "input"]).status, 0);
    let outcome = infer(&folder, "--brackets");
    assert_eq!(outcome.status, 2);
    assert_eq!(outcome.stderr, "error: corpus.txt: line 2, column 1: this [ is never closed\n");
}

#[test]
fn known_rules_join_the_examples() {
    let folder = Folder::new();
    folder
        .write("corpus.txt", "x=1;\nx=2;\n")
        .write("known.ebnf", "n ::= [0-9]+")
        .write("input", "x=907;");
    assert_eq!(infer(&folder, "--tokens chars --known known.ebnf -o g.ebnf").status, 0);
    assert_eq!(folder.run(&["parse", "g.ebnf", "input"]).status, 0);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    for (corpus, arguments, message) in [
        ("\n \n".to_owned(), "", "corpus.txt: line 1: the corpus is empty"),
        (format!("a\n{}", "b ".repeat(10_001)), "", "line 2: the sentence has 10001 tokens"),
        (format!("a\n{}", "b ".repeat(65)), "--method paper", "line 2: the sentence has 65 tokens"),
        ("a".to_owned(), "--generality 0", "--generality must be"),
        ("a".to_owned(), "--method search --brackets", "--brackets needs --method paper"),
    ] {
        let outcome = infer(folder.write("corpus.txt", corpus), &format!("{arguments} -o g.ebnf"));
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{outcome:?}");
        assert!(!folder.path("g.ebnf").exists());
    }
}

#[test]
fn a_run_out_of_time_writes_what_it_has() {
    let folder = Folder::new();
    folder.write("corpus.txt", SEVEN).write("input", "(a+a)+(a+a)");
    assert_eq!(infer(&folder, "--tokens chars --max-time 1e-9 -o g.ebnf").status, 3);
    assert_eq!(folder.run(&["parse", "g.ebnf", "input"]).status, 0);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn prolog_runs_the_clauses() {
    let folder = Folder::new();
    assert_eq!(
        infer(folder.write("corpus.txt", SEVEN), "--tokens chars --method paper -o g.dcg").status,
        0
    );
    let proves = |sentence: &str| {
        let goal = format!(
            "load_files('g.dcg', []), string_codes(\"{sentence}\", Text), phrase(start, Text)"
        );
        let mut prolog = Command::new("swipl");
        prolog.args(["-q", "-g", &goal, "-t", "halt"]).current_dir(folder.path(""));
        prolog.output().expect("SWI-Prolog is installed").status.success()
    };
    assert!(proves("((a))+(a)"));
    assert!(!proves("a)+(a"));
}

#[test]
fn whole_examples_come_from_a_folder_or_json_lines() {
    let folder = Folder::new();
    let example = |n: usize| format!("{{\n  key{n}: [{n}, \"x\"],\n  other{n}: {{a{n}: 1}}\n}}\n");
    std::fs::create_dir(folder.path("examples")).unwrap();
    (0..12).for_each(|n| _ = folder.write(&format!("examples/{n}.conf"), example(n)));
    let lines: String = (0..12).map(|n| format!("{:?}\n", example(n))).collect();
    folder.write("examples.jsonl", lines).write("input", example(907));
    let outcome = folder.run(&["infer", "examples", "-o", "g.ebnf"]);
    assert!(outcome.status == 0 && outcome.stderr.contains("estimated recall"), "{outcome:?}");
    assert_eq!(folder.run(&["infer", "examples.jsonl"]).stdout, folder.read("g.ebnf"));
    assert_eq!(folder.run(&["parse", "g.ebnf", "input"]).status, 0);
}

#[test]
fn lines_with_numbers_get_a_class_for_them() {
    let folder = Folder::new();
    let times: String = (10..50).map(|n| format!("{}:{n}:{}\n", 10 + n % 14, 69 - n)).collect();
    assert_eq!(infer(folder.write("corpus.txt", times), "-o g.ebnf").status, 0);
    for (input, status) in [("07:05:03", 0), ("11 : 40 : 42", 1)] {
        assert_eq!(folder.write("input", input).run(&["parse", "g.ebnf", "input"]).status, status);
    }
}
