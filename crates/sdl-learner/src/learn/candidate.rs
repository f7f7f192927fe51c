//! What each learner is given, and the grammar that it puts forward.

use std::hash::Hash;

use cfg_core::{Grammar, Parser, RangeSet, SimpleGrammar, Terminals};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::caveat::Caveat;
use crate::simple::{Ending, Outcome};

/// A language to learn.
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

/// One learner's grammar.
pub(super) struct Candidate {
    pub(super) raw: Grammar,
    pub(super) simple: Option<SimpleGrammar>,
    pub(super) ending: Ending,
    pub(super) caveats: Vec<Caveat>,
    /// The estimated share of valid inputs that need nothing which the seeds fail to show. It is
    /// `None` where testing has made up for the seeds.
    pub(super) coverage: Option<f64>,
}

impl Candidate {
    pub(super) fn of_simple(Outcome { grammar, ending, caveats }: Outcome, job: &Job) -> Self {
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
        Self { raw, simple: Some(grammar), ending, caveats, coverage }
    }
}

/// Good and Turing's estimate of how likely a new input is to need only what the seeds show: the
/// share of seeds that need nothing that no other needs. Each seed comes with what it needs, or
/// with `None` if it does not parse.
pub(super) fn coverage<T: Eq + Hash>(seeds: impl Iterator<Item = Option<Vec<T>>>) -> f64 {
    let seeds = Vec::from_iter(seeds.map(|needs| needs.map(FxHashSet::from_iter)));
    let mut counts: FxHashMap<&T, usize> = FxHashMap::default();
    seeds.iter().flatten().flatten().for_each(|need| *counts.entry(need).or_default() += 1);
    let covered = seeds.iter().flatten().filter(|needs| needs.iter().all(|need| counts[need] > 1));
    covered.count() as f64 / seeds.len().max(1) as f64
}
