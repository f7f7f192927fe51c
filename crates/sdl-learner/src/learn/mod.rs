//! Learning from seeds and a membership oracle alone.

mod estimates;
mod learned;
mod seeds;

use cfg_core::run::{Control, Interrupt, Limits, StopReason};
use cfg_core::{Parser, RangeSet, TerminalKind, Terminals};

pub use learned::Learned;
pub use seeds::BadSeed;

use self::estimates::{Estimates, estimate};
use crate::caveat::Caveat;
use crate::driver::Budgeted;
use crate::error::Error;
use crate::oracle::Membership;
use crate::session::Session;
use crate::simple::{self, Effort, Ending, Task};
use crate::trace::Event;
use crate::word::Word;

/// How to learn. The defaults suit a parser of text.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Characters, or bytes for inputs that are not UTF-8.
    pub kind: TerminalKind,
    /// The letters to try besides those of the seeds. By default, all characters or all bytes.
    pub alphabet: Option<RangeSet>,
    /// The seed of the random tests.
    pub seed: u64,
    /// Limits, cancellation and progress. A step is a query.
    pub control: Control,
}

impl Options {
    /// The budget of queries unless [`control`](Self::control) sets another.
    pub const DEFAULT_QUERIES: u64 = 300_000;
}

/// Learns the grammar of the language that `oracle` accepts, starting from some of its words.
///
/// ```
/// let is_sum = |text: &str| text.split('+').all(|term| term.parse::<u8>().is_ok());
/// let learned = sdl_learner::learn(["1+20", "255"], is_sum)?;
/// println!("{}\n{}", learned.grammar, learned.summary());
/// # Ok::<(), sdl_learner::Error>(())
/// ```
///
/// # Errors
/// If there are no seeds, the oracle rejects half of them, or the oracle fails. Fewer bad seeds,
/// crashes and rare wrong answers are [`Learned::caveats`]. Running out of budget is no error
/// either: see [`Learned::stop`].
pub fn learn(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    oracle: impl Membership,
) -> Result<Learned, Error> {
    learn_with(seeds, oracle, &Options::default())
}

/// [`learn`] with other than the default [`Options`].
///
/// # Errors
/// As for [`learn`].
pub fn learn_with(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    oracle: impl Membership,
    options: &Options,
) -> Result<Learned, Error> {
    run(seeds, oracle, options, None)
}

/// Like [`learn_with`], and tells `observer` of every query, counterexample and diagnosis.
///
/// # Errors
/// As for [`learn`].
pub fn learn_traced(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    oracle: impl Membership,
    options: &Options,
    mut observer: impl FnMut(&Event),
) -> Result<Learned, Error> {
    run(seeds, oracle, options, Some(&mut observer))
}

fn run(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    mut oracle: impl Membership,
    options: &Options,
    observer: Option<&mut dyn FnMut(&Event)>,
) -> Result<Learned, Error> {
    if matches!(options.kind, TerminalKind::Words(_)) {
        return Err(Error::WordTerminals);
    }
    let seeds = Vec::from_iter(seeds);
    let budget = options.control.limits.steps.unwrap_or(Options::DEFAULT_QUERIES);
    let meter = options.control.start_with(Limits { steps: Some(budget), ..Limits::default() });
    let terminals = Terminals::new(options.kind);
    let mut session = Session::new(&mut oracle, meter).with_terminals(terminals.clone());
    if let Some(observer) = observer {
        session = session.on_event(observer);
    }
    let mut learned = session.reliably(|session| {
        let (seeds, bad) = seeds::check(&seeds, &terminals, session)?;
        let mut learned = learn_from(seeds, options, budget, session)?;
        learned.caveats.extend((!bad.is_empty()).then_some(Caveat::SeedsLeftOut { seeds: bad }));
        Ok(learned)
    })?;
    learned.caveats.extend(session.caveats());
    learned.crashes = session.crashes().cloned().collect();
    learned.statistics = session.statistics();
    Ok(learned)
}

/// One attempt, from seeds that the oracle accepts.
fn learn_from(
    seeds: Vec<Word>,
    options: &Options,
    budget: u64,
    session: &mut Session,
) -> Result<Learned, Error> {
    let terminals = Terminals::new(options.kind);
    let alphabet =
        options.alphabet.as_ref().map_or(terminals.all(), |set| set.intersection(&terminals.all()));
    let queries = session.queries_left().saturating_sub(estimates::QUERIES.min(budget / 50));
    let (effort, random_seed) = (Effort::Thorough, options.seed);
    let task = Task { seeds: &seeds, terminals, alphabet, queries, effort, random_seed };
    let outcome = simple::learn(&task, session)?;

    let asked = session.answers().len();
    let grammar = outcome.grammar.readable();
    let Estimates { recall, precision, near_misses_accepted } =
        unless_interrupted(estimate(&grammar, &seeds, random_seed, session))?;
    let mut caveats = outcome.caveats;
    if !caveats.iter().any(Caveat::makes_grammar_wrong) {
        let parser = Parser::from(&outcome.grammar);
        let wrong = session
            .answers()
            .skip(asked)
            .filter(|&(word, answer)| parser.accepts(word) != Ok(answer));
        let shortest = wrong.min_by_key(|(word, _)| word.len());
        caveats.extend(
            shortest
                .map(|(word, oracle)| Caveat::StillWrong { input: session.spell(word), oracle }),
        );
    }
    let (stop, verdict) = match outcome.ending {
        Ending::Converged(verdict) => (StopReason::Completed, Some(verdict)),
        Ending::GaveUp => (StopReason::Completed, None),
        Ending::Interrupted(Interrupt::Steps(_)) => (Interrupt::Steps(budget).into(), None),
        Ending::Interrupted(interrupt) => (interrupt.into(), None),
    };
    Ok(Learned {
        grammar,
        raw: outcome.grammar.to_grammar(),
        simple: Some(outcome.grammar),
        statistics: session.statistics(),
        stop,
        verdict,
        recall,
        precision,
        near_misses_accepted,
        caveats,
        crashes: Vec::new(),
    })
}

/// A run that must stop still returns a grammar.
fn unless_interrupted<T: Default>(result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(Error::Interrupted(_)) => Ok(T::default()),
        result => result,
    }
}
