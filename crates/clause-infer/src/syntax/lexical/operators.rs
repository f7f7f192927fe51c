//! Which runs of punctuation are one operator.
//!
//! `+=` and `=-` look alike. A run is one operator if it is customary, or stands between spaces, or
//! has a mark that is never seen alone. Any other is cut into the longest operators that it has.

use std::collections::BTreeSet;

use super::scan::{Lexeme, LexemeKind};

/// Marks that never join others.
const SINGLES: &str = "()[]{},;$\"'`\\";
/// The most marks in an operator. A longer run is a ruled line or a drawing.
const LONGEST: usize = 4;
/// The operators that are written without spaces in many languages, or at least by some people.
const CUSTOMARY: &str = "++ -- -> :: .. ... ..= ** == != <= >= && || << >> >>> <<= >>= \
    += -= *= /= %= &= |= ^= := => === !== ~= // <- ??";

/// The operators of `examples`, single marks included.
pub(super) fn operators(examples: &[Vec<Lexeme>]) -> BTreeSet<String> {
    let joins = |lexeme: &Lexeme| lexeme.kind == LexemeKind::Mark && !SINGLES.contains(lexeme.text);
    let (mut runs, mut known) = (BTreeSet::new(), BTreeSet::new());
    for lexemes in examples {
        let chunks = Vec::from_iter(lexemes.chunk_by(|one, next| joins(one) && joins(next)));
        for (at, run) in
            chunks.iter().enumerate().filter(|(_, run)| run[0].kind == LexemeKind::Mark)
        {
            let is_space =
                |at: usize| chunks.get(at).is_some_and(|own| own[0].kind == LexemeKind::Space);
            let text = String::from_iter(run.iter().map(|lexeme| lexeme.text));
            let is_spaced =
                at > 1 && is_space(at - 1) && is_space(at + 1) && chunks[at - 2][0].ends_operand();
            // The colon of `if a is ...:` ends the line's heading.
            if run.len() == 1 || is_spaced && run.len() <= LONGEST && !text.ends_with(':') {
                known.insert(text.clone());
            }
            runs.insert(text);
        }
    }
    known.extend(CUSTOMARY.split(' ').map(String::from));
    // In `char **p` the stars are two prefixes.
    let declares = |five: &[Lexeme]| {
        five[0].kind == LexemeKind::Word
            && five[1].text == " "
            && five[2].text == "*"
            && five[3].text == "*"
            && five[4].kind == LexemeKind::Word
    };
    if examples.iter().any(|lexemes| {
        lexemes.windows(5).any(declares) && lexemes.iter().any(|lexeme| lexeme.text == ";")
    }) {
        known.remove("**");
    }
    let mut operators = BTreeSet::new();
    for run in &runs {
        let (mut parts, mut rest) = (Vec::new(), run.as_str());
        while !rest.is_empty() {
            let mut ends = rest.char_indices().take(LONGEST).map(|(at, c)| at + c.len_utf8());
            let first = ends.next().unwrap_or(rest.len());
            let length = ends.filter(|&end| known.contains(&rest[..end])).last().unwrap_or(first);
            parts.push(&rest[..length]);
            rest = &rest[length..];
        }
        if run.chars().count() <= LONGEST && parts.iter().all(|&part| !known.contains(part)) {
            parts = vec![run];
        }
        operators.extend(parts.into_iter().map(String::from));
    }
    operators
}

/// Whether `>>` is seen to close two brackets, as in `List<List<T>>`.
pub(super) fn closes_angles_twice(examples: &[Vec<Lexeme>]) -> bool {
    examples.iter().any(|lexemes| {
        let mut depth = 0;
        lexemes.windows(3).any(|three| {
            match three[1].text {
                "<" if three[0].kind == LexemeKind::Word && three[2].kind != LexemeKind::Space => {
                    depth += 1
                }
                ">" if three[2].text == ">" && depth >= 2 => return true,
                text if [">", ";", "&", "?"].contains(&text) || text.contains('\n') => depth = 0,
                _ => {}
            }
            false
        })
    })
}
