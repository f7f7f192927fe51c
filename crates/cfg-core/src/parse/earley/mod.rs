//! Earley's parser, with lookahead, Leo's optimisation and bit-parallel origins.

mod chart;
mod derive;
mod items;
mod tables;
mod trace;
mod waiters;

pub use self::chart::EarleyChart;
use self::tables::Tables;
use self::trace::Keep;
use super::{Forest, Input, ParseError, ParseLimits, Rejection, Tree};
use crate::run::LimitExceeded;
use crate::{Grammar, Terminal};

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
        self.accepts_within(&input.into().split(self.grammar().terminals()), &self.limits, chart)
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
        self.run(&input.into().split(self.grammar().terminals()), Keep::Nothing, chart)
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

    pub(super) fn accepts_within(
        &self,
        sentence: &[Terminal],
        limits: &ParseLimits,
        chart: &mut EarleyChart,
    ) -> Result<bool, LimitExceeded> {
        Ok(chart.recognize(&self.tables, sentence, Keep::Nothing, limits)?.is_none())
    }

    fn derive(
        &self,
        input: Input<'_>,
        keep: Keep,
        chart: &mut EarleyChart,
    ) -> Result<Forest, ParseError> {
        let sentence = input.split(self.grammar().terminals());
        self.run(&sentence, keep, chart)?;
        Ok(derive::forest(&self.tables, &chart.trace, &sentence, self.limits)?)
    }

    fn run(
        &self,
        sentence: &[Terminal],
        keep: Keep,
        chart: &mut EarleyChart,
    ) -> Result<(), ParseError> {
        let Some(fault) = chart.recognize(&self.tables, sentence, keep, &self.limits)? else {
            return Ok(());
        };
        let (expected, could_end) = chart.expected(&self.tables, fault);
        Err(Rejection::new(self.grammar().terminals(), sentence, fault, expected, could_end).into())
    }
}
