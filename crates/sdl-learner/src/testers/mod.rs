//! Equivalence oracles that know only the seeds, and test a hypothesis by membership queries.

mod analogy;
pub(crate) mod atlas;
mod cover;
mod excuses;
mod plan;
pub(crate) mod probe;
mod pump;
pub(crate) mod random;
pub(crate) mod reduce;
mod tester;

pub use pump::FiniteLimit;
pub use tester::SeedTester;
