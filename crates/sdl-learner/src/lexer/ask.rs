//! Questions about texts, singly and in groups.

use super::seed::Place;
use crate::error::Error;
use crate::session::Session;
use crate::word::word_of;

pub(super) fn passes(text: impl AsRef<str>, session: &mut Session) -> Result<bool, Error> {
    session.ask(&word_of(text))
}

/// Whether each of `texts` passes, as one batch.
pub(super) fn each_passes(
    texts: impl IntoIterator<Item: AsRef<str>>,
    session: &mut Session,
) -> Result<Vec<bool>, Error> {
    session.ask_all(&Vec::from_iter(texts.into_iter().map(word_of)))
}

pub(super) fn count_passing(
    texts: impl IntoIterator<Item: AsRef<str>>,
    session: &mut Session,
) -> Result<usize, Error> {
    Ok(each_passes(texts, session)?.into_iter().filter(|&passes| passes).count())
}

/// Whether all of `texts` pass. The first is asked alone, since most guesses fail on it.
pub(super) fn all_pass(
    texts: impl IntoIterator<Item: AsRef<str>>,
    session: &mut Session,
) -> Result<bool, Error> {
    let mut texts = texts.into_iter();
    Ok(texts.next().map_or(Ok(true), |first| passes(first, session))?
        && !each_passes(texts, session)?.contains(&false))
}

/// The first of `places` in which `text` fails.
pub(super) fn first_refusing(
    places: impl IntoIterator<Item = Place>,
    text: &str,
    session: &mut Session,
) -> Result<Option<Place>, Error> {
    for place in places {
        if !passes(place.around(text), session)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Those of `items` for whose `text` the oracle gives `answer`.
pub(super) fn answered<T>(
    answer: bool,
    items: impl IntoIterator<Item = T>,
    text: impl Fn(&T) -> String,
    session: &mut Session,
) -> Result<Vec<T>, Error> {
    let items = Vec::from_iter(items);
    let answers = each_passes(items.iter().map(text), session)?;
    Ok(items.into_iter().zip(answers).filter(|&(_, a)| a == answer).map(|(item, _)| item).collect())
}

/// Those of `items` whose `text` passes with nothing in its gap, and fails with a space there.
pub(super) fn without_space<T>(
    items: impl IntoIterator<Item = T>,
    text: impl Fn(&T, &str) -> String,
    session: &mut Session,
) -> Result<Vec<T>, Error> {
    let passing = answered(true, items, |item| text(item, ""), session)?;
    answered(false, passing, |item| text(item, " "), session)
}

/// Those of `items` that fail alone, in order, where `text` tries any number of them at once.
///
/// This is adaptive group testing: `d` failures among `n` cost about `2 d log(n / d)` queries.
pub(super) fn failing_items<T: Clone>(
    items: &[T],
    text: impl Fn(&[T]) -> String,
    session: &mut Session,
) -> Result<Vec<T>, Error> {
    let mut groups = Vec::from_iter((!items.is_empty()).then_some(0..items.len()));
    let mut found = Vec::new();
    while !groups.is_empty() {
        let failed = answered(false, groups, |group| text(&items[group.clone()]), session)?;
        groups = Vec::new();
        for group in failed {
            let middle = group.start.midpoint(group.end);
            match group.len() {
                1 => found.push(group.start),
                _ => groups.extend([group.start..middle, middle..group.end]),
            }
        }
    }
    found.sort_unstable();
    Ok(found.into_iter().map(|index| items[index].clone()).collect())
}
