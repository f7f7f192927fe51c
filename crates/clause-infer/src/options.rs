//! The settings that both methods of inference take.

use cfg_core::run::Control;

/// Settings for [`infer_with`](crate::infer_with) and
/// [`syntax::infer_with`](crate::syntax::infer_with).
///
/// ```
/// use std::time::Duration;
///
/// let mut options = clause_infer::Options::default();
/// options.generality = 2.0;
/// options.control.limits.time = Some(Duration::from_secs(60));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What a bit of grammar costs, against a bit of the examples. More gives smaller grammars
    /// of larger languages. It is kept within [`GENERALITY`](Self::GENERALITY).
    pub generality: f64,
    /// Picks the sample that a large corpus is first studied through.
    pub seed: u64,
    /// Limits, cancellation and progress. Each method says what its steps are. Both end by
    /// themselves, so no limit is needed.
    pub control: Control,
}

impl Options {
    /// The values that [`generality`](Self::generality) can take.
    pub const GENERALITY: std::ops::RangeInclusive<f64> = 0.01..=100.0;
    const DEFAULT_GENERALITY: f64 = 1.25;

    /// The generality within its range. Unlike `clamp`, this also takes NaN into it.
    pub(crate) fn bounded_generality(&self) -> f64 {
        self.generality.max(*Self::GENERALITY.start()).min(*Self::GENERALITY.end())
    }

    /// The generality as a multiple of the default.
    pub(crate) fn relative_generality(&self) -> f64 {
        self.bounded_generality() / Self::DEFAULT_GENERALITY
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { generality: Self::DEFAULT_GENERALITY, seed: 0, control: Control::new() }
    }
}
