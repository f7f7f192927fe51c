//! The prover: search with what is known, ask about the branch that stays open, and repeat.

mod candidates;
mod extract;
mod inquiry;
mod search;
mod store;

use cfg_core::run::{Control, LimitExceeded, Limits, Meter, StopReason};
use model_theory::sentence::Entry;

use self::inquiry::{Halt, Inquiry};
use self::search::{Tableau, search};
use self::store::{Id, Store};
use crate::answer::{Answer, Statistics, Verdict};
use crate::closure::Closure;
use crate::language::Language;
use crate::nli::{Nli, NliError};
use crate::problem::{Claim, Problem};
use crate::proof::Proof;

const MAX_PREMISES: u64 = 10_000;
const MAX_BYTES: u64 = 1 << 20;

/// How to prove.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// When a branch closes.
    pub closure: Closure,
    /// Limits, cancellation and progress. Entering or leaving a case of a rule is one step,
    /// or more on a long branch, and a pair put to the NLI system is 20. The size in a report is
    /// the number of pairs so far.
    pub control: Control,
}

impl Options {
    /// The steps that one problem may take unless [`control`](Self::control) sets another limit.
    pub const DEFAULT_STEPS: u64 = 200_000;
}

/// Why a problem has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A premise or the hypothesis has no text.
    #[error("the {0} is empty")]
    Empty(&'static str),
    /// The problem is too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The NLI system failed.
    #[error(transparent)]
    Nli(#[from] NliError),
}

/// Decides a problem in any language, under any options.
///
/// # Errors
/// If the problem is too large or has an empty sentence, or `nli` fails. Running out of steps or
/// time is no error: the answer is then undecided.
pub fn prove_with(
    problem: &Problem,
    language: &impl Language,
    nli: &impl Nli,
    options: &Options,
) -> Result<Answer, Error> {
    validate(problem)?;
    let mut prover = Prover {
        problem,
        closure: options.closure,
        store: Store::new(language),
        inquiry: Inquiry::new(nli, options.closure),
        meter: options
            .control
            .start_with(Limits { steps: Some(Options::DEFAULT_STEPS), ..Limits::default() }),
        best: None,
    };
    let (verdict, stop) = match prover.decide() {
        Ok(verdict) => (verdict, StopReason::Completed),
        Err(Halt::Interrupted(interrupt)) => {
            (prover.best.map_or(Verdict::Undecided, Verdict::Proved), interrupt.into())
        }
        Err(Halt::Failed(error)) => return Err(error.into()),
    };
    let statistics = Statistics { steps: prover.meter.steps(), ..prover.inquiry.statistics };
    Ok(Answer { verdict, statistics, stop })
}

fn validate(problem: &Problem) -> Result<(), Error> {
    let Problem { premises, hypothesis } = problem;
    let bytes: usize = premises.iter().chain([hypothesis]).map(String::len).sum();
    if premises.len() as u64 > MAX_PREMISES {
        Err(LimitExceeded { what: "premises in a problem", limit: MAX_PREMISES }.into())
    } else if bytes as u64 > MAX_BYTES {
        Err(LimitExceeded { what: "bytes in a problem", limit: MAX_BYTES }.into())
    } else if premises.iter().any(|premise| premise.trim().is_empty()) {
        Err(Error::Empty("premise"))
    } else if hypothesis.trim().is_empty() {
        Err(Error::Empty("hypothesis"))
    } else {
        Ok(())
    }
}

struct Prover<'a, L, N> {
    problem: &'a Problem,
    closure: Closure,
    store: Store<'a, L>,
    inquiry: Inquiry<'a, N>,
    meter: Meter,
    /// The surest proof so far, which is the answer if the search is cut short.
    best: Option<Proof>,
}

enum Outcome {
    Closed(Proof),
    Open(Vec<Entry>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    LogicAlone,
    WithNli,
}

impl<L: Language, N: Nli> Prover<'_, L, N> {
    fn decide(&mut self) -> Result<Verdict, Halt> {
        // Logic is cheap and sure, so it has its turn on both tableaux before any pair is asked.
        let mut if_false = self.attempt(Claim::Entailment, Means::LogicAlone)?;
        let mut if_true = self.attempt(Claim::Contradiction, Means::LogicAlone)?;
        if let Outcome::Open(_) = if_false {
            if_false = self.attempt(Claim::Entailment, Means::WithNli)?;
        }
        if let Outcome::Open(_) = if_true {
            if_true = self.attempt(Claim::Contradiction, Means::WithNli)?;
        }
        Ok(match (if_false, if_true) {
            (Outcome::Open(if_false), Outcome::Open(if_true)) => {
                Verdict::Neutral { if_false, if_true }
            }
            // The open branch shows that the premises are consistent.
            (Outcome::Closed(proof), Outcome::Open(_))
            | (Outcome::Open(_), Outcome::Closed(proof)) => Verdict::Proved(proof),
            (Outcome::Closed(first), Outcome::Closed(second)) => {
                Verdict::Proved(match self.attempt(Claim::Inconsistency, Means::WithNli)? {
                    Outcome::Closed(proof) => proof,
                    // The system has contradicted itself.
                    Outcome::Open(_) => surer(first, second),
                })
            }
        })
    }

    fn attempt(&mut self, claim: Claim, means: Means) -> Result<Outcome, Halt> {
        let mut assumptions: Vec<Id> = Vec::new();
        for entry in self.problem.assumptions(claim) {
            self.meter.check()?;
            assumptions.push(self.store.intern(entry));
        }
        let hypothesis = self.problem.premises.len();
        self.inquiry.reset(&mut self.store);
        loop {
            match search(&mut self.store, &assumptions, &mut self.meter)? {
                Tableau::Closed(refutation) => {
                    let nodes = extract::nodes(&refutation, &assumptions, &self.store);
                    let proof = Proof { claim, closure: self.closure, nodes };
                    self.best = self.best.take().into_iter().chain([proof.clone()]).reduce(surer);
                    return Ok(Outcome::Closed(proof));
                }
                Tableau::Open(branch) => {
                    let Self { inquiry, store, meter, .. } = self;
                    let may_ask = means == Means::WithNli && self.closure != Closure::Logic;
                    if !may_ask || !inquiry.find_clash(store, &branch, hypothesis, meter)? {
                        let atoms = branch.keys().filter(|&&id| store.expansion(id).is_none());
                        return Ok(Outcome::Open(
                            atoms.map(|&id| store.entry(id).clone()).collect(),
                        ));
                    }
                }
            }
        }
    }
}

/// The proof whose weakest evidence is stronger; on a tie, the first.
fn surer(first: Proof, second: Proof) -> Proof {
    if second.confidence() > first.confidence() { second } else { first }
}
