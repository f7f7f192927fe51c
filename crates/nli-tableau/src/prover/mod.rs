//! The prover: read the sentences, ground them, search with the clashes that are known, ask about
//! the branch that stays open, and repeat.

mod budget;
mod extract;
mod graph;
mod grounding;
mod ids;
mod oracle;
mod propositional;
mod relevance;
mod schema;
mod search;
mod triggers;

use cfg_core::run::{Control, Interrupt, LimitExceeded, Limits, StopReason};
use indexmap::IndexSet;
use model_theory::sentence::{Entry, Sign};

use self::budget::Budget;
use self::graph::{Clash, Graph};
use self::ids::SchemaId;
use self::oracle::{Halt, Oracle};
use self::relevance::Vocabulary;
use self::schema::Schemata;
use self::search::{Branch, Tableau, search};
use crate::answer::{Answer, Statistics, Verdict};
use crate::calculus::Calculus;
use crate::closure::Closure;
use crate::language::Language;
use crate::nli::{Nli, NliError};
use crate::parameter::is_parameter;
use crate::problem::{Claim, Problem};
use crate::proof::Proof;

const MAX_PREMISES: u64 = 10_000;
const MAX_BYTES: u64 = 1 << 20;

/// How to prove.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// When a branch closes.
    pub closure: Closure,
    /// Limits, cancellation and progress. Reading or comparing a sentence is 2 steps, a pair put to
    /// the NLI system is 20, and about ten moves of the search make one. The size in a report is
    /// the number of pairs so far.
    pub control: Control,
}

impl Options {
    /// The steps that one problem may take unless [`control`](Self::control) sets another limit.
    pub const DEFAULT_STEPS: u64 = 200_000;

    /// The same options under another closure policy.
    #[must_use]
    pub fn with_closure(self, closure: Closure) -> Self {
        Self { closure, ..self }
    }

    /// The same options under other limits.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }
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
    let limits = Limits::of_steps(Options::DEFAULT_STEPS);
    let budget = Budget::new(options.control.start_with(limits));
    // Interpreting parses every sentence and cannot be stopped, so they are parsed here first.
    let semantics = language.semantics().filter(|_| options.closure.is_first_order());
    for (sentence, semantics) in problem.sentences().zip(semantics.into_iter().cycle()) {
        if let Err(interrupt) = budget.meter.check() {
            let (statistics, unread) = Default::default();
            return Ok(Answer {
                verdict: Verdict::Undecided,
                statistics,
                stop: interrupt.into(),
                unread,
            });
        }
        semantics.predication(sentence);
    }
    let calculus = Calculus::new(problem, language, options.closure);
    let mut prover = Prover {
        calculus: &calculus,
        oracle: Oracle::new(nli),
        budget,
        best: None,
        unread: Vec::new(),
    };
    let (verdict, stop) = match prover.decide() {
        Ok(verdict) => (verdict, StopReason::Completed),
        Err(Halt::Interrupted(interrupt)) => {
            (prover.best.map_or(Verdict::Undecided, Verdict::Proved), interrupt.into())
        }
        Err(Halt::Failed(error)) => return Err(error.into()),
    };
    let statistics = Statistics { steps: prover.budget.meter.steps(), ..prover.oracle.statistics };
    let sentences: Vec<&str> = problem.sentences().collect();
    let unread = IndexSet::<&str>::from_iter(prover.unread.iter().map(|&at| sentences[at]));
    Ok(Answer {
        verdict,
        statistics,
        stop,
        unread: unread.into_iter().map(str::to_owned).collect(),
    })
}

fn validate(problem: &Problem) -> Result<(), Error> {
    let Problem { premises, hypothesis } = problem;
    let bytes: usize = problem.sentences().map(str::len).sum();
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

struct Prover<'a, N> {
    calculus: &'a Calculus<'a>,
    oracle: Oracle<'a, N>,
    budget: Budget,
    /// The surest proof so far, which is the answer if the search is cut short.
    best: Option<Proof>,
    /// The places, among the premises and the hypothesis, of those that were not understood.
    unread: Vec<usize>,
}

