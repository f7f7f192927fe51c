//! Repeating loops and recursion far past the seeds, to find limits that a grammar would hide.

use std::collections::VecDeque;
use std::fmt;

use indexmap::IndexSet;

use super::atlas::{Atlas, Point};
use crate::{Error, Session, Word};

/// How often each cycle is repeated: past the usual limits of 64, 128 and 256.
pub(crate) const REPEATS: usize = 300;
/// Up to this many turns, a bounded loop is learned exactly, with a nonterminal for each.
const LEARNED_LOOP: usize = 16;
/// The same for nesting, where each level costs a copy of the whole grammar.
const LEARNED_NESTING: usize = 3;

/// A bound that the oracle enforces and the grammar does not.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct FiniteLimit {
    /// The text that was repeated.
    pub opening: String,
    /// The text that was repeated as often after it. It is empty for a loop.
    pub closing: String,
    /// The most occurrences in a row that the oracle accepted.
    pub most: usize,
}

impl fmt::Display for FiniteLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opening, closing, most } = self;
        if closing.is_empty() {
            write!(f, "{opening:?} repeats at most {most} times")
        } else {
            write!(f, "{opening:?} … {closing:?} nests at most {most} deep")
        }
    }
}

/// The words `left · opening^n · core · closing^n · right`.
pub(crate) struct Cycle {
    left: Word,
    opening: Word,
    core: Word,
    closing: Word,
    right: Word,
}

/// What pumping a cycle showed.
pub(crate) enum Finding {
    /// A short word that the hypothesis wrongly accepts.
    Counterexample(Word),
    Limit(FiniteLimit),
}

impl Cycle {
    pub(crate) fn word(&self, turns: usize) -> Word {
        [
            &self.left,
            &self.opening.repeat(turns),
            &self.core,
            &self.closing.repeat(turns),
            &self.right,
        ]
        .map(Vec::as_slice)
        .concat()
    }

    /// Finds the fewest turns that the oracle rejects, given that it rejects [`REPEATS`].
    pub(crate) fn bisect(&self, session: &mut Session) -> Result<Finding, Error> {
        let (mut accepted, mut rejected) = (0, REPEATS);
        while accepted + 1 < rejected {
            let turns = (2 * accepted + 1).min(accepted.midpoint(rejected));
            *if session.ask(&self.word(turns))? { &mut accepted } else { &mut rejected } = turns;
        }
        if rejected <= if self.closing.is_empty() { LEARNED_LOOP } else { LEARNED_NESTING } {
            return Ok(Finding::Counterexample(self.word(rejected)));
        }
        // The way to the cycle and the core may already have taken some turns.
        let head =
            [&self.left, &self.opening.repeat(accepted), &self.core].map(Vec::as_slice).concat();
        let (mut from, mut to) = (self.left.len(), head.len() - self.core.len());
        while head[..from].ends_with(&self.opening) {
            from -= self.opening.len();
        }
        while head[to..].starts_with(&self.opening) {
            to += self.opening.len();
        }
        Ok(Finding::Limit(FiniteLimit {
            opening: session.spell(&self.opening),
            closing: session.spell(&self.closing),
            most: (to - from) / self.opening.len(),
        }))
    }
}

/// For each nonterminal, the shortest cycle through each of its rules; the shortest first.
///
/// A longer loop is kept only at the first nonterminal that it passes.
pub(crate) fn cycles(atlas: &Atlas) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    let mut is_done = vec![false; atlas.edges.len()];
    for home in &atlas.homes {
        let head = home.top();
        let mut turns: IndexSet<(Word, Word)> = IndexSet::new();
        let from = Point { left: Word::new(), stack: [head as u32][..].into() };
        for edge in &atlas.edges[head] {
            for nests in [false, true] {
                let back = way_back(atlas, head, atlas.points_in(&from, edge), nests, &is_done);
                turns.extend(back.map(|point| (point.left.clone(), atlas.finish(point.below()))));
            }
        }
        is_done[head] = true;
        cycles.extend(turns.into_iter().map(|(opening, closing)| Cycle {
            left: home.left.clone(),
            opening,
            core: atlas.shortest[head].clone(),
            closing,
            right: atlas.finish(home.below()),
        }));
    }
    cycles.sort_by_key(|cycle| cycle.opening.len() + cycle.closing.len());
    cycles
}

/// The nearest point after `starts` with `head` on top, and something under it if it `nests`.
fn way_back(
    atlas: &Atlas,
    head: usize,
    starts: impl Iterator<Item = Point>,
    nests: bool,
    is_done: &[bool],
) -> Option<Point> {
    let mut queue: VecDeque<Point> = starts.collect();
    let mut seen = vec![[false; 2]; atlas.edges.len()];
    while let Some(point) = queue.pop_front() {
        let is_nested = point.stack.len() > 1;
        if point.top() == head && is_nested == nests {
            return Some(point);
        }
        let is_new = !std::mem::replace(&mut seen[point.top()][usize::from(is_nested)], true);
        if is_new && point.top() != head && !is_done[point.top()] && (nests || !is_nested) {
            queue.extend(
                atlas.edges[point.top()].iter().flat_map(|edge| atlas.points_in(&point, edge)),
            );
        }
    }
    None
}
