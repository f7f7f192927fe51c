use nli_tableau::english::{English, sentences};
use nli_tableau::{Language, Sign};

use crate::split;

#[test]
fn text_is_cut_at_the_stops_that_end_sentences() {
    for expected in [
        &["Ann left.", "Did Bob?", "Yes!"][..],
        &["Dr. J. Lee paid $3.50 at 5 p.m. on Friday.", "Nobody saw her."],
        &["Ann lives in the U.S.", "She is happy."],
        &["Ann chose plan B.", "Bob did not."],
        &["Ann said \"Stop. Wait here.\"", "Bob waited."],
        &["ann left.", "bob stayed"],
        &["Is 5\" enough?", "It is."],
    ] {
        assert_eq!(sentences(&expected.join(" ")), expected);
    }
    assert_eq!(
        sentences(" A title\r\n\r\nOne line\r\nwrapped. "),
        ["A title", "One line\r\nwrapped."]
    );
    assert!(sentences(" \n ").is_empty());
}

#[test]
fn negation_goes_to_the_verb_or_the_quantifier() {
    for (sentence, negated) in [
        ("Ann baked a cake.", "Ann did not bake a cake."),
        ("Ann calibrated the scales.", "Ann did not calibrate the scales."),
        ("The baby cries.", "The baby does not cry."),
        ("Ann has a car.", "Ann does not have a car."),
        ("Ann has left.", "Ann has not left."),
        ("The men were seen.", "The men were not seen."),
        ("Ann can swim.", "Ann cannot swim."),
        ("Ann saw something.", "Ann did not see anything."),
        ("Ann always wins.", "Ann does not always win."),
        ("Ann didn't go.", "Ann went."),
        ("A man is not singing.", "A man is singing."),
        ("Every bird flies.", "Not every bird flies."),
        ("Some birds swim.", "No birds swim."),
        ("Nobody came.", "Somebody came."),
        ("Two dogs running on a beach.", "Two dogs are not running on a beach."),
        ("The bell rang and Ann left.", "It is not true that the bell rang and Ann left."),
    ] {
        assert_eq!(English::default().negate(sentence), negated);
    }
}

#[test]
fn keys_ignore_spelling_and_nothing_else() {
    let key = |sentence| English::default().key(sentence);
    assert_eq!(key("Ann won’t  go"), key("ann will not go."));
    assert_eq!(key("Ann can't go!"), key("Ann cannot go."));
    assert_eq!(key("She's sold the car."), key("She has sold the car."));
    assert_eq!(key("It's cold."), key("It is cold."));
    assert_ne!(key("Ann left?"), key("Ann left."));
    assert_ne!(key("It is -5."), key("It is 5."));
    assert_ne!(key("Ann's cook left."), key("Ann is cook left."));
}

#[test]
fn a_sentence_of_more_than_120_words_stays_whole() {
    let parts = |clauses: usize| {
        let sentence: Vec<String> =
            (0..clauses).map(|number| format!("Ann{number} left")).collect();
        split(&English::default(), &sentence.join(" and "), Sign::True)
            .map(|parts| parts.split('&').count())
    };
    assert_eq!(parts(40), Some(40));
    assert_eq!(parts(41), None);
}
