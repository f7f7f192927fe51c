//! Learning which neighbours take no space between them, and making tokens of those.
//!
//! A lexeme is *immediate* if the seed fails with a space before it. A run of such marks is one
//! operator, a run around digits is one number, and a word before such a quote makes a kind of
//! string. Any other stays a token of its own, so that the grammar can learn what `$name` or
//! `prefix:name` is made of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ask::{all_pass, failing_items, passes};
use super::names::Styles;
use super::region::RegionKind;
use super::regions::Regions;
use super::seed::{LexemeKind, Occurrence, Place, Seed, occurrences};
use crate::error::Error;
use crate::session::Session;

const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];

/// The longest word that can be the prefix of a string.
const LONGEST_PREFIX: usize = 3;

/// Marks each lexeme of `seeds` that no space may come before. `text` is the kind of free text.
pub(super) fn find(
    seeds: &mut [Seed],
    text: Option<LexemeKind>,
    session: &mut Session,
) -> Result<(), Error> {
    let mut immediate = FxHashSet::default();
    for seed in seeds {
        let key = |at: Occurrence| {
            let touching = |offset: isize| {
                let other = at.neighbour(offset)?;
                let inner = if offset < 0 { other.neighbour(1)? } else { other };
                (offset == 0 || inner.touches_previous())
                    .then(|| (other.kind(), other.key().1.to_owned()))
            };
            [-2, -1, 0, 1].map(touching)
        };
        let is_code = |at: Occurrence| Some(at.kind()) != text;
        let touching = seed.occurrences().filter(|&at| at.touches_previous() && is_code(at));
        let touching = touching.filter(|at| at.neighbour(-1).is_some_and(is_code));
        let (mut found, unknown): (Vec<_>, Vec<_>) =
            touching.partition(|&at| immediate.contains(&key(at)));
        let spaced = |some: &[Occurrence]| seed.edited(some.iter().map(|at| (at.gap(), " ")));
        found.extend(failing_items(&unknown, spaced, session)?);
        immediate.extend(found.iter().map(|&at| key(at)));
        for index in Vec::from_iter(found.iter().map(|at| at.index)) {
            seed.lexemes[index].is_immediate = true;
        }
    }
    Ok(())
}

/// Makes one name of the immediate lexemes after a mark that names follow, if a name can replace it
/// and it can replace a name: the `0` of `p:0`, and the `a%20b` of `p:a%20b`.
pub(super) fn merge_suffixes(
    seeds: &mut [Seed],
    styles: &Styles,
    session: &mut Session,
) -> Result<(), Error> {
    let Some(name) = styles.0.first().map(|style| style.plain_name()) else { return Ok(()) };
    let is_suffix = |at: &Occurrence| {
        at.kind() == LexemeKind::Name && at.lexeme().is_immediate && immediate_run(*at).count() == 1
    };
    let mut places = FxHashMap::default();
    for at in occurrences(seeds).filter(is_suffix) {
        let leader = at.neighbour(-1).filter(|leader| leader.kind() == LexemeKind::Mark);
        if let Some(leader) = leader.filter(|leader| !places.contains_key(leader.text()))
            && passes(at.place().around(&name), session)?
        {
            places.insert(leader.text().to_owned(), at.place());
        }
    }
    for seed in seeds {
        let mut index = 0;
        while index + 1 < seed.lexemes.len() {
            let leader = Occurrence { seed, index };
            let is_plain = |at: &Occurrence| {
                !matches!(at.kind(), LexemeKind::Region(_)) && !at.text().contains(BRACKETS)
            };
            let tail = Vec::from_iter(immediate_run(leader).skip(1).take_while(is_plain));
            if let (Some(place), Some(first), Some(last)) =
                (places.get(leader.text()), tail.first(), tail.last())
                // A second prefix, as in `::after`, is no part of the name.
                && first.text() != leader.text()
                && (tail.len() > 1 || first.kind() == LexemeKind::Number)
            {
                let span = first.span().start..last.span().end;
                let swapped = [
                    Place::new(&seed.text, span.clone()).around(&name),
                    place.around(&seed.text[span]),
                ];
                if all_pass(swapped, session)? {
                    seed.merge(index + 1..index + 1 + tail.len(), LexemeKind::Name);
                }
            }
            index += 1;
        }
    }
    Ok(())
}

/// Makes one lexeme of each number, each operator and each string with a prefix.
pub(super) fn merge(seeds: &mut [Seed], regions: &mut Regions) {
    let operators = spaced_operators(seeds);
    // Brackets that also touch as two tokens, as `[[` can, stay two.
    let pair = |at: Occurrence| at.neighbour(-1).map(|before| [before.text(), at.text()].concat());
    let is_loose = |at: &Occurrence| {
        at.touches_previous() && !at.lexeme().is_immediate && at.text().contains(BRACKETS)
    };
    let loose = FxHashSet::from_iter(occurrences(seeds).filter(is_loose).filter_map(pair));
    for seed in seeds {
        merge_each(seed, |at| Some((number_end(at)?, LexemeKind::Number)));
        merge_each(seed, |at| Some((at.index + 2, prefixed_string(at, regions)?)));
        merge_each(seed, |at| {
            let length = operators.iter().filter(|op| is_spelt_at(at, op)).map(String::len).max();
            let end = immediate_run(at)
                .take_while(|&next| {
                    next.kind() == LexemeKind::Mark
                        && (next.index == at.index
                            || pair(next).is_none_or(|pair| !loose.contains(&pair)))
                })
                .last()?
                .index
                + 1;
            Some((end.max(at.index + length.unwrap_or(0)), LexemeKind::Mark))
        });
    }
}

