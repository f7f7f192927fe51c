//! Learning what may stand between tokens, and whether line breaks and indentation count.

use std::ops::Range;

use cfg_core::RangeSet;

use super::ask::{all_pass, answered, count_passing, passes};
use super::seed::{LexemeKind, Occurrence, Place, Seed, distinct_by, occurrences};
use super::semicolons;
use crate::error::Error;
use crate::session::Session;

/// Unicode's white space, the byte order mark, and the two marks that some languages ignore.
const BLANKS: &str =
    "\t\r\x0B\x0C\u{85}\u{A0}\u{1680}\u{2000}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}\u{FEFF},;";
/// U+2000 stands for all the typographic spaces.
const TYPOGRAPHIC_SPACES: std::ops::RangeInclusive<char> = '\u{2000}'..='\u{200A}';

/// How many unlike places each question is asked in.
pub(super) const PLACES: usize = 12;
/// A backslash that joins two lines, with either line ending.
pub(super) const CONTINUATIONS: [&str; 2] = ["\\\n", "\\\r\n"];

/// What may stand between two tokens.
#[derive(Clone, Debug, Default)]
pub(super) struct Spacing {
    /// What is skipped. It has the line break unless that counts or is not allowed.
    pub(super) blanks: RangeSet,
    pub(super) lines: Option<Lines>,
    /// Whether a line break stands for a semicolon wherever one is missing.
    pub(super) inserts_semicolons: bool,
    /// If it does, the [statement](semicolons::guard) that tells whether one is missing.
    pub(super) guard: Option<String>,
}

/// How line breaks count.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    pub(super) has_indentation: bool,
    /// The opening brackets inside which they do not.
    pub(super) brackets: Vec<&'static str>,
    /// Whether a backslash before one joins the lines.
    pub(super) has_continuation: bool,
    /// The marks that open a block on their own line.
    pub(super) bullets: Vec<String>,
}

impl Spacing {
    /// It is `None` unless spaces are free between most tokens. `text` is the kind of free text.
    pub(super) fn learn(
        seeds: &[Seed],
        text: Option<LexemeKind>,
        session: &mut Session,
    ) -> Result<Option<Self>, Error> {
        let is_code = |at: Occurrence| Some(at.kind()) != text;
        let boundaries = || {
            let all = occurrences(seeds)
                .filter(|&at| at.neighbour(-1).is_some_and(is_code) && is_code(at));
            distinct_by(all, |at| {
                (
                    at.surroundings()[0],
                    at.key(),
                    enclosing(*at),
                    gap(*at).contains('\n'),
                    gap(*at).is_empty(),
                )
            })
        };
        let within_lines = || boundaries().filter(|&at| !gap(at).contains('\n'));
        let spaced = Vec::from_iter(within_lines().filter(|&at| !gap(at).is_empty()).take(PLACES));
        let tried = if spaced.is_empty() { within_lines().take(PLACES).collect() } else { spaced };
        let free = answered(true, tried.iter().copied(), |&at| with_gap(at, "  "), session)?;
        if free.is_empty() || 2 * free.len() < tried.len() {
            return Ok(None);
        }

        // A letter beyond ASCII may pass as a name wherever names can follow one another.
        let tight = answered(
            true,
            within_lines().filter(|&at| gap(at).is_empty()).take(2 * PLACES),
            |&at| with_gap(at, " "),
            session,
        )?;
        let mut blanks = RangeSet::single(' '.into());
        for blank in BLANKS.chars() {
            let places = free.iter().chain(tight.iter().filter(|_| !blank.is_ascii()));
            if all_pass(places.map(|&at| with_gap(at, &format!(" {blank}{blank} "))), session)? {
                let is_typographic = TYPOGRAPHIC_SPACES.contains(&blank);
                let range = if is_typographic { TYPOGRAPHIC_SPACES } else { blank..=blank };
                blanks = blanks.union(&range.into());
            }
        }

        // For the top level and then each bracket: in how many places a break passed, of how many.
        let mut splits = Vec::new();
        for bracket in [None, Some("("), Some("["), Some("{")] {
            let places = within_lines().filter(|&at| enclosing(at) == bracket).take(2 * PLACES);
            let places = answered(true, places, |&at| with_gap(at, " "), session)?;
            let passed = count_passing(places.iter().map(|&at| with_gap(at, "\n")), session)?;
            splits.push((bracket, passed, places.len()));
        }
        let breaks =
            Vec::from_iter(boundaries().filter(|&at| gap(at).contains('\n')).take(2 * PLACES));
        let needed = answered(false, breaks.iter().copied(), |&at| with_gap(at, " "), session)?;

        // A few places mind a break even where breaks are free: after `return` in JavaScript.
        let minds_breaks = splits.iter().any(|&(_, passed, asked)| 4 * passed < 3 * asked);
        let inserts_semicolons =
            !minds_breaks && semicolons::are_inserted(seeds, &needed, session)?;
        if inserts_semicolons || (!minds_breaks && 3 * needed.len() <= breaks.len()) {
            let blanks = blanks.union(&RangeSet::single('\n'.into()));
            let guard = if inserts_semicolons { semicolons::guard(seeds, session)? } else { None };
            return Ok(Some(Self { blanks, lines: None, inserts_semicolons, guard }));
        }
        if breaks.is_empty() && !passes(seeds[0].text.trim_end().to_owned() + "\n", session)? {
            return Ok(Some(Self { blanks, ..Self::default() }));
        }
        let is_free = |&(bracket, passed, asked): &(Option<&'static str>, usize, usize)| {
            asked > 0 && passed == asked && needed.iter().all(|&at| enclosing(at) != bracket)
        };
        // A bracket that no seed shows may be found later, and is then likely to be as the others.
        let mut shown = splits[1..].iter().filter(|&&(.., asked)| asked > 0).peekable();
        let are_all_free = shown.peek().is_some() && shown.all(is_free);
        let free_brackets = splits.iter().filter(|split| are_all_free || is_free(split));
        let brackets = Vec::from_iter(free_brackets.filter_map(|&(bracket, ..)| bracket));
        let lines = Lines {
            has_indentation: indentation_counts(seeds, &brackets, session)?,
            brackets,
            has_continuation: all_pass(free.iter().map(|&at| with_gap(at, " \\\n ")), session)?,
            bullets: Vec::new(),
        };
        Ok(Some(Self { blanks, lines: Some(lines), ..Self::default() }))
    }

