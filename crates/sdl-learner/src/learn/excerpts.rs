//! Cutting many or long seeds down to short excerpts that show what is new in them.
//!
//! A line is new if it has a run of three tokens that no excerpt has yet, or if a first grammar
//! fails on it. Its excerpt is found by deleting its neighbours, level by level of indentation,
//! for as long as the oracle accepts the rest. That takes a few queries for each level, however
//! long the file is.

use std::ops::Range;

use cfg_core::parse::ParseError;
use cfg_core::{Grammar, Parser};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// The most excerpts of each of the two sorts. Fifty snippets already show nine constructs in ten.
const EXCERPTS: usize = 100;
/// An excerpt of this many bytes is cut no further, and a longer one than the second is of no use.
const SHORT: usize = 500;
const LONGEST: usize = 3_000;
/// How many bytes of the seeds are searched for new lines, in equal parts from each.
const SEARCHED: usize = 8 << 20;
/// How many of the commonest words count as keywords, until the real ones are known.
const COMMON_WORDS: usize = 60;
/// How many of its neighbours on each side a line may need, as `else` needs `if`.
const NEIGHBOURS: usize = 4;

/// A seed, the number of one of its lines, and that line.
type Line<'s> = (&'s str, usize, &'s str);

/// Whether `seeds` are too many or too long to be learned from whole.
pub(super) fn are_too_large(seeds: &[String]) -> bool {
    seeds.len() > EXCERPTS || seeds.iter().any(|seed| seed.len() > LONGEST)
}

/// Short accepted texts that show most of what `seeds` do, the shortest first.
pub(super) fn select(seeds: &[String], session: &mut Session) -> Result<Vec<String>, Error> {
    let mut excerpts = seeds.to_vec();
    if are_too_large(seeds) {
        session.announce("cutting the seeds", 0);
        excerpts = of_new_lines(seeds, session)?;
    }
    excerpts.sort_by_key(String::len);
    Ok(excerpts)
}

/// Excerpts around the places where `grammar` fails on `seeds`, one for each sort of failure.
pub(super) fn around_errors(
    grammar: &Grammar,
    seeds: &[String],
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    let parser = Parser::new(grammar);
    let mut failures: IndexMap<_, (usize, &str, usize)> = IndexMap::new();
    let mut parsed = 0;
    for seed in seeds {
        session.meter().check()?;
        if let Err(ParseError::Rejected(rejection)) = parser.check(seed.as_str()) {
            let line = rejection.line_and_column(seed).0 - 1;
            failures.entry(rejection.summary().to_owned()).or_insert((0, seed, line)).0 += 1;
        }
        parsed += seed.len();
        if parsed > SEARCHED {
            break;
        }
    }
    failures.sort_by_cached_key(|_, &(count, ..)| std::cmp::Reverse(count));
    let mut excerpts = Vec::new();
    for &(_, seed, line) in failures.values().take(EXCERPTS) {
        excerpts.extend(excerpt(seed, line, session)?);
    }
    Ok(excerpts)
}

/// Excerpts around the lines with the commonest trigrams of tokens that no earlier excerpt has: a
/// greedy cover of the trigrams.
fn of_new_lines(seeds: &[String], session: &mut Session) -> Result<Vec<String>, Error> {
    let lines = || {
        seeds.iter().flat_map(|seed| {
            let lines = seed[..seed.floor_char_boundary(SEARCHED / seeds.len())]
                .split_inclusive('\n')
                .enumerate();
            lines.map(move |(number, line)| (seed.as_str(), number, line))
        })
    };
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for word in lines()
        .flat_map(|(.., line)| pieces(line))
        .filter(|piece| piece.starts_with(char::is_alphabetic))
    {
        *counts.entry(word).or_default() += 1;
    }
    let mut words = Vec::from_iter(counts);
    words.sort_unstable_by_key(|&(word, count)| (std::cmp::Reverse(count), word));
    let keywords = FxHashSet::from_iter(words.into_iter().take(COMMON_WORDS).map(|(word, _)| word));
    let trigrams = |line: &str| {
        let shape = |piece: &str| match keywords.get(piece) {
            Some(&keyword) => keyword.to_owned(),
            None => piece.chars().take(1).map(kind_of).collect(),
        };
        let shapes = Vec::from_iter(["^"].into_iter().chain(pieces(line)).chain(["$"]).map(shape));
        Vec::from_iter(
            shapes.windows(3).map(|three| std::hash::BuildHasher::hash_one(&FxBuildHasher, three)),
        )
    };

    // For each trigram: how often it occurs, and its shortest line.
    let mut shown: IndexMap<u64, (usize, Line), FxBuildHasher> = IndexMap::default();
    for place in lines() {
        for trigram in trigrams(place.2) {
            let (count, best) = shown.entry(trigram).or_insert((0, place));
            *count += 1;
            if place.2.len() < best.2.len() {
                *best = place;
            }
        }
    }
    shown.sort_by_cached_key(|_, &(count, _)| std::cmp::Reverse(count));
    let (mut excerpts, mut covered) = (Vec::new(), FxHashSet::default());
    let mut attempts = 0..2 * EXCERPTS;
    for (trigram, &(_, (seed, number, line))) in &shown {
        if covered.contains(trigram) {
            continue;
        }
        if excerpts.len() == EXCERPTS || attempts.next().is_none() {
            break;
        }
        covered.extend(trigrams(line));
        if let Some(excerpt) = excerpt(seed, number, session)? {
            covered.extend(excerpt.lines().flat_map(trigrams));
            excerpts.push(excerpt);
        }
    }
    Ok(excerpts)
}