/// Makes one literal of each keyword with the marks that must touch it, such as `@prefix`. Brackets
/// stay apart, so that they still pair up.
pub(super) fn merge_keywords(seeds: &mut [Seed]) {
    let is_literal = |at: &Occurrence| {
        matches!(at.kind(), LexemeKind::Mark | LexemeKind::Keyword) && !at.text().contains(BRACKETS)
    };
    for seed in seeds {
        merge_each(seed, |at| {
            let parts = Vec::from_iter(immediate_run(at).take_while(is_literal));
            let has_keyword = parts.iter().any(|part| part.kind() == LexemeKind::Keyword);
            (has_keyword && parts.len() > 1).then(|| (at.index + parts.len(), LexemeKind::Mark))
        });
    }
}

/// Merges from each lexeme to the end that `token` gives, if it gives one.
fn merge_each(seed: &mut Seed, mut token: impl FnMut(Occurrence) -> Option<(usize, LexemeKind)>) {
    let mut index = 0;
    while index < seed.lexemes.len() {
        if let Some((end, kind)) = token(Occurrence { seed, index }) {
            seed.merge(index..end, kind);
        }
        index += 1;
    }
}

/// `at`, and the immediate lexemes that follow it.
fn immediate_run(at: Occurrence<'_>) -> impl Iterator<Item = Occurrence<'_>> {
    std::iter::successors(Some(at), |at| at.neighbour(1).filter(|next| next.lexeme().is_immediate))
}

/// The end of the lexemes that make a number from `at` on, if they do.
fn number_end(at: Occurrence) -> Option<usize> {
    let is_sign = |at: &Occurrence| matches!(at.key(), (LexemeKind::Mark, "+" | "-" | "."));
    let is_part = |at: &Occurrence| {
        !matches!(at.kind(), LexemeKind::Region(_))
            && !at.text().contains(BRACKETS)
            && !at.text().contains([';', ','])
    };
    let digits =
        immediate_run(at).find(|at| !is_sign(at)).filter(|at| at.kind() == LexemeKind::Number)?;
    Some(immediate_run(digits).take_while(is_part).last()?.index + 1)
}

/// The kind of the string whose prefix is `at`. Its region is added if it is new.
fn prefixed_string(at: Occurrence, regions: &mut Regions) -> Option<LexemeKind> {
    let quote = at.neighbour(1).filter(|next| next.lexeme().is_immediate)?;
    let LexemeKind::Region(plain) = quote.kind() else { return None };
    let is_prefix = matches!(at.kind(), LexemeKind::Name | LexemeKind::Mark)
        && at.text().len() <= LONGEST_PREFIX;
    if !is_prefix || at.lexeme().is_immediate || regions.all[plain].kind != RegionKind::Quote {
        return None;
    }
    let region = &regions.all[plain];
    let open = [at.text(), &region.open].concat();
    let body = &quote.text()[region.open.len()..quote.text().len() - region.close.len()];
    let index = regions.find(&open).unwrap_or_else(|| {
        let place = Place::new(&at.seed.text, at.span().start..quote.span().end);
        regions.all.push(regions.all[plain].with_prefix(at.text(), &place))
    });
    if let Some(known) = regions.all[plain].bodies.iter().position(|known| known == body) {
        regions.all[plain].bodies.swap_remove(known);
    }
    regions.all[index].bodies.push(body.to_owned());
    Some(LexemeKind::Region(index))
}

/// Runs of marks that the seeds set off with spaces. Such a run is meant as one operator, even if
/// its marks also pass apart, as those of `&&` do in C.
fn spaced_operators(seeds: &[Seed]) -> Vec<String> {
    let is_operator = |at: &Occurrence| {
        at.kind() == LexemeKind::Mark && !at.text().contains(|m| "()[]{},;".contains(m))
    };
    let has_space = |at: Occurrence| &at.seed.text[at.gap()] == " ";
    let mut operators = Vec::new();
    for at in occurrences(seeds).filter(|&at| is_operator(&at) && has_space(at)) {
        let next = |at: &Occurrence<'_>| {
            at.neighbour(1).filter(|n| n.touches_previous() && is_operator(n)).map(|n| n.index)
        };
        let mut last = at;
        while let Some(index) = next(&last) {
            last = Occurrence { index, ..at };
        }
        let operator = &at.seed.text[at.span().start..last.span().end];
        let is_infix = last
            .neighbour(1)
            .is_some_and(|after| has_space(after) && after.kind() != LexemeKind::Mark);
        if last.index > at.index
            && is_infix
            && operator.is_ascii()
            && !operators.iter().any(|op| op == operator)
        {
            operators.push(operator.to_owned());
        }
    }
    operators
}

/// Whether `operator` begins at `at`, with a single mark for each of its letters.
fn is_spelt_at(at: Occurrence, operator: &str) -> bool {
    let is_mark =
        |offset| at.neighbour(offset as isize).is_some_and(|part| part.kind() == LexemeKind::Mark);
    at.seed.text[at.span().start..].starts_with(operator) && (0..operator.len()).all(is_mark)
}
