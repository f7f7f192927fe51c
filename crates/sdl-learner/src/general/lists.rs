//! The lists and lines of a word, which no phrase may cut across.
//!
//! `f(a, b = c)` could be read with `a, b` to the left of `=`, and each such accident would need
//! rules to repair it. So a separator is taken to bind least tightly of all, wherever the oracle
//! accepts what stands on each side of it alone. Every list is then an item, a separator and the
//! rest. Where the order of items matters, each such rule is one state of an automaton.

use std::ops::Range;

use cfg_core::Terminal;

use super::vocabulary::{Bracket, Separator, Vocabulary, balanced_ends};
use crate::error::Error;
use crate::session::Session;
use crate::word;

#[derive(Clone, Debug, Default)]
pub(super) struct Lists(Vec<List>);

#[derive(Clone, Debug)]
struct List {
    /// The whole word, or all that stands between two brackets.
    inside: Range<usize>,
    /// What parts its items: a comma or a semicolon, or nothing between two lines.
    separators: Vec<Range<usize>>,
    /// If it is a block of lines, where each of them ends.
    line_ends: Vec<usize>,
}

impl Lists {
    /// The lists of `word`, which the oracle accepts.
    pub(super) fn find(
        vocabulary: &Vocabulary,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Self, Error> {
        let (units, mut lists) = (vocabulary.units(word), Vec::new());
        let entry = |at: usize| vocabulary.entry(word[at]);
        let groups = units.iter().enumerate().filter_map(|(open, &end)| Some(open + 1..end? - 1));
        for inside in std::iter::once(0..word.len()).chain(groups).filter(|inside| inside.len() > 1)
        {
            let is_block =
                inside.start == 0 || entry(inside.start - 1).bracket == Some(Bracket::INDENT);
            let ends = Vec::from_iter(
                balanced_ends(&units, inside.start).take_while(|&at| at <= inside.end),
            );
            let ends_line = |&at: &usize| entry(at - 1).ends_line();
            let line_ends =
                Vec::from_iter(ends.iter().copied().filter(ends_line).filter(|_| is_block));
            let marks = |separator| {
                let starts = ends
                    .iter()
                    .filter(|&&at| at < inside.end && entry(at).separator == Some(separator));
                Vec::from_iter(starts.map(|&at| at..at + 1))
            };
            let is_item =
                |&&at: &&usize| at < inside.end && entry(at).bracket != Some(Bracket::INDENT);
            let lines = Vec::from_iter(line_ends.iter().filter(is_item).map(|&at| at..at));
            // Outside brackets, `a, b = c` is as likely to be one assignment.
            let commas = if is_block { Vec::new() } else { marks(Separator::Comma) };

            let mut passes_alone = |part: Range<usize>| match part.is_empty() {
                true => Ok(true),
                false => session.ask(&word::replace(word, inside.clone(), &word[part])),
            };
            let mut separators = Vec::new();
            for candidates in [lines, marks(Separator::Semicolon), commas] {
                for separator in if separators.is_empty() { candidates } else { Vec::new() } {
                    if passes_alone(inside.start..separator.start)?
                        && passes_alone(separator.end..inside.end)?
                    {
                        separators.push(separator);
                    }
                }
            }
            lists.push(List { inside, separators, line_ends });
        }
        Ok(Self(lists))
    }

    /// Whether `span` can be a phrase: it lies within an item of each list, or is the rest of it.
    /// And if it goes on past the end of a line, it ends with one.
    pub(super) fn allow(&self, span: &Range<usize>) -> bool {
        self.0.iter().all(|list| {
            let has_all = span.start < list.inside.start && list.inside.end < span.end;
            let has_lines = list.line_ends.iter().any(|&end| span.start < end && end < span.end);
            has_all
                || (list.first_separator(span).is_none() || list.ends_with(span))
                    && (!has_lines || list.line_ends.contains(&span.end))
        })
    }

    /// The separator after the first item of `span`, if that is the rest of a list.
    pub(super) fn first_separator(&self, span: &Range<usize>) -> Option<Range<usize>> {
        self.0
            .iter()
            .filter(|list| list.ends_with(span))
            .find_map(|list| list.first_separator(span))
    }
}

impl List {
    fn first_separator(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let is_within =
            |separator: &&Range<usize>| span.start < separator.end && separator.start < span.end;
        self.separators.iter().find(is_within).cloned()
    }

    fn ends_with(&self, span: &Range<usize>) -> bool {
        let is_item =
            span.start == self.inside.start || self.separators.iter().any(|s| s.end == span.start);
        is_item
            && span.end == self.inside.end
            && !self.separators.contains(&(span.start..span.start + 1))
    }
}
