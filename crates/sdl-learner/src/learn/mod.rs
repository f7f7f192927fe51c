//! Learning from seeds and a membership oracle alone.

mod candidate;
mod choice;
mod estimates;
mod excerpts;
mod general;
mod learned;
mod letters;
mod revise;
mod seeds;
mod tokens;

use cfg_core::run::{Control, Interrupt, Limits, StopReason};
use cfg_core::{Grammar, RangeSet, TerminalKind, Terminals};

pub use learned::Learned;
pub use seeds::BadSeed;

use self::candidate::{Candidate, Job};
use self::estimates::{Measured, measure};
use crate::caveat::Caveat;
use crate::ending::Ending;
use crate::error::Error;
use crate::oracle::Membership;
use crate::session::Session;
use crate::trace::Event;
use crate::word::Word;

/// Below this estimated recall, the summary says that more seeds would help.
const AMPLE_COVERAGE: f64 = 0.95;
/// How many characters of a rejected seed a caveat holds.
const SHOWN_SEED: usize = 200;

/// How to learn. The defaults suit a parser of text.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Characters, or bytes for inputs that are not UTF-8.
    pub kind: TerminalKind,
    /// The letters to try besides those of the seeds. By default, all characters or all bytes.
    pub alphabet: Option<RangeSet>,
    /// Words that may be keywords, besides those of the seeds and of common languages.
    pub dictionary: Vec<String>,
    /// A grammar to go on from. Its rules keep their names, and change only where the oracle or a
    /// seed shows them to be wrong. It is over bytes if and only if `kind` is.
    pub from: Option<Grammar>,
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
/// ```
/// use cfg_core::run::Control;
///
/// let mut options = sdl_learner::Options::default();
/// options.alphabet = Some(('0'..='9').into());
/// options.control = Control::new().max_steps(5_000);
/// let is_byte = |text: &str| text.parse::<u8>().is_ok();
/// let learned = sdl_learner::learn_with(["12"], is_byte, &options)?;
/// assert!(learned.statistics.queries <= 5_000);
/// # Ok::<(), sdl_learner::Error>(())
/// ```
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
    match options.from.as_ref().map(|grammar| grammar.terminals().kind()) {
        Some(TerminalKind::Words(_)) => return Err(Error::WordTerminals),
        Some(kind) if (kind == TerminalKind::Bytes) != (options.kind == TerminalKind::Bytes) => {
            return Err(Error::OtherTerminals);
        }
        _ => {}
    }
    let seeds = Vec::from_iter(seeds);
    let budget = options.control.limits.steps.unwrap_or(Options::DEFAULT_QUERIES);
    let meter = options.control.start_with(Limits::of_steps(budget));
    let terminals = Terminals::new(options.kind);
    let mut session = Session::new(&mut oracle, meter).with_terminals(terminals.clone());
    if let Some(observer) = observer {
        session = session.on_event(observer);
    }
    let mut learned = session.reliably(|session| {
        let (good, bad) = seeds::check(&seeds, &terminals, session)?;
        let is_bad = |at: &usize| bad.binary_search_by_key(at, |seed| seed.index).is_ok();
        let positions = Vec::from_iter((0..seeds.len()).filter(|at| !is_bad(at)));
        debug_assert_eq!(positions.len(), good.len());
        let mut learned = learn_from(good, &positions, options, budget, session)?;
        learned.caveats.extend((!bad.is_empty()).then_some(Caveat::SeedsLeftOut { seeds: bad }));
        Ok(learned)
    })?;
    learned.caveats.extend(session.caveats());
    learned.crashes = session.crashes().cloned().collect();
    learned.statistics = session.statistics();
    Ok(learned)
}

/// One attempt, from seeds that the oracle accepts. `positions` are their places among all seeds.
fn learn_from(
    seeds: Vec<Word>,
    positions: &[usize],
    options: &Options,
    budget: u64,
    session: &mut Session,
) -> Result<Learned, Error> {
    let terminals = Terminals::new(options.kind);
    let seeds = Vec::from_iter(seeds.into_iter().map(|seed| terminals.join(&seed)));
    let job = Job {
        seeds: &seeds,
        alphabet: options
            .alphabet
            .as_ref()
            .map_or(terminals.all(), |set| set.intersection(&terminals.all())),
        terminals,
        dictionary: &options.dictionary,
        random_seed: options.seed,
        reserve: estimates::QUERIES.min(budget / 50),
    };
    let Measured { candidate, recall, precision, near_misses_accepted, rejected_seeds, mistake } =
        match &options.from {
            Some(grammar) => measure(revise::revise(grammar, &job, session)?, &job, session)?,
            None => choice::best_grammar(&job, session)?,
        };
    let Candidate { raw, readable: grammar, simple, ending, mut caveats, coverage } = candidate;
    let (stop, verdict) = match ending {
        Ending::Converged(verdict) => (StopReason::Completed, Some(verdict)),
        Ending::GaveUp => (StopReason::Completed, None),
        Ending::Interrupted(Interrupt::Steps(_)) => (Interrupt::Steps(budget).into(), None),
        Ending::Interrupted(interrupt) => (interrupt.into(), None),
    };
    if let Some(&first) = rejected_seeds.first() {
        let indices = rejected_seeds.iter().map(|&index| positions[index]).collect();
        caveats.push(Caveat::SeedsRejected {
            indices,
            input: seeds[first].chars().take(SHOWN_SEED).collect(),
        });
    }
    // A caveat of the simple learner explains its mistakes. The general learner's do not.
    let is_general = coverage.is_some() && simple.is_none();
    let is_unexplained = is_general || !caveats.iter().any(Caveat::makes_grammar_wrong);
    if let Some((input, oracle)) = mistake.filter(|_| is_unexplained) {
        caveats.push(Caveat::StillWrong { input, oracle });
    }
    caveats.extend(
        coverage
            .filter(|&coverage| coverage < AMPLE_COVERAGE)
            .map(|coverage| Caveat::FewSeeds { novel: 1.0 - coverage }),
    );
    caveats.extend(
        matches!(stop, StopReason::Interrupted(Interrupt::Steps(_))).then_some(Caveat::FewQueries),
    );
    Ok(Learned {
        grammar,
        raw,
        simple,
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
