//! The tokens of text in which every space counts: digits by their number, hashes, and single
//! marks.

use std::collections::BTreeSet;

use cfg_core::lexer::LexerBuilder;

use super::ebnf::grammar;
use super::scan::{Lexeme, LexemeKind, texts};
use crate::syntax::tally::{Tally, counts};

/// The widest numbers that get a token for their width, as years and milliseconds need.
const WIDEST: usize = 6;
/// From this length, a mixture of digits and `a` to `f` is a hash or an id.
const SHORTEST_HASH: usize = 7;

/// Adds the numbers, hashes, spaces and marks of the `scanned` examples.
pub(super) fn add_fixed_tokens(
    builder: &mut LexerBuilder,
    scanned: &[Vec<Lexeme>],
    examples: &[&str],
) {
    let widths = counts(texts(scanned, LexemeKind::Number).map(str::len));
    for (&width, _) in widths.range(..=WIDEST).filter(|&(_, &count)| 2 * count >= examples.len()) {
        builder.token(
            &format!("DIGITS_{width}"),
            &grammar(&format!("digits ::= {}", "[0-9] ".repeat(width))),
        );
    }
    if !widths.is_empty() {
        builder.token("NUMBER", &grammar("number ::= [0-9]+"));
    }
    let is_hash = |word: &&str| {
        word.len() >= SHORTEST_HASH
            && word.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'))
            && word.contains(char::is_alphabetic)
            && word.contains(char::is_numeric)
    };
    let hashes =
        examples.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).filter(is_hash);
    if let (Some(shortest), Some(longest)) =
        (hashes.clone().map(str::len).min(), hashes.clone().map(str::len).max())
        && 20 * hashes.count() >= examples.len()
    {
        let more = if longest > shortest { "hex*" } else { "" };
        builder.token(
            "HASH",
            &grammar(&format!("hash ::= {}{more}\nhex ::= [0-9a-f]", "hex ".repeat(shortest))),
        );
    }
    if texts(scanned, LexemeKind::Space).any(|space| space.contains('\t') || space.contains("  ")) {
        builder.literal(" ");
        builder.token("SPACES", &grammar("spaces ::= #x20+"));
    }
    let marks = texts(scanned, LexemeKind::Mark).chain(texts(scanned, LexemeKind::Space));
    for mark in BTreeSet::from_iter(marks.flat_map(str::chars)) {
        builder.literal(&mark.to_string());
    }
}

/// Whether single letters part numbers in many examples, as in `2024-01-02T11:40` or `1h30m`.
pub(super) fn has_letters_among_digits(examples: &[&str]) -> bool {
    let parts = |text: &&str| {
        text.split(|c: char| !c.is_alphanumeric()).any(|word| {
            let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < word.len() && rest.chars().nth(1).is_some_and(|c| c.is_ascii_digit())
        })
    };
    Tally::from_iter(examples.iter().map(parts)).share() >= 0.3
}
