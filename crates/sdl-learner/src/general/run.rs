//! The order of work in a run of the general learner.
//!
//! 1. The seeds are learned, the shortest first, with some random sentences tested after each.
//! 2. Two rounds of [searches](super::search) look for what no seed shows. Before each, the rules
//!    are [relearned](super::relearn).
//! 3. The last part of the budget tests near misses and long sentences.

use super::learner::GeneralLearner;
use super::search::{EditKind, SEARCHES};
use super::word_list::WordList;
use crate::driver::Driver;
use crate::error::Error;
use crate::session::{Budgeted, Session};
use crate::word::Word;

/// How many random sentences are asked at a time: after each seed, after each search, and last.
const SAMPLES_AFTER_SEED: usize = 40;
const SAMPLES_AFTER_SEARCH: usize = 300;
const LAST_SAMPLES: usize = 600;
/// Testing goes on until at most one sentence in this many fails, or for so many rounds.
const TOLERANCE: usize = 400;
const MOST_ROUNDS: usize = 12;
/// How many seeds with one change are parsed, to find near misses that the rules derive.
const MUTANTS: usize = 3_000;

/// The queries for pending words after each seed. Of 0, 150, 400 and 1,000, it gave the best Lua.
const PENDING_QUERIES: u64 = 150;

/// One part in this many of the budget is kept for the last tests.
const TESTING_SHARE: u64 = 12;

/// How far to look beyond the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchScope {
    /// Not at all, for a quick first grammar.
    SeedsOnly,
    /// With every search.
    Thorough,
}

/// The searches go on until the run has asked this many queries, times the square root of the
/// number of rules that the seeds gave. It was set on the languages in the manual's figures.
const QUERIES: u64 = 17_000;
/// That is divided by the share of inputs that the seeds cover, or by this if it is less.
const LEAST_COVERAGE: f64 = 0.5;
/// One search may take one part in this many of what is left of that.
const SEARCH_SHARE: u64 = 4;

/// The most queries for simplifying, before each round of searches. Lua is done within them.
const RELEARNING: [u64; 2] = [16_000, 10_000];

type GeneralRun<'r, 's, 'l> = Driver<'r, 's, &'l mut GeneralLearner>;

impl GeneralLearner {
    /// Learns the language of the seeds, and says whether the budget sufficed. If it is
    /// interrupted, the rules so far stay in good order.
    pub(crate) fn learn(
        &mut self,
        search: SearchScope,
        session: &mut Session,
    ) -> Result<bool, Error> {
        let (seeds, began) = (Vec::from_iter(self.seeds.iter().cloned()), session.meter().steps());
        let mut run = Driver::new(self, session);
        let share = run.queries_left() - run.queries_left() / TESTING_SHARE;
        let is_complete = run.within(share, |run| {
            // The seeds go first, so that what is common shapes the rules before what is odd does.
            for seed in seeds.iter().chain(&seeds) {
                if learn_positives(run, "learning the seeds", vec![seed.clone()])? > 0 {
                    test(run, SAMPLES_AFTER_SEED, GeneralLearner::samples)?;
                    run.within(PENDING_QUERIES, learn_pending)?;
                }
            }
            tidy(run)?;
            Ok(search == SearchScope::SeedsOnly || search_beyond_seeds(run, began)?)
        })?;
        run.learner.drop_idle_scopes(run.session)?;
        let mutants = run.learner.mutants(MUTANTS);
        run.exhaust(&mut WordList::new("testing near misses", mutants, false))?;
        for _ in 0..MOST_ROUNDS {
            test(&mut run, LAST_SAMPLES, GeneralLearner::samples)?;
            test(&mut run, LAST_SAMPLES, GeneralLearner::long_samples)?;
            if learn_positives(&mut run, "learning the seeds", seeds.clone())? == 0 {
                break;
            }
        }
        run.learner.test_scopes(run.session)?;
        Ok(is_complete == Some(true))
    }
}

/// Makes each search, in a run that `began` at that count of queries. Says whether the budget let
/// all of them have their share.
fn search_beyond_seeds(run: &mut GeneralRun, began: u64) -> Result<bool, Error> {
    simplify(run, RELEARNING[0])?;
    let allowed = (QUERIES * QUERIES * run.learner.rules.live_rules().len() as u64).isqrt();
    // Where the seeds leave much unseen, the searches have more to find.
    let end = began + (allowed as f64 / run.learner.coverage().max(LEAST_COVERAGE)) as u64;
    let is_complete = search(run, SEARCHES[0], end)?;
    simplify(run, RELEARNING[1])?;
    Ok(search(run, SEARCHES[1], end)? && is_complete)
}

/// Makes `searches`, which are to `end` at that count of queries. Says whether the budget allows
/// it.
fn search(run: &mut GeneralRun, searches: &[EditKind], end: u64) -> Result<bool, Error> {
    let mut is_complete = true;
    // Before and after each search, the words that have become pending are learned.
    for search in searches.iter().flat_map(|&search| [None, Some(search)]).chain([None]) {
        let (wanted, left) = (end.saturating_sub(run.session.meter().steps()), run.queries_left());
        if wanted == 0 {
            break;
        }
        let words = match search {
            Some(edit) => edit.words(run.learner),
            None => run.learner.take_pending(),
        };
        let share = wanted.min(left) / SEARCH_SHARE;
        let found =
            run.within(share, |run| learn_positives(run, "looking for unseen constructs", words))?;
        is_complete &= found.is_some() || wanted <= left;
        if found != Some(0) {
            tidy(run)?;
        }
    }
    Ok(is_complete)
}

/// Learns each family of rules again, for as long as that shortens the grammar and `queries` last.
fn simplify(run: &mut GeneralRun, queries: u64) -> Result<(), Error> {
    let share = queries.min(run.queries_left() / SEARCH_SHARE);
    run.session.announce("simplifying the rules", run.learner.rules.live_rules().len());
    run.within(share, |run| {
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for family in run.learner.families() {
                has_improved |= run.learner.relearn(family, run.session)?;
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// Learns from the pending words, and from those that turn up on the way.
fn learn_pending(run: &mut GeneralRun) -> Result<(), Error> {
    while !run.learner.pending.is_empty() && run.queries_left() > 0 {
        let pending = run.learner.take_pending();
        if learn_positives(run, "learning the seeds", pending)? > 0 {
            test(run, SAMPLES_AFTER_SEED, GeneralLearner::samples)?;
        }
    }
    Ok(())
}

/// Tests the rules, and drops those that have become needless.
fn tidy(run: &mut GeneralRun) -> Result<(), Error> {
    test(run, SAMPLES_AFTER_SEARCH, GeneralLearner::samples)?;
    run.learner.prune(run.session)
}

/// Learns from each of `words` that the oracle accepts and the rules lack, and counts those.
fn learn_positives(
    run: &mut GeneralRun,
    phase: &'static str,
    words: Vec<Word>,
) -> Result<usize, Error> {
    let mut list = WordList::new(phase, words, true);
    run.exhaust(&mut list)?;
    Ok(list.disagreements)
}

/// Asks `count` random sentences at a time, until hardly any fails.
fn test(
    run: &mut GeneralRun,
    count: usize,
    draw: fn(&mut GeneralLearner, usize) -> Vec<Word>,
) -> Result<(), Error> {
    for _ in 0..MOST_ROUNDS {
        let mut list = WordList::new("testing samples", draw(run.learner, count), false);
        run.exhaust(&mut list)?;
        if list.disagreements <= count / TOLERANCE {
            break;
        }
    }
    Ok(())
}