enum Outcome {
    Closed(Proof),
    Open(Branch),
    /// It closed, but only because witnesses were shared.
    TooShallow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    LogicAlone,
    WithNli,
}

impl<N: Nli> Prover<'_, N> {
    fn decide(&mut self) -> Result<Verdict, Halt> {
        let schemata = Schemata::read(self.calculus, &mut self.budget)?;
        let triggers = triggers::triggers(&schemata);
        // Iterative deepening. Where every model is infinite, only the budget ends it.
        for depth in 1.. {
            let mut graph =
                grounding::ground(self.calculus, &schemata, &triggers, depth, &mut self.budget)?;
            let vocabulary = Vocabulary::of(&graph);
            if let Some(semantics) = self.calculus.semantics {
                let clashes =
                    relevance::clashes_of_form(&graph, semantics, &vocabulary, &mut self.budget)?;
                clashes.into_iter().for_each(|clash| graph.learn(clash));
            }
            if let Some(verdict) = self.verdict(&mut graph, &vocabulary)? {
                return Ok(verdict);
            }
        }
        Err(Interrupt::Steps(self.budget.meter.steps()).into())
    }

    /// The verdict, unless it takes deeper witnesses than `graph` has.
    fn verdict(
        &mut self,
        graph: &mut Graph,
        vocabulary: &Vocabulary,
    ) -> Result<Option<Verdict>, Halt> {
        use Outcome::{Closed, Open, TooShallow};
        let closure = self.calculus.closure;
        let mut attempt = |claim, means| self.attempt(graph, vocabulary, claim, means);
        // Logic is cheap and sure, so it has its turn on both tableaux before any pair is asked.
        let claims = [Claim::Entailment, Claim::Contradiction];
        let mut outcomes =
            [attempt(claims[0], Means::LogicAlone)?, attempt(claims[1], Means::LogicAlone)?];
        let mut open = Vec::new();
        if let [Open(_), Open(_)] = outcomes {
            for (outcome, claim) in outcomes.iter_mut().zip(claims) {
                open.push(std::mem::replace(outcome, attempt(claim, Means::WithNli)?));
            }
        }
        if outcomes.iter().any(|outcome| matches!(outcome, TooShallow)) {
            return Ok(None);
        }
        // Under the paper's policies, an open tableau is what shows the premises consistent.
        if (closure.is_first_order() || outcomes.iter().any(|outcome| matches!(outcome, Closed(_))))
            && let Closed(mut proof) = attempt(Claim::Inconsistency, Means::WithNli)?
        {
            let accommodated = &graph.calculus.interpretation.accommodated;
            if proof.nodes[0]
                .lines
                .iter()
                .any(|line| line.is_presupposed && accommodated.contains(&line.entry.sentence))
            {
                proof.claim = Claim::Contradiction;
            }
            return Ok(Some(Verdict::Proved(proof)));
        }
        let outcomes = match (outcomes, <[Outcome; 2]>::try_from(open)) {
            // The system has contradicted itself, so it proves nothing.
            ([Closed(_), Closed(_)], Ok(open)) if closure.is_first_order() => open,
            (outcomes, _) => outcomes,
        };
        Ok(match outcomes {
            [Closed(first), Closed(second)] => Some(Verdict::Proved(surer(first, second))),
            [Closed(proof), _] | [_, Closed(proof)] => Some(Verdict::Proved(proof)),
            [Open(if_false), Open(if_true)] => {
                self.unread = unread(graph);
                Some(Verdict::Neutral {
                    if_false: atoms(graph, &if_false),
                    if_true: atoms(graph, &if_true),
                })
            }
            _ => None,
        })
    }

    fn attempt(
        &mut self,
        graph: &mut Graph,
        vocabulary: &Vocabulary,
        claim: Claim,
        means: Means,
    ) -> Result<Outcome, Halt> {
        let assumptions: Vec<_> = graph.given.iter().copied().chain(graph.goal(claim)).collect();
        // What sufficed against the hypothesis may not suffice between premises.
        graph.forget_judgements();
        loop {
            match search(graph, &assumptions, &mut self.budget)? {
                Tableau::Closed(refutation) => {
                    let Some(nodes) = extract::nodes(&refutation, &assumptions, graph) else {
                        return Ok(Outcome::TooShallow);
                    };
                    let proof = Proof { claim, closure: self.calculus.closure, nodes };
                    self.best = self.best.take().into_iter().chain([proof.clone()]).reduce(surer);
                    return Ok(Outcome::Closed(proof));
                }
                Tableau::Open(branch) if means == Means::LogicAlone => {
                    return Ok(Outcome::Open(branch));
                }
                Tableau::Open(branch) => {
                    let clashes = self.clashes(graph, vocabulary, &branch, claim)?;
                    if clashes.is_empty() {
                        return Ok(Outcome::Open(branch));
                    }
                    clashes.into_iter().for_each(|clash| graph.learn(clash));
                }
            }
        }
    }

    /// Some clashes on an open branch, if any can be found.
    fn clashes(
        &mut self,
        graph: &Graph,
        vocabulary: &Vocabulary,
        branch: &Branch,
        claim: Claim,
    ) -> Result<Vec<Clash>, Halt> {
        let Self { oracle, budget, calculus, .. } = self;
        let may_ask = calculus.closure != Closure::Logic;
        match calculus.semantics {
            Some(semantics) if may_ask || claim != Claim::Inconsistency => {
                let mut candidates = relevance::candidates(
                    graph,
                    semantics,
                    vocabulary,
                    branch,
                    graph.goal(claim),
                    budget,
                )?;
                candidates.retain(|candidate| may_ask || candidate.questions.is_empty());
                oracle.clashes(candidates.into_iter(), budget)
            }
            None if may_ask => {
                oracle.clashes(propositional::candidates(graph, branch, budget)?, budget)
            }
            _ => Ok(Vec::new()),
        }
    }
}

