//! Earley's parser, with lookahead, Leo's optimisation and bit-parallel origins.

mod chart;
mod derive;
mod expected;
mod items;
mod tables;
mod trace;
mod waiters;

pub use self::chart::EarleyChart;
use self::tables::Tables;
use self::trace::Keep;
use super::forest::Forest;
use super::input::Input;
use super::limits::ParseLimits;
use super::reader::{Reader, Recall};
use super::rejection::{ParseError, Rejection};
use super::tree::Tree;
use crate::grammar::Grammar;
use crate::run::LimitExceeded;

/// A parser for any context-free grammar, with empty rules, cycles and recursion of every kind.
///
/// It takes linear time on LR(k) grammars, quadratic time on unambiguous ones and cubic time at
/// worst, where it handles 64 items with one instruction.
#[derive(Clone, Debug)]
pub struct Earley {
    tables: Tables,
    limits: ParseLimits,
}

impl Earley {
    /// Compiles `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        Self { tables: Tables::new(grammar), limits: ParseLimits::default() }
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
        self.check_within(&mut self.reader(input.into(), Recall::Latest)?, &self.limits, chart)
    }

    /// One tree of `input`. It costs much less than the forest if there are many.
    ///
    /// # Errors
    /// If the input is not in the language, or is past the limits.
    pub fn tree<'a>(
        &self,
        input: impl Into<Input<'a>>,
        chart: &mut EarleyChart,
    ) -> Result<Tree, ParseError> {
        Ok(self.derive(input.into(), Keep::First, chart)?.tree()?)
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
        self.tree(input, chart)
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
        self.derive(input.into(), Keep::All, chart)
    }

    pub(super) fn limits(&self) -> &ParseLimits {
        &self.limits
    }

    pub(super) fn reader<'a>(
        &'a self,
        input: Input<'a>,
        recall: Recall,
    ) -> Result<Reader<'a>, LimitExceeded> {
        // Spans and trees count bytes in 32 bits.
        if input.size() >= u32::MAX as usize {
            return Err(LimitExceeded { what: "bytes in an input", limit: u32::MAX.into() });
        }
        Ok(Reader::new(input, self.grammar().terminals(), recall))
    }

    pub(super) fn accepts_within(
        &self,
        input: Input<'_>,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<bool, LimitExceeded> {
        let mut reader = self.reader(input, Recall::Latest)?;
        Ok(chart.recognize(&self.tables, &mut reader, Keep::Nothing, limits)?.is_none())
    }

    pub(super) fn check_within(
        &self,
        reader: &mut Reader<'_>,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        self.run(reader, Keep::Nothing, limits, chart)
    }

    fn derive(
        &self,
        input: Input<'_>,
        keep: Keep,
        chart: &mut EarleyChart,
    ) -> Result<Forest, ParseError> {
        let mut reader = self.reader(input, Recall::Everything)?;
        self.run(&mut reader, keep, &self.limits, chart)?;
        Ok(derive::forest(&self.tables, &chart.trace, &reader.sentence, self.limits)?)
    }

    fn run(
        &self,
        reader: &mut Reader<'_>,
        keep: Keep,
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        match chart.recognize(&self.tables, reader, keep, limits)? {
            Some(at) => Err(Rejection::new(reader, at, chart.expected(&self.tables, at)).into()),
            None => Ok(()),
        }
    }
}
