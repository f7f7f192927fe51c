//! From a terminal to its column in a parser's tables.

use crate::grammar::Grammar;
use crate::partition::Partition;
use crate::ranges::{RangeSet, Terminal};

/// The terminals that each class takes: its members, and the tokens that can be read as one.
pub(super) fn accepted_classes(grammar: &Grammar) -> Vec<RangeSet> {
    let mut classes: Vec<RangeSet> = grammar.classes().cloned().collect();
    if let Some(lexer) = grammar.terminals().lexer()
        && lexer.terminals().any(|terminal| !lexer.other_readings(terminal).is_empty())
    {
        classes.iter_mut().for_each(|class| *class = lexer.with_soft_keywords(class));
    }
    classes
}

/// Enough for ASCII, for bytes and for the tokens of most lexers.
const LOW: usize = 512;

/// Numbers the blocks of terminals that a grammar tells apart, from [`Alphabet::FIRST`].
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    partition: Partition,
    /// The columns of the first terminals, which saves most text a search.
    low: Box<[u32; LOW]>,
}

impl Alphabet {
    /// The column of the end of the input.
    pub(super) const END: usize = 0;
    /// The column of terminals that are in no class.
    const FOREIGN: usize = 1;
    /// The column of the first block.
    pub(super) const FIRST: usize = 2;

    pub(super) fn new<'a>(classes: impl IntoIterator<Item = &'a RangeSet>) -> Self {
        let partition = Partition::new(classes);
        let low = Box::new(std::array::from_fn(|t| search(&partition, t as Terminal) as u32));
        Self { partition, low }
    }

    pub(super) fn columns(&self) -> usize {
        Self::FIRST + self.partition.blocks().len()
    }

    #[inline]
    pub(super) fn column(&self, terminal: Terminal) -> usize {
        match self.low.get(terminal as usize) {
            Some(&column) => column as usize,
            None => search(&self.partition, terminal),
        }
    }

    pub(super) fn terminals_where(&self, is_chosen: impl Fn(usize) -> bool) -> RangeSet {
        let blocks = (Self::FIRST..).zip(self.partition.blocks());
        RangeSet::from_ranges(
            blocks.filter(|&(column, _)| is_chosen(column)).flat_map(|(_, set)| set.ranges()),
        )
    }

    pub(super) fn columns_in(&self, class: &RangeSet) -> impl Iterator<Item = usize> + use<> {
        self.partition.blocks_in(class).into_iter().map(|block| Self::FIRST + block)
    }
}

fn search(partition: &Partition, terminal: Terminal) -> usize {
    partition.block_of(terminal).map_or(Alphabet::FOREIGN, |block| Alphabet::FIRST + block)
}
