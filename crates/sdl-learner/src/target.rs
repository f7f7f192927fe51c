//! Learning from a teacher that knows a grammar, with any of the four learners.
//!
//! ```
//! use sdl_learner::{Verdict, target};
//!
//! let dyck = r#"s ::= ( "(" s ")" | "[" s "]" )*"#.parse()?;
//! assert_eq!(target::learn(&dyck)?.verdict, Some(Verdict::Equivalent));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::time::Duration;

use cfg_core::run::{Control, Limits};
use cfg_core::{Grammar, Parser, Partition, RangeSet, SimpleGrammar, Terminal};
pub use model_theory::grammar::Strategy;

use crate::dialogue::{Conclusion, Dialogue};
use crate::error::Error;
use crate::papers::{Angluin, DerivativeLearner, Ishizaka};
use crate::protocol::Learner;
use crate::session::Session;
use crate::simple::PracticalLearner;
use crate::teacher::{Bounded, Chain, Choice, Derivatives, Exact, Sampling, words_near};
use crate::trace::Event;

const DEFAULT_LIMITS: Limits = Limits::of_steps(10_000_000).max_time(Duration::from_secs(600));

/// A learner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The [`PracticalLearner`].
    #[default]
    Simple,
    /// [`Ishizaka`]'s, with an end marker if the target needs one.
    Ishizaka,
    /// [`Angluin`]'s, which is told the target's nonterminals.
    Angluin,
    /// The [`DerivativeLearner`], which asks Yokomori's queries. The target must be simple.
    Derivative,
}

/// What answers the equivalence queries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Teacher {
    /// [`Exact`] wherever target and hypothesis can be made simple, and [`Bounded`] elsewhere.
    #[default]
    Strongest,
    /// [`Bounded`] alone.
    Bounded,
    /// [`Sampling`] of [`words_near`] the target.
    Sampling {
        /// The bound on the error.
        epsilon: f64,
        /// The chance that the bound fails.
        delta: f64,
        /// Fixes the words.
        seed: u64,
    },
}

/// Settings for [`learn_with`].
#[derive(Clone, Debug)]
pub struct Options {
    /// The learner.
    pub algorithm: Algorithm,
    /// The teacher.
    pub teacher: Teacher,
    /// Which counterexamples an exact or bounded teacher gives.
    pub choice: Choice,
    /// The longest word that a teacher compares, draws, or lengthens a counterexample to.
    pub max_length: usize,
    /// The order of diagnosis in Ishizaka's and Angluin's learners.
    pub strategy: Strategy,
    /// Whether to leave a simple result as it is, not rewritten for people.
    pub raw: bool,
    /// Steps are queries of every kind. By default there may be ten million, in ten minutes.
    pub control: Control,
}

impl Default for Options {
    fn default() -> Self {
        let (algorithm, teacher, choice, strategy, control) = Default::default();
        Self { algorithm, teacher, choice, max_length: 24, strategy, raw: false, control }
    }
}

/// Learns the language of `target` with the practical learner and shortest counterexamples.
///
/// # Errors
/// As for [`learn_with`].
pub fn learn(target: &Grammar) -> Result<Conclusion, Error> {
    learn_with(target, &Options::default())
}

/// Learns the language of `target`. Terminals that none of its classes tell apart are one letter
/// to the learner, so a wide class costs no more than a character.
///
/// # Errors
/// If the language is beyond the learner, or the target or an option is past a limit.
pub fn learn_with(target: &Grammar, options: &Options) -> Result<Conclusion, Error> {
    run(target, options, None)
}

/// Like [`learn_with`], and tells `observer` of every query, counterexample and diagnosis.
///
/// # Errors
/// As for [`learn_with`].
pub fn learn_traced(
    target: &Grammar,
    options: &Options,
    mut observer: impl FnMut(&Event),
) -> Result<Conclusion, Error> {
    run(target, options, Some(&mut observer))
}

