//! Tables as people save them.

use nli_tableau::Label;
use nli_tableau::batch::{Gold, Row, RowError, Score, TableError, read};

/// Each row as `premise / hypothesis`, or as its error.
fn rows(text: &str) -> Vec<String> {
    let items = read(text).unwrap().into_iter().map(|row| row.item);
    let show = |item: nli_tableau::batch::Item| {
        format!("{} / {}", item.premises.join(" + "), item.hypothesis)
    };
    items.map(|item| item.map_or_else(|error| error.to_string(), show)).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_problems() {
    for text in [
        "premise\thypothesis\nIf A, B.\tSay \"B\".\nC.\tD.\n",
        "\u{feff}Premise\tHYPOTHESIS\r\n\r\nIf A, B.\tSay \"B\".\r\n\t\r\nC.\tD.",
        "premise\thypothesis\rIf A, B.\tSay \"B\".\rC.\tD.\r",
        "\"premise\"\t\"hypothesis\"\n\"If A, B.\"\t\"Say \"\"B\"\".\"\nC.\tD.\n",
        "premise,hypothesis\n\"If A, B.\",\"Say \"\"B\"\".\"\nC.,D.\n",
        "\"premise\", \"hypothesis\",,\n\"If A, B.\", Say \"B\".,,\n,,,\nC. , D.\n",
        "sep=;\nMy premise, and more\n\nnote;hypothesis;premise\n;Say \"B\".;If A, B.\nx;D.;C.\n",
        "gold_label|sentence1|sentence2\n-|If A, B.|Say \"B\".\ngold_label|sentence1|sentence2\nneutral|C.|D.\n",
    ] {
        assert_eq!(rows(text), ["If A, B. / Say \"B\".", "C. / D."], "{text:?}");
    }
}

#[test]
fn a_quotation_mark_is_text_between_tabs() {
    let expected = ["\"Stop / A", "B / C", "D / He said so\"", "\"E\" is a letter / \"5\""];
    let text = "premise\thypothesis\n\"Stop\tA\nB\tC\nD\tHe said so\"\n\"E\" is a letter\t\"5\"\n";
    assert_eq!(rows(text), expected);
}

#[test]
fn a_stray_quotation_mark_in_a_csv_is_named_with_the_lines_that_it_spoils() {
    for (body, last_line) in [
        ("\"Stop,A\nB,C\nD,He said so\"\n", 4),
        ("A,\"Stop\nB,C\nD,E\n", 4),
        ("A,\"Stop\nB,5\" tall\n", 3),
        ("\"E\" is a letter,A\n", 2),
    ] {
        let rows = read(&format!("premise,hypothesis\n{body}")).unwrap();
        assert_eq!(rows, [Row { line: 2, item: Err(RowError::Quotation { last_line }) }]);
    }
}

#[test]
fn a_quoted_field_of_a_csv_may_span_lines() {
    let text = "premise,hypothesis\n\"If A, B.\nA.\",B.\nC.,D.\n";
    assert_eq!(rows(text), ["If A, B.\nA. / B.", "C. / D."]);
    assert_eq!(read(text).unwrap()[1].line, 4);
    let text = "premise,hypothesis\n\n\"Ann has 1,000 dogs.\nBob sings.\",Bob sings.\n\n\nC.,D.";
    assert_eq!(rows(text), ["Ann has 1,000 dogs.\nBob sings. / Bob sings.", "C. / D."]);
    assert_eq!(read(text).unwrap().iter().map(|row| row.line).collect::<Vec<_>>(), [3, 7]);
}

#[test]
fn numbered_columns_are_further_premises() {
    assert_eq!(rows("Premise 1,premise_2,hypothesis\nA,B,C\nA,,C\n"), ["A + B / C", "A / C"]);
}

#[test]
fn a_bad_row_spoils_no_other() {
    let errors = read("premise,hypothesis\nIf A, B.,C.\nA.\nA.,\n,B.\nA.,B.\n").unwrap();
    let errors: Vec<_> = errors.into_iter().map(|row| row.item.err()).collect();
    let width = |found| Some(RowError::Width { expected: 2, found });
    let empty = |field| Some(RowError::Empty(field));
    assert_eq!(errors, [width(3), width(1), empty("hypothesis"), empty("premise"), None]);
}

#[test]
fn a_bad_header_or_label_is_named() {
    assert_eq!(read(""), Err(TableError::MissingColumn("premise")));
    assert_eq!(read("premise\tclaim\nA\tB\n"), Err(TableError::MissingColumn("hypothesis")));
    let twice = TableError::AmbiguousColumn { line: 1, column: "hypothesis" };
    assert_eq!(read("premise,hypothesis,Hypothesis\n"), Err(twice));
    let unknown = TableError::Label { line: 3, label: "2".to_owned() };
    assert_eq!(read("premise,hypothesis,label\nA,B,Not_Entailment\nA,B,2\n"), Err(unknown));
}

#[test]
fn precision_counts_only_claims() {
    let mut score = Score::default();
    assert_eq!((score.accuracy(), score.precision()), (None, None));
    score.record(Some(Label::Contradiction), Gold::NonEntailment);
    score.record(Some(Label::Neutral), Gold::NonEntailment);
    score.record(Some(Label::Entailment), Gold::Is(Label::Neutral));
    score.record(Some(Label::Undecided), Gold::NonEntailment);
    score.record(None, Gold::Is(Label::Entailment));
    assert_eq!((score.accuracy(), score.precision()), (Some(0.4), Some(0.5)));
}
