//! Giving some work a share of the queries that are left.

use cfg_core::run::Interrupt;

use super::Session;
use crate::error::Error;

/// Whatever holds a session, and so can give some work a share of the budget.
pub(crate) trait Budgeted<'s>: Sized {
    fn session(&mut self) -> &mut Session<'s>;

    /// How many more queries the work at hand may make.
    fn queries_left(&mut self) -> u64 {
        self.session().affordable()
    }

    /// Does `work` with at most `queries` more queries. It is `None` if they ran out; the end of
    /// an enclosing share, or of the run, stays an error.
    fn within<T>(
        &mut self,
        queries: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let is_tighter = queries < self.queries_left();
        let session = self.session();
        let outer = session.ceiling;
        session.ceiling = outer.min(session.meter().steps().saturating_add(queries));
        let result = work(self);
        debug_assert!(self.session().ceiling <= outer, "an inner share is no larger than an outer");
        self.session().ceiling = outer;
        match result {
            Err(Error::Interrupted(Interrupt::Steps(_))) if is_tighter => Ok(None),
            result => result.map(Some),
        }
    }
}

impl<'s> Budgeted<'s> for Session<'s> {
    fn session(&mut self) -> &mut Self {
        self
    }
}
