//! Replays a proof. This shares the rules and the closure policy with the search, and no more.

use std::iter::successors;

use model_theory::sentence::{Entry, Ground};

use super::tableau::{Evidence, Proof, Step};
use crate::language::Language;
use crate::nli::{Nli, NliError, judge_all};
use crate::problem::Problem;

/// How far a recorded probability may be from the replayed one, as on another processor.
const TOLERANCE: f32 = 1e-3;

/// Why a proof was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The proof is wrong.
    #[error("node {node} of the proof {flaw}")]
    Invalid {
        /// The index of the first node at fault.
        node: usize,
        /// What is wrong there.
        flaw: Flaw,
    },
    /// The NLI system could not be asked.
    #[error(transparent)]
    Nli(#[from] NliError),
}

/// A way for a node of a proof to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The nodes are not one tree, with each parent before its children.
    #[error("has no place in the tree")]
    Shape,
    /// The root has an entry that the claim does not assume.
    #[error("assumes what the problem does not give")]
    Assumption,
    /// The step cites a line that is not on its branch.
    #[error("cites a line that is not on its branch")]
    Citation,
    /// The rule or the children differ from the language's expansion.
    #[error("is not what the rules make of its line")]
    Expansion,
    /// The ground or the evidence is not what the policy demands for the two lines.
    #[error("does not meet a closure condition")]
    Closure,
    /// The NLI system answers otherwise.
    #[error("has evidence that the NLI system does not confirm")]
    Evidence,
}

impl Proof {
    /// Checks every step against `problem` and the rules, and puts the evidence to `nli` again.
    ///
    /// # Errors
    /// At the first node that is wrong, or if `nli` fails.
    pub fn check(
        &self,
        problem: &Problem,
        language: &impl Language,
        nli: &impl Nli,
    ) -> Result<(), CheckError> {
        let invalid = |node, flaw| CheckError::Invalid { node, flaw };
        let root = self.nodes.first().ok_or(invalid(0, Flaw::Shape))?;
        let assumptions = problem.assumptions(self.claim);
        if !root.lines.iter().all(|line| assumptions.contains(&line.entry)) {
            return Err(invalid(0, Flaw::Assumption));
        }
        let mut all_evidence = Vec::new();
        for (at, children) in self.children().iter().enumerate() {
            let evidence =
                self.check_node(at, children, language).map_err(|flaw| invalid(at, flaw))?;
            all_evidence.extend(evidence.iter().map(|evidence| (at, evidence)));
        }

        let questions = all_evidence.iter().map(|(_, evidence)| &evidence.question);
        let pairs: Vec<_> = questions.map(|asked| (&*asked.premise, &*asked.hypothesis)).collect();
        for ((at, evidence), judgement) in all_evidence.iter().zip(judge_all(nli, &pairs)?) {
            let relation = evidence.question.relation;
            let is_close =
                (judgement.probability(relation) - evidence.probability).abs() <= TOLERANCE;
            if judgement.relation() != relation || !is_close {
                return Err(invalid(*at, Flaw::Evidence));
            }
        }
        Ok(())
    }

    /// Checks all of a node but its evidence, which it returns. Earlier nodes must be valid.
    fn check_node(
        &self,
        at: usize,
        children: &[usize],
        language: &impl Language,
    ) -> Result<&[Evidence], Flaw> {
        let node = &self.nodes[at];
        require(node.parent.map_or(at == 0, |parent| parent < at), Flaw::Shape)?;
        match &node.step {
            Step::Expand { line, rule } => {
                let expansion = language.expand(self.cited(at, *line)?).ok_or(Flaw::Expansion)?;
                let cases = children.iter().map(|&child| {
                    self.nodes[child]
                        .lines
                        .iter()
                        .map(|line| line.entry.clone())
                        .collect::<Vec<_>>()
                });
                require(expansion.rule == *rule && cases.eq(expansion.branches), Flaw::Expansion)?;
                Ok(&[])
            }
            Step::Close { lines, ground, evidence } => {
                require(children.is_empty(), Flaw::Shape)?;
                let (first, second) = (self.cited(at, lines[0])?, self.cited(at, lines[1])?);
                let closes = if *ground == Ground::Identity {
                    first.sign != second.sign
                        && language.key(&first.sentence) == language.key(&second.sentence)
                } else {
                    let asked = evidence.iter().map(|evidence| &evidence.question);
                    *ground == Ground::for_signs(first.sign, second.sign)
                        && self.closure.applies(first.sign, second.sign)
                        && asked.eq(&self.closure.questions(first, second, language))
                };
                require(closes, Flaw::Closure)?;
                Ok(evidence)
            }
        }
    }

    fn cited(&self, at: usize, number: usize) -> Result<&Entry, Flaw> {
        let branch = successors(Some(&self.nodes[at]), |node| Some(&self.nodes[node.parent?]));
        let line = branch.flat_map(|node| &node.lines).find(|line| line.number == number);
        line.map(|line| &line.entry).ok_or(Flaw::Citation)
    }
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}
