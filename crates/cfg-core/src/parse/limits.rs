//! Bounds on the work that one input may cause.

use crate::run::LimitExceeded;

/// Bounds on the work that one input may cause. Passing one is an error, never a rejection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseLimits {
    /// The most bytes in each of a chart, a forest, a tree and the numbers that count trees.
    /// The default is 1 GiB.
    pub memory: usize,
    /// The most steps, of a few nanoseconds each, beyond those that `steps_per_terminal` allows.
    /// The default is a thousand million.
    pub steps: u64,
    /// The steps that each terminal read adds to the allowance, so that length alone never
    /// exhausts it. The default is 10,000.
    pub steps_per_terminal: u64,
}

impl Default for ParseLimits {
    fn default() -> Self {
        Self { memory: 1 << 30, steps: 1_000_000_000, steps_per_terminal: 10_000 }
    }
}

impl ParseLimits {
    /// Charts and forests number their parts in 32 bits, which this many bytes cannot overflow.
    const ADDRESSABLE: u64 = 15 << 30;

    /// No limits but what a chart can address.
    pub const NONE: Self = Self { memory: usize::MAX, steps: u64::MAX, steps_per_terminal: 0 };

    /// Sets [`memory`](Self::memory).
    #[must_use]
    pub const fn max_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets [`steps`](Self::steps).
    #[must_use]
    pub const fn max_steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Sets [`steps_per_terminal`](Self::steps_per_terminal).
    #[must_use]
    pub const fn max_steps_per_terminal(self, steps_per_terminal: u64) -> Self {
        Self { steps_per_terminal, ..self }
    }

    /// These limits, with no more steps than those given.
    pub(super) fn at_most(&self, steps: u64, steps_per_terminal: u64) -> Self {
        let steps_per_terminal = steps_per_terminal.min(self.steps_per_terminal);
        Self { steps: steps.min(self.steps), steps_per_terminal, ..*self }
    }

    #[inline]
    pub(super) fn check_memory(
        &self,
        bytes: usize,
        what: &'static str,
    ) -> Result<(), LimitExceeded> {
        let limit = Self::ADDRESSABLE.min(self.memory as u64);
        if bytes as u64 > limit { Err(LimitExceeded { what, limit }) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn check_steps(&self, steps: u64, terminals: usize) -> Result<(), LimitExceeded> {
        let earned = self.steps_per_terminal.saturating_mul(terminals as u64);
        let limit = self.steps.saturating_add(earned);
        if steps > limit { Err(LimitExceeded { what: "parsing steps", limit }) } else { Ok(()) }
    }
}
