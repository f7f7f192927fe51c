use cfg_core::TerminalKind;
use clause_infer::paper::{BracketError, Bracketed};
use clause_infer::{Corpus, CorpusError, evaluate};

use crate::planted::WORDS;

#[test]
fn line_endings_and_blank_lines_do_not_matter() {
    for text in ["ab\n\nc\n", "\u{FEFF}ab\r\n \r\nc", "ab\r\rc\r"] {
        let corpus = Corpus::from_text(text, TerminalKind::Chars).unwrap();
        let lines: Vec<_> = corpus.sentences().map(|s| corpus.terminals().join(s)).collect();
        assert_eq!(lines, ["ab", "c"]);
        assert_eq!(corpus.line(1), 3);
    }
}

#[test]
fn bad_corpora_name_their_line() {
    let error = |text: &str, kind| Corpus::from_text(text, kind).unwrap_err();
    assert_eq!(error(" \n\n", WORDS), CorpusError::Empty);
    assert_eq!(
        error(&format!("a\n\n{}", "b ".repeat(10_001)), WORDS),
        CorpusError::LongSentence { line: 3, length: 10_001, limit: 10_000 }
    );
    assert_eq!(
        error("a\nネ", TerminalKind::Bytes),
        CorpusError::NotAByte { line: 2, character: 'ネ' }
    );
}

#[test]
fn brackets_end_words_and_can_be_escaped() {
    let marked = Bracketed::from_text("\n[the dog]saw [a \\[ sign]", WORDS).unwrap();
    let corpus = marked.corpus();
    assert_eq!(corpus.terminals().join(corpus.sentence(0)), "the dog saw a [ sign");
    assert_eq!(marked.spans(0), [0..2, 3..6]);
}

#[test]
fn bad_brackets_name_their_place() {
    let error = |text| Bracketed::from_text(text, WORDS).unwrap_err();
    assert_eq!(error("a\nb [c [d]"), BracketError::Unclosed { line: 2, column: 3 });
    assert_eq!(error("[a] b]"), BracketError::Unopened { line: 1, column: 6 });
    assert_eq!(error("a [ ] b"), BracketError::Empty { line: 1, column: 3 });
}

#[test]
fn a_language_of_the_right_size_can_be_wrong() {
    let (inferred, target) = ("s ::= [ab] 'x'".parse().unwrap(), "s ::= [bc] 'x'".parse().unwrap());
    let [score] = evaluate(&inferred, &target, 5).unwrap().scores[..] else { panic!() };
    assert_eq!((score.length, score.size_ratio()), (2, Some(1.0)));
    assert_eq!((score.precision(), score.recall()), (Some(0.5), Some(0.5)));
}

#[test]
fn evaluation_leaves_out_a_length_that_it_cannot_finish() {
    let (inferred, target) = ("s ::= 'a'+".parse().unwrap(), "s ::= [a-z]+".parse().unwrap());
    let evaluation = evaluate(&inferred, &target, 30).unwrap();
    assert_eq!(evaluation.stopped_at, Some(4));
    assert!(evaluation.scores.iter().map(|score| score.target).eq([26, 676, 17_576]));
}
