//! The CYK chart: which nonterminals derive each part of a word.

use super::rules::{self, NOTHING, RuleMatrices};
use crate::grammar::Nonterminal;
use crate::parse::bits;
use crate::parse::builder::TreeBuilder;
use crate::parse::limits::ParseLimits;
use crate::parse::tree::Tree;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// Scratch space for [`Cyk`](crate::parse::Cyk). Reuse one to save allocations.
#[derive(Clone, Debug, Default)]
pub struct CykChart {
    letters: Vec<usize>,
    width: usize,
    /// A set of nonterminals for each span, ordered by end and then by start.
    cells: Vec<u64>,
    /// The pairs `B C` that derive the span in hand, as a row of `C`s for each `B`.
    pairs: Vec<u64>,
    /// Where the rows of `pairs` that are not empty begin.
    rows: Vec<usize>,
}

impl CykChart {
    /// Takes a word, unless it has a terminal that is no letter.
    pub(super) fn read(&mut self, letters: impl ExactSizeIterator<Item = Option<usize>>) -> bool {
        let length = letters.len();
        self.letters.clear();
        self.letters.extend(letters.map_while(|letter| letter));
        self.letters.len() == length
    }

    pub(super) fn fill(
        &mut self,
        rules: &RuleMatrices,
        limits: &ParseLimits,
    ) -> Result<(), LimitExceeded> {
        let length = self.letters.len();
        self.width = rules.width();
        let words = ((length + 1).saturating_mul(length + 2) / 2).saturating_mul(self.width);
        limits.check_memory(words.saturating_mul(size_of::<u64>()), "bytes in a chart")?;
        limits.check_steps((length as u64).saturating_pow(3) / 6, length)?;
        self.cells.clear();
        self.cells.resize(words, 0);
        self.pairs.clear();
        self.pairs.resize((rules.nonterminals() + 1) * self.width, 0);

        let mut steps = 0;
        for end in 0..=length {
            let empty = self.offset(end, end);
            bits::insert(&mut self.cells[empty..], NOTHING);
            for start in (0..end).rev() {
                steps += self.fill_cell(rules.led_by(self.letters[start]), start, start + 1, end);
                if let Some(matrices) = rules.without_lead() {
                    steps += self.fill_cell(matrices, start, start, end);
                }
                limits.check_steps(steps, length)?;
            }
        }
        Ok(())
    }

    pub(super) fn derives(&self, start: Nonterminal) -> bool {
        bits::contains(self.cell(0, self.letters.len()), rules::bit(start))
    }

    /// A tree of the word, which `root` derives.
    pub(super) fn tree(&self, rules: &RuleMatrices, root: Nonterminal, word: &[Terminal]) -> Tree {
        let mut builder = TreeBuilder::new(root);
        // `None` closes a node.
        let mut agenda = if word.is_empty() { vec![] } else { vec![Some((root, 0, word.len()))] };
        let mut is_root = true;
        while let Some(task) = agenda.pop() {
            let Some((head, start, end)) = task else {
                builder.close();
                continue;
            };
            if !std::mem::take(&mut is_root) {
                builder.open(head);
            }
            let led = &rules.led_by(self.letters[start])[head.index()];
            let unled = || self.division(&rules.without_lead()?[head.index()], start, end);
            let (from, (first, split, last)) = match self.division(led, start + 1, end) {
                Some(division) => {
                    builder.leaf(word[start]);
                    (start + 1, division)
                }
                None => (start, unled().expect("a nonterminal is in a cell because of some rule")),
            };
            agenda.push(None);
            agenda.extend(rules::owner(last).map(|last| Some((last, split, end))));
            agenda.extend(rules::owner(first).map(|first| Some((first, from, split))));
        }
        builder.finish()
    }

    /// Adds to a span the heads that have a pair which derives its part after `from`.
    fn fill_cell(&mut self, matrices: &[Vec<u64>], start: usize, from: usize, end: usize) -> u64 {
        let cell = self.offset(start, end);
        // A constant width turns the loops over a set into single instructions.
        let work = match self.width {
            1 => self.gather_pairs(from, end, 1) + self.apply(matrices, cell, 1),
            2 => self.gather_pairs(from, end, 2) + self.apply(matrices, cell, 2),
            width => self.gather_pairs(from, end, width) + self.apply(matrices, cell, width),
        };
        // Several words of a set go through in the time of one step.
        (work * self.width.div_ceil(4)) as u64
    }

    /// Gathering pairs first means that rules are looked at once for a span, not for each split.
    #[inline(always)]
    fn gather_pairs(&mut self, from: usize, end: usize, width: usize) -> usize {
        let mut work = end - from;
        for split in from..=end {
            let lasts = &self.cells[self.offset(split, end)..][..width];
            if lasts.iter().all(|&word| word == 0) {
                continue;
            }
            let firsts = &self.cells[self.offset(from, split)..][..width];
            for (index, &word) in firsts.iter().enumerate() {
                for bit in bits::ones(word) {
                    bits::unite(&mut self.pairs[(index * 64 + bit) * width..][..width], lasts);
                    work += 1;
                }
            }
        }

        work
    }

    /// Uses up the gathered pairs.
    #[inline(always)]
    fn apply(&mut self, matrices: &[Vec<u64>], cell: usize, width: usize) -> usize {
        let mut work = matrices.len();
        let rows = self.pairs.chunks_exact(width).enumerate();
        self.rows.clear();
        self.rows.extend(rows.filter(|(_, row)| row.iter().any(|&w| w != 0)).map(|r| r.0 * width));
        for (head, matrix) in matrices.iter().enumerate() {
            let applies = |&row: &usize| {
                work += 1;
                bits::first_common(&matrix[row..][..width], &self.pairs[row..][..width]).is_some()
            };
            if !matrix.is_empty() && self.rows.iter().any(applies) {
                bits::insert(&mut self.cells[cell..], rules::bit(Nonterminal::new(head)));
            }
        }
        self.rows.iter().for_each(|&row| self.pairs[row..][..width].fill(0));
        work
    }

    /// A pair of `matrix` that derives the span, with the position between its halves.
    fn division(&self, matrix: &[u64], start: usize, end: usize) -> Option<(usize, usize, usize)> {
        let divide = |split| {
            bits::members(self.cell(start, split)).find_map(|first| {
                let row = matrix.get(first * self.width..(first + 1) * self.width)?;
                Some((first, split, bits::first_common(row, self.cell(split, end))?))
            })
        };
        (start..=end).find_map(divide)
    }

    fn cell(&self, start: usize, end: usize) -> &[u64] {
        &self.cells[self.offset(start, end)..][..self.width]
    }

    fn offset(&self, start: usize, end: usize) -> usize {
        (end * (end + 1) / 2 + start) * self.width
    }
}
