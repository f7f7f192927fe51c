//! Earley's parser, with lookahead, Leo's optimisation and bit-parallel origins.
//!
//! At each position the chart holds exactly the dotted rules, each with its origin, that lie on
//! the way from what has been read to some sentence (Earley, 1970). So the first position without
//! any is the first fault. [`chart`] recognises, [`trace`] notes why each item is there, and
//! [`derive`](mod@derive) reads a forest off those notes.

mod chart;
mod derive;
mod expected;
mod items;
mod order;
mod tables;
mod trace;
mod waiters;

use smallvec::SmallVec;

pub use self::chart::EarleyChart;
use self::derive::ForestBuilder;
pub(super) use self::tables::EarleyTables;
use self::trace::{Trace, TraceLevel};
use super::forest::Forest;
use super::input::Input;
use super::limits::ParseLimits;
use super::postorder::{NodeFilter, Postorder};
use super::preference::PackedForest;
use super::reader::{InputReader, Retention};
use super::rejection::{ParseError, Rejection};
use super::tree::Tree;
use crate::grammar::{Grammar, Nonterminal};
use crate::run::LimitExceeded;

/// A parser for any context-free grammar, with empty rules, cycles and recursion of every kind.
///
/// It takes linear time on LR(k) grammars, quadratic time on unambiguous ones and cubic time at
/// worst, where it handles 64 items with one instruction.
#[derive(Clone, Debug)]
pub struct Earley {
    tables: EarleyTables,
    limits: ParseLimits,
}

