//! A bottom-up chart over the hypothesis as it stands.
//!
//! The parsers of `cfg-core` compile a grammar once and stop at the first error. The learner
//! changes its rules between most parses, and needs every constituent of a word that does *not*
//! parse. So this chart has no prediction, and reads the masks that [`SlotGrammar`] keeps up to
//! date.

use std::ops::Range;

use cfg_core::Terminal;

use super::dots::{Dot, Dots, skip};
use super::ids::{Member, RuleId, SlotId};
use super::rules::SlotGrammar;

/// What is known about one span.
#[derive(Clone, Debug)]
struct Cell {
    start: usize,
    /// Where two masks begin: the dots that the span reaches, and the slots that it fills.
    masks: usize,
    /// The rules that derive the span, in `Chart::derivers`. Each needs only earlier ones.
    derivers: Range<usize>,
    is_active: bool,
}

/// Scratch space, and the constituents of the last word parsed.
#[derive(Clone, Debug, Default)]
pub(super) struct Chart {
    width: usize,
    /// By their ends, and then by falling start.
    cells: Vec<Cell>,
    /// The cells that end at `end` are `cells[columns[end - 1]..columns[end]]`.
    columns: Vec<usize>,
    masks: Vec<u64>,
    derivers: Vec<RuleId>,
    /// For each start, the dots reached at the present end.
    reached: Vec<u64>,
    is_reached: Vec<bool>,
    firsts: Vec<u64>,
    filled: Vec<u64>,
    completed: Vec<u64>,
}

impl Chart {
    /// Whether the start derives `word`.
    pub(super) fn parse(&mut self, rules: &SlotGrammar, word: &[Terminal]) -> bool {
        let (dots, trees) = (rules.dots(), rules.vocabulary.possible_trees(word));
        self.reset(dots, word.len());
        debug_assert!(!self.is_reached.contains(&true), "the last parse closed every span");
        for end in 1..=word.len() {
            for reading in rules.vocabulary.readings(word[end - 1]) {
                unite(&mut self.filled, dots.before_takers(Member::token(reading)));
            }
            self.is_reached[end - 1] = true;
            let tree = trees.iter().find(|(group, _)| group.end == end);
            for start in (0..end).rev() {
                if let Some(&(_, tree)) = tree.filter(|(group, _)| group.start == start) {
                    unite(&mut self.filled, dots.before_takers(Member::token(tree)));
                    self.is_reached[start] = true;
                }
                if std::mem::take(&mut self.is_reached[start]) {
                    self.close(rules, start);
                }
            }
            self.columns.push(self.cells.len());
        }
        self.fills(rules, SlotId::START, 0..word.len())
    }

    /// Whether some member of `slot` derives `span`.
    pub(super) fn fills(&self, rules: &SlotGrammar, slot: SlotId, span: Range<usize>) -> bool {
        match span.is_empty() {
            true => rules[slot].takes(Member::EMPTY),
            false => self.cell(span).is_some_and(|c| rules.dots().contains(self.filled(c), slot)),
        }
    }

    /// The rules that derive `span`. One that derives it through another comes after that one.
    pub(super) fn derivers(&self, span: Range<usize>) -> &[RuleId] {
        self.cell(span).map_or(&[], |cell| &self.derivers[cell.derivers.clone()])
    }

    /// The spans that some rule derives.
    pub(super) fn constituents(&self) -> impl Iterator<Item = Range<usize>> {
        self.spans().filter(|(_, cell)| !cell.derivers.is_empty()).map(|(span, _)| span)
    }

    /// Each span with each slot that it fills.
    pub(super) fn fillings(&self, dots: &Dots) -> impl Iterator<Item = (SlotId, Range<usize>)> {
        self.spans().flat_map(move |(span, cell)| {
            let words = self.filled(cell).iter().enumerate();
            words.flat_map(|(index, &bits)| dots.each(index, bits)).filter_map(move |dot| match dot
            {
                Dot::Before(slot) => Some((slot, span.clone())),
                _ => None,
            })
        })
    }

    fn spans(&self) -> impl Iterator<Item = (Range<usize>, &Cell)> {
        let column = |end| self.column(end).iter().map(move |cell| (cell.start..end, cell));
        (1..self.columns.len()).flat_map(column)
    }

    fn column(&self, end: usize) -> &[Cell] {
        &self.cells[self.columns[end.saturating_sub(1)]..self.columns[end]]
    }

    fn cell(&self, span: Range<usize>) -> Option<&Cell> {
        let column = self.column(span.end);
        column.binary_search_by(|cell| span.start.cmp(&cell.start)).ok().map(|at| &column[at])
    }

    fn filled(&self, cell: &Cell) -> &[u64] {
        &self.masks[cell.masks + self.width..][..self.width]
    }

