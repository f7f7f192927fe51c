use serde_json::Value;

use crate::{Folder, Outcome};

fn by_logic(folder: &Folder, args: &[&str]) -> Outcome {
    folder.run(&[&["prove", "--closure", "logic"], args].concat())
}

fn objects(outcome: &Outcome) -> Vec<Value> {
    outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn premises_may_be_repeated_listed_or_run_together() {
    let folder = Folder::new();
    let (rule, fact) = ("If Ann sang, Bob left.", "Ann sang.");
    let repeated =
        by_logic(&folder, &["--premise", rule, "--premise", fact, "--hypothesis", "Bob left."]);
    assert!(repeated.stdout.starts_with("entailment\n1. T: If Ann sang"), "{repeated:?}");
    assert_eq!(repeated.status, 0);
    assert_eq!(by_logic(&folder, &["-p", rule, fact, "-H", "Bob left."]).stdout, repeated.stdout);
    assert_eq!(
        by_logic(&folder, &["-p", &format!("{rule} {fact}"), "-H", "Bob left."]).stdout,
        repeated.stdout
    );
}

#[test]
fn a_search_past_its_limit_is_undecided() {
    let outcome = by_logic(
        &Folder::new(),
        &["-p", "Ann or Bob sang.", "-H", "Eve left.", "--max-steps", "1"],
    );
    assert_eq!((outcome.status, outcome.stdout.lines().next()), (3, Some("undecided")));
}

#[test]
fn a_batch_keeps_its_order_goes_on_after_a_bad_row_and_is_scored() {
    let folder = Folder::new();
    let table = "ID,Label,Premise,Hypothesis\r\n\
        a,entailment,Ann and Bob sang.,Bob sang.\r\n\
        b,neutral,Ann sang.\r\n\
        c,neutral,Ann sang. Ann did not sing.,Eve left.\r\n\
        d,entailment,Rex is a poodle.,Rex is a dog.\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(table.encode_utf16()).flat_map(u16::to_le_bytes);
    folder.write("problems.csv", Vec::from_iter(utf16));
    let outcome = by_logic(&folder, &["--batch", "problems.csv", "--format", "json"]);
    let objects = objects(&outcome);
    let labels: Vec<_> = objects.iter().map(|object| &object["label"]).collect();
    assert_eq!(labels, ["entailment", "error", "inconsistent", "neutral"]);
    assert_eq!((&objects[3]["id"], &objects[3]["line"]), (&"d".into(), &5.into()));
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains("error: line 3: the header has 4 fields"), "{outcome:?}");
    assert!(outcome.stderr.contains("33.3%      50.0%"), "{outcome:?}");

    by_logic(&folder, &["--batch", "problems.csv", "--format", "label", "-o", "labels"]);
    assert_eq!(folder.read("labels"), "entailment\nerror\ninconsistent\nneutral\n");
}

#[test]
fn a_conllu_file_alone_is_a_problem() {
    let folder = Folder::new();
    let trees = "1 Ann Ann PROPN NNP _ 4 nsubj _ _\n2 and and CCONJ CC _ 3 cc _ _\n\
        3 Bob Bob PROPN NNP _ 1 conj _ _\n4 sang sing VERB VBD Tense=Past|VerbForm=Fin 0 root _ _\n\n\
        1 Bob Bob PROPN NNP _ 2 nsubj _ _\n2 sang sing VERB VBD Tense=Past|VerbForm=Fin 0 root _ _\n";
    folder.write("trees.conllu", trees.replace(' ', "\t"));
    let label = |args: &[&str]| {
        by_logic(&folder, &[&["--conllu", "trees.conllu", "--format", "label"], args].concat())
    };
    assert_eq!(label(&[]).stdout, "entailment\n");
    assert_eq!(label(&["-H", "Ann did not sing."]).stdout, "contradiction\n");
}

#[test]
fn bad_input_is_named() {
    let folder = Folder::new();
    folder.write("t.tsv", "premise\tclaim\nA.\tB.\n").write("t.conllu", "1\tAnn\n");
    for (args, message) in [
        (&["--batch", "t.tsv"][..], "t.tsv: no header names a hypothesis column"),
        (&["--conllu", "t.conllu"], "t.conllu: line 1"),
        (&["-p", "Ann sang.", "-H", " "], "the hypothesis is empty"),
        (&["-p", "", "-H", "Ann sang."], "a premise is empty"),
    ] {
        let outcome = by_logic(&folder, args);
        assert!(outcome.status == 2 && outcome.stderr.contains(message), "{outcome:?}");
    }
}

#[cfg(feature = "neural")]
#[test]
fn a_row_too_long_for_the_model_is_an_error_and_the_batch_goes_on() {
    let folder = Folder::new();
    folder.write(
        "t.tsv",
        format!("premise\thypothesis\tlabel\n{}\tb\t\nc\td\tneutral\n", "a".repeat(60)),
    );
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/tiny-model");
    let outcome = folder.run(&["prove", "--batch", "t.tsv", "--format", "json", "--model", model]);
    let objects = objects(&outcome);
    assert!(objects[0]["error"].as_str().unwrap().contains("64 tokens, and the model reads 48"));
    assert!(objects[1]["label"] != "error" && objects[1]["bare"].is_string());
    assert!(outcome.status == 3 && outcome.stderr.contains("bare model"), "{outcome:?}");
}

#[cfg(feature = "neural")]
#[test]
fn the_environment_names_the_cache_and_forbids_downloads() {
    let folder = Folder::new();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_elenchus"));
    command.args(["prove", "-p", "A.", "-H", "B."]).env_remove("HF_HUB_CACHE");
    let output =
        command.env("HF_HOME", folder.path("home")).env("HF_HUB_OFFLINE", "1").output().unwrap();
    let message = format!("is not in the cache at {}", folder.path("home").join("hub").display());
    assert!(String::from_utf8(output.stderr).unwrap().contains(&message));
    assert_eq!(output.status.code(), Some(2));
}
