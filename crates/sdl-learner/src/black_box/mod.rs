//! Learning from seeds and a membership oracle alone.

mod analogy;
mod atlas;
mod cover;
mod learned;
mod naming;
mod plan;
mod pump;
mod random;
mod reduce;
mod run;
mod seeds;
mod tester;

use cfg_core::run::{Control, Limits, StopReason};
use cfg_core::{RangeSet, SimpleGrammar, TerminalKind, Terminals};

pub use learned::Learned;
pub use pump::FiniteLimit;
pub use tester::SeedTester;

use self::atlas::Atlas;
use self::naming::Naming;
use self::run::Run;
use crate::alphabet::Alphabet;
use crate::{Counterexample, Error, Membership, PracticalLearner, Session, Word};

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

    let mut constrains_names = false;
    let outcome = seeds::check(&seeds, run.session).and_then(|()| {
        let naming = Naming::detect(&run.tester.seeds, run.session)?;
        run.tester.wildcard = naming.wildcard();
        constrains_names = naming.is_needed();
        if constrains_names {
            run.session.rewriting = Some(Box::new(move |word| naming.rename(word)));
        }
        run.converge()
    });
    run.session.rewriting = None;
    let stop = match outcome {
        Ok(()) => StopReason::Completed,
        Err(Error::Interrupted(interrupt)) => interrupt.into(),
        Err(error) => return Err(error),
    };

    let mut simple = run.learner.simple_grammar();
    if stop != StopReason::Completed {
        run.checkpoints.push(simple.clone());
        simple = best(run.checkpoints, &seeds, run.session).unwrap_or(simple);
    }
    let atlas = Atlas::new(&simple);
    let measured = run.precision.filter(|_| stop == StopReason::Completed).map(Some).map(Ok);
    let precision = match measured
        .unwrap_or_else(|| random::precision(&atlas, &mut run.tester.rng, run.session))
    {
        Err(Error::Interrupted(_)) => None,
        result => result?,
    };
    let wrong = run.session.answers().filter(|&(word, answer)| atlas.accepts(word) != answer);
    let counterexample = wrong.min_by_key(|(word, _)| word.len());
    let simple = simple.trimmed().without_needless_end_marker();
    Ok(Learned {
        grammar: simple.readable(),
        simple,
        statistics: run.session.statistics(),
        stop,
        precision,
        counterexample: counterexample
            .map(|(word, positive)| Counterexample { word: word.to_vec(), positive }),
        last_counterexample: run
            .last_counterexample
            .filter(|_| run.is_diverging || stop != StopReason::Completed),
        limits: run.tester.limits,
        constrains_names,
        left_out: run.left_out,
        accepts_nearly_everything: random::accepts_noise(
            &atlas,
            &run.tester.letters,
            &mut run.tester.rng,
        ),
    })
}

/// The checkpoint that accepts the most seeds, and then agrees with the most answers.
fn best(
    checkpoints: Vec<SimpleGrammar>,
    seeds: &[Word],
    session: &Session,
) -> Option<SimpleGrammar> {
    checkpoints.into_iter().max_by_key(|grammar| {
        let atlas = Atlas::new(grammar);
        let agreed =
            session.answers().filter(|&(word, answer)| atlas.accepts(word) == answer).count();
        (seeds.iter().filter(|seed| atlas.accepts(seed)).count(), agreed)
    })
}
