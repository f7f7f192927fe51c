//! The check behind every stated limit on a size.

use cfg_core::run::LimitExceeded;

/// Refuses a `count` of `what` that is above `limit`.
pub(crate) fn within(count: usize, limit: usize, what: &'static str) -> Result<(), LimitExceeded> {
    if count <= limit { Ok(()) } else { Err(LimitExceeded { what, limit: limit as u64 }) }
}