    /// Whether the mark at `span` of `text` is blank, or joins two lines.
    pub(super) fn skips(&self, text: &str, span: &Range<usize>) -> bool {
        let joins_lines = self.lines.as_ref().is_some_and(|lines| lines.has_continuation)
            && CONTINUATIONS.iter().any(|end| text[span.start..].starts_with(end));
        joins_lines || text[span.clone()].chars().all(|mark| self.blanks.contains(mark.into()))
    }
}

/// Whether removing the indentation breaks the seeds, or indenting a first line does.
fn indentation_counts(
    seeds: &[Seed],
    free_brackets: &[&str],
    session: &mut Session,
) -> Result<bool, Error> {
    // A line within a string or a free bracket may stand anywhere, and so proves nothing.
    let starts_indented_line = |at: Occurrence| {
        gap(at).rsplit_once('\n').is_some_and(|(_, margin)| !margin.is_empty())
            && enclosing(at).is_none_or(|bracket| !free_brackets.contains(&bracket))
    };
    let indented = seeds.iter().filter(|seed| seed.occurrences().any(starts_indented_line));
    let flush = |seed: &Seed| Vec::from_iter(seed.text.split('\n').map(str::trim_start)).join("\n");
    let flush = Vec::from_iter(indented.take(PLACES).map(flush));
    let asked = flush.len();
    if 3 * count_passing(flush, session)? < 2 * asked {
        return Ok(true);
    }
    let first = occurrences(seeds).next().map(|at| with_gap(at, &format!("{} ", gap(at))));
    Ok(!all_pass(first, session)?)
}

pub(super) fn gap(at: Occurrence<'_>) -> &str {
    &at.seed.text[at.gap()]
}

pub(super) fn with_gap(at: Occurrence, new: &str) -> String {
    Place::new(&at.seed.text, at.gap()).around(new)
}

/// The innermost bracket that is open just before `at`.
fn enclosing(at: Occurrence) -> Option<&'static str> {
    let mut depth = 0_usize;
    for index in (0..at.index).rev() {
        match (Occurrence { index, ..at }).key() {
            (LexemeKind::Mark, ")" | "]" | "}") => depth += 1,
            (LexemeKind::Mark, mark @ ("(" | "[" | "{")) => match depth.checked_sub(1) {
                Some(less) => depth = less,
                None => return ["(", "[", "{"].into_iter().find(|&open| open == mark),
            },
            _ => {}
        }
    }
    None
}
