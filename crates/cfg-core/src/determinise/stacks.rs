//! Sets of stacks: what a top-down parser may still expect after some input.
//!
//! A stack stands for the words that its symbols derive in turn, and a set for the union of those
//! languages. Reading a terminal takes a set to its derivative (Brzozowski, 1964). Sets are kept in
//! a normal form, so that the same language is mostly the same set.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::prepare::{PreparedGrammar, SymbolId, SymbolRules};
use crate::partition::Partition;
use crate::ranges::RangeSet;
use crate::run::{BatchedMeter, Interrupt, Meter};

/// The steps that a stack is charged beside its symbols, for being allocated and hashed.
const STACK_OVERHEAD: usize = 8;

/// Symbols, with the next one last.
type Stack = SmallVec<[SymbolId; 4]>;

/// The union of some stacks' languages. They are sorted and distinct.
pub(super) type StackSet = Vec<Stack>;

/// Operations on sets of stacks, each paid for by the symbols that it handles.
pub(super) struct StackAlgebra {
    grammar: PreparedGrammar,
    pub(super) steps: BatchedMeter,
}

impl StackAlgebra {
    pub(super) fn new(grammar: PreparedGrammar, meter: Meter) -> Self {
        Self { grammar, steps: BatchedMeter::new(meter) }
    }

    pub(super) fn start(&self) -> StackSet {
        vec![self.grammar.start.into_iter().rev().collect()]
    }

    pub(super) fn is_nullable(&self, set: &StackSet) -> bool {
        set.iter().any(|stack| stack.iter().all(|&symbol| self.definition(symbol).is_nullable))
    }

    /// Disjoint classes that can come next, each with what is expected after it.
    pub(super) fn derivatives(
        &mut self,
        set: &StackSet,
    ) -> Result<Vec<(RangeSet, StackSet)>, Interrupt> {
        let mut seen: FxHashSet<Stack> = set.iter().cloned().collect();
        let mut agenda = set.clone();
        let mut after: IndexMap<SymbolId, Vec<Stack>, FxBuildHasher> = IndexMap::default();
        while let Some(mut stack) = agenda.pop() {
            let Some(top) = stack.pop() else { continue };
            self.steps
                .spend((stack.len() + STACK_OVERHEAD) * (self.definition(top).bodies.len() + 1))?;
            for body in &self.definition(top).bodies {
                let expanded = self.pushed(&stack, body.iter().rev());
                if seen.insert(expanded.clone()) {
                    agenda.push(expanded);
                }
            }
            if self.definition(top).class.is_some() {
                after.entry(top).or_default().push(stack);
            }
        }

        let classes = || after.keys().filter_map(|&id| self.definition(id).class.as_ref());
        let partition = Partition::new(classes());
        let mut sources = vec![Vec::new(); partition.blocks().len()];
        for (class, stacks) in classes().zip(after.values()) {
            partition.blocks_in(class).into_iter().for_each(|block| sources[block].push(stacks));
        }
        let derivative = |(block, sources): (&RangeSet, Vec<&Vec<Stack>>)| {
            Ok((block.clone(), self.normalised(sources.into_iter().flatten().cloned().collect())?))
        };
        partition.blocks().iter().zip(sources).map(derivative).collect()
    }

    /// Each stack of `first` on top of each stack of `then`.
    pub(super) fn product(
        &mut self,
        first: &StackSet,
        then: &StackSet,
    ) -> Result<StackSet, Interrupt> {
        self.steps.spend(first.len() * then.len())?;
        let pairs = then.iter().flat_map(|below| first.iter().map(move |top| (below, top)));
        self.normalised(pairs.map(|(below, top)| self.pushed(below, top)).collect())
    }

    /// Writes `set` as a product of two sets, of which the first is as short as it can be, is not
    /// nullable, and is `wanted`.
    pub(super) fn cut(
        &mut self,
        set: &StackSet,
        wanted: impl Fn(&StackSet) -> bool,
    ) -> Result<Option<(StackSet, StackSet)>, Interrupt> {
        debug_assert!(set.is_sorted(), "it is searched by bisection");
        let Some(shortest) = set.iter().min_by_key(|stack| stack.len()) else { return Ok(None) };
        for height in (0..shortest.len()).rev() {
            self.steps.spend(size(set))?;
            let (bottom, top) = shortest.split_at(height);
            let tops = set.iter().filter_map(|stack| stack.strip_prefix(bottom));
            let tops: StackSet = tops.map(Stack::from_slice).collect();
            let bottoms = set.iter().filter_map(|stack| stack.strip_suffix(top));
            let mut bottoms: StackSet = bottoms.map(Stack::from_slice).collect();
            bottoms.sort_unstable();

            if bottoms.len() > 1 {
                self.steps.spend(size(set))?;
                let is_listed = |below: &Stack, top: &Stack| {
                    set.binary_search(&below.iter().chain(top).copied().collect()).is_ok()
                };
                let is_common = |top: &&Stack| bottoms.iter().all(|below| is_listed(below, top));
                let common: StackSet = tops.iter().filter(is_common).cloned().collect();
                if common.len() * bottoms.len() == set.len()
                    && !self.is_nullable(&common)
                    && wanted(&common)
                    && self.product(&common, &bottoms)? == *set
                {
                    return Ok(Some((common, bottoms)));
                }
            }
            if tops.len() == set.len() && !self.is_nullable(&tops) && wanted(&tops) {
                return Ok(Some((tops, vec![Stack::from_slice(bottom)])));
            }
        }
        Ok(None)
    }

    /// Sorts the stacks, and drops each one that another repeats under a nullable symbol.
    fn normalised(&mut self, mut set: Vec<Stack>) -> Result<StackSet, Interrupt> {
        self.steps.spend(size(&set))?;
        if set.len() > 1 {
            set.sort_unstable();
            set.dedup();
            let mut covered = FxHashSet::default();
            for stack in &set {
                let non_nullable = stack.iter().rposition(|&s| !self.definition(s).is_nullable);
                let heights = non_nullable.map_or(0, |at| at + 1)..stack.len();
                covered.extend(heights.map(|height| Stack::from_slice(&stack[..height])));
            }
            set.retain(|stack| !covered.contains(stack));
        }
        Ok(set)
    }

    /// `below` with `symbols` on it. A star on top of itself adds no words, and is left out.
    fn pushed<'a>(&self, below: &Stack, symbols: impl IntoIterator<Item = &'a SymbolId>) -> Stack {
        let mut stack = Stack::from_slice(below);
        for &symbol in symbols {
            if stack.last() != Some(&symbol) || !self.definition(symbol).is_star {
                stack.push(symbol);
            }
        }
        stack
    }

    fn definition(&self, symbol: SymbolId) -> &SymbolRules {
        &self.grammar.symbols[symbol.index()]
    }
}

fn size(set: &StackSet) -> usize {
    set.iter().map(|stack| stack.len() + STACK_OVERHEAD).sum()
}