fn run(
    target: &Grammar,
    options: &Options,
    observer: Option<&mut dyn FnMut(&Event)>,
) -> Result<Conclusion, Error> {
    let meter = options.control.start_with(DEFAULT_LIMITS);
    let blocks = Partition::new(target.classes());
    let letters: RangeSet = blocks.blocks().iter().filter_map(representative).collect();
    let target = target.map_classes(|class| class.intersection(&letters));
    let simple = target.determinise_with(&meter.subtask()).ok();

    let mut oracle = simple.as_ref().map_or_else(|| Parser::new(&target), Parser::from);
    let mut session =
        Session::new(&mut oracle, meter).with_terminals(target.terminals().clone()).trusting();
    session.alphabet = Some(letters.clone());
    if let Some(observer) = observer {
        session = session.on_event(observer);
    }
    let learner = learner(&target, simple.as_ref(), &letters, options)?;
    let teacher = teacher(&target, simple.as_ref(), options)?;
    let mut dialogue = Dialogue::new(learner, teacher, session);
    let mut conclusion = dialogue.run()?;

    if !options.raw
        && let Some(simple) = dialogue.learner.hypothesis().simple()
    {
        conclusion.grammar = simple.readable();
    }
    conclusion.grammar = conclusion.grammar.map_classes(|class| {
        let whole = class.intersection(&letters);
        let whole = whole.iter().filter_map(|letter| blocks.block_of(letter));
        RangeSet::from_ranges(whole.flat_map(|block| blocks.blocks()[block].ranges()))
    });
    Ok(conclusion)
}

/// A visible one if there is any, since it shows in the trace.
fn representative(block: &RangeSet) -> Option<Terminal> {
    block.intersection(&RangeSet::from('!'..='~')).first().or(block.first())
}

fn learner(
    target: &Grammar,
    simple: Option<&SimpleGrammar>,
    letters: &RangeSet,
    options: &Options,
) -> Result<Box<dyn Learner>, Error> {
    let terminals = target.terminals().clone();
    let needs_marker = || simple.is_none_or(|s| s.without_needless_end_marker().has_end_marker());
    Ok(match options.algorithm {
        Algorithm::Simple => Box::new(PracticalLearner::new(terminals)),
        Algorithm::Ishizaka if needs_marker() => Box::new(
            Ishizaka::with_end_marker(terminals, letters.iter()).strategy(options.strategy),
        ),
        Algorithm::Ishizaka => {
            Box::new(Ishizaka::new(terminals, letters.iter()).strategy(options.strategy))
        }
        Algorithm::Angluin => Box::new(Angluin::for_target(target).strategy(options.strategy)),
        Algorithm::Derivative => {
            let simple = simple.ok_or(Error::TargetNotSimple)?.without_needless_end_marker();
            Box::new(DerivativeLearner::new(terminals, letters.iter(), Derivatives::new(&simple)?))
        }
    })
}

fn teacher<'g>(
    target: &'g Grammar,
    simple: Option<&SimpleGrammar>,
    options: &Options,
) -> Result<Chain<'g>, Error> {
    let Options { choice, max_length, .. } = *options;
    let bounded = || Bounded::new(target, max_length, choice);
    let exact = |simple| Exact::choosing(simple, choice, max_length);
    Ok(match (options.teacher, simple) {
        (Teacher::Sampling { epsilon, delta, seed }, _) => {
            Chain::new().then(Sampling::new(epsilon, delta, words_near(target, max_length, seed)?)?)
        }
        (Teacher::Strongest, Some(simple))
            if matches!(options.algorithm, Algorithm::Simple | Algorithm::Derivative) =>
        {
            Chain::new().then(exact(simple))
        }
        (Teacher::Strongest, Some(simple)) => Chain::new().then(bounded()?).then(exact(simple)),
        (Teacher::Strongest | Teacher::Bounded, _) => Chain::new().then(bounded()?),
    })
}
