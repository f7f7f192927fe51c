//! What each learner is given, and the grammar that it puts forward.

use cfg_core::{Grammar, Parser, RangeSet, SimpleGrammar, Terminals};

use crate::caveat::Caveat;
use crate::ending::Ending;
use crate::good_turing::coverage;
use crate::session::{Budgeted, Session};
use crate::simple::SimpleResult;

/// A language to learn.
#[derive(Clone)]
pub(super) struct Job<'a> {
    /// Texts that the oracle accepts.
    pub(super) seeds: &'a [String],
    pub(super) terminals: Terminals,
    pub(super) alphabet: RangeSet,
    pub(super) dictionary: &'a [String],
    pub(super) random_seed: u64,
    /// The queries that a learner must leave for measuring its grammar.
    pub(super) reserve: u64,
}

impl Job<'_> {
    /// The queries that are left for learning.
    pub(super) fn queries_left(&self, session: &mut Session) -> u64 {
        session.queries_left().saturating_sub(self.reserve)
    }
}

/// One learner's grammar.
pub(super) struct Candidate {
    pub(super) raw: Grammar,
    /// The same language, for people.
    pub(super) readable: Grammar,
    pub(super) simple: Option<SimpleGrammar>,
    pub(super) ending: Ending,
    pub(super) caveats: Vec<Caveat>,
    /// The estimated share of valid inputs that need nothing which the seeds fail to show. It is
    /// `None` where testing has made up for the seeds.
    pub(super) coverage: Option<f64>,
}

impl Candidate {
    pub(super) fn of_simple(
        SimpleResult { grammar, ending, caveats }: SimpleResult,
        job: &Job,
    ) -> Self {
        let raw = grammar.to_grammar();
        let coverage = (!matches!(ending, Ending::Converged(_))).then(|| {
            let parser = Parser::new(&raw);
            let rules = |seed: &String| {
                Some(Vec::from_iter(
                    parser.derivation(seed.as_str()).ok()?.nodes().filter_map(|node| node.rule()),
                ))
            };
            coverage(job.seeds.iter().map(rules))
        });
        Self { raw, readable: grammar.readable(), simple: Some(grammar), ending, caveats, coverage }
    }
}
