//! Learning from seeds and a membership oracle alone.

mod analogy;
mod atlas;
mod cover;
mod excuses;
mod learned;
mod naming;
mod plan;
mod probe;
mod pump;
mod random;
mod reduce;
mod run;
mod seeds;
mod tester;

use cfg_core::run::{Control, Limits, StopReason};
use cfg_core::{RangeSet, TerminalKind, Terminals};

pub use learned::Learned;
pub use pump::FiniteLimit;
pub use tester::SeedTester;

use self::run::Run;
use crate::alphabet::Alphabet;
use crate::{Error, Membership, PracticalLearner, Session};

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
/// If there are no seeds, the oracle rejects one, or the oracle fails. Running out of budget is
/// no error: see [`Learned::stop`].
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
    mut oracle: impl Membership,
    options: &Options,
) -> Result<Learned, Error> {
    if matches!(options.kind, TerminalKind::Words(_)) {
        return Err(Error::WordTerminals);
    }
    let terminals = Terminals::new(options.kind);
    let seeds = seeds::read(seeds, &terminals)?;
    let letters =
        options.alphabet.as_ref().map_or(terminals.all(), |set| set.intersection(&terminals.all()));
    let seen: RangeSet = seeds.iter().flatten().copied().collect();
    let alphabet = Alphabet::new(&letters, &seen);
    let meter = options
        .control
        .start_with(Limits { steps: Some(Options::DEFAULT_QUERIES), ..Limits::default() });
    let mut session = Session::new(&mut oracle, meter);
    session.alphabet = Some(letters.union(&seen));
    let mut tester = SeedTester::new(seeds.clone(), options.seed);
    tester.letters.clone_from(&alphabet.listed);
    let mut run = Run::new(PracticalLearner::new(terminals), tester, alphabet, &mut session);

    match seeds::check(&seeds, run.session).and_then(|()| run.learn()) {
        Ok(()) => Learned::new(run, StopReason::Completed),
        Err(Error::Interrupted(interrupt)) => Learned::new(run, interrupt.into()),
        Err(error) => Err(error),
    }
}