/// One character for all letters, another for all digits, and any mark as it is.
fn kind_of(first: char) -> char {
    match first {
        _ if first.is_alphabetic() => 'a',
        _ if first.is_numeric() => '0',
        mark => mark,
    }
}

/// The words and marks of `line`, with one mark for all that stands in quotes.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.trim_start();
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(1, |length| length + 2),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let piece = &rest[..length];
        rest = rest[length..].trim_start();
        Some(piece)
    })
}

/// A short accepted text with the line of `seed` that has this `number`, if one is found.
fn excerpt(seed: &str, number: usize, session: &mut Session) -> Result<Option<String>, Error> {
    let lines = Vec::from_iter(seed.split_inclusive('\n'));
    let mut kept_lines = KeptLines { is_kept: vec![true; lines.len()], lines };
    let indentation =
        |line: &str| (!line.trim().is_empty()).then(|| line.len() - line.trim_start().len());
    let focus = number.min(kept_lines.lines.len().saturating_sub(1));
    // The blocks of lines that are yet to be thinned. The one with the focus comes last.
    let mut blocks = Vec::from_iter(std::iter::once(0..kept_lines.lines.len()));
    while let Some(block) = blocks.pop().filter(|_| kept_lines.len() > SHORT) {
        let least = block.clone().filter_map(|at| indentation(kept_lines.lines[at])).min();
        let is_start = |&at: &usize| {
            at == block.start || (least.is_some() && indentation(kept_lines.lines[at]) == least)
        };
        let starts = Vec::from_iter(block.clone().filter(is_start).chain([block.end]));
        let (last, own) = (
            starts.len() - 1,
            starts.iter().rposition(|&at| at <= focus).filter(|_| block.contains(&focus)),
        );
        let own = own.unwrap_or(0);
        // The first lines may be a heading that all others need, and the last may close it.
        let before =
            (0..=own.min(NEIGHBOURS)).flat_map(|kept| (0..3).map(move |head| head..own - kept));
        let after = (1..=NEIGHBOURS + 1)
            .flat_map(|kept| (0..2).map(move |tail| own + kept..last.saturating_sub(tail)));
        for spans in [Vec::from_iter(after), Vec::from_iter(before)] {
            let spans = spans.into_iter().filter(|span| !span.is_empty());
            kept_lines
                .delete_first(spans.map(|span| starts[span.start]..starts[span.end]), session)?;
        }
        let mut inner = Vec::from_iter(
            starts
                .windows(2)
                .map(|two| two[0] + 1..two[1])
                .filter(|block| !block.is_empty() && kept_lines.is_kept[block.start]),
        );
        inner.sort_by_key(|block| (block.contains(&focus), block.len()));
        blocks.extend(inner.into_iter().rev().take(2 * NEIGHBOURS).rev());
    }
    Ok((kept_lines.len() <= LONGEST).then(|| kept_lines.text(0..0).collect()))
}

/// Some of a seed's lines, which the oracle accepts.
struct KeptLines<'s> {
    lines: Vec<&'s str>,
    is_kept: Vec<bool>,
}

impl<'s> KeptLines<'s> {
    fn text(&self, without: Range<usize>) -> impl Iterator<Item = &'s str> {
        (0..self.lines.len())
            .filter(move |at| self.is_kept[*at] && !without.contains(at))
            .map(|at| self.lines[at])
    }

    fn len(&self) -> usize {
        self.text(0..0).map(str::len).sum()
    }

    /// Deletes the first of `spans` that the oracle can do without.
    fn delete_first(
        &mut self,
        spans: impl Iterator<Item = Range<usize>>,
        session: &mut Session,
    ) -> Result<(), Error> {
        for span in spans {
            let word: Word = self.text(span.clone()).flat_map(str::chars).map(u32::from).collect();
            if session.ask(&word)? {
                self.is_kept[span].fill(false);
                break;
            }
        }
        Ok(())
    }
}
