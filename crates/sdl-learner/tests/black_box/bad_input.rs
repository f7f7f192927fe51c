//! Seeds that cannot be learned from get one message that names the cause.

use sdl_learner::{Error, Newline, learn};

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

#[test]
fn no_seeds() {
    assert!(matches!(learn([""; 0], is_number), Err(Error::NoSeeds)));
}

#[test]
fn a_rejected_seed_is_named() {
    let error = learn(["1", "two"], is_number).unwrap_err();
    assert!(matches!(error, Error::RejectedSeed { index: 1, newline: Newline::Blameless, .. }));
    assert_eq!(error.to_string(), "the oracle rejects the seed \"two\"");
}

#[test]
fn a_trailing_newline_is_blamed() {
    let unwanted = learn(["1\r\n"], is_number).unwrap_err();
    assert!(unwanted.to_string().ends_with("accepts it without its trailing newline"));
    let missing = learn(["1"], |text: &str| text.ends_with('\n')).unwrap_err();
    assert!(missing.to_string().ends_with("accepts it with a trailing newline"));
}

#[test]
fn seeds_that_are_not_text_or_too_long() {
    assert!(matches!(learn([&b"1"[..], b"\xFF"], is_number), Err(Error::SeedNotUtf8 { index: 1 })));
    assert!(matches!(
        learn(["1".repeat(2 << 20)], is_number),
        Err(Error::SeedTooLong { index: 0, .. })
    ));
}
