use nli_tableau::Sign;
use nli_tableau::english::English;

use crate::split;

/// CoNLL-U from words written `form/lemma/UPOS/XPOS/head/relation`.
fn conllu(words: &str) -> String {
    let row = |(index, word): (usize, &str)| {
        let [form, lemma, class, penn, head, relation] = word.split('/').collect::<Vec<_>>()[..]
        else {
            panic!("{word}")
        };
        format!("{}\t{form}\t{lemma}\t{class}\t{penn}\t_\t{head}\t{relation}\t_\t_\n", index + 1)
    };
    words.split_whitespace().enumerate().map(row).collect()
}

/// Read so, Ann saw either men or cats. The built-in parser gives the men the cats.
fn high_attachment() -> String {
    conllu(
        "Ann/Ann/PROPN/NNP/2/nsubj saw/see/VERB/VBD/0/root men/man/NOUN/NNS/2/obj
         with/with/ADP/IN/5/case dogs/dog/NOUN/NNS/3/nmod or/or/CCONJ/CC/7/cc
         cats/cat/NOUN/NNS/3/conj and/and/CCONJ/CC/9/cc ran/run/VERB/VBD/2/conj",
    )
}

#[test]
fn a_tree_splits_its_sentence_and_the_parts() {
    let english = English::default().with_conllu(&high_attachment()).unwrap();
    let whole = split(&english, "Ann saw men with dogs or cats and ran.", Sign::True);
    assert_eq!(whole.unwrap(), "Ann saw men with dogs or cats. & Ann ran.");
    let part = |english| split(english, "Ann saw men with dogs or cats.", Sign::True).unwrap();
    assert_eq!(part(&english), "Ann saw men with dogs. | Ann saw cats.");
    assert_eq!(part(&English::default()), "Ann saw men with dogs. | Ann saw men with cats.");
}

#[test]
fn spacy_labels_are_understood() {
    let text = conllu(
        "Ann/Ann/PROPN/NNP/2/nsubj lives/live/VERB/VBZ/0/ROOT in/in/ADP/IN/2/prep
         Rome/Rome/PROPN/NNP/3/pobj ,/,/PUNCT/,/4/punct Oslo/Oslo/PROPN/NNP/4/conj
         or/or/CCONJ/CC/6/cc Bern/Bern/PROPN/NNP/6/conj",
    );
    let english = English::default().with_conllu(&text).unwrap();
    assert_eq!(
        split(&english, "Ann lives in Rome, Oslo or Bern.", Sign::True).unwrap(),
        "Ann lives in Rome. | Ann lives in Oslo. | Ann lives in Bern."
    );
}

#[test]
fn multiword_tokens_empty_nodes_and_features_are_read() {
    let text = "1\tAnn\tAnn\tPROPN\t_\t_\t4\tnsubj\t_\t_\n\
        2-3\tdoesn't\t_\t_\t_\t_\t_\t_\t_\t_\n\
        2\tdoes\tdo\tAUX\t_\tNumber=Sing|Person=3|Tense=Pres|VerbForm=Fin\t4\taux\t_\t_\n\
        3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t_\t_\n\
        4\tfly\tfly\tVERB\t_\tVerbForm=Inf\t0\troot\t_\tSpaceAfter=No\n\
        4.1\tfly\t_\t_\t_\t_\t_\t_\t_\t_\n\
        5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_\n";
    assert_eq!(English::conllu_sentences(text).unwrap(), ["Ann doesn't fly."]);
    let english = English::default().with_conllu(text).unwrap();
    assert_eq!(split(&english, "Ann doesn't fly.", Sign::True).unwrap(), "not Ann flies.");
}

#[test]
fn files_are_read_as_people_save_them() {
    let clean = format!("# text = First.\n{}\n{}", high_attachment(), high_attachment());
    let saved = format!("\u{feff}\n{}\n\n", clean.replace("\n\n", "\n \n\n").replace('\n', "\r\n"));
    let expected = ["First.", "Ann saw men with dogs or cats and ran"];
    assert_eq!(English::conllu_sentences(&clean).unwrap(), expected);
    assert_eq!(English::conllu_sentences(&saved).unwrap(), expected);
}

#[test]
fn faults_name_the_line_and_the_cause() {
    let good = high_attachment();
    for (text, message) in [
        (
            good.replace("2\tsaw\t", "2 saw "),
            "line 2: expected 10 fields separated by tabs, found 8",
        ),
        (good.repeat(2), "line 10: expected the word ID 10, found \"1\""),
        (good.replace("3\tmen", "3\t"), "line 3: the word has no FORM"),
        (good.replace("\t5\tcase", "\t50\tcase"), "line 4: HEAD is \"50\""),
        (good.replace("\t5\tcase", "\t_\tcase"), "line 4: HEAD is \"_\""),
        (
            good.replace("\t5\tcase", "\t0\tcase"),
            "line 1: a sentence needs exactly one word with HEAD 0, and this one has 2",
        ),
        (good.replace("\t2\tobj", "\t5\tobj"), "line 3: the word depends on itself"),
    ] {
        let error = English::default().with_conllu(&text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
