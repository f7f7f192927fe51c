//! Sentences from documents, and the order of their concepts.

use cfg_core::{TerminalKind, Tokenizer};
use clause_infer::documents::{Markup, sentences};
use clause_infer::{Corpus, concepts};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

#[test]
fn wrapped_text_is_cut_at_sentences_and_not_at_lines() {
    let text = "Chapter 1\n=========\n\n\
        The ferry left at dawn, and Mr. Aldous watched it\n\
        from the pier. Nobody waved to him, since nobody on\n\
        board had been told that he would be there at all\n\
        that day.\n\n    fn main() { wave(); }\n\nHe went home.\n";
    let expected = [
        "Chapter 1",
        "The ferry left at dawn, and Mr. Aldous watched it from the pier.",
        "Nobody waved to him, since nobody on board had been told that he would be there at all that day.",
        "He went home.",
    ];
    assert_eq!(sentences(text, Markup::Plain), expected);
    assert_eq!(
        sentences(&format!("\u{FEFF}{}", text.replace('\n', "\r\n")), Markup::Plain),
        expected
    );
}

#[test]
fn lines_stay_sentences_without_paragraphs() {
    assert_eq!(
        sentences("Stop. Go.\nno full stop\nhere", Markup::Plain),
        ["Stop. Go.", "no full stop", "here"]
    );
    assert_eq!(
        sentences("dogs bark\n\ncats purr\nhens cluck\n", Markup::Plain),
        ["dogs bark", "cats purr", "hens cluck"]
    );
}

#[test]
fn markdown_gives_its_prose() {
    let page = "---\ntitle: x\n---\n# *Big* cats\n\n- lion\n  - [tiger](t.md)\n\n| a | b |\n|---|---|\n| puma | `lynx` |\n\n\
        <div>\nhtml\n</div>\n\n    code\n\n猫が\n鳴く。犬も。\n";
    assert_eq!(
        sentences(page, Markup::Markdown),
        ["Big cats", "lion", "tiger", "a", "b", "puma", "lynx", "猫が鳴く。", "犬も。"]
    );
}

#[test]
fn what_a_text_is_about_ranks_above_the_words_that_it_uses_everywhere() {
    let subjects = ["oak", "elm", "ash", "yew", "fir", "lime"];
    let fillers: [&[&str]; 4] = [
        &["however", "then", "also", "still", "thus", "now", "again", "here", "so", "yet"],
        &["we", "you", "they", "people", "some", "others", "many", "few"],
        &["see", "find", "take", "want", "need", "use", "keep", "get", "know", "like"],
        &["today", "often", "too", "there", "twice", "first", "later", "soon"],
    ];
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let sentence = |index: usize| {
        let [adverb, who, verb, when] = fillers.map(|words| *words.choose(&mut random).unwrap());
        format!("{adverb} , {who} {verb} the {} {when} .", subjects[index / 500])
    };
    let corpus =
        Corpus::new((0..3_000).map(sentence), TerminalKind::Words(Tokenizer::Spaces)).unwrap();
    let graph = concepts(&corpus).graph;
    let first = graph.concept(graph.concepts().next().unwrap());
    assert!(first.members.len() >= 5, "{first:?}");
    assert!(
        first.members.iter().all(|member| subjects.iter().any(|tree| member.contains(tree))),
        "{first:?}"
    );
}