    fn reset(&mut self, dots: &Dots, length: usize) {
        self.width = dots.width;
        self.cells.clear();
        self.masks.clear();
        self.derivers.clear();
        self.columns.clear();
        self.columns.push(0);
        // `close` leaves these three zeroed.
        self.reached.resize(length * self.width, 0);
        self.is_reached.resize(length, false);
        self.filled.resize(self.width, 0);
        self.completed.resize(self.width, 0);
        let optional = dots.before_takers(Member::EMPTY);
        self.firsts.clear();
        self.firsts.extend(dots.firsts.iter().zip(optional).map(|(&dots, &by)| skip(dots, by)));
    }

    /// Completes the span from `start` to the present end, and moves the dots that wait for it.
    fn close(&mut self, rules: &SlotGrammar, start: usize) {
        let (dots, width) = (rules.dots(), self.width);
        let optional = &dots.before_takers(Member::EMPTY)[..width];
        let (earlier, reached) = self.reached.split_at_mut(start * width);
        let reached = &mut reached[..width];
        let (filled, completed) = (&mut self.filled[..width], &mut self.completed[..width]);
        let first_deriver = self.derivers.len();
        completed.fill(0);
        loop {
            let known = self.derivers.len();
            for index in 0..width {
                let moved = (self.firsts[index] & filled[index]) << 1;
                reached[index] = skip(reached[index] | moved, optional[index]);
                let new = reached[index] & dots.ends[index] & !completed[index];
                if new != 0 {
                    completed[index] |= new;
                    self.derivers.extend(dots.each(index, new).filter_map(|dot| match dot {
                        Dot::PhraseEnd(rule) => Some(rule),
                        _ => None,
                    }));
                }
            }
            if self.derivers.len() == known {
                break;
            }
            for &rule in &self.derivers[known..] {
                unite(filled, dots.before_takers(rules.member_of(rule)));
            }
        }

        if filled.iter().any(|&bits| bits != 0) {
            let column = self.columns[start.saturating_sub(1)]..self.columns[start];
            for cell in self.cells[column].iter().filter(|cell| cell.is_active) {
                let waiting = &self.masks[cell.masks..][..width];
                let reached = &mut earlier[cell.start * width..][..width];
                let mut any = 0;
                for index in 0..width {
                    let moved = (waiting[index] & filled[index]) << 1;
                    reached[index] |= moved;
                    any |= moved;
                }
                self.is_reached[cell.start] |= any != 0;
            }
        }
        let is_active = reached.iter().zip(&*completed).any(|(reached, done)| reached != done);
        let derivers = first_deriver..self.derivers.len();
        self.cells.push(Cell { start, masks: self.masks.len(), derivers, is_active });
        self.masks.extend_from_slice(reached);
        self.masks.extend_from_slice(filled);
        reached.fill(0);
        filled.fill(0);
    }
}

fn unite(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(bits, more)| *bits |= more);
}

#[cfg(test)]
mod tests {
    use cfg_core::Parser;
    use proptest::prelude::*;

    use crate::general::ids::{Member, SlotId};
    use crate::general::learner::GeneralLearner;
    use crate::general::rules::Part;
    use crate::general::{TerminalInfo, Vocabulary};
    use crate::protocol::Hypothesis;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(0),
            failure_persistence: None,
            cases: 64,
            ..ProptestConfig::default()
        })]

        /// Enough rules to fill several machine words, with optional slots and cycles among them.
        #[test]
        fn the_chart_agrees_with_a_general_parser(
            rows in prop::collection::vec((prop::collection::vec(0..2_u32, 1..5), any::<usize>()), 1..30),
            members in prop::collection::vec(any::<(usize, usize)>(), 0..80),
        ) {
            let mut learner = GeneralLearner::new(Vocabulary::new(vec![TerminalInfo::default(); 2], &[]), &[], 0);
            let rules = &mut learner.rules;
            for (row, origin) in rows {
                let parts = Vec::from_iter(row.into_iter().map(|terminal| Part::Open(Member::token(terminal))));
                rules.add_rule(&parts, SlotId::new(origin % rules.slot_ids().len()));
            }
            for (slot, member) in members {
                let slot = SlotId::new(slot % rules.slot_ids().len());
                let member = if member % 3 == 0 { Member::EMPTY } else { Member::new(member % rules.member_count()) };
                if member != Member::EMPTY || rules.can_be_empty(slot) {
                    rules.decide(slot, member, true);
                }
            }
            let parser = Parser::new(&learner.grammar());
            for bits in 1..256_u32 {
                let word = Vec::from_iter((0..bits.ilog2()).map(|at| bits >> at & 1));
                let derived = learner.derivation(&word).map(|tree| tree.word(&learner.rules));
                prop_assert_eq!(derived, parser.accepts(&word).unwrap().then_some(word));
            }
        }
    }
}