/// The entries on a branch that no rule splits, but for what is presupposed, and for what is denied
/// of witnesses that the branch never calls on.
fn atoms(graph: &Graph, branch: &Branch) -> Vec<Entry> {
    let presupposed = graph.calculus.interpretation.problem.premises.len()..graph.given.len();
    let mut is_idle = graph.terms.map(|term| is_parameter(&term.text));
    for &(entry, _) in branch.iter().filter(|&&(entry, _)| graph.sign(entry) == Sign::True) {
        graph.entries[entry].arguments.iter().for_each(|&term| is_idle[term] = false);
    }
    let atoms = branch.iter().filter(|&&(entry, origin)| {
        graph.schema(entry).rule.is_none()
            && !presupposed.contains(&origin)
            && !graph.entries[entry].arguments.iter().any(|&term| is_idle[term])
    });
    Vec::from_iter(atoms.map(|&(entry, _)| graph.text(entry)).collect::<IndexSet<_>>())
}

/// The places, among the premises and the hypothesis, of those with a part that was not understood.
fn unread(graph: &Graph) -> Vec<usize> {
    let Some(semantics) = graph.calculus.semantics else { return Vec::new() };
    let schemata = graph.schemata;
    let is_opaque = schemata.all.map(|schema| {
        // A rule that takes one sign only, as for *most*, leaves some of the meaning out.
        let denial = Entry::new(&schema.entry.sentence, !schema.entry.sign);
        let is_split = schema.rule.as_ref().is_some_and(|rule| {
            rule.binder.is_none() || graph.calculus.decompose(&denial).is_some()
        });
        !is_split && !semantics.is_understood(&schema.entry.sentence)
    });
    let has_opaque =
        |&top: &SchemaId| schemata.below(top, |_| true).into_iter().any(|part| is_opaque[part]);
    let premises = graph.calculus.interpretation.problem.premises.len();
    let places = (0..premises).filter(|&at| has_opaque(&schemata.given[at]));
    places.chain(schemata.hypothesis.iter().any(has_opaque).then_some(premises)).collect()
}

/// The proof whose weakest evidence is stronger; on a tie, the first.
fn surer(first: Proof, second: Proof) -> Proof {
    if second.confidence() > first.confidence() { second } else { first }
}
