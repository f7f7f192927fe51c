//! Guessing the operators that no seed shows.
//!
//! A run of marks is an operator if it passes in the place of a known one, and fails there with a
//! space inside it. The rules then decide where else it can stand.

use rustc_hash::FxHashSet;

use super::ask::{answered, count_passing, first_refusing, without_space};
use super::guesses::{LONG_OPERATORS, OPERATORS, TRIM_MARKS};
use super::seed::{LexemeKind, Occurrence, Seed, distinct_by, occurrences};
use crate::error::Error;
use crate::session::Session;

/// In the places of how many unlike operators the guesses are tried.
const PLACES: usize = 32;
/// If more guesses pass in one place, the language lets users make an operator of any run of marks.
const MOST_OPERATORS: usize = 32;
/// Marks that no syntax takes in a row.
const JUNK: &str = ", = , * . ,";
/// The marks of operators.
pub(super) const OPERATOR_MARKS: &str = "!#$%&*+-./:<=>?@^|~";

/// The runs of marks that pass in place of an operator of `seeds`, and fail there when spaced out.
/// Each comes with the operator that it replaced.
pub(super) fn guess_operators(
    seeds: &[Seed],
    session: &mut Session,
) -> Result<Vec<(String, String)>, Error> {
    let is_operator = |at: &Occurrence| {
        at.kind() == LexemeKind::Mark
            && at.text().chars().all(|mark| OPERATOR_MARKS.contains(mark) || mark == ',')
    };
    let shown = || occurrences(seeds).filter(is_operator).filter(|at| !at.lexeme().is_immediate);
    let mut known: FxHashSet<String> = shown().map(|at| at.text().to_owned()).collect();
    let usual = || {
        [OPERATORS, LONG_OPERATORS].into_iter().flat_map(str::split_whitespace).map(str::to_owned)
    };
    let pairs = || {
        OPERATOR_MARKS.chars().flat_map(|a| OPERATOR_MARKS.chars().map(move |b| format!("{a}{b}")))
    };

    let mut found = Vec::new();
    let mut has_tried_pairs = false;
    for at in distinct_by(shown(), |at| at.text()).take(PLACES) {
        // Where any tokens pass, as in the arguments of a macro, a space shows nothing.
        let alike = shown().filter(|other| other.text() == at.text());
        let places =
            distinct_by(alike, |at| at.surroundings()).map(|at| at.place().narrow(" ", " "));
        let Some(place) = first_refusing(places.take(PLACES), JUNK, session)? else { continue };
        let mut operators = |candidates: Vec<String>, session: &mut Session| {
            let unknown = candidates.into_iter().filter(|operator| !known.contains(operator));
            let passing = answered(true, unknown, |operator| place.around(operator), session)?;
            let mut whole = Vec::new();
            for operator in passing {
                let split =
                    |at: usize| place.around([&operator[..at], " ", &operator[at..]].concat());
                if count_passing((1..operator.len()).map(split), session)? == 0 {
                    whole.push(operator);
                }
            }
            if whole.len() > MOST_OPERATORS {
                whole.clear();
            }
            known.extend(whole.iter().cloned());
            Ok::<_, Error>(whole)
        };
        let mut new = operators(usual().collect(), session)?;
        if !new.is_empty() && !std::mem::replace(&mut has_tried_pairs, true) {
            new.extend(operators(pairs().collect(), session)?);
        }
        found.extend(new.into_iter().map(|operator| (operator, at.text().to_owned())));
    }
    Ok(found)
}

/// The delimiters of free text with a mark on their side of the code, as in `-%}`, each with the
/// plain one. `text` is the kind of free text.
pub(super) fn guess_trimming_delimiters(
    seeds: &[Seed],
    text: LexemeKind,
    session: &mut Session,
) -> Result<Vec<(String, String)>, Error> {
    let mut found = Vec::new();
    for side in [-1, 1] {
        let is_delimiter = |at: &Occurrence| {
            at.kind() == LexemeKind::Mark
                && at.neighbour(side).is_some_and(|next| next.kind() == text)
        };
        for at in distinct_by(occurrences(seeds).filter(is_delimiter), |at| at.text()) {
            let marked = |mark: char, space: &str| match side {
                -1 => format!("{}{space}{mark}", at.text()),
                _ => format!("{mark}{space}{}", at.text()),
            };
            let place =
                if side < 0 { at.place().narrow("", " ") } else { at.place().narrow(" ", "") };
            let marks =
                without_space(TRIM_MARKS, |&mark, gap| place.around(marked(mark, gap)), session)?;
            found.extend(marks.into_iter().map(|mark| (marked(mark, ""), at.text().to_owned())));
        }
    }
    Ok(found)
}
