//! From tableaux to a verdict.
//!
//! A problem has three tableaux: with the hypothesis false, with it true, and without it. Each is
//! closed lazily, as an SMT solver treats its theory: the search finds a branch that logic leaves
//! open, the NLI system is asked about that branch alone, and the clashes that it reports join the
//! next search. A graph has finitely many pairs, so this ends. If a tableau closes only because
//! witnesses were shared, the problem is grounded again one level deeper.

use cfg_core::run::StopReason;
use indexmap::IndexSet;

use super::budget::Budget;
use super::graph::{Clash, Graph};
use super::oracle::{Halt, Oracle};
use super::schema::Schemata;
use super::search::{Branch, Tableau, search};
use super::vocabulary::Vocabulary;
use super::{extract, grounding, propositional, relevance, subsumption, triggers};
use crate::answer::{Answer, Statistics, Verdict};
use crate::calculus::Calculus;
use crate::closure::Closure;
use crate::nli::{Nli, NliError};
use crate::problem::{Claim, Problem};
use crate::proof::Proof;

/// The answer to `problem`, which `calculus` has interpreted.
pub(super) fn answer(
    problem: &Problem,
    calculus: &Calculus,
    nli: &impl Nli,
    budget: Budget,
) -> Result<Answer, NliError> {
    let mut prover =
        Prover { calculus, oracle: Oracle::new(nli), budget, best: None, unread: Vec::new() };
    let (verdict, stop) = match prover.decide() {
        Ok(verdict) => (verdict, StopReason::Completed),
        Err(Halt::Interrupted(interrupt)) => {
            (prover.best.map_or(Verdict::Undecided, Verdict::Proved), interrupt.into())
        }
        Err(Halt::Failed(error)) => return Err(error),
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
        let mut depth = 0;
        loop {
            depth += 1;
            let mut graph =
                grounding::ground(self.calculus, &schemata, &triggers, depth, &mut self.budget)?;
            let vocabulary = Vocabulary::of(&graph);
            if let Some(semantics) = self.calculus.semantics {
                let clashes =
                    subsumption::clashes(&graph, semantics, &vocabulary, &mut self.budget)?;
                clashes.into_iter().for_each(|clash| graph.learn(clash));
            }
            if let Some(verdict) = self.verdict(&mut graph, &vocabulary)? {
                return Ok(verdict);
            }
        }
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
        let mut by_logic = Vec::new();
        if let [Open(_), Open(_)] = outcomes {
            for (outcome, claim) in outcomes.iter_mut().zip(claims) {
                by_logic.push(std::mem::replace(outcome, attempt(claim, Means::WithNli)?));
            }
        }
        if outcomes.iter().any(|outcome| matches!(outcome, TooShallow)) {
            return Ok(None);
        }
        // Under the paper's policies, an open tableau is what shows the premises consistent.
        if (closure.is_first_order() || outcomes.iter().any(|outcome| matches!(outcome, Closed(_))))
            && let Closed(mut proof) = attempt(Claim::Inconsistency, Means::WithNli)?
        {
            // Premises that deny what only the hypothesis presupposes contradict the hypothesis.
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
        let outcomes = match (outcomes, <[Outcome; 2]>::try_from(by_logic)) {
            // The system has contradicted itself, so it proves nothing.
            ([Closed(_), Closed(_)], Ok(open)) if closure.is_first_order() => open,
            (outcomes, _) => outcomes,
        };
        Ok(match outcomes {
            [Closed(first), Closed(second)] => Some(Verdict::Proved(surer(first, second))),
            [Closed(proof), _] | [_, Closed(proof)] => Some(Verdict::Proved(proof)),
            [Open(if_false), Open(if_true)] => {
                self.unread = extract::unread(graph);
                Some(Verdict::Neutral {
                    if_false: extract::atoms(graph, &if_false),
                    if_true: extract::atoms(graph, &if_true),
                })
            }
            _ => None,
        })
    }

    /// Tries to close the tableau for `claim`.
    fn attempt(
        &mut self,
        graph: &mut Graph,
        vocabulary: &Vocabulary,
        claim: Claim,
        means: Means,
    ) -> Result<Outcome, Halt> {
        let assumptions = graph.assumptions(claim);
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
                    debug_assert!(
                        clashes
                            .iter()
                            .flat_map(|clash| clash.entries)
                            .all(|entry| branch.iter().any(|it| it.0 == entry)),
                        "each clash closes this branch, so the search never returns to it"
                    );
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

/// The proof whose weakest evidence is stronger; on a tie, the first.
fn surer(first: Proof, second: Proof) -> Proof {
    if second.confidence() > first.confidence() { second } else { first }
}