impl Earley {
    /// Compiles `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        Self { tables: EarleyTables::new(grammar), limits: ParseLimits::default() }
    }

    /// The same parser under other limits.
    pub fn with_limits(self, limits: ParseLimits) -> Self {
        Self { limits, ..self }
    }

    /// The grammar that was compiled.
    pub fn grammar(&self) -> &Grammar {
        &self.tables.grammar
    }

    /// Whether `input` is in the language.
    ///
    /// # Errors
    /// If the input is past the limits.
    pub fn accepts<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<bool, LimitExceeded> {
        self.accepts_within(input.into(), &self.limits, chart)
    }

    /// Like [`accepts`](Self::accepts), but explains a rejection.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn check<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        self.check_within(
            &mut self.reader(input.into(), Retention::CurrentChunk)?,
            &self.limits,
            chart,
        )
    }

    /// The [first](super#the-first-tree) tree of `input`. It costs much less than the forest if
    /// there are many.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn tree<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<Tree, ParseError> {
        self.first_tree(self.reader(input.into(), Retention::Everything)?, NodeFilter::Named, chart)
    }

    /// Like [`tree`](Self::tree), with a node for every rule applied, those of operators too.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn derivation<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<Tree, ParseError> {
        self.first_tree(self.reader(input.into(), Retention::Everything)?, NodeFilter::All, chart)
    }

    /// Every tree of `input`.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn forest<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<Forest, ParseError> {
        let mut reader = self.reader(input.into(), Retention::Everything)?;
        self.run(&mut reader, TraceLevel::All, &self.limits, chart)?;
        let length = reader.sentence.len();
        let mut builder = ForestBuilder::new(
            &self.tables,
            (&chart.trace, length),
            &mut chart.partial,
            &self.limits,
        );
        let root = builder.root(self.grammar().start(), length as u32)?;
        let (nodes, families) = builder.all(root)?;
        // The trace is nearly as large as the forest, and counting needs room too.
        chart.trace = Trace::default();
        Ok(Forest::new(
            nodes,
            families,
            root,
            reader.into(),
            self.tables.grammar.clone(),
            self.limits,
        ))
    }

    pub(super) fn tables(&self) -> &EarleyTables {
        &self.tables
    }

    pub(super) fn limits(&self) -> &ParseLimits {
        &self.limits
    }

    pub(super) fn reader<'a>(
        &'a self,
        input: Input<'a>,
        retention: Retention,
    ) -> Result<InputReader<'a>, LimitExceeded> {
        // Spans and trees count bytes in 32 bits.
        if input.size() >= u32::MAX as usize {
            return Err(LimitExceeded { what: "bytes in an input", limit: u32::MAX.into() });
        }
        Ok(InputReader::new(input, self.grammar().terminals(), retention))
    }

    pub(super) fn accepts_within(
        &self,
        input: Input<'_>,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<bool, LimitExceeded> {
        let mut reader = self.reader(input, Retention::CurrentChunk)?;
        let whole = (self.grammar().start(), 0);
        Ok(chart
            .recognize(&self.tables, whole, &mut reader, TraceLevel::Nothing, limits)?
            .is_accepted)
    }

    pub(super) fn check_within(
        &self,
        reader: &mut InputReader<'_>,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        self.run(reader, TraceLevel::Nothing, limits, chart)
    }

    /// The first tree or, if the input is too ambiguous to find that within the limits, any.
    pub(super) fn first_tree(
        &self,
        mut reader: InputReader<'_>,
        nodes: NodeFilter,
        chart: &mut EarleyChart,
    ) -> Result<Tree, ParseError> {
        let mut attempt = |keep| {
            self.run(&mut reader, keep, &self.limits, chart)?;
            let mut tree = Postorder::new(&self.tables.grammar, nodes);
            chart.ends = vec![reader.sentence.len() as u32];
            self.choose((self.grammar().start(), 0), 0, &reader, chart, &mut tree)?;
            Ok(tree)
        };
        let tree = match attempt(TraceLevel::All) {
            Err(ParseError::Limit(_)) => attempt(TraceLevel::First),
            outcome => outcome,
        };
        Ok(tree?.finish(reader.into()))
    }

    /// Finds the ends of `call`, a nonterminal and a position, and orders them by their first
    /// trees. Appends the first tree of the end that has `rank` better ones.
    pub(super) fn subtree(
        &self,
        call: (Nonterminal, usize),
        rank: usize,
        reader: &mut InputReader<'_>,
        chart: &mut EarleyChart,
        tree: &mut Postorder<'_>,
    ) -> Result<Subtree, LimitExceeded> {
        let stop = chart.recognize(&self.tables, call, reader, TraceLevel::All, &self.limits)?;
        let (ends, reach, mut steps) = (chart.ends.len(), call.1 + stop.length, chart.steps);
        let mut end = None;
        if rank < ends {
            end = Some(call.1 + self.choose(call, rank, reader, chart, tree)?);
            steps += chart.disambiguator.work;
        }
        Ok(Subtree { end, has_more: rank + 1 < ends, reach, steps })
    }

    /// Returns the length of the tree that it appends.
    fn choose(
        &self,
        (start, from): (Nonterminal, usize),
        rank: usize,
        reader: &InputReader<'_>,
        chart: &mut EarleyChart,
        tree: &mut Postorder<'_>,
    ) -> Result<usize, LimitExceeded> {
        let EarleyChart { trace, partial, disambiguator, ends, .. } = chart;
        let longest = ends.last().map_or(0, |&end| end as usize);
        let mut builder = ForestBuilder::new(&self.tables, (trace, longest), partial, &self.limits);
        let roots = ends.iter().map(|&end| builder.root(start, end));
        let mut roots = roots.collect::<Result<SmallVec<[_; 4]>, _>>()?;
        let (leaves, entries) = ((&reader.sentence[..], from as u32), tree.entries.len());
        disambiguator.reset();
        let mut best = disambiguator.choose(&mut builder, &roots, leaves, tree, &self.limits)?;
        for _ in 0..rank {
            tree.entries.truncate(entries);
            roots.retain(|root| *root != best);
            best = disambiguator.choose(&mut builder, &roots, leaves, tree, &self.limits)?;
        }
        Ok(builder.node(best).span.len())
    }

    fn run(
        &self,
        reader: &mut InputReader<'_>,
        keep: TraceLevel,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        let stop =
            chart.recognize(&self.tables, (self.grammar().start(), 0), reader, keep, limits)?;
        if stop.is_accepted {
            reader.end_at(stop.length);
            return Ok(());
        }
        Err(Rejection::new(reader, stop.length, chart.expected(&self.tables, stop.length)).into())
    }
}

/// What [`Earley::subtree`] found.
pub(super) struct Subtree {
    /// Where the tree ends, unless the call has too few ends.
    pub(super) end: Option<usize>,
    /// Whether there is an end of the next rank.
    pub(super) has_more: bool,
    /// The position up to which the input was read, and the steps that this took.
    pub(super) reach: usize,
    pub(super) steps: u64,
}
