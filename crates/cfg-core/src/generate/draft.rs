//! A sentential form whose nonterminals can be rewritten in any order.

use std::iter;
use std::ops::Range;

use crate::{Nonterminal, Symbol};

/// A linked list in a vector. A rewritten nonterminal stays in it, just before its body.
pub(super) struct Draft {
    cells: Vec<(Symbol, Option<usize>)>,
}

impl Draft {
    /// The form whose cell 0 is `start`.
    pub(super) fn new(start: Nonterminal) -> Self {
        Self { cells: vec![(start.into(), None)] }
    }

    pub(super) fn symbol(&self, cell: usize) -> Symbol {
        self.cells[cell].0
    }

    /// Rewrites the nonterminal in `cell`, and returns the cells of `body`.
    pub(super) fn rewrite(&mut self, cell: usize, body: &[Symbol]) -> Range<usize> {
        let (first, mut previous) = (self.cells.len(), cell);
        for &symbol in body {
            let new = self.cells.len();
            let next = self.cells[previous].1.replace(new);
            self.cells.push((symbol, next));
            previous = new;
        }
        first..self.cells.len()
    }

    /// The symbols from left to right, rewritten ones included.
    pub(super) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        iter::successors(Some(0), |&cell| self.cells[cell].1).map(|cell| self.symbol(cell))
    }
}
